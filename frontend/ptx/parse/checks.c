/* Checks an instruction's operands against the letters of instructions.def, and gives each its type.
 * What passes here can be lowered or interpreted with no further checks.
 */
#include "frontend/ptx/parse/parser.h"

#include <inttypes.h>
#include <string.h>

enum { BARRIER_COUNT = 16 };

/* What an operand may be, beyond a register of its type's size or a constant. */
enum { WRITTEN = 1, MAY_BE_WIDER = 2, MAY_BE_VARIABLE = 4, MAY_BE_SINK = 8 };

typedef struct Checker {
    Parser *parser;
    const PtxOpcode *opcode;
} Checker;

static const char *const space_names[PTX_SPACE_COUNT] = {
    "generic", "global", "constant", "shared", "local", "call parameter", "kernel parameter"};

PRINTF_LIKE(3, 4)
static bool reject(const Checker *checker, const PtxOperand *operand, const char *format, ...)
{
    Text reason = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&reason, format, arguments);
    va_end(arguments);
    ptx_fail_at(checker->parser, operand->offset, "%s: %s", checker->opcode->spelling, text_string(&reason));
    text_free(&reason);
    return false;
}

static bool is_integer(PtxType type)
{
    return type != PTX_PRED && !ptx_is_float(type) && ptx_size(type) <= 8;
}

/* Integers of either sign go together, and untyped bits go with anything. */
static bool can_hold(PtxType holder, PtxType type, bool may_be_wider)
{
    if (holder == type)
        return true;
    bool kinds_agree = ptx_types[holder].kind == PTX_BITS || ptx_types[type].kind == PTX_BITS ||
                       (is_integer(holder) && is_integer(type));
    bool is_wider = ptx_size(holder) > ptx_size(type) && ptx_size(holder) <= 8;
    return kinds_agree && (ptx_size(holder) == ptx_size(type) || (may_be_wider && is_wider));
}

static bool check_address_taken(const Checker *checker, const PtxOperand *operand)
{
    const PtxVariable *variable = operand->variable;
    if (!is_integer(operand->type) || ptx_size(operand->type) < 4)
        return reject(checker, operand, "the address of %s needs a 32- or 64-bit integer", variable->name);
    if (checker->opcode->operation == PTX_CVTA && variable->space != checker->opcode->space &&
        !(variable->space == PTX_PARAMETER && checker->opcode->space == PTX_LOCAL))
        return reject(checker, operand, "%s is in %s memory", variable->name, space_names[variable->space]);
    if (variable->space == PTX_PARAMETER && checker->parser->function->is_kernel)
        return reject(checker, operand, "%s is a call's parameter, which has no address", variable->name);
    return true;
}

static bool check_scalar(const Checker *checker, PtxOperand *operand, PtxType type, unsigned rules)
{
    const char *name = ptx_types[type].name;
    Constant constant = {operand->type, operand->bits};
    operand->type = type;
    if (operand->is_negated && (type != PTX_PRED || (rules & WRITTEN)))
        return reject(checker, operand, "only a predicate that is read can be negated");
    if (operand->kind == PTX_REGISTER)
        return can_hold(operand->reg->type, type, rules & MAY_BE_WIDER) ||
               reject(checker, operand, "%s is .%s, where .%s is needed", operand->reg->name,
                      ptx_types[operand->reg->type].name, name);
    if (operand->kind == PTX_SINK && (rules & MAY_BE_SINK))
        return true;
    if (rules & WRITTEN)
        return reject(checker, operand, "the result needs a .%s register", name);
    if (operand->kind == PTX_IMMEDIATE)
        return ptx_convert_constant(constant, type, &operand->bits) ||
               reject(checker, operand, "%s constant cannot be used as .%s",
                      ptx_is_float(constant.type) ? "a floating-point" : "an integer", name);
    if (operand->kind == PTX_SPECIAL)
        return (is_integer(type) && ptx_size(type) <= 4) ||
               reject(checker, operand, "a special register cannot be read as .%s", name);
    if (operand->kind == PTX_VARIABLE && (rules & MAY_BE_VARIABLE))
        return check_address_taken(checker, operand);
    return reject(checker, operand, "expected a .%s register or constant", name);
}

static bool check_elements(const Checker *checker, PtxOperand *group, PtxType type, unsigned rules)
{
    group->type = type;
    for (size_t i = 0; i < group->count; i++)
        if (!check_scalar(checker, &group->elements[i], type, rules & WRITTEN ? rules | MAY_BE_SINK : rules))
            return false;
    return true;
}

/* As many elements as the opcode's .v2 or .v4 says. */
static bool check_vector(const Checker *checker, PtxOperand *operand, unsigned rules)
{
    const PtxOpcode *opcode = checker->opcode;
    if (ptx_element_count(operand) != opcode->vector_length)
        return opcode->vector_length == 1
                   ? reject(checker, operand, "expected a scalar")
                   : reject(checker, operand, "expected a vector of %u elements", opcode->vector_length);
    if (operand->kind != PTX_VECTOR)
        return check_scalar(checker, operand, opcode->type, rules);
    bool is_valid = check_elements(checker, operand, opcode->type, rules);
    if (opcode->vector_length == 1)
        *operand = operand->elements[0];
    return is_valid;
}

/* Without .v2 or .v4, braces hold the parts of one value, lowest first. */
static bool check_moved(const Checker *checker, PtxOperand *operand, unsigned rules)
{
    PtxType type = checker->opcode->type;
    if (checker->opcode->vector_length > 1 || ptx_element_count(operand) == 1)
        return check_vector(checker, operand, rules);
    if (ptx_types[type].kind != PTX_BITS)
        return reject(checker, operand, "only .b16, .b32 and .b64 can be moved in parts");
    if ((operand->count != 2 && operand->count != 4) || operand->count > ptx_size(type))
        return reject(checker, operand, "a .%s cannot have %zu parts", ptx_types[type].name, operand->count);
    return check_elements(checker, operand, ptx_type_of(PTX_BITS, ptx_size(type) / (unsigned)operand->count),
                          rules);
}

/* A generic access to a named variable is in that variable's space, and .param stands for two spaces. */
static PtxSpace space_accessed(const Checker *checker, const PtxVariable *variable)
{
    PtxSpace space = checker->opcode->space;
    if (space == PTX_GENERIC && variable)
        return variable->space;
    if (space == PTX_PARAMETER &&
        (variable ? variable->space == PTX_KERNEL_PARAMETER : checker->parser->function->is_kernel))
        return PTX_KERNEL_PARAMETER;
    return space;
}

static bool check_memory(const Checker *checker, PtxOperand *operand, bool is_written)
{
    if (operand->kind != PTX_MEMORY)
        return reject(checker, operand, "expected an address in brackets");
    const PtxVariable *variable = operand->variable;
    PtxSpace space = operand->space = space_accessed(checker, variable);
    operand->type = checker->opcode->type;
    if (variable && variable->space != space)
        return reject(checker, operand, "%s is in %s memory", variable->name, space_names[variable->space]);
    if (is_written && (space == PTX_CONSTANT || space == PTX_KERNEL_PARAMETER))
        return reject(checker, operand, "%s memory cannot be written", space_names[space]);
    if (operand->reg && (!is_integer(operand->reg->type) || ptx_size(operand->reg->type) < 2))
        return reject(checker, operand, "%s is .%s, which cannot hold an address", operand->reg->name,
                      ptx_types[operand->reg->type].name);
    if (!operand->reg && !variable)
        return reject(checker, operand, "absolute addresses are not supported");
    bool is_parameter = space == PTX_PARAMETER || space == PTX_KERNEL_PARAMETER;
    uint64_t size = (uint64_t)ptx_size(operand->type) * checker->opcode->vector_length;
    if (variable && is_parameter && (operand->bits > variable->size || operand->bits + size > variable->size))
        return reject(checker, operand, "the access lies outside the %" PRIu64 " bytes of %s", variable->size,
                      variable->name);
    return true;
}

static bool check_operand(const Checker *checker, PtxOperand *operand, char letter)
{
    const PtxOpcode *opcode = checker->opcode;
    PtxType type = opcode->type;
    unsigned direction = strchr("dWUPVGM", letter) ? WRITTEN : 0;
    bool is_atomic = opcode->operation == PTX_ATOM || opcode->operation == PTX_ATOM_CAS;
    switch (letter) {
    case 'd':
        return check_scalar(checker, operand, type, is_atomic ? WRITTEN | MAY_BE_SINK : WRITTEN);
    case 'a':
        return check_scalar(checker, operand, type, 0);
    case 'b':
    case 'x':
        return check_scalar(checker, operand, opcode->second_type, letter == 'x' ? MAY_BE_WIDER : 0);
    case 'W':
    case 'w':
        return check_scalar(checker, operand, ptx_type_of(ptx_types[type].kind, 2 * ptx_size(type)),
                            direction);
    case 'U':
    case 'u':
        return check_scalar(checker, operand, PTX_U32, direction);
    case 'P':
    case 'p':
    case 'c':
        if (operand->kind == PTX_PAIR && direction && opcode->operation == PTX_SETP)
            return check_elements(checker, operand, PTX_PRED, WRITTEN);
        return check_scalar(checker, operand, PTX_PRED, direction);
    case 'V':
    case 'v':
        return check_vector(checker, operand, direction | MAY_BE_WIDER);
    case 'G':
    case 'g':
        return check_moved(checker, operand, direction | MAY_BE_VARIABLE);
    case 'n':
        return check_scalar(checker, operand, type, MAY_BE_VARIABLE);
    case 'i':
        type = operand->kind == PTX_REGISTER && ptx_size(operand->reg->type) == 4 ? PTX_U32 : PTX_U64;
        return check_scalar(checker, operand, type, 0);
    case 'M':
    case 'm':
        return check_memory(checker, operand, direction);
    case 't':
        return operand->kind == PTX_LIST ||
               reject(checker, operand, "expected the label of a .branchtargets list");
    default:
        return true;
    }
}

/* A .param variable is passed whole. A register or a constant can stand for a scalar. */
static bool check_actual(const Checker *checker, PtxOperand *actual, PtxFormal formal, unsigned rules)
{
    uint64_t size = ptx_formal_size(formal);
    if (actual->kind == PTX_VARIABLE) {
        const PtxVariable *variable = actual->variable;
        if (variable->space != PTX_PARAMETER || actual->bits || actual->is_negated)
            return reject(checker, actual, "only a call's own .param variables can be passed");
        return variable->size == size ||
               reject(checker, actual, "%s has %" PRIu64 " bytes, where %" PRIu64 " are needed",
                      variable->name, variable->size, size);
    }
    if (actual->kind == PTX_SINK && (rules & MAY_BE_SINK))
        return true;
    if (formal.variable && (formal.variable->is_aggregate || size > 8))
        return reject(checker, actual, "expected a .param variable of %" PRIu64 " bytes", size);
    return check_scalar(checker, actual, formal.reg ? formal.reg->type : formal.variable->type, rules);
}

static bool check_actuals(const Checker *checker, PtxOperand *list, const PtxFunction *callee,
                          bool are_results)
{
    PtxFormals formals = are_results ? callee->results : callee->parameters;
    if (list->count != formals.count)
        return reject(checker, list, "%s has %zu %s%s, not %zu", callee->name, formals.count,
                      are_results ? "result" : "parameter", formals.count == 1 ? "" : "s", list->count);
    ARRAY_EACH (i, formals)
        if (!check_actual(checker, &list->elements[i], formals.items[i],
                          are_results ? WRITTEN | MAY_BE_SINK : 0))
            return false;
    return true;
}

static bool check_barrier(const Checker *checker, const PtxInstruction *instruction)
{
    const PtxOperand *operands = instruction->operands;
    if (instruction->operand_count == 2)
        return reject(checker, &operands[1], "barriers with a thread count are not supported");
    if (instruction->operand_count == 1 && operands->kind == PTX_IMMEDIATE && operands->bits >= BARRIER_COUNT)
        return reject(checker, operands, "barriers are numbered from 0 to %d", BARRIER_COUNT - 1);
    return true;
}

bool ptx_check_instruction(Parser *parser, PtxInstruction *instruction)
{
    const PtxOpcode *opcode = instruction->opcode;
    const Checker checker = {parser, opcode};
    PtxOperand *operands = instruction->operands;
    if (opcode->operation == PTX_CALL) {
        const PtxFunction *callee = operands[PTX_CALL_CALLEE].function;
        return check_actuals(&checker, &operands[PTX_CALL_RESULTS], callee, true) &&
               check_actuals(&checker, &operands[PTX_CALL_ARGUMENTS], callee, false);
    }
    if ((opcode->operation == PTX_BAR || opcode->operation == PTX_BARRIER) &&
        !check_barrier(&checker, instruction))
        return false;
    const char *letters = ptx_operand_letters(opcode->operation);
    size_t count = opcode->combination ? strlen(letters) : strcspn(letters, "c");
    if (instruction->operand_count != count)
        return ptx_fail_at(parser, instruction->location.offset, "%s: needs %zu operand%s, not %u",
                           opcode->spelling, count, count == 1 ? "" : "s", instruction->operand_count);
    bool is_valid = true;
    for (size_t i = 0; i < count; i++)
        is_valid &= check_operand(&checker, &operands[i], letters[i]);
    return is_valid;
}
