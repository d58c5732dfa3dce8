/* Finds the registers whose values are still needed where a block starts. */
#ifndef IR_ANALYSIS_LIVENESS_H
#define IR_ANALYSIS_LIVENESS_H

#include "ir/ir.h"

/* By block id, for the blocks that `is_wanted` marks. A call counts as writing its results. */
IrRegisters *ir_find_live_registers(const IrFunction *function, const bool *is_wanted, Arena *arena);

#endif
