/* Loads, stores, atomics and copies. Lanes take effect in rising order, so the highest one's store stays. */
#include "frontend/reference/values/values.h"
#include "frontend/reference/warp.h"

enum { MOST_ELEMENTS = 8 };

/* Keeps the counts by which warp_is_spinning tells a wait from a loop that gets somewhere. */
static void note_load(const Step *step, const Column addresses, bool is_poll)
{
    Warp *warp = step->warp;
    uint64_t address = addresses[first_lane(step->lanes)];
    uint64_t *last = &warp->load_addresses[warp->running.next % REMEMBERED_LOADS];
    if (*last != address) {
        warp->repeated_polls = warp->idle_polls = 0;
    } else if (is_poll) {
        warp->has_polled = true;
        warp->repeated_polls++;
        warp->idle_polls++;
    }
    *last = address;
}

bool step_load(const Step *step)
{
    const PtxOpcode *opcode = step->instruction->opcode;
    const PtxOperand *operands = step->instruction->operands;
    unsigned size = ptx_size(opcode->type);
    Column addresses, values[MOST_ELEMENTS];
    step_read_address(step, &operands[1], addresses);
    /* A loop that makes calls reloads their arguments, but gets no further by that. */
    if (operands[1].space != PTX_PARAMETER && operands[1].space != PTX_KERNEL_PARAMETER)
        note_load(step, addresses, opcode->is_volatile);
    EACH_LANE (lane, step->lanes) {
        Access access = {operands[1].space, addresses[lane], size * opcode->vector_length, false};
        const uint8_t *bytes = step_reach(step, lane, &access);
        if (!bytes)
            return false;
        for (size_t i = 0; i < opcode->vector_length; i++)
            values[i][lane] = bytes_load(bytes + i * size, size);
    }
    step_write_all(step, &operands[0], values);
    return true;
}

bool step_store(const Step *step)
{
    const PtxOpcode *opcode = step->instruction->opcode;
    const PtxOperand *operands = step->instruction->operands;
    unsigned size = ptx_size(opcode->type);
    Column addresses, values[MOST_ELEMENTS];
    step_read_address(step, &operands[0], addresses);
    size_t count = step_read_all(step, &operands[1], values);
    EACH_LANE (lane, step->lanes) {
        Access access = {operands[0].space, addresses[lane], size * opcode->vector_length, true};
        uint8_t *bytes = step_reach(step, lane, &access);
        if (!bytes)
            return false;
        for (size_t i = 0; i < count; i++)
            if (ptx_element(&operands[1], i)->kind != PTX_SINK)
                warp_store(step->warp, access.space, bytes + i * size, size, values[i][lane]);
    }
    return true;
}

bool step_atomic(const Step *step)
{
    const PtxOpcode *opcode = step->instruction->opcode;
    const PtxOperand *memory = &step->instruction->operands[opcode->operation == PTX_RED ? 0 : 1];
    unsigned size = ptx_size(opcode->type);
    bool swaps = opcode->operation == PTX_ATOM_CAS;
    Column addresses, replacements, values[MOST_ELEMENTS];
    step_read_address(step, memory, addresses);
    size_t count = step_read_all(step, &memory[1], values);
    if (swaps)
        step_read(step, &memory[2], replacements);
    note_load(step, addresses, opcode->operation != PTX_RED);
    EACH_LANE (lane, step->lanes) {
        Access access = {memory->space, addresses[lane], size * opcode->vector_length, true};
        uint8_t *bytes = step_reach(step, lane, &access);
        if (!bytes)
            return false;
        for (size_t i = 0; i < count; i++) {
            uint64_t old = bytes_load(bytes + i * size, size);
            uint64_t result = !swaps ? values_combine(opcode, access.space, old, values[i][lane])
                              : old == values[i][lane] ? replacements[lane]
                                                       : old;
            warp_store(step->warp, access.space, bytes + i * size, size, result);
            values[i][lane] = old;
        }
    }
    if (opcode->operation != PTX_RED)
        step_write_all(step, &step->instruction->operands[0], values);
    return true;
}

static bool copy_for_lane(const Step *step, unsigned lane, Access to, uint64_t from, uint64_t count)
{
    if (count > to.size)
        return step_fail(step, lane, "cp.async reads %u bytes for a copy of %u", (unsigned)count, to.size);
    uint8_t *bytes = step_reach(step, lane, &to);
    if (!bytes)
        return false;
    /* Only the bytes that are read need to exist, but they are aligned as if all were. */
    if (count && from % to.size)
        return step_reach(step, lane, &(Access){PTX_GLOBAL, from, to.size, false}) != NULL;
    for (unsigned i = 0; i < to.size; i++) {
        const uint8_t zero = 0;
        const uint8_t *source =
            i < count ? step_reach(step, lane, &(Access){PTX_GLOBAL, from + i, 1, false}) : &zero;
        if (!source)
            return false;
        warp_store(step->warp, PTX_SHARED, bytes + i, 1, *source);
    }
    return true;
}

bool step_copy(const Step *step)
{
    const PtxOperand *operands = step->instruction->operands;
    unsigned size = (unsigned)operands[2].bits;
    Column to, from, counts;
    step_read_address(step, &operands[0], to);
    step_read_address(step, &operands[1], from);
    step_read(step, &operands[3], counts);
    EACH_LANE (lane, step->lanes) {
        uint64_t count = operands[3].type != PTX_PRED ? counts[lane] : counts[lane] ? 0 : size;
        if (!copy_for_lane(step, lane, (Access){PTX_SHARED, to[lane], size, true}, from[lane], count))
            return false;
    }
    return true;
}
