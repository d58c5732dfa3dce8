/* The operands of the instructions on textures and surfaces, put into the one order that syntax.h gives. */
#include "frontend/ptx/parse/checks.h"

static bool check_handle(const Checker *checker, PtxOperand *handle)
{
    PtxOperation operation = checker->opcode->operation;
    bool is_texture = operation == PTX_TEX || operation == PTX_TLD4 || operation == PTX_TXQ;
    if (handle->kind == PTX_REGISTER)
        return ptx_check_scalar(checker, handle, ptx_size(handle->reg->type) == 4 ? PTX_U32 : PTX_U64, 0);
    handle->type = PTX_U64;
    if (handle->kind == PTX_VARIABLE && !handle->bits &&
        handle->variable->resource == (is_texture ? PTX_TEXTURE : PTX_SURFACE))
        return true;
    return ptx_reject(checker, handle, "expected a %s, or a register that holds one",
                      is_texture ? "texture" : "surface");
}

/* Takes one element per dimension, from `first` on. Any after those are ignored. */
static bool take_dimensions(const Checker *checker, const PtxOperand *written, size_t first, PtxType type,
                            PtxOperand *taken)
{
    size_t count = checker->opcode->dimensions;
    if (written && (ptx_element_count(written) < first + count || ptx_element_count(written) > 4))
        return ptx_reject(checker, written, "expected from %zu to 4 elements", first + count);
    *taken = ptx_zero_operand(checker, type);
    taken->kind = PTX_VECTOR;
    taken->elements = ARENA_ARRAY(checker->parser->arena, PtxOperand, count);
    taken->count = count;
    for (size_t i = 0; i < count; i++) {
        taken->elements[i] = written ? *ptx_element(written, first + i) : ptx_zero_operand(checker, PTX_U64);
        if (!ptx_check_scalar(checker, &taken->elements[i], type, 0))
            return false;
    }
    return true;
}

static bool check_coordinates(const Checker *checker, const PtxOperand *written, PtxOperand *ordered)
{
    const PtxOpcode *opcode = checker->opcode;
    PtxType type = opcode->second_type ? opcode->second_type : PTX_S32;
    if (!take_dimensions(checker, written, opcode->is_layered, type, &ordered[PTX_IMAGE_COORDINATES]))
        return false;
    PtxOperand *layer = &ordered[PTX_IMAGE_LAYER];
    *layer = opcode->is_layered ? *ptx_element(written, 0) : ptx_zero_operand(checker, PTX_U32);
    /* It shares its braces with the coordinates, so it may sit in a register of their type. */
    bool is_valid = ptx_check_scalar(checker, layer, PTX_B32, 0);
    layer->type = PTX_U32;
    return is_valid;
}

static bool check_data(const Checker *checker, PtxOperand data, bool is_stored, PtxOperand *ordered)
{
    PtxOperand *resident = &ordered[PTX_IMAGE_RESIDENT];
    *resident = (PtxOperand){.kind = PTX_SINK, .offset = data.offset};
    if (data.kind == PTX_PAIR && checker->opcode->second_type) {
        *resident = data.elements[1];
        data = data.elements[0];
    }
    ordered[PTX_IMAGE_DATA] = data;
    return ptx_check_scalar(checker, resident, PTX_PRED, WRITTEN | MAY_BE_SINK) &&
           ptx_check_vector(checker, &ordered[PTX_IMAGE_DATA], MAY_BE_WIDER | (is_stored ? 0 : WRITTEN));
}

/* After the brackets come the level or the gradients, the offsets in braces, and a depth to compare with. */
static bool check_rest(const Checker *checker, PtxOperand *ordered)
{
    const PtxInstruction *instruction = checker->instruction;
    const PtxOperand *next = instruction->operands + 2 + checker->opcode->level_operands;
    const PtxOperand *end = instruction->operands + instruction->operand_count;
    const PtxOperand *offsets = next < end && next->kind == PTX_VECTOR ? next++ : NULL;
    if (next < end)
        return ptx_reject(checker, next, "depth textures are not supported");
    return take_dimensions(checker, offsets, 0, PTX_S32, &ordered[PTX_IMAGE_OFFSETS]);
}

/* The earliest tex has no brackets around its texture and coordinates. */
static void supply_brackets(const Checker *checker)
{
    PtxInstruction *instruction = checker->instruction;
    if (checker->opcode->operation != PTX_TEX || instruction->operand_count != 3 ||
        instruction->operands[1].kind != PTX_VARIABLE)
        return;
    PtxOperand *both = ARENA_ARRAY(checker->parser->arena, PtxOperand, 2);
    both[0] = instruction->operands[1];
    both[1] = instruction->operands[2];
    instruction->operands[1] =
        (PtxOperand){.kind = PTX_LIST, .offset = both->offset, .elements = both, .count = 2};
    instruction->operand_count = 2;
}

bool ptx_check_image(const Checker *checker)
{
    const PtxOpcode *opcode = checker->opcode;
    PtxInstruction *instruction = checker->instruction;
    supply_brackets(checker);
    size_t least = 2 + opcode->level_operands;
    if (!ptx_check_count(checker, least, opcode->second_type ? least + 2 : least))
        return false;
    bool is_stored = opcode->operation == PTX_SUST || opcode->operation == PTX_SURED;
    const PtxOperand *brackets = &instruction->operands[!is_stored];
    if (opcode->dimensions && brackets->kind == PTX_LIST && brackets->count == 3)
        return ptx_reject(checker, &brackets->elements[1],
                          "samplers apart from their textures are not supported");
    if (brackets->kind != PTX_LIST || brackets->count != (opcode->dimensions ? 2 : 1))
        return ptx_reject(checker, brackets, "expected %s",
                          opcode->dimensions ? "[name, {coordinates}]" : "[name]");

    PtxOperand *ordered = ARENA_ARRAY(checker->parser->arena, PtxOperand, PTX_IMAGE_OPERAND_COUNT);
    ordered[PTX_IMAGE_HANDLE] = brackets->elements[0];
    if (!check_data(checker, instruction->operands[is_stored], is_stored, ordered) ||
        !check_handle(checker, &ordered[PTX_IMAGE_HANDLE]))
        return false;
    if (opcode->dimensions &&
        !(check_coordinates(checker, &brackets->elements[1], ordered) && check_rest(checker, ordered)))
        return false;
    instruction->operands = ordered;
    instruction->operand_count = opcode->dimensions ? PTX_IMAGE_OPERAND_COUNT : PTX_IMAGE_COORDINATES;
    return true;
}
