/* What the checks of the families of instructions share. */
#ifndef FRONTEND_PTX_PARSE_CHECKS_H
#define FRONTEND_PTX_PARSE_CHECKS_H

#include "frontend/ptx/parse/parser.h"

/* What an operand may be, beyond a register of its type's size or a constant. */
enum { WRITTEN = 1, MAY_BE_WIDER = 2, MAY_BE_ADDRESS = 4, MAY_BE_SINK = 8, MAY_HAVE_PARTS = 16 };

typedef struct Checker {
    Parser *parser;
    PtxInstruction *instruction;
    const PtxOpcode *opcode; /* the instruction's */
} Checker;

/* checks.c */

/* Records an error at the operand, and returns false. */
bool ptx_reject(const Checker *checker, const PtxOperand *operand, const char *format, ...) PRINTF_LIKE(3, 4);
bool ptx_check_count(const Checker *checker, size_t least, size_t most);
bool ptx_check_scalar(const Checker *checker, PtxOperand *operand, PtxType type, unsigned rules);
/* As many elements as the opcode's .v2 or .v4 says. */
bool ptx_check_vector(const Checker *checker, PtxOperand *operand, unsigned rules);
PtxOperand ptx_zero_operand(const Checker *checker, PtxType type);

bool ptx_check_call(const Checker *checker);  /* calls.c */
bool ptx_check_video(const Checker *checker); /* video.c */
bool ptx_check_image(const Checker *checker); /* images.c */

#endif
