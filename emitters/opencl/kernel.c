#include "emitters/opencl/kernel.h"

#include "emitters/opencl/block_form.h"
#include "emitters/opencl/flushing.h"
#include "emitters/opencl/signature.h"
#include "emitters/opencl/standalone.h"
#include "emitters/opencl/thread_form.h"
#include "ir/passes/passes.h"

#include <string.h>

/* OpenCL compilers take 256 levels of brackets, and expressions need some. */
enum { DEEPEST_NESTING = 200 };

/* The folder is left out, so that a file gives the same module wherever it lies. */
static const char *place_text(Location location, Arena *arena)
{
    const char *name = location.source->name;
    for (const char *at = name; *at; at++)
        if (*at == '/' || *at == '\\')
            name = at + 1;
    return arena_printf(arena, "%s:%u", name, location_line(location));
}

const char *refusal_text(Refusal refusal, Arena *arena)
{
    return comment_text(
        refusal.location.source
            ? arena_printf(arena, "%s: %s", place_text(refusal.location, arena), refusal.reason)
            : refusal.reason,
        arena);
}

static Refusal refuse_at(const IrFunction *kernel, const IrValue *value, const char *reason)
{
    return (Refusal){reason, value->location.source ? value->location : kernel->location};
}

static Refusal refuse_deep_nesting(const IrFunction *kernel, Arena *arena)
{
    IrOutline outline = ir_outline(kernel, arena);
    unsigned depth = 0;
    ARRAY_EACH (i, outline.steps) {
        IrStepKind kind = outline.steps.items[i].kind;
        depth -= kind == IR_STEP_END_IF || kind == IR_STEP_END_LOOP;
        if ((kind == IR_STEP_IF || kind == IR_STEP_LOOP) && ++depth > DEEPEST_NESTING)
            return refuse_at(
                kernel, outline.steps.items[i].block->last,
                arena_printf(arena, "branches and loops nest more than %d deep here", DEEPEST_NESTING));
    }
    return (Refusal){0};
}

static Refusal refuse_both_forms(const IrFunction *kernel, const IrSynchrony *found, Arena *arena)
{
    if (found->wait)
        return refuse_at(
            kernel, found->wait,
            "this loop may wait for another thread to write memory, and that is not supported yet");
    return refuse_deep_nesting(kernel, arena);
}

static Refusal refuse_hazard(const IrFunction *kernel, IrHazard hazard, Arena *arena)
{
    const char *when = hazard.safe_block[0]
                           ? arena_printf(arena, "in a block larger than %u,%u,%u, ", hazard.safe_block[0],
                                          hazard.safe_block[1], hazard.safe_block[2])
                           : "";
    return refuse_at(
        kernel, hazard.first,
        arena_printf(arena,
                     "%stwo threads of a warp may touch one address, here and at line %u, with no barrier "
                     "between; only the block form runs a warp in lock-step",
                     when, location_line(hazard.second->location)));
}

/* Returns whether the form can be written, if only for small blocks. */
static bool judge_thread_form(Translation *translation, const IrSynchrony *found, OpenclOptions options,
                              Arena *arena)
{
    const IrFunction *kernel = translation->interface->kernel;
    Refusal *refusal = &translation->thread.refusal;
    const IrValue *culprit = NULL;
    const char *obstacle =
        options.is_standalone ? standalone_obstacle(translation->interface, &culprit) : NULL;
    if (options.forms == OPENCL_BLOCK_FORM)
        *refusal = (Refusal){.reason = "it was left out by --mapping block"};
    else if (obstacle)
        *refusal = refuse_at(kernel, culprit, obstacle);
    else if (found->divergent_barrier)
        *refusal = refuse_at(kernel, found->divergent_barrier,
                             "the threads of a block may not all reach this barrier together; only the block "
                             "form can run that");
    else if (found->barrier_after_exit)
        *refusal =
            refuse_at(kernel, found->barrier_after_exit,
                      "some threads may exit before this barrier; only the block form can excuse them");
    if (refusal->reason)
        return false;
    if (found->hazard.first)
        *refusal = refuse_hazard(kernel, found->hazard, arena);
    return !found->hazard.first || found->hazard.safe_block[0];
}

static void write_heading(const IrFunction *kernel, Text *out, Arena *arena)
{
    const char *title = kernel->kernel->signature ? kernel->kernel->signature : kernel->name;
    text_printf(out, "// %s    %s\n", comment_text(title, arena),
                comment_text(place_text(kernel->location, arena), arena));
}

static void write_thread_form(Translation *translation, bool is_standalone, Arena *arena)
{
    const Interface *interface = translation->interface;
    KernelForm *form = &translation->thread;
    write_heading(interface->kernel, &form->text, arena);
    if (translation->has_hazard)
        text_printf(&form->text, "// Right only for work-groups no larger than %u by %u by %u.\n",
                    translation->safe_block[0], translation->safe_block[1], translation->safe_block[2]);
    if (is_standalone) {
        write_standalone_opening(interface, form->function, &form->text, arena);
    } else {
        ParameterList parameters = launched_parameters(interface, arena);
        add_dynamic_shared_parameter(interface, &parameters, arena);
        write_signature(&form->text, form->function, parameters);
        write_global_roots(interface, &form->text, arena);
    }
    write_thread_body(interface, translation->flushes && !is_standalone, &form->text, arena);
}

static bool write_block_variant(Translation *translation, GangKind kind, Arena *arena)
{
    const Interface *interface = translation->interface;
    KernelForm *form = &translation->block;
    ParameterList parameters = launched_parameters(interface, arena);
    ARRAY_PUSH(arena, parameters, "int grid_size_x, uint blocks_per_item");
    text_put(&form->text, "BLOCK_KERNEL\n");
    write_signature(&form->text, form->function, parameters);
    write_global_roots(interface, &form->text, arena);
    BlockBody body = write_block_body(interface, kind, translation->flushes, &form->text, arena);
    if (body.split_barrier)
        form->refusal =
            refuse_at(interface->kernel, body.split_barrier,
                      interface->kernel->has_recursion
                          ? "the threads of a warp may not all reach this barrier together, and that is not "
                            "supported in a kernel with recursion"
                          : "the threads of a warp may not all reach this barrier together, and from "
                            "sm_70 on they wait for each other there; that is not supported yet");
    if (body.kept_bytes > translation->kept_bytes)
        translation->kept_bytes = body.kept_bytes;
    return !body.split_barrier;
}

/* A kernel with a hazard has two variants: a quick one for the usual block shapes, and one for all others. */
static bool write_block_form(Translation *translation, Arena *arena)
{
    Text *out = &translation->block.text;
    write_heading(translation->interface->kernel, out, arena);
    if (!translation->has_hazard)
        return write_block_variant(translation, GANG_ROW_PIECE, arena);
    bool is_mostly_safe = translation->safe_block[0];
    text_put(out, is_mostly_safe ? "#if !LOCK_STEP\n" : "#if BLOCK_X % 32 == 0 || BLOCK_Y * BLOCK_Z == 1\n");
    bool is_written =
        write_block_variant(translation, is_mostly_safe ? GANG_ROW_PIECE : GANG_ROW_WARP, arena);
    text_put(out, "#else\n");
    is_written = is_written && write_block_variant(translation, GANG_WARP, arena);
    text_put(out, "#endif\n");
    return is_written;
}

Translation translate_kernel(IrFunction *kernel, OpenclOptions options, Names *functions, Arena *arena)
{
    IrSynchrony found = ir_find_synchrony(kernel, options.lockstep, arena);
    Translation translation = {.has_hazard = found.hazard.first || found.divergent_barrier};
    if (!found.divergent_barrier)
        memcpy(translation.safe_block, found.hazard.safe_block, sizeof translation.safe_block);
    Refusal refusal = translation.thread.refusal = translation.block.refusal =
        refuse_both_forms(kernel, &found, arena);

    /* The findings point into the kernel, so the passes that only serve the text come after the verdicts. */
    translation.interface = interface_create(kernel, functions->library, arena);
    if (refusal.reason)
        return translation;
    bool has_thread_form = judge_thread_form(&translation, &found, options, arena);
    ir_name_global_ids(kernel);
    ir_simplify(kernel);
    translation.interface = interface_create(kernel, functions->library, arena);
    translation.flushes = flushes_throughout(kernel, arena);

    const char *name = names_claim(functions, source_name_of_kernel(kernel, arena));
    if (has_thread_form) {
        translation.thread.function = name;
        write_thread_form(&translation, options.is_standalone, arena);
    }
    if (options.forms == OPENCL_THREAD_FORM || options.is_standalone) {
        translation.block.refusal = (Refusal){.reason = "it was left out by --mapping thread"};
        return translation;
    }
    ir_narrow_indices(kernel);
    ir_simplify(kernel);
    ir_close_loops(kernel);
    translation.block.function = names_claim(functions, arena_printf(arena, "%s_block", name));
    if (!write_block_form(&translation, arena))
        translation.block.function = NULL;
    return translation;
}
