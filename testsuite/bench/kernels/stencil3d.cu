// One Jacobi sweep for Poisson's equation on an n by n by n grid, with seven points.
KERNEL stencil3d(float *next, const float *u, const float *source, int n)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z * blockDim.z + threadIdx.z;
    if (x < 1 || y < 1 || z < 1 || x >= n - 1 || y >= n - 1 || z >= n - 1)
        return;
    int plane = n * n;
    int i = z * plane + y * n + x;
    float neighbours = u[i - 1] + u[i + 1] + u[i - n] + u[i + n] + u[i - plane] + u[i + plane];
    next[i] = (neighbours + source[i]) * (1.0f / 6.0f);
}
