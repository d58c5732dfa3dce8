/* IEEE 754 arithmetic by schoolbook methods. number.h explains the representation. */
#include "frontend/reference/values/number.h"

enum {
    SUM_BITS = 126,    /* room for a product of doubles, some zeros below it, and a carry above */
    OPERAND_BITS = 53, /* of a division, once it is normalized */
    RESULT_BITS = 58   /* of a quotient or a square root: a double's, and more than rounding looks at */
};

static const Number not_a_number = {.kind = NUMBER_NAN};

static bool is_zero(Number number)
{
    return number.kind == NUMBER_FINITE && wide_is_zero(number.significand);
}

/* The exponent of the last bit of a subnormal. */
static int least_exponent(Format format)
{
    return 1 - (int)low_ones(format.exponent_bits - 1) - (int)format.fraction_bits;
}

Number number_decode(Format format, uint64_t bits)
{
    uint64_t fraction = bits & low_ones(format.fraction_bits);
    uint64_t field = bits >> format.fraction_bits & low_ones(format.exponent_bits);
    Number number = {NUMBER_FINITE, bits & format_sign(format), least_exponent(format), {0, fraction}};
    if (float_class(format, bits) >= PTX_INFINITE) {
        number.kind = fraction ? NUMBER_NAN : NUMBER_INFINITE;
    } else if (field) {
        number.exponent += (int)field - 1;
        number.significand.low |= UINT64_C(1) << format.fraction_bits;
    }
    return number;
}

/* Sets the last bit of the significand if ones are lost. */
static Number with_exponent(Number number, int exponent)
{
    Wide old = number.significand;
    if (exponent <= number.exponent) {
        number.significand = wide_shift_left(old, (unsigned)(number.exponent - exponent));
    } else {
        unsigned count = (unsigned)(exponent - number.exponent);
        number.significand = wide_shift_right(old, count);
        number.significand.low |= wide_is_less(wide_shift_left(number.significand, count), old);
    }
    number.exponent = exponent;
    return number;
}

static int exponent_for_length(Number number, unsigned length)
{
    return number.exponent + (int)wide_length(number.significand) - (int)length;
}

static Number with_length(Number number, unsigned length)
{
    return with_exponent(number, exponent_for_length(number, length));
}

static bool leads_away_from_zero(PtxRounding rounding, bool is_negative)
{
    return rounding == (is_negative ? PTX_DOWN : PTX_UP);
}

/* The magnitude in whole units of 2^exponent, of which there must be fewer than 2^62. */
static uint64_t round_to_units(Number number, int exponent, PtxRounding rounding)
{
    uint64_t quarters = with_exponent(number, exponent - 2).significand.low;
    uint64_t units = quarters / 4, rest = quarters % 4;
    if (rounding == PTX_TO_NEAREST_AWAY)
        return units + (rest >= 2);
    if (rounding == PTX_TO_NEAREST)
        return units + (rest > 2 || (rest == 2 && units % 2));
    return units + (rest && leads_away_from_zero(rounding, number.is_negative));
}

uint64_t number_encode(Format format, Number number, PtxRounding rounding)
{
    if (number.kind == NUMBER_NAN)
        return format_nan(format);
    uint64_t sign = number.is_negative ? format_sign(format) : 0, infinity = format_infinity(format);
    if (number.kind == NUMBER_INFINITE)
        return sign | (infinity - format.lacks_infinity);
    if (is_zero(number))
        return sign;

    int least = least_exponent(format), exponent = exponent_for_length(number, format.fraction_bits + 1);
    if (exponent < least)
        exponent = least;
    uint64_t field = (uint64_t)(exponent - least);
    /* The leading one adds itself to the exponent's field, and so does a carry out of the fraction. */
    uint64_t magnitude = field >> format.exponent_bits
                             ? infinity
                             : (field << format.fraction_bits) + round_to_units(number, exponent, rounding);
    if (magnitude < infinity)
        return sign | magnitude;
    bool is_infinite = rounding == PTX_TO_NEAREST || rounding == PTX_TO_NEAREST_AWAY ||
                       leads_away_from_zero(rounding, number.is_negative);
    return sign | (is_infinite && !format.lacks_infinity ? infinity : infinity - 1);
}

Number number_round_to_whole(Number number, PtxRounding rounding)
{
    if (number.kind == NUMBER_FINITE && number.exponent < 0) {
        number.significand = (Wide){0, round_to_units(number, 0, rounding)};
        number.exponent = 0;
    }
    return number;
}

Number number_add(Number left, Number right, PtxRounding rounding)
{
    bool signs_differ = left.is_negative != right.is_negative;
    if (left.kind == NUMBER_NAN || right.kind == NUMBER_NAN ||
        (left.kind == NUMBER_INFINITE && right.kind == NUMBER_INFINITE && signs_differ))
        return not_a_number;
    if (left.kind == NUMBER_INFINITE || right.kind == NUMBER_INFINITE)
        return left.kind == NUMBER_INFINITE ? left : right;
    if (is_zero(left) != is_zero(right))
        return is_zero(left) ? right : left;

    int left_exponent = exponent_for_length(left, SUM_BITS),
        right_exponent = exponent_for_length(right, SUM_BITS);
    int exponent = left_exponent > right_exponent ? left_exponent : right_exponent;
    left = with_exponent(left, exponent);
    right = with_exponent(right, exponent);
    bool is_right_larger = wide_is_less(left.significand, right.significand);
    Number sum = is_right_larger ? right : left;
    Wide smaller = is_right_larger ? left.significand : right.significand;
    sum.significand =
        signs_differ ? wide_subtract(sum.significand, smaller) : wide_add(sum.significand, smaller);
    if (signs_differ && is_zero(sum))
        sum.is_negative = rounding == PTX_DOWN;
    return sum;
}

Number number_multiply(Number left, Number right)
{
    bool is_infinite = left.kind == NUMBER_INFINITE || right.kind == NUMBER_INFINITE;
    if (left.kind == NUMBER_NAN || right.kind == NUMBER_NAN ||
        (is_infinite && (is_zero(left) || is_zero(right))))
        return not_a_number;
    return (Number){is_infinite ? NUMBER_INFINITE : NUMBER_FINITE, left.is_negative != right.is_negative,
                    left.exponent + right.exponent,
                    wide_multiply(left.significand.low, right.significand.low, false)};
}

Number number_divide(Number left, Number right)
{
    Number quotient = {.is_negative = left.is_negative != right.is_negative};
    bool grows = left.kind == NUMBER_INFINITE || is_zero(right);
    bool vanishes = is_zero(left) || right.kind == NUMBER_INFINITE;
    if (left.kind == NUMBER_NAN || right.kind == NUMBER_NAN || (grows && vanishes))
        return not_a_number;
    if (grows)
        quotient.kind = NUMBER_INFINITE;
    if (grows || vanishes)
        return quotient;

    left = with_length(left, OPERAND_BITS);
    right = with_length(right, OPERAND_BITS);
    uint64_t rest = left.significand.low, digits = 0;
    for (int i = 0; i < RESULT_BITS; i++) {
        bool fits = rest >= right.significand.low;
        digits = digits * 2 + fits;
        rest = (fits ? rest - right.significand.low : rest) * 2;
    }
    quotient.exponent = left.exponent - right.exponent - (RESULT_BITS - 1);
    quotient.significand.low = digits | (rest != 0);
    return quotient;
}

Number number_square_root(Number number)
{
    if (number.is_negative && !is_zero(number))
        return not_a_number;
    if (number.kind != NUMBER_FINITE || is_zero(number))
        return number;

    int exponent = exponent_for_length(number, 2 * RESULT_BITS);
    exponent += exponent % 2 != 0;
    Wide square = with_exponent(number, exponent).significand;
    uint64_t root = 0;
    for (uint64_t bit = UINT64_C(1) << (RESULT_BITS - 1); bit; bit >>= 1)
        if (!wide_is_less(square, wide_multiply(root | bit, root | bit, false)))
            root |= bit;
    bool is_inexact = wide_is_less(wide_multiply(root, root, false), square);
    return (Number){.exponent = exponent / 2, .significand.low = root | is_inexact};
}
