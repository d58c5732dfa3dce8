/* Bounds on each integer value that hold wherever the value exists. */
#ifndef IR_ANALYSIS_RANGES_H
#define IR_ANALYSIS_RANGES_H

#include "ir/ir.h"

typedef struct IrRange {
    int64_t low, high; /* the least and the greatest value, read as signed */
    unsigned zeros;    /* how many of the lowest bits are zero */
} IrRange;

/* By value id; meaningful for integers only. Needs SSA form and ordered blocks. */
IrRange *ir_find_ranges(const IrFunction *function, Arena *arena);

/* The range of one value, given those of its operands. */
IrRange ir_range_of(const IrValue *value, const IrRange *ranges);

/* Whether every value of the range is one of the type's, read as signed. */
bool ir_range_fits(IrRange range, IrType type);

/* The number of zeros below the lowest set bit; 64 for 0. */
unsigned ir_trailing_zeros(uint64_t bits);

/* Whether an ADD, SUB, MUL, NEG or SHL gives the exact result of its operands, all read as signed. */
bool ir_cannot_overflow(const IrValue *value, const IrRange *ranges);

#endif
