// A histogram of values in [0, 1): each group counts in local memory, then adds its counts to the total.
#define BINS 256

kernel void histogram(global int *totals, global const float *values, int n)
{
    local int counts[BINS];
    int t = get_local_id(0);
    counts[t] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    int step = get_global_size(0);
    for (int i = get_global_id(0); i < n; i += step)
        atomic_add(&counts[(int)(values[i] * BINS)], 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&totals[t], counts[t]);
}
