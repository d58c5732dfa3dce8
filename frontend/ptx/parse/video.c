/* The operands of video instructions, with their selectors such as .b1, .h10 and .b7654. */
#include "frontend/ptx/parse/checks.h"

#include <string.h>

/* Until the checks, part_mask counts the digits. */
bool ptx_read_selector(Token suffix, PtxOperand *operand)
{
    if (suffix.length < 3 || suffix.length > 6 || !strchr("bh", suffix.text[1]) ||
        strspn(suffix.text + 2, "01234567") != suffix.length - 2)
        return false;
    operand->part_bits = suffix.text[1] == 'b' ? 8 : 16;
    operand->part_mask = (uint8_t)(suffix.length - 2);
    for (size_t i = 0; i < operand->part_mask; i++)
        operand->parts[i] = (uint8_t)(suffix.text[suffix.length - 1 - i] - '0');
    return true;
}

static bool check_scalar_selector(PtxOperand *operand)
{
    if (!operand->part_bits) {
        operand->part_bits = 32;
        return true;
    }
    return operand->part_mask == 1 && operand->parts[0] < 32 / operand->part_bits;
}

static bool check_lane_selector(PtxOperand *operand, unsigned lanes, unsigned first_default)
{
    if (operand->part_bits && (operand->part_bits != 32 / lanes || operand->part_mask != lanes))
        return false;
    for (unsigned i = 0; i < lanes; i++) {
        if (!operand->part_bits)
            operand->parts[i] = (uint8_t)(first_default + i);
        if (operand->parts[i] >= 2 * lanes)
            return false;
    }
    operand->part_bits = (uint8_t)(32 / lanes);
    return true;
}

/* A mask names its lanes from the highest down. */
static bool check_lane_mask(PtxOperand *operand, unsigned lanes)
{
    if (operand->part_bits && operand->part_bits != 32 / lanes)
        return false;
    unsigned mask = operand->part_bits ? 0 : (1U << lanes) - 1;
    for (unsigned i = 0; i < operand->part_mask; i++) {
        if (operand->parts[i] >= lanes || mask >> operand->parts[i])
            return false;
        mask |= 1U << operand->parts[i];
    }
    operand->part_bits = (uint8_t)(32 / lanes);
    operand->part_mask = (uint8_t)mask;
    return true;
}

static bool check_selector(const PtxOpcode *opcode, PtxOperand *operand, size_t index)
{
    unsigned lanes = opcode->video_lanes;
    bool may_merge = opcode->operation != PTX_VIDEO_MAD && !opcode->combination;
    if (index == 3 || (index == 0 && !lanes && !may_merge))
        return !operand->part_bits && check_scalar_selector(operand);
    if (!lanes)
        return check_scalar_selector(operand);
    return index ? check_lane_selector(operand, lanes, index == 1 ? 0 : lanes)
                 : check_lane_mask(operand, lanes);
}

static bool check_negations(const Checker *checker, const PtxOperand *operands, size_t count)
{
    const PtxOpcode *opcode = checker->opcode;
    for (size_t i = 0; i < count; i++)
        if (operands[i].has_minus && (!i || opcode->operation != PTX_VIDEO_MAD || opcode->adds_one))
            return ptx_reject(checker, &operands[i], "this operand cannot be negated");
    if (count == 4 && operands[3].has_minus && operands[1].has_minus != operands[2].has_minus)
        return ptx_reject(checker, &operands[3], "the product and the addend cannot both be negated");
    return true;
}

bool ptx_check_video(const Checker *checker)
{
    const PtxOpcode *opcode = checker->opcode;
    PtxOperand *operands = checker->instruction->operands;
    bool has_last = opcode->video_lanes || opcode->combination || opcode->operation == PTX_VIDEO_MAD ||
                    (checker->instruction->operand_count && operands[0].part_bits);
    size_t count = has_last ? 4 : 3;
    if (!ptx_check_count(checker, count, count))
        return false;
    const PtxType computing[] = {opcode->type, opcode->second_type, opcode->third_type, opcode->type};
    const PtxType comparing[] = {PTX_U32, opcode->type, opcode->second_type, PTX_U32};
    for (size_t i = 0; i < count; i++) {
        PtxType type = opcode->third_type ? computing[i] : comparing[i];
        if (!ptx_check_scalar(checker, &operands[i], type, MAY_HAVE_PARTS | (i ? 0 : WRITTEN)))
            return false;
        if (!check_selector(opcode, &operands[i], i))
            return ptx_reject(checker, &operands[i], "this selector is invalid here");
    }
    return check_negations(checker, operands, count);
}
