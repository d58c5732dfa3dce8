"""The ARGs of ptx2cl run. A kernel echoes its parameters, and Python's struct says what they should be."""

import math
import shlex
import struct
import unittest

from harness import ONE_THREAD, CommandTest

PARAMETERS = {
    "out": "@out",
    "byte": "0",
    "count": "0",
    "wide": "0",
    "single": "0",
    "untyped": "u32:0",
    "real": "0",
    "link": "0",
    "box": "{u64:0,u64:0,u64:0}",
}
LAYOUTS = {"byte": 0, "count": 4, "wide": 8, "single": 16, "untyped": 20, "real": 24, "link": 32, "box": 40}

MISTAKES = [
    ("byte", "256", "from -128 to 255"),
    ("byte", "-129", "from -128 to 255"),
    ("byte", "i8:128", "from -128 to 127"),
    ("byte", "u8:-1", "from 0 to 255"),
    ("count", "1.5", "not an integer"),
    ("count", "i32:", "not an integer"),
    ("count", "i32:12abc", "not an integer"),
    ("count", "i32:0x", "not an integer"),
    ("count", "i64:1", "it takes 4 bytes, and 'i64:1' has 8"),
    ("count", "f32:1", "is a floating-point number"),
    ("count", "@out", "it takes 4 bytes"),
    ("count", "int:1", "expected a number"),
    ("count", "", "expected a number"),
    ("wide", "18446744073709551616", "not an integer"),
    ("single", "1e39", "range of f32"),
    ("single", "1e-50", "range of f32"),
    ("single", "i32:1", "is not a floating-point number"),
    ("single", "f32:1,5", "unexpected ',5'"),
    ("untyped", "1", "write one"),
    ("link", "4096", "expected @BUFFER"),
    ("link", "@absent", "no --buffer is called 'absent'"),
    ("link", "@out+99999999", "out has 64 bytes"),
    ("link", "@out+", "the offset must be"),
    ("box", "7", "a struct is written"),
    ("box", "{u64:0,u64:0}", "it takes 24 bytes"),
    ("box", "{u64:0,0,u64:0}", "needs a type"),
    ("box", "{u64:0,u64:0,u64:0", "expected ',' or '}'"),
    ("box", "{u64:0,u64:0,u64:0}}", "unexpected '}'"),
    ("box", "{" * 50000, "nested"),
]


def command(**changes):
    words = shlex.join({**PARAMETERS, **changes}.values())
    return f"run module.cl scalars {ONE_THREAD} --buffer out=zeros:64 --save out=out.bin {words}"


class Arguments(CommandTest):
    def echo(self, **changes):
        self.ptx2cl(command(**changes))
        return self.read("out.bin")

    def check(self, **cases):
        echoed = self.echo(**{name: word for name, (word, *_) in cases.items()})
        for name, (word, layout, *values) in cases.items():
            expected = struct.pack("<" + layout, *values)
            self.assertEqual(echoed[LAYOUTS[name] :][: len(expected)], expected, word)

    def test_bare_numbers(self):
        self.check(
            byte=("255", "B", 255),
            count=("-010", "i", -10),
            wide=("-9223372036854775808", "q", -(2**63)),
            single=("-inf", "f", -math.inf),
            real=("-.1", "d", -0.1),
        )

    def test_typed_numbers(self):
        self.check(
            byte=("i8:-128", "b", -128),
            count=("u32:0xFFFFFFFE", "I", 2**32 - 2),
            wide=("u64:18446744073709551615", "Q", 2**64 - 1),
            # Just above a tie between two floats, which a double cannot tell from the tie.
            single=("f32:16777217.0000000001", "f", 16777218),
            untyped=("f32:1e-45", "I", 1),
            real=("f64:-0", "d", -0.0),
            box=("{ u8:1, {i16:-2,u8:3}, u8:4,f64:0.5,i8:6 }", "BxhBxBxdb7x", 1, -2, 3, 4, 0.5, 6),
        )

    def test_pointers(self):
        echoed = self.echo(wide="@out", link="@out+64", box="{u8:1,@out+-8,u64:0}")
        start, end, biased = (struct.unpack_from("<Q", echoed, offset)[0] for offset in (8, 32, 48))
        self.assertEqual((end - start, biased - start), (64, -8))

    def test_pointers_of_a_32_bit_module(self):
        text = self.read("module.cl").replace(b"address_bits=64", b"address_bits=32")
        for offset in (b"0", b"40"):
            text = text.replace(b"pointer offset=%s size=8" % offset, b"pointer offset=%s size=4" % offset)
        self.write("module.cl", text)
        echoed = self.echo(count="@out", link="@out+4", box="{u8:1,@out+8,u32:7,u32:0,u64:0}")
        start, link, field, after = (struct.unpack_from("<I", echoed, at)[0] for at in (4, 32, 44, 48))
        self.assertEqual((link - start, field - start, after), (4, 8, 7))

    def test_mistakes_name_the_parameter(self):
        for name, word, phrase in MISTAKES:
            with self.subTest(word[:40]):
                number = list(PARAMETERS).index(name) + 1
                self.fails(command(**{name: word}), 1, f"parameter {number} ({name}, ", phrase)

    def test_one_run_reports_every_mistake(self):
        self.fails(command(byte="x", real="y"), 1, "(byte, ", "(real, ")

    def test_wrong_count(self):
        self.fails(f"run module.cl scalars {ONE_THREAD} 0 1", 1, "takes 9 arguments, not 2", "(count, ")
        self.fails(command() + " u64:0", 1, "not 10", "in quotes")


unittest.main()
