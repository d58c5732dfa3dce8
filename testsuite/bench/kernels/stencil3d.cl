// One Jacobi sweep for Poisson's equation on an n by n by n grid, with seven points.
kernel void stencil3d(global float *next, global const float *u, global const float *source, int n)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    int z = get_global_id(2);
    if (x < 1 || y < 1 || z < 1 || x >= n - 1 || y >= n - 1 || z >= n - 1)
        return;
    int plane = n * n;
    int i = z * plane + y * n + x;
    float neighbours = u[i - 1] + u[i + 1] + u[i - n] + u[i + n] + u[i - plane] + u[i + plane];
    next[i] = (neighbours + source[i]) * (1.0f / 6.0f);
}
