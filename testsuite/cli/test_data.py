"""--symbol and --texture, on the device that PTX2CL_DEVICE names, which may be the reference interpreter."""

import struct
import unittest

import numpy as np

from harness import ONE_THREAD, CommandTest

WEIGH = f"run solver.ptx weigh {ONE_THREAD} --buffer x=x.npy --symbol 'source={{@x+4,i32:2}}'"
OUT = f"{ONE_THREAD} --buffer out=zeros:8 --save out=out.bin --buffer x=x.npy"
SAMPLE = f"run solver.ptx sample {OUT} @out"
FETCH = f"run solver.ptx fetch {OUT} @out"


class Symbols(CommandTest):
    def setUp(self):
        super().setUp()
        np.save(self.folder / "x.npy", np.float32([1, 2, 3, 5]))
        np.save(self.folder / "weights.npy", np.array([[0.5, 6]], ">f4"))

    def test_setting_and_saving(self):
        self.ptx2cl(
            f"{WEIGH} --symbol weights=weights.npy --symbol total=f32:100 --save total=total.bin"
            " --save flood::weights=back.npy --save _ZN1b5stepsE=steps.bin"
        )
        self.assertEqual(self.read("total.bin"), struct.pack("<f", 115))
        self.assertEqual(self.read("back.npy"), self.read("weights.npy"))
        self.assertEqual(self.read("steps.bin"), struct.pack("<i", 7))

    def test_filling_only_the_start_is_pointed_out(self):
        np.save(self.folder / "short.npy", np.float32([3]))
        result = self.ptx2cl(f"{WEIGH} --symbol weights=short.npy --save weights=back.npy")
        self.assertIn("only the first 4 of the 8 bytes", result.stderr)
        self.assertEqual(np.load(self.folder / "back.npy").tobytes(), struct.pack("<2f", 3, 0))

    def test_mistakes(self):
        for option, phrases in {
            "--symbol weight=f32:1": ["no variable is called 'weight'", "flood::weights"],
            "--symbol steps=i32:1": ["several", "a::steps", "b::steps"],
            "--symbol total=1.5": ["needs a type", "f32:1.5"],
            "--symbol total=f64:1.5": ["has 4 bytes", "has 8"],
            "--symbol weights=f32:1.5": ["has 8 bytes", "has 4"],
            "--symbol weights=x.npy": ["has 8 bytes", "has 16"],
            "--symbol weights=absent.bin": ["cannot read absent.bin"],
            "--symbol depth=u64:0": ["no variable is called 'depth'"],
            "--save totl=total.bin": ["no --buffer or variable is called 'totl'"],
        }.items():
            with self.subTest(option):
                self.fails(f"{WEIGH} {option}", 1, *phrases)


class Textures(CommandTest):
    def expect(self, array, words, layout, *values):
        np.save(self.folder / "x.npy", array)
        self.ptx2cl(words)
        self.assertEqual(struct.unpack_from(layout, self.read("out.bin")), values, words)

    def test_a_reference_takes_its_format_and_size_from_the_array(self):
        grid = np.arange(12, dtype=np.float32).reshape(3, 4)
        self.expect(grid, f"{SAMPLE} 1.5 2.5 --texture depth=@x", "<f", 9)
        self.expect(grid, f"{SAMPLE} 2 1 --texture _ZL5depth=x,filter=linear", "<f", 3.5)
        self.expect(grid, f"{SAMPLE} 1.5 2.5 --texture depth=x,format=f32x2", "<2f", 10, 11)
        self.expect(grid.reshape(2, 3, 2), f"{SAMPLE} 2.5 0.5 --texture depth=x,format=f32x2", "<2f", 4, 5)
        self.expect(grid * 1j + grid + 1, f"{SAMPLE} 1.5 0.5 --texture depth=x", "<2f", 2, 1)
        self.expect(np.uint8([[0, 255]] * 2), f"{SAMPLE} 9 0 --texture depth=x,read=normalized", "<f", 1)

    def test_a_view_of_part_of_a_buffer(self):
        grid = np.arange(12, dtype=np.float32)
        view = "--texture depth=@x+4,size=2x3,pitch=16,coordinates=normalized"
        self.expect(grid, f"{SAMPLE} 1.25 1.1 {view},address=wrap:clamp", "<f", 9)
        self.expect(grid, f"{SAMPLE} 1.25 1.1 {view},address=clamp:wrap", "<f", 2)

    def test_an_object_in_a_struct(self):
        self.expect(np.float64([1, np.pi]), f"{FETCH} '{{i32:1,@t}}' --texture t=@x", "<d", np.pi)
        self.expect(np.int16([1, 2, -3]), f"{FETCH} '{{i32:1,@x}}' --texture x=@x+2", "<i", -3)

    def test_mistakes(self):
        np.save(self.folder / "x.npy", np.zeros((3, 5), np.float32))
        for option, phrases in {
            "depht=x": ["depht is not used", "_ZL5depth  depth"],
            "depth=x,size=4x4": ["needs 64 bytes", "has 60"],
            "depth=x,size=4x2,pitch=8": ["more than its pitch"],
            "depth=x,pitch=20": ["needs size="],
            "depth=x+4": ["needs size="],
            "depth=x+60,size=1": ["starts at byte 60"],
            "depth=x,format=f32x2": ["does not divide into texels"],
            "depth=x,layers=2": ["not its layers"],
            "depth=x,format=s32,filter=linear": ["filter"],
        }.items():
            with self.subTest(option):
                self.fails(f"{SAMPLE} 0 0 --texture {option}", 1, *phrases)
        self.fails(f"{SAMPLE} 0 0", 1, "depth", "not bound")
        self.fails(f"{FETCH} '{{i32:1,@t+4}}' --texture t=@x", 1, "takes no offset")


unittest.main()
