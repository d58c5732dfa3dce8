/* Finds where a kernel depends on how NVIDIA's hardware schedules its threads, beyond barriers that the whole
 * block reaches together. Each form of a kernel must either reproduce such a finding or refuse the kernel.
 */
#ifndef IR_ANALYSIS_SYNCHRONY_H
#define IR_ANALYSIS_SYNCHRONY_H

#include "ir/ir.h"

typedef enum IrLockstep {
    IR_LOCKSTEP_AUTO, /* look for hazards in shared and volatile memory */
    IR_LOCKSTEP_ON,   /* and in all global memory */
    IR_LOCKSTEP_OFF   /* the user says that there are none */
} IrLockstep;

/* A lock-step hazard: two accesses, one of them a write, that may touch one address from two lanes of a warp
 * with no barrier between them. Two atomics are no hazard, and neither is a store that collides with itself.
 */
typedef struct IrHazard {
    const IrValue *first, *second; /* NULL if there is none in any block shape */
    /* There is none either in a block that is no larger than this on any axis. Zeros if no shape is proved
     * safe. */
    uint32_t safe_block[3];
} IrHazard;

/* The pointers are NULL where nothing was found. They are valid until the next pass. */
typedef struct IrSynchrony {
    IrHazard hazard;
    /* A barrier that some threads of a block may skip, or reach more often than others, without exiting. */
    const IrValue *divergent_barrier;
    /* A barrier that some threads may reach after others of their block have exited. */
    const IrValue *barrier_after_exit;
    /* A load or an atomic in a loop without a barrier that may end only when another thread writes: a polled
     * flag or a spin lock. Retry loops that make progress on their own, such as an update by
     * compare-and-swap, do not wait. */
    const IrValue *wait;
} IrSynchrony;

/* Both need a structured function with rooted accesses and closed loops. */
IrSynchrony ir_find_synchrony(const IrFunction *function, IrLockstep lockstep, Arena *arena);

/* By value id: the loads from shared memory that a write to the same variable may precede or follow with no
 * barrier between. This is IrUniformityOptions.is_racing. */
bool *ir_find_racing_loads(const IrFunction *function, Arena *arena);

#endif
