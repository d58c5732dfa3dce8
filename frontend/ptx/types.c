/* The names, kinds and sizes of PTX's types. */
#include "frontend/ptx/syntax.h"

#include <string.h>

const PtxTypeInfo ptx_types[PTX_TYPE_COUNT] = {
    [PTX_NO_TYPE] = {"", PTX_BITS, 0, 0, PTX_NO_TYPE},
    [PTX_PRED] = {"pred", PTX_PREDICATE, 0, 1, PTX_NO_TYPE},
    [PTX_B8] = {"b8", PTX_BITS, 1, 8, PTX_NO_TYPE},
    [PTX_B16] = {"b16", PTX_BITS, 2, 16, PTX_NO_TYPE},
    [PTX_B32] = {"b32", PTX_BITS, 4, 32, PTX_NO_TYPE},
    [PTX_B64] = {"b64", PTX_BITS, 8, 64, PTX_NO_TYPE},
    [PTX_U8] = {"u8", PTX_UNSIGNED, 1, 8, PTX_NO_TYPE},
    [PTX_U16] = {"u16", PTX_UNSIGNED, 2, 16, PTX_NO_TYPE},
    [PTX_U32] = {"u32", PTX_UNSIGNED, 4, 32, PTX_NO_TYPE},
    [PTX_U64] = {"u64", PTX_UNSIGNED, 8, 64, PTX_NO_TYPE},
    [PTX_S8] = {"s8", PTX_SIGNED, 1, 8, PTX_NO_TYPE},
    [PTX_S16] = {"s16", PTX_SIGNED, 2, 16, PTX_NO_TYPE},
    [PTX_S32] = {"s32", PTX_SIGNED, 4, 32, PTX_NO_TYPE},
    [PTX_S64] = {"s64", PTX_SIGNED, 8, 64, PTX_NO_TYPE},
    [PTX_F32] = {"f32", PTX_FLOAT, 4, 32, PTX_NO_TYPE},
    [PTX_F64] = {"f64", PTX_FLOAT, 8, 64, PTX_NO_TYPE},
    [PTX_F16] = {"f16", PTX_FLOAT, 2, 16, PTX_NO_TYPE},
    [PTX_F16X2] = {"f16x2", PTX_BITS, 4, 16, PTX_F16},
    [PTX_B128] = {"b128", PTX_BITS, 16, 128, PTX_NO_TYPE},
    [PTX_BF16] = {"bf16", PTX_FLOAT, 2, 16, PTX_NO_TYPE},
    [PTX_BF16X2] = {"bf16x2", PTX_BITS, 4, 16, PTX_BF16},
    [PTX_TF32] = {"tf32", PTX_BITS, 4, 32, PTX_NO_TYPE},
    [PTX_F32X2] = {"f32x2", PTX_BITS, 8, 32, PTX_F32},
    [PTX_E4M3X2] = {"e4m3x2", PTX_BITS, 2, 8, PTX_NO_TYPE},
    [PTX_E5M2X2] = {"e5m2x2", PTX_BITS, 2, 8, PTX_NO_TYPE},
    [PTX_U16X2] = {"u16x2", PTX_BITS, 4, 16, PTX_U16},
    [PTX_S16X2] = {"s16x2", PTX_BITS, 4, 16, PTX_S16},
    [PTX_U2] = {"u2", PTX_UNSIGNED, 0, 2, PTX_NO_TYPE},
    [PTX_U4] = {"u4", PTX_UNSIGNED, 0, 4, PTX_NO_TYPE},
    [PTX_S2] = {"s2", PTX_SIGNED, 0, 2, PTX_NO_TYPE},
    [PTX_S4] = {"s4", PTX_SIGNED, 0, 4, PTX_NO_TYPE},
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
