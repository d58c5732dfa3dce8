/* Times the thread form and the block form of each kernel against hand-written OpenCL.
 *
 * The three versions take turns in one process on one device, so that a noisy machine slows them alike.
 * The first launch of each builds it and is not timed; its results must match the hand-written kernel's.
 */
#include "fail.h"
#include "version.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { HAND_WRITTEN, THREAD_FORM, BLOCK_FORM, VERSION_COUNT };
enum { MIN_ROUNDS = 5, MAX_ROUNDS = 101, MILLISECONDS_PER_KERNEL = 3000, EXIT_USAGE = 2 };

static const char *const version_names[VERSION_COUNT] = {"hand-written", "thread form", "block form"};

/* As a fraction of a buffer's largest value: the versions may differ in which products they fuse. */
static const double tolerances[] = {[ELEMENT_INT] = 0, [ELEMENT_FLOAT] = 2e-5, [ELEMENT_DOUBLE] = 1e-13};

typedef struct Options {
    const char *device, *modules;
    bool only_checks;
    bool is_named[BENCHMARK_COUNT];
    int named_count;
} Options;

static _Noreturn void exit_with_usage(void)
{
    fputs("usage: bench [--check] [--device SPEC] [--modules FOLDER] [KERNEL]...\n"
          "  --check    compare results at small sizes, and time nothing\n"
          "  --device   an index, cpu, gpu, or part of a name\n"
          "  --modules  where KERNEL.cl is; by default " MODULE_FOLDER "\n"
          "kernels:",
          stderr);
    for (int i = 0; i < BENCHMARK_COUNT; i++)
        fprintf(stderr, " %s", benchmarks[i].name);
    fputc('\n', stderr);
    exit(EXIT_USAGE);
}

static int find_benchmark(const char *name)
{
    for (int i = 0; i < BENCHMARK_COUNT; i++)
        if (strcmp(benchmarks[i].name, name) == 0)
            return i;
    exit_with_usage();
}

static Options parse_options(int count, char **words)
{
    Options options = {.modules = MODULE_FOLDER};
    for (int i = 1; i < count; i++) {
        if (strcmp(words[i], "--check") == 0) {
            options.only_checks = true;
        } else if (strcmp(words[i], "--device") == 0 && i + 1 < count) {
            options.device = words[++i];
        } else if (strcmp(words[i], "--modules") == 0 && i + 1 < count) {
            options.modules = words[++i];
        } else {
            options.is_named[find_benchmark(words[i])] = true;
            options.named_count++;
        }
    }
    return options;
}

/* The caller frees the result. */
static char *kernel_path(const char *folder, const char *kernel)
{
    size_t bytes = strlen(folder) + strlen(kernel) + sizeof "/.cl";
    char *path = allocate_or_fail(bytes);
    snprintf(path, bytes, "%s/%s.cl", folder, kernel);
    return path;
}

static bool outputs_agree(const char *kernel, const Version *versions, const Argument *output, size_t index)
{
    void *expected = allocate_or_fail(output->bytes);
    void *actual = allocate_or_fail(output->bytes);
    versions[HAND_WRITTEN].read(versions[HAND_WRITTEN].state, index, expected);
    double largest = 0;
    for (size_t i = 0; i < output->count; i++)
        largest = fmax(largest, fabs(element_at(output, expected, i)));
    if (largest == 0 || isinf(largest))
        fail(kernel, "the hand-written kernel's results are all zero or overflow");

    bool agree = true;
    for (int form = THREAD_FORM; form < VERSION_COUNT; form++) {
        versions[form].read(versions[form].state, index, actual);
        for (size_t i = 0; i < output->count; i++) {
            double due = element_at(output, expected, i);
            double found = element_at(output, actual, i);
            if (!(fabs(found - due) <= tolerances[output->element] * largest)) {
                fprintf(stderr, "bench: %s, %s: element %zu of argument %zu is %.17g, not %.17g\n", kernel,
                        version_names[form], i, index, found, due);
                agree = false;
                break;
            }
        }
    }
    free(expected);
    free(actual);
    return agree;
}

static double timed_run(const Version *version)
{
    struct timespec start, end;
    timespec_get(&start, TIME_UTC);
    version->run(version->state);
    timespec_get(&end, TIME_UTC);
    return difftime(end.tv_sec, start.tv_sec) * 1e3 + (double)(end.tv_nsec - start.tv_nsec) / 1e6;
}

static int compare_doubles(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

/* Each round starts with another version, so that none always follows the same one. */
static void measure(const Version *versions, double medians[VERSION_COUNT])
{
    double times[VERSION_COUNT][MAX_ROUNDS];
    double spent = 0;
    size_t rounds = 0;
    for (; rounds < MIN_ROUNDS || (rounds < MAX_ROUNDS && spent < MILLISECONDS_PER_KERNEL); rounds++) {
        for (size_t turn = 0; turn < VERSION_COUNT; turn++) {
            size_t version = (rounds + turn) % VERSION_COUNT;
            times[version][rounds] = timed_run(&versions[version]);
            spent += times[version][rounds];
        }
    }
    for (int version = 0; version < VERSION_COUNT; version++) {
        qsort(times[version], rounds, sizeof(double), compare_doubles);
        medians[version] = (times[version][(rounds - 1) / 2] + times[version][rounds / 2]) / 2;
    }
}

/* Returns whether the results agree. Only then are there timings. */
static bool run_benchmark(Ptx2clDevice *device, const Benchmark *benchmark, const Options *options,
                          double medians[VERSION_COUNT])
{
    const char *name = benchmark->name;
    Workload workload = {0};
    benchmark->prepare(&workload, options->only_checks);
    char *baseline = kernel_path(BASELINE_FOLDER, name);
    char *module = kernel_path(options->modules, name);
    Version versions[VERSION_COUNT] = {
        [HAND_WRITTEN] = baseline_open(device, baseline, name, &workload),
        [THREAD_FORM] = translated_open(device, module, name, &workload, PTX2CL_MAPPING_THREAD),
        [BLOCK_FORM] = translated_open(device, module, name, &workload, PTX2CL_MAPPING_BLOCK),
    };
    free(baseline);
    free(module);

    for (int version = 0; version < VERSION_COUNT; version++)
        versions[version].run(versions[version].state);
    bool agree = true;
    for (size_t i = 0; i < workload.argument_count; i++)
        if (workload.arguments[i].role == ROLE_OUTPUT)
            agree &= outputs_agree(name, versions, &workload.arguments[i], i);
    if (agree && !options->only_checks)
        measure(versions, medians);

    for (int version = 0; version < VERSION_COUNT; version++)
        versions[version].close(versions[version].state);
    workload_free(&workload);
    return agree;
}

int main(int argc, char **argv)
{
    Options options = parse_options(argc, argv);
    Ptx2clDevice *device;
    if (ptx2cl_device_open(options.device, &device) != PTX2CL_OK)
        fail("device", ptx2cl_error_text());
    const Ptx2clDeviceInfo *info = ptx2cl_device_info(device);
    printf("%s, %s %s, %u compute units\n", info->name, info->platform, info->driver_version,
           (unsigned)info->compute_units);
    if (!options.only_checks)
        printf("%-14s %10s %10s %10s %16s %16s\n", "kernel", "OpenCL ms", "thread ms", "block ms",
               "thread speed-up", "block speed-up");

    double thread_product = 1, block_product = 1;
    int timed_count = 0;
    bool all_agree = true;
    for (int i = 0; i < BENCHMARK_COUNT; i++) {
        if (options.named_count && !options.is_named[i])
            continue;
        fflush(stdout);
        double medians[VERSION_COUNT] = {0};
        bool agree = run_benchmark(device, &benchmarks[i], &options, medians);
        all_agree &= agree;
        if (!agree || options.only_checks) {
            printf("%-14s results %s\n", benchmarks[i].name, agree ? "agree" : "DIFFER");
            continue;
        }
        double thread = medians[HAND_WRITTEN] / medians[THREAD_FORM];
        double block = medians[HAND_WRITTEN] / medians[BLOCK_FORM];
        printf("%-14s %10.2f %10.2f %10.2f %16.2f %16.2f\n", benchmarks[i].name, medians[HAND_WRITTEN],
               medians[THREAD_FORM], medians[BLOCK_FORM], thread, block);
        thread_product *= thread;
        block_product *= block;
        timed_count++;
    }
    if (all_agree && timed_count)
        printf("%-47s %16.2f %16.2f\n", "geometric mean", pow(thread_product, 1.0 / timed_count),
               pow(block_product, 1.0 / timed_count));
    ptx2cl_device_close(device);
    return all_agree ? EXIT_SUCCESS : EXIT_FAILURE;
}
