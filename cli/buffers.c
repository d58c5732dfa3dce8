/* Moves raw files and NumPy arrays to the device and back. */
#include "cli/buffers.h"

#include "cli/messages.h"
#include "cli/numbers.h"

#include <ctype.h>
#include <string.h>

#define ZEROS "zeros:"

const Buffer *buffers_find(const Buffers *buffers, const char *name)
{
    ARRAY_EACH (i, *buffers)
        if (strcmp(buffers->items[i].name, name) == 0)
            return &buffers->items[i];
    return NULL;
}

bool buffers_declare(Buffers *buffers, const char *text, Arena *arena)
{
    const char *equals = strchr(text, '=');
    if (!equals || equals == text || !equals[1])
        return print_usage_error("--buffer takes NAME=FILE or NAME=" ZEROS "BYTES, not '%s'", text);
    Buffer buffer = {.name = arena_copy_text(arena, text, (size_t)(equals - text)), .path = equals + 1};
    if (strpbrk(buffer.name, "@+,{} "))
        return print_usage_error("the buffer's name '%s' may not hold a space or any of @+,{}", buffer.name);
    if (buffers_find(buffers, buffer.name))
        return print_usage_error("the buffer %s is given twice", buffer.name);
    if (strncmp(buffer.path, ZEROS, strlen(ZEROS)) == 0) {
        uint64_t bytes;
        if (!read_unsigned(buffer.path + strlen(ZEROS), SIZE_MAX, &bytes))
            return print_usage_error("--buffer %s: expected a number of bytes after " ZEROS, text);
        buffer.bytes = bytes;
        buffer.path = NULL;
    }
    ARRAY_PUSH(arena, *buffers, buffer);
    return true;
}

/* `extension` is in lower case, and the path may be in either. */
static bool has_extension(const char *path, const char *extension)
{
    const char *dot = strrchr(path, '.');
    for (; dot && tolower((unsigned char)*dot) == *extension; dot++, extension++)
        if (!*dot)
            return true;
    return false;
}

/* Returns NULL, or why the file cannot be used. A NumPy file that was taken as raw bytes would give wrong
 * numbers with no sign of it. */
static const char *find_elements(Buffer *buffer, Text *file, Arena *arena)
{
    buffer->bytes = file->length;
    if (has_extension(buffer->path, ".npz"))
        return "it is an archive of arrays; save one of them with numpy.save";
    if (!has_extension(buffer->path, ".npy"))
        return npy_has_magic(file) ? "it is a NumPy file, so its name must end in .npy" : NULL;

    const char *fault = npy_read_header(file, &buffer->npy, arena);
    if (fault)
        return fault;
    buffer->npy_header = arena_copy_text(arena, file->bytes, buffer->npy.header_bytes);
    buffer->bytes -= buffer->npy.header_bytes;
    npy_swap(buffer->npy, file->bytes + buffer->npy.header_bytes, buffer->bytes);
    return NULL;
}

static bool read_elements(Buffer *buffer, const Ptx2clDeviceInfo *device, Text *file, Arena *arena)
{
    if (!read_file(buffer->path, device->max_allocation_bytes, "a buffer on this device", file))
        return false;
    const char *fault = find_elements(buffer, file, arena);
    return !fault || print_error("cannot use %s for the buffer %s: %s", buffer->path, buffer->name, fault);
}

static bool upload(Buffer *buffer, Ptx2clDevice *device, unsigned flags, const Text *file)
{
    Ptx2clStatus status = ptx2cl_allocate(device, buffer->bytes, flags, &buffer->address);
    if (status == PTX2CL_OK && buffer->path)
        status = ptx2cl_copy_to_device(device, buffer->address, file->bytes + buffer->npy.header_bytes,
                                       buffer->bytes);
    else if (status == PTX2CL_OK)
        status = ptx2cl_fill(device, buffer->address, 0, buffer->bytes);
    return status == PTX2CL_OK || print_error("buffer %s: %s", buffer->name, ptx2cl_error_text());
}

bool buffer_load(Buffer *buffer, Ptx2clDevice *device, unsigned flags, Arena *arena)
{
    Text file = {0};
    bool is_loaded = (!buffer->path || read_elements(buffer, ptx2cl_device_info(device), &file, arena)) &&
                     upload(buffer, device, flags, &file);
    text_free(&file);
    return is_loaded;
}

bool buffer_fetch(const Buffer *buffer, Ptx2clDevice *device, Output *output)
{
    Text *out = &output->contents;
    bool is_npy = has_extension(output->path, ".npy");
    if (is_npy && buffer->npy_header)
        text_append(out, buffer->npy_header, buffer->npy.header_bytes);
    else if (is_npy)
        npy_write_byte_header(out, buffer->bytes);

    Arena scratch = {0};
    char *elements = arena_allocate(&scratch, buffer->bytes + 1, 1);
    bool is_fetched = succeeded(ptx2cl_copy_to_host(device, elements, buffer->address, buffer->bytes));
    if (is_npy)
        npy_swap(buffer->npy, elements, buffer->bytes);
    text_append(out, elements, buffer->bytes);
    arena_free(&scratch);
    return is_fetched;
}
