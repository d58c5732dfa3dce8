/* Describes standalone kernels to the host programs that launch them. docs/standalone.md gives the format. */
#ifndef EMITTERS_HOST_JSON_H
#define EMITTERS_HOST_JSON_H

#include "emitters/opencl/kernel.h"

/* Adds to the elements of the list of kernels. */
void json_add_kernel(const Translation *translation, Text *kernels, Arena *arena);
void json_write_module(const IrModule *module, const Text *kernels, Text *out);

#endif
