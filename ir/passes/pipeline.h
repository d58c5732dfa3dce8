/* Takes a kernel through the passes. */
#ifndef IR_PASSES_PIPELINE_H
#define IR_PASSES_PIPELINE_H

#include "ir/ir.h"

/* Returns a copy of the kernel in `arena` that is structured, with rooted accesses and closed loops, or NULL
 * as ir_inline_calls does. With `last_pass`, it stops after the first pass of that name. Builds with
 * PTX2CL_VERIFY verify the kernel after every pass. */
IrFunction *ir_prepare_kernel(const IrFunction *kernel, const char *last_pass, Arena *arena,
                              Diagnostics *diagnostics);

/* The names that `last_pass` can have, separated by commas. */
void ir_list_passes(Text *out);
bool ir_is_pass_name(const char *name);

#endif
