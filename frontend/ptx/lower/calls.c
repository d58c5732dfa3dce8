/* Calls and returns. The IR passes scalars in registers, so a .param variable travels in pieces: it is a
 * local variable on each side, loaded by the one and stored by the other. After inlining, the passes remove
 * both.
 */
#include "frontend/ptx/lower/lower.h"

/* How a parameter or a result is cut up. */
typedef struct Pieces {
    IrType type;
    uint64_t count;
} Pieces;

static Pieces pieces_of(PtxFormal formal)
{
    if (formal.reg)
        return (Pieces){ptx_ir_type(formal.reg->type), 1};
    const PtxVariable *variable = formal.variable;
    if (!variable->is_aggregate && variable->size <= 8)
        return (Pieces){ptx_ir_type(variable->type), 1};
    unsigned size = 8;
    while (size > variable->alignment || variable->size % size)
        size /= 2;
    return (Pieces){ir_integer_type(size), variable->size / size};
}

static void declare_registers(PtxTranslation *translation, IrFunction *function, PtxFormals formals,
                              IrRegisters *registers)
{
    ARRAY_EACH (i, formals) {
        PtxFormal formal = formals.items[i];
        Pieces pieces = pieces_of(formal);
        for (uint64_t piece = 0; piece < pieces.count; piece++)
            ARRAY_PUSH(function->arena, *registers,
                       formal.reg ? ptx_ir_register(translation, formal.reg)
                                  : ir_new_register(function, formal.variable->name, pieces.type));
    }
}

void ptx_declare_formals(PtxTranslation *translation, const PtxFunction *source)
{
    IrFunction *function = translation->functions[source->index];
    declare_registers(translation, function, source->parameters, &function->inputs);
    declare_registers(translation, function, source->results, &function->outputs);
}

static IrValue *piece_address(Lowering *lowering, const PtxVariable *variable, IrType type, uint64_t piece)
{
    /* A caller may have declared its slot less aligned than the callee's parameter. */
    IrVariable *memory = lowering->translation->variables[variable->index].variable;
    if (memory->alignment < ir_type_size(type))
        memory->alignment = ir_type_size(type);
    return ptx_address_of(lowering, variable, piece * ir_type_size(type),
                          lowering->builder->function->address_type);
}

static IrValue *load_piece(Lowering *lowering, const PtxVariable *variable, IrType type, uint64_t piece)
{
    return ir_load(lowering->builder, (IrAccess){.space = IR_LOCAL}, type,
                   piece_address(lowering, variable, type, piece));
}

static void store_piece(Lowering *lowering, const PtxVariable *variable, IrValue *value, uint64_t piece)
{
    ir_store(lowering->builder, (IrAccess){.space = IR_LOCAL},
             piece_address(lowering, variable, value->type, piece), value);
}

void ptx_receive_parameters(Lowering *lowering)
{
    const IrRegisters *inputs = &lowering->builder->function->inputs;
    size_t next = 0;
    ARRAY_EACH (i, lowering->source->parameters) {
        PtxFormal formal = lowering->source->parameters.items[i];
        for (uint64_t piece = 0; piece < pieces_of(formal).count; piece++, next++)
            if (formal.variable)
                store_piece(lowering, formal.variable, ir_read(lowering->builder, inputs->items[next]),
                            piece);
    }
}

void ptx_lower_return(Lowering *lowering)
{
    IrBuilder *builder = lowering->builder;
    size_t next = 0;
    ARRAY_EACH (i, lowering->source->results) {
        PtxFormal formal = lowering->source->results.items[i];
        Pieces pieces = pieces_of(formal);
        for (uint64_t piece = 0; piece < pieces.count; piece++, next++)
            if (formal.variable)
                ir_write(builder, builder->function->outputs.items[next],
                         load_piece(lowering, formal.variable, pieces.type, piece));
    }
    ir_build(builder, IR_RETURN, IR_VOID, 0, NULL);
    builder->block = NULL;
}

static IrValues pass_arguments(Lowering *lowering, const PtxFunction *callee)
{
    IrValues values = {0};
    ARRAY_EACH (i, callee->parameters) {
        const PtxOperand *actual = &lowering->instruction->operands[PTX_CALL_ARGUMENTS].elements[i];
        Pieces pieces = pieces_of(callee->parameters.items[i]);
        for (uint64_t piece = 0; piece < pieces.count; piece++) {
            /* A register was checked against the prototype, whose type may differ from the definition's. */
            IrValue *value = actual->kind == PTX_VARIABLE
                                 ? load_piece(lowering, actual->variable, pieces.type, piece)
                                 : ir_bitcast(lowering->builder, pieces.type, ptx_read(lowering, actual));
            ARRAY_PUSH(lowering->builder->function->arena, values, value);
        }
    }
    return values;
}

static void collect_results(Lowering *lowering, const PtxFunction *callee, IrRegister *const *results)
{
    ARRAY_EACH (i, callee->results) {
        const PtxOperand *actual = &lowering->instruction->operands[PTX_CALL_RESULTS].elements[i];
        for (uint64_t piece = 0; piece < pieces_of(callee->results.items[i]).count; piece++) {
            IrValue *value = ir_read(lowering->builder, *results++);
            if (actual->kind == PTX_VARIABLE)
                store_piece(lowering, actual->variable, value, piece);
            else
                ptx_write(lowering, actual, value);
        }
    }
}

void ptx_lower_call(Lowering *lowering)
{
    IrFunction *caller = lowering->builder->function;
    const PtxFunction *source = lowering->instruction->operands[PTX_CALL_CALLEE].function;
    if (lowering->instruction->operands[PTX_CALL_CALLEE].kind != PTX_FUNCTION || !source->is_defined) {
        ptx_refuse(lowering, "only direct calls to functions of this module are supported");
        return;
    }
    IrFunction *callee = lowering->translation->functions[source->index];
    IrRegister **results = ARENA_ARRAY(caller->arena, IrRegister *, callee->outputs.count);
    ARRAY_EACH (i, callee->outputs)
        results[i] = ir_new_register(caller, "result", callee->outputs.items[i]->type);
    IrValues arguments = pass_arguments(lowering, source);
    ir_build(lowering->builder, IR_CALL, IR_VOID, (uint32_t)arguments.count, arguments.items)->call =
        (IrCall){callee, results};
    collect_results(lowering, source, results);
}

void ptx_lower_trap(Lowering *lowering)
{
    ptx_refuse(lowering, "this instruction is not supported");
}

void ptx_lower_allocate(Lowering *lowering)
{
    ptx_refuse(lowering, "this instruction is not supported");
}

void ptx_lower_save_stack(Lowering *lowering)
{
    ptx_refuse(lowering, "this instruction is not supported");
}

void ptx_lower_restore_stack(Lowering *lowering)
{
    ptx_refuse(lowering, "this instruction is not supported");
}
