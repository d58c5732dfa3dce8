// The partial sums of a dot product: a tree in shared memory, with a barrier at each level.
#define THREADS 256

KERNEL reduction(float *sums, const float *a, const float *b, int n)
{
    __shared__ float partial[THREADS];
    int t = threadIdx.x;
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    partial[t] = i < n ? a[i] * b[i] : 0.0f;
    __syncthreads();
    for (int stride = blockDim.x / 2; stride > 0; stride /= 2) {
        if (t < stride)
            partial[t] += partial[t + stride];
        __syncthreads();
    }
    if (t == 0)
        sums[blockIdx.x] = partial[0];
}
