"""Ways of writing PTX that must mean the same as a plainer one, and what declarations must come to."""

import re
import struct
import unittest

from translate import translate

MODERN = ".version 6.0 .target sm_60"
REGISTERS = ".reg .b64 %out, %d; .reg .b32 %r<4>; .reg .f32 %f; .reg .pred %p;"
INPUTS = "ld.param.u64 %out, [out]; ld.global.b32 %r0, [%out]; ld.global.f32 %f, [%out+4]; mov.b64 %d, 0;"
OUTPUTS = "st.global.b32 [%out], %r0; st.global.f32 [%out+4], %f; st.global.b64 [%out+8], %d;"


class Spellings(unittest.TestCase):
    def module(self, text):
        result = translate(text.encode(), "--mapping", "thread")
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return result.stdout

    def kernel(self, body, head=MODERN):
        start = "k { .param .u64 out;" if head.startswith(".version 1.3") else "k(.param .u64 out) {"
        return self.module(f"{head} .entry {start} {REGISTERS} {INPUTS} {body} {OUTPUTS} }}")

    def test_constants(self):
        values = {
            "1 + 2 * 3": 7,
            "(1 + 2) * 3": 9,
            "10 - 4 - 3": 3,
            "-7 / 2": -3,
            "-8 >> 1": -4,
            "-8U >> 60": 15,
            "1 << 4 | 3 & ~1": 18,
            "7 % 4 ^ !0": 2,
            "0x1F + 017 + 0b11": 49,
            "WARP_SZ": 32,
            "-1.5e1 / 2.": struct.unpack("<q", struct.pack("<d", -7.5))[0],
        }
        for expression, value in values.items():
            with self.subTest(expression):
                self.assertEqual(
                    self.kernel(f"mov.b64 %d, {expression};"), self.kernel(f"mov.b64 %d, {value};")
                )

    def test_same_meaning(self):
        pairs = {
            "add.f32.ftz.rz %f, %f, 0.5;": "add.rz.ftz.f32 %f, %f, 0f3F000000;",
            "mov .u32 %r0, %ctaid .y;": "mov.u32 %r0, %ctaid.y;",
            "ld.global.nc.L1::evict_last.b32 %r0, [%out+-8];": "ld.global.b32 %r0, [%out-8];",
            "{ .reg .b32 %r<1>; mov.b32 %r0, 1; mov.b32 %r1, 2; } mov.b32 %r0, %r1;": "mov.b32 %r0, 2;",
            ".reg .b32 %x1<99999999>; mov.b32 %x188888888, 2; mov.b32 %r0, %x188888888;": "mov.b32 %r0, 2;",
            ".reg .v2 .b32 v; mov.v2.b32 v, {1, 2}; mov.v2.b32 v, {v.y, v.x}; mov.b64 %d, v;": (
                "mov.b64 %d, 0x100000002;"
            ),
            "L: { bra L; mov.b32 %r0, 1; L: } mov.b32 %r0, 2;": "mov.b32 %r0, 2;",
            "T: .branchtargets A, B, C; brx.idx 1, T; A: exit; B: mov.b32 %r0, 2; C:": "mov.b32 %r0, 2;",
            "mov.b32 %r1, 5; mad.lo.s32 %r0, %r1 + 2, %r1 - 1, %r1;": "mov.b32 %r0, 33;",
            "sad.s32 %r0, -3, 4, 10;": "mov.b32 %r0, 17;",
            "mad24.lo.s32 %r0, 0x1FFFFFF, 3, 10;": "mov.b32 %r0, 7;",
            "mad24.hi.sat.s32 %r0, 0x10000, 2, 0x7FFFFFFE;": "mov.b32 %r0, 0x7FFFFFFF;",
            "prmt.b32 %r0, 0x11228344, 0x55667788, 0x7094;": "mov.b32 %r0, 0x5544FF88;",
            "mov.v4.u32 {%r1, %r0, %r2, %r3}, %ntid;": "mov.u32 %r0, %ntid.y;",
            "ld.global.b32 %r0, [%out+8].unified;": "ld.global.b32 %r0, [%out+8];",
            ".reg .b128 q; mov.b128 q, {1, 2, 3, 4}; mov.b128 {_, %d}, q;": "mov.b64 %d, 0x400000003;",
            "mov.v8.b32 {_, _, _, _, _, _, %r0, _}, {1, 2, 3, 4, 5, 6, 7, 8};": "mov.b32 %r0, 7;",
            # NVIDIA's compiler folds these two the same way: to subc, a clear flag is a borrow.
            "add.cc.u32 %r1, 1, 1; subc.u32 %r0, 10, 3;": "mov.b32 %r0, 6;",
            "sub.cc.u32 %r1, 1, 2; addc.u32 %r0, 10, 3;": "mov.b32 %r0, 13;",
            "cnot.b32 %r0, 0;": "mov.b32 %r0, 1;",
            "setp.lt.s32 _|%p, 2, 1; selp.b32 %r0, 5, 6, %p;": "mov.b32 %r0, 5;",
        }
        for spelling, plain in pairs.items():
            with self.subTest(spelling):
                self.assertEqual(self.kernel(spelling), self.kernel(plain))

    def test_classes_of_floats(self):
        samples = {"z": "80000000", "s": "007FFFFF", "n": "00800000", "i": "FF800000", "q": "7F800001"}
        classes = dict(finite="zsn", infinite="i", number="zsni", notanumber="q", normal="zn", subnormal="s")
        for name, members in classes.items():
            tests = "".join(
                f"testp.{name}.f32 %p, 0f{bits}; @%p or.b64 %d, %d, {1 << place};"
                for place, bits in enumerate(samples.values())
            )
            mask = sum(1 << place for place, sample in enumerate(samples) if sample in members)
            with self.subTest(name):
                self.assertEqual(self.kernel(tests), self.kernel(f"mov.b64 %d, {mask};"))

    def test_old_dialects(self):
        meanings = [
            (".version 1.3 .target sm_10", "div.f32 %f, 3.0, %f;", "div.approx.ftz.f32 %f, 3.0, %f;"),
            (".version 1.4 .target sm_13", "mad.f32 %f, %f, %f, %f;", "fma.rn.ftz.f32 %f, %f, %f, %f;"),
            (".version 2.1 .target sm_20", "mad.f32 %f, %f, %f, %f;", "fma.rn.f32 %f, %f, %f, %f;"),
            (".version 1.4 .target sm_13", "cvt.f64.f32 %d, %f;", "cvt.f64.f32 %d, %f;"),
            (".version 2.1 .target sm_13", "cvt.f64.f32 %d, %f;", "cvt.ftz.f64.f32 %d, %f;"),
        ]
        for head, old, modern in meanings:
            with self.subTest(f"{head}: {old}"):
                self.assertEqual(self.kernel(old, head), self.kernel(modern))

    def test_old_ways_to_name_memory(self):
        fetch = "tex.1d.v4.u32.s32 {%r0, %r1, %r2, %r3},"
        meanings = [
            (".global .u32 v[4];", "ld.global.u32 %r0, v[3];", None, "ld.global.u32 %r0, [v+12];"),
            (
                ".extern .const[2] .b32 v[], alias[];",
                "ld.const[2].b32 %r0, [alias+4];",
                ".const .align 16 .b32 v[16384];",
                "ld.const.b32 %r0, [v+4];",
            ),
            (".tex .u32 t;", f"{fetch} t, {{%r0, 1, 2, 3}};", ".global .texref t;", f"{fetch} [t, %r0];"),
        ]
        for old_declaration, old, declaration, modern in meanings:
            with self.subTest(old):
                self.assertEqual(
                    self.kernel(old, f"{MODERN} {old_declaration}"),
                    self.kernel(modern, f"{MODERN} {declaration or old_declaration}"),
                )

    def test_initial_values(self):
        values = {
            ".b8 v[] = {1, -1, 0x7F}": (3, struct.pack("<3b", 1, -1, 127)),
            ".s16 v[3][2] = {{1}, {-2, 3}}": (12, struct.pack("<4h", 1, 0, -2, 3)),
            ".v2 .f32 v[] = {{0.5, 0f40000000}, {-1e-1, 3.0}}": (16, struct.pack("<4f", 0.5, 2, -0.1, 3)),
            ".u8 v[] = {0xFF(0x1234), 0xFF00(0x1234)}": (2, struct.pack("<H", 0x1234)),
            ".f64 v = 0f3FC00000": (8, struct.pack("<d", 1.5)),
        }
        for declaration, (size, data) in values.items():
            with self.subTest(declaration):
                module = self.kernel("", f"{MODERN} .global {declaration};")
                self.assertIn(f"name=v space=global size={size} ", module)
                found = bytes.fromhex("".join(re.findall(r"//! data offset=0 hex=(\w+)", module)))
                self.assertEqual(found.rstrip(b"\0"), data.rstrip(b"\0"))

    def test_address_width_and_names(self):
        for bits in (32, 64):
            module = self.module(
                f""".version 1.4 .target sm_10
                .entry _Z4fillPi(.param .u{bits} __cudaparm__Z4fillPi_depth_map) {{
                    .reg .u{bits} a; ld.param.u{bits} a, [__cudaparm__Z4fillPi_depth_map];
                    st.global.u32 [a], 1; }}"""
            )
            for fact in (f"address_bits={bits}", "text=fill(int*)", "parameter name=depth_map "):
                self.assertIn(fact, module)


if __name__ == "__main__":
    unittest.main()
