/* Whole files as text. Both report a failure on stderr. */
#ifndef TESTSUITE_IR_FILES_H
#define TESTSUITE_IR_FILES_H

#include "ir/support/arena.h"

#include <stdbool.h>

char *read_whole_file(Arena *arena, const char *path);
bool write_whole_file(const char *path, const char *text);

#endif
