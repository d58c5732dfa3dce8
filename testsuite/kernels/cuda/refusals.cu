// Kernels that neither form can run faithfully.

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
