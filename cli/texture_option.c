/* Reads the value of --texture.
 *
 *     texture: name "=" ["@"] buffer ["+" bytes] {"," key "=" value}
 */
#include "cli/messages.h"
#include "cli/numbers.h"
#include "cli/textures.h"

#include <inttypes.h>
#include <string.h>

enum { AXES = 3 };

static Words split(const char *text, const char *separators, Arena *arena)
{
    Words parts = {0};
    for (;; text++) {
        size_t length = strcspn(text, separators);
        ARRAY_PUSH(arena, parts, arena_copy_text(arena, text, length));
        text += length;
        if (!*text)
            return parts;
    }
}

static bool read_format(const char *text, Ptx2clTexture *view, Arena *arena)
{
    Words parts = split(text, "x", arena);
    ElementType type;
    uint64_t channels = 1;
    if (parts.count > 2 || !read_element_type(parts.items[0], &type) || type.kind == ELEMENT_BFLOAT ||
        type.bytes > sizeof(uint32_t) || (parts.count == 2 && !read_unsigned(parts.items[1], 4, &channels)) ||
        channels % 3 == 0)
        return print_usage_error("a texture's format is f16, f32, s8 to s32 or u8 to u32, which x2 or x4 may "
                                 "follow, not '%s'",
                                 text);
    set_texture_format(view, type, (unsigned)channels);
    return true;
}

static bool read_length(const char *key, const char *text, uint32_t *length)
{
    uint64_t value;
    if (!read_unsigned(text, UINT32_MAX, &value) || value == 0)
        return print_usage_error("a texture's %s takes numbers from 1 to %" PRIu32 ", not '%s'", key,
                                 UINT32_MAX, text);
    *length = (uint32_t)value;
    return true;
}

static bool read_size(const char *text, Ptx2clTexture *view, Arena *arena)
{
    uint32_t *const lengths[AXES] = {&view->width, &view->height, &view->depth};
    Words parts = split(text, "x", arena);
    if (parts.count > AXES)
        return print_usage_error("a texture's size is W[xH[xD]], not '%s'", text);
    ARRAY_EACH (i, parts)
        if (!read_length("size", parts.items[i], lengths[i]))
            return false;
    return true;
}

/* The last mode also serves the axes that follow. */
static bool read_address_modes(const char *text, Ptx2clTexture *view, Arena *arena)
{
    static const char *const modes[] = {[PTX2CL_ADDRESS_CLAMP] = "clamp",
                                        [PTX2CL_ADDRESS_WRAP] = "wrap",
                                        [PTX2CL_ADDRESS_MIRROR] = "mirror",
                                        [PTX2CL_ADDRESS_BORDER] = "border",
                                        NULL};
    Words parts = split(text, ":", arena);
    if (parts.count > AXES)
        return print_usage_error("a texture's address has a mode for at most %d axes, not '%s'", AXES, text);
    int mode = 0;
    for (size_t i = 0; i < AXES; i++) {
        if (!read_choice("a texture's address", i < parts.count ? parts.items[i] : NULL, modes, &mode))
            return false;
        view->address_modes[i] = (Ptx2clAddressMode)mode;
    }
    return true;
}

static bool read_switch(const char *what, const char *text, const char *off, const char *on, bool *is_on)
{
    int index = 0;
    bool is_read = read_choice(what, text, (const char *[]){off, on, NULL}, &index);
    *is_on = index;
    return is_read;
}

typedef enum Key { FORMAT, SIZE, LAYERS, PITCH, ADDRESS, FILTER, COORDINATES, READ, KEY_COUNT } Key;

static bool read_settings(Words settings, Texture *texture, Arena *arena)
{
    static const char *const keys[] = {"format", "size",        "layers", "pitch", "address",
                                       "filter", "coordinates", "read",   NULL};
    const char *values[KEY_COUNT] = {0};
    for (size_t i = 1; i < settings.count; i++) {
        Words parts = split(settings.items[i], "=", arena);
        int key = 0;
        if (!read_choice("--texture", parts.items[0], keys, &key))
            return false;
        if (parts.count != 2 || values[key])
            return print_usage_error("the texture %s takes one value for %s", texture->name, keys[key]);
        values[key] = parts.items[1];
    }
    Ptx2clTexture *view = &texture->view;
    return (!values[FORMAT] || read_format(values[FORMAT], view, arena)) &&
           (!values[SIZE] || read_size(values[SIZE], view, arena)) &&
           (!values[LAYERS] || read_length("layers", values[LAYERS], &texture->layers)) &&
           (!values[PITCH] || read_length("pitch", values[PITCH], &view->row_bytes)) &&
           (!values[ADDRESS] || read_address_modes(values[ADDRESS], view, arena)) &&
           read_switch("a texture's filter", values[FILTER], "nearest", "linear", &view->is_filtered) &&
           read_switch("a texture's coordinates", values[COORDINATES], "texels", "normalized",
                       &view->has_normalized_coordinates) &&
           read_switch("a texture's read", values[READ], "element", "normalized", &view->reads_normalized);
}

bool textures_declare(Textures *textures, const char *text, const Buffers *buffers, Arena *arena)
{
    Texture texture = {0};
    const char *value;
    if (!split_assignment("--texture", "NAME=@BUFFER[,KEY=VALUE]...", text, &texture.name, &value, arena) ||
        !check_name("texture", texture.name))
        return false;
    if (textures_find(textures, texture.name))
        return print_usage_error("the texture %s is given twice", texture.name);
    Words settings = split(value + (value[0] == '@'), ",", arena);
    Words place = split(settings.items[0], "+", arena);
    texture.buffer = buffers_find(buffers, place.items[0]);
    if (!texture.buffer)
        return print_usage_error("--texture %s: no --buffer is called '%s'", text, place.items[0]);
    if (place.count > 2 || (place.count == 2 && !read_unsigned(place.items[1], SIZE_MAX, &texture.offset)))
        return print_usage_error("--texture %s: expected a number of bytes after +", text);
    if (!read_settings(settings, &texture, arena))
        return false;
    if (texture.layers && texture.view.depth)
        return print_usage_error("the texture %s has layers, so its size is W or WxH", texture.name);
    ARRAY_PUSH(arena, *textures, texture);
    return true;
}
