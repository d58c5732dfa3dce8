/* Reads an instruction's operands and binds their names. checks.c then decides whether they suit it. */
#include "frontend/ptx/parse/parser.h"

#include <string.h>

enum { MOST_OPERANDS = 8, NO_ELEMENT = 4 };

static const char *const special_names[] = {"%tid", "%ntid", "%ctaid", "%nctaid"};

static const char refused_specials[] = "%warpid|%nwarpid|%smid|%nsmid|%gridid|%clock|%clock_hi|%clock64|%"
                                       "globaltimer|%globaltimer_lo|%globaltimer_hi|"
                                       "%lanemask_eq|%lanemask_le|%lanemask_lt|%lanemask_ge|%lanemask_gt|%"
                                       "pm0|%pm1|%pm2|%pm3|%pm4|%pm5|%pm6|%pm7|"
                                       "%dynamic_smem_size|%total_smem_size|%aggr_smem_size|%clusterid|%"
                                       "nclusterid|%cluster_ctaid|%cluster_nctaid|"
                                       "%cluster_ctarank|%cluster_nctarank|%is_explicit_cluster";

static PtxOperand operand_here(const Parser *parser, PtxOperandKind kind)
{
    return (PtxOperand){.kind = kind, .offset = ptx_locate(parser, parser->token).offset};
}

/* The element that a suffix such as .y selects. */
static unsigned element_named(Token suffix)
{
    static const char *const names[NO_ELEMENT] = {".x|.r", ".y|.g", ".z|.b", ".w|.a"};
    unsigned element = 0;
    while (element < NO_ELEMENT && !ptx_is_among(suffix, names[element]))
        element++;
    return element;
}

static bool bind_special(Parser *parser, Token name, Token suffix, PtxOperand *operand)
{
    operand->kind = PTX_SPECIAL;
    for (PtxSpecial i = PTX_TID; i <= PTX_NCTAID; i++) {
        if (ptx_is_among(name, special_names[i])) {
            operand->special = i;
            operand->axis = element_named(suffix);
            return operand->axis < 3 || ptx_fail(parser, name, "%s needs .x, .y or .z", special_names[i]);
        }
    }
    if (ptx_is_among(name, "%laneid") && !suffix.length) {
        operand->special = PTX_LANEID;
        return true;
    }
    if (ptx_is_among(name, refused_specials) || !strncmp(name.text, "%envreg", strlen("%envreg")))
        return ptx_fail(parser, name, "the special register %.*s is not supported", TOKEN_TEXT(name));
    return ptx_fail(parser, name, "unknown %s %.*s", *name.text == '%' ? "register" : "name",
                    TOKEN_TEXT(name));
}

/* A whole vector register stands for its elements in braces. */
static void bind_vector(Parser *parser, Binding *binding, uint64_t number, PtxOperand *operand)
{
    PtxOperand *elements = ARENA_ARRAY(parser->arena, PtxOperand, binding->vector_length);
    for (unsigned i = 0; i < binding->vector_length; i++)
        elements[i] = (PtxOperand){
            .kind = PTX_REGISTER, .offset = operand->offset, .reg = ptx_register(parser, binding, number, i)};
    operand->kind = PTX_VECTOR;
    operand->elements = elements;
    operand->count = binding->vector_length;
}

static bool parse_name(Parser *parser, PtxOperand *operand)
{
    Token word = parser->token, name = word;
    if (!ptx_accept(parser, TOKEN_WORD))
        return ptx_fail_expecting(parser, "an operand");
    const char *dot = memchr(word.text, '.', word.length);
    name.length = dot ? (size_t)(dot - word.text) : word.length;
    Token suffix = {TOKEN_DIRECTIVE, word.text + name.length, word.length - name.length};
    if (!dot && parser->token.kind == TOKEN_DIRECTIVE && element_named(parser->token) < NO_ELEMENT)
        suffix = ptx_advance(parser);
    uint64_t number;
    Binding *binding = ptx_look_up(parser, name, &number);
    if (!binding)
        return bind_special(parser, name, suffix, operand);

    unsigned length = binding->kind == BINDS_REGISTERS ? binding->vector_length : 1;
    unsigned element = suffix.length ? element_named(suffix) : 0;
    if (suffix.length && (length == 1 || element >= length))
        return ptx_fail(parser, suffix, "%.*s has no element %.*s", TOKEN_TEXT(name), TOKEN_TEXT(suffix));
    if (length > 1 && !suffix.length) {
        bind_vector(parser, binding, number, operand);
    } else if (binding->kind == BINDS_REGISTERS) {
        operand->reg = ptx_register(parser, binding, number, element);
    } else if (binding->kind == BINDS_VARIABLE) {
        operand->kind = PTX_VARIABLE;
        operand->variable = binding->variable;
        if (binding->variable->refusal)
            return ptx_fail(parser, name, "%s %s", binding->variable->name, binding->variable->refusal);
    } else if (binding->kind == BINDS_TARGETS) {
        operand->kind = PTX_LIST;
        operand->elements = binding->targets->elements;
        operand->count = binding->targets->count;
    } else {
        return ptx_fail(parser, name, "taking the address of the %s %.*s is not supported",
                        binding->kind == BINDS_LABEL ? "label" : "function", TOKEN_TEXT(name));
    }
    return true;
}

/* displacement: (('+' | '-') constant)?   The sign is read as part of the constant, which covers nvcc's +-8.
 */
static bool parse_displacement(Parser *parser, PtxOperand *operand)
{
    return (parser->token.kind != '+' && parser->token.kind != '-') ||
           ptx_parse_integer(parser, &operand->bits);
}

/* scalar: '_' | constant | '!'? register | special | variable displacement */
static bool parse_scalar(Parser *parser, PtxOperand *operand)
{
    *operand = operand_here(parser, PTX_REGISTER);
    if (ptx_accept(parser, '_')) {
        operand->kind = PTX_SINK;
        return true;
    }
    operand->is_negated = ptx_accept(parser, '!');
    if (!ptx_at_constant(parser))
        return parse_name(parser, operand) &&
               (operand->kind != PTX_VARIABLE || parse_displacement(parser, operand));
    Constant constant = {0};
    bool is_valid = ptx_parse_constant(parser, &constant);
    operand->kind = PTX_IMMEDIATE;
    operand->type = constant.type;
    operand->bits = constant.bits;
    return is_valid;
}

/* memory: '[' (constant | (register | variable) displacement) ']' */
static bool parse_memory(Parser *parser, PtxOperand *operand)
{
    *operand = operand_here(parser, PTX_REGISTER);
    if (ptx_at_constant(parser) ? !ptx_parse_integer(parser, &operand->bits)
                                : !(parse_name(parser, operand) && parse_displacement(parser, operand)))
        return false;
    if (operand->kind != PTX_REGISTER && operand->kind != PTX_VARIABLE)
        return ptx_fail_at(parser, operand->offset,
                           "an address must start from a scalar register or a variable");
    operand->kind = PTX_MEMORY;
    return ptx_expect(parser, ']');
}

/* group: opener (scalar (',' scalar)*)? closer   A vector register counts as its elements. */
static bool parse_group(Parser *parser, PtxOperandKind kind, char closer, PtxOperand *operand)
{
    *operand = operand_here(parser, kind);
    ptx_advance(parser);
    if (ptx_accept(parser, closer))
        return true;
    ARRAY(PtxOperand) elements = {0};
    do {
        PtxOperand element;
        if (!parse_scalar(parser, &element))
            return false;
        for (size_t i = 0; i < ptx_element_count(&element); i++)
            ARRAY_PUSH(parser->arena, elements, *ptx_element(&element, i));
    } while (ptx_accept(parser, ','));
    operand->elements = elements.items;
    operand->count = elements.count;
    return ptx_expect(parser, closer);
}

/* operand: memory | '{' scalars '}' | scalar ('|' scalar)? */
static bool parse_operand(Parser *parser, PtxOperand *operand)
{
    if (ptx_accept(parser, '['))
        return parse_memory(parser, operand);
    if (parser->token.kind == '{')
        return parse_group(parser, PTX_VECTOR, '}', operand);
    if (!parse_scalar(parser, operand))
        return false;
    if (!ptx_accept(parser, '|'))
        return true;
    PtxOperand *pair = ARENA_ARRAY(parser->arena, PtxOperand, 2);
    pair[0] = *operand;
    *operand = (PtxOperand){.kind = PTX_PAIR, .offset = pair[0].offset, .elements = pair, .count = 2};
    return parse_scalar(parser, &pair[1]);
}

static bool parse_operands(Parser *parser, PtxInstruction *instruction)
{
    PtxOperand operands[MOST_OPERANDS];
    uint32_t count = 0;
    if (parser->token.kind == ';' || !*ptx_operand_letters(instruction->opcode->operation))
        return true;
    do {
        if (!parse_operand(parser, &operands[count++]))
            return false;
    } while (count < MOST_OPERANDS && ptx_accept(parser, ','));
    instruction->operands = ARENA_ARRAY(parser->arena, PtxOperand, count);
    instruction->operand_count = count;
    memcpy(instruction->operands, operands, count * sizeof(PtxOperand));
    return true;
}

static bool parse_label(Parser *parser, PtxInstruction *instruction)
{
    LabelUse use = {.operand = ARENA_NEW(parser->arena, PtxOperand)};
    *use.operand = operand_here(parser, PTX_LABEL);
    instruction->operands = use.operand;
    instruction->operand_count = 1;
    if (!ptx_expect_name(parser, &use.name))
        return false;
    ARRAY_PUSH(&parser->scratch, parser->label_uses, use);
    return true;
}

/* targets: '.branchtargets' name (',' name)* ';' */
bool ptx_parse_branch_targets(Parser *parser, Token name)
{
    ARRAY(Token) labels = {0};
    do {
        Token label;
        if (!ptx_expect_name(parser, &label))
            return false;
        ARRAY_PUSH(&parser->scratch, labels, label);
    } while (ptx_accept(parser, ','));
    PtxOperand *list = ARENA_NEW(&parser->scratch, PtxOperand);
    list->elements = ARENA_ARRAY(parser->arena, PtxOperand, labels.count);
    list->count = labels.count;
    ARRAY_EACH (i, labels) {
        list->elements[i] =
            (PtxOperand){.kind = PTX_LABEL, .offset = ptx_locate(parser, labels.items[i]).offset};
        ARRAY_PUSH(&parser->scratch, parser->label_uses, ((LabelUse){labels.items[i], &list->elements[i]}));
    }
    return ptx_bind(parser, (Binding){.kind = BINDS_TARGETS, .name = name, .targets = list}) &&
           ptx_expect(parser, ';');
}

/* call: ('(' scalars ')' ',')? name (',' '(' scalars ')')? */
static bool parse_call(Parser *parser, PtxInstruction *instruction)
{
    PtxOperand *operands = instruction->operands =
        ARENA_ARRAY(parser->arena, PtxOperand, PTX_CALL_OPERAND_COUNT);
    instruction->operand_count = PTX_CALL_OPERAND_COUNT;
    operands[PTX_CALL_RESULTS] = operands[PTX_CALL_ARGUMENTS] = operand_here(parser, PTX_LIST);
    if (parser->token.kind == '(' &&
        !(parse_group(parser, PTX_LIST, ')', &operands[PTX_CALL_RESULTS]) && ptx_expect(parser, ',')))
        return false;

    operands[PTX_CALL_CALLEE] = operand_here(parser, PTX_FUNCTION);
    Token name;
    if (!ptx_expect_name(parser, &name))
        return false;
    uint64_t number;
    const Binding *binding = ptx_look_up(parser, name, &number);
    const char *spelling = instruction->opcode->spelling;
    if (binding && binding->kind == BINDS_REGISTERS)
        return ptx_fail(parser, name, "%s: indirect calls are not supported", spelling);
    if (!binding || binding->kind != BINDS_FUNCTION || !binding->function->name)
        return ptx_fail(parser, name, "%s: unknown function %.*s", spelling, TOKEN_TEXT(name));
    if (binding->function->is_kernel)
        return ptx_fail(parser, name, "%s: %.*s is a kernel, which cannot be called", spelling,
                        TOKEN_TEXT(name));
    operands[PTX_CALL_CALLEE].function = binding->function;

    if (!ptx_accept(parser, ','))
        return true;
    return parser->token.kind == '(' ? parse_group(parser, PTX_LIST, ')', &operands[PTX_CALL_ARGUMENTS])
                                     : ptx_expect(parser, '(');
}

/* guard: '@' '!'? register */
bool ptx_parse_guard(Parser *parser, const PtxOperand **guard)
{
    PtxOperand *operand = ARENA_NEW(parser->arena, PtxOperand);
    *guard = operand;
    if (!parse_scalar(parser, operand))
        return false;
    operand->type = PTX_PRED;
    return (operand->kind == PTX_REGISTER && operand->reg->type == PTX_PRED) ||
           ptx_fail_at(parser, operand->offset, "a guard must be a predicate register");
}

/* instruction: opcode (label | call | operand (',' operand)*)? ';' */
bool ptx_parse_instruction(Parser *parser, const PtxOperand *guard, Token spelling)
{
    /* Blanks may stand before a modifier. */
    while (parser->token.kind == TOKEN_DIRECTIVE &&
           spelling.text + spelling.length + strspn(spelling.text + spelling.length, " \t") ==
               parser->token.text) {
        Token modifier = ptx_advance(parser);
        spelling.length = (size_t)(modifier.text - spelling.text) + modifier.length;
    }
    PtxInstruction instruction = {.opcode = ptx_decode_opcode(parser, spelling),
                                  .location = ptx_locate(parser, spelling),
                                  .guard = guard};
    if (!instruction.opcode)
        return false;
    char first = *ptx_operand_letters(instruction.opcode->operation);
    bool is_read = first == 'l'   ? parse_label(parser, &instruction)
                   : first == 'f' ? parse_call(parser, &instruction)
                                  : parse_operands(parser, &instruction);
    if (!is_read || !ptx_expect(parser, ';'))
        return false;
    /* The statement has been read to its end, so the caller has nothing to skip even if the checks fail. */
    if (ptx_check_instruction(parser, &instruction))
        ARRAY_PUSH(parser->arena, parser->function->body, instruction);
    return true;
}
