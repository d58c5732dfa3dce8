/* Writes kernels as an OpenCL C module, in the format of docs/module-format.md. */
#ifndef EMITTERS_OPENCL_OPENCL_H
#define EMITTERS_OPENCL_OPENCL_H

#include "ir/analysis/synchrony.h"

typedef enum OpenclForms { OPENCL_BOTH_FORMS, OPENCL_THREAD_FORM, OPENCL_BLOCK_FORM } OpenclForms;

typedef struct OpenclOptions {
    OpenclForms forms;
    IrLockstep lockstep;
    bool is_standalone;
} OpenclOptions;

#endif
