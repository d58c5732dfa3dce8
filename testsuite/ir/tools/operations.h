/* The result of each pure operation that the generators use, straight from the words of ir/ops.def. */
#ifndef TESTSUITE_IR_OPERATIONS_H
#define TESTSUITE_IR_OPERATIONS_H

#include "ir/ir.h"

/* The result may have rubbish above its type's width. Ends the test at an operation that it does not know. */
uint64_t compute(const IrValue *value, const uint64_t operands[3]);

#endif
