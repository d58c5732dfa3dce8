/* Comparisons, and the instructions that choose between two values. */
#include "frontend/reference/values/families.h"

bool order_satisfies(int order, PtxComparison comparison)
{
    switch (comparison) {
    case PTX_EQUAL:
        return order == 0;
    case PTX_NOT_EQUAL:
        return order != 0;
    case PTX_LESS:
        return order < 0;
    case PTX_LESS_OR_EQUAL:
        return order <= 0;
    case PTX_GREATER:
        return order > 0;
    case PTX_GREATER_OR_EQUAL:
        return order >= 0;
    default:
        return comparison == PTX_ALWAYS;
    }
}

/* `lane` picks an element of a pair. */
static bool holds(const PtxOpcode *opcode, PtxType type, uint64_t left, uint64_t right, unsigned lane)
{
    if (!ptx_is_float(ptx_element_type(type)))
        return order_satisfies(integer_order(type, left, right), opcode->comparison);
    Format format = type_format(type);
    left = float_flush(format, lane_of(type, left, lane), opcode->flushes);
    right = float_flush(format, lane_of(type, right, lane), opcode->flushes);
    unsigned classes = float_class(format, left) | float_class(format, right);
    if (classes & PTX_NAN)
        return opcode->is_true_for_nan;
    return order_satisfies(classes == PTX_ZERO ? 0 : float_order(format, left, right), opcode->comparison);
}

static bool combined(const Computation *computation, bool truth)
{
    switch (computation->opcode->combination) {
    case PTX_COMBINE_AND:
        return truth && computation->sources[2];
    case PTX_COMBINE_OR:
        return truth || computation->sources[2];
    case PTX_COMBINE_XOR:
        return truth != (computation->sources[2] != 0);
    default:
        return truth;
    }
}

/* The second predicate is the first's opposite, or for a pair the comparison of the upper elements. */
static bool set_predicates(const Computation *computation)
{
    const PtxOpcode *opcode = computation->opcode;
    uint64_t left = computation->sources[0], right = computation->sources[1];
    bool first = holds(opcode, opcode->type, left, right, 0);
    bool second = lane_count(opcode->type) > 1 ? holds(opcode, opcode->type, left, right, 1) : !first;
    computation->results[1] = combined(computation, second);
    return give(computation, combined(computation, first));
}

static uint64_t set(const Computation *computation)
{
    const PtxOpcode *opcode = computation->opcode;
    const uint64_t *sources = computation->sources;
    unsigned lanes = lane_count(opcode->second_type), width = ptx_size(opcode->type) * 8 / lanes;
    uint64_t truth = ptx_is_float(ptx_element_type(opcode->type)) ? format_one(type_format(opcode->type))
                                                                  : low_ones(width);
    uint64_t result = 0;
    for (unsigned lane = 0; lane < lanes; lane++)
        if (combined(computation, holds(opcode, opcode->second_type, sources[0], sources[1], lane)))
            result |= truth << lane * width;
    return result;
}

static bool is_at_least_zero(const PtxOpcode *opcode, uint64_t value)
{
    PtxOpcode test = {.comparison = PTX_GREATER_OR_EQUAL, .flushes = opcode->flushes};
    return holds(&test, opcode->second_type, value, 0, 0);
}

bool compute_comparison(const Computation *computation)
{
    const PtxOpcode *opcode = computation->opcode;
    const uint64_t *sources = computation->sources;
    switch (opcode->operation) {
    case PTX_SETP:
        return set_predicates(computation);
    case PTX_SET:
        return give(computation, set(computation));
    case PTX_TESTP:
        return give(computation, (float_class(type_format(opcode->type), sources[0]) & opcode->classes) != 0);
    case PTX_SELP:
        return give(computation, sources[2] ? sources[0] : sources[1]);
    case PTX_SLCT:
        return give(computation, is_at_least_zero(opcode, sources[2]) ? sources[0] : sources[1]);
    default:
        return false;
    }
}
