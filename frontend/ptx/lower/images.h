/* What the lowerings of textures and surfaces share: the descriptor of docs/textures.md. */
#ifndef FRONTEND_PTX_LOWER_IMAGES_H
#define FRONTEND_PTX_LOWER_IMAGES_H

#include "frontend/ptx/lower/lower.h"

/* Each is the place of its lowest bit in the descriptor, times 64, plus its width. */
typedef enum ImageField {
    IMAGE_WIDTH = 0 * 64 + 32,
    IMAGE_HEIGHT = 32 * 64 + 16,
    IMAGE_DEPTH = 48 * 64 + 16,
    IMAGE_ROW_BYTES = 64 * 64 + 32,
    IMAGE_MODES = 96 * 64 + 32,
    IMAGE_KIND = 96 * 64 + 2,
    IMAGE_CHANNEL_SHIFT = 98 * 64 + 2, /* the logarithm of a channel's bytes */
    IMAGE_CHANNELS = 100 * 64 + 3,
    IMAGE_IS_FILTERED = 103 * 64 + 1,
    IMAGE_SCALES_COORDINATES = 104 * 64 + 1,
    IMAGE_ADDRESS_MODES = 106 * 64 + 6
} ImageField;

enum {
    IMAGE_DESCRIPTOR_BYTES = 24,
    IMAGE_DATA_OFFSET = 16,
    IMAGE_KIND_SIGNED = 1,
    IMAGE_MODES_OF_HALVES = 1 << 2
};

/* The descriptor's address, for the current instruction. */
IrValue *ptx_image_handle(Lowering *lowering);
IrValue *ptx_image_field(Lowering *lowering, IrValue *handle, ImageField field);

#endif
