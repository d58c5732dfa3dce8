/* Several threads allocate, launch one kernel and fail on one device at once. */
#include "checks.h"

#include <pthread.h>
#include <stdio.h>

typedef struct Worker {
    pthread_t thread;
    Ptx2clDevice *device;
    Ptx2clKernel *scale;
    int number;
} Worker;

static void *work(void *context)
{
    const Worker *worker = context;
    Ptx2clLaunch launch = {.grid = {1, 1, 1}, .block = {32, 1, 1}};
    char own_error[40];
    snprintf(own_error, sizeof own_error, "cannot free 0x%d:", worker->number);
    for (int round = 0; round < 300; round++) {
        float value = (float)round, factor = (float)worker->number;
        int32_t count = 1;
        Ptx2clAddress x = upload(worker->device, &value, sizeof value, 0);
        OK(ptx2cl_launch(worker->scale, &launch, (void *[]){&x, &count, &factor}, NULL));
        CHECK(ptx2cl_free(worker->device, (Ptx2clAddress)worker->number) == PTX2CL_ERROR_ARGUMENT);
        OK(ptx2cl_copy_to_host(worker->device, &value, x, sizeof value));
        CHECK(value == (float)(round * worker->number) && error_says(own_error));
        OK(ptx2cl_free(worker->device, x));
    }
    return NULL;
}

int main(void)
{
    Ptx2clDevice *device = open_device();
    Ptx2clKernel *scale = find_kernel(load_kernels(device), "scale");
    Worker workers[4];
    for (size_t i = 0; i < COUNT_OF(workers); i++) {
        workers[i] = (Worker){.device = device, .scale = scale, .number = (int)i + 1};
        CHECK(pthread_create(&workers[i].thread, NULL, work, &workers[i]) == 0);
    }
    for (size_t i = 0; i < COUNT_OF(workers); i++)
        CHECK(pthread_join(workers[i].thread, NULL) == 0);
    ptx2cl_device_close(device);
    return 0;
}
