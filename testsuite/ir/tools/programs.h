/* Makes random kernels as a front end leaves them: every width and edge constant, any control flow, pointers
 * into every space, and calls. Each ends, reads nothing undefined and stays within its variables.
 */
#ifndef TESTSUITE_IR_PROGRAMS_H
#define TESTSUITE_IR_PROGRAMS_H

#include "ir/ir.h"
#include "testsuite/ir/tools/random.h"

/* The parameter block has 8 bytes for each of this many pointers, and then numbers. */
enum { POINTER_PARAMETERS = 3 };

IrFunction *generate_program(Random *random, Arena *arena);

#endif
