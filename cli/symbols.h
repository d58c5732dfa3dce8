/* A module's __device__ and __constant__ variables, for --symbol, --save and `verify`. A function that
 * returns false or NULL has said why. */
#ifndef CLI_SYMBOLS_H
#define CLI_SYMBOLS_H

#include "cli/arguments.h"

/* Places every symbol, and gives a Buffer for each, in the target's order. */
bool symbols_place(Target *target, Buffers *symbols, Arena *arena);
/* By PTX name or source name. `others` names what else the caller has searched, as in "buffer or ". */
Buffer *symbols_find(const Buffers *symbols, const Target *target, const char *name, const char *others,
                     Arena *arena);
/* `value` is an ARG or a file's name. */
bool symbol_set(Buffer *symbol, const char *value, const Scope *scope);

#endif
