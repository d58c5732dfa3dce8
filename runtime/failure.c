/* Keeps each thread's error text, and the names of OpenCL's errors. */
#include "runtime/failure.h"

#include <stdio.h>
#include <string.h>

enum { TEXT_BYTES = 16384, PREFIX_BYTES = 1024 };

/* A fixed size, so that running out of memory can be reported and a thread leaves nothing to free. */
static _Thread_local char error_text[TEXT_BYTES];

const char *ptx2cl_error_text(void)
{
    return error_text;
}

static void mark_as_cut(void)
{
    static const char notice[] = "\n[the rest is left out]";
    memcpy(error_text + TEXT_BYTES - sizeof notice, notice, sizeof notice);
}

void failure_append_list(const char *format, va_list arguments)
{
    size_t used = strlen(error_text);
    if ((size_t)vsnprintf(error_text + used, TEXT_BYTES - used, format, arguments) >= TEXT_BYTES - used)
        mark_as_cut();
}

void failure_append(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    failure_append_list(format, arguments);
    va_end(arguments);
}

void failure_set(const char *format, ...)
{
    error_text[0] = '\0';
    va_list arguments;
    va_start(arguments, format);
    failure_append_list(format, arguments);
    va_end(arguments);
}

void failure_prepend(const char *format, ...)
{
    char prefix[PREFIX_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(prefix, sizeof prefix, format, arguments);
    va_end(arguments);

    size_t length = strlen(prefix), moved = strlen(error_text) + 1;
    bool fits = length + moved <= TEXT_BYTES;
    memmove(error_text + length, error_text, fits ? moved : TEXT_BYTES - length);
    /* NOLINTNEXTLINE(bugprone-not-null-terminated-result): the older text follows, with its NUL */
    memcpy(error_text, prefix, length);
    if (!fits)
        mark_as_cut();
}

#define NAMED(error) [-(error)] = #error

static const char *const opencl_error_names[] = {
    NAMED(CL_DEVICE_NOT_FOUND),
    NAMED(CL_DEVICE_NOT_AVAILABLE),
    NAMED(CL_COMPILER_NOT_AVAILABLE),
    NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE),
    NAMED(CL_OUT_OF_RESOURCES),
    NAMED(CL_OUT_OF_HOST_MEMORY),
    NAMED(CL_PROFILING_INFO_NOT_AVAILABLE),
    NAMED(CL_MEM_COPY_OVERLAP),
    NAMED(CL_IMAGE_FORMAT_MISMATCH),
    NAMED(CL_IMAGE_FORMAT_NOT_SUPPORTED),
    NAMED(CL_BUILD_PROGRAM_FAILURE),
    NAMED(CL_MAP_FAILURE),
    NAMED(CL_MISALIGNED_SUB_BUFFER_OFFSET),
    NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
    NAMED(CL_COMPILE_PROGRAM_FAILURE),
    NAMED(CL_LINKER_NOT_AVAILABLE),
    NAMED(CL_LINK_PROGRAM_FAILURE),
    NAMED(CL_DEVICE_PARTITION_FAILED),
    NAMED(CL_KERNEL_ARG_INFO_NOT_AVAILABLE),
    NAMED(CL_INVALID_VALUE),
    NAMED(CL_INVALID_DEVICE_TYPE),
    NAMED(CL_INVALID_PLATFORM),
    NAMED(CL_INVALID_DEVICE),
    NAMED(CL_INVALID_CONTEXT),
    NAMED(CL_INVALID_QUEUE_PROPERTIES),
    NAMED(CL_INVALID_COMMAND_QUEUE),
    NAMED(CL_INVALID_HOST_PTR),
    NAMED(CL_INVALID_MEM_OBJECT),
    NAMED(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR),
    NAMED(CL_INVALID_IMAGE_SIZE),
    NAMED(CL_INVALID_SAMPLER),
    NAMED(CL_INVALID_BINARY),
    NAMED(CL_INVALID_BUILD_OPTIONS),
    NAMED(CL_INVALID_PROGRAM),
    NAMED(CL_INVALID_PROGRAM_EXECUTABLE),
    NAMED(CL_INVALID_KERNEL_NAME),
    NAMED(CL_INVALID_KERNEL_DEFINITION),
    NAMED(CL_INVALID_KERNEL),
    NAMED(CL_INVALID_ARG_INDEX),
    NAMED(CL_INVALID_ARG_VALUE),
    NAMED(CL_INVALID_ARG_SIZE),
    NAMED(CL_INVALID_KERNEL_ARGS),
    NAMED(CL_INVALID_WORK_DIMENSION),
    NAMED(CL_INVALID_WORK_GROUP_SIZE),
    NAMED(CL_INVALID_WORK_ITEM_SIZE),
    NAMED(CL_INVALID_GLOBAL_OFFSET),
    NAMED(CL_INVALID_EVENT_WAIT_LIST),
    NAMED(CL_INVALID_EVENT),
    NAMED(CL_INVALID_OPERATION),
    NAMED(CL_INVALID_GL_OBJECT),
    NAMED(CL_INVALID_BUFFER_SIZE),
    NAMED(CL_INVALID_MIP_LEVEL),
    NAMED(CL_INVALID_GLOBAL_WORK_SIZE),
    NAMED(CL_INVALID_PROPERTY),
    NAMED(CL_INVALID_IMAGE_DESCRIPTOR),
    NAMED(CL_INVALID_COMPILER_OPTIONS),
    NAMED(CL_INVALID_LINKER_OPTIONS),
    NAMED(CL_INVALID_DEVICE_PARTITION_COUNT),
};

void failure_set_opencl(const char *call, cl_int error)
{
    const cl_int count = sizeof opencl_error_names / sizeof opencl_error_names[0];
    const char *name = error < 0 && error > -count ? opencl_error_names[-error] : NULL;
    failure_set("%s failed with %s (%d)", call, name ? name : "an error of the vendor's own", error);
}
