/* Gives a texture the format and size that its option leaves out, and binds it. */
#include "cli/textures.h"

#include "cli/messages.h"
#include "cli/names.h"

#include <inttypes.h>
#include <string.h>

Texture *textures_find(const Textures *textures, const char *name)
{
    ARRAY_EACH (i, *textures)
        if (strcmp(textures->items[i].name, name) == 0)
            return &textures->items[i];
    return NULL;
}

void set_texture_format(Ptx2clTexture *view, ElementType type, unsigned channels)
{
    view->kind = type.kind == ELEMENT_FLOAT    ? PTX2CL_CHANNEL_FLOAT
                 : type.kind == ELEMENT_SIGNED ? PTX2CL_CHANNEL_SIGNED
                                               : PTX2CL_CHANNEL_UNSIGNED;
    view->channel_bits = (unsigned)type.bytes * 8;
    view->channels = channels;
}

/* CUDA has no 64-bit channels, so programs fetch a double as an int2. */
static void choose_format(Texture *texture)
{
    const NpyLayout *npy = &texture->buffer->npy;
    ElementType type =
        npy->type.bytes > sizeof(uint32_t) ? (ElementType){ELEMENT_SIGNED, sizeof(uint32_t)} : npy->type;
    if (type.kind == ELEMENT_UNKNOWN)
        set_texture_format(&texture->view, (ElementType){ELEMENT_FLOAT, sizeof(float)}, 1);
    else
        set_texture_format(&texture->view, type, (unsigned)(npy->item_bytes / type.bytes));
}

static size_t texel_bytes(const Ptx2clTexture *view)
{
    return (size_t)view->channels * view->channel_bits / 8;
}

/* Returns NULL, or why the buffer does not give a size. */
static const char *choose_size(Texture *texture)
{
    const Buffer *buffer = texture->buffer;
    const NpyLayout *npy = &buffer->npy;
    Ptx2clTexture *view = &texture->view;
    size_t texel = texel_bytes(view), axes = npy->axis_count, first = texture->layers ? 1 : 0;
    if (view->row_bytes)
        return "it has a pitch";
    if (axes > COUNT_OF(npy->shape))
        return "its array has too many axes";
    size_t item_bytes = npy->item_bytes;
    /* The last axis may hold the channels. */
    if (axes > 1 && item_bytes < texel && npy->shape[axes - 1] * item_bytes == texel)
        item_bytes *= npy->shape[--axes];

    size_t row_bytes, outer[2] = {0};
    if (axes <= 1) {
        size_t bytes = buffer->bytes - texture->offset, layers = texture->layers ? texture->layers : 1;
        if (bytes % layers)
            return "its buffer does not divide into its layers";
        row_bytes = bytes / layers;
    } else if (texture->offset) {
        return "it starts inside its array";
    } else if (axes > 1 + COUNT_OF(outer)) {
        return "its array has too many axes";
    } else if (texture->layers && npy->shape[0] != texture->layers) {
        return "the first axis of its array is not its layers";
    } else {
        row_bytes = npy->shape[axes - 1] * item_bytes;
        for (size_t i = 0; first + i + 1 < axes; i++)
            outer[i] = npy->shape[axes - 2 - i];
    }
    if (row_bytes % texel)
        return "its buffer does not divide into texels";
    if (row_bytes / texel > UINT32_MAX || outer[0] > UINT32_MAX || outer[1] > UINT32_MAX)
        return "its buffer is too long";
    view->width = (uint32_t)(row_bytes / texel);
    view->height = (uint32_t)outer[0];
    view->depth = (uint32_t)outer[1];
    return NULL;
}

/* In doubles, which are exact for any size that could fit. */
static bool check_extent(const Texture *texture)
{
    const Ptx2clTexture *view = &texture->view;
    double row = (double)view->width * (double)texel_bytes(view);
    double rows = (double)(view->height ? view->height : 1) * (view->depth ? view->depth : 1);
    if (view->row_bytes && view->row_bytes < row)
        return print_error("a row of the texture %s has %.0f bytes, which is more than its pitch",
                           texture->name, row);
    double end = (double)texture->offset + (rows - 1) * (view->row_bytes ? view->row_bytes : row) + row;
    return end <= (double)texture->buffer->bytes ||
           print_error("the texture %s needs %.0f bytes, and the buffer %s has %zu", texture->name, end,
                       texture->buffer->name, texture->buffer->bytes);
}

static bool complete_view(Texture *texture)
{
    const Buffer *buffer = texture->buffer;
    if (texture->offset >= buffer->bytes)
        return print_error("the texture %s starts at byte %" PRIu64 ", and the buffer %s has %zu",
                           texture->name, texture->offset, buffer->name, buffer->bytes);
    texture->view.address = buffer->address + texture->offset;
    if (!texture->view.channels)
        choose_format(texture);
    const char *fault = texture->view.width ? NULL : choose_size(texture);
    if (fault)
        return print_error("the texture %s needs size=W[xH[xD]], since %s", texture->name, fault);
    if (texture->layers)
        texture->view.depth = texture->layers;
    return check_extent(texture);
}

bool texture_load(Texture *texture, Target *target, Arena *arena)
{
    if (!complete_view(texture))
        return false;
    size_t index = 0;
    Words matches = match_names(target->texture_names, texture->name, VARIABLE_NAME, &index, arena);
    if (matches.count > 1)
        return print_error("%s has several references called '%s'%s", target->input_name, texture->name,
                           list_names(matches, arena));
    texture->is_bound = matches.count;
    return !texture->is_bound || target->operations->bind_texture(target, matches.items[0], &texture->view);
}

bool texture_check_use(const Texture *texture, const Target *target, Arena *arena)
{
    return texture->is_bound || texture->object ||
           print_error(
               "the texture %s is not used: no ARG is @%s, and %s has no texture or surface reference "
               "of that name; it has%s",
               texture->name, texture->name, target->input_name, list_names(target->texture_names, arena));
}
