// A histogram of values in [0, 1): each block counts in shared memory, then adds its counts to the total.
#define BINS 256

KERNEL histogram(int *totals, const float *values, int n)
{
    __shared__ int counts[BINS];
    int t = threadIdx.x;
    counts[t] = 0;
    __syncthreads();
    int step = gridDim.x * blockDim.x;
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += step)
        atomicAdd(&counts[(int)(values[i] * BINS)], 1);
    __syncthreads();
    atomicAdd(&totals[t], counts[t]);
}
