/* Removes one unknown after another: through the equations while there are any, then by Fourier-Motzkin
 * elimination. Dividing each constraint by the common divisor of its coefficients, and rounding, is what uses
 * the fact that unknowns are integers: 16 * d >= -15 becomes d >= 0.
 */
#include "ir/analysis/synchrony/elimination.h"

#include <stdlib.h>

/* An unknown whose removal would make more constraints than this just loses the ones it is in. */
enum { MOST_COMBINATIONS = 400, MOST_ROUNDS = 4 * LINEAR_MOST_UNKNOWNS };

void constraints_clear(Constraints *system)
{
    system->count = 0;
    system->is_contradictory = false;
}

/* Compares a new inequality with the others on the same terms. Returns whether they cover it now. */
static bool merge_inequality(Constraints *system, const Linear *form)
{
    Constraint *same = NULL;
    for (Constraint *old = system->items; old < system->items + system->count; old++) {
        if (old->form.unknowns[0] != form->unknowns[0] || old->is_equation)
            continue;
        if (linear_same_terms(&old->form, 1, form)) {
            same = old;
        } else if (linear_same_terms(&old->form, -1, form) && old->form.constant + form->constant <= 0) {
            system->is_contradictory |= old->form.constant + form->constant < 0;
            old->is_equation = true;
            return true;
        }
    }
    if (same && form->constant < same->form.constant)
        same->form.constant = form->constant;
    return same != NULL;
}

void constraints_add(Constraints *system, Constraint constraint)
{
    Linear *form = &constraint.form;
    system->work += 1 + system->count / 32;
    if (form->is_lost)
        return;
    int64_t divisor = linear_divisor(form, 0);
    if (!divisor) {
        system->is_contradictory |= constraint.is_equation ? form->constant != 0 : form->constant < 0;
        return;
    }
    if (divisor > 1) {
        system->is_contradictory |= constraint.is_equation && form->constant % divisor != 0;
        *form = linear_divide(*form, divisor);
    }
    if ((constraint.is_equation || !merge_inequality(system, form)) && system->count < MOST_CONSTRAINTS)
        system->items[system->count++] = constraint;
}

/* Moves the constraints that mention the unknown to `taken`, and returns how many they are. */
static size_t take(Constraints *system, unsigned unknown, Constraint *taken)
{
    size_t count = 0;
    for (size_t i = system->count; i--;) {
        if (linear_coefficient(&system->items[i].form, unknown)) {
            taken[count++] = system->items[i];
            system->items[i] = system->items[--system->count];
        }
    }
    return count;
}

/* Takes the equation's smallest coefficient. If that is 1 or -1, its unknown goes. Otherwise a change of
 * unknowns leaves the other coefficients as remainders of it, as a step of Euclid's algorithm does. */
static void use_equation(Constraints *system, Linear equation)
{
    unsigned least = 0;
    for (unsigned i = 1; i < equation.count; i++)
        if (llabs(equation.coefficients[i]) <= llabs(equation.coefficients[least]))
            least = i;
    unsigned unknown = equation.unknowns[least];
    int64_t pivot = equation.coefficients[least];

    Linear change = linear_constant(equation.constant / pivot);
    for (unsigned i = 0; i < equation.count; i++)
        if (i != least || llabs(pivot) == 1)
            change =
                linear_add(change, equation.coefficients[i] / pivot, linear_unknown(equation.unknowns[i]));
    Constraint taken[MOST_CONSTRAINTS];
    for (size_t i = take(system, unknown, taken); i--;) {
        Linear *form = &taken[i].form;
        *form = linear_combine(1, form, -linear_coefficient(form, unknown), &change);
        constraints_add(system, taken[i]);
    }
}

/* Prefers an unknown whose lower or whose upper bounds all have the coefficient 1, since removing it lets in
 * no fractional solution. Among equals, the one that makes the fewest constraints. */
static unsigned choose_unknown(const Constraints *system)
{
    struct {
        uint16_t bounds[2];
        bool is_scaled[2];
    } uses[LINEAR_MOST_UNKNOWNS] = {0};
    unsigned last = 0;
    for (const Constraint *each = system->items; each < system->items + system->count; each++) {
        for (unsigned i = 0; i < each->form.count; i++) {
            unsigned unknown = each->form.unknowns[i];
            int64_t coefficient = each->form.coefficients[i];
            uses[unknown].bounds[coefficient < 0]++;
            uses[unknown].is_scaled[coefficient < 0] |= llabs(coefficient) > 1;
            last = unknown > last ? unknown : last;
        }
    }
    unsigned best = 0, best_cost = UINT32_MAX;
    for (unsigned unknown = 0; unknown <= last; unknown++) {
        unsigned lower = uses[unknown].bounds[0], upper = uses[unknown].bounds[1];
        bool is_inexact = uses[unknown].is_scaled[0] && uses[unknown].is_scaled[1];
        unsigned cost = lower * upper + (is_inexact ? MOST_COMBINATIONS : 0);
        if (lower + upper && cost < best_cost) {
            best = unknown;
            best_cost = cost;
        }
    }
    return best;
}

static void combine_bounds(Constraints *system, unsigned unknown)
{
    Constraint taken[MOST_CONSTRAINTS];
    size_t count = take(system, unknown, taken), lower_count = 0;
    int64_t coefficients[MOST_CONSTRAINTS];
    for (size_t i = 0; i < count; i++) {
        coefficients[i] = linear_coefficient(&taken[i].form, unknown);
        lower_count += coefficients[i] > 0;
    }
    if (lower_count * (count - lower_count) > MOST_COMBINATIONS)
        return;
    for (size_t lower = 0; lower < count; lower++) {
        for (size_t upper = 0; coefficients[lower] > 0 && upper < count; upper++) {
            if (coefficients[upper] > 0)
                continue;
            Linear term = {.coefficients = {coefficients[lower]}, .count = 1};
            int64_t common = linear_divisor(&term, coefficients[upper]);
            Linear sum = linear_combine(-coefficients[upper] / common, &taken[lower].form,
                                        coefficients[lower] / common, &taken[upper].form);
            constraints_add(system, (Constraint){sum, false});
        }
    }
}

static int64_t least_coefficient(const Linear *form)
{
    int64_t least = LINEAR_LIMIT;
    for (unsigned i = 0; i < form->count; i++)
        if (llabs(form->coefficients[i]) < least)
            least = llabs(form->coefficients[i]);
    return least;
}

static const Linear *choose_equation(const Constraints *system)
{
    const Linear *best = NULL;
    for (const Constraint *each = system->items; each < system->items + system->count; each++)
        if (each->is_equation && (!best || least_coefficient(&each->form) < least_coefficient(best)))
            best = &each->form;
    return best;
}

bool constraints_refute(Constraints *system)
{
    for (unsigned round = 0; round < MOST_ROUNDS && system->count && !system->is_contradictory; round++) {
        system->work += 1 + system->count / 4;
        const Linear *equation = choose_equation(system);
        if (equation)
            use_equation(system, *equation);
        else
            combine_bounds(system, choose_unknown(system));
    }
    return system->is_contradictory;
}
