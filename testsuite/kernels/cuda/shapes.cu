// Kernels that run in blocks and grids of any shape.

// Writes the twelve coordinates of each thread, then what the thread at the other end of its block counted.
KERNEL coordinates(int *out)
{
    __shared__ int slots[1024];
    int threads = blockDim.x * blockDim.y * blockDim.z;
    int rank = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    int block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    int n = threads * gridDim.x * gridDim.y * gridDim.z;
    int *own = out + block * threads + rank;
    own[0] = threadIdx.x | threadIdx.y << 11 | threadIdx.z << 22;
    own[n] = blockIdx.x | blockIdx.y << 11 | blockIdx.z << 22;
    own[2 * n] = blockDim.x | blockDim.y << 11 | blockDim.z << 22;
    own[3 * n] = gridDim.x | gridDim.y << 11 | gridDim.z << 22;
    int steps = 0;
    for (unsigned x = threadIdx.x + 3 * threadIdx.y + 5 * threadIdx.z + block; x > 1; x /= 3)
        steps++;
    slots[rank] = steps;
    __syncthreads();
    own[4 * n] = slots[threads - 1 - rank];
}

// No barrier, and rows that are consecutive in memory only as far as the block is wide.
KERNEL interior(int *out, const int *in, const int *by_row, int width, int height, int depth)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y;
    int z = blockIdx.z * blockDim.z + threadIdx.z;
    if (x < 1 || y < 1 || x >= width - 1 || y >= height - 1 || z >= depth)
        return;
    int i = (z * height + y) * width + x;
    out[i] = in[i - 1] + 2 * in[i + 1] + 3 * in[i - width] + 4 * in[i + width] + by_row[y];
}

KERNEL grid_stride(int *out, int n)
{
    for (int i = thread_index(); i < n; i += thread_count())
        out[i] += blockIdx.x;
}
