/* Loads, stores, atomics, address spaces, fences and barriers. */
#include "frontend/ptx/lower/lower.h"

/* Shared and local memory keep a 32-bit address in a 64-bit module. Any other gets the module's width. */
static IrValue *address_of(Lowering *lowering, const PtxOperand *memory)
{
    IrBuilder *builder = lowering->builder;
    IrType type = builder->function->address_type;
    if (memory->variable)
        return ptx_address_of(lowering, memory->variable, memory->bits, type);
    IrValue *address = ir_read(builder, ptx_ir_register(lowering->translation, memory->reg));
    if (memory->bits)
        address = ir_binary_constant(builder, IR_ADD, address, memory->bits);
    if (ptx_ir_space(memory->space) >= IR_SHARED && address->type <= IR_I32)
        type = IR_I32;
    return ir_fit_integer(builder, type, address, false);
}

static IrValue *element_address(Lowering *lowering, IrValue *address, size_t index)
{
    uint64_t offset = index * ptx_size(lowering->opcode->type);
    return offset ? ir_binary_constant(lowering->builder, IR_ADD, address, offset) : address;
}

static IrAccess access_to(const Lowering *lowering, const PtxOperand *memory)
{
    return (IrAccess){.space = ptx_ir_space(memory->space), .is_volatile = lowering->opcode->is_volatile};
}

void ptx_lower_fence(Lowering *lowering)
{
    ir_build(lowering->builder, IR_FENCE, IR_VOID, 0, NULL);
}

/* Every barrier is for the whole block, so its number tells nothing. */
void ptx_lower_barrier(Lowering *lowering)
{
    const PtxOperand *threads = &lowering->instruction->operands[1];
    if (threads->kind != PTX_IMMEDIATE || threads->bits)
        ptx_refuse(lowering, "barriers with a thread count are not supported");
    ir_build(lowering->builder, IR_BARRIER, IR_VOID, 0, NULL);
}

void ptx_lower_across_threads(Lowering *lowering)
{
    PtxOperation operation = lowering->opcode->operation;
    ptx_refuse(lowering, "%s are not supported",
               operation == PTX_BAR_ARRIVE || operation == PTX_BAR_RED
                   ? "barriers that only arrive, or that reduce,"
                   : "warp operations");
}

void ptx_lower_nothing(Lowering *lowering)
{
    (void)lowering;
}

void ptx_lower_load(Lowering *lowering)
{
    const PtxOperand *results = &lowering->instruction->operands[0], *memory = results + 1;
    IrValue *address = address_of(lowering, memory);
    for (size_t i = 0; i < ptx_element_count(results); i++) {
        const PtxOperand *result = ptx_element(results, i);
        if (result->kind != PTX_SINK)
            ptx_write(lowering, result,
                      ir_load(lowering->builder, access_to(lowering, memory), ptx_ir_type(result->type),
                              element_address(lowering, address, i)));
    }
    if (lowering->opcode->acquires)
        ptx_lower_fence(lowering);
}

void ptx_lower_store(Lowering *lowering)
{
    const PtxOperand *memory = &lowering->instruction->operands[0], *values = memory + 1;
    if (lowering->opcode->releases)
        ptx_lower_fence(lowering);
    IrValue *address = address_of(lowering, memory);
    for (size_t i = 0; i < ptx_element_count(values); i++) {
        IrValue *value = ptx_read(lowering, ptx_element(values, i));
        ir_store(lowering->builder, access_to(lowering, memory), element_address(lowering, address, i),
                 value);
    }
}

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

static void update(Lowering *lowering, const PtxOperand *memory, IrValue *address, IrAtomic atomic)
{
    bool swaps = lowering->opcode->operation == PTX_ATOM_CAS;
    IrValue *operands[3] = {address, ptx_read(lowering, memory + 1)};
    if (swaps)
        operands[2] = ptx_read(lowering, memory + 2);
    IrValue *old = ir_build(lowering->builder, swaps ? IR_COMPARE_SWAP : IR_ATOMIC, operands[1]->type,
                            swaps ? 3 : 2, operands);
    old->access = (IrAccess){.space = ptx_ir_space(memory->space), .atomic = (uint8_t)atomic};
    if (lowering->opcode->operation != PTX_RED)
        ptx_set_result(lowering, old);
}

/* An atomic sum of f32 flushes subnormals in global memory, but not in shared memory. */
static void add_single(Lowering *lowering, const PtxOperand *memory, IrValue *address)
{
    if (memory->space != PTX_GENERIC) {
        update(lowering, memory, address, memory->space == PTX_GLOBAL ? IR_ATOMIC_ADD_FLUSH : IR_ATOMIC_ADD);
        return;
    }
    IrBuilder *builder = lowering->builder;
    IrBlock *arms[2] = {ir_new_block(builder->function), NULL};
    arms[1] = ir_new_block(builder->function);
    IrBlock *rest = ir_new_block(builder->function);
    ir_branch(builder, ir_space_operation(builder, IR_IS_IN_SPACE, IR_SHARED, address), arms[0], arms[1]);
    for (int arm = 0; arm < 2; arm++) {
        builder->block = arms[arm];
        update(lowering, memory, address, arm ? IR_ATOMIC_ADD_FLUSH : IR_ATOMIC_ADD);
        ir_jump(builder, rest);
    }
    builder->block = rest;
}

void ptx_lower_atomic(Lowering *lowering)
{
    const PtxOpcode *opcode = lowering->opcode;
    const PtxOperand *memory = &lowering->instruction->operands[opcode->operation != PTX_RED];
    if (opcode->releases)
        ptx_lower_fence(lowering);
    IrValue *address = address_of(lowering, memory);
    if (opcode->type == PTX_F32)
        add_single(lowering, memory, address);
    else
        update(lowering, memory, address, atomic_for(opcode));
    if (opcode->acquires)
        ptx_lower_fence(lowering);
}

void ptx_lower_convert_address(Lowering *lowering)
{
    IrOp op = lowering->opcode->operation == PTX_CVTA ? IR_TO_GENERIC : IR_FROM_GENERIC;
    IrSpace space = ptx_ir_space(lowering->opcode->space);
    ptx_set_result(lowering, ir_space_operation(lowering->builder, op, space, ptx_source(lowering, 1)));
}

void ptx_lower_is_in_space(Lowering *lowering)
{
    IrSpace space = ptx_ir_space(lowering->opcode->space);
    ptx_set_result(lowering,
                   ir_space_operation(lowering->builder, IR_IS_IN_SPACE, space, ptx_source(lowering, 1)));
}
