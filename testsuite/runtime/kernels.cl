// A module written by hand to docs/module-format.md, so that the runtime is tested apart from the compiler.

#define POINTER(name) global uchar *name##_slab, long name##_offset
#define AS(Type, name) ((global Type *)(name##_slab + name##_offset))

#ifndef PTX2CL_SLABS
#define PTX2CL_SLABS 0
#endif
#ifndef DYNAMIC_SHARED_BYTES
#define DYNAMIC_SHARED_BYTES 0
#endif

#if PTX2CL_KERNEL == 0
kernel void scale(POINTER(x), int n, float factor)
{
    int i = get_global_id(0);
    if (i < n)
        AS(float, x)[i] *= factor;
}

#ifdef PTX2CL_BLOCK_FORM
kernel void scale_block(POINTER(x), int n, float factor, uint grid_x, uint blocks)
{
    uint first = get_global_id(0) * blocks;
    for (int i = first * BLOCK_X; i < min(first + blocks, grid_x) * BLOCK_X && i < n; i++)
        AS(float, x)[i] *= factor;
}
#endif
#endif

// Each block adds to its own place: its number of threads, and in the block form 10000 times the size of its
// dynamic shared memory. The thread form counts through its dynamic shared memory.
#if PTX2CL_KERNEL == 1
kernel void visit(POINTER(out), local int *shared)
{
    bool is_first = get_local_id(0) + get_local_id(1) + get_local_id(2) == 0;
    if (is_first)
        *shared = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(shared);
    barrier(CLK_LOCAL_MEM_FENCE);
    size_t row = get_group_id(2) * get_num_groups(1) + get_group_id(1);
    if (is_first)
        AS(int, out)[row * get_num_groups(0) + get_group_id(0)] += *shared;
}

#ifdef PTX2CL_BLOCK_FORM
kernel void visit_block(POINTER(out), uint grid_x, uint blocks)
{
    size_t row = get_global_id(2) * get_global_size(1) + get_global_id(1);
    uint first = get_global_id(0) * blocks;
    for (uint x = first; x < min(first + blocks, grid_x); x++)
        AS(int, out)[row * grid_x + x] += BLOCK_X * BLOCK_Y * BLOCK_Z + 10000 * DYNAMIC_SHARED_BYTES;
}
#endif
#endif

// Takes an argument of every kind. `list` is a struct of an index and the address of an int.
#if PTX2CL_KERNEL == 2
#define FOUR(p) global uchar *p##0, global uchar *p##1, global uchar *p##2, global uchar *p##3
#define LIST(p) p##0, p##1, p##2, p##3
kernel void gather(POINTER(out), POINTER(field), POINTER(weights), ulong weights_address, POINTER(parameters),
                   ulong parameters_address, FOUR(a), FOUR(b), FOUR(c), FOUR(d), ulong16 starts)
{
    global uchar *slabs[16] = {LIST(a), LIST(b), LIST(c), LIST(d)};
    ulong start[16];
    vstore16(starts, 0, start);
    long index = AS(int, parameters)[2];
    ulong addresses[3] = {AS(ulong, parameters)[2] + 4 * index, weights_address + 4, parameters_address + 8};
    for (int i = 0; i < 3; i++) {
        int slab = 0;
        while (slab + 1 < PTX2CL_SLABS && start[slab + 1] <= addresses[i])
            slab++;
        AS(int, out)[i] = *(global int *)(slabs[slab] + (addresses[i] - start[slab]));
    }
    AS(int, out)[3] = AS(int, field)[index];
    AS(int, out)[4] = AS(int, weights)[0];
    AS(int, out)[5] = PTX2CL_SLABS;
}
#endif

// Multiplies a subnormal, and tells whether the runtime promises that the device flushes it.
#if PTX2CL_KERNEL == 3
kernel void flush(POINTER(x))
{
    AS(float, x)[0] *= AS(float, x)[1];
#ifdef PTX2CL_DEVICE_FLUSHES
    AS(float, x)[1] = 1;
#else
    AS(float, x)[1] = 0;
#endif
}
#endif

//! module version=1 address_bits=64
//! symbol name=weights space=constant size=16 align=4096
//! data offset=0 hex=0B000000
//! data offset=4 hex=fe010000
//! kernel name=_Z5scalePfif
//! signature text=scale(float*, int, float)
//! parameter name=x type=pointer offset=0 size=8
//! parameter name=n type=int offset=8 size=4
//! parameter name=factor type=float offset=12 size=4
//! argument kind=buffer offset=0 scale=4
//! argument kind=value offset=8 size=4
//! argument kind=value offset=12 size=4
//! thread function=scale
//! block function=scale_block
//! kernel name=visit
//! parameter name=out type=pointer offset=0 size=8
//! argument kind=buffer offset=0 scale=4
//! memory dynamic_shared=1
//! thread function=visit max_block=16,16,2
//! refused form=thread text=visit.ptx:7: a tile has 16 columns
//! block function=visit_block
//! kernel name=gather
//! parameter name=out type=pointer offset=0 size=8
//! parameter name=list type=struct offset=8 size=16
//! argument kind=buffer offset=0 scale=4
//! argument kind=buffer offset=16 scale=4
//! argument kind=symbol name=weights scale=4
//! argument kind=symbol_address name=weights
//! argument kind=parameters scale=4
//! argument kind=parameters_address
//! argument kind=slabs
//! thread function=gather
//! refused form=block text=gather.ptx:3: it has no block form
//! kernel name=flush
//! parameter name=x type=pointer offset=0 size=8
//! argument kind=buffer offset=0 scale=4
//! flushes
//! thread function=flush
//! end
