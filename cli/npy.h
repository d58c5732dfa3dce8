/* NumPy's .npy files: a header that gives the element type and the shape, then the elements. */
#ifndef CLI_NPY_H
#define CLI_NPY_H

#include "cli/elements.h"
#include "ir/support/text.h"

#include <stdbool.h>

typedef struct NpyLayout {
    size_t header_bytes;
    size_t swapped_bytes; /* the size of a big-endian number; 0 if they are little-endian, as on a device */
    ElementType type;     /* of a complex number's parts; unknown for a long double */
    size_t item_bytes;
    size_t axis_count, shape[4]; /* the first axes, if there are more */
} NpyLayout;

bool npy_has_magic(const Text *file);
/* Also checks that the elements fill the rest of the file. Returns NULL, or why the file cannot be used. */
const char *npy_read_header(const Text *file, NpyLayout *layout, Arena *arena);
/* Turns elements from the file's byte order into the device's, or back. */
void npy_swap(NpyLayout layout, char *elements, size_t bytes);
/* Writes the header of a one-dimensional array of uint8. */
void npy_write_byte_header(Text *out, size_t count);

#endif
