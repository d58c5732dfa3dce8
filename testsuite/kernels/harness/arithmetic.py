"""What the PTX manual says that arithmetic computes. Integers are exact, and MPFR does all rounding.

None is a result that PTX leaves open.
"""

import math
from collections.abc import Callable
from functools import cache, partial

import gmpy2

from harness.formats import FORMATS, limits, width

ROUNDINGS = {"rn": gmpy2.RoundToNearest, "rz": gmpy2.RoundToZero, "rm": gmpy2.RoundDown, "rp": gmpy2.RoundUp}
# MPFR's function for each instruction, and the number of operands.
OPERATIONS = {
    "add": (gmpy2.add, 2),
    "sub": (gmpy2.sub, 2),
    "mul": (gmpy2.mul, 2),
    "div": (gmpy2.div, 2),
    "mad": (gmpy2.fma, 3),
    "fma": (gmpy2.fma, 3),
    "rcp": (partial(gmpy2.div, 1), 1),
    "sqrt": (gmpy2.sqrt, 1),
    "rsqrt": (lambda a: gmpy2.copy_sign(gmpy2.rec_sqrt(a), a), 1),
    "sin": (gmpy2.sin, 1),
    "cos": (gmpy2.cos, 1),
    "tanh": (gmpy2.tanh, 1),
    "lg2": (gmpy2.log2, 1),
    "ex2": (gmpy2.exp2, 1),
}


def wrap(value: int, kind: str) -> int:
    least, greatest = limits(kind)
    return (value - least) % (greatest - least + 1) + least


def saturate(value: float, kind: str) -> int:
    least, greatest = limits(kind)
    return min(max(value, least), greatest)


def parts(value: int, kind: str, count: int) -> list[int]:
    """The fields of an integer from the low end, each read as the type."""
    return [wrap(value >> index * width(kind), kind) for index in range(count)]


def joined(fields: list[int], bits: int) -> int:
    return sum(field % 2**bits << index * bits for index, field in enumerate(fields))


@cache
def context(kind: str, rounding: str):
    _, precision, least_normal, greatest = FORMATS[kind]
    exponents = {"emin": math.frexp(least_normal)[1] - precision + 1, "emax": math.frexp(greatest)[1]}
    return gmpy2.context(precision=precision, round=ROUNDINGS[rounding], subnormalize=True, **exponents)


def computed(function: Callable, kind: str, rounding: str, *operands: int | float) -> float:
    """Makes the context current, because gmpy2 2.1 divides in the current one whichever is asked."""
    usual, numbers = gmpy2.get_context(), [gmpy2.mpfr(x, 128) for x in operands]
    gmpy2.set_context(context(kind, rounding))
    result = function(*numbers)
    gmpy2.set_context(usual)
    return float(result)


def operation(name: str, kind: str, rounding: str = "rn") -> Callable:
    """An instruction's exact result on floats, rounded once."""
    return partial(computed, OPERATIONS[name][0], kind, rounding)


def rounded(value: int | float, kind: str, rounding: str = "rn") -> float:
    if rounding == "rna":
        # MPFR lacks this mode. The next double breaks a tie and changes nothing else in a narrower source.
        return rounded(value * (1 + 2.0**-52), kind)
    return computed(gmpy2.mul, kind, rounding, value, 1)


def to_whole(value: float, rounding: str) -> float:
    return computed(gmpy2.rint, "f64", rounding, value)


def to_integer(value: float, kind: str, source: str, rounding: str) -> int:
    if math.isnan(value):
        return wrap(2 ** (width(kind) - 1), kind) if 64 in (width(kind), width(source)) else 0
    return int(saturate(to_whole(value, rounding), kind))


def flush(value, kind: str = "f32"):
    """Replaces a subnormal by the zero of its sign."""
    is_tiny = isinstance(value, float) and abs(value) < FORMATS[kind].least_normal
    return math.copysign(0.0, value) if is_tiny else value


def flush_result(value, kind: str = "f32"):
    """PTX does not say whether a result that rounds up to the least normal number counts as subnormal."""
    return None if value and abs(value) == FORMATS[kind].least_normal else flush(value, kind)


def flushing(function: Callable, kind: str = "f32") -> Callable:
    return lambda *operands: flush_result(function(*[flush(x, kind) for x in operands]), kind)


def selecting(choose: Callable) -> Callable:
    """min or max, where a NaN loses to a number and -0 is less than +0."""

    def select(*operands: float) -> float:
        numbers = [x for x in operands if not math.isnan(x)]
        return choose(numbers, key=lambda x: (x, math.copysign(1, x)), default=math.nan)

    return select


def clamp_to_unit(value: float) -> float:
    """The .sat modifier of floats, which makes +0 of NaN."""
    return min(value, 1.0) if value > 0 else 0.0


def rectify(value: float) -> float | None:
    """The .relu modifier. PTX does not say whether -0 counts as negative."""
    return 0.0 if value < 0 else None if value == 0 and math.copysign(1, value) < 0 else value


def then(function: Callable, after: Callable) -> Callable:
    return lambda *operands: None if (result := function(*operands)) is None else after(result)


def by_lane(function: Callable) -> Callable:
    return lambda *operands: tuple(map(function, *operands))
