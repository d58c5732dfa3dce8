// The product of a sparse matrix in compressed rows and a vector, with one thread for each row.
KERNEL csr(float *y, const int *starts, const int *columns, const float *values, const float *x, int rows)
{
    int row = blockIdx.x * blockDim.x + threadIdx.x;
    if (row >= rows)
        return;
    float sum = 0.0f;
    int end = starts[row + 1];
    for (int k = starts[row]; k < end; k++)
        sum += values[k] * x[columns[k]];
    y[row] = sum;
}
