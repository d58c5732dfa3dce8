#include "cli/elements.h"

#include "ir/support/arena.h"

#include <math.h>
#include <string.h>

bool read_element_type(const char *text, ElementType *type)
{
    static const struct {
        const char *prefix;
        ElementKind kind;
        size_t least_bytes, most_bytes;
    } kinds[] = {{"i", ELEMENT_SIGNED, 1, 8},
                 {"s", ELEMENT_SIGNED, 1, 8},
                 {"u", ELEMENT_UNSIGNED, 1, 8},
                 {"f", ELEMENT_FLOAT, 2, 8},
                 {"bf", ELEMENT_BFLOAT, 2, 2}};
    static const char *const widths[] = {[1] = "8", [2] = "16", [4] = "32", [8] = "64"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        size_t length = strlen(kinds[i].prefix);
        for (size_t bytes = kinds[i].least_bytes; bytes <= kinds[i].most_bytes; bytes *= 2) {
            if (strncmp(text, kinds[i].prefix, length) == 0 && strcmp(text + length, widths[bytes]) == 0) {
                *type = (ElementType){kinds[i].kind, bytes};
                return true;
            }
        }
    }
    return false;
}

static double half_value(uint64_t bits)
{
    unsigned exponent = bits >> 10 & 31, fraction = bits & 1023;
    double magnitude = exponent == 31 ? (fraction ? NAN : INFINITY)
                       : exponent     ? (1024 + fraction) * 0x1p-25 * (1U << exponent)
                                      : fraction * 0x1p-24;
    return bits >> 15 ? -magnitude : magnitude;
}

double element_value(ElementType type, uint64_t bits)
{
    if (type.bytes == sizeof(double)) {
        double value;
        memcpy(&value, &bits, sizeof value);
        return value;
    }
    if (type.kind == ELEMENT_FLOAT && type.bytes == 2)
        return half_value(bits);
    uint32_t word = (uint32_t)(type.kind == ELEMENT_BFLOAT ? bits << 16 : bits);
    float value;
    memcpy(&value, &word, sizeof value);
    return value;
}
