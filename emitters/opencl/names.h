/* Turns names and text from the input into what OpenCL C can hold. */
#ifndef EMITTERS_OPENCL_NAMES_H
#define EMITTERS_OPENCL_NAMES_H

#include "emitters/opencl/library.h"
#include "ir/ir.h"

/* The names in one scope. */
typedef struct Names {
    Arena *arena;
    const Library *library;
    Map taken;
} Names;

/* An identifier like `wanted` that is new in the scope, and is no word of OpenCL, its compilers or the
 * emitters. */
const char *names_claim(Names *names, const char *wanted);

/* What the CUDA source most likely called them. */
const char *source_name_of_kernel(const IrFunction *kernel, Arena *arena);
const char *source_name_of_variable(const IrVariable *variable, Arena *arena);

/* The text, changed where it could end or continue a line comment. */
const char *comment_text(const char *text, Arena *arena);

#endif
