/* Surveys a kernel once and runs the searches in synchrony/ on it. */
#include "ir/analysis/synchrony.h"

#include "ir/analysis/synchrony/survey.h"

IrSynchrony ir_find_synchrony(const IrFunction *function, IrLockstep lockstep, Arena *arena)
{
    Survey survey = {.function = function, .arena = arena, .outline = ir_outline(function, arena)};
    IrUniformityOptions options = {.is_racing = ir_find_racing_loads(function, arena)};
    survey.uniformity = ir_find_uniformity(function, &survey.outline, options, arena);
    survey.ranges = ir_find_ranges(function, arena);
    survey.flows = survey_flows(function, &survey.outline, survey.uniformity.control, arena);
    survey.guards = survey_guards(function, &survey.outline, arena);
    return (IrSynchrony){
        .hazard = lockstep == IR_LOCKSTEP_OFF ? (IrHazard){0} : find_hazard(&survey, lockstep),
        .divergent_barrier = find_divergent_barrier(&survey),
        .barrier_after_exit = find_barrier_after_exit(&survey),
        .wait = find_wait(&survey),
    };
}
