/* Texture fetches and queries. The sampling itself is in emitters/opencl/helpers/textures.cl. */
#include "frontend/ptx/lower/images.h"

IrValue *ptx_image_handle(Lowering *lowering)
{
    IrBuilder *builder = lowering->builder;
    IrType type = builder->function->address_type;
    const PtxOperand *handle = &lowering->instruction->operands[PTX_IMAGE_HANDLE];
    if (handle->kind == PTX_REGISTER)
        return ir_fit_integer(builder, type,
                              ir_read(builder, ptx_ir_register(lowering->translation, handle->reg)), false);
    IrValue *address = ptx_address_of(lowering, handle->variable, 0, type);
    if (handle->variable->space != PTX_KERNEL_PARAMETER)
        return address;
    return ir_load(builder, (IrAccess){.space = IR_PARAMETERS}, type, address);
}

IrValue *ptx_image_field(Lowering *lowering, IrValue *handle, ImageField field)
{
    IrBuilder *builder = lowering->builder;
    uint64_t lowest = field / 64, width = field % 64;
    IrValue *word = ir_load(builder, (IrAccess){.space = IR_GLOBAL}, IR_I32,
                            ir_binary_constant(builder, IR_ADD, handle, lowest / 32 * 4));
    return ir_binary_constant(builder, IR_AND, ir_binary_constant(builder, IR_SHR_U, word, lowest % 32),
                              ((uint64_t)1 << width) - 1);
}

/* A call of a helper that lacks only its last operand. */
typedef struct Sample {
    const char *helper;
    IrValue *operands[10];
    uint32_t count;
} Sample;

static void add_operand(Sample *sample, IrValue *operand)
{
    sample->operands[sample->count++] = operand;
}

/* Zeros stand for the axes that the texture lacks. */
static void add_axes(Lowering *lowering, Sample *sample, const PtxOperand *vector, size_t count)
{
    for (size_t axis = 0; axis < count; axis++)
        add_operand(sample, axis < ptx_element_count(vector)
                                ? ptx_read(lowering, ptx_element(vector, axis))
                                : ptx_constant(lowering, ptx_ir_type(ptx_element(vector, 0)->type), 0));
}

static IrValue *finish_sample(Lowering *lowering, Sample sample, uint64_t last)
{
    add_operand(&sample, ptx_constant(lowering, IR_I32, last));
    IrValue *bits = ir_build(lowering->builder, IR_SAMPLE, IR_I32, sample.count, sample.operands);
    bits->helper = sample.helper;
    return bits;
}

static IrValue *sample_half(Lowering *lowering, Sample sample, uint64_t channel)
{
    IrValue *operands[] = {finish_sample(lowering, sample, channel),
                           ptx_constant(lowering, IR_I32, IMAGE_MODES_OF_HALVES)};
    return ir_helper(lowering->builder, "surface_channel", IR_I32, 2, operands);
}

static IrValue *sample_result(Lowering *lowering, Sample sample, uint64_t index)
{
    IrBuilder *builder = lowering->builder;
    PtxType type = lowering->opcode->type;
    if (type == PTX_F16)
        return ir_fit_integer(builder, IR_I16, sample_half(lowering, sample, index), false);
    if (type != PTX_F16X2)
        return ir_bitcast(builder, ptx_ir_type(type), finish_sample(lowering, sample, index));
    IrValue *low = sample_half(lowering, sample, 2 * index);
    return ir_binary(builder, IR_OR, low,
                     ir_binary_constant(builder, IR_SHL, sample_half(lowering, sample, 2 * index + 1), 16));
}

/* The operands are read already, so a result may overwrite a coordinate. */
static void write_results(Lowering *lowering, Sample sample)
{
    const PtxOperand *operands = lowering->instruction->operands, *results = &operands[PTX_IMAGE_DATA];
    for (size_t i = 0; i < ptx_element_count(results); i++)
        if (ptx_element(results, i)->kind != PTX_SINK)
            ptx_write(lowering, ptx_element(results, i), sample_result(lowering, sample, i));
    if (operands[PTX_IMAGE_RESIDENT].kind != PTX_SINK)
        ptx_write(lowering, &operands[PTX_IMAGE_RESIDENT], ptx_constant(lowering, IR_BOOL, 1));
}

static bool has_offsets(const PtxOperand *offsets)
{
    for (size_t axis = 0; axis < ptx_element_count(offsets); axis++)
        if (ptx_element(offsets, axis)->kind != PTX_IMMEDIATE || ptx_element(offsets, axis)->bits)
            return true;
    return false;
}

/* The usual fetches have short helpers of their own. */
void ptx_lower_texture_fetch(Lowering *lowering)
{
    static const char *const plain_helpers[] = {NULL, "sample_1d", "sample_2d", "sample_3d"};
    const PtxOpcode *opcode = lowering->opcode;
    const PtxOperand *operands = lowering->instruction->operands;
    bool is_whole = opcode->second_type != PTX_F32;
    bool is_plain = !opcode->is_layered && !has_offsets(&operands[PTX_IMAGE_OFFSETS]) &&
                    (!is_whole || opcode->dimensions == 1);
    Sample sample = {
        is_whole ? "fetch_1d" : plain_helpers[opcode->dimensions], {ptx_image_handle(lowering)}, 1};
    if (is_plain) {
        add_axes(lowering, &sample, &operands[PTX_IMAGE_COORDINATES], opcode->dimensions);
        write_results(lowering, sample);
        return;
    }
    sample.helper = is_whole ? "fetch_texel" : "sample_texture";
    add_operand(&sample, ptx_constant(lowering, IR_I32, opcode->dimensions));
    add_operand(&sample, ptx_read(lowering, &operands[PTX_IMAGE_LAYER]));
    add_axes(lowering, &sample, &operands[PTX_IMAGE_COORDINATES], 3);
    add_axes(lowering, &sample, &operands[PTX_IMAGE_OFFSETS], 3);
    write_results(lowering, sample);
}

void ptx_lower_texture_gather(Lowering *lowering)
{
    const PtxOperand *operands = lowering->instruction->operands;
    Sample sample = {"sample_corner", {ptx_image_handle(lowering)}, 1};
    add_operand(&sample, ptx_read(lowering, &operands[PTX_IMAGE_LAYER]));
    add_axes(lowering, &sample, &operands[PTX_IMAGE_COORDINATES], 2);
    add_axes(lowering, &sample, &operands[PTX_IMAGE_OFFSETS], 2);
    add_operand(&sample, ptx_constant(lowering, IR_I32, lowering->opcode->component));
    write_results(lowering, sample);
}

/* PTX numbers the modes wrap 0, mirror 1, clamp to the edge 3 and border 4. */
static IrValue *query_address_mode(Lowering *lowering, IrValue *handle, uint64_t axis)
{
    enum { NUMBERS = 0x4103 }; /* one digit for each of ours */
    IrBuilder *builder = lowering->builder;
    IrValue *modes = ir_binary_constant(builder, IR_SHR_U,
                                        ptx_image_field(lowering, handle, IMAGE_ADDRESS_MODES), 2 * axis);
    IrValue *shift = ir_binary_constant(builder, IR_MUL, ir_binary_constant(builder, IR_AND, modes, 3), 4);
    return ir_binary_constant(
        builder, IR_AND, ir_binary(builder, IR_SHR_U, ptx_constant(lowering, IR_I32, NUMBERS), shift), 15);
}

void ptx_lower_texture_query(Lowering *lowering)
{
    static const ImageField fields[PTX_QUERY_MEMORY_LAYOUT + 1] = {
        [PTX_QUERY_WIDTH] = IMAGE_WIDTH,
        [PTX_QUERY_HEIGHT] = IMAGE_HEIGHT,
        [PTX_QUERY_DEPTH] = IMAGE_DEPTH,
        [PTX_QUERY_ARRAY_SIZE] = IMAGE_DEPTH,
        [PTX_QUERY_NORMALIZED] = IMAGE_SCALES_COORDINATES,
        [PTX_QUERY_FILTER] = IMAGE_IS_FILTERED,
    };
    PtxQuery query = lowering->opcode->query;
    IrValue *handle = ptx_image_handle(lowering);
    if (query == PTX_QUERY_CHANNEL_TYPE || query == PTX_QUERY_CHANNEL_ORDER)
        ptx_refuse(lowering, "PTX leaves the numbers of channel types and orders to the source language");
    else if (fields[query])
        ptx_set_result(lowering, ptx_image_field(lowering, handle, fields[query]));
    else if (query >= PTX_QUERY_ADDRESS_MODE_0 && query <= PTX_QUERY_ADDRESS_MODE_2)
        ptx_set_result(lowering, query_address_mode(lowering, handle, query - PTX_QUERY_ADDRESS_MODE_0));
    else /* one level, one sample, and linear memory */
        ptx_set_result(lowering, ptx_constant(lowering, IR_I32, query != PTX_QUERY_FORCE_UNNORMALIZED));
}
