/* Makes random kernels that access shared memory at indices of the kinds that real ones use, under guards, in
 * loops and between barriers. Nothing depends on what is loaded, so each thread can be run on its own.
 */
#ifndef TESTSUITE_IR_EXCHANGES_H
#define TESTSUITE_IR_EXCHANGES_H

#include "ir/ir.h"
#include "testsuite/ir/tools/random.h"

/* The arguments are a pointer at offset 0 and this many i32 from offset 8. */
enum { NUMBER_ARGUMENTS = 2 };

IrFunction *generate_exchanges(Random *random, Arena *arena);

#endif
