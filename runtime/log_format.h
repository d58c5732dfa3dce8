/* Formats one call of a kernel's printf on the host. */
#ifndef RUNTIME_LOG_FORMAT_H
#define RUNTIME_LOG_FORMAT_H

#include "runtime/ptx2cl.h"

#include <stdio.h>

typedef struct LogArguments {
    const uint8_t *bytes; /* the values in order, each aligned to its size */
    size_t size;
    size_t pointer_bytes; /* also the size of a long */
    /* The string at a device address, or NULL. It need only last until the next call. */
    const char *(*find_string)(void *context, Ptx2clAddress address);
    void *context;
} LogArguments;

/* A conversion that is unknown, or lacks its argument, is written as it stands. */
void log_format(FILE *out, const char *format, LogArguments arguments);

#endif
