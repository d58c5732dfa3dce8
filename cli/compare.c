/* Compares two copies of a buffer element by element. A buffer of no known type is taken as 32-bit words,
 * which may be floats or integers, so no rule for floats may excuse what is likely to be an integer. */
#include "cli/compare.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

static const ElementType word_as_float = {ELEMENT_FLOAT, sizeof(float)};

typedef struct Pair {
    size_t index;
    uint64_t device, reference;
    double distance, magnitude; /* the larger magnitude; the distance is infinite unless both are finite */
} Pair;

static bool is_integer(ElementType type)
{
    return type.kind == ELEMENT_SIGNED || type.kind == ELEMENT_UNSIGNED;
}

static size_t element_bytes(ElementType type)
{
    return type.kind == ELEMENT_UNKNOWN ? word_as_float.bytes : type.bytes;
}

static double float_value(ElementType type, uint64_t bits)
{
    return element_value(type.kind == ELEMENT_UNKNOWN ? word_as_float : type, bits);
}

static uint64_t sign_bit(ElementType type)
{
    return type.kind == ELEMENT_UNSIGNED ? 0 : UINT64_C(1) << (8 * element_bytes(type) - 1);
}

/* The last word of a buffer may be short. */
static Pair read_pair(const Comparison *comparison, size_t index)
{
    Pair pair = {.index = index};
    size_t size = element_bytes(comparison->type), start = index * size;
    for (size_t i = 0; i < size && start + i < comparison->bytes; i++) {
        pair.device |= (uint64_t)comparison->device[start + i] << 8 * i;
        pair.reference |= (uint64_t)comparison->reference[start + i] << 8 * i;
    }
    return pair;
}

static void measure(ElementType type, Pair *pair)
{
    if (is_integer(type)) {
        uint64_t left = pair->device ^ sign_bit(type), right = pair->reference ^ sign_bit(type);
        pair->distance = (double)(left < right ? right - left : left - right);
        return;
    }
    double left = float_value(type, pair->device), right = float_value(type, pair->reference);
    pair->distance = isfinite(left) && isfinite(right) ? fabs(left - right) : INFINITY;
    pair->magnitude = fabs(left) > fabs(right) ? fabs(left) : fabs(right);
}

/* Small negative integers are NaNs too, so a word counts only if it is one that arithmetic produces. */
static bool is_nan(ElementType type, uint64_t bits)
{
    if (type.kind == ELEMENT_UNKNOWN)
        return bits == 0x7fffffff || bits == 0x7fc00000 || bits == 0xffc00000;
    return !is_integer(type) && isnan(element_value(type, bits));
}

/* As floats they would be subnormal. */
static bool are_small_integers(ElementType type, const Pair *pair)
{
    return type.kind == ELEMENT_UNKNOWN && (pair->device | pair->reference) >> 23 == 0;
}

static bool is_tolerated(const Comparison *comparison, const Pair *pair)
{
    Tolerance tolerance = comparison->tolerance;
    if (isinf(pair->distance) || are_small_integers(comparison->type, pair) ||
        (tolerance.relative == 0 && tolerance.absolute == 0))
        return false;
    return pair->distance <= tolerance.absolute || pair->distance <= tolerance.relative * pair->magnitude;
}

static void print_element(ElementType type, uint64_t bits)
{
    if (!is_integer(type))
        printf("%.*g", type.bytes == sizeof(double) ? 17 : 9, float_value(type, bits));
    if (type.kind == ELEMENT_UNSIGNED)
        printf("%" PRIu64, bits);
    else if (type.kind == ELEMENT_SIGNED || type.kind == ELEMENT_UNKNOWN)
        printf(is_integer(type) ? "%" PRId64 : " (integer %" PRId64 ")",
               (int64_t)((bits ^ sign_bit(type)) - sign_bit(type)));
}

static void print_pair(const char *label, ElementType type, const Pair *pair)
{
    printf("  %-8s [%zu] device ", label, pair->index);
    print_element(type, pair->device);
    fputs(", reference ", stdout);
    print_element(type, pair->reference);
    if (!is_integer(type) && !are_small_integers(type, pair) && isfinite(pair->distance) &&
        pair->distance > 0)
        printf(", difference %.3g, relative %.3g", pair->distance, pair->distance / pair->magnitude);
    putchar('\n');
}

typedef struct Tally {
    size_t count;
    Pair first, largest;
} Tally;

bool compare_and_report(const Comparison *comparison)
{
    ElementType type = comparison->type;
    size_t count = (comparison->bytes + element_bytes(type) - 1) / element_bytes(type);
    Tally tolerated = {0}, differing = {0};
    for (size_t i = 0; i < count; i++) {
        Pair pair = read_pair(comparison, i);
        if (pair.device == pair.reference || (is_nan(type, pair.device) && is_nan(type, pair.reference)))
            continue;
        measure(type, &pair);
        Tally *tally = is_tolerated(comparison, &pair) ? &tolerated : &differing;
        if (tally->count++ == 0)
            tally->first = tally->largest = pair;
        else if (pair.distance > tally->largest.distance)
            tally->largest = pair;
    }

    const char *unit = type.kind == ELEMENT_UNKNOWN ? "32-bit words" : "elements";
    if (differing.count) {
        printf("%s: %zu of %zu %s differ\n", comparison->name, differing.count, count, unit);
        print_pair("first:", type, &differing.first);
        print_pair("largest:", type, &differing.largest);
    } else if (tolerated.count) {
        printf("%s: same within the tolerance, which %zu of %zu %s need\n", comparison->name, tolerated.count,
               count, unit);
        print_pair("largest:", type, &tolerated.largest);
    } else {
        printf("%s: same\n", comparison->name);
    }
    return differing.count == 0;
}
