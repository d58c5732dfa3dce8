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

/* The low `length` bits, extended by the sign of the instruction's type. */
static IrValue *low_field(Lowering *lowering, IrValue *value, IrValue *length)
{
    IrBuilder *builder = lowering->builder;
    if (!ptx_is_signed(lowering->opcode->type))
        return ir_binary(builder, IR_AND, value, low_ones(lowering, value->type, length));
    IrValue *width = ptx_constant(lowering, IR_I32, ir_type_bits(value->type));
    IrValue *unused = ir_binary(builder, IR_SUB, width, ir_binary(builder, IR_MIN_U, length, width));
    return shift(builder, IR_SHR_S, shift(builder, IR_SHL, value, unused), unused);
}

void ptx_lower_extract_field(Lowering *lowering)
{
    IrValue *value = ptx_source(lowering, 1);
    IrValue *position = field_operand(lowering, 2), *length = field_operand(lowering, 3);
    IrValue *shifted = shift(lowering->builder, right_shift(lowering), value, position);
    ptx_set_result(lowering, low_field(lowering, shifted, length));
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

/* The position and the length of bmsk and szext. Shifts take care of .clamp. */
static IrValue *wrapped_operand(Lowering *lowering, uint32_t index)
{
    IrValue *count = ptx_source(lowering, index);
    return lowering->opcode->clamps ? count : ir_binary_constant(lowering->builder, IR_AND, count, 31);
}

void ptx_lower_make_mask(Lowering *lowering)
{
    IrValue *ones = low_ones(lowering, IR_I32, wrapped_operand(lowering, 2));
    ptx_set_result(lowering, shift(lowering->builder, IR_SHL, ones, wrapped_operand(lowering, 1)));
}

void ptx_lower_extend_field(Lowering *lowering)
{
    IrValue *value = ptx_source(lowering, 1);
    ptx_set_result(lowering, low_field(lowering, value, wrapped_operand(lowering, 2)));
}

/* Zero has no top bit, and its count of leading zeros gives the -1 that says so. */
void ptx_lower_find_top_bit(Lowering *lowering)
{
    IrBuilder *builder = lowering->builder;
    IrValue *value = ptx_source(lowering, 1);
    unsigned top = ir_type_bits(value->type) - 1;
    if (ptx_is_signed(lowering->opcode->type))
        value = ir_binary(builder, IR_XOR, value, ir_binary_constant(builder, IR_SHR_S, value, top));
    IrValue *zeros = ir_fit_integer(builder, IR_I32, ir_unary(builder, IR_LEADING_ZEROS, value), false);
    if (lowering->opcode->gives_shift)
        ptx_set_result(lowering, ir_ternary(builder, IR_SELECT, ir_binary_constant(builder, IR_EQ, value, 0),
                                            ptx_constant(lowering, IR_I32, UINT32_MAX), zeros));
    else
        ptx_set_result(lowering, ir_binary(builder, IR_SUB, ptx_constant(lowering, IR_I32, top), zeros));
}

static void read_three(Lowering *lowering, IrValue **sources)
{
    for (uint32_t i = 0; i < 3; i++)
        sources[i] = ptx_source(lowering, i + 1);
}

void ptx_lower_find_nth_bit(Lowering *lowering)
{
    IrValue *sources[3];
    read_three(lowering, sources);
    ptx_set_result(lowering, ir_helper(lowering->builder, "find_nth_bit", IR_I32, 3, sources));
}

/* Any function of bits is the exclusive or of some products of them. Bit t of the result says whether the
 * product of the sources in t is one of those, where 4 stands for the first source and 1 for the last. */
static unsigned products_in(unsigned table)
{
    table ^= (table & 0x55) << 1;
    table ^= (table & 0x33) << 2;
    return table ^ (table & 0x0F) << 4;
}

void ptx_lower_look_up_logic(Lowering *lowering)
{
    IrBuilder *builder = lowering->builder;
    const PtxOperand *operands = lowering->instruction->operands;
    IrValue *sources[3], *result = ptx_constant(lowering, IR_I32, 0);
    read_three(lowering, sources);
    unsigned products = products_in((unsigned)operands[4].bits);
    for (unsigned term = 0; term < 8; term++) {
        if (!(products >> term & 1))
            continue;
        IrValue *product = ptx_constant(lowering, IR_I32, UINT32_MAX);
        for (unsigned i = 0; i < 3; i++)
            if (term & 4U >> i)
                product = ir_binary(builder, IR_AND, product, sources[i]);
        result = ir_binary(builder, IR_XOR, result, product);
    }
    if (operands->kind != PTX_PAIR) {
        ptx_set_result(lowering, result);
        return;
    }
    IrOp op = lowering->opcode->combination == PTX_COMBINE_AND ? IR_AND : IR_OR;
    IrValue *has_ones = ir_binary_constant(builder, IR_NE, result, 0);
    ptx_write(lowering, &operands->elements[1], ir_binary(builder, op, has_ones, ptx_source(lowering, 5)));
    ptx_write(lowering, &operands->elements[0], result);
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

/* In a mode, the low two bits of the last source choose among four selectors. */
static IrValue *selector_for_mode(Lowering *lowering, IrValue *choice)
{
    static const uint64_t selectors[] = {
        [PTX_FORWARD_4] = 0x6543543243213210,        [PTX_BACKWARD_4] = 0x0123701267015670,
        [PTX_REPLICATE_8] = 0x3333222211110000,      [PTX_EDGE_CLAMP_LEFT] = 0x3333322232113210,
        [PTX_EDGE_CLAMP_RIGHT] = 0x3210221011100000, [PTX_REPLICATE_16] = 0x3232101032321010};
    IrBuilder *builder = lowering->builder;
    uint64_t four = selectors[lowering->opcode->permutation];
    if (choice->op == IR_CONSTANT)
        return ptx_constant(lowering, IR_I32, four >> 16 * (choice->bits & 3) & 0xFFFF);
    choice = ir_binary_constant(builder, IR_SHL, ir_binary_constant(builder, IR_AND, choice, 3), 4);
    choice = ir_fit_integer(builder, IR_I64, choice, false);
    return ir_fit_integer(builder, IR_I32,
                          ir_binary(builder, IR_SHR_U, ptx_constant(lowering, IR_I64, four), choice), false);
}

/* Clang handles vectors of bytes with constant selectors, and those should fold and vectorise. */
void ptx_lower_permute_bytes(Lowering *lowering)
{
    IrValue *operands[3];
    read_three(lowering, operands);
    if (lowering->opcode->permutation)
        operands[2] = selector_for_mode(lowering, operands[2]);
    ptx_set_result(lowering, operands[2]->op == IR_CONSTANT
                                 ? pick_bytes(lowering, operands, operands[2]->bits)
                                 : ir_helper(lowering->builder, "permute_bytes", IR_I32, 3, operands));
}

static IrValue *pack(Lowering *lowering, const PtxOperand *parts)
{
    IrValue *values[4];
    for (size_t i = 0; i < parts->count; i++)
        values[i] = ptx_read(lowering, &parts->elements[i]);
    return ptx_join(lowering, values, parts->count);
}

void ptx_lower_move(Lowering *lowering)
{
    const PtxOperand *to = &lowering->instruction->operands[0], *from = to + 1;
    if (lowering->opcode->vector_length > 1) {
        /* All are read before any is written, since the two sides may share registers. */
        IrValue *values[8];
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
