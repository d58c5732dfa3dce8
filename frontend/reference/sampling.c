/* tex and tld4, by the formulas of the CUDA programming guide's chapter on texture fetching. */
#include "frontend/reference/warp.h"

#include <math.h>
#include <string.h>

enum { CHANNELS = 4, OUTSIDE = -1, WEIGHT_STEPS = 256 };

/* Along one axis, the two texels that a coordinate lies between, and the second one's weight. */
typedef struct Span {
    int64_t texels[2];
    double weight;
} Span;

static float as_float(uint64_t bits)
{
    uint32_t word = (uint32_t)bits;
    float value;
    memcpy(&value, &word, sizeof value);
    return value;
}

static uint32_t float_bits(float value)
{
    uint32_t word;
    memcpy(&word, &value, sizeof word);
    return word;
}

static int64_t apply_address_mode(ReferenceAddressMode mode, int64_t texel, int64_t size)
{
    if (mode == REFERENCE_ADDRESS_CLAMP)
        return clamp_between(texel, 0, size - 1);
    if (mode == REFERENCE_ADDRESS_BORDER)
        return texel < 0 || texel >= size ? OUTSIDE : texel;
    int64_t period = mode == REFERENCE_ADDRESS_MIRROR ? 2 * size : size;
    texel = (texel % period + period) % period;
    return texel < size ? texel : period - 1 - texel;
}

/* In texels. A NaN counts as 0, and anything huge as merely far outside. */
static double scale_coordinate(const ReferenceTexture *view, unsigned axis, ReferenceAddressMode mode,
                               float x)
{
    if (mode == REFERENCE_ADDRESS_WRAP || mode == REFERENCE_ADDRESS_MIRROR) {
        float whole = floorf(x), fraction = x - whole;
        x = mode == REFERENCE_ADDRESS_MIRROR && fmodf(whole, 2) != 0 ? 1 - fraction : fraction;
    }
    if (view->has_normalized_coordinates)
        x *= (float)axis_size(view, axis);
    return isnan(x) ? 0 : fmin(fmax(x, INT32_MIN), INT32_MAX);
}

static Span find_span(const PtxOpcode *opcode, const ReferenceTexture *view, unsigned axis,
                      uint64_t coordinate, int32_t offset)
{
    bool is_whole = opcode->second_type != PTX_F32;
    ReferenceAddressMode mode = view->address_modes[axis];
    if (is_whole && opcode->dimensions == 1 && !opcode->is_layered)
        mode = REFERENCE_ADDRESS_BORDER;
    else if (mode != REFERENCE_ADDRESS_BORDER && (is_whole || !view->has_normalized_coordinates))
        mode = REFERENCE_ADDRESS_CLAMP;
    double x =
        is_whole ? (double)(int32_t)coordinate : scale_coordinate(view, axis, mode, as_float(coordinate));
    Span span = {0};
    if (!is_whole && (view->is_filtered || opcode->operation == PTX_TLD4)) {
        x -= 0.5;
        span.weight = floor((x - floor(x)) * WEIGHT_STEPS + 0.5) / WEIGHT_STEPS;
    }
    for (int i = 0; i < 2; i++)
        span.texels[i] = apply_address_mode(mode, (int64_t)floor(x) + offset + i, axis_size(view, axis));
    return span;
}

/* Gives the channel as 32 bits. Bit i of `corner` picks the second texel along axis i. */
static uint32_t read_channel(const Texture *texture, const Span spans[3], unsigned corner, unsigned channel)
{
    const ReferenceTexture *view = &texture->view;
    int64_t x = spans[0].texels[corner & 1], y = spans[1].texels[corner >> 1 & 1],
            z = spans[2].texels[corner >> 2];
    if (channel >= view->channels && channel == CHANNELS - 1)
        return view->kind == REFERENCE_CHANNEL_FLOAT || view->reads_normalized ? float_bits(1) : 1;
    if (channel >= view->channels || x == OUTSIDE || y == OUTSIDE || z == OUTSIDE)
        return 0;
    unsigned size = view->channel_bits / 8;
    uint64_t bits = bytes_load(texture_row(texture, y, z) + (x * view->channels + channel) * size, size);
    if (view->kind == REFERENCE_CHANNEL_FLOAT) {
        const PtxOpcode widen = {.operation = PTX_CVT_FLOAT, .type = PTX_F32, .second_type = PTX_F16};
        return (uint32_t)(size == 2 ? compute_as(widen, 1, bits, 0) : bits);
    }
    int64_t sign = view->kind == REFERENCE_CHANNEL_SIGNED ? (int64_t)1 << (view->channel_bits - 1) : 0;
    int64_t value = ((int64_t)bits ^ sign) - sign, greatest = ((int64_t)1 << view->channel_bits) - 1 - sign;
    return view->reads_normalized ? float_bits(fmaxf((float)value / (float)greatest, -1)) : (uint32_t)value;
}

/* The sum is in double precision, and is rounded once. */
static uint32_t blend(const Texture *texture, const Span spans[3], unsigned dimensions, unsigned channel)
{
    double sum = -0.0;
    for (unsigned corner = 0; corner < 1U << dimensions; corner++) {
        double weight = 1;
        for (unsigned axis = 0; axis < dimensions; axis++)
            weight *= corner >> axis & 1 ? spans[axis].weight : 1 - spans[axis].weight;
        if (weight != 0)
            sum += weight * as_float(read_channel(texture, spans, corner, channel));
    }
    return float_bits((float)sum);
}

static void sample(const PtxOpcode *opcode, const ImageOperands *operands, unsigned lane, Column *results)
{
    /* tld4 goes anticlockwise from the texel with the lower x and the higher y. */
    static const unsigned gathered_corners[CHANNELS] = {2, 3, 1, 0};
    const Texture *texture = operands->textures[lane];
    const ReferenceTexture *view = &texture->view;
    Span spans[3] = {0};
    for (unsigned axis = 0; axis < opcode->dimensions && axis < 3; axis++)
        spans[axis] = find_span(opcode, view, axis, operands->coordinates[axis][lane],
                                (int32_t)operands->offsets[axis][lane]);
    if (opcode->is_layered)
        spans[2].texels[0] = clamp_between((int64_t)operands->layers[lane], 0, axis_size(view, 2) - 1);
    for (unsigned i = 0; i < CHANNELS; i++) {
        if (opcode->operation == PTX_TLD4)
            results[i][lane] = read_channel(texture, spans, gathered_corners[i], opcode->component);
        else if (view->is_filtered && opcode->second_type == PTX_F32)
            results[i][lane] = blend(texture, spans, opcode->dimensions, i);
        else
            results[i][lane] = read_channel(texture, spans, 0, i);
    }
    const PtxOpcode narrow = {.operation = PTX_CVT_FLOAT, .type = PTX_F16, .second_type = PTX_F32};
    for (unsigned i = 0; i < CHANNELS && ptx_element_type(opcode->type) == PTX_F16; i++)
        results[i][lane] = compute_as(narrow, 1, results[i][lane], 0);
    for (size_t i = 0; i < CHANNELS / 2 && opcode->type == PTX_F16X2; i++)
        results[i][lane] = results[2 * i][lane] | results[2 * i + 1][lane] << 16;
}

bool step_sample(const Step *step)
{
    ImageOperands operands;
    Column results[CHANNELS], truths;
    if (!step_read_image_operands(step, &operands))
        return false;
    EACH_LANE (lane, step->lanes) {
        sample(step->instruction->opcode, &operands, lane, results);
        truths[lane] = true;
    }
    step_write_all(step, &step->instruction->operands[PTX_IMAGE_DATA], results);
    step_write(step, &step->instruction->operands[PTX_IMAGE_RESIDENT], truths);
    return true;
}
