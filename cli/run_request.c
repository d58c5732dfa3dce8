/* Reads the options of `ptx2cl run`, and finds every fault that can be found without reading a file. */
#include "cli/run_request.h"

#include "cli/messages.h"
#include "cli/numbers.h"
#include "cli/system.h"

#include <inttypes.h>
#include <string.h>

enum { MAX_REPEAT_COUNT = 100000000 };

static bool read_shape(const char *option, const char *text, uint32_t shape[3], Arena *arena)
{
    if (!text)
        return print_usage_error("run needs %s", option);
    shape[0] = shape[1] = shape[2] = 1;
    const char *rest = text;
    for (size_t axis = 0; axis < 3; axis++) {
        size_t length = strcspn(rest, ",");
        uint64_t size;
        if (!read_unsigned(arena_copy_text(arena, rest, length), UINT32_MAX, &size) || size == 0)
            break;
        shape[axis] = (uint32_t)size;
        if (!rest[length])
            return true;
        rest += length + 1;
    }
    return print_usage_error("%s takes X[,Y[,Z]], each from 1 to %" PRIu32 ", not '%s'", option, UINT32_MAX,
                             text);
}

/* An option that is absent gives 0. */
static bool read_count(const char *option, const char *text, uint64_t most, size_t *count)
{
    uint64_t value = 0;
    if (text && !read_unsigned(text, most, &value))
        return print_usage_error("%s takes a number from 0 to %" PRIu64 ", not '%s'", option, most, text);
    *count = value;
    return true;
}

static bool add_save(RunRequest *request, const char *text, Arena *arena)
{
    const char *equals = strchr(text, '=');
    if (!equals || !equals[1])
        return print_usage_error("--save takes NAME=FILE, not '%s'", text);
    const char *name = arena_copy_text(arena, text, (size_t)(equals - text));
    Save save = {buffers_find(&request->buffers, name), equals + 1};
    if (!save.buffer)
        return print_usage_error("--save %s: no --buffer is called '%s'", text, name);
    ARRAY_EACH (i, request->saves)
        if (system_is_same_file(request->saves.items[i].path, save.path))
            return print_usage_error("two --save options write to %s", save.path);
    ARRAY_PUSH(arena, request->saves, save);
    return true;
}

bool read_run_request(char **words, RunRequest *request, Arena *arena)
{
    static const Ptx2clMapping mappings[] = {[OPENCL_BOTH_FORMS] = PTX2CL_MAPPING_AUTO,
                                             [OPENCL_THREAD_FORM] = PTX2CL_MAPPING_THREAD,
                                             [OPENCL_BLOCK_FORM] = PTX2CL_MAPPING_BLOCK};
    const char *grid = NULL, *block = NULL, *shared = NULL, *mapping = NULL, *lockstep = NULL, *repeat = NULL;
    Words operands = {0}, buffers = {0}, saves = {0};
    const Option table[] = {
        {"--grid", .value = &grid},       {"--block", .value = &block},
        {"--shared", .value = &shared},   {"--device", .value = &request->device},
        {"--mapping", .value = &mapping}, {"--lockstep", .value = &lockstep},
        {"--buffer", .values = &buffers}, {"--save", .values = &saves},
        {"--repeat", .value = &repeat},   {0},
    };
    if (!scan_options(words, table, &operands, arena))
        return false;
    if (operands.count < 2)
        return print_usage_error("run needs an INPUT and a KERNEL");
    request->input = operands.items[0];
    request->kernel = operands.items[1];
    request->arguments = operands.items + 2;
    request->argument_count = operands.count - 2;

    if (!read_shape("--grid", grid, request->launch.grid, arena) ||
        !read_shape("--block", block, request->launch.block, arena) ||
        !read_count("--shared", shared, UINT32_MAX, &request->launch.shared_bytes) ||
        !read_count("--repeat", repeat, MAX_REPEAT_COUNT, &request->repeat_count) ||
        !read_form_options(mapping, lockstep, &request->translation))
        return false;
    request->launch.mapping = mappings[request->translation.forms];

    ARRAY_EACH (i, buffers)
        if (!buffers_declare(&request->buffers, buffers.items[i], arena))
            return false;
    ARRAY_EACH (i, saves)
        if (!add_save(request, saves.items[i], arena))
            return false;
    return true;
}
