/* Floating-point arithmetic in integers, for every format and rounding mode.
 *
 * An operation decodes its operands into Numbers, computes a Number, and encodes that, which is the only step
 * that rounds. A result that would need more than 128 bits is cut short with its last bit set: that keeps it
 * on the same side of every rounding boundary as the true result.
 */
#ifndef FRONTEND_REFERENCE_VALUES_NUMBER_H
#define FRONTEND_REFERENCE_VALUES_NUMBER_H

#include "frontend/ptx/syntax.h"
#include "frontend/reference/values/wide.h"

typedef struct Format {
    unsigned exponent_bits, fraction_bits;
    bool lacks_infinity; /* its last exponent holds numbers and one NaN, and it saturates */
} Format;

#define SINGLE ((Format){8, 23, false})
#define DOUBLE ((Format){11, 52, false})

static inline unsigned format_width(Format format)
{
    return 1 + format.exponent_bits + format.fraction_bits;
}

static inline uint64_t format_sign(Format format)
{
    return UINT64_C(1) << (format.exponent_bits + format.fraction_bits);
}

/* The least magnitude that is not finite. */
static inline uint64_t format_infinity(Format format)
{
    if (format.lacks_infinity)
        return format_sign(format) - 1;
    return low_ones(format.exponent_bits) << format.fraction_bits;
}

static inline uint64_t format_one(Format format)
{
    return low_ones(format.exponent_bits - 1) << format.fraction_bits;
}

/* PTX's canonical NaN. */
static inline uint64_t format_nan(Format format)
{
    return format_sign(format) - 1;
}

/* One of PTX_ZERO to PTX_NAN. */
static inline unsigned float_class(Format format, uint64_t bits)
{
    uint64_t magnitude = bits & (format_sign(format) - 1);
    if (magnitude >= format_infinity(format))
        return magnitude == format_infinity(format) && !format.lacks_infinity ? PTX_INFINITE : PTX_NAN;
    return magnitude >> format.fraction_bits ? PTX_NORMAL : magnitude ? PTX_SUBNORMAL : PTX_ZERO;
}

static inline uint64_t float_flush(Format format, uint64_t bits, bool flushes)
{
    return flushes && float_class(format, bits) == PTX_SUBNORMAL ? bits & format_sign(format) : bits;
}

typedef enum NumberKind { NUMBER_FINITE, NUMBER_INFINITE, NUMBER_NAN } NumberKind;

/* A finite one is significand * 2^exponent. */
typedef struct Number {
    NumberKind kind;
    bool is_negative;
    int exponent;
    Wide significand;
} Number;

Number number_decode(Format format, uint64_t bits);
uint64_t number_encode(Format format, Number number, PtxRounding rounding);

/* The operands are decoded numbers, but those of a sum may also be products. A sum needs the rounding mode
 * only for the sign of a zero. */
Number number_add(Number left, Number right, PtxRounding rounding);
Number number_multiply(Number left, Number right);
Number number_divide(Number left, Number right);
Number number_square_root(Number number);
/* A finite result has no negative exponent. */
Number number_round_to_whole(Number number, PtxRounding rounding);

#endif
