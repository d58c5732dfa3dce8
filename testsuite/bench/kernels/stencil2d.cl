// One explicit step of the heat equation on an n by n grid, with five points.
kernel void stencil2d(global float *next, global const float *t, float rate, int n)
{
    int x = get_global_id(0);
    int y = get_global_id(1);
    if (x < 1 || y < 1 || x >= n - 1 || y >= n - 1)
        return;
    int i = y * n + x;
    next[i] = t[i] + rate * (t[i - 1] + t[i + 1] + t[i - n] + t[i + n] - 4.0f * t[i]);
}
