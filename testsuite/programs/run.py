"""Compares random C programs, through Clang's PTX and ptx2cl, with the same C on the host.

generator.py writes a program for each seed. A batch of them becomes one kernel, in which each block runs
one program, because much of the cost of an OpenCL build is fixed. Each thread has its own random row of
global memory, so the threads of a warp part ways. Results and rows must equal the host's, bit for bit.
The host's build traps on undefined behaviour, so a fault of the generator does not pass for one of ptx2cl.

    python3 testsuite/programs/run.py 0:200 --ptx2cl build/bin/ptx2cl --clang clang-19 --folder build/programs

A failure names its seeds, which can be run alone, and leaves its files in the folder.
PTX2CL_DEVICE or OCL_ICD_VENDORS chooses the device.
"""

import argparse
import random
import shlex
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from generator import ROW_WORDS, program

HERE = Path(__file__).resolve().parent
# A whole warp and part of another.
THREADS = 37
# A thread's row, then the two words of its result.
THREAD_WORDS = ROW_WORDS + 2
PROGRAM_BYTES = THREADS * THREAD_WORDS * 4
# Only a launch that never ends takes this long.
TIME_LIMIT_SECONDS = 600
REPORT_CHARACTERS = 1500
COMMON_OPTIONS = ["-w", "-ffp-contract=off", f"-I{HERE}"]
HOST_OPTIONS = ["-x", "c", "-fsanitize=undefined", "-fsanitize-trap=undefined"]
CUDA_OPTIONS = [f"@{HERE.parent / 'cuda.flags'}", "-include", str(HERE.parent / "prelude.h")]

DRIVER = """
INLINE void run_thread(u32 *memory, u32 block, u32 thread)
{{
    u32 *row = memory + (block * {threads} + thread) * {thread_words};
    /* No program writes this word, so all of a block's threads read the same. */
    u32 shared = memory[{count} * {threads} * {thread_words} + block];
    u64 result = 0;
    switch (block) {{
{cases}
    }}
    row[{thread_words} - 2] = (u32)result;
    row[{thread_words} - 1] = (u32)(result >> 32);
}}

#ifdef __CUDA__
KERNEL programs(u32 *memory)
{{
    run_thread(memory, blockIdx.x, threadIdx.x);
}}
#else
#include <stdio.h>

int main(void)
{{
    static u32 memory[{count} * ({threads} * {thread_words} + 1)];
    if (fread(memory, sizeof memory, 1, stdin) != 1)
        return 1;
    for (u32 thread = 0; thread < {count} * {threads}; thread++)
        run_thread(memory, thread / {threads}, thread % {threads});
    return fwrite(memory, sizeof memory, 1, stdout) != 1;
}}
#endif
"""


def seed_range(text: str) -> range:
    first, _, end = text.partition(":")
    return range(int(first), int(end or int(first) + 1))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("seeds", type=seed_range, help="SEED, or FIRST:END without END itself")
    parser.add_argument("--ptx2cl", type=Path, required=True)
    parser.add_argument("--clang", required=True)
    parser.add_argument("--folder", type=Path, required=True, help="holds the files of failed batches")
    parser.add_argument("--oclgrind", help="run the forms under this simulator, and fail on any report")
    parser.add_argument("--batch", type=int, default=4, help="programs in one kernel")
    parser.add_argument("--levels", nargs="+", default=["O0", "O3"], help="Clang's optimisation levels")
    parser.add_argument("--address-bits", choices=["32", "64"], default="64")
    ways = ["thread", "block", "reference"]
    parser.add_argument("--ways", nargs="+", choices=ways, default=ways, help="forms, or the interpreter")
    return parser.parse_args()


def source(seeds: range) -> str:
    cases = "\n".join(
        f"    case {block}: result = program_{seed}(row, shared); break;" for block, seed in enumerate(seeds)
    )
    driver = DRIVER.format(count=len(seeds), threads=THREADS, thread_words=THREAD_WORDS, cases=cases)
    return "\n".join(['#include "common.h"\n', *map(program, seeds), driver])


def memory_before(seeds: range) -> bytes:
    """A program's inputs depend on its seed alone, whatever batch it is in."""
    rows = [random.Random(f"rows {seed}").randbytes(PROGRAM_BYTES) for seed in seeds]
    return b"".join(rows + [random.Random(f"shared {seed}").randbytes(4) for seed in seeds])


def differences(seeds: range, expected: bytes, found: bytes) -> Iterator[str]:
    """The first wrong word of each program."""
    due, got = memoryview(expected).cast("I"), memoryview(found).cast("I")
    words = THREADS * THREAD_WORDS
    for block, seed in enumerate(seeds):
        mine = [*range(block * words, (block + 1) * words), len(seeds) * words + block]
        if wrong := [at for at in mine if due[at] != got[at]]:
            at = wrong[0]
            thread, word = divmod(at - block * words, THREAD_WORDS)
            yield f"seed {seed}: word {word} of thread {thread} is {got[at]:#x}, not {due[at]:#x}"


def faults(options: argparse.Namespace, seeds: range, folder: Path, level: str, way: str) -> Iterator[str]:
    saved, log = folder / f"{level}.{way}.out", folder / f"{level}.{way}.log"
    command = [str(options.ptx2cl.resolve()), "run", f"{level}.ptx", "programs", "@memory"]
    command += ["--grid", str(len(seeds)), "--block", str(THREADS)]
    command += ["--buffer", "memory=before", "--save", f"memory={saved.name}"]
    command += ["--device", "reference"] if way == "reference" else ["--mapping", way]
    if options.oclgrind and way != "reference":
        # Oclgrind 21.10 cannot run all that its optimiser makes.
        command[:0] = [options.oclgrind, "--build-options", "-cl-opt-disable", "--log", log.name]
    try:
        run = subprocess.run(
            command, cwd=folder, capture_output=True, errors="replace", timeout=TIME_LIMIT_SECONDS
        )
        if run.returncode != 0:
            found = [f"exit status {run.returncode}: {run.stderr[:REPORT_CHARACTERS]}"]
        else:
            found = list(differences(seeds, (folder / "expected").read_bytes(), saved.read_bytes()))
    except subprocess.TimeoutExpired:
        found = ["the launch did not end"]
    if log.exists() and (report := log.read_text().strip()):
        found.append(f"Oclgrind: {report[:REPORT_CHARACTERS]}")
    if found:
        yield from found
        yield f"cd {shlex.quote(str(folder))} && {shlex.join(command)}"


def run_batch(options: argparse.Namespace, seeds: range) -> Iterator[str]:
    """Prints and yields the outcome of each level and way."""
    folder = options.folder.resolve() / f"{seeds.start}-{seeds.stop}"
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    (folder / "programs.c").write_text(source(seeds))
    before = memory_before(seeds)
    (folder / "before").write_bytes(before)

    def compile_to(output: str, *flags: str) -> None:
        command = [options.clang, *COMMON_OPTIONS, *flags, folder / "programs.c", "-o", folder / output]
        subprocess.run(command, check=True)

    compile_to("host", *HOST_OPTIONS)
    host = subprocess.run([folder / "host"], input=before, stdout=subprocess.PIPE, check=True)
    (folder / "expected").write_bytes(host.stdout)

    has_failed = False
    for level in options.levels:
        compile_to(f"{level}.ptx", *CUDA_OPTIONS, f"-{level}", f"-m{options.address_bits}")
        for way in options.ways:
            found = list(faults(options, seeds, folder, level, way))
            outcome = "failed" if found else "passed"
            print(f"{outcome} {seeds.start}:{seeds.stop} {level} {way}", *found, sep="\n    ", flush=True)
            has_failed |= bool(found)
            yield outcome
    if not has_failed:
        shutil.rmtree(folder)


def main() -> int:
    options = parse_arguments()
    outcomes = Counter()
    for first in range(0, len(options.seeds), options.batch):
        outcomes.update(run_batch(options, options.seeds[first : first + options.batch]))
    print(f"{len(options.seeds)} programs: {outcomes['passed']} launches passed, {outcomes['failed']} failed")
    return 1 if outcomes["failed"] or not outcomes["passed"] else 0


if __name__ == "__main__":
    sys.exit(main())
