/* The families of instructions, one to a file. Each function returns false for an instruction of another. */
#ifndef FRONTEND_REFERENCE_VALUES_FAMILIES_H
#define FRONTEND_REFERENCE_VALUES_FAMILIES_H

#include "frontend/reference/values/number.h"
#include "frontend/reference/values/values.h"

/* The arguments of values_compute. */
typedef struct Computation {
    const PtxInstruction *instruction;
    const PtxOpcode *opcode;
    const uint64_t *sources;
    uint64_t *results;
    bool *carry;
} Computation;

bool compute_integer(const Computation *computation);
bool compute_bits(const Computation *computation);
bool compute_video(const Computation *computation);
bool compute_float(const Computation *computation);
/* Takes the easy cases of compute_float. */
bool compute_by_shortcut(const Computation *computation);
bool compute_comparison(const Computation *computation);
bool compute_conversion(const Computation *computation);

static inline bool give(const Computation *computation, uint64_t result)
{
    computation->results[0] = result;
    return true;
}

/* For a pair, that of each element. */
static inline unsigned type_width(PtxType type)
{
    return ptx_types[type].bits;
}

static inline unsigned lane_count(PtxType type)
{
    return ptx_size(type) * 8 > type_width(type) ? 2 : 1;
}

/* An element of a pair, or with `lane` 0 any other value. */
static inline uint64_t lane_of(PtxType type, uint64_t value, unsigned lane)
{
    return value >> lane * type_width(type) & low_ones(type_width(type));
}

/* A count of bits under .clamp or .wrap. */
static inline unsigned limit_count(const PtxOpcode *opcode, uint64_t count)
{
    return opcode->clamps && count > 31 ? 32 : count % 32;
}

static inline uint64_t extend_as(PtxType type, uint64_t value)
{
    return extend(value, type_width(type), ptx_is_signed(type));
}

/* Negative, zero or positive, as for qsort. */
static inline int integer_order(PtxType type, uint64_t left, uint64_t right)
{
    uint64_t bias = (uint64_t)ptx_is_signed(type) << 63;
    left = extend_as(type, left) ^ bias;
    right = extend_as(type, right) ^ bias;
    return (left > right) - (left < right);
}

/* The format of a floating-point type, or of each element of a pair. */
Format type_format(PtxType type);
/* Applies the opcode's .sat, .relu and .satfinite. */
uint64_t float_limit(const PtxOpcode *opcode, Format format, uint64_t bits);
/* Neither is a NaN. -0 comes before +0. */
int float_order(Format format, uint64_t left, uint64_t right);
/* `comparison` applied to an order such as the two functions above give. */
bool order_satisfies(int order, PtxComparison comparison);

#endif
