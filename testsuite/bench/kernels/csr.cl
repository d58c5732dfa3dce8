// The product of a sparse matrix in compressed rows and a vector, with one work-item for each row.
kernel void csr(global float *y, global const int *starts, global const int *columns,
                global const float *values, global const float *x, int rows)
{
    int row = get_global_id(0);
    if (row >= rows)
        return;
    float sum = 0.0f;
    int end = starts[row + 1];
    for (int k = starts[row]; k < end; k++)
        sum += values[k] * x[columns[k]];
    y[row] = sum;
}
