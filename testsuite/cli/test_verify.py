"""ptx2cl verify. A kernel with a race lets each test choose what the device and the interpreter leave behind:
the interpreter runs a warp in step, and a CPU's thread form runs one thread after another."""

import os
import unittest

import numpy as np

from harness import ONE_THREAD, CommandTest

RACE = (
    "verify solver.ptx race --grid 1 --block 32 --mapping thread --buffer sum=zeros:4"
    " --buffer one=one.bin --buffer other=other.bin @sum @out @one @other"
)


class Verify(CommandTest):
    def report(self, device, reference, options="", dtype=np.float32, is_raw=False):
        """The lines about `out`, whose first elements end up as given."""
        for name, values in (("one", device), ("other", reference)):
            self.write(f"{name}.bin", np.array(values, dtype).tobytes().ljust(128, b"\0"))
        np.save(self.folder / "out.npy", np.zeros(128, np.uint8).view(dtype))
        text = self.ptx2cl(f"{RACE} --buffer out={'zeros:128' if is_raw else 'out.npy'} {options}", 1).stdout
        self.assertIn("sum: 1 of 1 32-bit words differ", text)
        self.assertIn("one: same\nother: same\n", text)
        return [
            " ".join(line.split()) for line in text[text.index("out:") : text.index("total:")].splitlines()
        ]

    def test_agreement_includes_addresses_and_writable_variables(self):
        result = self.ptx2cl(f"verify solver.ptx point {ONE_THREAD} --buffer x=zeros:16 --save x=x.bin @x")
        self.assertEqual(result.stdout, "x: same\ntotal: same\na::steps: same\nb::steps: same\n")
        self.assertTrue(np.frombuffer(self.read("x.bin"), np.uint64).all())

    def test_pointers_to_functions_and_variables_of_one_name(self):
        text = self.read("pair.ptx").decode()
        text += ".func f() { .global .u32 n = 1; ret; } .func g() { .global .u64 n = 2; ret; }"
        text += ".global .u64 table[2] = {g, f};"
        result = self.ptx2cl(f"verify - put_int {ONE_THREAD} --buffer x=zeros:4 @x 1", input=text)
        self.assertEqual(result.stdout, "x: same\nn: same\ntable: same\n")

    def test_variables_and_textures_reach_both(self):
        np.save(self.folder / "x.npy", np.arange(1, 5, dtype=np.float32))
        words = f"{ONE_THREAD} --buffer x=x.npy --buffer out=zeros:8"
        self.ptx2cl(
            f"verify solver.ptx weigh {words} --symbol 'source={{@x,i32:2}}' --symbol weights=f64:1.1"
        )
        self.ptx2cl(f"verify solver.ptx sample {words} --texture depth=x,size=2x2 @out 1.5 1.5")
        self.ptx2cl(f"verify solver.ptx fetch {words} --texture t=x,format=s32 @out '{{i32:1,@t}}'")

    def test_the_first_and_the_largest_difference(self):
        self.assertEqual(
            self.report([1, 2, np.nan, 8, 5], [1, 2.5, -np.nan, 10, 4], "--save out=saved.npy"),
            [
                "out: 3 of 32 elements differ",
                "first: [1] device 2, reference 2.5, difference 0.5, relative 0.2",
                "largest: [3] device 8, reference 10, difference 2, relative 0.2",
            ],
        )
        self.assertEqual(np.load(self.folder / "saved.npy")[3], 8)

    def test_tolerances(self):
        device, reference = [100, 1e-9, 0.0, np.inf, np.nan], [101, -1e-9, -0.0, 1e38, 1]
        for options, count in {
            "": 5,
            "--tolerance 0.01": 3,
            "--tolerance 0.01 --absolute-tolerance 1e-8": 2,
        }.items():
            self.assertEqual(
                self.report(device, reference, options)[0], f"out: {count} of 32 elements differ"
            )

    def test_types(self):
        for dtype, device, reference, shown in (
            (np.float64, 0.5, 0.5 + 2**-53, "device 0.5, reference 0.50000000000000011"),
            (np.float16, 2**-24, -1.5, "device 5.96046448e-08, reference -1.5"),
            (np.int8, -128, 127, "device -128, reference 127"),
            (np.uint64, 2**64 - 1, 2**64 - 2, f"device {2**64 - 1}, reference {2**64 - 2}"),
        ):
            self.assertIn(f"[1] {shown}", self.report([0, device], [0, reference], dtype=dtype)[1])
        self.assertIn("[1] device 1, reference 2", self.report([1], [2], "--type out=bf16", is_raw=True)[1])

    def test_no_rule_for_floats_excuses_integers(self):
        options = "--tolerance 0.5 --absolute-tolerance 0.5"
        self.assertIn("2 of 32", self.report([-1, 1000], [-2, 1001], options, np.int32)[0])
        lines = self.report([-1, 1000], [-2, 1001], options, np.int32, is_raw=True)
        self.assertEqual(lines[0], "out: 2 of 32 32-bit words differ")
        self.assertRegex(lines[1], r"device -?nan \(integer -1\), reference -?nan \(integer -2\)")

    def test_a_tolerance_decides_the_status(self):
        # The racing sum is the bits of 1.0 plus 32 on the device, and plus 1 in the interpreter.
        np.save(self.folder / "sum.npy", np.float32([1]))
        words = (
            RACE.replace("zeros:4", "sum.npy")
            .replace("one.bin", "zeros:128")
            .replace("other.bin", "zeros:128")
        )
        self.ptx2cl(f"{words} --buffer out=zeros:128 --tolerance 3e-6", 1)
        result = self.ptx2cl(f"{words} --buffer out=zeros:128 --tolerance 4e-6")
        self.assertIn("sum: same within the tolerance", result.stdout)

    def test_failures(self):
        words = f"{ONE_THREAD} --buffer x=zeros:4 --save x=x.bin"
        self.fails(f"verify module.cl increment {words} @x", 1, "runs PTX")
        self.fails(f"verify pair.ptx put_int {words} @x+4 1", 1, "pair.ptx:13:")
        self.fails(f"verify pair.ptx put_int {words} --type x=f64 @x 1", 1, "no whole number of f64")
        self.fails(f"verify pair.ptx put_int {words} --type y=f32 @x 1", 1, "is called 'y'")


os.environ["PTX2CL_DEVICE"] = "cpu"
unittest.main()
