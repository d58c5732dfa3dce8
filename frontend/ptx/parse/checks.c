/* Checks an instruction's operands against the letters of instructions.def, and gives each its type.
 * What passes here can be lowered or interpreted with no further checks.
 */
#include "frontend/ptx/parse/checks.h"

#include <inttypes.h>
#include <string.h>

enum { BARRIER_COUNT = 16, MOST_STACK_ALIGNMENT = 1 << 23 };

static const char *const space_names[PTX_SPACE_COUNT] = {
    "generic", "global", "constant", "shared", "local", "call parameter", "kernel parameter"};

bool ptx_reject(const Checker *checker, const PtxOperand *operand, const char *format, ...)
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
    const PtxVariable *variable = operand->kind == PTX_VARIABLE ? operand->variable : NULL;
    if (!is_integer(operand->type) || ptx_size(operand->type) < 4)
        return ptx_reject(checker, operand, "the address of %s needs a 32- or 64-bit integer",
                          variable ? variable->name : operand->function->name);
    if (!variable || variable->resource)
        return (checker->opcode->operation == PTX_MOV && !operand->bits) ||
               ptx_reject(checker, operand, "this name can only be moved to a register as it is");
    if (checker->opcode->operation == PTX_CVTA && variable->space != checker->opcode->space &&
        !(variable->space == PTX_PARAMETER && checker->opcode->space == PTX_LOCAL))
        return ptx_reject(checker, operand, "%s is in %s memory", variable->name,
                          space_names[variable->space]);
    if (variable->space == PTX_PARAMETER && checker->parser->function->is_kernel)
        return ptx_reject(checker, operand, "%s is a call's parameter, which has no address", variable->name);
    return true;
}

bool ptx_check_scalar(const Checker *checker, PtxOperand *operand, PtxType type, unsigned rules)
{
    const char *name = ptx_types[type].name;
    Constant constant = {operand->type, operand->bits};
    operand->type = type;
    if (operand->is_negated && (type != PTX_PRED || (rules & WRITTEN)))
        return ptx_reject(checker, operand, "only a predicate that is read can be negated");
    if ((operand->part_bits || operand->has_minus) && !(rules & MAY_HAVE_PARTS))
        return ptx_reject(checker, operand,
                          "only a video instruction can negate a register or select part of it");
    if (operand->kind == PTX_REGISTER)
        return can_hold(operand->reg->type, type, rules & MAY_BE_WIDER) ||
               ptx_reject(checker, operand, "%s is .%s, where .%s is needed", operand->reg->name,
                          ptx_types[operand->reg->type].name, name);
    if (operand->kind == PTX_SINK && (rules & MAY_BE_SINK))
        return true;
    if (rules & WRITTEN)
        return ptx_reject(checker, operand, "the result needs a .%s register", name);
    if (operand->kind == PTX_IMMEDIATE)
        return ptx_convert_constant(constant, type, &operand->bits) ||
               ptx_reject(checker, operand, "%s constant cannot be used as .%s",
                          ptx_is_float(constant.type) ? "a floating-point" : "an integer", name);
    if (operand->kind == PTX_SPECIAL)
        return (is_integer(type) && (ptx_size(type) <= 4 || operand->special == PTX_CLOCK)) ||
               ptx_reject(checker, operand, "a special register cannot be read as .%s", name);
    if ((operand->kind == PTX_VARIABLE || operand->kind == PTX_FUNCTION) && (rules & MAY_BE_ADDRESS))
        return check_address_taken(checker, operand);
    return ptx_reject(checker, operand, "expected a .%s register or constant", name);
}

static bool check_elements(const Checker *checker, PtxOperand *group, PtxType type, unsigned rules)
{
    group->type = type;
    for (size_t i = 0; i < group->count; i++)
        if (!ptx_check_scalar(checker, &group->elements[i], type,
                              rules & WRITTEN ? rules | MAY_BE_SINK : rules))
            return false;
    return true;
}

/* One _ can stand for a whole vector. */
static void spread_sink(const Checker *checker, PtxOperand *sink)
{
    size_t count = checker->opcode->vector_length;
    PtxOperand *elements = ARENA_ARRAY(checker->parser->arena, PtxOperand, count);
    for (size_t i = 0; i < count; i++)
        elements[i] = *sink;
    *sink = (PtxOperand){.kind = PTX_VECTOR, .offset = sink->offset, .elements = elements, .count = count};
}

bool ptx_check_vector(const Checker *checker, PtxOperand *operand, unsigned rules)
{
    const PtxOpcode *opcode = checker->opcode;
    if (operand->kind == PTX_SINK && (rules & MAY_BE_SINK))
        spread_sink(checker, operand);
    if (ptx_element_count(operand) != opcode->vector_length)
        return opcode->vector_length == 1
                   ? ptx_reject(checker, operand, "expected a scalar")
                   : ptx_reject(checker, operand, "expected a vector of %u elements", opcode->vector_length);
    if (operand->kind != PTX_VECTOR)
        return ptx_check_scalar(checker, operand, opcode->type, rules);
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
        return ptx_check_vector(checker, operand, rules);
    if (ptx_types[type].kind != PTX_BITS)
        return ptx_reject(checker, operand, "only .b16, .b32 and .b64 can be moved in parts");
    if ((operand->count != 2 && operand->count != 4) || operand->count > ptx_size(type))
        return ptx_reject(checker, operand, "a .%s cannot have %zu parts", ptx_types[type].name,
                          operand->count);
    return check_elements(checker, operand, ptx_type_of(PTX_BITS, ptx_size(type) / (unsigned)operand->count),
                          rules);
}

/* A generic access to a named variable is in that variable's space, and .param stands for two spaces. */
static PtxSpace space_accessed(const Checker *checker, PtxSpace space, const PtxVariable *variable)
{
    if (space == PTX_GENERIC && variable)
        return variable->space;
    if (space == PTX_PARAMETER &&
        (variable ? variable->space == PTX_KERNEL_PARAMETER : checker->parser->function->is_kernel))
        return PTX_KERNEL_PARAMETER;
    return space;
}

static bool check_memory(const Checker *checker, PtxOperand *operand, PtxSpace space, bool is_written)
{
    if (operand->kind != PTX_MEMORY)
        return ptx_reject(checker, operand, "expected an address in brackets");
    const PtxVariable *variable = operand->variable;
    space = operand->space = space_accessed(checker, space, variable);
    operand->type = checker->opcode->type;
    if (variable && variable->space != space)
        return ptx_reject(checker, operand, "%s is in %s memory", variable->name,
                          space_names[variable->space]);
    if (variable && variable->resource && space != PTX_KERNEL_PARAMETER)
        return ptx_reject(checker, operand, "%s is a texture or a surface, not memory", variable->name);
    if (is_written && (space == PTX_CONSTANT || space == PTX_KERNEL_PARAMETER))
        return ptx_reject(checker, operand, "%s memory cannot be written", space_names[space]);
    if (operand->reg && (!is_integer(operand->reg->type) || ptx_size(operand->reg->type) < 2))
        return ptx_reject(checker, operand, "%s is .%s, which cannot hold an address", operand->reg->name,
                          ptx_types[operand->reg->type].name);
    if (!operand->reg && !variable)
        return ptx_reject(checker, operand, "absolute addresses are not supported");
    bool is_parameter = space == PTX_PARAMETER || space == PTX_KERNEL_PARAMETER;
    uint64_t size = (uint64_t)ptx_size(operand->type) * checker->opcode->vector_length;
    if (variable && is_parameter && (operand->bits > variable->size || operand->bits + size > variable->size))
        return ptx_reject(checker, operand, "the access lies outside the %" PRIu64 " bytes of %s",
                          variable->size, variable->name);
    return true;
}

static bool check_constant(const Checker *checker, PtxOperand *operand, unsigned most)
{
    if (operand->kind != PTX_IMMEDIATE || operand->bits > most)
        return ptx_reject(checker, operand, "expected a constant from 0 to %u", most);
    return ptx_check_scalar(checker, operand, PTX_U32, 0);
}

static bool check_operand(const Checker *checker, PtxOperand *operand, char letter)
{
    const PtxOpcode *opcode = checker->opcode;
    PtxType type = opcode->type;
    unsigned direction = strchr("dWUPVGM", letter) ? WRITTEN : 0;
    bool is_atomic = opcode->operation == PTX_ATOM || opcode->operation == PTX_ATOM_CAS;
    switch (letter) {
    case 'd':
        return ptx_check_scalar(checker, operand, type, is_atomic ? WRITTEN | MAY_BE_SINK : WRITTEN);
    case 'a':
        return ptx_check_scalar(checker, operand, type, 0);
    case 'b':
    case 'x':
        return ptx_check_scalar(checker, operand, opcode->second_type, letter == 'x' ? MAY_BE_WIDER : 0);
    case 'W':
    case 'w':
        return ptx_check_scalar(checker, operand, ptx_type_of(ptx_types[type].kind, 2 * ptx_size(type)),
                                direction);
    case 'U':
    case 'u':
    case 'k':
    case 'o':
        return ptx_check_scalar(checker, operand, PTX_U32, direction);
    case 'P':
    case 'p':
    case 'c':
        return ptx_check_scalar(checker, operand, PTX_PRED, direction);
    case 'e':
        return check_constant(checker, operand, UINT8_MAX);
    case 'V':
    case 'v':
        return ptx_check_vector(checker, operand,
                                direction | (is_atomic ? (direction ? MAY_BE_SINK : 0) : MAY_BE_WIDER));
    case 'G':
    case 'g':
        return check_moved(checker, operand, direction | MAY_BE_ADDRESS);
    case 'n':
        return ptx_check_scalar(checker, operand, type, MAY_BE_ADDRESS);
    case 'i':
        type = operand->kind == PTX_REGISTER && ptx_size(operand->reg->type) == 4 ? PTX_U32 : PTX_U64;
        return ptx_check_scalar(checker, operand, type, 0);
    case 'M':
    case 'm':
        return check_memory(checker, operand, opcode->space, direction);
    case 't':
        return operand->kind == PTX_LIST ||
               ptx_reject(checker, operand, "expected the label of a .branchtargets list");
    default:
        return true;
    }
}

static bool check_pair(const Checker *checker, PtxOperand *pair, char letter)
{
    PtxOperand *first = &pair->elements[0];
    PtxType type = letter == 'P' ? PTX_PRED : letter == 'U' ? PTX_U32 : checker->opcode->type;
    pair->type = type;
    return ptx_check_scalar(checker, first, type, WRITTEN | MAY_BE_SINK) &&
           ptx_check_scalar(checker, first + 1, PTX_PRED, WRITTEN | MAY_BE_SINK);
}

bool ptx_check_count(const Checker *checker, size_t least, size_t most)
{
    uint32_t count = checker->instruction->operand_count;
    size_t needed = count < least ? least : most;
    return (count >= least && count <= most) ||
           ptx_fail_at(checker->parser, checker->instruction->location.offset,
                       "%s: needs %zu operand%s, not %u", checker->opcode->spelling, needed,
                       needed == 1 ? "" : "s", count);
}

PtxOperand ptx_zero_operand(const Checker *checker, PtxType type)
{
    return (PtxOperand){.kind = PTX_IMMEDIATE, .type = type, .offset = checker->instruction->location.offset};
}

static void insert_operand(const Checker *checker, size_t place, PtxOperand operand)
{
    PtxInstruction *instruction = checker->instruction;
    PtxOperand *operands = ARENA_ARRAY(checker->parser->arena, PtxOperand, instruction->operand_count + 1);
    for (size_t i = 0; i < instruction->operand_count; i++)
        operands[i + (i >= place)] = instruction->operands[i];
    operands[place] = operand;
    instruction->operands = operands;
    instruction->operand_count++;
}

/* Whether the letter stands for an operand of this opcode. */
static bool is_operand(const PtxOpcode *opcode, char letter)
{
    return letter == 'c' ? opcode->combination != PTX_COMBINE_NONE
                         : (letter == 'k' ? opcode->has_member_mask : !strchr("?|*", letter));
}

static bool check_by_letters(const Checker *checker, const char *letters)
{
    PtxInstruction *instruction = checker->instruction;
    size_t count = 0;
    for (const char *letter = letters; *letter; letter++)
        count += is_operand(checker->opcode, *letter);
    if (strchr(letters, '*') && instruction->operand_count > count)
        instruction->operand_count = (uint32_t)count;
    if (!ptx_check_count(checker, strpbrk(letters, "o?") ? count - 1 : count, count))
        return false;
    if (strchr(letters, 'o') && instruction->operand_count < count)
        insert_operand(checker, strcspn(letters, "o"), ptx_zero_operand(checker, PTX_U32));
    bool is_valid = true;
    for (size_t i = 0; i < instruction->operand_count; letters++) {
        if (!is_operand(checker->opcode, *letters))
            continue;
        PtxOperand *operand = &instruction->operands[i++];
        is_valid &= letters[1] == '|' && operand->kind == PTX_PAIR
                        ? check_pair(checker, operand, *letters)
                        : check_operand(checker, operand, *letters);
    }
    return is_valid;
}

static bool check_copy(const Checker *checker)
{
    if (!ptx_check_count(checker, 3, 4))
        return false;
    if (checker->instruction->operand_count == 3)
        insert_operand(checker, 3, checker->instruction->operands[2]);
    PtxOperand *operands = checker->instruction->operands, *size = &operands[2], *read = &operands[3];
    if (size->kind != PTX_IMMEDIATE || (size->bits != 4 && size->bits != 8 && size->bits != 16))
        return ptx_reject(checker, size, "the size must be 4, 8 or 16");
    bool is_predicate = read->kind == PTX_REGISTER && read->reg->type == PTX_PRED;
    return check_memory(checker, &operands[0], PTX_SHARED, true) &&
           check_memory(checker, &operands[1], PTX_GLOBAL, false) &&
           ptx_check_scalar(checker, size, PTX_U32, 0) &&
           ptx_check_scalar(checker, read, is_predicate ? PTX_PRED : PTX_U32, 0);
}

static bool check_barrier(const Checker *checker, const PtxOperand *number)
{
    const PtxOperand *threads = number + 1;
    if (number->kind == PTX_IMMEDIATE && number->bits >= BARRIER_COUNT)
        return ptx_reject(checker, number, "barriers are numbered from 0 to %d", BARRIER_COUNT - 1);
    return threads->kind != PTX_IMMEDIATE || threads->bits % IR_WARP_SIZE == 0 ||
           ptx_reject(checker, threads, "the count of threads must be a multiple of %d", IR_WARP_SIZE);
}

static bool check_extremum(const Checker *checker, const PtxOperand *last)
{
    const PtxOpcode *opcode = checker->opcode;
    if (checker->instruction->operand_count == 4)
        return (opcode->type == PTX_F32 && !opcode->xors_signs) ||
               ptx_reject(checker, last, "this form takes two sources");
    return opcode->takes_magnitudes == opcode->xors_signs ||
           ptx_reject(checker, last, ".abs needs .xorsign or a third source");
}

/* The rules that the letters cannot state. */
static bool check_particulars(const Checker *checker)
{
    const PtxOpcode *opcode = checker->opcode;
    PtxOperand *operands = checker->instruction->operands;
    switch (opcode->operation) {
    case PTX_BAR:
    case PTX_BARRIER:
    case PTX_BAR_ARRIVE:
    case PTX_BAR_RED:
        return check_barrier(checker, &operands[opcode->operation == PTX_BAR_RED]);
    case PTX_FLOAT_MIN:
    case PTX_FLOAT_MAX:
        return check_extremum(checker, &operands[checker->instruction->operand_count - 1]);
    case PTX_SETP:
        return !ptx_types[opcode->type].element || operands->kind == PTX_PAIR ||
               ptx_reject(checker, operands, "expected two predicates, as p|q");
    case PTX_LOP3:
        return (operands->kind == PTX_PAIR) == (opcode->combination != PTX_COMBINE_NONE) ||
               ptx_reject(checker, operands, "a result d|p goes with .and or .or");
    case PTX_MATCH:
        return operands->kind != PTX_PAIR || opcode->warp_mode == PTX_WARP_ALL ||
               ptx_reject(checker, operands, "a result d|p goes with .all");
    case PTX_ALLOCA:
        return check_constant(checker, &operands[2], MOST_STACK_ALIGNMENT) &&
               (!(operands[2].bits & (operands[2].bits - 1)) ||
                ptx_reject(checker, &operands[2], "an alignment must be a power of two"));
    default:
        return true;
    }
}

bool ptx_check_instruction(Parser *parser, PtxInstruction *instruction)
{
    const Checker checker = {parser, instruction, instruction->opcode};
    if (instruction->opcode->has_cache_policy && instruction->operand_count) {
        PtxOperand *policy = &instruction->operands[--instruction->operand_count];
        if (!ptx_check_scalar(&checker, policy, PTX_B64, 0))
            return false;
    }
    const char *letters = ptx_operand_letters(instruction->opcode->operation);
    switch (*letters) {
    case 'f':
        return ptx_check_call(&checker);
    case 'y':
        return ptx_check_video(&checker);
    case 'z':
        return ptx_check_image(&checker);
    case 's':
        return check_copy(&checker);
    default:
        return check_by_letters(&checker, letters) && check_particulars(&checker);
    }
}
