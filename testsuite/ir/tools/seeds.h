/* The main function of a test that tries one seed after another. */
#ifndef TESTSUITE_IR_SEEDS_H
#define TESTSUITE_IR_SEEDS_H

#include "ir/support/text.h"
#include "testsuite/ir/tools/random.h"

/* Writes to `failure` only if the test fails. */
typedef void SeededTest(Random *random, Arena *arena, Text *failure, void *context);

/* Takes the arguments FIRST_SEED COUNT, stops at the first failure and returns the exit status. */
int run_seeds(int argc, char **argv, SeededTest *test, void *context);

#endif
