/* Random numbers that depend on the seed alone. */
#ifndef TESTSUITE_IR_RANDOM_H
#define TESTSUITE_IR_RANDOM_H

#include "ir/support/arena.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct Random {
    uint64_t state;
} Random;

static inline uint64_t mix(uint64_t bits)
{
    for (int round = 0; round < 3; round++)
        bits = (bits ^ bits >> 29) * 0x9E3779B97F4A7C15U + 1;
    return bits ^ bits >> 32;
}

static inline uint64_t random_bits(Random *random)
{
    return mix(random->state++);
}

static inline unsigned random_below(Random *random, size_t bound)
{
    return (unsigned)(random_bits(random) % bound);
}

static inline bool one_in(Random *random, unsigned count)
{
    return !random_below(random, count);
}

/* Mostly a number at which some rule changes: a small one, or one next to a power of two, or its negative. */
static inline uint64_t random_edge(Random *random, unsigned width)
{
    uint64_t bits = one_in(random, 3) ? random_below(random, 9) : (uint64_t)1 << random_below(random, width);
    if (one_in(random, 8))
        return random_bits(random);
    bits += one_in(random, 2) ? 0 : one_in(random, 4) ? 1 : UINT64_MAX;
    return one_in(random, 5) ? 0 - bits : bits;
}

#define RANDOM_ITEM(random, array) ((array)[random_below((random), COUNT_OF(array))])

#endif
