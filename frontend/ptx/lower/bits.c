/* Shifts, bit fields, and the moves that pack or unpack. */
#include "frontend/ptx/lower/lower.h"

/* PTX shifts everything out when the count is too large, where the IR takes it modulo the width. */
static IrValue *shift(IrBuilder *builder, IrOp op, IrValue *value, IrValue *count)
{
    unsigned width = ir_type_bits(value->type);
    if (op == IR_SHR_S)
        count = ir_binary_constant(builder, IR_MIN_U, count, width - 1);
    IrValue *shifted = ir_binary(builder, op, value, ir_fit_integer(builder, value->type, count, false));
    if (op == IR_SHR_S)
        return shifted;
    return ir_ternary(builder, IR_SELECT, ir_binary_constant(builder, IR_LT_U, count, width), shifted,
                      ir_constant(builder->function, value->type, 0));
}

static IrOp right_shift(const Lowering *lowering)
{
    return ptx_is_signed(lowering->opcode->type) ? IR_SHR_S : IR_SHR_U;
}

void ptx_lower_shift(Lowering *lowering)
{
    IrOp op = lowering->opcode->operation == PTX_SHL ? IR_SHL : right_shift(lowering);
    IrValue *value = ptx_source(lowering, 1), *count = ptx_source(lowering, 2);
    ptx_set_result(lowering, shift(lowering->builder, op, value, count));
}

/* Shifts the 64 bits high:low, and keeps the half that the bits move into. */
void ptx_lower_funnel_shift(Lowering *lowering)
{
    IrBuilder *builder = lowering->builder;
    IrValue *low = ptx_source(lowering, 1), *high = ptx_source(lowering, 2), *count = ptx_source(lowering, 3);
    count = lowering->opcode->clamps ? ir_binary_constant(builder, IR_MIN_U, count, 32)
                                     : ir_binary_constant(builder, IR_AND, count, 31);
    IrValue *rest = ir_binary(builder, IR_SUB, ptx_constant(lowering, IR_I32, 32), count);
    high = shift(builder, IR_SHL, high, lowering->opcode->is_left ? count : rest);
    low = shift(builder, IR_SHR_U, low, lowering->opcode->is_left ? rest : count);
    ptx_set_result(lowering, ir_binary(builder, IR_OR, high, low));
}

/* A field's position and length count modulo 256. */
static IrValue *field_operand(Lowering *lowering, uint32_t index)
{
    return ir_binary_constant(lowering->builder, IR_AND, ptx_source(lowering, index), 0xFF);
}

static IrValue *low_ones(Lowering *lowering, IrType type, IrValue *count)
{
    IrBuilder *builder = lowering->builder;
    return ir_unary(builder, IR_NOT, shift(builder, IR_SHL, ptx_constant(lowering, type, UINT64_MAX), count));
}

void ptx_lower_extract_field(Lowering *lowering)
{
    IrBuilder *builder = lowering->builder;
    IrValue *value = ptx_source(lowering, 1);
    IrValue *position = field_operand(lowering, 2), *length = field_operand(lowering, 3);
    IrValue *field = shift(builder, right_shift(lowering), value, position);
    if (ptx_is_signed(lowering->opcode->type)) {
        IrValue *width = ptx_constant(lowering, IR_I32, ir_type_bits(value->type));
        IrValue *unused = ir_binary(builder, IR_SUB, width, ir_binary(builder, IR_MIN_U, length, width));
        field = shift(builder, IR_SHR_S, shift(builder, IR_SHL, field, unused), unused);
    } else {
        field = ir_binary(builder, IR_AND, field, low_ones(lowering, value->type, length));
    }
    ptx_set_result(lowering, field);
}

void ptx_lower_insert_field(Lowering *lowering)
{
    IrBuilder *builder = lowering->builder;
    IrValue *field = ptx_source(lowering, 1), *base = ptx_source(lowering, 2);
    IrValue *position = field_operand(lowering, 3), *length = field_operand(lowering, 4);
    IrValue *mask = shift(builder, IR_SHL, low_ones(lowering, base->type, length), position);
    field = ir_binary(builder, IR_AND, shift(builder, IR_SHL, field, position), mask);
    base = ir_binary(builder, IR_AND, base, ir_unary(builder, IR_NOT, mask));
    ptx_set_result(lowering, ir_binary(builder, IR_OR, base, field));
}

void ptx_lower_logical_not(Lowering *lowering)
{
    IrValue *value = ptx_source(lowering, 1);
    IrValue *one = ptx_constant(lowering, value->type, 1), *zero = ptx_constant(lowering, value->type, 0);
    IrValue *is_zero = ir_binary(lowering->builder, IR_EQ, value, zero);
    ptx_set_result(lowering, ir_ternary(lowering->builder, IR_SELECT, is_zero, one, zero));
}

void ptx_lower_count_bits(Lowering *lowering)
{
    IrOp op = lowering->opcode->operation == PTX_CLZ ? IR_LEADING_ZEROS : IR_COUNT_ONES;
    ptx_set_result(lowering, ir_unary(lowering->builder, op, ptx_source(lowering, 1)));
}

void ptx_lower_reverse_bits(Lowering *lowering)
{
    IrValue *value = ptx_source(lowering, 1);
    const char *name = value->type == IR_I32 ? "reverse_bits_32" : "reverse_bits_64";
    ptx_set_result(lowering, ir_helper(lowering->builder, name, value->type, 1, &value));
}

/* Each digit of the selector picks one of the eight bytes, or with its top bit set, that byte's sign. */
static IrValue *pick_bytes(Lowering *lowering, IrValue *const *words, uint64_t selector)
{
    IrBuilder *builder = lowering->builder;
    IrValue *result = ptx_constant(lowering, IR_I32, 0);
    for (uint64_t place = 0; place < 32; place += 8, selector >>= 4) {
        IrValue *byte = words[selector >> 2 & 1];
        uint64_t position = 8 * (selector & 3);
        if (selector & 8)
            byte = ir_binary_constant(builder, IR_SHR_S,
                                      ir_binary_constant(builder, IR_SHL, byte, 24 - position), 31);
        else
            byte = ir_binary_constant(builder, IR_SHR_U, byte, position);
        byte = ir_binary_constant(builder, IR_SHL, ir_binary_constant(builder, IR_AND, byte, 0xFF), place);
        result = ir_binary(builder, IR_OR, result, byte);
    }
    return result;
}

/* Clang handles vectors of bytes with constant selectors, and those should fold and vectorise. */
void ptx_lower_permute_bytes(Lowering *lowering)
{
    IrValue *operands[3];
    for (uint32_t i = 0; i < 3; i++)
        operands[i] = ptx_source(lowering, i + 1);
    ptx_set_result(lowering, operands[2]->op == IR_CONSTANT
                                 ? pick_bytes(lowering, operands, operands[2]->bits)
                                 : ir_helper(lowering->builder, "permute_bytes", IR_I32, 3, operands));
}

static IrValue *pack(Lowering *lowering, const PtxOperand *parts)
{
    IrBuilder *builder = lowering->builder;
    IrType type = ptx_ir_type(lowering->opcode->type);
    IrValue *whole = ir_fit_integer(builder, type, ptx_read(lowering, &parts->elements[0]), false);
    for (size_t i = 1; i < parts->count; i++) {
        IrValue *part = ir_fit_integer(builder, type, ptx_read(lowering, &parts->elements[i]), false);
        whole = ir_binary(builder, IR_OR, whole,
                          ir_binary_constant(builder, IR_SHL, part, 8 * i * ptx_size(parts->type)));
    }
    return whole;
}

void ptx_lower_move(Lowering *lowering)
{
    const PtxOperand *to = &lowering->instruction->operands[0], *from = to + 1;
    if (lowering->opcode->vector_length > 1) {
        /* All are read before any is written, since the two sides may share registers. */
        IrValue *values[4];
        for (size_t i = 0; i < from->count; i++)
            values[i] = ptx_read(lowering, &from->elements[i]);
        for (size_t i = 0; i < from->count; i++)
            ptx_write(lowering, &to->elements[i], values[i]);
        return;
    }
    IrValue *whole = from->kind == PTX_VECTOR ? pack(lowering, from) : ptx_read(lowering, from);
    ptx_write(lowering, ptx_element(to, 0), whole);
    for (size_t i = 1; i < ptx_element_count(to); i++)
        ptx_write(lowering, &to->elements[i],
                  ir_binary_constant(lowering->builder, IR_SHR_U, whole, 8 * i * ptx_size(to->type)));
}
