// A module written by hand, so that `ptx2cl run` is tested apart from the compiler.

// Copies the 64 bytes of parameters that follow `out`.
kernel void echo(global uchar *out, long at, global uchar *parameters, long start)
{
    for (int i = 0; i < 64; i++)
        out[at + i] = parameters[start + 8 + i];
}

kernel void increment(global int *x, long at)
{
    x[at / 4 + get_global_id(0)] += 1;
}

//! module version=1 address_bits=64
//! kernel name=scalars
//! parameter name=out type=pointer offset=0 size=8
//! parameter name=byte type=int offset=8 size=1
//! parameter name=count type=int offset=12 size=4
//! parameter name=wide type=int offset=16 size=8
//! parameter name=single type=float offset=24 size=4
//! parameter name=untyped type=bits offset=28 size=4
//! parameter name=real type=float offset=32 size=8
//! parameter name=link type=pointer offset=40 size=8
//! parameter name=box type=struct offset=48 size=24
//! argument kind=buffer offset=0 scale=1
//! argument kind=parameters scale=1
//! thread function=echo
//! kernel name=_Z9incrementPi
//! signature text=increment(int*)
//! parameter name=x type=pointer offset=0 size=8
//! argument kind=buffer offset=0 scale=4
//! thread function=increment
//! refused form=block text=increment.ptx:12: a barrier that some warps skip
//! end
