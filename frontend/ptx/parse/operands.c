/* Reads an instruction's operands and binds their names. checks.c then decides whether they suit it. */
#include "frontend/ptx/parse/parser.h"

#include <string.h>

enum { MOST_OPERANDS = 8 };

PtxOperand ptx_operand_here(const Parser *parser, PtxOperandKind kind)
{
    return (PtxOperand){.kind = kind, .offset = ptx_locate(parser, parser->token).offset};
}

unsigned ptx_element_named(Token suffix)
{
    static const char *const names[PTX_NO_ELEMENT] = {".x|.r", ".y|.g", ".z|.b", ".w|.a"};
    unsigned element = 0;
    while (element < PTX_NO_ELEMENT && !ptx_is_among(suffix, names[element]))
        element++;
    return element;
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

bool ptx_parse_name(Parser *parser, PtxOperand *operand)
{
    Token word = parser->token, name = word;
    if (!ptx_accept(parser, TOKEN_WORD))
        return ptx_fail_expecting(parser, "an operand");
    const char *dot = memchr(word.text, '.', word.length);
    name.length = dot ? (size_t)(dot - word.text) : word.length;
    Token suffix = {TOKEN_DIRECTIVE, word.text + name.length, word.length - name.length};
    if (!dot && parser->token.kind == TOKEN_DIRECTIVE && ptx_element_named(parser->token) < PTX_NO_ELEMENT)
        suffix = ptx_advance(parser);
    uint64_t number;
    Binding *binding = ptx_look_up(parser, name, &number);
    if (!binding)
        return ptx_bind_special(parser, name, suffix, operand);

    unsigned length = binding->kind == BINDS_REGISTERS ? binding->vector_length : 1;
    if (length == 1 && binding->kind == BINDS_REGISTERS && ptx_read_selector(suffix, operand))
        suffix.length = 0;
    unsigned element = suffix.length ? ptx_element_named(suffix) : 0;
    if (suffix.length && (length == 1 || element >= length))
        return ptx_fail(parser, suffix, "%.*s has no element %.*s", TOKEN_TEXT(name), TOKEN_TEXT(suffix));
    if (length > 1 && !suffix.length) {
        bind_vector(parser, binding, number, operand);
    } else if (binding->kind == BINDS_REGISTERS) {
        operand->reg = ptx_register(parser, binding, number, element);
    } else if (binding->kind == BINDS_VARIABLE) {
        operand->kind = PTX_VARIABLE;
        operand->variable = binding->variable;
        if (binding->variable->refusal && !binding->variable->is_external)
            return ptx_fail(parser, name, "%s %s", binding->variable->name, binding->variable->refusal);
        if (binding->variable->is_external || binding->variable->references.count)
            ARRAY_PUSH(&parser->scratch, parser->doubtful_uses,
                       ((VariableUse){name, binding->variable, parser->function}));
    } else if (binding->kind == BINDS_TARGETS) {
        operand->kind = PTX_LIST;
        operand->elements = binding->targets->elements;
        operand->count = binding->targets->count;
    } else if (binding->kind == BINDS_FUNCTION && binding->function->name) {
        operand->kind = PTX_FUNCTION;
        operand->function = binding->function;
        binding->function->is_address_taken = true;
    } else {
        return ptx_fail(parser, name, "taking the address of the label %.*s is not supported",
                        TOKEN_TEXT(name));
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

/* element: '[' constant ']'   after the name of an array, whose elements it counts */
static bool parse_index(Parser *parser, PtxOperand *operand)
{
    if (!ptx_accept(parser, '['))
        return true;
    if (!ptx_at_constant(parser))
        return ptx_fail(parser, parser->token, "an array's index must be a constant; use an address instead");
    bool is_valid = ptx_parse_integer(parser, &operand->bits) && ptx_expect(parser, ']');
    operand->bits *= ptx_size(operand->variable->type);
    return is_valid;
}

static bool at_negated_name(const Parser *parser)
{
    if (parser->token.kind != '-')
        return false;
    Lexer lexer = parser->lexer;
    Token next = ptx_lex(&lexer);
    return next.kind == TOKEN_WORD && !ptx_is_among(next, "WARP_SZ");
}

/* scalar: '_' | constant | ('!' | '-')? register | special | function | variable (element | displacement) */
static bool parse_scalar(Parser *parser, PtxOperand *operand)
{
    *operand = ptx_operand_here(parser, PTX_REGISTER);
    if (ptx_accept(parser, '_')) {
        operand->kind = PTX_SINK;
        return true;
    }
    operand->is_negated = ptx_accept(parser, '!');
    operand->has_minus = at_negated_name(parser) && ptx_accept(parser, '-');
    if (!ptx_at_constant(parser))
        return ptx_parse_name(parser, operand) &&
               (operand->kind != PTX_VARIABLE ||
                (parser->token.kind == '[' ? parse_index : parse_displacement)(parser, operand));
    Constant constant = {0};
    bool is_valid = ptx_parse_constant(parser, &constant);
    operand->kind = PTX_IMMEDIATE;
    operand->type = constant.type;
    operand->bits = constant.bits;
    return is_valid;
}

/* memory: '[' (constant | (register | variable) displacement) ']' '.unified'? */
static bool parse_memory(Parser *parser, PtxOperand *operand)
{
    *operand = ptx_operand_here(parser, PTX_REGISTER);
    if (ptx_at_constant(parser) ? !ptx_parse_integer(parser, &operand->bits)
                                : !(ptx_parse_name(parser, operand) && parse_displacement(parser, operand)))
        return false;
    if ((operand->kind != PTX_REGISTER && operand->kind != PTX_VARIABLE) || operand->part_bits)
        return ptx_fail_at(parser, operand->offset,
                           "an address must start from a scalar register or a variable");
    operand->kind = PTX_MEMORY;
    if (!ptx_expect(parser, ']'))
        return false;
    ptx_accept_word(parser, ".unified");
    return true;
}

/* group: opener (scalar (',' scalar)*)? closer   A vector register counts as its elements. */
bool ptx_parse_group(Parser *parser, PtxOperandKind kind, char closer, PtxOperand *operand)
{
    *operand = ptx_operand_here(parser, kind);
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

/* value: '{' scalars '}' | scalar */
static bool parse_value(Parser *parser, PtxOperand *operand)
{
    return parser->token.kind == '{' ? ptx_parse_group(parser, PTX_VECTOR, '}', operand)
                                     : parse_scalar(parser, operand);
}

/* image: '[' value (',' value (',' value)?)? ']' */
static bool parse_image(Parser *parser, PtxOperand *operand)
{
    *operand = ptx_operand_here(parser, PTX_LIST);
    operand->elements = ARENA_ARRAY(parser->arena, PtxOperand, 3);
    do {
        if (!parse_value(parser, &operand->elements[operand->count++]))
            return false;
    } while (operand->count < 3 && ptx_accept(parser, ','));
    return ptx_expect(parser, ']');
}

/* operand: memory | image | value ('|' scalar)?   To a load or a store, an array's element is memory. */
static bool parse_operand(Parser *parser, const char *letters, PtxOperand *operand)
{
    if (ptx_accept(parser, '['))
        return *letters == 'z' ? parse_image(parser, operand) : parse_memory(parser, operand);
    if (!parse_value(parser, operand))
        return false;
    if (operand->kind == PTX_VARIABLE && parser->previous.kind == ']' && strpbrk(letters, "Mm"))
        operand->kind = PTX_MEMORY;
    if (!ptx_accept(parser, '|'))
        return true;
    PtxOperand *pair = ARENA_ARRAY(parser->arena, PtxOperand, 2);
    pair[0] = *operand;
    *operand = (PtxOperand){.kind = PTX_PAIR, .offset = pair[0].offset, .elements = pair, .count = 2};
    return parse_scalar(parser, &pair[1]);
}

/* A failed check leaves the parser where it was, so the caller has nothing to skip. */
static void add_instruction(Parser *parser, PtxInstruction instruction)
{
    if (ptx_check_instruction(parser, &instruction))
        ARRAY_PUSH(parser->arena, parser->function->body, instruction);
}

/* sum: register displacement   It becomes an add into a new register, ahead of the instruction that reads it.
 */
static bool parse_sum(Parser *parser, const PtxInstruction *reader, PtxOperand *operand)
{
    static const char *const adds[] = {[2] = "add.u16", [4] = "add.u32", [8] = "add.u64"};
    if ((parser->token.kind != '+' && parser->token.kind != '-') || operand->kind != PTX_REGISTER ||
        operand->is_negated || operand->has_minus || operand->part_bits)
        return true;
    unsigned size = ptx_size(operand->reg->type);
    if (size < 2 || size > 8 || ptx_is_float(operand->reg->type) || ptx_is_float(reader->opcode->type) ||
        ptx_is_float(reader->opcode->second_type))
        return ptx_fail(parser, parser->token, "only an integer of 16 to 64 bits can have a constant added");

    PtxRegister *sum = ARENA_NEW(parser->arena, PtxRegister);
    *sum = *operand->reg;
    sum->index = parser->module->register_count++;
    sum->owner = parser->function;
    PtxOperand *terms = ARENA_ARRAY(parser->arena, PtxOperand, 3);
    terms[1] = *operand;
    operand->reg = sum;
    terms[0] = *operand;
    terms[2] = ptx_operand_here(parser, PTX_IMMEDIATE);
    terms[2].type = PTX_S64;
    if (!parse_displacement(parser, &terms[2]))
        return false;
    Token spelling = {TOKEN_WORD, adds[size], strlen(adds[size])};
    add_instruction(parser, (PtxInstruction){.opcode = ptx_decode_opcode(parser, spelling),
                                             .location = reader->location,
                                             .operands = terms,
                                             .operand_count = 3});
    return true;
}

static bool parse_operands(Parser *parser, PtxInstruction *instruction)
{
    PtxOperand operands[MOST_OPERANDS];
    uint32_t count = 0;
    const char *letters = ptx_operand_letters(instruction->opcode->operation);
    if (parser->token.kind == ';' || !*letters)
        return true;
    do {
        PtxOperand *operand = &operands[count++];
        if (!parse_operand(parser, letters, operand) ||
            (count > 1 && !parse_sum(parser, instruction, operand)))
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
    *use.operand = ptx_operand_here(parser, PTX_LABEL);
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

/* Blanks may stand before a modifier, and a bank's number after .const. */
static bool extend_spelling(Parser *parser, Token *spelling)
{
    for (;;) {
        const char *end = spelling->text + spelling->length;
        bool is_at_bank = parser->token.kind == '[' && parser->token.text == end && spelling->length > 6 &&
                          !memcmp(end - 6, ".const", 6);
        unsigned bank;
        if (is_at_bank && !ptx_parse_bank(parser, &bank))
            return false;
        if (!is_at_bank &&
            !(end + strspn(end, " \t") == parser->token.text && ptx_accept(parser, TOKEN_DIRECTIVE)))
            return true;
        spelling->length = (size_t)(parser->previous.text - spelling->text) + parser->previous.length;
    }
}

/* A mov.b128 to or from four parts becomes two mov.b64. */
static bool add_as_halves(Parser *parser, PtxInstruction whole)
{
    const PtxOperand *sides = whole.operands;
    if (whole.opcode->operation != PTX_MOV || !strstr(whole.opcode->spelling, ".b128") ||
        whole.operand_count != 2 || ptx_element_count(sides) * ptx_element_count(sides + 1) != 8 ||
        sides[0].kind != sides[1].kind)
        return false;
    PtxOpcode *opcode = ARENA_NEW(parser->arena, PtxOpcode);
    *opcode = *whole.opcode;
    opcode->vector_length = 1;
    whole.opcode = opcode;
    for (size_t half = 0; half < 2; half++) {
        whole.operands = ARENA_ARRAY(parser->arena, PtxOperand, 2);
        for (size_t i = 0; i < 2; i++) {
            whole.operands[i] = sides[i];
            whole.operands[i].count /= 2;
            whole.operands[i].elements += half * whole.operands[i].count;
        }
        add_instruction(parser, whole);
    }
    return true;
}

/* instruction: opcode (label | call | operand (',' operand)*)? ';' */
bool ptx_parse_instruction(Parser *parser, const PtxOperand *guard, Token spelling)
{
    if (!extend_spelling(parser, &spelling))
        return false;
    PtxInstruction instruction = {.opcode = ptx_decode_opcode(parser, spelling),
                                  .location = ptx_locate(parser, spelling),
                                  .guard = guard};
    if (!instruction.opcode)
        return false;
    char first = *ptx_operand_letters(instruction.opcode->operation);
    bool is_read = first == 'l'   ? parse_label(parser, &instruction)
                   : first == 'f' ? ptx_parse_call(parser, &instruction)
                                  : parse_operands(parser, &instruction);
    if (!is_read || !ptx_expect(parser, ';'))
        return false;
    if (!add_as_halves(parser, instruction))
        add_instruction(parser, instruction);
    return true;
}
