/* cvt, between any two of the integer types, f32 and f64. */
#include "frontend/ptx/lower/lower.h"

static const IrOp to_whole[] = {[PTX_TO_NEAREST] = IR_ROUND_TO_EVEN,
                                [PTX_TO_ZERO] = IR_ROUND_TO_ZERO,
                                [PTX_DOWN] = IR_FLOOR,
                                [PTX_UP] = IR_CEILING};

void ptx_lower_convert_integer(Lowering *lowering)
{
    PtxType to = lowering->opcode->type, from = lowering->opcode->second_type;
    IrValue *value = ptx_source(lowering, 1);
    if (lowering->opcode->saturates)
        value = ptx_clamp(lowering, value, from, to);
    ptx_set_result(lowering, ir_fit_integer(lowering->builder, ptx_ir_type(to), value, ptx_is_signed(from)));
}

/* It saturates with or without .sat. A NaN gives 0, or just the top bit if either type has 64 bits. */
void ptx_lower_convert_to_integer(Lowering *lowering)
{
    IrBuilder *builder = lowering->builder;
    const PtxOpcode *opcode = lowering->opcode;
    PtxType to = opcode->type, wide = ptx_size(to) < 4 ? ptx_type_of(ptx_types[to].kind, 4) : to;
    IrType type = ptx_ir_type(to);
    IrValue *real = ptx_flush(lowering, ptx_source(lowering, 1));
    IrValue *value =
        opcode->rounding == PTX_TO_ZERO ? real : ir_unary(builder, to_whole[opcode->rounding], real);
    value = ir_convert(builder, ptx_is_signed(to) ? IR_FLOAT_TO_S : IR_FLOAT_TO_U, ptx_ir_type(wide), value);
    value = ir_fit_integer(builder, type, ptx_clamp(lowering, value, wide, to), false);
    if (type == IR_I64 || real->type == IR_F64) {
        IrValue *top_bit = ptx_constant(lowering, type, UINT64_C(1) << (ir_type_bits(type) - 1));
        value = ir_ternary(builder, IR_SELECT, ir_binary(builder, IR_FNE, real, real), top_bit, value);
    }
    ptx_set_result(lowering, value);
}

void ptx_lower_convert_to_float(Lowering *lowering)
{
    IrBuilder *builder = lowering->builder;
    const PtxOpcode *opcode = lowering->opcode;
    IrType type = ptx_ir_type(opcode->type);
    bool is_signed = ptx_is_signed(opcode->second_type);
    bool is_exact = ptx_size(opcode->second_type) < ptx_size(opcode->type);
    IrValue *value = ptx_source(lowering, 1);
    if (is_exact || opcode->rounding == PTX_TO_NEAREST) {
        value = ir_fit_integer(builder, value->type == IR_I64 ? IR_I64 : IR_I32, value, is_signed);
        value = ir_convert(builder, is_signed ? IR_S_TO_FLOAT : IR_U_TO_FLOAT, type, value);
    } else {
        value = ir_fit_integer(builder, IR_I64, value, is_signed);
        value = ptx_round_directed(lowering, is_signed ? "signed_to" : "unsigned_to", type, 1, &value);
    }
    /* No integer converts to a subnormal, so .ftz has nothing to do. */
    ptx_set_result(lowering, opcode->saturates ? ir_unary(builder, IR_SATURATE, value) : value);
}

void ptx_lower_convert_float(Lowering *lowering)
{
    const PtxOpcode *opcode = lowering->opcode;
    IrType type = ptx_ir_type(opcode->type);
    IrValue *value = ptx_flush(lowering, ptx_source(lowering, 1));
    if (opcode->rounds_to_whole)
        value = ir_unary(lowering->builder, to_whole[opcode->rounding], value);
    else if (opcode->rounding != PTX_TO_NEAREST)
        value = ptx_round_directed(lowering, "f64_to", type, 1, &value);
    else if (value->type != type)
        value = ir_convert(lowering->builder, IR_RESIZE, type, value);
    ptx_set_float_result(lowering, value);
}
