/* Ends the benchmark with a message. */
#include "fail.h"

#include <stdio.h>
#include <stdlib.h>

_Noreturn void fail(const char *subject, const char *reason)
{
    fprintf(stderr, "bench: %s: %s\n", subject, reason);
    exit(EXIT_FAILURE);
}

void *allocate_or_fail(size_t bytes)
{
    void *memory = calloc(bytes, 1);
    if (!memory)
        fail("calloc", "out of memory");
    return memory;
}
