/* Checks the rules that ir.h, ops.def and analysis/outline.h state. */
#ifndef IR_VERIFY_H
#define IR_VERIFY_H

#include "ir/ir.h"

/* Reports each broken rule as an error. Changes nothing, and accepts blocks in any order, unreachable ones
 * too. */
bool ir_verify(const IrFunction *function, Diagnostics *diagnostics);

#endif
