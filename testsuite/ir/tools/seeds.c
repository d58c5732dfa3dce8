#include "testsuite/ir/tools/seeds.h"

#include <stdio.h>
#include <stdlib.h>

int run_seeds(int argc, char **argv, SeededTest *test, void *context)
{
    unsigned long first = argc == 3 ? strtoul(argv[1], NULL, 10) : 0,
                  count = argc == 3 ? strtoul(argv[2], NULL, 10) : 0;
    if (!count) {
        fprintf(stderr, "usage: %s FIRST_SEED COUNT\n", argv[0]);
        return 2;
    }
    for (unsigned long seed = first; seed < first + count; seed++) {
        Arena arena = {0};
        Text failure = {0};
        test(&(Random){mix(seed)}, &arena, &failure, context);
        arena_free(&arena);
        if (failure.length) {
            printf("seed %lu: %s\n", seed, text_string(&failure));
            text_free(&failure);
            return 1;
        }
    }
    return 0;
}
