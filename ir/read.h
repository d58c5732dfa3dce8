/* Reads the IR's text form, which print.h writes and docs/ir.md describes. */
#ifndef IR_READ_H
#define IR_READ_H

#include "ir/ir.h"

/* Reads the bytes of `source` from `start` up to `end`: one function or more, which may call each other. A
 * callee that is not among them has no blocks, and takes its inputs and outputs from the first call.
 *
 * Returns NULL after reporting the first error. Only the syntax and the names are checked: see verify.h. */
IrModule *ir_read_module(Arena *arena, const Source *source, size_t start, size_t end,
                         Diagnostics *diagnostics);

#endif
