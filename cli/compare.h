/* The report of `ptx2cl verify`. */
#ifndef CLI_COMPARE_H
#define CLI_COMPARE_H

#include "cli/elements.h"

typedef struct Tolerance {
    double relative, absolute;
} Tolerance;

/* One buffer as the two targets have left it. */
typedef struct Comparison {
    const char *name;
    ElementType type;
    Tolerance tolerance;
    const uint8_t *device, *reference;
    size_t bytes;
} Comparison;

/* Prints the outcome, and returns whether the two agree. */
bool compare_and_report(const Comparison *comparison);

#endif
