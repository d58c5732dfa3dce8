/* Writes the IR's text form, which read.h reads back and docs/ir.md describes. */
#ifndef IR_PRINT_H
#define IR_PRINT_H

#include "ir/ir.h"

/* The function, with the variables and registers that it uses. It need not pass the verifier. */
void ir_print_function(Text *out, const IrFunction *function);

/* Gives the remark on an instruction, or NULL for none. */
typedef const char *IrRemark(const IrValue *value, void *context);

/* The same text, with remarks as comments: how an analysis shows its results. */
void ir_print_with_remarks(Text *out, const IrFunction *function, IrRemark *remark, void *context);

#endif
