/* Logic, shifts and bit fields. */
#include "frontend/reference/values/families.h"

static uint64_t shift_right(PtxType type, uint64_t value, uint64_t count)
{
    if (ptx_is_signed(type))
        return (uint64_t)shift_signed((int64_t)extend_as(type, value), count < 63 ? (unsigned)count : 63);
    return count < 64 ? value >> count : 0;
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
    return extend(shift_right(type, value, position), length < 64 ? length : 64, ptx_is_signed(type));
}

static uint64_t insert_field(uint64_t field, uint64_t value, uint8_t position, uint8_t length)
{
    if (position >= 64)
        return value;
    uint64_t mask = low_ones(length < 64 ? length : 64) << position;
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

/* Which of the eight bytes goes to `place`. With 8 added, its sign fills the place instead. */
static unsigned choose_byte(PtxPermutation mode, uint64_t selectors, unsigned place)
{
    unsigned start = selectors & 3;
    switch (mode) {
    case PTX_FORWARD_4:
        return start + place;
    case PTX_BACKWARD_4:
        return (start - place) & 7;
    case PTX_REPLICATE_8:
        return start;
    case PTX_EDGE_CLAMP_LEFT:
        return place > start ? place : start;
    case PTX_EDGE_CLAMP_RIGHT:
        return place < start ? place : start;
    case PTX_REPLICATE_16:
        return start % 2 * 2 + place % 2;
    default:
        return selectors >> 4 * place & 15;
    }
}

static uint64_t permute(PtxPermutation mode, uint64_t bytes, uint64_t selectors)
{
    uint64_t result = 0;
    for (unsigned place = 0; place < 4; place++) {
        unsigned choice = choose_byte(mode, selectors, place);
        uint64_t byte = bytes >> 8 * (choice & 7) & 0xff;
        if (choice & 8)
            byte = byte >> 7 ? 0xff : 0;
        result |= byte << 8 * place;
    }
    return result;
}

/* The highest bit that is not a copy of the sign. */
static uint64_t find_top_bit(const PtxOpcode *opcode, uint64_t value)
{
    value = extend_as(opcode->type, value);
    unsigned length = bit_length(ptx_is_signed(opcode->type) && value >> 63 ? ~value : value);
    if (length == 0)
        return UINT64_MAX;
    return opcode->gives_shift ? type_width(opcode->type) - length : length - 1;
}

static uint64_t find_nth_bit(uint64_t mask, uint64_t position, int64_t offset)
{
    if (offset == 0)
        return position < 32 && mask >> position & 1 ? position : UINT64_MAX;
    int64_t direction = offset > 0 ? 1 : -1;
    for (; position < 32; position += (uint64_t)direction) {
        if (mask >> position & 1)
            offset -= direction;
        if (offset == 0)
            return position;
    }
    return UINT64_MAX;
}

static bool look_up_logic(const Computation *computation)
{
    const uint64_t *sources = computation->sources;
    uint64_t result = 0;
    for (unsigned i = 0; i < 32; i++) {
        uint64_t row = (sources[0] >> i & 1) << 2 | (sources[1] >> i & 1) << 1 | (sources[2] >> i & 1);
        result |= (sources[3] >> row & 1) << i;
    }
    PtxCombination combination = computation->opcode->combination;
    if (combination != PTX_COMBINE_NONE)
        computation->results[1] =
            combination == PTX_COMBINE_AND ? result && sources[4] : result || sources[4];
    return give(computation, result);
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
        return give(computation, permute(opcode->permutation, b << 32 | a, c));
    case PTX_BFIND:
        return give(computation, find_top_bit(opcode, a));
    case PTX_FNS:
        return give(computation, find_nth_bit(a, b, (int64_t)extend(c, 32, true)));
    case PTX_BMSK:
        return give(computation, low_ones(limit_count(opcode, b)) << limit_count(opcode, a));
    case PTX_SZEXT:
        return give(computation, extend(a, limit_count(opcode, b), ptx_is_signed(type)));
    case PTX_LOP3:
        return look_up_logic(computation);
    default:
        return false;
    }
}
