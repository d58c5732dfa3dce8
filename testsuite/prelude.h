/* The part of the CUDA language that the tests and the benchmark use, in terms of Clang's built-ins.
 *
 * With this file and the options in cuda.flags, Clang turns CUDA into PTX without a CUDA toolkit.
 */
#ifndef TESTSUITE_PRELUDE_H
#define TESTSUITE_PRELUDE_H

#include <__clang_cuda_builtin_vars.h>

#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))

/* C linkage keeps a kernel's name in the PTX the same as in the source. */
#define KERNEL extern "C" __global__ void
#define INLINE static inline __device__ __attribute__((always_inline))
#define NOINLINE static __device__ __attribute__((noinline))

struct alignas(16) float4 {
    float x, y, z, w;
};

/* A thread's place in a grid of one dimension, and that grid's size. */
INLINE int thread_index()
{
    return blockIdx.x * blockDim.x + threadIdx.x;
}

INLINE int thread_count()
{
    return gridDim.x * blockDim.x;
}

INLINE float fabsf(float value)
{
    return __builtin_fabsf(value);
}

INLINE float fminf(float left, float right)
{
    return __builtin_fminf(left, right);
}

INLINE float fmaxf(float left, float right)
{
    return __builtin_fmaxf(left, right);
}

INLINE float sqrtf(float value)
{
    return __builtin_sqrtf(value);
}

INLINE float rsqrtf(float value)
{
    return __nvvm_rsqrt_approx_f(value);
}

INLINE int atomicAdd(int *address, int value)
{
    return __nvvm_atom_add_gen_i(address, value);
}

INLINE int atomicExch(int *address, int value)
{
    return __nvvm_atom_xchg_gen_i(address, value);
}

INLINE int atomicCAS(int *address, int expected, int value)
{
    return __nvvm_atom_cas_gen_i(address, expected, value);
}

#endif
