/* Removes the instructions that no effect depends on, cycles of phis included.
 *
 * Afterwards the values are numbered densely again, so that arrays by id stay small.
 */
#include "ir/passes/passes.h"

void ir_remove_dead_code(IrFunction *function)
{
    Arena scratch = {0};
    bool *is_live = ARENA_ARRAY(&scratch, bool, function->value_count);
    IrValues work = {0};
    IR_EACH_IN_FUNCTION (value, function) {
        if (ir_has(value, IR_EFFECT)) {
            is_live[value->id] = true;
            ARRAY_PUSH(&scratch, work, value);
        }
    }
    while (work.count) {
        const IrValue *value = ARRAY_POP(work);
        for (uint32_t i = 0; i < value->operand_count; i++) {
            IrValue *operand = value->operands[i];
            if (!is_live[operand->id]) {
                is_live[operand->id] = true;
                ARRAY_PUSH(&scratch, work, operand);
            }
        }
    }

    function->value_count = 0;
    ARRAY_EACH (i, function->leaves)
        function->leaves.items[i]->id = function->value_count++;
    IR_EACH_IN_FUNCTION (value, function) {
        if (is_live[value->id])
            value->id = function->value_count++;
        else
            ir_remove(value);
    }
    arena_free(&scratch);
}
