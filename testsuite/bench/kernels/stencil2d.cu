// One explicit step of the heat equation on an n by n grid, with five points.
KERNEL stencil2d(float *next, const float *t, float rate, int n)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1)
        return;
    int i = y * n + x;
    next[i] = t[i] + rate * (t[i - 1] + t[i + 1] + t[i - n] + t[i + n] - 4.0f * t[i]);
}
