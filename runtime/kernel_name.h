/* Matches the names that people call kernels by. The command line uses it too, for --kernel. */
#ifndef RUNTIME_KERNEL_NAME_H
#define RUNTIME_KERNEL_NAME_H

#include <stdbool.h>

/* Whether `name` is the demangled signature, with or without its return type and parameter list. */
bool kernel_is_called(const char *signature, const char *name);

#endif
