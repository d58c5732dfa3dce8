#include "ir/analysis/places.h"

static IrPlace place_of(const IrValue *value, const IrPlace *places)
{
    const IrPlace nowhere = {0};
    IrPlace place = value->operand_count ? places[value->operands[0]->id] : nowhere;
    if (!place.variable)
        return nowhere;
    switch (value->op) {
    case IR_ADD:
        if (value->operands[1]->op != IR_CONSTANT)
            return nowhere;
        place.offset = ir_sign_extend((uint64_t)place.offset + value->operands[1]->bits, value->type);
        return place;
    case IR_TO_GENERIC:
    case IR_FROM_GENERIC:
        if (value->space != place.variable->space || place.is_generic == (value->op == IR_TO_GENERIC))
            return nowhere;
        place.is_generic = !place.is_generic;
        return place;
    case IR_EXTEND_U:
    case IR_TRUNCATE:
        return value->type >= IR_I32 && place.offset >= 0 && place.offset <= INT32_MAX ? place : nowhere;
    default:
        return nowhere;
    }
}

IrPlace *ir_find_places(const IrFunction *function, Arena *arena)
{
    IrPlace *places = ARENA_ARRAY(arena, IrPlace, function->value_count);
    ARRAY_EACH (i, function->leaves) {
        const IrValue *leaf = function->leaves.items[i];
        if (leaf->op == IR_ADDRESS)
            places[leaf->id].variable = leaf->variable;
    }
    IR_EACH_IN_FUNCTION (value, function)
        places[value->id] = place_of(value, places);
    return places;
}

bool ir_is_inside_place(const IrValue *access, IrPlace place)
{
    unsigned size = ir_type_size(ir_accessed_type(access));
    return place.variable &&
           access->access.space == (place.is_generic ? IR_GENERIC : place.variable->space) &&
           place.offset >= 0 && place.offset % size == 0 &&
           (uint64_t)place.offset + size <= place.variable->size;
}
