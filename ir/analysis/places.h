/* Finds the values that are a variable's address plus a constant. */
#ifndef IR_ANALYSIS_PLACES_H
#define IR_ANALYSIS_PLACES_H

#include "ir/ir.h"

typedef struct IrPlace {
    IrVariable *variable; /* NULL for any other value */
    int64_t offset;
    bool is_generic;
} IrPlace;

/* By value id. Needs ordered blocks. */
IrPlace *ir_find_places(const IrFunction *function, Arena *arena);

/* Whether an access with no root yet lies wholly in the variable of its address's place, at an aligned
 * offset. */
bool ir_is_inside_place(const IrValue *access, IrPlace place);

#endif
