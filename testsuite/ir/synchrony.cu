// Kernels as people write them. A comment of the form "// NAME: FINDINGS" says what must be found in each.
// A hazard "beyond X Y Z" is absent from every block up to that shape.

#define SHARED(name, size) __shared__ float name[size]
#define TX ((int)threadIdx.x)
#define TY ((int)threadIdx.y)

// The benchmark's kernels that use shared memory.

// matmul: clean
#include "../bench/kernels/matmul.cu"
#undef TILE
// nbody: clean
#include "../bench/kernels/nbody.cu"
// reduction: hazard beyond 1024 1 1
#include "../bench/kernels/reduction.cu"
// histogram: clean
#include "../bench/kernels/histogram.cu"
// spectral: clean
#include "../bench/kernels/spectral.cu"

// Kernels that need no lock-step.

// padded_transpose: hazard beyond 33 8 1024
KERNEL padded_transpose(float *out, const float *in, int n)
{
    __shared__ float tile[32][33];
    for (int j = 0; j < 32; j += 8)
        tile[TY + j][TX] = in[(TY + j) * n + TX];
    __syncthreads();
    for (int j = 0; j < 32; j += 8)
        out[(TY + j) * n + TX] = tile[TX][TY + j];
}

// halo: hazard beyond 16 16 1024
KERNEL halo(float *out, const float *in, int n)
{
    __shared__ float tile[20][20];
    int i = TY * n + TX;
    if (TX < 2) {
        tile[TY + 2][TX] = in[i - 2];
        tile[TY + 2][TX + 18] = in[i + 16];
    }
    if (TY < 2) {
        tile[TY][TX + 2] = in[i - 2 * n];
        tile[TY + 18][TX + 2] = in[i + 16 * n];
    }
    tile[TY + 2][TX + 2] = in[i];
    __syncthreads();
    out[i] = tile[TY + 2][TX] + tile[TY + 2][TX + 4] + tile[TY][TX + 2] + tile[TY + 4][TX + 2];
}

// halo_of_any_width: clean
KERNEL halo_of_any_width(float *out, const float *in, int n)
{
    extern __shared__ float dynamic[];
    int width = blockDim.x + 2, at = (TY + 1) * width + TX + 1, i = TY * n + TX;
    dynamic[at] = in[i];
    if (TX == 0)
        dynamic[at - 1] = in[i - 1];
    if (TX == blockDim.x - 1)
        dynamic[at + 1] = in[i + 1];
    if (TY == 0)
        dynamic[at - width] = in[i - n];
    if (TY == blockDim.y - 1)
        dynamic[at + width] = in[i + n];
    __syncthreads();
    out[i] = dynamic[at - 1] + dynamic[at + 1] + dynamic[at - width] + dynamic[at + width];
}

// flat_index: clean
KERNEL flat_index(float *out, int n)
{
    SHARED(s, 1024);
    int t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    s[t] = out[t];
    __syncthreads();
    for (int stride = n / 2; stride > 0; stride /= 2) {
        if (t < stride)
            s[t] += s[t + stride];
        __syncthreads();
    }
    out[t] = s[0];
}

// modulo_tree: hazard beyond 1024 1 1
KERNEL modulo_tree(float *out)
{
    SHARED(s, 1024);
    s[TX] = out[TX];
    __syncthreads();
    for (unsigned stride = 1; stride < blockDim.x; stride *= 2) {
        if (threadIdx.x % (2 * stride) == 0)
            s[TX] += s[TX + stride];
        __syncthreads();
    }
    out[TX] = s[0];
}

// strided_tree: hazard beyond 1024 1 1
KERNEL strided_tree(float *out)
{
    SHARED(s, 1024);
    s[TX] = out[TX];
    __syncthreads();
    for (unsigned stride = 1; stride < blockDim.x; stride *= 2) {
        int index = 2 * stride * TX;
        if (index < blockDim.x)
            s[index] += s[index + stride];
        __syncthreads();
    }
    out[TX] = s[0];
}

// block_stride_loops: hazard beyond 1024 1 1
KERNEL block_stride_loops(float *out, int n)
{
    SHARED(s, 4096);
    for (int i = TX; i < n; i += blockDim.x)
        s[i] = 0;
    for (int i = TX; i < n; i += blockDim.x)
        s[i] += out[i];
    __syncthreads();
    out[TX] = s[n - TX];
}

// one_thread: hazard beyond 1024 1 1
KERNEL one_thread(float *out, int n)
{
    SHARED(s, 256);
    if (TX == 0) {
        for (int i = 0; i < n; i++)
            s[i] = out[i];
        out[0] = s[n / 2];
    }
}

// bitonic_sort: hazard beyond 1024 1 1
KERNEL bitonic_sort(float *out)
{
    SHARED(s, 256);
    s[TX] = out[TX];
    __syncthreads();
    for (int k = 2; k <= blockDim.x; k *= 2) {
        for (int j = k / 2; j > 0; j /= 2) {
            int other = TX ^ j;
            if (other > TX && (s[TX] > s[other]) == !(TX & k)) {
                float kept = s[TX];
                s[TX] = s[other];
                s[other] = kept;
            }
            __syncthreads();
        }
    }
    out[TX] = s[TX];
}

// Kernels that lean on lock-step.

// warp_reduction: hazard
KERNEL warp_reduction(float *out)
{
    volatile SHARED(s, 64);
    s[TX] = out[TX];
    __syncthreads();
    if (TX < 32)
        for (int stride = 32; stride > 0; stride /= 2)
            s[TX] += s[TX + stride];
    out[TX] = s[0];
}

// shift_in_place: hazard
KERNEL shift_in_place(float *out)
{
    SHARED(s, 257);
    s[TX] = out[TX];
    __syncthreads();
    s[TX] += s[TX + 1];
    __syncthreads();
    out[TX] = s[255 - TX];
}

// warp_scan: hazard
KERNEL warp_scan(float *out, int n)
{
    volatile SHARED(s, 512);
    int at = 2 * TX - (TX & 31) + 32;
    s[at - 32] = 0;
    s[at] = out[TX];
    for (int offset = 1; offset < n; offset *= 2)
        s[at] += s[at - offset];
    out[TX] = s[at];
}

// tagged_histogram: hazard
KERNEL tagged_histogram(unsigned *out)
{
    volatile __shared__ unsigned counts[256];
    unsigned bin = out[TX] & 255, count;
    do {
        count = TX << 27 | ((counts[bin] & 0x07FFFFFF) + 1);
        counts[bin] = count;
    } while (counts[bin] != count);
    __syncthreads();
    out[TX] = counts[TX];
}

// missing_second_barrier: hazard
KERNEL missing_second_barrier(float *out, int n)
{
    SHARED(s, 33);
#pragma unroll 1
    for (int i = 0; i < n; i++) {
        s[TX] = out[i];
        __syncthreads();
        out[i] = s[TX + 1];
    }
}

// broadcast: hazard
KERNEL broadcast(float *out)
{
    volatile SHARED(s, 32);
    if (TX % 32 == 0)
        s[TX / 32] = out[TX];
    out[TX] = s[TX / 32];
}

// volatile_global: hazard
KERNEL volatile_global(volatile float *out)
{
    out[TX] = out[TX + 1];
}

// Barriers.

// barrier_in_branch: divergent barrier
KERNEL barrier_in_branch(float *out)
{
    if (TX < 64) {
        out[TX] = 1;
        __syncthreads();
    }
    out[TX + 64] = 2;
}

// uneven_trips: divergent barrier
KERNEL uneven_trips(float *out, int n)
{
#pragma unroll 1
    for (int i = TX; i < n; i += 64) {
        out[i] = 1;
        __syncthreads();
    }
    out[TX] = 2;
}

// early_exit: barrier after exit
KERNEL early_exit(float *out, int n)
{
    if (TX >= n)
        return;
    out[TX] = 1;
    __syncthreads();
    out[TX + 64] = 2;
}

// shared_decision: clean
KERNEL shared_decision(float *out)
{
    __shared__ int goes_on;
    if (TX == 0)
        goes_on = out[0] > 0;
    __syncthreads();
    if (goes_on) {
        out[TX] = 1;
        __syncthreads();
    }
    out[TX + 64] = 2;
}

// Loops that read what other threads write.

// polled_flag: wait
KERNEL polled_flag(volatile int *flag, float *out)
{
    while (!*flag)
        continue;
    out[TX] = 1;
}

// poll_with_time_limit: wait
KERNEL poll_with_time_limit(volatile int *flag, float *out)
{
    int tries = 0;
    while (!*flag)
        if (++tries > 100000)
            return;
    out[TX] = tries;
}

// spin_lock: wait
KERNEL spin_lock(int *lock, float *out)
{
    for (bool is_done = false; !is_done;) {
        if (atomicCAS(lock, 0, 1) == 0) {
            out[0]++;
            is_done = true;
            atomicExch(lock, 0);
        }
    }
}

// semaphore: wait
KERNEL semaphore(int *count)
{
    while (atomicAdd(count, -1) <= 0)
        atomicAdd(count, 1);
}

// filling_a_buffer: clean
KERNEL filling_a_buffer(int *used, int *buffer)
{
    for (;;) {
        int place = atomicAdd(used, 1);
        if (place % 7 == 6)
            *used = 4096;
        if (place >= 4096)
            return;
        buffer[place] = TX;
    }
}

// update_by_swapping: clean
KERNEL update_by_swapping(int *total)
{
    int seen = *total, expected;
    do {
        expected = seen;
        seen = atomicCAS(total, expected, expected * 3 + TX);
    } while (seen != expected);
}

// work_queue: clean
KERNEL work_queue(int *next, float *out, int n)
{
    for (int i; (i = atomicAdd(next, 1)) < n;)
        out[i] = 1;
}

// hash_insertion: clean
KERNEL hash_insertion(int *table, int mask)
{
    for (int slot = TX & mask; atomicCAS(&table[slot], 0, TX + 1) != 0;)
        slot = (slot + 1) & mask;
}

// search_cut_short: clean
KERNEL search_cut_short(volatile int *found, const int *keys, int *out, int n)
{
    for (int i = TX; i < n; i += 64) {
        if (*found)
            break;
        out[i] = keys[i];
    }
}
