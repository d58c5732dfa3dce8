/* A user's program: scales four floats with the module that its argument names. */
#include <ptx2cl.h>
#include <stdio.h>

int main(int count, char **words)
{
    float values[4] = {1, 2, 3, 4}, factor = 0.5f;
    int length = 4;
    Ptx2clDevice *device = NULL;
    Ptx2clModule *module;
    Ptx2clKernel *kernel;
    Ptx2clAddress x;
    Ptx2clLaunch launch = {.grid = {1, 1, 1}, .block = {32, 1, 1}};

    bool has_failed = count != 2 || ptx2cl_device_open(NULL, &device) ||
                      ptx2cl_module_load_file(device, words[1], &module) ||
                      ptx2cl_module_kernel(module, "scale", &kernel) ||
                      ptx2cl_allocate(device, sizeof values, 0, &x) ||
                      ptx2cl_copy_to_device(device, x, values, sizeof values) ||
                      ptx2cl_launch(kernel, &launch, (void *[]){&x, &length, &factor}, NULL) ||
                      ptx2cl_copy_to_host(device, values, x, sizeof values);
    if (has_failed)
        fprintf(stderr, "%s\n", ptx2cl_error_text());
    ptx2cl_device_close(device);
    return has_failed || values[0] != 0.5f || values[3] != 2;
}
