/* Logic, shifts and bit fields. Where the manual defines a result bit by bit, so does this file. */
#include "frontend/reference/values/families.h"

static uint64_t shift_right(PtxType type, uint64_t value, uint64_t count)
{
    if (ptx_is_signed(type))
        return (uint64_t)shift_signed((int64_t)extend_as(type, value), count < 63 ? (unsigned)count : 63);
    return count < 64 ? value >> count : 0;
}

static uint64_t limit_count(const PtxOpcode *opcode, uint64_t count)
{
    return opcode->clamps && count > 31 ? 32 : count % 32;
}

static uint64_t funnel_shift(const PtxOpcode *opcode, uint64_t low, uint64_t high, uint64_t count)
{
    uint64_t both = high << 32 | low;
    count = limit_count(opcode, count);
    return opcode->is_left ? both << count >> 32 : both >> count;
}

static uint64_t extract_field(PtxType type, uint64_t value, uint8_t position, uint8_t length)
{
    if (length == 0)
        return 0;
    return extend(shift_right(type, value, position), length, ptx_is_signed(type));
}

static uint64_t insert_field(uint64_t field, uint64_t value, uint8_t position, uint8_t length)
{
    if (position >= 64)
        return value;
    uint64_t mask = low_ones(length) << position;
    return (value & ~mask) | (field << position & mask);
}

static uint64_t count_ones(uint64_t value)
{
    uint64_t count = 0;
    for (; value; value >>= 1)
        count += value & 1;
    return count;
}

static uint64_t reverse(uint64_t value, unsigned width)
{
    uint64_t result = 0;
    for (unsigned i = 0; i < width; i++)
        result = result << 1 | (value >> i & 1);
    return result;
}

static uint64_t permute(uint64_t bytes, uint64_t selectors)
{
    uint64_t result = 0;
    for (unsigned i = 0; i < 4; i++) {
        uint64_t selector = selectors >> 4 * i, byte = bytes >> 8 * (selector & 7) & 0xff;
        if (selector & 8)
            byte = byte >> 7 ? 0xff : 0;
        result |= byte << 8 * i;
    }
    return result;
}

bool compute_bits(const Computation *computation)
{
    const PtxOpcode *opcode = computation->opcode;
    const uint64_t *sources = computation->sources;
    PtxType type = opcode->type;
    uint64_t a = sources[0], b = sources[1], c = sources[2];
    switch (opcode->operation) {
    case PTX_AND:
        return give(computation, a & b);
    case PTX_OR:
        return give(computation, a | b);
    case PTX_XOR:
        return give(computation, a ^ b);
    case PTX_NOT:
        return give(computation, ~a);
    case PTX_CNOT:
        return give(computation, a == 0);
    case PTX_SHL:
        return give(computation, b < 64 ? a << b : 0);
    case PTX_SHR:
        return give(computation, shift_right(type, a, b));
    case PTX_SHF:
        return give(computation, funnel_shift(opcode, a, b, c));
    case PTX_BFE:
        return give(computation, extract_field(type, a, (uint8_t)b, (uint8_t)c));
    case PTX_BFI:
        return give(computation, insert_field(a, b, (uint8_t)c, (uint8_t)sources[3]));
    case PTX_CLZ:
        return give(computation, type_width(type) - bit_length(a));
    case PTX_POPC:
        return give(computation, count_ones(a));
    case PTX_BREV:
        return give(computation, reverse(a, type_width(type)));
    case PTX_PRMT:
        return give(computation, permute(b << 32 | a, c));
    default:
        return false;
    }
}
