/* The buffers of `ptx2cl run`: from --buffer to the device, and back to --save. A function that returns false
 * has said why. */
#ifndef CLI_BUFFERS_H
#define CLI_BUFFERS_H

#include "cli/files.h"
#include "cli/npy.h"
#include "runtime/ptx2cl.h"

typedef struct Buffer {
    const char *name;
    const char *path; /* NULL for zeros */
    size_t bytes;
    Ptx2clAddress address;
    const char *npy_header; /* NULL unless it came from a .npy file */
    NpyLayout npy;
} Buffer;

typedef ARRAY(Buffer) Buffers;

/* NULL if there is none. */
const Buffer *buffers_find(const Buffers *buffers, const char *name);
/* Reads the value of one --buffer. A fault is a usage error. */
bool buffers_declare(Buffers *buffers, const char *text, Arena *arena);

/* Allocates the buffer, with the flags of ptx2cl_allocate, and fills it. */
bool buffer_load(Buffer *buffer, Ptx2clDevice *device, unsigned flags, Arena *arena);
/* Fills `output->contents`, in the format that `output->path` calls for. */
bool buffer_fetch(const Buffer *buffer, Ptx2clDevice *device, Output *output);

#endif
