/* Claims about bounded integer unknowns, joined by `and` and `or`, and a search for a proof that they cannot
 * all hold. NULL is the claim that always holds, and so stands for anything that cannot be expressed.
 */
#ifndef IR_ANALYSIS_SYNCHRONY_SOLVER_H
#define IR_ANALYSIS_SYNCHRONY_SOLVER_H

#include "ir/analysis/synchrony/elimination.h"
#include "ir/support/arena.h"

typedef struct Interval {
    int64_t low, high;
} Interval;

typedef struct Claim Claim;

/* Needs its arena and its system set, and the rest zeroed. */
typedef struct Solver {
    Arena *arena;
    Constraints *system;
    ARRAY(Interval) unknowns;
    ARRAY(Constraint) constraints;
    ARRAY(const Claim *) choices;
} Solver;

Linear solver_unknown(Solver *solver, Interval bounds);
/* What the bounds of its unknowns alone say about the form. */
Interval solver_bounds(const Solver *solver, Linear form);

const Claim *claim_at_most(Solver *solver, Linear a, Linear b);
const Claim *claim_less(Solver *solver, Linear a, Linear b);
const Claim *claim_equal(Solver *solver, Linear a, Linear b);
const Claim *claim_unequal(Solver *solver, Linear a, Linear b);
const Claim *claim_both(Solver *solver, const Claim *a, const Claim *b);
const Claim *claim_either(Solver *solver, const Claim *a, const Claim *b);

/* Cases are tried in the order in which they are assumed, so those most likely to matter should come first.
 */
void solver_assume(Solver *solver, const Claim *claim);
/* True is a proof that the assumptions contradict each other. The search gives up after a fixed amount of
 * work. */
bool solver_refute(Solver *solver);

#endif
