/* Textures and surfaces. */
#include "frontend/ptx/lower/lower.h"

void ptx_lower_texture_fetch(Lowering *lowering)
{
    ptx_refuse(lowering, "textures and surfaces are not supported");
}

void ptx_lower_texture_gather(Lowering *lowering)
{
    ptx_refuse(lowering, "textures and surfaces are not supported");
}

void ptx_lower_texture_query(Lowering *lowering)
{
    ptx_refuse(lowering, "textures and surfaces are not supported");
}

void ptx_lower_surface_load(Lowering *lowering)
{
    ptx_refuse(lowering, "textures and surfaces are not supported");
}

void ptx_lower_surface_store(Lowering *lowering)
{
    ptx_refuse(lowering, "textures and surfaces are not supported");
}

void ptx_lower_surface_reduce(Lowering *lowering)
{
    ptx_refuse(lowering, "textures and surfaces are not supported");
}
