/* The PTX front end: text to a syntax tree, and that tree to IR. */
#ifndef FRONTEND_PTX_PTX_H
#define FRONTEND_PTX_PTX_H

#include "ir/ir.h"

typedef struct PtxModule PtxModule;

/* Returns NULL after reporting the errors that spoil the whole module. An instruction that is unknown or
 * unsupported spoils only its function, and is reported when that function is lowered. */
PtxModule *ptx_parse(const Source *source, Arena *arena, Diagnostics *diagnostics);

/* The module's symbols, and its kernels with their IrKernelInfo but no blocks yet. */
IrModule *ptx_declare(PtxModule *module, Arena *arena, Diagnostics *diagnostics);

/* Gives one of those kernels its blocks, and likewise each function that it reaches and that has none yet.
 * A function in which errors are reported is marked as broken. */
void ptx_lower_kernel(PtxModule *module, IrFunction *kernel, Diagnostics *diagnostics);

#endif
