/* Reads and writes operands. A register keeps its declared type, and is reinterpreted, cut or extended here.
 */
#include "frontend/ptx/lower/lower.h"

IrType ptx_ir_type(PtxType type)
{
    if (type == PTX_PRED)
        return IR_BOOL;
    return type == PTX_F32 ? IR_F32 : type == PTX_F64 ? IR_F64 : ir_integer_type(ptx_size(type));
}

IrSpace ptx_ir_space(PtxSpace space)
{
    static const IrSpace spaces[PTX_SPACE_COUNT] = {
        [PTX_GENERIC] = IR_GENERIC,
        [PTX_GLOBAL] = IR_GLOBAL,
        [PTX_CONSTANT] = IR_CONSTANT_SPACE,
        [PTX_SHARED] = IR_SHARED,
        [PTX_LOCAL] = IR_LOCAL,
        [PTX_PARAMETER] = IR_LOCAL,
        [PTX_KERNEL_PARAMETER] = IR_PARAMETERS,
    };
    return spaces[space];
}

IrRegister *ptx_ir_register(PtxTranslation *translation, const PtxRegister *reg)
{
    IrRegister **place = &translation->registers[reg->index];
    if (!*place) {
        *place = ARENA_NEW(translation->module->arena, IrRegister);
        **place = (IrRegister){.name = reg->name,
                               .type = ptx_ir_type(reg->type),
                               .owner = reg->owner ? translation->functions[reg->owner->index] : NULL};
    }
    return *place;
}

IrRegister *ptx_thread_register(Lowering *lowering, IrRegister **place, const char *name, IrType type)
{
    if (!*place) {
        *place = ARENA_NEW(lowering->translation->module->arena, IrRegister);
        **place = (IrRegister){.name = name, .type = type};
    }
    return *place;
}

IrValue *ptx_constant(Lowering *lowering, IrType type, uint64_t bits)
{
    return ir_constant(lowering->builder->function, type, bits);
}

IrValue *ptx_address_of(Lowering *lowering, const PtxVariable *variable, uint64_t offset, IrType type)
{
    Placement placement = lowering->translation->variables[variable->index];
    IrValue *address = ir_address(lowering->builder->function, type, placement.variable);
    offset += placement.offset;
    return offset ? ir_binary_constant(lowering->builder, IR_ADD, address, offset) : address;
}

/* The value's bits as another type, cut or extended to fit. */
static IrValue *reinterpret(IrBuilder *builder, IrValue *value, IrType type, bool is_signed)
{
    if (value->type == type)
        return value;
    IrValue *bits = ir_bitcast(builder, ir_integer_type(ir_type_size(value->type)), value);
    return ir_bitcast(builder, type,
                      ir_fit_integer(builder, ir_integer_type(ir_type_size(type)), bits, is_signed));
}

IrValue *ptx_read(Lowering *lowering, const PtxOperand *operand)
{
    IrBuilder *builder = lowering->builder;
    IrType type = ptx_ir_type(operand->type);
    IrValue *value;
    if (operand->kind == PTX_REGISTER)
        value = ir_read(builder, ptx_ir_register(lowering->translation, operand->reg));
    else if (operand->kind == PTX_SPECIAL)
        value = ptx_read_special(lowering, operand);
    else if (operand->kind == PTX_FUNCTION)
        value = ptx_constant(lowering, type, ptx_function_address(operand->function));
    else if (operand->kind == PTX_VARIABLE)
        value = ptx_address_of(lowering, operand->variable, operand->bits, type);
    else
        value = ptx_constant(lowering, type, operand->bits);
    return operand->is_negated ? ir_unary(builder, IR_NOT, value) : reinterpret(builder, value, type, false);
}

void ptx_write(Lowering *lowering, const PtxOperand *operand, IrValue *value)
{
    if (operand->kind == PTX_SINK)
        return;
    IrRegister *reg = ptx_ir_register(lowering->translation, operand->reg);
    ir_write(lowering->builder, reg,
             reinterpret(lowering->builder, value, reg->type, ptx_is_signed(operand->type)));
}

IrValue *ptx_source(Lowering *lowering, uint32_t index)
{
    return ptx_read(lowering, &lowering->instruction->operands[index]);
}

void ptx_set_result(Lowering *lowering, IrValue *value)
{
    ptx_write(lowering, &lowering->instruction->operands[0], value);
}

IrValue *ptx_part(Lowering *lowering, IrValue *whole, unsigned bits, unsigned index)
{
    if (index)
        whole = ir_binary_constant(lowering->builder, IR_SHR_U, whole, (uint64_t)bits * index);
    return ir_fit_integer(lowering->builder, ir_integer_type(bits / 8), whole, false);
}

IrValue *ptx_join(Lowering *lowering, IrValue *const *parts, size_t count)
{
    if (count == 1)
        return parts[0];
    IrBuilder *builder = lowering->builder;
    unsigned size = ir_type_size(parts[0]->type);
    IrType type = ir_integer_type(size * (unsigned)count);
    IrValue *whole = reinterpret(builder, parts[0], type, false);
    for (size_t i = 1; i < count; i++) {
        IrValue *part = reinterpret(builder, parts[i], type, false);
        whole = ir_binary(builder, IR_OR, whole, ir_binary_constant(builder, IR_SHL, part, 8 * i * size));
    }
    return whole;
}
