/* Turns an address in any space into bytes, or into a fault that says what the access missed. */
#include "frontend/reference/warp.h"

#include <inttypes.h>

/* Further than this from an allocation, an address probably has nothing to do with it. */
enum { NEAR_BYTES = 1 << 23, NULL_BYTES = 1 << 12 };

static uint8_t *fail(const Step *step, unsigned lane, const Access *access, const char *kind,
                     const char *place)
{
    step_fail(step, lane, "%s: %s %s %u byte%s at 0x%" PRIx64 ", %s", kind,
              step->instruction->opcode->spelling, access->writes ? "writes" : "reads", access->size,
              access->size == 1 ? "" : "s", access->address, place);
    return NULL;
}

static uint8_t *fail_outside(const Step *step, unsigned lane, const Access *access, const Region *nearest,
                             const char *otherwise)
{
    Text place = {0};
    if (nearest) {
        /* In the small spaces, an address that is too low has wrapped at 32 bits. */
        Region region = *nearest;
        if (access->space != PTX_GLOBAL && access->address >> 31 == 1)
            region.address += (uint64_t)1 << 32;
        region_describe_miss(&place, &region, access->address, access->size);
    }
    fail(step, lane, access, "out of bounds", nearest ? text_string(&place) : otherwise);
    text_free(&place);
    return NULL;
}

static uint8_t *reach_shared(const Step *step, unsigned lane, const Access *access)
{
    const Block *block = step->warp->block;
    if (!access->writes && region_holds(&block->shared, access->address, access->size))
        return block->shared.bytes + access->address;
    const Region *variable = region_nearest(&block->shared_variables, access->address);
    if (region_holds(variable, access->address, access->size))
        return block->shared.bytes + access->address;
    if (variable && access->address > INT32_MAX)
        variable = block->shared_variables.items;
    return fail_outside(step, lane, access, variable, "but the kernel has no shared memory");
}

static uint8_t *reach_local(const Step *step, unsigned lane, const Access *access)
{
    const Stack *stack = &step->warp->stacks[lane];
    uint64_t margin = access->writes ? 0 : MARGIN_BYTES;
    Region used = {"the thread's local memory", PTX_LOCAL, MARGIN_BYTES, stack->top - MARGIN_BYTES, NULL};
    if (access->address >= used.address - margin && access->address < WINDOW_BYTES &&
        access->address + access->size <= stack->top + margin)
        return stack->bytes + access->address;
    /* The variable at that end of the stack says more, if it is the running function's. */
    const Routine *routine = step->frame->routine;
    if (routine->locals.count) {
        bool is_below = access->address < used.address || access->address > INT32_MAX;
        const PtxVariable *variable = is_below ? routine->locals.items[0] : ARRAY_LAST(routine->locals);
        uint64_t address = step->frame->base[lane] + step->warp->block->machine->addresses[variable->index];
        if (is_below ? !step->frame->caller : address + variable->size == stack->top)
            used = (Region){variable->name, PTX_LOCAL, address, variable->size, NULL};
    }
    return fail_outside(step, lane, access, &used, NULL);
}

static uint8_t *reach_parameters(const Step *step, unsigned lane, const Access *access)
{
    const Region *parameters = &step->warp->block->parameters;
    if (access->writes)
        return fail(step, lane, access, "read-only memory", "among the kernel's parameters");
    if (!region_holds(parameters, access->address, access->size))
        return fail_outside(step, lane, access, parameters, NULL);
    return parameters->bytes + access->address;
}

static bool is_near(const Region *region, uint64_t address)
{
    return region && region->bytes &&
           address + NEAR_BYTES - region->address < region->size + 2 * (uint64_t)NEAR_BYTES;
}

static uint8_t *reach_region(const Step *step, unsigned lane, const Access *access, const Region *region)
{
    if (!region_holds(region, access->address, access->size) || !region->bytes)
        return fail_outside(step, lane, access, is_near(region, access->address) ? region : NULL,
                            access->address < NULL_BYTES ? "through a null pointer" : "in no allocation");
    if (access->writes && region->space == PTX_CONSTANT) {
        Text place = {0};
        text_printf(&place, "in the constant %s", region->name);
        fail(step, lane, access, "read-only memory", text_string(&place));
        text_free(&place);
        return NULL;
    }
    return region->bytes + (access->address - region->address);
}

/* A constant's address is its generic one. A module may keep only 32 bits of it, even where it has more. */
static uint64_t widen_constant_address(const ReferenceMachine *machine, uint64_t address)
{
    if (address > UINT32_MAX || region_holds(region_nearest(&machine->memory, address), address, 1))
        return address;
    ARRAY_EACH (i, machine->memory) {
        const Region *region = &machine->memory.items[i];
        uint32_t offset = (uint32_t)(address - region->address);
        if (region->space == PTX_CONSTANT && offset < region->size)
            return region->address + offset;
    }
    return address;
}

static uint8_t *fail_misaligned(const Step *step, unsigned lane, const Access *access, const Region *region)
{
    Text place = {0};
    if (access->space == PTX_SHARED)
        region = region_nearest(&step->warp->block->shared_variables, access->address);
    text_printf(&place, "which is not a multiple of %u", access->size);
    if (region_holds(region, access->address, 1))
        text_printf(&place, " (byte %" PRIu64 " of %s)", access->address - region->address, region->name);
    fail(step, lane, access, "misaligned", text_string(&place));
    text_free(&place);
    return NULL;
}

uint8_t *step_reach(const Step *step, unsigned lane, Access *access)
{
    const ReferenceMachine *machine = step->warp->block->machine;
    const Region *region = NULL;
    if (access->space == PTX_CONSTANT)
        access->address = widen_constant_address(machine, access->address);
    if (access->space == PTX_GENERIC || access->space == PTX_GLOBAL || access->space == PTX_CONSTANT) {
        region = region_nearest(&machine->memory, access->address);
        /* The kernel's parameters count as part of global memory. */
        bool is_in_window = region_holds(region, access->address, 1) && !region->bytes &&
                            (access->space == PTX_GENERIC || region->space == PTX_KERNEL_PARAMETER);
        access->space = is_in_window ? region->space : PTX_GLOBAL;
        if (is_in_window) {
            access->address -= region->address;
            region = NULL;
        }
    }
    if (access->address & (access->size - 1))
        return fail_misaligned(step, lane, access, region);
    switch (access->space) {
    case PTX_SHARED:
        return reach_shared(step, lane, access);
    case PTX_LOCAL:
    case PTX_PARAMETER:
        return reach_local(step, lane, access);
    case PTX_KERNEL_PARAMETER:
        return reach_parameters(step, lane, access);
    default:
        return reach_region(step, lane, access, region);
    }
}

void warp_store(Warp *warp, PtxSpace space, uint8_t *bytes, unsigned size, uint64_t bits)
{
    uint64_t old = bytes_load(bytes, size);
    bytes_store(bytes, size, bits);
    if (space != PTX_LOCAL && space != PTX_PARAMETER && bytes_load(bytes, size) != old) {
        warp->block->changes++;
        warp->idle_polls = 0;
    }
}

void step_convert_address(const Step *step)
{
    const ReferenceMachine *machine = step->warp->block->machine;
    const PtxOpcode *opcode = step->instruction->opcode;
    const PtxOperand *operands = step->instruction->operands;
    PtxSpace space = operands[1].kind == PTX_VARIABLE ? operands[1].variable->space
                     : opcode->space == PTX_PARAMETER ? PTX_KERNEL_PARAMETER
                                                      : opcode->space;
    uint64_t window = machine->windows[space == PTX_PARAMETER ? PTX_LOCAL : space];
    Column addresses;
    step_read(step, &operands[1], addresses);
    EACH_LANE (lane, step->lanes) {
        if (opcode->operation == PTX_CVTA_TO)
            addresses[lane] -= window;
        else if (space == PTX_CONSTANT)
            addresses[lane] = widen_constant_address(machine, addresses[lane]);
        else
            addresses[lane] += window;
    }
    step_write(step, &operands[0], addresses);
}

void step_test_space(const Step *step)
{
    PtxSpace asked = step->instruction->opcode->space;
    Column values;
    step_read(step, &step->instruction->operands[1], values);
    EACH_LANE (lane, step->lanes) {
        const Region *region = region_nearest(&step->warp->block->machine->memory, values[lane]);
        PtxSpace space = region_holds(region, values[lane], 1) ? region->space : PTX_GLOBAL;
        values[lane] = space == asked ||
                       (space == PTX_KERNEL_PARAMETER && (asked == PTX_GLOBAL || asked == PTX_PARAMETER));
    }
    step_write(step, &step->instruction->operands[0], values);
}
