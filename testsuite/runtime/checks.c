/* Reports failed checks, and sets up devices, modules and memory for the runtime's tests. */
#include "checks.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TEXT_BYTES = 8192 };

_Noreturn void check_failed(const char *file, int line, const char *condition)
{
    fprintf(stderr, "%s:%d: failed: %s\nlatest error: %s\n", file, line, condition, ptx2cl_error_text());
    _Exit(EXIT_FAILURE);
}

bool error_says(const char *words)
{
    return strstr(ptx2cl_error_text(), words) != NULL;
}

Ptx2clDevice *open_device(void)
{
    Ptx2clDevice *device;
    OK(ptx2cl_device_open(NULL, &device));
    return device;
}

Ptx2clDeviceInfo *pretend(Ptx2clDevice *device)
{
    return (Ptx2clDeviceInfo *)ptx2cl_device_info(device);
}

Ptx2clModule *load_kernels(Ptx2clDevice *device)
{
    Ptx2clModule *module;
    OK(ptx2cl_module_load_file(device, KERNELS_PATH, &module));
    return module;
}

Ptx2clKernel *find_kernel(Ptx2clModule *module, const char *name)
{
    Ptx2clKernel *kernel;
    OK(ptx2cl_module_kernel(module, name, &kernel));
    return kernel;
}

Ptx2clStatus load_facts(Ptx2clDevice *device, const char *code, const char *facts, Ptx2clModule **module)
{
    char text[TEXT_BYTES];
    int length = snprintf(text, sizeof text, "%s", code);
    while (*facts && length < TEXT_BYTES) {
        int fact_length = (int)strcspn(facts, ";");
        length += snprintf(text + length, (size_t)(TEXT_BYTES - length), "\n//! %.*s", fact_length, facts);
        facts += fact_length + (facts[fact_length] == ';');
    }
    CHECK(length < TEXT_BYTES);
    return ptx2cl_module_load_text(device, "test.cl", text, (size_t)length, module);
}

Ptx2clKernel *load_kernel(Ptx2clDevice *device, int address_bits, const char *code, const char *facts)
{
    char all[TEXT_BYTES];
    snprintf(all, sizeof all, "module version=1 address_bits=%d;kernel name=k;%s;end", address_bits, facts);
    Ptx2clModule *module;
    OK(load_facts(device, code, all, &module));
    return find_kernel(module, "k");
}

Ptx2clAddress upload(Ptx2clDevice *device, const void *contents, size_t bytes, unsigned flags)
{
    Ptx2clAddress address;
    OK(ptx2cl_allocate(device, bytes, flags, &address));
    OK(ptx2cl_copy_to_device(device, address, contents, bytes));
    return address;
}
