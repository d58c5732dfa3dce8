/* Floating-point arithmetic, with its flushing, saturation and directed rounding. */
#include "frontend/ptx/lower/lower.h"

#include <string.h>

static const struct {
    IrOp op;
    const char *helper; /* for directed rounding */
} operations[PTX_OPERATION_COUNT] = {
    [PTX_FLOAT_ADD] = {IR_FADD, "add"},
    [PTX_FLOAT_SUB] = {IR_FSUB, "subtract"},
    [PTX_FLOAT_MUL] = {IR_FMUL, "multiply"},
    [PTX_FLOAT_MAD] = {IR_FMA, "fma"},
    [PTX_FMA] = {IR_FMA, "fma"},
    [PTX_FLOAT_DIV] = {IR_FDIV, "divide"},
    [PTX_RCP] = {IR_FDIV, "divide"},
    [PTX_SQRT] = {IR_SQRT, "sqrt"},
    [PTX_RSQRT] = {IR_RSQRT, NULL},
    [PTX_SIN] = {IR_SIN, NULL},
    [PTX_COS] = {IR_COS, NULL},
    [PTX_LG2] = {IR_LOG2, NULL},
    [PTX_EX2] = {IR_EXP2, NULL},
    [PTX_FLOAT_MIN] = {IR_FMIN, NULL},
    [PTX_FLOAT_MAX] = {IR_FMAX, NULL},
    [PTX_FLOAT_ABS] = {IR_FABS, NULL},
    [PTX_FLOAT_NEG] = {IR_FNEG, NULL},
};

IrValue *ptx_flush(Lowering *lowering, IrValue *value)
{
    return lowering->opcode->flushes && value->type == IR_F32 ? ir_unary(lowering->builder, IR_FLUSH, value)
                                                              : value;
}

void ptx_set_float_result(Lowering *lowering, IrValue *value)
{
    value = ptx_flush(lowering, value);
    ptx_set_result(lowering,
                   lowering->opcode->saturates ? ir_unary(lowering->builder, IR_SATURATE, value) : value);
}

IrValue *ptx_round_directed(Lowering *lowering, const char *stem, IrType type, uint32_t count,
                            IrValue *const *operands)
{
    /* The numbers that rounding.cl gives the directions. */
    static const uint64_t directions[] = {[PTX_TO_ZERO] = 0, [PTX_DOWN] = 1, [PTX_UP] = 2};
    IrValue *arguments[4];
    memcpy((void *)arguments, (const void *)operands, count * sizeof(IrValue *));
    arguments[count] = ptx_constant(lowering, IR_I32, directions[lowering->opcode->rounding]);
    const char *name =
        arena_printf(lowering->builder->function->arena, "%s_%s_directed", stem, ir_type_name(type));
    return ir_helper(lowering->builder, name, type, count + 1, arguments);
}

/* The f64 forms with .ftz, of rcp and rsqrt, see and give only the upper 32 bits, and flush subnormals. */
static IrValue *coarsen(Lowering *lowering, IrValue *value)
{
    if (!lowering->opcode->flushes || value->type != IR_F64)
        return value;
    IrBuilder *builder = lowering->builder;
    IrValue *bits = ir_bitcast(builder, IR_I64, value);
    IrValue *exponent = ir_binary_constant(builder, IR_AND, bits, UINT64_C(0x7FF) << 52);
    IrValue *mask = ir_ternary(builder, IR_SELECT, ir_binary_constant(builder, IR_EQ, exponent, 0),
                               ptx_constant(lowering, IR_I64, UINT64_C(1) << 63),
                               ptx_constant(lowering, IR_I64, UINT64_MAX << 32));
    return ir_bitcast(builder, IR_F64, ir_binary(builder, IR_AND, bits, mask));
}

void ptx_lower_float_operation(Lowering *lowering)
{
    const PtxOpcode *opcode = lowering->opcode;
    IrType type = ptx_ir_type(opcode->type);
    IrValue *operands[3];
    uint32_t count = 0;
    if (opcode->operation == PTX_RCP)
        operands[count++] = ir_float_constant(lowering->builder->function, type, 1);
    for (uint32_t i = 1; i < lowering->instruction->operand_count; i++)
        operands[count++] = coarsen(lowering, ptx_flush(lowering, ptx_source(lowering, i)));
    IrValue *result =
        opcode->rounding == PTX_TO_NEAREST
            ? ir_build(lowering->builder, operations[opcode->operation].op, type, count, operands)
            : ptx_round_directed(lowering, operations[opcode->operation].helper, type, count, operands);
    ptx_set_float_result(lowering, coarsen(lowering, result));
}

/* PTX puts the sign first. */
void ptx_lower_copy_sign(Lowering *lowering)
{
    IrValue *sign = ptx_source(lowering, 1), *magnitude = ptx_source(lowering, 2);
    ptx_set_result(lowering, ir_binary(lowering->builder, IR_COPY_SIGN, magnitude, sign));
}
