"""div.rn and sqrt.rn are correctly rounded on devices that do not offer it, with doubles and without."""

import unittest

import numpy as np
from plain_host import Program
from translation import header, translate

KERNEL = """
.entry rounded(.param .u64 first, .param .u64 second)
{
    .reg .b32 %r<4>; .reg .b64 %d<3>; .reg .f32 %f<4>;
    mov.u32 %r0, %tid.x;
    mov.u32 %r1, %ntid.x;
    mov.u32 %r2, %ctaid.x;
    mad.lo.s32 %r3, %r2, %r1, %r0;
    mul.wide.u32 %d0, %r3, 4;
    ld.param.u64 %d1, [first];
    ld.param.u64 %d2, [second];
    add.s64 %d1, %d1, %d0;
    add.s64 %d2, %d2, %d0;
    ld.global.f32 %f0, [%d1];
    ld.global.f32 %f1, [%d2];
    div.rn.f32 %f2, %f0, %f1;
    sqrt.rn.f32 %f3, %f0;
    st.global.f32 [%d1], %f2;
    st.global.f32 [%d2], %f3;
    ret;
}
"""
BLOCK = 64
BLOCK_OPTIONS = f"-D PTX2CL_BLOCK_FORM -D PTX2CL_KERNEL=0 -D BLOCK_X={BLOCK} -D BLOCK_Y=1 -D BLOCK_Z=1"


def operands():
    """Edge values against each other, random bits, subnormals, and subnormal quotients that tie."""
    exponents = np.array([0, 1, 2, 23, 24, 25, 103, 126, 127, 128, 150, 151, 253, 254, 255], np.uint32) << 23
    edges = np.add.outer(exponents, np.array([0, 1, 2, 3, 0x3504F3, 0x400000, 0x7FFFFE, 0x7FFFFF], np.uint32))
    edges = np.concatenate([edges.ravel(), edges.ravel() | np.uint32(1 << 31)])
    random = np.random.default_rng(1)

    def bits(low, high):
        return random.integers(low, high, 1 << 16, dtype=np.uint32)

    pairs = [
        (np.repeat(edges, edges.size), np.tile(edges, edges.size)),
        (bits(0, 1 << 32), bits(0, 1 << 32)),
        (bits(0, 1 << 23) >> bits(0, 23), bits(0, 1 << 23) >> bits(0, 23)),
        (bits(0, 1 << 25), bits(120 << 23, 155 << 23)),
        (bits(0, 1 << 25), bits(127, 135) << 23),
    ]
    return [np.concatenate(column).view(np.float32) for column in zip(*pairs, strict=True)]


def canonical_bits(numbers):
    return np.where(np.isnan(numbers), np.float32("nan"), numbers).view(np.uint32)


class Rounding(unittest.TestCase):
    def check(self, opening):
        module = "#undef PTX2CL_ROUNDED_DIVIDE_SQRT\n" + opening + translate(header() + KERNEL)
        a, b = operands()
        with np.errstate(all="ignore"):
            expected = a / b, np.sqrt(a)
        for form in "thread", "block":
            with self.subTest(form):
                results = a.copy(), b.copy()
                arguments = results[0], np.int64(0), results[1], np.int64(0)
                if form == "thread":
                    Program(module).run("rounded", a.size, BLOCK, *arguments)
                else:
                    blocks = a.size // BLOCK
                    program = Program(module, BLOCK_OPTIONS)
                    program.run("rounded_block", blocks, 1, *arguments, np.int32(blocks), np.uint32(1))
                for result, wanted in zip(results, expected, strict=True):
                    np.testing.assert_array_equal(canonical_bits(result), canonical_bits(wanted))

    def test_through_doubles(self):
        self.check("")

    def test_in_integers(self):
        self.check("#undef cl_khr_fp64\n#define double no_doubles_here\n")


if __name__ == "__main__":
    unittest.main()
