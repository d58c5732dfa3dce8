/* ptx2cl run: translates a kernel if it has to, launches it on the user's buffers, and saves or times it. */
#include "cli/arguments.h"
#include "cli/commands.h"
#include "cli/input.h"
#include "cli/messages.h"
#include "cli/run_request.h"
#include "cli/system.h"

#include <stdio.h>
#include <stdlib.h>

/* On a CPU a kernel runs inside this process. */
static const char crash_message[] = ERROR_PREFIX
    "the kernel or the OpenCL driver crashed. Most often the kernel has trapped, or has gone outside "
    "its buffers: check their sizes, the arguments and the grid.\n";

typedef struct Run {
    Arena arena;
    RunRequest request;
    Input input;
    Text translation;
    Ptx2clDevice *device;
    Ptx2clKernel *kernel;
    void **arguments;
    Output *outputs; /* one for each save */
} Run;

static bool read_input(Run *run)
{
    const RunRequest *request = &run->request;
    if (!input_read(request->input, &run->input))
        return false;
    ARRAY_EACH (i, request->saves)
        if (!check_output(request->saves.items[i].path, request->input))
            return false;
    if (run->input.is_module)
        return request->translation.lockstep == IR_LOCKSTEP_AUTO ||
               print_error("--lockstep applies when PTX is translated, and %s is a module", run->input.name);
    CompileOptions options = {.kernels = &request->kernel, .kernel_count = 1, .opencl = request->translation};
    return input_translate(&run->input, &options, &run->translation) == COMPILE_DONE;
}

static bool load_kernel(Run *run)
{
    const Input *input = &run->input;
    const Text *text = input->is_module ? &input->text : &run->translation;
    const char *name =
        input->is_module ? input->name : arena_printf(&run->arena, "the translation of %s", input->name);
    Ptx2clModule *module;
    if (!succeeded(ptx2cl_device_open(run->request.device, &run->device)) ||
        !succeeded(ptx2cl_module_load_text(run->device, name, text_string(text), text->length, &module)))
        return false;
    if (input->is_module)
        return succeeded(ptx2cl_module_kernel(module, run->request.kernel, &run->kernel));
    run->kernel = ptx2cl_module_kernel_at(module, 0);
    return true;
}

static bool load_arguments(Run *run)
{
    RunRequest *request = &run->request;
    unsigned flags = ptx2cl_kernel_info(run->kernel)->address_bits == 32 ? PTX2CL_BELOW_4GIB : 0;
    ARRAY_EACH (i, request->buffers)
        if (!buffer_load(&request->buffers.items[i], run->device, flags, &run->arena))
            return false;
    run->arguments = read_arguments(run->kernel, request->arguments, request->argument_count,
                                    &request->buffers, &run->arena);
    return run->arguments != NULL;
}

/* Keeps the form that ran, so that a timed launch does not try the other first. */
static bool launch_and_wait(Run *run)
{
    Ptx2clLaunch *launch = &run->request.launch;
    return succeeded(ptx2cl_launch(run->kernel, launch, run->arguments, &launch->mapping)) &&
           succeeded(ptx2cl_synchronize(run->device));
}

static bool fetch_outputs(Run *run)
{
    run->outputs = ARENA_ARRAY(&run->arena, Output, run->request.saves.count);
    ARRAY_EACH (i, run->request.saves) {
        const Save *save = &run->request.saves.items[i];
        run->outputs[i].path = save->path;
        if (!buffer_fetch(save->buffer, run->device, &run->outputs[i]))
            return false;
    }
    return true;
}

static int compare_times(const void *left, const void *right)
{
    double difference = *(const double *)left - *(const double *)right;
    return (difference > 0) - (difference < 0);
}

static bool time_launches(Run *run)
{
    size_t count = run->request.repeat_count;
    if (count == 0)
        return true;
    double *times = ARENA_ARRAY(&run->arena, double, count);
    for (size_t i = 0; i < count; i++) {
        double start = system_milliseconds();
        if (!launch_and_wait(run))
            return false;
        times[i] = system_milliseconds() - start;
    }
    qsort(times, count, sizeof *times, compare_times);
    printf("median_ms %.6f\n", (times[(count - 1) / 2] + times[count / 2]) / 2);
    /* If this fails the run has failed, which main reports, and no output may be replaced. */
    return fflush(stdout) == 0;
}

static bool carry_out(Run *run)
{
    if (!read_input(run) || !load_kernel(run) || !load_arguments(run))
        return false;
    system_explain_crashes(crash_message);
    return launch_and_wait(run) && fetch_outputs(run) && time_launches(run) &&
           write_outputs(run->outputs, run->request.saves.count);
}

ExitStatus command_run(char **words)
{
    Run run = {0};
    ExitStatus status = EXIT_USAGE;
    if (read_run_request(words, &run.request, &run.arena))
        status = carry_out(&run) ? EXIT_DONE : EXIT_FAILED;
    for (size_t i = 0; run.outputs && i < run.request.saves.count; i++)
        text_free(&run.outputs[i].contents);
    ptx2cl_device_close(run.device);
    text_free(&run.translation);
    text_free(&run.input.text);
    arena_free(&run.arena);
    return status;
}
