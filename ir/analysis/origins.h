/* Traces each integer back to the one pointer that it is an offset from, where there is one.
 *
 * PTX does not mark pointers, so any argument or loaded value of their width may be one. A sum of two such
 * values has no root, unless one is known to be a pointer: a variable's address, or an argument that cvta was
 * applied to.
 */
#ifndef IR_ANALYSIS_ORIGINS_H
#define IR_ANALYSIS_ORIGINS_H

#include "ir/ir.h"

typedef enum IrOriginKind {
    IR_ORIGIN_UNSEEN,  /* an undefined value, or one not reached yet */
    IR_ORIGIN_NUMBER,  /* holds no pointer */
    IR_ORIGIN_ROOTED,  /* its root plus an offset */
    IR_ORIGIN_UNKNOWN, /* a number, or a pointer to anywhere */
    IR_ORIGIN_MIXED    /* may hold a difference of pointers, so adding it to a pointer may lead anywhere */
} IrOriginKind;

typedef struct IrOrigin {
    IrOriginKind kind;
    IrValue *root;   /* an ADDRESS or an ARGUMENT */
    bool is_certain; /* the root is known to be a pointer */
    bool is_generic; /* the root is shared or local, and this is an address in its window */
} IrOrigin;

/* By value id. Needs simplified SSA form and ordered blocks. */
IrOrigin *ir_find_origins(const IrFunction *function, Arena *arena);

/* Shared and local memory are the spaces that have addresses of their own. */
static inline bool ir_has_window(IrSpace space)
{
    return space == IR_SHARED || space == IR_LOCAL;
}

static inline IrSpace ir_root_space(const IrValue *root)
{
    return root->op == IR_ADDRESS ? root->variable->space : IR_GLOBAL;
}

/* One variable's address may be taken at both widths. */
static inline bool ir_is_same_root(const IrValue *a, const IrValue *b)
{
    return a == b || (a->op == IR_ADDRESS && b->op == IR_ADDRESS && a->variable == b->variable);
}

#endif
