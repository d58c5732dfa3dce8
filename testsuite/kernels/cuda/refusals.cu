// Kernels that neither form can run faithfully.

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

KERNEL polled_flag(int *out)
{
    volatile int *flag = out;
    if (threadIdx.x == 69)
        *flag = 1;
    while (*flag != 1) {
    }
    out[1 + thread_index()] = 1;
}

KERNEL spin_lock(int *out)
{
    while (atomicCAS(&out[0], 0, 1) != 0) {
    }
    out[1]++;
    atomicExch(&out[0], 0);
}
