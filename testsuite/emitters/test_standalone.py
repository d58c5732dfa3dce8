"""--standalone kernels run in a host that knows nothing of ptx2cl."""

import json
import mmap
import struct
import unittest

import numpy as np
from kernels import NARROW, STANDALONE
from plain_host import InPlace, Local, Program
from translation import translate

TEXTURED = """.version 6.0
.target sm_60
.address_size 64
.global .texref row;
.entry blend(.param .u64 out)
{
    .reg .u64 %out;
    .reg .u32 %t;
    .reg .f32 %x, %f<4>;
    ld.param.u64 %out, [out];
    mov.u32 %t, %tid.x;
    mad.wide.u32 %out, %t, 4, %out;
    cvt.rn.f32.u32 %x, %t;
    tex.1d.v4.f32.f32 {%f0, %f1, %f2, %f3}, [row, {%x}];
    st.global.f32 [%out], %f0;
}
"""


class Standalone(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.program = Program(translate(STANDALONE, "--standalone"))
        cls.narrow = Program(translate(NARROW, "--standalone"))

    def test_scalars(self):
        out = np.zeros(32, np.float32)
        scalars = np.uint16(65000), np.float32(0.5), np.uint32(99), np.int64(-70000)
        self.program.run("scalars", 32, 32, np.int8(-3), out, *scalars)
        np.testing.assert_array_equal(out, np.arange(32) * 0.5 + (-3 + 65000 - 70000))

    def test_struct_with_pointer_fields(self):
        source, out = np.arange(32, dtype=np.int32) ** 2, np.zeros(32, np.int32)
        self.program.run(
            "fields", 32, 32, np.int32(1000), struct.pack("<i4xQh6xQ", 17, 0, -5, 0), source, out
        )
        np.testing.assert_array_equal(out, source * -5 + 1017)

    def test_symbol_and_dynamic_shared_memory(self):
        (symbol,) = json.loads(translate(STANDALONE, "--emit", "json"))["symbols"]
        weights = np.frombuffer(
            bytes.fromhex(symbol["initial"]).ljust(symbol["size"], b"\0"), np.float32
        ).copy()
        data = np.arange(96, dtype=np.float32)
        expected = data.reshape(2, 48)[:, ::-1] * np.tile([0.5, 2, -3, 4], 12)
        self.program.run("reverse", 96, 48, data, weights, Local(48 * 4))
        np.testing.assert_array_equal(data, expected.ravel())

    def test_texture_reference(self):
        program, out = Program(translate(TEXTURED, "--standalone")), np.zeros(4, np.float32)
        filtered_floats = struct.pack("<4I", 3, 0, 12, 2 << 2 | 1 << 4 | 1 << 7)
        program.run("blend", 4, 4, out, np.float32([2, 4, 10]), filtered_floats)
        np.testing.assert_array_equal(out, [2, 3, 7, 10])

    def test_indexed_parameter(self):
        out, table = np.zeros(8, np.int32), struct.pack("<4i", 5, 6, 7, 8)
        self.program.run("lookup", 8, 8, out, table, np.frombuffer(bytes(8) + table, np.uint8).copy())
        np.testing.assert_array_equal(out, [5, 6, 7, 8] * 2)

    def test_address_in_half_of_a_parameter(self):
        out = np.zeros(1, np.int32)
        self.narrow.run("wide", 1, 1, np.uint64(0), out)
        self.assertEqual(out[0], 7)

    def test_only_a_null_buffer_is_null_in_32_bits(self):
        # A CPU device uses this memory where it lies: at an address whose low 32 bits are zeros.
        no_reserve = getattr(mmap, "MAP_NORESERVE", 0x4000)
        space = np.frombuffer(mmap.mmap(-1, 2**32 + 4096, mmap.MAP_PRIVATE | no_reserve), np.uint8)
        source = space[-space.ctypes.data % 2**32 :][:4096].view(np.int32)
        source[0] = 42
        for argument, expected in (InPlace(source), 42), (None, -1):
            out = np.zeros(1, np.int32)
            self.narrow.run("optional", 1, 1, argument, out)
            self.assertEqual(out[0], expected)


if __name__ == "__main__":
    unittest.main()
