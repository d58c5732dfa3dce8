/* Integer arithmetic on the bytes and half-words of a register: video instructions, dot products, cvt.pack.
 */
#include "frontend/ptx/lower/lower.h"

static PtxType part_type(PtxType whole, unsigned bits)
{
    return ptx_type_of(ptx_types[whole].kind, bits / 8);
}

/* Part `index` of a word, extended by the sign of `type`. */
static IrValue *extended_part(Lowering *lowering, IrValue *word, PtxType type, unsigned bits, unsigned index,
                              IrType wide)
{
    return ir_fit_integer(lowering->builder, wide, ptx_part(lowering, word, bits, index),
                          ptx_is_signed(type));
}

/* The selected part of a scalar form's operand. 64 bits hold whatever is computed from it. */
static IrValue *selected(Lowering *lowering, uint32_t index)
{
    const PtxOperand *operand = &lowering->instruction->operands[index];
    return extended_part(lowering, ptx_read(lowering, operand), operand->type, operand->part_bits,
                         operand->parts[0], IR_I64);
}

/* Only an unsigned word shifted left by 32 can reach the sign bit, and a smaller multiple of 2^32 serves as
 * well. */
static IrValue *shift(Lowering *lowering, IrValue *value, IrValue *count)
{
    IrBuilder *builder = lowering->builder;
    count = lowering->opcode->clamps ? ir_binary_constant(builder, IR_MIN_U, count, 32)
                                     : ir_binary_constant(builder, IR_AND, count, 31);
    if (lowering->opcode->video_step == PTX_STEP_SHIFT_RIGHT)
        return ir_binary(builder, IR_SHR_S, value, count);
    value = ir_binary(builder, IR_SHL, value, count);
    if (lowering->opcode->second_type == PTX_S32)
        return value;
    return ir_ternary(builder, IR_SELECT, ir_binary_constant(builder, IR_LT_S, value, 0),
                      ptx_constant(lowering, IR_I64, UINT64_C(1) << 62), value);
}

/* Halves round away from zero. */
static IrValue *average(IrBuilder *builder, IrValue *a, IrValue *b)
{
    IrValue *sum = ir_binary(builder, IR_ADD, a, b),
            *is_negative = ir_binary_constant(builder, IR_SHR_U, sum, 31);
    sum = ir_binary(builder, IR_ADD, sum, ir_binary_constant(builder, IR_XOR, is_negative, 1));
    return ir_binary_constant(builder, IR_SHR_S, sum, 1);
}

static IrValue *first_step(Lowering *lowering, IrValue *a, IrValue *b)
{
    static const IrOp ops[] = {[PTX_STEP_ADD] = IR_ADD,
                               [PTX_STEP_SUBTRACT] = IR_SUB,
                               [PTX_STEP_MIN] = IR_MIN_S,
                               [PTX_STEP_MAX] = IR_MAX_S};
    IrBuilder *builder = lowering->builder;
    switch (lowering->opcode->video_step) {
    case PTX_STEP_DISTANCE:
        return ir_unary(builder, IR_ABS, ir_binary(builder, IR_SUB, a, b));
    case PTX_STEP_AVERAGE:
        return average(builder, a, b);
    case PTX_STEP_SHIFT_LEFT:
    case PTX_STEP_SHIFT_RIGHT:
        return shift(lowering, a, b);
    case PTX_STEP_COMPARE:
        return ir_ternary(builder, IR_SELECT,
                          ptx_compare_integers(builder, lowering->opcode->comparison, true, a, b),
                          ptx_constant(lowering, a->type, 1), ptx_constant(lowering, a->type, 0));
    default:
        return ir_binary(builder, ops[lowering->opcode->video_step], a, b);
    }
}

static IrValue *saturated_step(Lowering *lowering, IrValue *a, IrValue *b)
{
    const PtxOperand *result = lowering->instruction->operands;
    IrValue *value = first_step(lowering, a, b);
    if (!lowering->opcode->saturates)
        return value;
    return ptx_clamp(lowering, value, a->type == IR_I64 ? PTX_S64 : PTX_S32,
                     part_type(result->type, result->part_bits));
}

/* The word with the low bits of `part` in place of its own part `index`. */
static IrValue *merge(Lowering *lowering, IrValue *word, IrValue *part, unsigned bits, unsigned index)
{
    IrBuilder *builder = lowering->builder;
    uint64_t mask = (UINT64_C(1) << bits) - 1, position = (uint64_t)bits * index;
    part = ir_binary_constant(builder, IR_AND, ir_fit_integer(builder, IR_I32, part, false), mask);
    part = ir_binary_constant(builder, IR_SHL, part, position);
    return ir_binary(builder, IR_OR, ir_binary_constant(builder, IR_AND, word, ~(mask << position)), part);
}

void ptx_lower_video(Lowering *lowering)
{
    static const IrOp second_steps[] = {
        [PTX_COMBINE_ADD] = IR_ADD, [PTX_COMBINE_MIN] = IR_MIN_S, [PTX_COMBINE_MAX] = IR_MAX_S};
    const PtxOperand *result = lowering->instruction->operands;
    PtxCombination combination = lowering->opcode->combination;
    IrValue *a = selected(lowering, 1), *value = saturated_step(lowering, a, selected(lowering, 2));
    if (combination)
        value = ir_binary(lowering->builder, second_steps[combination], value, selected(lowering, 3));
    else if (result->part_bits < 32)
        value = merge(lowering, ptx_source(lowering, 3), value, result->part_bits, result->parts[0]);
    ptx_set_result(lowering, value);
}

void ptx_lower_video_product(Lowering *lowering)
{
    IrBuilder *builder = lowering->builder;
    const PtxOpcode *opcode = lowering->opcode;
    const PtxOperand *operands = lowering->instruction->operands;
    bool has_signed_factor = ptx_is_signed(operands[1].type) || ptx_is_signed(operands[2].type);
    bool negates = operands[1].has_minus != operands[2].has_minus, subtracts = operands[3].has_minus;
    bool is_signed = has_signed_factor || negates || subtracts;
    IrValue *a = selected(lowering, 1), *value = ir_binary(builder, IR_MUL, a, selected(lowering, 2));
    /* A product that would reach the sign bit saturates just as a smaller one does. */
    if (opcode->saturates && !has_signed_factor)
        value = ir_binary_constant(builder, IR_MIN_U, value, UINT64_C(1) << 62);
    if (negates)
        value = ir_unary(builder, IR_NEG, value);
    value = ir_binary(builder, subtracts ? IR_SUB : IR_ADD, value,
                      ir_fit_integer(builder, IR_I64, ptx_source(lowering, 3), is_signed));
    value = ir_binary_constant(builder, IR_ADD, value, opcode->adds_one);
    value = ir_binary_constant(builder, IR_SHR_S, value, opcode->scale_shift);
    ptx_set_result(lowering, opcode->saturates
                                 ? ptx_clamp(lowering, value, PTX_S64, is_signed ? PTX_S32 : PTX_U32)
                                 : value);
}

void ptx_lower_video_lanes(Lowering *lowering)
{
    const PtxOperand *operands = lowering->instruction->operands;
    unsigned lanes = lowering->opcode->video_lanes, bits = operands->part_bits;
    IrValue *words[2] = {ptx_source(lowering, 1)};
    words[1] = ptx_source(lowering, 2);
    IrValue *result = ptx_source(lowering, 3);
    for (unsigned lane = 0; lane < lanes; lane++) {
        if (!(operands->part_mask >> lane & 1))
            continue;
        IrValue *sources[2];
        for (size_t i = 0; i < 2; i++) {
            unsigned part = operands[i + 1].parts[lane];
            sources[i] = extended_part(lowering, words[part / lanes], operands[i + 1].type, bits,
                                       part % lanes, IR_I32);
        }
        IrValue *value = saturated_step(lowering, sources[0], sources[1]);
        result = lowering->opcode->combination ? ir_binary(lowering->builder, IR_ADD, result, value)
                                               : merge(lowering, result, value, bits, lane);
    }
    ptx_set_result(lowering, result);
}

/* dp2a multiplies half-words by the lower or the upper two bytes. */
void ptx_lower_dot_product(Lowering *lowering)
{
    IrBuilder *builder = lowering->builder;
    const PtxOpcode *opcode = lowering->opcode;
    unsigned count = opcode->operation == PTX_DP4A ? 4 : 2, first_byte = opcode->is_high ? 2 : 0;
    IrValue *a = ptx_source(lowering, 1), *b = ptx_source(lowering, 2), *sum = ptx_source(lowering, 3);
    for (unsigned i = 0; i < count; i++) {
        IrValue *left = extended_part(lowering, a, opcode->type, 32 / count, i, IR_I32);
        IrValue *right = extended_part(lowering, b, opcode->second_type, 8, first_byte + i, IR_I32);
        sum = ir_binary(builder, IR_ADD, sum, ir_binary(builder, IR_MUL, left, right));
    }
    ptx_set_result(lowering, sum);
}

/* From the top down: what fits of the third source, then the first, then the second. */
void ptx_lower_pack_saturated(Lowering *lowering)
{
    PtxType type = lowering->opcode->type;
    unsigned bits = ptx_types[type].bits;
    IrValue *word =
        lowering->opcode->operation == PTX_CVT_PACK
            ? ptx_constant(lowering, IR_I32, 0)
            : ir_binary_constant(lowering->builder, IR_SHL, ptx_source(lowering, 3), UINT64_C(2) * bits);
    for (uint32_t i = 1; i <= 2; i++)
        word =
            merge(lowering, word, ptx_clamp(lowering, ptx_source(lowering, i), PTX_S32, type), bits, 2 - i);
    ptx_set_result(lowering, word);
}
