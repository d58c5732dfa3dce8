/* The video instructions, which compute on bytes, halves or words of their operands without overflow. */
#include "frontend/reference/values/families.h"

enum { RESULT, FIRST, SECOND, THIRD };

static int64_t part_of(uint64_t value, const PtxOperand *operand, unsigned lane)
{
    unsigned width = operand->part_bits;
    return (int64_t)extend(value >> operand->parts[lane] * width, width, ptx_is_signed(operand->type));
}

static int64_t scalar_operand(const Computation *computation, size_t index)
{
    return part_of(computation->sources[index - 1], &computation->instruction->operands[index], 0);
}

static uint64_t merge(uint64_t whole, int64_t part, unsigned width, unsigned place)
{
    uint64_t mask = low_ones(width) << place * width;
    return (whole & ~mask) | ((uint64_t)part << place * width & mask);
}

/* The true value may need 65 bits. Past 32, only its sign and its being out of range matter. */
static int64_t shift_left(int64_t value, unsigned count)
{
    int64_t unit = INT64_C(1) << 32, upper = clamp(shift_signed(value, 32 - count), -2, 2);
    return upper * unit + (uint32_t)((uint64_t)value << count);
}

static int64_t step(const PtxOpcode *opcode, int64_t a, int64_t b)
{
    switch (opcode->video_step) {
    case PTX_STEP_ADD:
        return a + b;
    case PTX_STEP_SUBTRACT:
        return a - b;
    case PTX_STEP_DISTANCE:
        return a < b ? b - a : a - b;
    case PTX_STEP_MIN:
        return a < b ? a : b;
    case PTX_STEP_MAX:
        return a > b ? a : b;
    case PTX_STEP_AVERAGE:
        return shift_signed(a + b + (a + b >= 0), 1);
    case PTX_STEP_SHIFT_LEFT:
        return shift_left(a, limit_count(opcode, (uint64_t)b));
    case PTX_STEP_SHIFT_RIGHT:
        return shift_signed(a, limit_count(opcode, (uint64_t)b));
    default:
        return order_satisfies((a > b) - (a < b), opcode->comparison);
    }
}

static int64_t saturated_step(const Computation *computation, int64_t a, int64_t b)
{
    const PtxOperand *result = &computation->instruction->operands[RESULT];
    int64_t value = step(computation->opcode, a, b);
    return computation->opcode->saturates ? saturate(value, result->part_bits, ptx_is_signed(result->type))
                                          : value;
}

static uint64_t scalar(const Computation *computation)
{
    const PtxOperand *result = &computation->instruction->operands[RESULT];
    int64_t value =
        saturated_step(computation, scalar_operand(computation, FIRST), scalar_operand(computation, SECOND));
    if (computation->instruction->operand_count <= THIRD)
        return (uint64_t)value;
    int64_t c = scalar_operand(computation, THIRD);
    switch (computation->opcode->combination) {
    case PTX_COMBINE_ADD:
        return (uint64_t)(value + c);
    case PTX_COMBINE_MIN:
        return (uint64_t)(value < c ? value : c);
    case PTX_COMBINE_MAX:
        return (uint64_t)(value > c ? value : c);
    default:
        return merge((uint64_t)c, value, result->part_bits, result->parts[0]);
    }
}

static uint64_t lanes(const Computation *computation)
{
    const PtxOperand *operands = computation->instruction->operands;
    const uint64_t *sources = computation->sources;
    uint64_t both = sources[1] << 32 | sources[0], result = sources[2];
    for (unsigned lane = 0; lane < computation->opcode->video_lanes; lane++) {
        if (!(operands[RESULT].part_mask >> lane & 1))
            continue;
        int64_t value = saturated_step(computation, part_of(both, &operands[FIRST], lane),
                                       part_of(both, &operands[SECOND], lane));
        result = computation->opcode->combination == PTX_COMBINE_ADD
                     ? result + (uint64_t)value
                     : merge(result, value, operands[RESULT].part_bits, lane);
    }
    return result;
}

/* The sign of the result follows from the operands, not from the first type. */
static uint64_t multiply_add(const Computation *computation)
{
    const PtxOpcode *opcode = computation->opcode;
    const PtxOperand *operands = computation->instruction->operands;
    bool negates_product = operands[FIRST].has_minus != operands[SECOND].has_minus;
    bool is_signed = ptx_is_signed(operands[FIRST].type) || ptx_is_signed(operands[SECOND].type) ||
                     negates_product || operands[THIRD].has_minus;
    Wide sum = wide_multiply((uint64_t)scalar_operand(computation, FIRST),
                             (uint64_t)scalar_operand(computation, SECOND), true);
    if (negates_product)
        sum = wide_subtract((Wide){0}, sum);
    uint64_t addend = extend(computation->sources[2], 32, is_signed);
    addend = (operands[THIRD].has_minus ? 0 - addend : addend) + opcode->adds_one;
    sum = wide_add(sum, (Wide){addend >> 63 ? UINT64_MAX : 0, addend});

    uint64_t result = wide_shift_right(sum, opcode->scale_shift).low;
    if (!opcode->saturates)
        return result;
    bool is_negative = sum.high >> 63;
    if (is_negative != result >> 63)
        result = (uint64_t)(is_negative ? INT64_MIN : INT64_MAX);
    return (uint64_t)saturate((int64_t)result, 32, is_signed);
}

bool compute_video(const Computation *computation)
{
    switch (computation->opcode->operation) {
    case PTX_VIDEO:
    case PTX_VIDEO_SHIFT:
    case PTX_VIDEO_SET:
        return give(computation, scalar(computation));
    case PTX_VIDEO_SIMD:
    case PTX_VIDEO_SIMD_SET:
        return give(computation, lanes(computation));
    case PTX_VIDEO_MAD:
        return give(computation, multiply_add(computation));
    default:
        return false;
    }
}
