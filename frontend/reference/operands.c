/* Reads and writes operands for all the lanes of a step: registers, special registers and addresses. */
#include "frontend/reference/warp.h"

static uint64_t *register_column(const Step *step, const PtxRegister *reg)
{
    uint32_t slot = step->warp->block->machine->slots[reg->index] - 1;
    return reg->owner ? step->frame->registers[slot] : step->warp->module_registers[slot];
}

static uint64_t read_special(Warp *warp, unsigned lane, const PtxOperand *operand)
{
    const Block *block = warp->block;
    uint64_t own = lane_bit(lane), below = own - 1;
    uint32_t thread[3];
    switch (operand->special) {
    case PTX_TID:
        warp_locate_thread(warp, lane, thread);
        return thread[operand->axis];
    case PTX_NTID:
        return block->launch->block[operand->axis];
    case PTX_CTAID:
        return block->position[operand->axis];
    case PTX_NCTAID:
        return block->launch->grid[operand->axis];
    case PTX_LANEID:
        return lane;
    case PTX_WARPID:
        return warp->index;
    case PTX_LANEMASK_EQ:
        return own;
    case PTX_LANEMASK_LE:
        return own | below;
    case PTX_LANEMASK_LT:
        return below;
    case PTX_LANEMASK_GE:
        return (Lanes)~below;
    case PTX_LANEMASK_GT:
        return (Lanes) ~(own | below);
    case PTX_CLOCK:
    case PTX_CLOCK_HIGH:
        warp->clocks[lane] += PTX_CLOCK_STEP;
        return warp->clocks[lane] >> (operand->special == PTX_CLOCK_HIGH ? 32 : 0);
    case PTX_DYNAMIC_SHARED_SIZE:
        return block->launch->shared_bytes;
    case PTX_TOTAL_SHARED_SIZE:
        return block->total_shared_bytes;
    }
    return 0;
}

static void fill(Column values, uint64_t value)
{
    for (unsigned lane = 0; lane < WARP_LANES; lane++)
        values[lane] = value;
}

static void read_variable_address(const Step *step, const PtxOperand *operand, Column addresses)
{
    const PtxVariable *variable = operand->variable;
    fill(addresses, step->warp->block->machine->addresses[variable->index] + operand->bits);
    if (variable->owner && (variable->space == PTX_LOCAL || variable->space == PTX_PARAMETER))
        for (unsigned lane = 0; lane < WARP_LANES; lane++)
            addresses[lane] += step->frame->base[lane];
}

static uint64_t resource_handle(const Block *block, const PtxVariable *variable)
{
    if (variable->space != PTX_KERNEL_PARAMETER)
        return reference_handle(variable->index);
    return bytes_load(block->parameters.bytes + block->machine->addresses[variable->index],
                      (unsigned)variable->size);
}

void step_read(const Step *step, const PtxOperand *operand, Column values)
{
    const uint64_t *source = values;
    if (operand->kind == PTX_REGISTER) {
        source = register_column(step, operand->reg);
    } else if (operand->kind == PTX_SPECIAL) {
        for (unsigned lane = 0; lane < WARP_LANES; lane++)
            values[lane] = step->lanes & lane_bit(lane) ? read_special(step->warp, lane, operand) : 0;
    } else if (operand->kind == PTX_VARIABLE && operand->variable->resource) {
        fill(values, resource_handle(step->warp->block, operand->variable));
    } else if (operand->kind == PTX_VARIABLE) {
        read_variable_address(step, operand, values);
    } else {
        fill(values, operand->kind == PTX_FUNCTION ? function_address(operand->function) : operand->bits);
    }
    uint64_t mask = cut_to_type(UINT64_MAX, operand->type), negation = operand->is_negated;
    for (unsigned lane = 0; lane < WARP_LANES; lane++)
        values[lane] = (source[lane] & mask) ^ negation;
}

void step_write(const Step *step, const PtxOperand *operand, const Column values)
{
    if (operand->kind != PTX_REGISTER)
        return;
    uint64_t *column = register_column(step, operand->reg);
    uint64_t mask = cut_to_type(UINT64_MAX, operand->type);
    uint64_t sign = ptx_is_signed(operand->type) ? mask - (mask >> 1) : 0;
    EACH_LANE (lane, step->lanes)
        column[lane] = ((values[lane] & mask) ^ sign) - sign;
}

static bool is_group(const PtxOperand *operand)
{
    return operand->kind == PTX_VECTOR || operand->kind == PTX_PAIR;
}

size_t step_read_all(const Step *step, const PtxOperand *operand, Column *columns)
{
    size_t count = is_group(operand) ? operand->count : 1;
    for (size_t i = 0; i < count; i++)
        step_read(step, is_group(operand) ? &operand->elements[i] : operand, columns[i]);
    return count;
}

void step_write_all(const Step *step, const PtxOperand *operand, Column *columns)
{
    for (size_t i = 0; i < (is_group(operand) ? operand->count : 1); i++)
        step_write(step, is_group(operand) ? &operand->elements[i] : operand, columns[i]);
}

/* The sum wraps at 32 bits in a register no wider, and in the spaces that are no larger. */
void step_read_address(const Step *step, const PtxOperand *operand, Column addresses)
{
    if (operand->variable)
        read_variable_address(step, operand, addresses);
    else
        fill(addresses, operand->bits);
    if (!operand->reg)
        return;
    const uint64_t *column = register_column(step, operand->reg);
    uint64_t held = cut_to_type(UINT64_MAX, operand->reg->type);
    bool is_wide = held == UINT64_MAX && step->warp->block->machine->module->address_bits == 64 &&
                   operand->space != PTX_SHARED && operand->space != PTX_LOCAL;
    uint64_t mask = is_wide ? UINT64_MAX : UINT32_MAX;
    for (unsigned lane = 0; lane < WARP_LANES; lane++)
        addresses[lane] = (addresses[lane] + (column[lane] & held)) & mask;
}
