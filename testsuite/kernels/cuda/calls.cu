// Recursion, calls through pointers, and initial values that hold addresses. cases/calls.py has the results.

NOINLINE int fibonacci(int n)
{
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

NOINLINE int odd_steps(int n, int trace);

NOINLINE int even_steps(int n, int trace)
{
    return n == 0 ? trace : 3 * odd_steps(n - 1, trace + n) % 1009 + fibonacci(n % 4);
}

NOINLINE int odd_steps(int n, int trace)
{
    return n == 0 ? -trace : even_steps(n - 1, trace ^ n) ^ n;
}

// The call is in a loop, and values of every width outlast it.
NOINLINE double branches(int depth, double weight, long long key)
{
    bool is_odd = key & 1;
    short small = (short)(key * 77);
    double sum = weight;
    for (int i = 0; i < depth; i++) {
        double below = branches(i, weight + 1, key * 3 + i);
        sum += is_odd ? below + small : below - (double)(key >> 30);
    }
    return sum;
}

struct Pair {
    int low, high;
    char tag;
};

NOINLINE Pair swap_down(Pair pair, int n)
{
    if (n == 0)
        return pair;
    Pair inner = swap_down({pair.high + n, pair.low, (char)(pair.tag + 1)}, n - 1);
    return {inner.high + pair.low, inner.low, inner.tag};
}

KERNEL recursion(int *out, const int *in)
{
    int i = thread_index(), n = thread_count(), x = in[i];
    out[i] = fibonacci(x % 7) + 100 * fibonacci(x % 5);
    out[n + i] = x % 2 ? even_steps(x % 13, i) : odd_steps(x % 11, i);
    out[2 * n + i] = (int)branches(x % 4, i, ((long long)x << 30) + i);
    Pair pair = swap_down({i, x, 0}, x % 6);
    out[3 * n + i] = pair.low + 1000 * pair.high + 1000000 * pair.tag;
}

struct Link {
    Link *outer;
    int values[3];
};

// Each call adds to the variables of all the calls that it is inside.
NOINLINE int chain(Link *outer, int n)
{
    Link link = {outer, {n, 2 * n, 3 * n}};
    for (Link *at = outer; at; at = at->outer)
        at->values[n % 3] += n + 1;
    int below = n ? chain(&link, n - 1) : 0;
    return 2 * below + link.values[0] - link.values[1] + 3 * link.values[2];
}

NOINLINE void fill(int *out, int low, int high, int level)
{
    if (low >= high)
        return;
    int middle = (low + high) / 2;
    fill(out, low, middle, level + 1);
    out[middle] = level;
    fill(out, middle + 1, high, level + 1);
}

KERNEL frames(int *out, int *levels, const int *in)
{
    int i = thread_index();
    Link top = {nullptr, {0, 0, 0}};
    out[i] = chain(&top, in[i] % 6);
    out[thread_count() + i] = top.values[in[i] % 3];
    fill(levels + 6 * i, 0, 6, in[i]);
}

// Passes a value to the next thread on the way down, and again on the way up.
NOINLINE int rotate(int *tile, int value, int n)
{
    for (int turn = 0; n && turn < 2; turn++) {
        tile[threadIdx.x] = value + n;
        __syncthreads();
        value = tile[(threadIdx.x + 1) % blockDim.x];
        __syncthreads();
        if (turn == 0)
            value = rotate(tile, value, n - 1);
    }
    return value;
}

KERNEL barriers_in_recursion(int *out, const int *in, int depth)
{
    __shared__ int tile[128];
    out[thread_index()] = rotate(tile, in[thread_index()], depth);
}

typedef int (*Step)(int);

NOINLINE int twice(int x)
{
    return 2 * x;
}

NOINLINE int negated(int x)
{
    return -x;
}

NOINLINE int collatz(int x);

NOINLINE double halved(double x)
{
    return x / 2;
}

__device__ Step steps[3] = {twice, negated, collatz};
__device__ double (*other_signature)(double) = halved;

NOINLINE int collatz(int x)
{
    return x < 3 ? x : 1 + steps[x % 5 ? 2 : 1](x / 2);
}

struct Shape {
    int side;
    virtual __device__ int area() const
    {
        return side;
    }
    virtual __device__ int scaled(int by) const
    {
        return by * area();
    }
};

struct Square : Shape {
    __device__ int area() const override
    {
        return side * side;
    }
};

struct Cube : Square {
    __device__ int scaled(int by) const override
    {
        return side * Square::scaled(by);
    }
};

KERNEL pointers_to_functions(int *out, const int *in)
{
    int i = thread_index(), n = thread_count(), x = in[i];
    out[i] = steps[i % 3](x);
    out[n + i] = (int)other_signature(10 * x) + (steps[i % 3] == negated);
    Shape line;
    Square square;
    Cube cube;
    Shape *shapes[3] = {&line, &square, &cube};
    shapes[x % 3]->side = x;
    out[2 * n + i] = shapes[x % 3]->scaled(i);
    int (Shape::*member)() const = i % 2 ? &Shape::area : nullptr;
    out[3 * n + i] = member ? (shapes[x % 3]->*member)() : -1;
}

struct Node {
    const Node *next;
    const int *value;
};

__device__ int primes[5] = {2, 3, 5, 7, 11};
__constant__ int squares[4] = {0, 1, 4, 9};
__device__ Node tail = {nullptr, &primes[4]};
__device__ Node middle = {&tail, &squares[3]};
__constant__ Node head = {&middle, primes + 1};
__device__ const char *words[2] = {"flood", "fire"};

KERNEL initial_addresses(int *out)
{
    int i = thread_index();
    const Node *node = &head;
    for (int hops = i % 3; hops; hops--)
        node = node->next;
    out[i] = *node->value + 100 * !node->next;
    out[thread_count() + i] = words[i % 2][i % 4];
}
