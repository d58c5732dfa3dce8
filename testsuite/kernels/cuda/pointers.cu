// Pointers: those that can be traced to one parameter, those that cannot, and those that alias.

struct Model {
    char kind;
    float *out;
    short offset;
    const float *depth;
    float scale;
    const float *layers[3];
    int weights[4];
};

KERNEL struct_fields(int first, Model model)
{
    int i = thread_index();
    model.out[i] = model.depth[i + model.offset] * model.scale + model.layers[2][i] + model.kind + first;
}

// The fields are chosen at run time, by each thread and by the whole grid.
KERNEL indexed_fields(int layer, Model model)
{
    int i = thread_index();
    model.out[i] = model.layers[i % 3][i] * model.weights[i % 4] + model.layers[layer][i];
}

KERNEL walking(int *out, const int *begin, const int *end)
{
    int i = thread_index(), n = thread_count();
    int sum = 0;
    const int *at = begin + i;
    for (; at < end && *at > -80; at += 7)
        sum += *at;
    out[i] = sum;
    out[n + i] = at - begin;
    out[2 * n + i] = (unsigned long)(begin + i) & 255;
    out[3 * n + i] = *(const int *)((unsigned long)(begin + i) & ~15UL);
}

// None of the three inputs points into its allocation.
KERNEL outside(int *out, const int *one_past, const int *beyond, const int *null, int distance)
{
    int i = thread_index(), n = thread_count();
    out[i] = one_past[-1 - i];
    out[n + i] = beyond[i - distance];
    out[2 * n + i] = null ? null[i] : -1;
}

// As Fortran passes an array whose first index is `first`.
KERNEL biased(int *out, const int *in, int first)
{
    int i = first + thread_index();
    out[i] = in[i] + 1;
}

KERNEL chosen_buffer(int *even, int *odd, const int *low, const int *high, int flag)
{
    int i = thread_index();
    const int *by_lane = i % 3 ? low + 1 : high;
    const int *by_grid = flag ? low : high;
    int *target = by_lane[i] % 2 ? odd : even;
    target[i] = by_lane[i] + by_grid[i];
}

KERNEL swapped_buffers(int *from, int *to, int steps)
{
    int i = thread_index();
    int mirror = blockIdx.x * blockDim.x + blockDim.x - 1 - threadIdx.x;
    for (int step = 0; step < steps; step++) {
        to[i] = from[i] + 2 * from[mirror];
        __syncthreads();
        int *old = from;
        from = to;
        to = old;
    }
}

struct Node {
    Node *next;
    const int *value;
};

// Each block links its nodes, then each thread follows the list from its own. The last node has no value.
KERNEL linked_list(int *out, Node *nodes, const int *low, const int *high)
{
    int i = thread_index(), t = threadIdx.x;
    bool is_last = t + 9 >= blockDim.x;
    nodes[i].next = is_last ? nullptr : &nodes[i + 9];
    nodes[i].value = is_last ? nullptr : t % 2 ? low + i : high + i;
    __syncthreads();
    int sum = 0;
    for (const Node *node = &nodes[i]; node; node = node->next)
        sum += node->value ? *node->value : 1000;
    out[i] = sum;
}

KERNEL pointers_in_shared(short *low, short *high)
{
    __shared__ short *targets[70];
    int i = thread_index(), t = threadIdx.x;
    targets[t] = t % 2 ? low + i : high + i;
    __syncthreads();
    *targets[69 - t] += t;
}

KERNEL passed_twice(int *first, int *second, int *out)
{
    int i = thread_index();
    int before = first[i];
    second[i] = before + 1;
    first[i] *= 3;
    second[i] += 5;
    out[i] = first[i] - before;
}

// All five parameters are one buffer, of which each thread owns 8 bytes.
KERNEL several_types(float *floats, unsigned *words, unsigned char *bytes, unsigned short *halves,
                     unsigned long long *longs, unsigned *out)
{
    int i = thread_index(), n = thread_count();
    words[2 * i] = 1;
    floats[2 * i] = i;
    out[i] = words[2 * i];
    bytes[8 * i + 3] ^= 0x80;
    out[n + i] = floats[2 * i] == -i;
    longs[i] += 0x100000001;
    halves[4 * i + 3] = i;
    out[2 * n + i] = words[2 * i + 1];
}

KERNEL one_pointer_two_types(float *floats, int *out)
{
    int i = thread_index();
    float before = floats[i];
    ((int *)floats)[i] += 1 << 23;
    out[i] = floats[i] - before;
    ((unsigned char *)floats)[4 * i] = 1;
}
