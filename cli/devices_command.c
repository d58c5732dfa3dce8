/* ptx2cl devices: lists the OpenCL devices, under the indices that --device takes, and the
 * reference interpreter. */
#include "cli/commands.h"
#include "cli/messages.h"
#include "cli/target.h"

#include <inttypes.h>
#include <stdio.h>

static void print_device(const Ptx2clDeviceInfo *device)
{
    static const char *const kinds[] = {
        [PTX2CL_DEVICE_CPU] = "cpu", [PTX2CL_DEVICE_GPU] = "gpu", [PTX2CL_DEVICE_OTHER] = "other"};
    printf("%zu: %s (%s)\n", device->index, device->name, kinds[device->kind]);
    printf("   %s, driver %s\n", device->platform, device->driver_version);
    printf("   compute units: %u, memory: %" PRIu64 " MiB, largest allocation: %" PRIu64 " MiB\n",
           device->compute_units, device->memory_bytes >> 20, device->max_allocation_bytes >> 20);
    printf("   shared memory: %" PRIu64 " KiB, fp64: %s, 64-bit atomics: %s\n",
           device->local_memory_bytes >> 10, device->has_fp64 ? "yes" : "no",
           device->has_int64_atomics ? "yes" : "no");
}

ExitStatus command_devices(char **words)
{
    if (*words) {
        print_usage_error("devices takes no arguments, but found '%s'", *words);
        return EXIT_USAGE;
    }
    Ptx2clDeviceList *list;
    bool has_devices = succeeded(ptx2cl_device_list_create(&list));
    if (has_devices) {
        for (size_t i = 0; ptx2cl_device_list_at(list, i); i++)
            print_device(ptx2cl_device_list_at(list, i));
        ptx2cl_device_list_free(list);
    }
    puts(REFERENCE_DEVICE ": the PTX interpreter in ptx2cl, which is slow and needs no OpenCL");
    return has_devices ? EXIT_DONE : EXIT_FAILED;
}
