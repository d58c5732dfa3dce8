/* Writes the IR's text form, which read.h reads back. */
#ifndef IR_PRINT_H
#define IR_PRINT_H

#include "ir/ir.h"

/* The function, preceded by the variables and registers that it uses. */
void ir_print_function(Text *out, const IrFunction *function);

#endif
