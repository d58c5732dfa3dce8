/* Sums, differences and products that pass a carry from one instruction to the next. */
#include "frontend/ptx/lower/lower.h"

static IrRegister *carry_flag(Lowering *lowering)
{
    return ptx_thread_register(lowering, &lowering->translation->carry, "carry", IR_BOOL);
}

/* The flag as a number: `if_set`, or one less. */
static IrValue *flag_as_number(Lowering *lowering, IrValue *flag, IrType type, uint64_t if_set)
{
    return ir_ternary(lowering->builder, IR_SELECT, flag, ptx_constant(lowering, type, if_set),
                      ptx_constant(lowering, type, if_set - 1));
}

static void add(Lowering *lowering, IrValue *a, IrValue *b)
{
    IrBuilder *builder = lowering->builder;
    IrValue *sum = ir_binary(builder, IR_ADD, a, b), *carry = ir_binary(builder, IR_LT_U, sum, a);
    if (lowering->opcode->takes_carry) {
        IrValue *first = sum, *flag = ir_read(builder, carry_flag(lowering));
        sum = ir_binary(builder, IR_ADD, first, flag_as_number(lowering, flag, a->type, 1));
        carry = ir_binary(builder, IR_OR, carry, ir_binary(builder, IR_LT_U, sum, first));
    }
    if (lowering->opcode->sets_carry)
        ir_write(builder, carry_flag(lowering), carry);
    ptx_set_result(lowering, sum);
}

void ptx_lower_carrying_sum(Lowering *lowering)
{
    IrValue *a = ptx_source(lowering, 1);
    add(lowering, a, ptx_source(lowering, 2));
}

void ptx_lower_carrying_product(Lowering *lowering)
{
    IrValue *product = ptx_product(lowering);
    add(lowering, product, ptx_source(lowering, 3));
}

/* The flag is set when there is no borrow. */
void ptx_lower_carrying_difference(Lowering *lowering)
{
    IrBuilder *builder = lowering->builder;
    IrValue *a = ptx_source(lowering, 1), *b = ptx_source(lowering, 2);
    IrValue *difference = ir_binary(builder, IR_SUB, a, b), *fits = ir_binary(builder, IR_LE_U, b, a);
    if (lowering->opcode->takes_carry) {
        IrValue *flag = ir_read(builder, carry_flag(lowering));
        difference = ir_binary(builder, IR_ADD, difference, flag_as_number(lowering, flag, a->type, 0));
        fits = ir_binary(builder, IR_AND, fits,
                         ir_binary(builder, IR_OR, flag, ir_binary(builder, IR_NE, a, b)));
    }
    if (lowering->opcode->sets_carry)
        ir_write(builder, carry_flag(lowering), fits);
    ptx_set_result(lowering, difference);
}
