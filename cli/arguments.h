/* The ARGs of `ptx2cl run`. */
#ifndef CLI_ARGUMENTS_H
#define CLI_ARGUMENTS_H

#include "cli/textures.h"

/* What an ARG can refer to. The buffers and the textures are loaded. */
typedef struct Scope {
    Target *target;
    const Buffers *buffers;
    const Textures *textures;
    Arena *arena;
} Scope;

/* Turns the words into the arguments of a launch. If they do not fit the kernel's parameters, says how for
 * each one and returns NULL. */
void **read_arguments(const char *const *words, size_t count, const Scope *scope);

/* As opposed to a file's name. */
bool looks_like_argument(const char *word);
/* The bytes of an ARG for a variable, or NULL after saying what is wrong with it. */
const void *read_variable_value(const char *word, const char *variable, const Scope *scope, size_t *bytes);

#endif
