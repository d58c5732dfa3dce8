/* Comparisons, and the instructions that choose between two values. */
#include "frontend/ptx/lower/lower.h"

IrValue *ptx_compare_integers(IrBuilder *builder, PtxComparison comparison, bool is_signed, IrValue *a,
                              IrValue *b)
{
    IrOp less = is_signed ? IR_LT_S : IR_LT_U, less_or_equal = is_signed ? IR_LE_S : IR_LE_U;
    switch (comparison) {
    case PTX_LESS:
        return ir_binary(builder, less, a, b);
    case PTX_LESS_OR_EQUAL:
        return ir_binary(builder, less_or_equal, a, b);
    case PTX_GREATER:
        return ir_binary(builder, less, b, a);
    case PTX_GREATER_OR_EQUAL:
        return ir_binary(builder, less_or_equal, b, a);
    default:
        return ir_binary(builder, comparison == PTX_EQUAL ? IR_EQ : IR_NE, a, b);
    }
}

/* False if either operand is a NaN. */
static IrValue *compare_ordered(IrBuilder *builder, PtxComparison comparison, IrValue *a, IrValue *b)
{
    switch (comparison) {
    case PTX_EQUAL:
        return ir_binary(builder, IR_FEQ, a, b);
    case PTX_LESS:
        return ir_binary(builder, IR_FLT, a, b);
    case PTX_LESS_OR_EQUAL:
        return ir_binary(builder, IR_FLE, a, b);
    case PTX_GREATER:
        return ir_binary(builder, IR_FLT, b, a);
    case PTX_GREATER_OR_EQUAL:
        return ir_binary(builder, IR_FLE, b, a);
    case PTX_NOT_EQUAL: {
        IrValue *is_less = ir_binary(builder, IR_FLT, a, b);
        return ir_binary(builder, IR_OR, is_less, ir_binary(builder, IR_FLT, b, a));
    }
    default: {
        IrValue *is_number = ir_binary(builder, IR_FEQ, a, a);
        return ir_binary(builder, IR_AND, is_number, ir_binary(builder, IR_FEQ, b, b));
    }
    }
}

/* True if either operand is a NaN: the negation of the opposite ordered comparison. */
static IrValue *compare_unordered(IrBuilder *builder, PtxComparison comparison, IrValue *a, IrValue *b)
{
    static const PtxComparison opposites[] = {
        [PTX_NEVER] = PTX_ALWAYS,          [PTX_EQUAL] = PTX_NOT_EQUAL,
        [PTX_LESS] = PTX_GREATER_OR_EQUAL, [PTX_LESS_OR_EQUAL] = PTX_GREATER,
        [PTX_GREATER] = PTX_LESS_OR_EQUAL, [PTX_GREATER_OR_EQUAL] = PTX_LESS,
    };
    if (comparison == PTX_NOT_EQUAL)
        return ir_binary(builder, IR_FNE, a, b);
    return ir_unary(builder, IR_NOT, compare_ordered(builder, opposites[comparison], a, b));
}

static IrValue *compare(Lowering *lowering, unsigned lane)
{
    const PtxOpcode *opcode = lowering->opcode;
    const PtxOperand *operands = lowering->instruction->operands;
    PtxType type = ptx_element_type(operands[1].type);
    IrValue *a = ptx_read_float(lowering, &operands[1], lane),
            *b = ptx_read_float(lowering, &operands[2], lane);
    if (!ptx_is_float(type))
        return ptx_compare_integers(lowering->builder, opcode->comparison, ptx_is_signed(type), a, b);
    return (opcode->is_true_for_nan ? compare_unordered : compare_ordered)(lowering->builder,
                                                                           opcode->comparison, a, b);
}

/* Applies .and, .or or .xor with the fourth operand. */
static IrValue *combine(Lowering *lowering, IrValue *truth)
{
    static const IrOp ops[] = {
        [PTX_COMBINE_AND] = IR_AND, [PTX_COMBINE_OR] = IR_OR, [PTX_COMBINE_XOR] = IR_XOR};
    PtxCombination combination = lowering->opcode->combination;
    return combination ? ir_binary(lowering->builder, ops[combination], truth, ptx_source(lowering, 3))
                       : truth;
}

void ptx_lower_set_predicate(Lowering *lowering)
{
    const PtxOperand *result = &lowering->instruction->operands[0];
    IrValue *truth = compare(lowering, 0), *first = combine(lowering, truth);
    if (result->kind != PTX_PAIR) {
        ptx_write(lowering, result, first);
        return;
    }
    bool has_lanes = ptx_lane_count(lowering->opcode->type) == 2;
    IrValue *second =
        combine(lowering, has_lanes ? compare(lowering, 1) : ir_unary(lowering->builder, IR_NOT, truth));
    ptx_write(lowering, &result->elements[0], first);
    ptx_write(lowering, &result->elements[1], second);
}

/* True is 1 in a floating-point format, and all ones in an integer. */
void ptx_lower_set(Lowering *lowering)
{
    PtxType result = ptx_element_type(lowering->opcode->type);
    unsigned lanes = ptx_lane_count(lowering->opcode->second_type);
    IrType type = lanes == 2 ? IR_I16 : ptx_ir_type(result);
    uint64_t one = result == PTX_F32 ? 0x3F800000 : result == PTX_BF16 ? 0x3F80 : 0x3C00;
    IrValue *if_true = ptx_constant(lowering, type, ptx_is_float(result) ? one : UINT64_MAX), *values[2];
    for (unsigned lane = 0; lane < lanes; lane++) {
        IrValue *truth = combine(lowering, compare(lowering, lane));
        values[lane] =
            ir_ternary(lowering->builder, IR_SELECT, truth, if_true, ptx_constant(lowering, type, 0));
    }
    ptx_set_result(lowering, ptx_join(lowering, values, lanes));
}

/* Each class is a range of the bits without the sign. */
void ptx_lower_classify(Lowering *lowering)
{
    IrBuilder *builder = lowering->builder;
    IrValue *value = ptx_source(lowering, 1);
    IrType type = ir_integer_type(ir_type_size(value->type));
    uint64_t all = ir_type_mask(type) >> 1, least_normal = UINT64_C(1) << (type == IR_I32 ? 23 : 52);
    uint64_t infinity = all - (least_normal - 1);
    const uint64_t starts[] = {0, 1, least_normal, infinity, infinity + 1, all + 1};
    IrValue *magnitude = ir_binary_constant(builder, IR_AND, ir_bitcast(builder, type, value), all);
    IrValue *truth = ptx_constant(lowering, IR_BOOL, 0);
    for (unsigned first = 0; first + 1 < COUNT_OF(starts); first++) {
        unsigned end = first;
        while (lowering->opcode->classes >> end & 1)
            end++;
        if (end == first)
            continue;
        IrValue *distance = ir_binary_constant(builder, IR_SUB, magnitude, starts[first]);
        truth = ir_binary(builder, IR_OR, truth,
                          ir_binary_constant(builder, IR_LT_U, distance, starts[end] - starts[first]));
        first = end;
    }
    ptx_set_result(lowering, truth);
}

static void choose(Lowering *lowering, IrValue *condition)
{
    IrValue *if_true = ptx_source(lowering, 1), *if_false = ptx_source(lowering, 2);
    ptx_set_result(lowering, ir_ternary(lowering->builder, IR_SELECT, condition, if_true, if_false));
}

void ptx_lower_select(Lowering *lowering)
{
    choose(lowering, ptx_source(lowering, 3));
}

void ptx_lower_select_by_sign(Lowering *lowering)
{
    IrValue *value = ptx_flush(lowering, ptx_source(lowering, 3));
    IrOp at_most = value->type == IR_F32 ? IR_FLE : IR_LE_S;
    choose(lowering, ir_binary(lowering->builder, at_most, ptx_constant(lowering, value->type, 0), value));
}
