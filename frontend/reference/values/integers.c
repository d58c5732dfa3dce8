/* Integer arithmetic. Operands are extended to 64 bits by their type's sign, and the machine cuts the result.
 */
#include "frontend/reference/values/families.h"

static uint64_t sum(const PtxOpcode *opcode, uint64_t left, uint64_t right)
{
    if (!opcode->saturates)
        return left + right;
    return (uint64_t)saturate((int64_t)(left + right), type_width(opcode->type), ptx_is_signed(opcode->type));
}

static uint64_t product(const PtxOpcode *opcode, uint64_t left, uint64_t right)
{
    if (!opcode->is_high)
        return left * right;
    Wide whole = wide_multiply(left, right, ptx_is_signed(opcode->type));
    return wide_shift_right(whole, type_width(opcode->type)).low;
}

/* The high part is bits 16 to 47. */
static uint64_t product_24(const PtxOpcode *opcode, uint64_t left, uint64_t right)
{
    bool is_signed = ptx_is_signed(opcode->type);
    uint64_t whole = extend(left, 24, is_signed) * extend(right, 24, is_signed);
    return extend_as(opcode->type, whole >> (opcode->is_high ? 16 : 0));
}

static uint64_t divide(const PtxOpcode *opcode, uint64_t left, uint64_t right)
{
    bool is_remainder = opcode->operation == PTX_REM;
    if (right == 0)
        return UINT64_MAX;
    if (!ptx_is_signed(opcode->type))
        return is_remainder ? left % right : left / right;
    /* C cannot divide the least integer by -1. */
    if (right == UINT64_MAX)
        return is_remainder ? 0 : 0 - left;
    return (uint64_t)(is_remainder ? (int64_t)left % (int64_t)right : (int64_t)left / (int64_t)right);
}

/* add, min and max, which also take pairs. */
static uint64_t each_lane(const PtxOpcode *opcode, uint64_t left, uint64_t right)
{
    PtxType type = ptx_element_type(opcode->type);
    uint64_t result = 0;
    for (unsigned lane = 0; lane < lane_count(opcode->type); lane++) {
        uint64_t a = extend_as(type, lane_of(type, left, lane)),
                 b = extend_as(type, lane_of(type, right, lane));
        uint64_t value = opcode->operation == PTX_ADD ? sum(opcode, a, b)
                         : (integer_order(type, a, b) < 0) == (opcode->operation == PTX_MIN) ? a
                                                                                             : b;
        if (!opcode->rectifies || !(value >> 63))
            result |= lane_of(type, value, 0) << lane * type_width(type);
    }
    return result;
}

/* The first operand has `count` parts, and the second has bytes. */
static uint64_t dot_product(const PtxOpcode *opcode, const uint64_t *sources, unsigned count)
{
    unsigned width = 32 / count;
    uint64_t total = sources[2], bytes = sources[1] >> (opcode->is_high ? 16 : 0);
    for (unsigned i = 0; i < count; i++)
        total += extend(sources[0] >> i * width, width, ptx_is_signed(opcode->type)) *
                 extend(bytes >> i * 8, 8, ptx_is_signed(opcode->second_type));
    return total;
}

/* `carry_in` is for an instruction that does not take the thread's flag. */
static uint64_t carrying_sum(const Computation *computation, uint64_t left, uint64_t right, bool carry_in)
{
    const PtxOpcode *opcode = computation->opcode;
    Wide total = {0, opcode->takes_carry ? *computation->carry : carry_in};
    total = wide_add(total, (Wide){0, lane_of(opcode->type, left, 0)});
    total = wide_add(total, (Wide){0, lane_of(opcode->type, right, 0)});
    if (opcode->sets_carry)
        *computation->carry = wide_length(total) > type_width(opcode->type);
    return total.low;
}

bool compute_integer(const Computation *computation)
{
    const PtxOpcode *opcode = computation->opcode;
    const uint64_t *sources = computation->sources;
    PtxType type = opcode->type;
    uint64_t a = extend_as(type, sources[0]), b = extend_as(type, sources[1]);
    switch (opcode->operation) {
    case PTX_ADD:
    case PTX_MIN:
    case PTX_MAX:
        return give(computation, each_lane(opcode, sources[0], sources[1]));
    case PTX_SUB:
        return give(computation, sum(opcode, a, 0 - b));
    case PTX_MUL:
        return give(computation, product(opcode, a, b));
    case PTX_MAD:
        return give(computation, sum(opcode, product(opcode, a, b), extend_as(type, sources[2])));
    case PTX_MUL_WIDE:
        return give(computation, a * b);
    case PTX_MAD_WIDE:
        return give(computation, a * b + sources[2]);
    case PTX_MUL24:
        return give(computation, product_24(opcode, a, b));
    case PTX_MAD24:
        return give(computation, sum(opcode, product_24(opcode, a, b), extend_as(type, sources[2])));
    case PTX_DIV:
    case PTX_REM:
        return give(computation, divide(opcode, a, b));
    case PTX_ABS:
        return give(computation, a >> 63 ? 0 - a : a);
    case PTX_NEG:
        return give(computation, 0 - a);
    case PTX_SAD:
        return give(computation, sources[2] + (integer_order(type, a, b) < 0 ? b - a : a - b));
    case PTX_DP4A:
        return give(computation, dot_product(opcode, sources, 4));
    case PTX_DP2A:
        return give(computation, dot_product(opcode, sources, 2));
    case PTX_ADD_CC:
    case PTX_ADDC:
        return give(computation, carrying_sum(computation, a, b, false));
    case PTX_SUB_CC:
    case PTX_SUBC:
        return give(computation, carrying_sum(computation, a, ~b, true));
    case PTX_MAD_CC:
    case PTX_MADC:
        return give(computation, carrying_sum(computation, product(opcode, a, b), sources[2], false));
    default:
        return false;
    }
}
