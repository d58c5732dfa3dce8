/* Arithmetic on linear forms that never overflows: a form that would is marked as lost. */
#include "ir/analysis/synchrony/linear.h"

#include <stdlib.h>

static const Linear lost = {.is_lost = true};

int64_t limited(int64_t number)
{
    return number > LINEAR_LIMIT ? LINEAR_LIMIT : number < -LINEAR_LIMIT ? -LINEAR_LIMIT : number;
}

int64_t limited_product(int64_t a, int64_t b)
{
    double estimate = (double)a * (double)b, bound = 1.5 * (double)LINEAR_LIMIT;
    return estimate > bound ? LINEAR_LIMIT : estimate < -bound ? -LINEAR_LIMIT : limited(a * b);
}

int64_t floor_quotient(int64_t dividend, int64_t divisor)
{
    return dividend / divisor - (dividend % divisor != 0 && (dividend < 0) != (divisor < 0));
}

static bool fits(int64_t number)
{
    return number > -LINEAR_LIMIT && number < LINEAR_LIMIT;
}

Linear linear_constant(int64_t constant)
{
    return fits(constant) ? (Linear){.constant = constant} : lost;
}

Linear linear_unknown(unsigned unknown)
{
    return (Linear){.coefficients = {1}, .unknowns = {(uint8_t)unknown}, .count = 1};
}

static bool combine(int64_t a_factor, int64_t a, int64_t b_factor, int64_t b, int64_t *sum)
{
    int64_t first = limited_product(a_factor, a), second = limited_product(b_factor, b);
    *sum = first + second;
    return fits(first) && fits(second) && fits(*sum);
}

Linear linear_combine(int64_t a_factor, const Linear *a, int64_t b_factor, const Linear *b)
{
    Linear sum = {0};
    if (a->is_lost || b->is_lost || !combine(a_factor, a->constant, b_factor, b->constant, &sum.constant))
        return lost;
    for (unsigned i = 0, j = 0; i < a->count || j < b->count;) {
        bool is_in_a = i < a->count && (j == b->count || a->unknowns[i] <= b->unknowns[j]);
        bool is_in_b = j < b->count && (i == a->count || b->unknowns[j] <= a->unknowns[i]);
        uint8_t unknown = is_in_a ? a->unknowns[i] : b->unknowns[j];
        int64_t first = is_in_a ? a->coefficients[i++] : 0, second = is_in_b ? b->coefficients[j++] : 0;
        int64_t coefficient;
        if (!combine(a_factor, first, b_factor, second, &coefficient))
            return lost;
        if (!coefficient)
            continue;
        if (sum.count == LINEAR_MOST_TERMS)
            return lost;
        sum.unknowns[sum.count] = unknown;
        sum.coefficients[sum.count++] = coefficient;
    }
    return sum;
}

Linear linear_add(Linear a, int64_t factor, Linear b)
{
    return linear_combine(1, &a, factor, &b);
}

Linear linear_scale(Linear a, int64_t factor)
{
    return linear_add(linear_constant(0), factor, a);
}

Linear linear_offset(Linear a, int64_t constant)
{
    return linear_add(a, 1, linear_constant(constant));
}

Linear linear_divide(Linear a, int64_t divisor)
{
    for (unsigned i = 0; i < a.count; i++)
        a.coefficients[i] /= divisor;
    a.constant = floor_quotient(a.constant, divisor);
    return a;
}

int64_t linear_coefficient(const Linear *a, unsigned unknown)
{
    for (unsigned i = 0; i < a->count; i++)
        if (a->unknowns[i] == unknown)
            return a->coefficients[i];
    return 0;
}

int64_t linear_divisor(const Linear *a, int64_t start)
{
    int64_t divisor = llabs(start);
    for (unsigned i = 0; i < a->count && divisor != 1; i++) {
        for (int64_t other = llabs(a->coefficients[i]); other;) {
            int64_t remainder = divisor % other;
            divisor = other;
            other = remainder;
        }
    }
    return divisor;
}

bool linear_same_terms(const Linear *a, int sign, const Linear *b)
{
    if (a->count != b->count || a->is_lost || b->is_lost)
        return false;
    for (unsigned i = 0; i < a->count; i++)
        if (a->unknowns[i] != b->unknowns[i] || a->coefficients[i] != sign * b->coefficients[i])
            return false;
    return true;
}

bool linear_equal(const Linear *a, const Linear *b)
{
    return a->constant == b->constant && linear_same_terms(a, 1, b);
}
