// Kernels that print and stop. test_log.py says what each must report.

extern "C" __device__ int printf(const char *, ...);
extern "C" __device__ int vprintf(const char *, const char *);
extern "C" __device__ void __assertfail(const char *, const char *, unsigned, const char *, __SIZE_TYPE__);

#define assert(condition) \
    ((condition) ? (void)0 : __assertfail(#condition, __FILE_NAME__, __LINE__, __PRETTY_FUNCTION__, 1))

__device__ char name[8] = "tsunami";

KERNEL conversions(int one)
{
    printf("plain, 100%%\n");
    printf("%d %5i|%-5d|%+d % d %05d %.3d %u\n", -one, 42, 42, 7, 7, -42, 5, -one);
    printf("%x %#X %#o %hd %hhu %c|%-3c|\n", 255, 255, 8, 65535, 257, 'a', 'b');
    printf("%d %lld %d %llx %ld %zu\n", one, -5000000000ll, 2, 0x123456789abull, -3l, sizeof(int));
    printf("%d %f %.2e %g %10.3f|%-8.1f|%G %a\n", one, 1.5f * one, 12345.678, 0.0001, 3.14159, 2.25, 1e-10,
           1.0);
    printf("%s|%9s|%-9s|%.3s|%s\n", "literal", name, name, name, (char *)nullptr);
    printf("%*d|%*d|%.*f %p %p\n", 4, one, -4, one, 2, 0.125, (void *)0x1234, nullptr);
    int count = printf("%d %*d %s\n", one, 2, 3, "counted");
    printf("%d\n", count);
}

__device__ char late[32];

// The format is known only on the device.
KERNEL chosen_format(int one)
{
    const char *format = threadIdx.x % 2 ? "odd %03d %.2f %llx %s\n" : "even %d %.1f %lld%%\n";
    int count = printf(format, threadIdx.x, 0.5 * one, 1ll << 40, name);
    if (threadIdx.x < 2)
        printf("took %d\n", count);
    if (threadIdx.x == 0) {
        for (int i = 0; i < 7; i++)
            late[i] = "%c %ld\n"[i];
        printf(late, 'z', -9l * one);
        printf("null gives %d\n", vprintf(one ? nullptr : late, nullptr));
    }
}

#pragma clang diagnostic ignored "-Wformat"

KERNEL bad_formats(int one)
{
    __shared__ char hidden[4];
    hidden[one] = 0;
    printf("%n %y %1$d %d|%s|%s|%", 7, hidden, (char *)64);
    printf("\n%d %s %f\n");
}

NOINLINE void count_down(int n)
{
    if (n > 0)
        count_down(n - 1);
    printf("block %d thread %d step %d\n", blockIdx.x, threadIdx.x, n);
}

KERNEL in_order(int steps)
{
    count_down(threadIdx.x % steps);
}

// Prints `lines` long records, and then traps if asked to.
KERNEL flood(int lines, int traps)
{
    for (int i = 0; i < lines; i++)
        printf("%d%.0s%.0s%.0s%.0s%.0s%.0s%.0s\n", i, name, name, name, name, name, name, name);
    if (traps)
        __builtin_trap();
}

static __device__ bool is_culprit(int x)
{
    return blockIdx.x == 1 && blockIdx.y == 2 && blockIdx.z == 1 && threadIdx.x == x && threadIdx.y == 1 &&
           threadIdx.z == 2;
}

NOINLINE int endless(int *out, int n)
{
    return n == *out ? 0 : 3 * endless(out, n + 1) ^ n;
}

NOINLINE int with_one(int x)
{
    return x;
}

NOINLINE int with_two(int x, int y)
{
    return x + y;
}

__device__ void *functions[3] = {(void *)with_one, (void *)with_two, nullptr};

// One thread stops for the reason that `way` chooses. With 0, none does.
KERNEL stops(int *out, int way)
{
    int depth = way - 2;
    if (!is_culprit(3))
        return;
    printf("before\n");
    if (way == 1)
        __builtin_trap();
    assert(depth != 0 && "dry cell");
    if (way == 3)
        out[1] = endless(out, 1);
    out[2] = ((int (*)(int))functions[way < 4 ? 0 : way - 3])(77);
    printf("after\n");
}
