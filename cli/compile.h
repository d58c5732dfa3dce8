/* From an input file's bytes to the text that ptx2cl writes: the front end, the passes and an emitter in
 * turn. */
#ifndef CLI_COMPILE_H
#define CLI_COMPILE_H

#include "emitters/opencl/opencl.h"

typedef enum EmitKind { EMIT_OPENCL, EMIT_IR, EMIT_JSON } EmitKind;

/* Zeroed options translate every kernel into a module with both forms. */
typedef struct CompileOptions {
    const char *const *kernels; /* mangled or unambiguous demangled names; none for all */
    size_t kernel_count;
    EmitKind emit;
    OpenclOptions opencl;
    bool keep_going;
    uint32_t stack_bytes;   /* for each thread that recurses; 0 for the default */
    const char *dump_after; /* with EMIT_IR: a pass's name, or NULL for the last */
} CompileOptions;

typedef enum CompileResult {
    COMPILE_DONE,
    COMPILE_PARTIAL, /* with keep_going: `out` holds the kernels that translate */
    COMPILE_FAILED
} CompileResult;

/* `text` is followed by a NUL. Errors and warnings go to `diagnostics`. */
CompileResult compile(const char *file_name, const char *text, size_t length, const CompileOptions *options,
                      Text *out, Diagnostics *diagnostics);

#endif
