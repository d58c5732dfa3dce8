/* The types of the numbers in a buffer, as --type, --texture and .npy files name them. */
#ifndef CLI_ELEMENTS_H
#define CLI_ELEMENTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum ElementKind {
    ELEMENT_UNKNOWN,
    ELEMENT_SIGNED,
    ELEMENT_UNSIGNED,
    ELEMENT_FLOAT,
    ELEMENT_BFLOAT
} ElementKind;

/* Zeroed, it is unknown. */
typedef struct ElementType {
    ElementKind kind;
    size_t bytes;
} ElementType;

#define ELEMENT_TYPE_NAMES "i8 to i64, u8 to u64, f16, bf16, f32 or f64"

/* Also takes PTX's s8 to s64. */
bool read_element_type(const char *text, ElementType *type);
/* The value of a floating-point element. */
double element_value(ElementType type, uint64_t bits);

#endif
