// The partial sums of a dot product: a tree in local memory, with a barrier at each level.
#define THREADS 256

kernel void reduction(global float *sums, global const float *a, global const float *b, int n)
{
    local float partial[THREADS];
    int t = get_local_id(0);
    int i = get_global_id(0);
    partial[t] = i < n ? a[i] * b[i] : 0.0f;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
        if (t < stride)
            partial[t] += partial[t + stride];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (t == 0)
        sums[get_group_id(0)] = partial[0];
}
