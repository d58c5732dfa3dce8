"""Seeded kernels whose blocks jump to each other at random, so that their cycles have many entries."""

import random
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from harness.case import Case, output
from harness.source import Ptx

THREADS = 35
REGISTERS = 4
FUEL = 30
MASK = 0xFFFFFFFF


class Step(NamedTuple):
    """x[changed] = x[source] * factor + x[changed], and then a jump to `target` if that has `bit` set."""

    changed: int
    source: int
    factor: int
    bit: int
    target: int


def kernel_text(steps: list[Step]) -> str:
    lines = [
        ".version 6.0\n.target sm_60\n.address_size 64\n.entry tangle(.param .u64 out)\n{",
        f".reg .b32 %x<{REGISTERS}>, %t, %bit, %fuel;\n.reg .b64 %out, %at, %sum;\n.reg .pred %p;",
        f"mov.u32 %t, %tid.x;\nmov.u32 %fuel, {FUEL};\nmov.u64 %sum, 0;",
        *(f"add.u32 %x{i}, %t, {i};" for i in range(REGISTERS)),
    ]
    for number, step in enumerate(steps):
        x = f"%x{step.changed}"
        lines += [
            f"step{number}: mad.lo.u32 {x}, %x{step.source}, {step.factor}, {x};",
            f"mad.wide.u32 %sum, {x}, {number + 1}, %sum;",
            "sub.u32 %fuel, %fuel, 1;\nsetp.eq.u32 %p, %fuel, 0;\n@%p bra done;",
            f"and.b32 %bit, {x}, {1 << step.bit};\nsetp.ne.u32 %p, %bit, 0;\n@%p bra step{step.target};",
        ]
    lines += [
        "done: ld.param.u64 %out, [out];\nmad.wide.u32 %at, %t, 8, %out;\nst.global.u64 [%at], %sum;\n}\n"
    ]
    return "\n".join(lines)


def run_thread(steps: list[Step], thread: int) -> int:
    x, total, number = [thread + i for i in range(REGISTERS)], 0, 0
    for _ in range(FUEL):
        if number == len(steps):
            break
        step = steps[number]
        x[step.changed] = (x[step.source] * step.factor + x[step.changed]) & MASK
        total += x[step.changed] * (number + 1)
        number = step.target if x[step.changed] >> step.bit & 1 else number + 1
    return total


def cases() -> Iterator[Case]:
    for count in (8, 20):
        pick = random.Random(count).randrange
        steps = [
            Step(pick(REGISTERS), pick(REGISTERS), pick(2, 9999), pick(3, 12), pick(count))
            for _ in range(count)
        ]
        totals = output([run_thread(steps, thread) for thread in range(THREADS)], np.uint64)
        source = Ptx(f"tangle{count}", "ptx-64", 64, kernel_text(steps))
        yield Case("tangle", [source], [totals], block=(THREADS,), label=str(count))
