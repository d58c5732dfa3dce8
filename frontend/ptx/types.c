/* The names, kinds and sizes of PTX's types. */
#include "frontend/ptx/syntax.h"

#include <string.h>

const PtxTypeInfo ptx_types[PTX_TYPE_COUNT] = {
    [PTX_NO_TYPE] = {"", PTX_BITS, 0},    [PTX_PRED] = {"pred", PTX_PREDICATE, 0},
    [PTX_B8] = {"b8", PTX_BITS, 1},       [PTX_B16] = {"b16", PTX_BITS, 2},
    [PTX_B32] = {"b32", PTX_BITS, 4},     [PTX_B64] = {"b64", PTX_BITS, 8},
    [PTX_U8] = {"u8", PTX_UNSIGNED, 1},   [PTX_U16] = {"u16", PTX_UNSIGNED, 2},
    [PTX_U32] = {"u32", PTX_UNSIGNED, 4}, [PTX_U64] = {"u64", PTX_UNSIGNED, 8},
    [PTX_S8] = {"s8", PTX_SIGNED, 1},     [PTX_S16] = {"s16", PTX_SIGNED, 2},
    [PTX_S32] = {"s32", PTX_SIGNED, 4},   [PTX_S64] = {"s64", PTX_SIGNED, 8},
    [PTX_F32] = {"f32", PTX_FLOAT, 4},    [PTX_F64] = {"f64", PTX_FLOAT, 8},
    [PTX_F16] = {"f16", PTX_FLOAT, 2},    [PTX_F16X2] = {"f16x2", PTX_BITS, 4},
    [PTX_B128] = {"b128", PTX_BITS, 16},
};

PtxType ptx_type_named(const char *name, size_t length)
{
    for (PtxType type = PTX_PRED; type < PTX_TYPE_COUNT; type++)
        if (strlen(ptx_types[type].name) == length && !memcmp(ptx_types[type].name, name, length))
            return type;
    return PTX_NO_TYPE;
}

PtxType ptx_type_of(PtxTypeKind kind, unsigned size)
{
    for (PtxType type = PTX_PRED; type < PTX_TYPE_COUNT; type++)
        if (ptx_types[type].kind == kind && ptx_types[type].size == size)
            return type;
    return PTX_NO_TYPE;
}
