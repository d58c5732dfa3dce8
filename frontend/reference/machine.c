/* Creates and frees a machine, and describes its kernels. */
#include "frontend/reference/machine.h"

#include <stdlib.h>

bool machine_fail(ReferenceMachine *machine, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    report_error_list(machine->diagnostics, (Location){0}, format, arguments);
    va_end(arguments);
    return false;
}

static ReferenceParameterKind parameter_kind(const PtxVariable *variable)
{
    if (variable->is_aggregate || variable->size > sizeof(uint64_t))
        return REFERENCE_STRUCT;
    if (ptx_is_float(variable->type))
        return REFERENCE_FLOAT;
    return ptx_types[variable->type].kind == PTX_BITS ? REFERENCE_BITS : REFERENCE_INTEGER;
}

static void add_kernel(ReferenceMachine *machine, const PtxFunction *function)
{
    ReferenceParameter *parameters =
        ARENA_ARRAY(&machine->arena, ReferenceParameter, function->parameters.count);
    size_t end = 0;
    ARRAY_EACH (i, function->parameters) {
        const PtxVariable *variable = function->parameters.items[i].variable;
        size_t offset = machine->addresses[variable->index] = align_up(end, variable->alignment);
        parameters[i] =
            (ReferenceParameter){variable->name, parameter_kind(variable), offset, variable->size};
        end = offset + variable->size;
    }
    ReferenceKernel kernel = {function->name, parameters, function->parameters.count, end, function};
    ARRAY_PUSH(&machine->arena, machine->kernels, kernel);
}

ReferenceMachine *reference_create(const PtxModule *module, Diagnostics *diagnostics)
{
    ReferenceMachine *machine = calloc(1, sizeof *machine);
    if (!machine)
        out_of_memory();
    machine->module = module;
    machine->diagnostics = diagnostics;
    machine->addresses = ARENA_ARRAY(&machine->arena, uint64_t, module->variables.count);
    machine_prepare_routines(machine);
    ARRAY_EACH (i, module->functions)
        if (module->functions.items[i]->is_kernel && module->functions.items[i]->is_defined)
            add_kernel(machine, module->functions.items[i]);
    ARRAY_EACH (i, module->variables) {
        const PtxVariable *variable = module->variables.items[i];
        if ((variable->space == PTX_GLOBAL || variable->space == PTX_CONSTANT) && !variable->refusal &&
            !variable->resource)
            ARRAY_PUSH(&machine->arena, machine->symbols, variable);
    }
    return machine;
}

void reference_free(ReferenceMachine *machine)
{
    if (!machine)
        return;
    ARRAY_EACH (i, machine->memory)
        free(machine->memory.items[i].bytes);
    arena_free(&machine->arena);
    free(machine);
}

unsigned reference_address_bits(const ReferenceMachine *machine)
{
    return machine->module->address_bits;
}

const ReferenceKernel *reference_kernel_at(const ReferenceMachine *machine, size_t index)
{
    return index < machine->kernels.count ? &machine->kernels.items[index] : NULL;
}
