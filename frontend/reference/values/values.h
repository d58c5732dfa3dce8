/* What instructions compute, as functions of bits. The machine moves the bits; these files give them meaning.
 *
 * Nothing here is shared with the translator, so that a fault in one shows as a difference from the other.
 */
#ifndef FRONTEND_REFERENCE_VALUES_VALUES_H
#define FRONTEND_REFERENCE_VALUES_VALUES_H

#include "frontend/ptx/syntax.h"

enum { VALUES_MAX_SOURCES = 16, VALUES_MAX_RESULTS = 8 };

/* Computes, for one thread, an instruction that only reads and writes registers, other than mov, cvta and
 * isspacep. Returns false if it is no such instruction.
 *
 * `sources` holds the operands after the first, and `results` receives the first. Each element of a vector
 * or of a pair such as p|q has its own place, even if it is a sink.
 *
 * A source is cut to its operand's type and extended with zeros. A predicate is 0 or 1, with its ! applied.
 * A video operand is the whole register: its selector and its minus sign are still to be applied.
 * A result may have any bits above its operand's type, and a predicate is taken from bit 0.
 *
 * `carry` is the thread's carry flag, which only the instructions of a carry chain read or write. */
bool values_compute(const PtxInstruction *instruction, const uint64_t *sources, uint64_t *results,
                    bool *carry);

/* What atom or red leaves in memory that held `old`, for one element of the opcode's type. `space` is where
 * the memory really lies, also for a generic address. Compare-and-swap is left to the machine. */
uint64_t values_combine(const PtxOpcode *opcode, PtxSpace space, uint64_t old, uint64_t operand);

#endif
