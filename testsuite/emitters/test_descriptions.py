"""What --emit json and the launch facts say about a kernel."""

import json
import unittest

from kernels import INDIRECT, NARROW, STANDALONE
from translation import attempt, facts, header, translate

# 64 bytes of local memory, and one value that outlives the barrier.
KEEPING = """
.entry keeping(.param .u64 out)
{
    .local .align 4 .b8 scratch[64];
    .reg .b32 %r<3>; .reg .b64 %d<4>;
    mov.u32 %r0, %tid.x;
    mul.wide.u32 %d0, %r0, 4;
    ld.param.u64 %d1, [out];
    add.s64 %d1, %d1, %d0;
    ld.global.u32 %r1, [%d1];
    mov.u64 %d2, scratch;
    add.s64 %d3, %d2, %d0;
    st.local.u32 [%d3], %r0;
    bar.sync 0;
    ld.local.u32 %r2, [scratch+8];
    add.s32 %r2, %r2, %r1;
    st.global.u32 [%d1], %r2;
    ret;
}
"""


class Json(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.module = json.loads(translate(STANDALONE + INDIRECT, "--emit", "json"))
        cls.kernels = {kernel["name"]: kernel for kernel in cls.module["kernels"]}

    def arguments(self, kernel):
        """The values of each argument's keys, but for its name and type."""
        arguments = self.kernels[kernel]["arguments"]
        return [
            {key: value for key, value in each.items() if key not in ("name", "type")} for each in arguments
        ]

    def test_module(self):
        self.assertEqual(self.module["address_bits"], 64)
        self.assertEqual(
            self.module["symbols"],
            [{"name": "weights", "size": 16, "initial": "0000003f00000040000040c000008040"}],
        )

    def test_kernel(self):
        kernel = self.kernels["scalars"]
        self.assertEqual(
            {key: value for key, value in kernel.items() if key != "arguments"},
            {"name": "scalars", "signature": "scalars", "function": "scalars", "shared_bytes": 0}
            | {"needs_fp64": False, "needs_int64_atomics": False},
        )
        self.assertEqual(
            [(each["name"], each["kind"], each["offset"], each["size"]) for each in kernel["arguments"]],
            [("tiny", "value", 0, 1), ("out", "buffer", 8, 8), ("small", "value", 16, 2)]
            + [("factor", "value", 20, 4), ("unused", "value", 24, 4), ("big", "value", 32, 8)],
        )
        self.assertEqual(kernel["arguments"][1]["type"], "global float *")

    def test_further_arguments(self):
        self.assertEqual(
            self.arguments("fields")[1:],
            [{"kind": "struct", "offset": 8, "size": 32}]
            + [{"kind": "field", "parameter": 1, "field_offset": offset} for offset in (8, 24)],
        )
        self.assertEqual(
            self.arguments("reverse")[1:],
            [{"kind": "symbol", "symbol": "weights"}, {"kind": "dynamic_shared"}],
        )
        self.assertEqual(self.arguments("lookup")[2:], [{"kind": "parameters"}])

    def test_kernel_that_needs_the_slabs(self):
        self.assertEqual(set(self.kernels["indirect"]), {"name", "signature", "refused"})
        result = attempt(header() + INDIRECT, "--standalone")
        self.assertEqual((result.returncode, result.stdout), (1, ""))
        self.assertRegex(result.stderr, r"input.ptx:10:\d+: .*cannot be traced")

    def test_no_kernels(self):
        self.assertEqual(json.loads(translate(header(), "--emit", "json"))["kernels"], [])


class AddressesAsNumbers(unittest.TestCase):
    """A host cannot know where a buffer lies, so a standalone kernel's results must not depend on that."""

    KERNEL = """
    .entry fill(.param .u64 begin, .param .u64 other)
    {{
        .reg .b64 %begin, %other, %at, %d; .reg .pred %p;
        ld.param.u64 %begin, [begin];
        ld.param.u64 %other, [other];
        mov.u64 %at, %begin;
    $again:
        st.global.u32 [%at], 1;
        add.s64 %at, %at, 4;
        {}
        @%p bra $again;
        ret;
    }}
    """

    def test_refused(self):
        for lines in (
            "setp.lt.u64 %p, %at, %other;",
            "sub.s64 %d, %other, %at; setp.gt.s64 %p, %d, 0;",
            "sub.s64 %d, %at, %other; setp.ne.s64 %p, %d, 0;",
            "st.global.u64 [%other], %at; setp.ne.u64 %p, %other, %other;",
        ):
            with self.subTest(lines):
                result = attempt(header() + self.KERNEL.format(lines), "--standalone")
                self.assertEqual(result.returncode, 1)
                self.assertIn("depends on a buffer's address", result.stderr)

    def test_taken(self):
        for lines in (
            "add.s64 %d, %begin, %other; setp.lt.u64 %p, %at, %d;",
            "sub.s64 %d, %at, %begin; setp.lt.u64 %p, %d, %other;",
            "and.b64 %d, %at, 15; setp.ne.u64 %p, %d, 8;",
        ):
            with self.subTest(lines):
                self.assertIn(
                    "kernel void fill", translate(header() + self.KERNEL.format(lines), "--standalone")
                )


class Facts(unittest.TestCase):
    def test_kept_bytes_are_apart_from_local_memory(self):
        self.assertIn("memory shared=0 local=64 kept=4", facts(translate(header() + KEEPING)))
        self.assertIn("memory shared=0 local=64", facts(translate(header() + KEEPING, "--mapping", "thread")))

    def test_parameter_wider_than_an_address_is_no_pointer(self):
        found = facts(translate(NARROW, "--kernel", "wide"))
        self.assertIn("parameter name=out type=int offset=0 size=8", found)
        self.assertIn("argument kind=buffer offset=0 scale=4", found)


if __name__ == "__main__":
    unittest.main()
