/* atom and red. OpenCL has no atomics on 16 bits, so those swap the whole word around them until it holds. */
#include "frontend/ptx/lower/lower.h"

/* One element's place in memory, what is combined with it, and for cas what replaces it. */
typedef struct Update {
    IrAccess access;
    IrValue *address, *operand, *replacement;
} Update;

static IrAtomic atomic_for(const PtxOpcode *opcode)
{
    static const IrAtomic atomics[] = {
        [PTX_COMBINE_AND] = IR_ATOMIC_AND,
        [PTX_COMBINE_OR] = IR_ATOMIC_OR,
        [PTX_COMBINE_XOR] = IR_ATOMIC_XOR,
        [PTX_COMBINE_ADD] = IR_ATOMIC_ADD,
        [PTX_COMBINE_MIN] = IR_ATOMIC_MIN_U,
        [PTX_COMBINE_MAX] = IR_ATOMIC_MAX_U,
        [PTX_COMBINE_INCREMENT] = IR_ATOMIC_INCREMENT,
        [PTX_COMBINE_DECREMENT] = IR_ATOMIC_DECREMENT,
        [PTX_COMBINE_EXCHANGE] = IR_ATOMIC_EXCHANGE,
    };
    if (ptx_is_signed(opcode->type) && opcode->combination != PTX_COMBINE_ADD)
        return opcode->combination == PTX_COMBINE_MIN ? IR_ATOMIC_MIN_S : IR_ATOMIC_MAX_S;
    return atomics[opcode->combination];
}

static IrValue *update_word(IrBuilder *builder, Update update, IrAtomic atomic)
{
    IrValue *operands[] = {update.address, update.operand, update.replacement};
    IrValue *old = ir_build(builder, update.replacement ? IR_COMPARE_SWAP : IR_ATOMIC, update.operand->type,
                            update.replacement ? 3 : 2, operands);
    old->access = update.access;
    old->access.atomic = (uint8_t)atomic;
    return old;
}

/* An atomic sum of f32 flushes subnormals in global memory, but not in shared memory. */
static IrValue *add_single(IrBuilder *builder, Update update)
{
    IrSpace space = update.access.space;
    if (space != IR_GENERIC)
        return update_word(builder, update, space == IR_GLOBAL ? IR_ATOMIC_ADD_FLUSH : IR_ATOMIC_ADD);
    IrRegister *old = ir_new_register(builder->function, "old", IR_F32);
    IrBlock *arms[2] = {ir_new_block(builder->function), NULL};
    arms[1] = ir_new_block(builder->function);
    IrBlock *rest = ir_new_block(builder->function);
    ir_branch(builder, ir_space_operation(builder, IR_IS_IN_SPACE, IR_SHARED, update.address), arms[0],
              arms[1]);
    for (int arm = 0; arm < 2; arm++) {
        builder->block = arms[arm];
        ir_write(builder, old, update_word(builder, update, arm ? IR_ATOMIC_ADD_FLUSH : IR_ATOMIC_ADD));
        ir_jump(builder, rest);
    }
    builder->block = rest;
    return ir_read(builder, old);
}

/* What 16 bits of memory become. */
static IrValue *combine_halves(Lowering *lowering, IrValue *old, IrValue *operand, IrValue *replacement)
{
    static const IrOp ops[] = {
        [PTX_COMBINE_ADD] = IR_FADD, [PTX_COMBINE_MIN] = IR_FMIN, [PTX_COMBINE_MAX] = IR_FMAX};
    IrBuilder *builder = lowering->builder;
    if (replacement)
        return ir_ternary(builder, IR_SELECT, ir_binary(builder, IR_EQ, old, operand), replacement, old);
    PtxType type = ptx_element_type(lowering->opcode->type);
    old = ptx_widen(lowering, old, type);
    operand = ptx_widen(lowering, operand, type);
    return ptx_finish_float(lowering, ir_binary(builder, ops[lowering->opcode->combination], old, operand),
                            type);
}

static IrValue *combine_pair(Lowering *lowering, IrValue *old, IrValue *operand)
{
    IrValue *halves[2];
    for (unsigned lane = 0; lane < 2; lane++) {
        IrValue *old_half = ptx_part(lowering, old, 16, lane);
        halves[lane] = combine_halves(lowering, old_half, ptx_part(lowering, operand, 16, lane), NULL);
    }
    return ptx_join(lowering, halves, 2);
}

static IrValue *half_at(IrBuilder *builder, IrValue *word, IrValue *position)
{
    return ir_fit_integer(builder, IR_I16, ir_binary(builder, IR_SHR_U, word, position), false);
}

static IrValue *combine_within(Lowering *lowering, IrValue *word, IrValue *position, Update update)
{
    IrBuilder *builder = lowering->builder;
    IrValue *old = half_at(builder, word, position);
    IrValue *change =
        ir_binary(builder, IR_XOR, old, combine_halves(lowering, old, update.operand, update.replacement));
    return ir_binary(builder, IR_XOR, word,
                     ir_binary(builder, IR_SHL, ir_fit_integer(builder, IR_I32, change, false), position));
}

/* The first swap guesses that the word is zero, which spares a load that would race with other atomics. */
static IrValue *update_halves(Lowering *lowering, Update update)
{
    IrBuilder *builder = lowering->builder;
    IrValue *position = NULL;
    if (update.operand->type == IR_I16) {
        position =
            ir_binary_constant(builder, IR_AND, ir_fit_integer(builder, IR_I32, update.address, false), 2);
        position = ir_binary_constant(builder, IR_SHL, position, 3);
        update.address = ir_binary_constant(builder, IR_AND, update.address, ~UINT64_C(3));
    }
    IrRegister *seen = ir_new_register(builder->function, "seen", IR_I32);
    ir_write(builder, seen, ptx_constant(lowering, IR_I32, 0));
    IrBlock *loop = ir_new_block(builder->function), *rest = ir_new_block(builder->function);
    ir_jump(builder, loop);
    builder->block = loop;
    Update swap = {update.access, update.address, ir_read(builder, seen), NULL};
    swap.replacement = position ? combine_within(lowering, swap.operand, position, update)
                                : combine_pair(lowering, swap.operand, update.operand);
    IrValue *old = update_word(builder, swap, IR_ATOMIC_ADD);
    ir_write(builder, seen, old);
    ir_branch(builder, ir_binary(builder, IR_EQ, old, swap.operand), rest, loop);
    builder->block = rest;
    return position ? half_at(builder, old, position) : old;
}

static IrValue *update_element(Lowering *lowering, Update update)
{
    const PtxOpcode *opcode = lowering->opcode;
    if (ptx_types[opcode->type].bits == 16)
        return update_halves(lowering, update);
    return opcode->type == PTX_F32 ? add_single(lowering->builder, update)
                                   : update_word(lowering->builder, update, atomic_for(opcode));
}

void ptx_lower_atomic(Lowering *lowering)
{
    const PtxOpcode *opcode = lowering->opcode;
    const PtxOperand *results = lowering->instruction->operands,
                     *memory = results + (opcode->operation != PTX_RED);
    if (opcode->releases)
        ptx_lower_fence(lowering);
    IrValue *address = ptx_memory_address(lowering, memory), *olds[8];
    for (size_t i = 0; i < opcode->vector_length; i++) {
        Update update = {.access.space = ptx_ir_space(memory->space),
                         .address = ptx_address_past(lowering, address, i * ptx_size(opcode->type))};
        update.operand = ptx_read(lowering, ptx_element(memory + 1, i));
        if (opcode->operation == PTX_ATOM_CAS)
            update.replacement = ptx_read(lowering, memory + 2);
        olds[i] = update_element(lowering, update);
    }
    for (size_t i = 0; opcode->operation != PTX_RED && i < opcode->vector_length; i++)
        ptx_write(lowering, ptx_element(results, i), olds[i]);
    if (opcode->acquires)
        ptx_lower_fence(lowering);
}
