"""Limits of a real OpenCL runtime, which Oclgrind lets a test lower."""

import os
import unittest

from harness import CommandTest

RUN = "run module.cl increment --device Oclgrind --grid 1 @x"


class SmallDevice(CommandTest):
    launcher = (os.environ["OCLGRIND"], "--max-wgsize", "64", "--global-mem-size", "1000000")

    def test_work_groups(self):
        self.ptx2cl(f"{RUN} --block 64 --buffer x=zeros:256 --save x=x.bin")
        self.assertEqual(self.read("x.bin"), b"\x01\0\0\0" * 64)
        self.fails(f"{RUN} --block 65 --buffer x=zeros:260", 1, "allows work-groups of 64")
        self.fails(f"{RUN} --block 16,8 --buffer x=zeros:256", 1, "work-groups of at most 64")

    def test_memory(self):
        words = f"{RUN} --block 1 --buffer x=zeros:600000"
        self.ptx2cl(f"{words} --buffer y=zeros:400000")
        self.fails(f"{words} --buffer y=zeros:400001", 1, "buffer y: cannot allocate 400001 bytes")
        self.fails(f"{words} --buffer y=/dev/zero", 1, "/dev/zero is too large")


unittest.main()
