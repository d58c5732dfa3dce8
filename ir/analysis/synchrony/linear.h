/* Sums of integer unknowns with constant coefficients. */
#ifndef IR_ANALYSIS_SYNCHRONY_LINEAR_H
#define IR_ANALYSIS_SYNCHRONY_LINEAR_H

#include <stdbool.h>
#include <stdint.h>

enum { LINEAR_MOST_TERMS = 12, LINEAR_MOST_UNKNOWNS = 160 };

/* Numbers are less than this in magnitude. A bound that equals it, or its negative, is no bound. */
#define LINEAR_LIMIT ((int64_t)1 << 61)

typedef struct Linear {
    int64_t constant;
    int64_t coefficients[LINEAR_MOST_TERMS]; /* never zero */
    uint8_t unknowns[LINEAR_MOST_TERMS];     /* ascending */
    uint8_t count;
    bool is_lost; /* it grew too large, so nothing is known about it or about what is made from it */
} Linear;

/* These two stop at the limit. */
int64_t limited(int64_t number);
int64_t limited_product(int64_t a, int64_t b);
int64_t floor_quotient(int64_t dividend, int64_t divisor);

Linear linear_constant(int64_t constant);
Linear linear_unknown(unsigned unknown);
/* a_factor * a + b_factor * b */
Linear linear_combine(int64_t a_factor, const Linear *a, int64_t b_factor, const Linear *b);
/* a + factor * b */
Linear linear_add(Linear a, int64_t factor, Linear b);
Linear linear_scale(Linear a, int64_t factor);
Linear linear_offset(Linear a, int64_t constant);
/* Divides the coefficients, which must be multiples of the divisor, and rounds the constant down. */
Linear linear_divide(Linear a, int64_t divisor);

int64_t linear_coefficient(const Linear *a, unsigned unknown);
/* The greatest common divisor of the coefficients and `start`. */
int64_t linear_divisor(const Linear *a, int64_t start);
/* Whether the terms of `a` are those of `b` times `sign`. */
bool linear_same_terms(const Linear *a, int sign, const Linear *b);
bool linear_equal(const Linear *a, const Linear *b);

static inline bool linear_is_constant(const Linear *a)
{
    return !a->count && !a->is_lost;
}

#endif
