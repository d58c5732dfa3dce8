/* Bounds on each integer value that hold wherever the value exists. */
#ifndef IR_ANALYSIS_RANGES_H
#define IR_ANALYSIS_RANGES_H

#include "ir/ir.h"

/* The least and the greatest value, read as signed. */
typedef struct IrRange {
    int64_t low, high;
} IrRange;

/* By value id; meaningful for integers only. Needs SSA form and ordered blocks. */
IrRange *ir_find_ranges(const IrFunction *function, Arena *arena);

/* The range of one value, given those of its operands. */
IrRange ir_range_of(const IrValue *value, const IrRange *ranges);

/* Whether an ADD, SUB, MUL, NEG or SHL gives the exact result of its operands, all read as signed. */
bool ir_cannot_overflow(const IrValue *value, const IrRange *ranges);

#endif
