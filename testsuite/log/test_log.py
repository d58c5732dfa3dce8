"""Runs kernels.cu and checks what is printed. The expected text is what C's printf is specified to give.

A device takes seconds to build a kernel, so it runs one variant of the PTX. Oclgrind runs two.
"""

import os
import re
import subprocess
import tempfile
import unittest
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
PTX2CL = os.environ["PTX2CL"]
OCLGRIND = os.environ["OCLGRIND"]
LAUNCHER = [OCLGRIND, "--build-options", "-cl-opt-disable"] if OCLGRIND else []
VARIANTS = [("-O3", "-m64"), ("-O0", "-m32")][: 2 if OCLGRIND else 1]
ONE_THREAD = "--grid 1 --block 1"
STOPS = "stops --grid 2,3,2 --block 4,2,3 --buffer out=zeros:12 --save out=saved @out"
CULPRIT = "block: [1,2,1], thread: [3,1,2]"

Result = subprocess.CompletedProcess[str]


class LogTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls) -> None:
        temporary = tempfile.TemporaryDirectory()
        cls.addClassCleanup(temporary.cleanup)
        cls.folder = Path(temporary.name)
        cls.files = [cls.folder / f"kernels{''.join(variant)}.ptx" for variant in VARIANTS]
        options = [f"@{HERE.parent / 'cuda.flags'}", "-include", HERE.parent / "prelude.h"]
        for variant, file in zip(VARIANTS, cls.files, strict=True):
            subprocess.run(
                [os.environ["CLANG"], *options, *variant, HERE / "kernels.cu", "-o", file], check=True
            )

    def command(self, *words: str | Path, status: int = 0) -> Result:
        result = subprocess.run([*LAUNCHER, *words], cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(result.returncode, status, f"{words}\n{result.stderr}")
        return result

    def runs(self, words: str, status: int = 0) -> Iterator[tuple[Path, Result]]:
        for file in self.files:
            for form in ("thread", "block"):
                yield (
                    file,
                    self.command(PTX2CL, "run", file, "--mapping", form, *words.split(), status=status),
                )

    def prints(self, words: str, *lines: str) -> None:
        for _, result in self.runs(words):
            self.assertEqual((result.stdout.splitlines(), result.stderr), (list(lines), ""), result.args)

    def stops(self, way: int, instruction: str, reason: str, *more: str) -> None:
        """The message names a line of the PTX that matches `instruction`, and nothing is saved."""
        (self.folder / "saved").unlink(missing_ok=True)
        for file, result in self.runs(f"{STOPS} {way}", status=1):
            first, *rest = result.stderr.splitlines()
            start = re.escape(f"ptx2cl: error: a kernel stopped: {file.name}:")
            match = re.fullmatch(rf"{start}(\d+): {reason}; {re.escape(CULPRIT)}", first)
            self.assertTrue(match, result.stderr)
            self.assertRegex(file.read_text().splitlines()[int(match[1]) - 1], instruction)
            self.assertEqual((rest, result.stdout), (list(more), "before\n"))
            self.assertFalse((self.folder / "saved").exists())

    def test_conversions(self) -> None:
        self.prints(
            f"conversions {ONE_THREAD} 1",
            "plain, 100%",
            "-1    42|42   |+7  7 -0042 005 4294967295",
            "ff 0XFF 010 -1 1 a|b  |",
            "1 -5000000000 2 123456789ab -3 4",
            "1 1.500000 1.23e+04 0.0001      3.142|2.2     |1E-10 0x1p+0",
            "literal|  tsunami|tsunami  |tsu|(null)",
            "   1|1   |0.12 0x1234 (nil)",
            "1  3 counted",
            "4",
        )

    def test_formats_chosen_on_the_device(self) -> None:
        lines = [
            f"odd {t:03} 0.50 10000000000 tsunami" if t % 2 else f"even {t} 0.5 {1 << 40}%" for t in range(35)
        ]
        lines += ["took 3", "took 4", "z -9", "null gives -1"]
        for _, result in self.runs("chosen_format --grid 1 --block 35 1"):
            self.assertCountEqual(result.stdout.splitlines(), lines)

    def test_bad_formats_are_shown_and_not_obeyed(self) -> None:
        unreadable = "(a string outside global and constant memory)"
        self.prints(f"bad_formats {ONE_THREAD} 1", f"%n %y %1$d 7|{unreadable}|{unreadable}|%", "%d %s %f")

    def test_each_thread_prints_in_order(self) -> None:
        for _, result in self.runs("in_order --grid 2 --block 35 3"):
            steps = {}
            for line in result.stdout.splitlines():
                block, thread, step = map(int, line.split()[1::2])
                steps.setdefault((block, thread), []).append(step)
            self.assertEqual(steps, {(b, t): list(range(t % 3 + 1)) for b in range(2) for t in range(35)})

    def test_a_full_log_says_what_it_dropped_and_still_reports_a_trap(self) -> None:
        if OCLGRIND:
            self.skipTest("the simulator is too slow to fill the log")
        for _, result in self.runs("flood --grid 4 --block 50 400 1", status=1):
            lines = result.stdout.splitlines()
            dropped = re.search(r"the output of (\d+) printf calls was dropped", result.stderr)
            self.assertTrue(dropped, result.stderr)
            self.assertEqual(len(lines) + int(dropped[1]), 4 * 50 * 400)
            self.assertLessEqual(set(lines), set(map(str, range(400))))
            self.assertIn(": trap; block", result.stderr)

    def test_no_stop(self) -> None:
        self.prints(f"{STOPS} 0", "before", "after")
        self.assertEqual((self.folder / "saved").read_bytes()[8], 77)

    def test_trap(self) -> None:
        self.stops(1, "trap", "trap")

    def test_assertion(self) -> None:
        condition = 'depth != 0 && "dry cell"'
        line = (HERE / "kernels.cu").read_text().splitlines().index(f"    assert({condition});") + 1
        message = f"kernels.cu:{line}: void stops(int *, int): {CULPRIT} Assertion `{condition}` failed."
        self.stops(2, "call", "an assertion fails", message)

    def test_stack_overflow(self) -> None:
        self.stops(3, "endless", "the thread's stack of 4096 bytes overflows")

    def test_stack_size_can_be_set(self) -> None:
        self.command(PTX2CL, self.files[0], "--kernel", "stops", "--stack", "256", "-o", "small.cl")
        module = (self.folder / "small.cl").read_text()
        self.assertIn("the thread's stack of 256 bytes overflows", module)

    def test_pointers_to_the_wrong_function_and_to_none(self) -> None:
        for way in (4, 5):
            self.stops(way, "call", "a call goes through a pointer that is no function .*")

    def test_a_stop_fails_one_call_and_leaves_the_device_usable(self) -> None:
        self.command(PTX2CL, self.files[0], "--kernel", "stops", "-o", "stops.cl")
        self.assertEqual(
            self.command(os.environ["LOG_API"], "stops.cl").stdout.splitlines(),
            [
                *("launch: ok", "before", "copy: stopped", "synchronize: ok"),
                *("launch: ok", "before", "after", "copy: ok", "result: 77"),
                *("launch: ok", "before", "synchronize: stopped"),
            ],
        )

    def test_literal_formats_need_no_slabs_and_no_local_memory(self) -> None:
        for file in self.files:
            module = self.command(PTX2CL, file, "--kernel", "conversions").stdout
            self.assertIn("//! argument kind=symbol name=ptx2cl.log", module)
            self.assertNotRegex(module, "//! argument kind=slabs|//! memory .*local=[1-9]")

    def test_damaged_facts_are_refused(self) -> None:
        module = self.command(PTX2CL, self.files[0], "--kernel", "stops").stdout
        for old, new, message in [
            ("name=ptx2cl.stop space=global size=44", "name=ptx2cl.stop space=global size=40", "too small"),
            ("//! stop number=1", "//! stop number=2", "number 1 must come next"),
            ("//! stop number=1", "//! address offset=0 size=4 symbol=lost\n//! stop number=1", "of lost"),
            (
                "size=44 align=4",
                "size=44 align=4\n//! address offset=40 size=8 symbol=name",
                "passes the end",
            ),
        ]:
            (self.folder / "damaged.cl").write_text(module.replace(old, new))
            result = self.command(PTX2CL, "run", "damaged.cl", *STOPS.split(), "0", status=1)
            self.assertIn(message, result.stderr)


if __name__ == "__main__":
    unittest.main()
