// The Laplacian on hexahedral spectral elements of 8 by 8 by 8 points. A block sweeps one element's layers.
#define N 8
#define POINTS (N * N * N)

KERNEL spectral(double *result, const double *field, const double *geometry, const double *derivative)
{
    __shared__ double d[N][N];
    __shared__ double layer[N][N];
    __shared__ double flux_r[N][N];
    __shared__ double flux_s[N][N];
    int i = threadIdx.x;
    int j = threadIdx.y;
    int element = blockIdx.x;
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
        __syncthreads();
        double r = 0.0, s = 0.0, t = 0.0;
        for (int m = 0; m < N; m++) {
            r += d[i][m] * layer[j][m];
            s += d[j][m] * layer[m][i];
            t += d[k][m] * column[m];
        }
        const double *g = geometry + element * 6 * POINTS + (k * N + j) * N + i;
        flux_r[j][i] = g[0] * r + g[POINTS] * s + g[2 * POINTS] * t;
        flux_s[j][i] = g[POINTS] * r + g[3 * POINTS] * s + g[4 * POINTS] * t;
        double flux_t = g[2 * POINTS] * r + g[4 * POINTS] * s + g[5 * POINTS] * t;
        __syncthreads();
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
