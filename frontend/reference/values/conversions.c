/* cvt. Every source becomes a Number, which is then rounded or clamped to the destination's type. */
#include "frontend/reference/values/families.h"

/* In a conversion .ftz concerns only f32, whichever side that is on. */
static uint64_t flush(const PtxOpcode *opcode, PtxType type, uint64_t bits)
{
    return float_flush(SINGLE, bits, opcode->flushes && type == PTX_F32);
}

static Number read_source(const PtxOpcode *opcode, uint64_t bits)
{
    PtxType type = opcode->second_type;
    if (ptx_is_float(type) || lane_count(type) > 1) {
        Number number = number_decode(type_format(type), flush(opcode, type, bits));
        return opcode->rounds_to_whole ? number_round_to_whole(number, opcode->rounding) : number;
    }
    bits = extend_as(type, bits);
    bool is_negative = ptx_is_signed(type) && bits >> 63;
    return (Number){.is_negative = is_negative, .significand.low = is_negative ? 0 - bits : bits};
}

/* `whole` is not a NaN. */
static uint64_t clamp_to_integer(Number whole, unsigned width, bool is_signed)
{
    uint64_t most = low_ones(width) >> is_signed;
    if (whole.is_negative)
        most = is_signed ? most + 1 : 0;
    uint64_t magnitude = most;
    if (whole.kind == NUMBER_FINITE && (int)wide_length(whole.significand) + whole.exponent <= 64)
        magnitude = wide_shift_left(whole.significand, (unsigned)whole.exponent).low;
    if (magnitude > most)
        magnitude = most;
    return whole.is_negative ? 0 - magnitude : magnitude;
}

static uint64_t to_integer(const PtxOpcode *opcode, uint64_t bits)
{
    if (!ptx_is_float(opcode->second_type) && !opcode->saturates)
        return extend_as(opcode->second_type, bits);
    Number number = read_source(opcode, bits);
    unsigned width = type_width(opcode->type);
    if (number.kind == NUMBER_NAN)
        return opcode->second_type == PTX_F64 || width == 64 ? low_ones(width) / 2 + 1 : 0;
    return clamp_to_integer(number, width, ptx_is_signed(opcode->type));
}

static uint64_t to_float(const PtxOpcode *opcode, uint64_t bits)
{
    Format format = type_format(opcode->type);
    bits = number_encode(format, read_source(opcode, bits), opcode->rounding);
    bits = float_limit(opcode, format, flush(opcode, opcode->type, bits));
    /* tf32 lies in the upper bits of its word. */
    return bits << (type_width(opcode->type) - format_width(format));
}

static uint64_t to_pair(const PtxOpcode *opcode, uint64_t upper, uint64_t lower)
{
    return to_float(opcode, upper) << type_width(opcode->type) | to_float(opcode, lower);
}

/* Shifts two saturated integers into `result` from below. */
static uint64_t pack(const PtxOpcode *opcode, const uint64_t *sources, uint64_t result)
{
    for (size_t i = 0; i < 2; i++)
        result =
            result << type_width(opcode->type) | lane_of(opcode->type, to_integer(opcode, sources[i]), 0);
    return result;
}

bool compute_conversion(const Computation *computation)
{
    const PtxOpcode *opcode = computation->opcode;
    const uint64_t *sources = computation->sources;
    switch (opcode->operation) {
    case PTX_CVT_INTEGER:
    case PTX_CVT_TO_INTEGER:
        return give(computation, to_integer(opcode, sources[0]));
    case PTX_CVT_TO_FLOAT:
    case PTX_CVT_FLOAT:
        return give(computation, to_float(opcode, sources[0]));
    case PTX_CVT_TO_PAIR:
        return give(computation, to_pair(opcode, sources[0], sources[1]));
    case PTX_CVT_PAIR:
        return give(computation, to_pair(opcode, lane_of(opcode->second_type, sources[0], 1),
                                         lane_of(opcode->second_type, sources[0], 0)));
    case PTX_CVT_PACK:
        return give(computation, pack(opcode, sources, 0));
    case PTX_CVT_PACK_INTO:
        return give(computation, pack(opcode, sources, sources[2]));
    default:
        return false;
    }
}
