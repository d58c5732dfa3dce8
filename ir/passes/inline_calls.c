/* Copies a kernel with every call inlined, which gives each kernel a function of its own for the other
 * passes.
 *
 * Needs functions as a front end leaves them. Afterwards there are no calls and no returns, only exits.
 */
#include "ir/builder.h"
#include "ir/passes/passes.h"

enum { MOST_VALUES = 4000000, MOST_NESTED_CALLS = 1000 };

/* One copy of a function's body. */
typedef struct Instance {
    const IrFunction *source;
    const struct Instance *caller;
    unsigned depth;
    Map owned; /* this copy's own registers and local variables, by the address of the original */
} Instance;

typedef struct PendingCall {
    IrValue *call;
    Instance *caller;
} PendingCall;

typedef struct Inliner {
    IrFunction *target;
    Arena scratch;
    ARRAY(PendingCall) calls;
} Inliner;

static IrRegister *copy_register(Inliner *inliner, Instance *instance, IrRegister *reg)
{
    if (!reg->owner || !instance->caller)
        return reg;
    void **place = map_place(&instance->owned, &inliner->scratch, (const void *)&reg, sizeof(IrRegister *));
    if (!*place)
        *place = ir_new_register(inliner->target, reg->name, reg->type);
    return *place;
}

static IrVariable *copy_variable(Inliner *inliner, Instance *instance, IrVariable *variable)
{
    if (variable->space != IR_LOCAL || !variable->owner || !instance->caller)
        return variable;
    void **place =
        map_place(&instance->owned, &inliner->scratch, (const void *)&variable, sizeof(IrVariable *));
    if (!*place) {
        IrVariable *copy = *place = ARENA_NEW(inliner->target->arena, IrVariable);
        *copy = *variable;
        copy->owner = inliner->target;
    }
    return *place;
}

static IrValue *copy_leaf(Inliner *inliner, Instance *instance, const IrValue *leaf)
{
    switch (leaf->op) {
    case IR_CONSTANT:
        return ir_constant(inliner->target, leaf->type, leaf->bits);
    case IR_ADDRESS:
        return ir_address(inliner->target, leaf->type, copy_variable(inliner, instance, leaf->variable));
    case IR_ARGUMENT:
        return ir_argument(inliner->target, leaf->type, leaf->offset);
    case IR_SPECIAL:
        return ir_special(inliner->target, leaf->special);
    default:
        return ir_undefined(inliner->target, leaf->type);
    }
}

/* The copy's operands are still the original's. */
static IrValue *copy_instruction(Inliner *inliner, Instance *instance, const IrValue *value)
{
    IrValue *copy = ir_new_value(inliner->target, value->op, value->type, value->operand_count);
    IrValue fresh = *copy;
    *copy = *value;
    copy->id = fresh.id;
    copy->operands = fresh.operands;
    for (uint32_t i = 0; i < value->operand_count; i++)
        copy->operands[i] = value->operands[i];
    if (value->op == IR_READ || value->op == IR_WRITE)
        copy->reg = copy_register(inliner, instance, value->reg);
    if (value->op == IR_CALL)
        ARRAY_PUSH(&inliner->scratch, inliner->calls, ((PendingCall){copy, instance}));
    return copy;
}

/* Appends a copy of each block to the target's. */
static void copy_body(Inliner *inliner, Instance *instance)
{
    const IrFunction *source = instance->source;
    IrFunction *target = inliner->target;
    Arena scratch = {0};
    IrValue **copies = ARENA_ARRAY(&scratch, IrValue *, source->value_count);
    ARRAY_EACH (i, source->leaves)
        copies[source->leaves.items[i]->id] = copy_leaf(inliner, instance, source->leaves.items[i]);

    size_t first = target->blocks.count;
    IR_EACH_BLOCK (block, source) {
        IrBlock *copy = ir_new_block(target);
        IR_EACH_VALUE (value, block)
            ir_insert(copy, NULL, copies[value->id] = copy_instruction(inliner, instance, value));
    }
    IrBlock **blocks = target->blocks.items + first;
    IR_EACH_BLOCK (block, source) {
        IrBlock *copy = blocks[block->id];
        for (uint32_t i = 0; i < block->successor_count; i++)
            copy->successors[copy->successor_count++] = blocks[block->successors[i]->id];
        ARRAY_EACH (i, block->predecessors)
            ARRAY_PUSH(target->arena, copy->predecessors, blocks[block->predecessors.items[i]->id]);
        IR_EACH_VALUE (value, copy) {
            for (uint32_t i = 0; i < value->operand_count; i++)
                value->operands[i] = copies[value->operands[i]->id];
            if (ir_is_access(value) && value->access.root)
                value->access.root = copies[value->access.root->id];
        }
    }
    arena_free(&scratch);
}

static void inline_call(Inliner *inliner, PendingCall pending)
{
    IrFunction *target = inliner->target;
    IrValue *call = pending.call;
    const IrFunction *callee = call->call.callee;
    Instance *instance = ARENA_NEW(&inliner->scratch, Instance);
    *instance = (Instance){.source = callee, .caller = pending.caller, .depth = pending.caller->depth + 1};

    IrBuilder before = {target, call->block, NULL, call->location};
    IrBlock *rest = ir_split_block(target, call);
    IrBuilder after = ir_builder_after(target, call);
    ir_remove(call);
    size_t first = target->blocks.count;
    copy_body(inliner, instance);

    ARRAY_EACH (i, callee->inputs)
        ir_write(&before, copy_register(inliner, instance, callee->inputs.items[i]), call->operands[i]);
    ir_jump(&before, target->blocks.items[first]);
    for (size_t id = first; id < target->blocks.count; id++) {
        IrBlock *block = target->blocks.items[id];
        if (block->last->op == IR_RETURN) {
            block->last->op = IR_JUMP;
            ir_add_edge(target, block, rest);
        }
    }
    /* All outputs are read before any result is written, since a module's registers may be among both. */
    IrValue **outputs = ARENA_ARRAY(&inliner->scratch, IrValue *, callee->outputs.count);
    ARRAY_EACH (i, callee->outputs)
        outputs[i] = ir_read(&after, copy_register(inliner, instance, callee->outputs.items[i]));
    ARRAY_EACH (i, callee->outputs)
        ir_write(&after, copy_register(inliner, pending.caller, call->call.results[i]), outputs[i]);
}

static bool can_inline(const Inliner *inliner, PendingCall pending, Diagnostics *diagnostics)
{
    const IrFunction *callee = pending.call->call.callee;
    Location location = pending.call->location;
    unsigned depth = pending.caller->depth;
    if (callee->is_broken)
        return false;
    for (const Instance *instance = pending.caller; instance; instance = instance->caller) {
        if (instance->source == callee) {
            report_error(diagnostics, location, "call: %s is recursive, which is not supported",
                         callee->name);
            return false;
        }
    }
    if (depth >= MOST_NESTED_CALLS) {
        report_error(diagnostics, location, "call: calls nest more than %d deep", MOST_NESTED_CALLS);
        return false;
    }
    if (inliner->target->value_count + (uint64_t)callee->value_count > MOST_VALUES) {
        report_error(diagnostics, location, "call: inlining makes %s larger than %d operations",
                     inliner->target->name, MOST_VALUES);
        return false;
    }
    return true;
}

IrFunction *ir_inline_calls(const IrFunction *kernel, Arena *arena, Diagnostics *diagnostics)
{
    if (kernel->is_broken)
        return NULL;
    Inliner inliner = {.target = ir_new_function(arena, kernel->name, kernel->address_type)};
    IrFunction *target = inliner.target;
    target->location = kernel->location;
    target->kernel = kernel->kernel;
    Instance outermost = {.source = kernel};
    copy_body(&inliner, &outermost);
    IR_EACH_BLOCK (block, target)
        if (block->last->op == IR_RETURN)
            block->last->op = IR_EXIT;

    /* The last call first, so that splitting a block moves each instruction once. */
    while (target && inliner.calls.count) {
        PendingCall pending = ARRAY_POP(inliner.calls);
        if (can_inline(&inliner, pending, diagnostics))
            inline_call(&inliner, pending);
        else
            target = NULL;
    }
    arena_free(&inliner.scratch);
    return target;
}
