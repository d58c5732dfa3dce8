"""Directed rounding of single precision, and of quotients and square roots, on edge values."""

import math
from collections.abc import Iterator
from fractions import Fraction

from cases.floats import exact
from harness.arithmetic import rounded
from harness.batch import SM60_64, Instruction, batch
from harness.case import Case

DIRECTIONS = ("rz", "rm", "rp")


def square_root(kind: str, rounding: str) -> Instruction:
    def value(a: float) -> float:
        if not 0 < a < math.inf:
            return math.nan if a < 0 else a
        # An inexact root lies strictly between two of these steps, which are finer than any double's.
        scale = 2**600
        square = int(Fraction(a) * scale**2)
        root = math.isqrt(square)
        return rounded(Fraction(2 * root + (root**2 != square), 2 * scale), kind, rounding)

    return Instruction(f"sqrt.{rounding}.{kind}", f"{kind} {kind}", value)


def cases() -> Iterator[Case]:
    sums = [exact(f"{name}.{way}.f32") for name in ("add", "sub", "mul", "fma") for way in DIRECTIONS]
    yield batch("directed_singles", (SM60_64,), sums)
    for kind in ("f32", "f64"):
        quotients = [exact(f"{name}.{way}.{kind}") for name in ("div", "rcp") for way in DIRECTIONS]
        roots = [square_root(kind, way) for way in DIRECTIONS]
        yield batch(f"directed_quotients_{kind}", (SM60_64,), [*quotients, *roots])
