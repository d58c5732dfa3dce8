/* Gives every cycle a single entry, since OpenCL C leaves irreducible control flow to the implementation.
 *
 * A cycle with several entries gets a new header, which sends each thread on to the entry it was making for:
 *
 *        +--> A <--+                     +--> dispatch <--+
 *     ---+    |    |        becomes   ---+     |    |     |
 *        +--> B ---+                           A -> B ----+
 */
#include "ir/analysis/cfg.h"
#include "ir/builder.h"
#include "ir/passes/demote.h"
#include "ir/passes/passes.h"

/* Finds the blocks other than `header` through which its cycles are entered. In reverse postorder those
 * cycles hold only blocks from the header on. `visitor` remembers which header last reached each block. */
static IrBlocks find_side_entries(IrBlock *header, const IrBlock **visitor, Arena *scratch)
{
    IrBlocks entries = {0}, work = {0};
    visitor[header->id] = header;
    ARRAY_PUSH(scratch, work, header);
    while (work.count) {
        IrBlock *block = ARRAY_POP(work);
        bool is_entered = false;
        ARRAY_EACH (i, block->predecessors) {
            IrBlock *predecessor = block->predecessors.items[i];
            is_entered |= predecessor->id < header->id;
            if (predecessor->id >= header->id && visitor[predecessor->id] != header) {
                visitor[predecessor->id] = header;
                ARRAY_PUSH(scratch, work, predecessor);
            }
        }
        if (is_entered && block != header)
            ARRAY_PUSH(scratch, entries, block);
    }
    return entries;
}

/* Leads the edges into `entry` from blocks below `id_limit` to the dispatcher, by way of a write of the
 * choice. */
static void redirect(IrFunction *function, IrBlock *entry, size_t id_limit, IrBlock *dispatcher,
                     IrRegister *choice, size_t number)
{
    for (size_t i = entry->predecessors.count; i--;) {
        IrBlock *from = entry->predecessors.items[i];
        if (from->id >= id_limit)
            continue;
        IrBuilder builder = {function, ir_new_block(function), NULL, from->last->location};
        from->successors[from->successors[0] != entry] = builder.block;
        ARRAY_PUSH(function->arena, builder.block->predecessors, from);
        ir_remove_predecessor(entry, i);
        ir_write(&builder, choice, ir_constant(function, IR_I32, number));
        ir_jump(&builder, dispatcher);
    }
}

static void add_dispatcher(IrFunction *function, IrBlock *header, IrBlocks entries)
{
    IrBuilder builder = {function, ir_new_block(function), NULL, header->first->location};
    IrRegister *choice = ir_new_register(function, "entry", IR_I32);
    redirect(function, header, SIZE_MAX, builder.block, choice, 0);
    ARRAY_EACH (i, entries)
        redirect(function, entries.items[i], header->id, builder.block, choice, i + 1);
    IrValue *chosen = ir_read(&builder, choice);
    ARRAY_EACH (i, entries) {
        IrBlock *next = ir_new_block(function);
        ir_branch(&builder, ir_binary_constant(&builder, IR_EQ, chosen, i + 1), entries.items[i], next);
        builder.block = next;
    }
    ir_jump(&builder, header);
}

/* Mends the innermost cycle that needs it, if there is one. */
static bool mend_one_cycle(IrFunction *function)
{
    ir_order_blocks(function);
    Arena scratch = {0};
    const IrBlock **visitor = ARENA_ARRAY(&scratch, const IrBlock *, function->blocks.count);
    IrBlocks entries = {0};
    size_t id = function->blocks.count;
    while (!entries.count && id)
        entries = find_side_entries(function->blocks.items[--id], visitor, &scratch);
    if (entries.count) {
        ir_demote_phis(function);
        add_dispatcher(function, function->blocks.items[id], entries);
    }
    arena_free(&scratch);
    return entries.count > 0;
}

void ir_make_reducible(IrFunction *function)
{
    bool changed = false;
    while (mend_one_cycle(function))
        changed = true;
    if (changed)
        ir_restore_ssa(function);
}
