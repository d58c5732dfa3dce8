/* --texture: views of buffers, bound to a module's references or passed as objects. A function that returns
 * false has said why. */
#ifndef CLI_TEXTURES_H
#define CLI_TEXTURES_H

#include "cli/buffers.h"

typedef struct Texture {
    const char *name;
    const Buffer *buffer;
    uint64_t offset;
    uint32_t layers;
    Ptx2clTexture view; /* zeros stand for what the buffer is to decide */
    bool is_bound;
    uint64_t object; /* 0 until an ARG asks for it */
} Texture;

typedef ARRAY(Texture) Textures;

/* NULL if there is none. */
Texture *textures_find(const Textures *textures, const char *name);
/* Reads the value of one --texture. A fault is a usage error. */
bool textures_declare(Textures *textures, const char *text, const Buffers *buffers, Arena *arena);

void set_texture_format(Ptx2clTexture *view, ElementType type, unsigned channels);
/* Completes the view from its buffer, which is loaded, and binds it if the module has such a reference. */
bool texture_load(Texture *texture, Target *target, Arena *arena);
/* Once the ARGs are read: whether the texture is bound or passed. */
bool texture_check_use(const Texture *texture, const Target *target, Arena *arena);

#endif
