"""A file as people save it gives the same module as a clean one, or a message that names the cause."""

import random
import re
import unittest

from translate import translate

CLEAN = b""".version 1.4
.target sm_13
// COMMENT
.file 1 "PATH"
.const .f32 weights[2][2] = {{0.5, 1.5}, {2.5}};
.func (.reg .f32 %y) halve(.reg .f32 %x) { mul.f32 %y, %x, 0f3F000000; ret; }
.entry scale(.param .u32 __cudaparm_scale_values)
{
    .reg .u32 %r<3>;
    .reg .f32 %f<2>;
    .reg .pred %p;
    .loc 1 3 0
    ld.param.u32 %r0, [__cudaparm_scale_values];
    cvt.u32.u16 %r1, %tid.x;
    setp.ne.u32 %p, %r1, 0;
    @%p bra $done;
    ld.const.v2.f32 {%f0, _}, [weights+(2*4)];
    call (%f1), halve, (%f0);
    st.global.f32 [%r0+0], %f1;
$done:
    exit;
}
"""


class Files(unittest.TestCase):
    def test_same_result(self):
        clean = translate(CLEAN)
        self.assertEqual((clean.returncode, clean.stderr), (0, ""))
        self.assertIn("name=scale", clean.stdout)
        variants = {
            "CRLF": CLEAN.replace(b"\n", b"\r\n"),
            "CR": CLEAN.replace(b"\n", b"\r"),
            "byte-order mark": b"\xef\xbb\xbf" + CLEAN,
            "Latin-1": CLEAN.replace(b"COMMENT", b"ca\xf1\xf3n").replace(b"PATH", b"m\xe9t\xe9o.cu"),
            "backslashes": CLEAN.replace(b"PATH", b"C:\\new\\"),
            "debug lines": CLEAN.replace(b"// COMMENT", b'@@DWARF .section .debug_info, "",@progbits'),
            "trailing NULs": CLEAN + b"\0\0\0",
            "a NUL, then a newline": CLEAN + b"\0\r\n",
            "no final newline": CLEAN.rstrip(),
            "final comment": CLEAN + b"// the end",
        }
        for name, text in variants.items():
            with self.subTest(name):
                result = translate(text)
                self.assertEqual((result.stderr, result.stdout), ("", clean.stdout))

    def test_named_cause(self):
        body = b".version 6.0\n.target sm_60\n.entry k() { .reg .b32 r; %s }"
        causes = [(CLEAN.decode().encode(form), "UTF-16") for form in ("utf-16", "utf-16-le", "utf-16-be")]
        causes += [
            (b"", "empty"),
            (b" \r\n// nothing\n", "empty"),
            (b"\x01\x02\x03\0\0\0\x04", "binary"),
            (CLEAN + CLEAN, "second .version"),
            (CLEAN.replace(b"exit;", b"\0exit;"), "byte 0x00"),
            (body % (b"{" * 100_000), "nest more than"),
            (body % (b"mov.b32 r, " + b"(" * 100_000 + b";"), "nests more than"),
        ]
        for text, cause in causes:
            with self.subTest(cause):
                result = translate(text)
                self.assertEqual(result.returncode, 1)
                self.assertIn(cause, result.stderr)

    def test_truncated_kernel_is_an_error(self):
        for length in range(CLEAN.index(b".entry") + 1, CLEAN.rindex(b"}"), 3):
            with self.subTest(length):
                result = translate(CLEAN[:length])
                self.assertEqual(result.returncode, 1)
                self.assertRegex(result.stderr, r"^input\.ptx:\d+:\d+: error: ")

    def test_mutations_never_crash(self):
        generator = random.Random(1)
        tokens = re.findall(rb"[\w%$]+|.", CLEAN, re.DOTALL)
        for _ in range(300):
            mutant = list(tokens)
            mutant[generator.randrange(len(mutant))] = generator.choice([b"", *tokens])
            result = translate(b"".join(mutant))
            with self.subTest(b"".join(mutant)):
                self.assertEqual(result.returncode, 1 if "error: " in result.stderr else 0)
                self.assertNotRegex(result.stderr, "internal error|Sanitizer|runtime error")


if __name__ == "__main__":
    unittest.main()
