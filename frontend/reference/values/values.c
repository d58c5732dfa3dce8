/* Hands an instruction to its family, and combines an atomic's operand with memory. */
#include "frontend/reference/values/families.h"

bool values_compute(const PtxInstruction *instruction, const uint64_t *sources, uint64_t *results,
                    bool *carry)
{
    Computation computation = {instruction, instruction->opcode, sources, NULL, NULL};
    computation.results = results;
    computation.carry = carry;
    return compute_integer(&computation) || compute_float(&computation) || compute_bits(&computation) ||
           compute_comparison(&computation) || compute_conversion(&computation) ||
           compute_video(&computation);
}

/* Whatever the target, an f32 sum flushes subnormals in global memory and keeps them in shared. */
static uint64_t combine_floats(const PtxOpcode *opcode, PtxSpace space, uint64_t old, uint64_t operand)
{
    PtxOpcode arithmetic = {.type = opcode->type,
                            .operation = opcode->combination == PTX_COMBINE_MIN   ? PTX_FLOAT_MIN
                                         : opcode->combination == PTX_COMBINE_MAX ? PTX_FLOAT_MAX
                                                                                  : PTX_FLOAT_ADD,
                            .flushes = opcode->type == PTX_F32 && space != PTX_SHARED};
    PtxInstruction instruction = {.opcode = &arithmetic, .operand_count = 3};
    uint64_t sources[VALUES_MAX_SOURCES] = {old, operand}, result = 0;
    compute_float(&(Computation){&instruction, &arithmetic, sources, &result, NULL});
    return result;
}

uint64_t values_combine(const PtxOpcode *opcode, PtxSpace space, uint64_t old, uint64_t operand)
{
    if (opcode->combination == PTX_COMBINE_EXCHANGE)
        return operand;
    if (ptx_is_float(ptx_element_type(opcode->type)))
        return combine_floats(opcode, space, old, operand);
    int order = integer_order(opcode->type, old, operand);
    switch (opcode->combination) {
    case PTX_COMBINE_AND:
        return old & operand;
    case PTX_COMBINE_OR:
        return old | operand;
    case PTX_COMBINE_XOR:
        return old ^ operand;
    case PTX_COMBINE_MIN:
        return order < 0 ? old : operand;
    case PTX_COMBINE_MAX:
        return order > 0 ? old : operand;
    case PTX_COMBINE_INCREMENT:
        return order >= 0 ? 0 : old + 1;
    case PTX_COMBINE_DECREMENT:
        return old == 0 || order > 0 ? operand : old - 1;
    default:
        return old + operand;
    }
}
