/* Runs the device's compiler. Every build goes through here. */
#include "runtime/program.h"

#include "runtime/failure.h"

#include <stdlib.h>
#include <string.h>

static void append_log(cl_program program, cl_device_id id)
{
    size_t size = 0;
    clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(size + 1, 1);
    if (log && clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, size, log, NULL) == CL_SUCCESS) {
        for (size = strlen(log); size && log[size - 1] == '\n'; size--)
            log[size - 1] = '\0';
        failure_append("\nbuild log:\n%s", log);
    }
    free(log);
}

static Ptx2clStatus build(cl_program program, const Ptx2clDeviceInfo *device, const char *options,
                          const char *function, cl_kernel *kernel)
{
    cl_device_id id = device->opencl_device;
    cl_int error = clBuildProgram(program, 1, &id, options, NULL, NULL);
    Ptx2clStatus status = opencl_status("clBuildProgram", error);
    if (status != PTX2CL_OK) {
        failure_append("\ndevice: %s\noptions: %s", device->name, options);
        append_log(program, id);
        return error == CL_BUILD_PROGRAM_FAILURE ? PTX2CL_ERROR_BUILD : status;
    }
    *kernel = clCreateKernel(program, function, &error);
    status = opencl_status("clCreateKernel", error);
    if (status != PTX2CL_OK)
        failure_append(" for the function %s", function);
    return error == CL_INVALID_KERNEL_NAME ? PTX2CL_ERROR_MODULE : status;
}

Ptx2clStatus program_build_kernel(const Ptx2clDevice *device, const char *source, const char *options,
                                  const char *function, cl_kernel *kernel)
{
    cl_int error;
    cl_program program = clCreateProgramWithSource(device->context, 1, &source, NULL, &error);
    TRY(opencl_status("clCreateProgramWithSource", error));
    Ptx2clStatus status = build(program, &device->properties->info, options, function, kernel);
    clReleaseProgram(program); /* the kernel keeps it alive */
    return status;
}
