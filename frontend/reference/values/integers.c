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

bool compute_integer(const Computation *computation)
{
    const PtxOpcode *opcode = computation->opcode;
    const uint64_t *sources = computation->sources;
    PtxType type = opcode->type;
    uint64_t a = extend_as(type, sources[0]), b = extend_as(type, sources[1]);
    switch (opcode->operation) {
    case PTX_ADD:
        return give(computation, sum(opcode, a, b));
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
    case PTX_MIN:
        return give(computation, integer_order(type, a, b) < 0 ? a : b);
    case PTX_MAX:
        return give(computation, integer_order(type, a, b) > 0 ? a : b);
    case PTX_ABS:
        return give(computation, a >> 63 ? 0 - a : a);
    case PTX_NEG:
        return give(computation, 0 - a);
    case PTX_SAD:
        return give(computation, sources[2] + (integer_order(type, a, b) < 0 ? b - a : a - b));
    default:
        return false;
    }
}
