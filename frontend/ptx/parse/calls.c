/* Calls, direct and indirect, and the directives that say what an indirect one may reach. */
#include "frontend/ptx/parse/checks.h"

#include <inttypes.h>

static const char *spelling_of(const PtxInstruction *instruction)
{
    return instruction->opcode->spelling;
}

static PtxOperand list_of(Parser *parser, PtxOperand list, size_t count)
{
    list.kind = PTX_LIST;
    list.elements = ARENA_ARRAY(parser->arena, PtxOperand, count);
    list.count = count;
    return list;
}

/* targets: '.calltargets' name (',' name)* ';' */
bool ptx_parse_call_targets(Parser *parser, Token name)
{
    ARRAY(PtxOperand) functions = {0};
    do {
        PtxOperand function = ptx_operand_here(parser, PTX_REGISTER);
        if (!ptx_parse_name(parser, &function))
            return false;
        if (function.kind != PTX_FUNCTION)
            return ptx_fail_at(parser, function.offset, "expected the name of a function");
        ARRAY_PUSH(parser->arena, functions, function);
    } while (ptx_accept(parser, ','));
    PtxOperand *list = ARENA_NEW(&parser->scratch, PtxOperand);
    *list = (PtxOperand){.kind = PTX_LIST, .elements = functions.items, .count = functions.count};
    return ptx_bind(parser, (Binding){.kind = BINDS_CALL_TARGETS, .name = name, .targets = list}) &&
           ptx_expect(parser, ';');
}

/* prototype: '.callprototype' formals '_' formals tuning* ';' */
bool ptx_parse_call_prototype(Parser *parser, Token name)
{
    PtxFunction *prototype = ARENA_NEW(parser->arena, PtxFunction);
    prototype->name = arena_copy_text(parser->arena, name.text, name.length);
    prototype->location = ptx_locate(parser, name);
    return ptx_parse_nameless_formals(parser, &prototype->results) && ptx_expect(parser, '_') &&
           ptx_parse_nameless_formals(parser, &prototype->parameters) &&
           ptx_parse_tuning(parser, prototype) &&
           ptx_bind(parser, (Binding){.kind = BINDS_PROTOTYPE, .name = name, .function = prototype}) &&
           ptx_expect(parser, ';');
}

/* A table is an array whose initial values name functions. */
static void list_table(Parser *parser, const PtxVariable *table, PtxOperand *targets)
{
    *targets = list_of(parser, *targets, table->references.count);
    targets->count = 0;
    ARRAY_EACH (i, table->references)
        if (table->references.items[i].function)
            targets->elements[targets->count++] =
                (PtxOperand){.kind = PTX_FUNCTION,
                             .offset = targets->offset,
                             .function = table->references.items[i].function};
}

/* The last operand of an indirect call. */
static bool parse_targets(Parser *parser, PtxInstruction *instruction)
{
    PtxOperand *prototype = &instruction->operands[PTX_CALL_PROTOTYPE], *targets = prototype + 1;
    *targets = ptx_operand_here(parser, PTX_LIST);
    Token name;
    uint64_t number;
    if (!ptx_expect_name(parser, &name))
        return false;
    const Binding *binding = ptx_look_up(parser, name, &number);
    if (binding && binding->kind == BINDS_PROTOTYPE) {
        prototype->function = binding->function;
        return true;
    }
    if (binding && binding->kind == BINDS_CALL_TARGETS)
        *targets = *binding->targets;
    else if (binding && binding->kind == BINDS_VARIABLE)
        list_table(parser, binding->variable, targets);
    if (!targets->count)
        return ptx_fail(parser, name,
                        "%s: %.*s is not a .callprototype, a .calltargets or a table of functions",
                        spelling_of(instruction), TOKEN_TEXT(name));
    prototype->function = targets->elements[0].function;
    return true;
}

static bool parse_callee(Parser *parser, PtxInstruction *instruction)
{
    PtxOperand *operands = instruction->operands, *callee = &operands[PTX_CALL_CALLEE];
    *callee = operands[PTX_CALL_PROTOTYPE] = ptx_operand_here(parser, PTX_FUNCTION);
    Token name;
    uint64_t number;
    if (!ptx_expect_name(parser, &name))
        return false;
    Binding *binding = ptx_look_up(parser, name, &number);
    if (binding && binding->kind == BINDS_REGISTERS && binding->vector_length == 1) {
        callee->kind = PTX_REGISTER;
        callee->reg = ptx_register(parser, binding, number, 0);
        return true;
    }
    if (!binding || binding->kind != BINDS_FUNCTION || !binding->function->name)
        return ptx_fail(parser, name, "%s: unknown function %.*s", spelling_of(instruction),
                        TOKEN_TEXT(name));
    callee->function = binding->function;
    operands[PTX_CALL_PROTOTYPE] = *callee;
    operands[PTX_CALL_TARGETS] = list_of(parser, *callee, 1);
    operands[PTX_CALL_TARGETS].elements[0] = *callee;
    return true;
}

/* call: ('(' scalars ')' ',')? name (',' '(' scalars ')')? (',' name)? */
bool ptx_parse_call(Parser *parser, PtxInstruction *instruction)
{
    PtxOperand *operands = instruction->operands =
        ARENA_ARRAY(parser->arena, PtxOperand, PTX_CALL_OPERAND_COUNT);
    instruction->operand_count = PTX_CALL_OPERAND_COUNT;
    operands[PTX_CALL_RESULTS] = operands[PTX_CALL_ARGUMENTS] = ptx_operand_here(parser, PTX_LIST);
    if (parser->token.kind == '(' &&
        !(ptx_parse_group(parser, PTX_LIST, ')', &operands[PTX_CALL_RESULTS]) && ptx_expect(parser, ',')))
        return false;
    if (!parse_callee(parser, instruction))
        return false;
    bool is_direct = operands[PTX_CALL_CALLEE].kind == PTX_FUNCTION;
    if (!ptx_accept(parser, ','))
        return is_direct || ptx_fail_expecting(parser, "the prototype or the targets of an indirect call");
    if (parser->token.kind != '(')
        return is_direct ? ptx_expect(parser, '(') : parse_targets(parser, instruction);
    return ptx_parse_group(parser, PTX_LIST, ')', &operands[PTX_CALL_ARGUMENTS]) &&
           (is_direct || (ptx_expect(parser, ',') && parse_targets(parser, instruction)));
}

/* A .param variable is passed whole. A register or a constant can stand for a scalar. */
static bool check_actual(const Checker *checker, PtxOperand *actual, PtxFormal formal, unsigned rules)
{
    uint64_t size = ptx_formal_size(formal);
    if (actual->kind == PTX_VARIABLE) {
        const PtxVariable *variable = actual->variable;
        if (variable->space != PTX_PARAMETER || actual->bits || actual->is_negated)
            return ptx_reject(checker, actual, "only a call's own .param variables can be passed");
        return variable->size == size ||
               ptx_reject(checker, actual, "%s has %" PRIu64 " bytes, where %" PRIu64 " are needed",
                          variable->name, variable->size, size);
    }
    if (actual->kind == PTX_SINK && (rules & MAY_BE_SINK))
        return true;
    if (formal.variable && (formal.variable->is_aggregate || size > 8))
        return ptx_reject(checker, actual, "expected a .param variable of %" PRIu64 " bytes", size);
    return ptx_check_scalar(checker, actual, formal.reg ? formal.reg->type : formal.variable->type, rules);
}

static bool check_actuals(const Checker *checker, PtxOperand *list, const PtxFunction *callee,
                          bool are_results)
{
    PtxFormals formals = are_results ? callee->results : callee->parameters;
    if (list->count != formals.count)
        return ptx_reject(checker, list, "%s has %zu %s%s, not %zu", callee->name, formals.count,
                          are_results ? "result" : "parameter", formals.count == 1 ? "" : "s", list->count);
    ARRAY_EACH (i, formals)
        if (!check_actual(checker, &list->elements[i], formals.items[i],
                          are_results ? WRITTEN | MAY_BE_SINK : 0))
            return false;
    return true;
}

bool ptx_check_call(const Checker *checker)
{
    PtxOperand *operands = checker->instruction->operands, *callee = &operands[PTX_CALL_CALLEE];
    const PtxFunction *prototype = operands[PTX_CALL_PROTOTYPE].function;
    for (size_t i = 0; i < operands[PTX_CALL_TARGETS].count; i++) {
        const PtxOperand *target = &operands[PTX_CALL_TARGETS].elements[i];
        if (target->function->is_kernel)
            return ptx_reject(checker, target, "%s is a kernel, which cannot be called",
                              target->function->name);
        if (!ptx_have_same_formals(prototype, target->function))
            return ptx_reject(checker, target,
                              "%s and %s take different parameters or give different results",
                              prototype->name, target->function->name);
    }
    if (callee->kind == PTX_REGISTER &&
        !ptx_check_scalar(checker, callee, ptx_size(callee->reg->type) == 4 ? PTX_U32 : PTX_U64, 0))
        return false;
    return check_actuals(checker, &operands[PTX_CALL_RESULTS], prototype, true) &&
           check_actuals(checker, &operands[PTX_CALL_ARGUMENTS], prototype, false);
}
