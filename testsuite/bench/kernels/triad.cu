// STREAM's triad: two loads and a store for each multiply-add.
KERNEL triad(float *a, const float *b, const float *c, float scale, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        a[i] = b[i] + scale * c[i];
}
