/* What the printer and the reader of the IR's text form must agree on. docs/ir.md describes the form. */
#ifndef IR_SPELLING_H
#define IR_SPELLING_H

#include "ir/ir.h"

enum { IR_PARAMETER_KIND_COUNT = IR_PARAMETER_STRUCT + 1 };

extern const char *const ir_space_words[IR_SPACE_COUNT];
extern const char *const ir_special_words[IR_SPECIAL_COUNT];
extern const char *const ir_atomic_words[IR_ATOMIC_COUNT];
extern const char *const ir_parameter_words[IR_PARAMETER_KIND_COUNT];

bool ir_is_word_character(char character);

/* The type of a leaf that is written without one as this operand. A root has the function's address type. */
IrType ir_implied_type(const IrFunction *function, const IrValue *user, size_t operand);

#endif
