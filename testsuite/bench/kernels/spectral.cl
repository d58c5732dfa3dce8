// The Laplacian on hexahedral spectral elements of 8 by 8 by 8 points. A group sweeps one element's layers.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define N 8
#define POINTS (N * N * N)

kernel void spectral(global double *result, global const double *field, global const double *geometry,
                     global const double *derivative)
{
    local double d[N][N];
    local double layer[N][N];
    local double flux_r[N][N];
    local double flux_s[N][N];
    int i = get_local_id(0);
    int j = get_local_id(1);
    int element = get_group_id(0);
    int first = element * POINTS + j * N + i;
    double column[N];
    double sums[N];
    d[j][i] = derivative[j * N + i];
    for (int k = 0; k < N; k++) {
        column[k] = field[first + k * N * N];
        sums[k] = 0.0;
    }
#pragma unroll
    for (int k = 0; k < N; k++) {
        layer[j][i] = column[k];
        barrier(CLK_LOCAL_MEM_FENCE);
        double r = 0.0, s = 0.0, t = 0.0;
        for (int m = 0; m < N; m++) {
            r += d[i][m] * layer[j][m];
            s += d[j][m] * layer[m][i];
            t += d[k][m] * column[m];
        }
        global const double *g = geometry + element * 6 * POINTS + (k * N + j) * N + i;
        flux_r[j][i] = g[0] * r + g[POINTS] * s + g[2 * POINTS] * t;
        flux_s[j][i] = g[POINTS] * r + g[3 * POINTS] * s + g[4 * POINTS] * t;
        double flux_t = g[2 * POINTS] * r + g[4 * POINTS] * s + g[5 * POINTS] * t;
        barrier(CLK_LOCAL_MEM_FENCE);
        double sum = 0.0;
        for (int m = 0; m < N; m++) {
            sum += d[m][i] * flux_r[j][m] + d[m][j] * flux_s[m][i];
            sums[m] += d[k][m] * flux_t;
        }
        sums[k] += sum;
    }
    for (int k = 0; k < N; k++)
        result[first + k * N * N] = sums[k];
}
