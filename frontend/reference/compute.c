/* Instructions that go from registers to registers: mov, and those whose meaning lies in values/. */
#include "frontend/reference/values/values.h"
#include "frontend/reference/warp.h"

bool step_compute(const Step *step)
{
    const PtxInstruction *instruction = step->instruction;
    const PtxOperand *destination = instruction->operands;
    Column source_columns[VALUES_MAX_SOURCES], result_columns[VALUES_MAX_RESULTS];
    size_t source_count = 0;
    for (uint32_t i = 1; i < instruction->operand_count; i++)
        source_count += step_read_all(step, &instruction->operands[i], &source_columns[source_count]);
    size_t result_count = !instruction->operand_count     ? 0
                          : destination->kind == PTX_PAIR ? 2
                                                          : ptx_element_count(destination);
    uint64_t sources[VALUES_MAX_SOURCES] = {0}, results[VALUES_MAX_RESULTS] = {0};
    EACH_LANE (lane, step->lanes) {
        for (size_t i = 0; i < source_count; i++)
            sources[i] = source_columns[i][lane];
        if (!values_compute(instruction, sources, results, &step->warp->carries[lane]))
            return step_fail(step, lane, "%s cannot be interpreted", instruction->opcode->spelling);
        for (size_t i = 0; i < result_count; i++)
            result_columns[i][lane] = results[i];
    }
    step_write_all(step, destination, result_columns);
    return true;
}

uint64_t compute_as(PtxOpcode opcode, unsigned source_count, uint64_t first, uint64_t second)
{
    PtxOperand source = {.type = opcode.second_type ? opcode.second_type : opcode.type};
    PtxOperand operands[] = {{.type = opcode.type}, source, source};
    opcode.vector_length = 1;
    PtxInstruction instruction = {.opcode = &opcode, .operands = operands, .operand_count = 1 + source_count};
    uint64_t sources[VALUES_MAX_SOURCES] = {first, second}, results[VALUES_MAX_RESULTS] = {0};
    bool carry = false;
    values_compute(&instruction, sources, results, &carry);
    return cut_to_type(results[0], opcode.type);
}

/* The two sides hold the same bits, lowest first, but may divide them differently. */
void step_move(const Step *step)
{
    const PtxOperand *to = &step->instruction->operands[0], *from = &step->instruction->operands[1];
    Column sources[VALUES_MAX_RESULTS], results[VALUES_MAX_RESULTS];
    size_t source_count = step_read_all(step, from, sources), result_count = ptx_element_count(to);
    if (source_count == result_count) {
        step_write_all(step, to, sources);
        return;
    }
    unsigned source_size = ptx_size(ptx_element(from, 0)->type),
             result_size = ptx_size(ptx_element(to, 0)->type);
    EACH_LANE (lane, step->lanes) {
        uint8_t bytes[VALUES_MAX_RESULTS * sizeof(uint64_t)] = {0};
        for (size_t i = 0; i < source_count; i++)
            bytes_store(bytes + i * source_size, source_size, sources[i][lane]);
        for (size_t i = 0; i < result_count; i++)
            results[i][lane] = bytes_load(bytes + i * result_size, result_size);
    }
    step_write_all(step, to, results);
}
