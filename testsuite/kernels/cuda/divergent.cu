// Barriers that the threads of a block do not all reach together.

KERNEL barrier_in_branch(int *out)
{
    __shared__ int slots[70];
    int t = threadIdx.x, value = 0;
    slots[t] = t;
    if (t < 32) {
        __syncthreads();
        value = slots[31 - t];
    }
    __syncthreads();
    out[thread_index()] = value;
}

KERNEL barrier_in_loop(int *out)
{
    int i = thread_index();
    for (int round = 0; round < threadIdx.x / 32; round++) {
        out[i] += round;
        __syncthreads();
    }
    out[i] *= 3;
}

KERNEL producer_and_consumer(int *out)
{
    __shared__ int slots[70];
    int t = threadIdx.x;
    if (t < 32) {
        __syncthreads();
        out[thread_index()] = slots[t + 32];
    } else {
        slots[t] = t;
        __syncthreads();
    }
}

KERNEL consumer_and_producer(int *out)
{
    __shared__ int slots[70];
    int t = threadIdx.x;
    if (t >= 32) {
        __syncthreads();
        out[thread_index()] = slots[t % 32];
    } else {
        slots[t] = 5 * t;
        __syncthreads();
    }
}

// The last warp is split: its idle lanes wait at the join, and see what the others stored after the barrier.
KERNEL split_warp(int *out, int active)
{
    __shared__ int slots[70];
    int t = threadIdx.y * blockDim.x + threadIdx.x, kept = 3 * t;
    slots[t] = t;
    if (t < active) {
        for (int round = 0; round < active - 64; round++) {
            __syncthreads();
            kept += slots[active - 1 - t];
            __syncthreads();
            slots[t] += 100;
        }
    }
    __syncthreads();
    out[blockIdx.x * 70 + t] = kept + slots[69 - t];
}
