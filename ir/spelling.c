/* The words of the IR's text form, and the rule that lets most leaves go without a type. */
#include "ir/spelling.h"

#include <string.h>

const char *const ir_space_words[IR_SPACE_COUNT] = {"generic",    "global", "constant",
                                                    "parameters", "shared", "local"};

const char *const ir_special_words[IR_SPECIAL_COUNT] = {
    "tid.x",   "tid.y",    "tid.z",    "ntid.x",   "ntid.y", "ntid.z", "ctaid.x", "ctaid.y",
    "ctaid.z", "nctaid.x", "nctaid.y", "nctaid.z", "gid.x",  "gid.y",  "gid.z"};

const char *const ir_atomic_words[IR_ATOMIC_COUNT] = {"add",   "add_flush", "exchange",  "and",
                                                      "or",    "xor",       "min_s",     "min_u",
                                                      "max_s", "max_u",     "increment", "decrement"};

const char *const ir_parameter_words[IR_PARAMETER_KIND_COUNT] = {"int", "float", "bits", "struct"};

bool ir_is_word_character(char character)
{
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') ||
           (character >= '0' && character <= '9') || character == '_' || character == '$' || character == '.';
}

IrType ir_implied_type(const IrFunction *function, const IrValue *user, size_t operand)
{
    if (user->op == IR_PHI)
        return user->type;
    if (user->op == IR_WRITE)
        return user->reg->type;
    const char *signature = ir_ops[user->op].signature, *operands = signature + 2;
    if (operand >= strlen(operands))
        return IR_I32;
    if (operands[operand] == 'a')
        return ir_is_access(user) && user->access.root ? IR_I32 : function->address_type;
    return strchr("ILFT", signature[0]) && operands[operand] == signature[0] ? user->type : IR_I32;
}
