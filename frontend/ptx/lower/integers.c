/* Integer arithmetic, and the logic that maps to one IR operation. */
#include "frontend/ptx/lower/lower.h"

static const struct {
    IrOp if_unsigned, if_signed;
} operations[PTX_OPERATION_COUNT] = {
    [PTX_DIV] = {IR_DIV_U, IR_DIV_S}, [PTX_REM] = {IR_REM_U, IR_REM_S}, [PTX_MIN] = {IR_MIN_U, IR_MIN_S},
    [PTX_MAX] = {IR_MAX_U, IR_MAX_S}, [PTX_ABS] = {IR_ABS, IR_ABS},     [PTX_NEG] = {IR_NEG, IR_NEG},
    [PTX_AND] = {IR_AND, IR_AND},     [PTX_OR] = {IR_OR, IR_OR},        [PTX_XOR] = {IR_XOR, IR_XOR},
    [PTX_NOT] = {IR_NOT, IR_NOT},
};

static IrOp op_for(PtxOperation operation, PtxType type)
{
    return ptx_is_signed(type) ? operations[operation].if_signed : operations[operation].if_unsigned;
}

/* An operation on the two sources, or on each lane if they are pairs. */
static void lower_by_lanes(Lowering *lowering, IrOp op)
{
    PtxType type = lowering->opcode->type;
    IrValue *a = ptx_source(lowering, 1), *b = ptx_source(lowering, 2), *results[2];
    unsigned lanes = ptx_lane_count(type);
    for (unsigned lane = 0; lane < lanes; lane++) {
        IrValue *left = lanes == 1 ? a : ptx_part(lowering, a, 16, lane);
        results[lane] =
            ir_binary(lowering->builder, op, left, lanes == 1 ? b : ptx_part(lowering, b, 16, lane));
        if (lowering->opcode->rectifies)
            results[lane] = ir_binary_constant(lowering->builder, IR_MAX_S, results[lane], 0);
    }
    ptx_set_result(lowering, ptx_join(lowering, results, lanes));
}

void ptx_lower_integer_operation(Lowering *lowering)
{
    IrOp op = op_for(lowering->opcode->operation, ptx_element_type(lowering->opcode->type));
    if (lowering->instruction->operand_count == 2)
        ptx_set_result(lowering, ir_unary(lowering->builder, op, ptx_source(lowering, 1)));
    else
        lower_by_lanes(lowering, op);
}

static uint64_t greatest(PtxType type)
{
    return UINT64_MAX >> (64 - ptx_types[type].bits + ptx_is_signed(type));
}

IrValue *ptx_clamp(Lowering *lowering, IrValue *value, PtxType from, PtxType to)
{
    if (ptx_is_signed(from) && (!ptx_is_signed(to) || ptx_size(to) < ptx_size(from)))
        value = ir_binary_constant(lowering->builder, IR_MAX_S, value, ptx_is_signed(to) ? ~greatest(to) : 0);
    if (greatest(to) < greatest(from))
        value = ir_binary_constant(lowering->builder, op_for(PTX_MIN, from), value, greatest(to));
    return value;
}

/* Adds or subtracts. Only s32 can have .sat. */
static IrValue *sum(Lowering *lowering, IrOp op, IrValue *a, IrValue *b)
{
    IrBuilder *builder = lowering->builder;
    if (!lowering->opcode->saturates)
        return ir_binary(builder, op, a, b);
    a = ir_fit_integer(builder, IR_I64, a, true);
    b = ir_fit_integer(builder, IR_I64, b, true);
    return ir_fit_integer(builder, IR_I32,
                          ptx_clamp(lowering, ir_binary(builder, op, a, b), PTX_S64, PTX_S32), true);
}

void ptx_lower_integer_sum(Lowering *lowering)
{
    if (ptx_lane_count(lowering->opcode->type) == 2) {
        lower_by_lanes(lowering, IR_ADD);
        return;
    }
    IrValue *a = ptx_source(lowering, 1), *b = ptx_source(lowering, 2);
    ptx_set_result(lowering, sum(lowering, lowering->opcode->operation == PTX_ADD ? IR_ADD : IR_SUB, a, b));
}

/* A mad has its addend as a fourth operand. */
static void finish_product(Lowering *lowering, IrValue *product)
{
    bool has_addend = lowering->instruction->operand_count == 4;
    ptx_set_result(lowering, has_addend ? sum(lowering, IR_ADD, product, ptx_source(lowering, 3)) : product);
}

IrValue *ptx_product(Lowering *lowering)
{
    IrBuilder *builder = lowering->builder;
    bool is_signed = ptx_is_signed(lowering->opcode->type);
    IrType type = ptx_ir_type(lowering->instruction->operands[0].type);
    IrValue *a = ir_fit_integer(builder, type, ptx_source(lowering, 1), is_signed);
    IrValue *b = ir_fit_integer(builder, type, ptx_source(lowering, 2), is_signed);
    IrOp high = is_signed ? IR_MUL_HIGH_S : IR_MUL_HIGH_U;
    return ir_binary(builder, lowering->opcode->is_high ? high : IR_MUL, a, b);
}

void ptx_lower_product(Lowering *lowering)
{
    finish_product(lowering, ptx_product(lowering));
}

static IrValue *low_24_bits(IrBuilder *builder, IrValue *value, bool is_signed)
{
    if (!is_signed)
        return ir_binary_constant(builder, IR_AND, value, 0xFFFFFF);
    return ir_binary_constant(builder, IR_SHR_S, ir_binary_constant(builder, IR_SHL, value, 8), 8);
}

/* .hi is bits 16 to 47 of the product. */
void ptx_lower_product_24(Lowering *lowering)
{
    IrBuilder *builder = lowering->builder;
    bool is_signed = ptx_is_signed(lowering->opcode->type), is_high = lowering->opcode->is_high;
    IrValue *factors[2];
    for (uint32_t i = 0; i < 2; i++)
        factors[i] = ir_fit_integer(builder, is_high ? IR_I64 : IR_I32,
                                    low_24_bits(builder, ptx_source(lowering, i + 1), is_signed), is_signed);
    IrValue *product = ir_binary(builder, IR_MUL, factors[0], factors[1]);
    if (is_high)
        product = ir_fit_integer(builder, IR_I32, ir_binary_constant(builder, IR_SHR_U, product, 16), false);
    finish_product(lowering, product);
}

void ptx_lower_absolute_difference(Lowering *lowering)
{
    IrBuilder *builder = lowering->builder;
    IrValue *a = ptx_source(lowering, 1), *b = ptx_source(lowering, 2);
    IrValue *larger = ir_binary(builder, op_for(PTX_MAX, lowering->opcode->type), a, b);
    IrValue *smaller = ir_binary(builder, op_for(PTX_MIN, lowering->opcode->type), a, b);
    IrValue *distance = ir_binary(builder, IR_SUB, larger, smaller);
    ptx_set_result(lowering, ir_binary(builder, IR_ADD, distance, ptx_source(lowering, 3)));
}
