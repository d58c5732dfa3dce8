/* What the command line asks of `ptx2cl run`. */
#ifndef CLI_RUN_REQUEST_H
#define CLI_RUN_REQUEST_H

#include "cli/buffers.h"
#include "cli/options.h"

typedef struct Save {
    const Buffer *buffer;
    const char *path;
} Save;

typedef struct RunRequest {
    const char *input, *kernel;
    const char *device; /* NULL for the default */
    OpenclOptions translation;
    Ptx2clLaunch launch;
    Buffers buffers;
    ARRAY(Save) saves;
    size_t repeat_count;
    const char *const *arguments;
    size_t argument_count;
} RunRequest;

/* Fills a zeroed request, or prints a usage error. */
bool read_run_request(char **words, RunRequest *request, Arena *arena);

#endif
