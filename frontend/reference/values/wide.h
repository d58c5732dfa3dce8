/* Integers of 128 bits, which C11 lacks, and the small operations on narrower ones that every family needs.
 */
#ifndef FRONTEND_REFERENCE_VALUES_WIDE_H
#define FRONTEND_REFERENCE_VALUES_WIDE_H

#include <stdbool.h>
#include <stdint.h>

/* From 0 to 64 of them. One shift cannot go so far. */
static inline uint64_t low_ones(unsigned count)
{
    return (UINT64_C(1) << count / 2 << (count + 1) / 2) - 1;
}

/* Extends the low `width` bits to 64. */
static inline uint64_t extend(uint64_t value, unsigned width, bool is_signed)
{
    uint64_t sign = is_signed ? low_ones(width) ^ (low_ones(width) >> 1) : 0;
    return ((value & low_ones(width)) ^ sign) - sign;
}

/* The position of the highest one, counted from 1; 0 if there is none. */
static inline unsigned bit_length(uint64_t value)
{
    unsigned length = 0;
    for (unsigned step = 32; step; step /= 2) {
        if (value >> step) {
            value >>= step;
            length += step;
        }
    }
    return length + (unsigned)value;
}

static inline int64_t clamp(int64_t value, int64_t least, int64_t most)
{
    return value < least ? least : value > most ? most : value;
}

/* To the range of an integer of fewer than 64 bits. */
static inline int64_t saturate(int64_t value, unsigned width, bool is_signed)
{
    int64_t most = (int64_t)(low_ones(width) >> is_signed);
    return clamp(value, is_signed ? -most - 1 : 0, most);
}

/* Rounds down. C leaves >> of a negative number to the compiler. */
static inline int64_t shift_signed(int64_t value, unsigned count)
{
    return value < 0 ? ~(~value >> count) : value >> count;
}

typedef struct Wide {
    uint64_t high, low;
} Wide;

static inline bool wide_is_zero(Wide value)
{
    return !value.high && !value.low;
}

static inline bool wide_is_less(Wide left, Wide right)
{
    return left.high != right.high ? left.high < right.high : left.low < right.low;
}

static inline unsigned wide_length(Wide value)
{
    return value.high ? 64 + bit_length(value.high) : bit_length(value.low);
}

static inline Wide wide_add(Wide left, Wide right)
{
    uint64_t low = left.low + right.low;
    return (Wide){left.high + right.high + (low < left.low), low};
}

static inline Wide wide_subtract(Wide left, Wide right)
{
    return (Wide){left.high - right.high - (left.low < right.low), left.low - right.low};
}

static inline Wide wide_shift_left(Wide value, unsigned count)
{
    if (count >= 64)
        return (Wide){count < 128 ? value.low << (count - 64) : 0, 0};
    return count ? (Wide){value.high << count | value.low >> (64 - count), value.low << count} : value;
}

static inline Wide wide_shift_right(Wide value, unsigned count)
{
    if (count >= 64)
        return (Wide){0, count < 128 ? value.high >> (count - 64) : 0};
    return count ? (Wide){value.high >> count, value.low >> count | value.high << (64 - count)} : value;
}

static inline Wide wide_multiply(uint64_t left, uint64_t right, bool is_signed)
{
    uint64_t left_low = (uint32_t)left, right_low = (uint32_t)right;
    Wide product = {(left >> 32) * (right >> 32), left_low * right_low};
    product = wide_add(product, wide_shift_left((Wide){0, left_low * (right >> 32)}, 32));
    product = wide_add(product, wide_shift_left((Wide){0, (left >> 32) * right_low}, 32));
    if (is_signed)
        product.high -= (left >> 63 ? right : 0) + (right >> 63 ? left : 0);
    return product;
}

#endif
