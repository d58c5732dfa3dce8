/* The ARGs of `ptx2cl run`. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "cli/buffers.h"

/* Turns the words into the arguments of ptx2cl_launch. If they do not fit the kernel's parameters, says how
 * for each one and returns NULL. The buffers are loaded. */
void **read_arguments(const Ptx2clKernel *kernel, const char *const *words, size_t count,
                      const Buffers *buffers, Arena *arena);

#endif
