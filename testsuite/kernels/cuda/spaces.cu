// Shared, local and constant memory, variables of the module, and generic addresses of them all.

NOINLINE int read_pair(const int *pair)
{
    return pair[0] - 2 * pair[1];
}

// The space is known at each call.
KERNEL generic_arguments(int *out, const int *in)
{
    __shared__ int tile[70];
    int i = thread_index(), n = thread_count(), t = threadIdx.x;
    int own[4] = {i, in[i], t, 7};
    tile[t] = in[i] + 1;
    __syncthreads();
    out[i] = read_pair(in + i);
    out[n + i] = read_pair(tile + t % 69);
    out[2 * n + i] = read_pair(own + t % 3);
}

// Neighbouring lanes hold addresses of different spaces in one register.
KERNEL generic_by_lane(int *out, int *cells)
{
    __shared__ int tile[70];
    int i = thread_index(), n = thread_count(), t = threadIdx.x;
    int own[2] = {100 + i, 200 + i};
    tile[t] = 300 + i;
    __syncthreads();
    int *cell = t % 3 == 0 ? &cells[i] : t % 3 == 1 ? &tile[t] : &own[t % 2];
    int old = *cell;
    __syncthreads();
    *cell = -old;
    __syncthreads();
    out[i] = old;
    out[n + i] = tile[69 - t];
    out[2 * n + i] = own[0] + 2 * own[1];
}

KERNEL local_sort(int *out, const int *in)
{
    int i = thread_index();
    int sorted[9];
    int count = 1 + i % 9;
    for (int k = 0; k < count; k++) {
        int value = in[9 * i + k];
        int at = k;
        for (; at > 0 && sorted[at - 1] > value; at--)
            sorted[at] = sorted[at - 1];
        sorted[at] = value;
    }
    for (int k = 0; k < count; k++)
        out[9 * i + k] = sorted[k];
}

// A local array lives across a barrier, and is read under other types at uniform and varying places.
KERNEL local_bytes(int *out, const int *in, int place)
{
    int i = thread_index(), n = thread_count();
    alignas(8) int words[4] = {in[4 * i], in[4 * i + 1], in[4 * i + 2], in[4 * i + 3]};
    ((unsigned char *)words)[i % 16] = i;
    __syncthreads();
    out[i] = words[place];
    out[n + i] = ((short *)words)[i % 8];
    out[2 * n + i] = ((long long *)words)[i % 2] >> 24;
}

KERNEL transpose(float *out, const float *in, int width, int height)
{
    __shared__ float tile[16][17];
    int x = blockIdx.x * 16 + threadIdx.x, y = blockIdx.y * 16 + threadIdx.y;
    if (x < width && y < height)
        tile[threadIdx.y][threadIdx.x] = in[y * width + x];
    __syncthreads();
    x = blockIdx.y * 16 + threadIdx.x, y = blockIdx.x * 16 + threadIdx.y;
    if (x < height && y < width)
        out[y * height + x] = tile[threadIdx.x][threadIdx.y];
}

// Both names stand for the same dynamic block, which must not overlap the static variables.
extern __shared__ double dynamic_doubles[];
extern __shared__ int dynamic_words[];

KERNEL dynamic_shared(double *out, int first_word)
{
    __shared__ char marks[71];
    __shared__ int leader;
    int i = thread_index(), t = threadIdx.x, mirror = blockDim.x - 1 - t;
    marks[t] = t;
    dynamic_doubles[t] = i + 0.25;
    if (t == 69)
        leader = i;
    __syncthreads();
    dynamic_words[first_word + t] = 1000 * t;
    __syncthreads();
    out[i] = dynamic_doubles[mirror] + dynamic_words[first_word + mirror] + marks[mirror] + leader;
    out[thread_count() + i] = dynamic_words[2 * t + 1];
}

struct Material {
    short kind;
    double density;
};

__constant__ float weights[5] = {0.5f, -2, 3};
__constant__ Material materials[2] = {{-7, 1000.5}, {300, 0.25}};
__device__ int offsets[3] = {10, -20, 30};
__device__ long long large = 0x123456789;
__device__ int mailbox[210];

NOINLINE float read_float(const float *value)
{
    return *value;
}

KERNEL variables(double *out, int place)
{
    int i = thread_index(), n = thread_count();
    mailbox[i] += i;
    __syncthreads();
    out[i] = weights[i % 5] + weights[place];
    out[n + i] = materials[i % 2].density * materials[place].kind;
    out[2 * n + i] = offsets[i % 3] + large;
    out[3 * n + i] = mailbox[i ^ 1];
    out[4 * n + i] = read_float(i % 2 ? &weights[2] : &weights[0]);
}
