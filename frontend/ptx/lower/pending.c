/* Instructions that are read but not lowered. */
#include "frontend/ptx/lower/lower.h"

void ptx_lower_dot_product(Lowering *lowering)
{
    ptx_refuse(lowering, "this instruction is not supported");
}

void ptx_lower_carrying_sum(Lowering *lowering)
{
    ptx_refuse(lowering, "this instruction is not supported");
}

void ptx_lower_carrying_difference(Lowering *lowering)
{
    ptx_refuse(lowering, "this instruction is not supported");
}

void ptx_lower_carrying_product(Lowering *lowering)
{
    ptx_refuse(lowering, "this instruction is not supported");
}

void ptx_lower_find_top_bit(Lowering *lowering)
{
    ptx_refuse(lowering, "this instruction is not supported");
}

void ptx_lower_find_nth_bit(Lowering *lowering)
{
    ptx_refuse(lowering, "this instruction is not supported");
}

void ptx_lower_make_mask(Lowering *lowering)
{
    ptx_refuse(lowering, "this instruction is not supported");
}

void ptx_lower_extend_field(Lowering *lowering)
{
    ptx_refuse(lowering, "this instruction is not supported");
}

void ptx_lower_look_up_logic(Lowering *lowering)
{
    ptx_refuse(lowering, "this instruction is not supported");
}

void ptx_lower_video(Lowering *lowering)
{
    ptx_refuse(lowering, "this instruction is not supported");
}

void ptx_lower_video_product(Lowering *lowering)
{
    ptx_refuse(lowering, "this instruction is not supported");
}

void ptx_lower_video_lanes(Lowering *lowering)
{
    ptx_refuse(lowering, "this instruction is not supported");
}

void ptx_lower_convert_to_pair(Lowering *lowering)
{
    ptx_refuse(lowering, "this instruction is not supported");
}

void ptx_lower_convert_pair(Lowering *lowering)
{
    ptx_refuse(lowering, "this instruction is not supported");
}

void ptx_lower_pack_saturated(Lowering *lowering)
{
    ptx_refuse(lowering, "this instruction is not supported");
}

void ptx_lower_copy(Lowering *lowering)
{
    ptx_refuse(lowering, "this instruction is not supported");
}

void ptx_lower_zero(Lowering *lowering)
{
    ptx_refuse(lowering, "this instruction is not supported");
}
