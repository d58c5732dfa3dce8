/* From OpenCL C to an OpenCL kernel. */
#ifndef RUNTIME_PROGRAM_H
#define RUNTIME_PROGRAM_H

#include "runtime/device.h"

/* A build's failure has the compiler's log in its text. */
Ptx2clStatus program_build_kernel(const Ptx2clDevice *device, const char *source, const char *options,
                                  const char *function, cl_kernel *kernel);

#endif
