/* An allocation that a 32-bit index cannot span. Only its last bytes are touched. */
#include "checks.h"

#include <stdio.h>

#define GIB (UINT64_C(1) << 30)

static const char code[] = "kernel void t(global uchar *slab, long at, long i) { slab[at + i] = 1; }\n"
                           "kernel void b(global uchar *slab, long at, long i, uint x, uint n)"
                           "{ slab[at + (int)i] = 2; }";

static Ptx2clKernel *load(Ptx2clDevice *device, int address_bits, int scale)
{
    char facts[400];
    snprintf(facts, sizeof facts,
             "parameter name=x type=pointer offset=0 size=%d;parameter name=i type=int offset=8 size=8;"
             "argument kind=buffer offset=0 scale=%d;argument kind=value offset=8 size=8;"
             "thread function=t;block function=b",
             address_bits / 8, scale);
    return load_kernel(device, address_bits, code, facts);
}

static Ptx2clStatus poke(Ptx2clKernel *kernel, Ptx2clMapping mapping, Ptx2clAddress pointer, uint64_t index)
{
    Ptx2clLaunch launch = {.grid = {1, 1, 1}, .block = {1, 1, 1}, .mapping = mapping};
    return ptx2cl_launch(kernel, &launch, (void *[]){&pointer, &index}, NULL);
}

static uint8_t peek(Ptx2clDevice *device, Ptx2clAddress address)
{
    uint8_t byte;
    OK(ptx2cl_copy_to_host(device, &byte, address, 1));
    return byte;
}

int main(void)
{
    const uint64_t bytes = 2 * GIB + 4096, last = bytes - 1;
    Ptx2clDevice *device = open_device();
    if (ptx2cl_device_info(device)->max_allocation_bytes < bytes) {
        puts("Skipping: the device cannot allocate more than 2 GiB at once");
        ptx2cl_device_close(device);
        return EXIT_SKIPPED;
    }
    Ptx2clAddress x, more;
    OK(ptx2cl_allocate(device, bytes, PTX2CL_BELOW_4GIB, &x));
    FAILS(ptx2cl_allocate(device, 2 * GIB, PTX2CL_BELOW_4GIB, &more), MEMORY, "cannot allocate");

    Ptx2clKernel *by_bytes = load(device, 64, 1);
    FAILS(poke(by_bytes, PTX2CL_MAPPING_BLOCK, x, last), LAUNCH, "parameter 1 (x): its allocation extends");
    FAILS(poke(by_bytes, PTX2CL_MAPPING_BLOCK, x + bytes, 0), LAUNCH, "32-bit index");
    FAILS(poke(by_bytes, PTX2CL_MAPPING_BLOCK, x - 4, 4), LAUNCH, "32-bit index");
    OK(poke(by_bytes, PTX2CL_MAPPING_AUTO, x, last));
    CHECK(peek(device, x + last) == 1);
    OK(poke(by_bytes, PTX2CL_MAPPING_BLOCK, x + GIB, last - GIB));
    CHECK(peek(device, x + last) == 2);

    OK(poke(load(device, 64, 2), PTX2CL_MAPPING_BLOCK, x, 0));
    FAILS(poke(load(device, 32, 1), PTX2CL_MAPPING_THREAD, x, 0), LAUNCH, "32-bit index");
    ptx2cl_device_close(device);
    return 0;
}
