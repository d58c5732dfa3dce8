/* The OpenCL API, held to version 1.2 so that a later call does not compile. */
#ifndef RUNTIME_OPENCL_H
#define RUNTIME_OPENCL_H

#define CL_TARGET_OPENCL_VERSION 120

#ifdef __APPLE__
#include <OpenCL/opencl.h>
#else
#include <CL/cl.h>
#endif

#endif
