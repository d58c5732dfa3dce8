"""PTX's types and how their values lie in memory.

A type is named as in PTX. Values are Python ints and floats, and those of a packed type such as f16x2 are
tuples with the low lane first.
"""

import math
from functools import cache
from typing import NamedTuple

import numpy as np


class Format(NamedTuple):
    # The bits that a value occupies, and those of its significand with the hidden one.
    width: int
    precision: int
    least_normal: float
    greatest: float


FORMATS = {
    "f16": Format(16, 11, 2.0**-14, 65504.0),
    "bf16": Format(16, 8, 2.0**-126, (2 - 2.0**-7) * 2.0**127),
    "tf32": Format(32, 11, 2.0**-126, (2 - 2.0**-10) * 2.0**127),
    "f32": Format(32, 24, 2.0**-126, float(np.finfo(np.float32).max)),
    "f64": Format(64, 53, 2.0**-1022, float(np.finfo(np.float64).max)),
    "e4m3": Format(8, 4, 2.0**-6, 448.0),
    "e5m2": Format(8, 3, 2.0**-14, 57344.0),
}


def lane(kind: str) -> str:
    return kind.removesuffix("x2")


def is_packed(kind: str) -> bool:
    return kind != lane(kind)


def is_float(kind: str) -> bool:
    return lane(kind) in FORMATS


def width(kind: str) -> int:
    if is_packed(kind):
        return 2 * width(lane(kind))
    return FORMATS[kind].width if is_float(kind) else int(kind[1:])


def is_coded(kind: str) -> bool:
    """Whether a lane is a small float, which arrays hold as its bits."""
    return is_float(kind) and width(lane(kind)) < 32


def dtype(kind: str) -> np.dtype:
    """That of one lane."""
    letter = "u" if is_coded(kind) else "f" if is_float(kind) else "i" if kind[0] == "s" else "u"
    return np.dtype(f"{letter}{width(lane(kind)) // 8}")


@cache
def limits(kind: str) -> tuple[int, int]:
    least = -(2 ** (width(kind) - 1)) if kind[0] == "s" else 0
    return least, least + 2 ** width(kind) - 1


@cache
def all_values(kind: str) -> np.ndarray:
    """The values of a small float, in the order of their bits."""
    bits, precision, least_normal, greatest = FORMATS[kind]
    exponent, fraction = np.divmod(np.arange(2 ** (bits - 1)), 2 ** (precision - 1))
    significand = fraction / 2 ** (precision - 1) + (exponent > 0)
    magnitudes = np.ldexp(significand * least_normal, np.maximum(exponent - 1, 0))
    beyond = magnitudes > greatest
    magnitudes[beyond] = np.where(fraction[beyond], math.nan, math.inf)
    return np.concatenate([magnitudes, -magnitudes])


def decode(kind: str, array: np.ndarray) -> np.ndarray:
    return all_values(lane(kind))[array] if is_coded(kind) else array


def encode(kind: str, values: list) -> np.ndarray:
    """Values that the type holds exactly, as they lie in memory."""
    if not is_coded(kind):
        return np.array(values, dtype(kind))
    sign = 2 ** (width(lane(kind)) - 1)
    codes = np.searchsorted(all_values(lane(kind))[:sign], np.abs(values))
    # The highest code is a quiet NaN in every format.
    return (np.where(np.isnan(values), sign - 1, codes) + sign * np.signbit(values)).astype(dtype(kind))
