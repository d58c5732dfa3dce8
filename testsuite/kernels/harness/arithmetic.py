"""What the PTX manual says that instructions compute, in exact arithmetic.

A type is named as in PTX. Values are Python ints and floats. None is a result that PTX leaves open.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import NamedTuple

import numpy as np

ROUNDINGS = {"rn": round, "rz": math.trunc, "rm": math.floor, "rp": math.ceil}


class Format(NamedTuple):
    precision: int
    least_normal: float
    greatest: float


FORMATS = {
    "f32": Format(24, 2.0**-126, float(np.finfo(np.float32).max)),
    "f64": Format(53, 2.0**-1022, float(np.finfo(np.float64).max)),
}


def width(kind: str) -> int:
    return int(kind[1:])


def dtype(kind: str) -> np.dtype:
    return np.dtype({"s": "int", "u": "uint", "f": "float"}[kind[0]] + kind[1:])


@cache
def limits(kind: str) -> tuple[int, int]:
    least = -(2 ** (width(kind) - 1)) if kind[0] == "s" else 0
    return least, least + 2 ** width(kind) - 1


def wrap(value: int, kind: str) -> int:
    least, greatest = limits(kind)
    return (value - least) % (greatest - least + 1) + least


def saturate(value: float, kind: str) -> int:
    least, greatest = limits(kind)
    return min(max(value, least), greatest)


def rounded(exact: Fraction | float, kind: str, rounding: str = "rn") -> float:
    """The float that a number rounds to. Zeros, infinities and NaN stay as they are."""
    if exact == 0 or (isinstance(exact, float) and not math.isfinite(exact)):
        return float(exact)
    precision, least_normal, greatest = FORMATS[kind]
    exact = Fraction(exact)
    magnitude = max(abs(exact), Fraction(least_normal))
    exponent = magnitude.numerator.bit_length() - magnitude.denominator.bit_length()
    if Fraction(2) ** exponent > magnitude:
        exponent -= 1
    unit = Fraction(2) ** (exponent - precision + 1)
    result = abs(ROUNDINGS[rounding](exact / unit) * unit)
    if result > greatest:
        result = math.inf if rounding in ("rn", "rp" if exact > 0 else "rm") else greatest
    return float(result) if exact > 0 else -float(result)


def summed(terms: Callable, kind: str, rounding: str = "rn") -> Callable:
    """An operation that rounds once. `terms` gives what it adds up, such as (a * b, c)."""

    def operation(*operands: float) -> float:
        # With finite magnitudes set to 1, floats give each term's sign and any infinity or NaN.
        units = [np.float64(math.copysign(1, x) if x and math.isfinite(x) else x) for x in operands]
        with np.errstate(all="ignore"):
            signs = terms(*units)
            outline = float(sum(signs[1:], signs[0]))
        if not all(map(math.isfinite, (outline, *operands))):
            return outline
        if exact := sum(terms(*map(Fraction, operands))):
            return rounded(exact, kind, rounding)
        negative = any if rounding == "rm" else all
        return -0.0 if negative(np.signbit(signs)) else 0.0

    return operation


def real(function: Callable) -> Callable:
    """A NumPy function in double precision, with IEEE results in place of exceptions."""

    def operation(*operands: float) -> float:
        with np.errstate(all="ignore"):
            return float(function(*map(np.float64, operands)))

    return operation


def flush(value):
    """Replaces a single-precision subnormal by the zero of its sign."""
    is_tiny = isinstance(value, float) and abs(value) < FORMATS["f32"].least_normal
    return math.copysign(0.0, value) if is_tiny else value


def flushing(function: Callable) -> Callable:
    def operation(*operands):
        result = function(*map(flush, operands))
        # PTX does not say whether a result that rounds up to the least normal number counts as subnormal.
        return None if result and abs(result) == FORMATS["f32"].least_normal else flush(result)

    return operation


def selecting(choose: Callable) -> Callable:
    """min or max, where a NaN loses to a number and -0 is less than +0."""

    def operation(*operands: float) -> float:
        numbers = [x for x in operands if not math.isnan(x)]
        return choose(numbers, key=lambda x: (x, math.copysign(1, x)), default=math.nan)

    return operation


def clamp_to_unit(value: float) -> float:
    """The .sat modifier of floats, which makes +0 of NaN."""
    return min(value, 1.0) if value > 0 else 0.0


def to_whole(value: float, rounding: str) -> float:
    return math.copysign(ROUNDINGS[rounding](value), value) if math.isfinite(value) else value


def to_integer(value: float, kind: str, source: str, rounding: str) -> int:
    if math.isnan(value):
        return wrap(2 ** (width(kind) - 1), kind) if 64 in (width(kind), width(source)) else 0
    return int(saturate(to_whole(value, rounding), kind))
