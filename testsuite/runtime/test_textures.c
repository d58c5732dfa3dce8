/* Binding references and making objects. kernels/cases/textures.py tests the sampling. */
#include "checks.h"

/* Stores the first texel, the four words, and the modes that it was built for. */
static const char code[] =
    "kernel void show(global char *slab, long offset, global char *texels, long distance, uint4 words)\n"
    "{\n"
    "    global uint *out = (global uint *)(slab + offset);\n"
    "    out[0] = *(global uint *)(texels + distance);\n"
    "    vstore4(words, 0, out + 1);\n"
    "    out[5] = PTX2CL_TEXTURE_MODES;\n"
    "}\n";
static const char facts[] =
    "module version=1 address_bits=64;symbol name=plain space=global size=24 align=8;"
    "symbol name=bed space=texture size=24 align=8;kernel name=show;"
    "parameter name=out type=pointer offset=0 size=8;argument kind=buffer offset=0 scale=4;"
    "argument kind=texture name=bed;thread function=show;end";

static Ptx2clStatus show(Ptx2clModule *module, Ptx2clAddress out)
{
    Ptx2clLaunch launch = {.grid = {1, 1, 1}, .block = {1, 1, 1}, .mapping = PTX2CL_MAPPING_THREAD};
    return ptx2cl_launch(find_kernel(module, "show"), &launch, (void *[]){&out}, NULL);
}

static void check_shown(Ptx2clDevice *device, Ptx2clModule *module, Ptx2clAddress out,
                        const uint32_t *expected)
{
    uint32_t shown[6];
    OK(show(module, out));
    OK(ptx2cl_copy_to_host(device, shown, out, sizeof shown));
    for (size_t i = 0; i < COUNT_OF(shown); i++)
        CHECK(shown[i] == expected[i]);
}

static void test_bad_views(Ptx2clDevice *device, Ptx2clModule *module, Ptx2clTexture good)
{
    Ptx2clTexture bad;
    uint64_t object;
#define REFUSED(change, words)                                               \
    bad = good, (change);                                                    \
    FAILS(ptx2cl_module_bind_texture(module, "bed", &bad), ARGUMENT, words); \
    FAILS(ptx2cl_texture_create(device, &bad, &object), ARGUMENT, words)
    REFUSED(bad.channels = 3, "1, 2 or 4 channels");
    REFUSED(bad.channel_bits = 8, "16 or 32 bits");
    REFUSED(bad.width = 0, "the width");
    REFUSED(bad.height = 65536, "at most 65535");
    REFUSED(bad.height = 4, "texels take 64 bytes");
    REFUSED(bad.row_bytes = 12, "does not fit");
    REFUSED(bad.address += 2, "aligned");
    REFUSED(bad.address = 0, "in no allocation");
    REFUSED((bad.kind = PTX2CL_CHANNEL_SIGNED, bad.is_filtered = true), "linear filtering needs floats");
#undef REFUSED
    FAILS(ptx2cl_module_bind_texture(module, "plain", &good), NOT_FOUND, "bed");
}

int main(void)
{
    Ptx2clDevice *device = open_device();
    Ptx2clModule *module;
    OK(load_facts(device, code, facts, &module));
    const uint32_t texels[12] = {10, 11};
    Ptx2clAddress data = upload(device, texels, sizeof texels, 0),
                  out = upload(device, texels, sizeof texels, 0);
    Ptx2clTexture view = {.address = data, .width = 4, .height = 3, .channel_bits = 32, .channels = 1};
    FAILS(show(module, out), ARGUMENT, "texture bed: it is not bound");

    OK(ptx2cl_module_bind_texture(module, "bed", &view));
    test_bad_views(device, module, view);
    check_shown(device, module, out, (uint32_t[]){10, 4, 3, 16, 0x18, 0x18});

    /* Other modes need another build. */
    Ptx2clTexture other = {data + 4, 1,    2,   2, 8, PTX2CL_CHANNEL_UNSIGNED, 16, 2, {PTX2CL_ADDRESS_BORDER},
                           true,     true, true};
    OK(ptx2cl_module_bind_texture(module, "bed", &other));
    check_shown(device, module, out, (uint32_t[]){11, 1, 0x20002, 8, 0xFA6, 0xFA6});

    uint64_t object;
    OK(ptx2cl_texture_create(device, &view, &object));
    OK(ptx2cl_free(device, object));
    OK(ptx2cl_free(device, data));
    FAILS(show(module, out), ARGUMENT, "texture bed: the address");
    OK(ptx2cl_module_bind_texture(module, "bed", NULL));
    FAILS(show(module, out), ARGUMENT, "not bound");
    ptx2cl_device_close(device);
    return 0;
}
