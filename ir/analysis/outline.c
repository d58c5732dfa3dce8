#include "ir/analysis/outline.h"

typedef struct Walk {
    Arena *arena;
    IrOutline outline;
    uint32_t parent, loop;
} Walk;

static uint32_t add_step(Walk *walk, IrStepKind kind, IrBlock *block, uint32_t start)
{
    IrStep step = {.kind = kind, .block = block, .parent = walk->parent, .loop = walk->loop, .start = start};
    ARRAY_PUSH(walk->arena, walk->outline.steps, step);
    return (uint32_t)walk->outline.steps.count - 1;
}

static void open_construct(Walk *walk, IrStepKind kind, IrBlock *block)
{
    walk->parent = add_step(walk, kind, block, (uint32_t)walk->outline.steps.count);
    if (kind == IR_STEP_LOOP)
        walk->loop = walk->parent;
}

static IrLeave classify(const Walk *walk, const IrBlock *block)
{
    if (block->successor_count != 1)
        return block->successor_count ? IR_LEAVE_NEXT : IR_LEAVE_EXIT;
    const IrStep *steps = walk->outline.steps.items;
    const IrBlock *target = block->successors[0];
    if (walk->loop != IR_NO_STEP && target == steps[walk->loop].block)
        return IR_LEAVE_REPEAT;
    if (walk->loop != IR_NO_STEP && target == steps[walk->loop].block->loop_exit)
        return IR_LEAVE_BREAK;
    if (walk->parent != walk->loop && target == steps[walk->parent].block->join)
        return IR_LEAVE_FALL;
    return IR_LEAVE_NEXT;
}

/* Ends the innermost arm or loop body. Returns the block that comes next, or NULL if control cannot get
 * there. */
static IrBlock *close_construct(Walk *walk)
{
    uint32_t opened = walk->parent;
    IrStep step = walk->outline.steps.items[opened];
    walk->parent = step.parent;
    walk->loop = step.loop;
    if (step.kind == IR_STEP_IF) {
        walk->parent = add_step(walk, IR_STEP_ELSE, step.block, step.start);
        return step.block->successors[1];
    }
    bool is_loop = step.kind == IR_STEP_LOOP;
    uint32_t end = add_step(walk, is_loop ? IR_STEP_END_LOOP : IR_STEP_END_IF, step.block, step.start);
    IrStep *steps = walk->outline.steps.items;
    steps[step.start].end = steps[opened].end = steps[end].end = end;
    return is_loop ? step.block->loop_exit : step.block->join;
}

IrOutline ir_outline(const IrFunction *function, Arena *arena)
{
    Walk walk = {.arena = arena, .parent = IR_NO_STEP, .loop = IR_NO_STEP};
    walk.outline.step_of = ARENA_ARRAY(arena, uint32_t, function->blocks.count);
    IrBlock *block = function->blocks.items[0];
    while (block || walk.parent != IR_NO_STEP) {
        if (!block) {
            block = close_construct(&walk);
            continue;
        }
        if (block->starts_loop)
            open_construct(&walk, IR_STEP_LOOP, block);
        uint32_t step = walk.outline.step_of[block->id] = add_step(&walk, IR_STEP_BLOCK, block, IR_NO_STEP);
        IrLeave leave = walk.outline.steps.items[step].leave = classify(&walk, block);
        if (block->successor_count == 2)
            open_construct(&walk, IR_STEP_IF, block);
        block = leave == IR_LEAVE_NEXT ? block->successors[0] : NULL;
    }
    return walk.outline;
}
