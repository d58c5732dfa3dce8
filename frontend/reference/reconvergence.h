/* Where the lanes of a warp come together again after each branch of a function. */
#ifndef FRONTEND_REFERENCE_RECONVERGENCE_H
#define FRONTEND_REFERENCE_RECONVERGENCE_H

#include "frontend/ptx/syntax.h"

#define NO_JOIN UINT32_MAX

/* What is known of an instruction, or of the end of the body. */
typedef struct FlowFacts {
    uint32_t join;   /* where the ways out of a branch meet, or NO_JOIN */
    uint32_t cycle;  /* the same for instructions that can each lead to the other */
    bool only_exits; /* it exits or returns, or jumps to where that is done */
    bool ends_loop;  /* it begins code that only one way out of a loop leads to, and that rejoins no other */
} FlowFacts;

/* One entry for each instruction, and one more. */
const FlowFacts *find_reconvergence(const PtxFunction *function, Arena *arena);

static inline bool leaves_loop(const FlowFacts *branch, const FlowFacts *target)
{
    return target->ends_loop && target->cycle != branch->cycle;
}

static inline bool is_block_barrier(PtxOperation operation)
{
    return operation == PTX_BAR || operation == PTX_BARRIER || operation == PTX_BAR_ARRIVE ||
           operation == PTX_BAR_RED;
}

#endif
