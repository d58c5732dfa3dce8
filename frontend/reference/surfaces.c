/* suld, sust and sured. */
#include "frontend/reference/values/values.h"
#include "frontend/reference/warp.h"

#include <inttypes.h>

enum { MOST_ELEMENTS = 4 };

/* `bytes` becomes NULL for an access that lies outside and is to be ignored. */
static bool locate(const Step *step, const ImageOperands *operands, unsigned lane, uint8_t **bytes)
{
    const PtxOpcode *opcode = step->instruction->opcode;
    const Texture *surface = operands->textures[lane];
    const ReferenceTexture *view = &surface->view;
    int64_t size = opcode->is_formatted && opcode->operation == PTX_SUST
                       ? texel_size(view)
                       : ptx_size(opcode->type) * opcode->vector_length;
    int64_t row_size = (int64_t)view->width * texel_size(view), at[3];
    for (unsigned axis = 0; axis < 3; axis++)
        at[axis] = (int32_t)operands->coordinates[axis][lane];
    if (opcode->is_layered)
        at[2] = (int64_t)operands->layers[lane];
    if (opcode->is_formatted)
        at[0] *= size;
    if (at[0] % size)
        return step_fail(
            step, lane, "misaligned: %s is at byte %" PRId64 " of a row, which is not a multiple of %" PRId64,
            opcode->spelling, at[0], size);
    const int64_t last[3] = {(row_size / size - 1) * size, axis_size(view, 1) - 1, axis_size(view, 2) - 1};
    int64_t nearest[3];
    bool is_inside = last[0] >= 0;
    for (unsigned axis = 0; axis < 3; axis++) {
        nearest[axis] = clamp_between(at[axis], 0, last[axis]);
        is_inside &= nearest[axis] == at[axis];
    }
    if (!is_inside && opcode->boundary == PTX_BOUNDARY_TRAP)
        return step_fail(step, lane,
                         "out of bounds: %s is at (%" PRId64 ", %" PRId64 ", %" PRId64
                         ") in a surface of %" PRId64 " bytes x %u x %u",
                         opcode->spelling, at[0], at[1], at[2], row_size, axis_size(view, 1),
                         axis_size(view, 2));
    bool is_done = is_inside || (opcode->boundary == PTX_BOUNDARY_CLAMP && last[0] >= 0);
    *bytes = is_done ? texture_row(surface, nearest[1], nearest[2]) + nearest[0] : NULL;
    return true;
}

/* Narrows a 32-bit value for sust.p. */
static uint64_t format_channel(const ReferenceTexture *view, uint64_t bits)
{
    int64_t range = (int64_t)1 << view->channel_bits;
    if (view->kind == REFERENCE_CHANNEL_SIGNED)
        return (uint64_t)clamp_between((int32_t)bits, -range / 2, range / 2 - 1);
    if (view->kind == REFERENCE_CHANNEL_UNSIGNED)
        return (uint64_t)clamp_between((int64_t)bits, 0, range - 1);
    const PtxOpcode narrow = {.operation = PTX_CVT_FLOAT, .type = PTX_F16, .second_type = PTX_F32};
    return view->channel_bits == 16 ? compute_as(narrow, 1, bits, 0) : bits;
}

static void store(const Step *step, const ReferenceTexture *view, uint8_t *bytes, Column *values,
                  unsigned lane)
{
    PtxOpcode opcode = *step->instruction->opcode;
    unsigned size = ptx_size(opcode.type);
    if (opcode.operation == PTX_SURED) {
        if (opcode.is_formatted)
            opcode.type =
                ptx_type_of(view->kind == REFERENCE_CHANNEL_SIGNED ? PTX_SIGNED : PTX_UNSIGNED, size);
        uint64_t result = values_combine(&opcode, PTX_GLOBAL, bytes_load(bytes, size), values[0][lane]);
        warp_store(step->warp, PTX_GLOBAL, bytes, size, result);
    } else if (opcode.is_formatted) {
        size = view->channel_bits / 8;
        for (size_t i = 0; i < view->channels; i++)
            warp_store(step->warp, PTX_GLOBAL, bytes + i * size, size, format_channel(view, values[i][lane]));
    } else {
        for (size_t i = 0; i < opcode.vector_length; i++)
            warp_store(step->warp, PTX_GLOBAL, bytes + i * size, size, values[i][lane]);
    }
}

bool step_surface(const Step *step)
{
    const PtxOpcode *opcode = step->instruction->opcode;
    const PtxOperand *data = &step->instruction->operands[PTX_IMAGE_DATA];
    bool loads = opcode->operation == PTX_SULD;
    unsigned size = ptx_size(opcode->type);
    ImageOperands operands;
    Column values[MOST_ELEMENTS] = {{0}};
    if (!step_read_image_operands(step, &operands))
        return false;
    if (!loads)
        step_read_all(step, data, values);
    EACH_LANE (lane, step->lanes) {
        uint8_t *bytes = NULL;
        if (!locate(step, &operands, lane, &bytes))
            return false;
        if (bytes && !loads)
            store(step, &operands.textures[lane]->view, bytes, values, lane);
        for (size_t i = 0; bytes && loads && i < opcode->vector_length; i++)
            values[i][lane] = bytes_load(bytes + i * size, size);
    }
    if (loads)
        step_write_all(step, data, values);
    return true;
}
