"""Small kernels that several tests share."""

from translation import HERE, header

STANDALONE = (HERE / "standalone.ptx").read_text()

# It stores through a pointer that it loads, which needs the slabs.
INDIRECT = """
.entry indirect(.param .u64 table)
{
    .reg .b64 %d<2>;
    ld.param.u64 %d0, [table];
    ld.global.u64 %d1, [%d0];
    st.global.u32 [%d1], 1;
    ret;
}
"""

# A 32-bit module. `wide` holds its address in half of a parameter; `optional` says whether it got a buffer.
NARROW = (
    header(32)
    + """
.entry wide(.param .u64 out)
{
    .reg .b32 %r0;
    ld.param.u32 %r0, [out];
    st.global.u32 [%r0], 7;
    ret;
}
.entry optional(.param .u32 in, .param .u32 out)
{
    .reg .b32 %r<3>; .reg .pred %p;
    ld.param.u32 %r0, [in];
    ld.param.u32 %r1, [out];
    mov.u32 %r2, -1;
    setp.ne.u32 %p, %r0, 0;
    @%p ld.global.u32 %r2, [%r0];
    st.global.u32 [%r1], %r2;
    ret;
}
"""
)
