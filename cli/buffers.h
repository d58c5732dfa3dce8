/* The buffers of `ptx2cl run`: from --buffer to the target, and back to --save. A function that returns false
 * has said why. */
#ifndef CLI_BUFFERS_H
#define CLI_BUFFERS_H

#include "cli/files.h"
#include "cli/npy.h"
#include "cli/target.h"

/* A variable of the module is seen as one of these too. */
typedef struct Buffer {
    const char *name;
    const char *path; /* NULL for zeros */
    size_t bytes;
    Ptx2clAddress address;
    ElementType type;
    const char *npy_header; /* NULL unless it came from a .npy file */
    NpyLayout npy;
} Buffer;

typedef ARRAY(Buffer) Buffers;

/* NULL if there is none. */
Buffer *buffers_find(const Buffers *buffers, const char *name);
/* Whether an ARG can spell the name. A fault is a usage error. */
bool check_name(const char *what, const char *name);
/* Reads the value of one --buffer. A fault is a usage error. */
bool buffers_declare(Buffers *buffers, const char *text, Arena *arena);

/* Reads `buffer->path` and sets the size, the type and the .npy fields. The elements start
 * `buffer->npy.header_bytes` into `file`. */
bool buffer_read(Buffer *buffer, const Target *target, Text *file, Arena *arena);
/* Allocates the buffer and fills it. */
bool buffer_load(Buffer *buffer, Target *target, Arena *arena);
/* Fills `output->contents`, in the format that `output->path` calls for. */
bool buffer_fetch(const Buffer *buffer, Target *target, Output *output);

#endif
