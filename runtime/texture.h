/* Texture and surface references and objects. docs/textures.md gives the words that describe one. */
#ifndef RUNTIME_TEXTURE_H
#define RUNTIME_TEXTURE_H

#include "runtime/ptx2cl.h"

/* As it lies in device memory. */
typedef struct TextureDescriptor {
    uint32_t width, height_and_depth, row_bytes, modes;
    Ptx2clAddress address;
} TextureDescriptor;

/* What a reference is bound to. Zeroed, it is unbound. */
typedef struct TextureBinding {
    TextureDescriptor descriptor;
    uint64_t bytes; /* from the first texel to the end of the last */
} TextureBinding;

/* Checks that each reference that the kernel mentions is bound to live memory. The caller holds the lock. */
Ptx2clStatus check_texture_bindings(const Ptx2clKernel *kernel);

#endif
