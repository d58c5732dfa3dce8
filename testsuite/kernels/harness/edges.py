"""The operands on which instructions are tried: the values where meanings differ, then random ones."""

import math
import random
from functools import cache

from harness.arithmetic import FORMATS, limits, rounded, width, wrap

# The operands of binary instructions are all pairs from this many values: more than a warp of threads.
SIDE = 36
POINTS = SIDE * SIDE

SHIFT_COUNTS = [0, 1, 2, 7, 15, 16, 17, 31, 32, 33, 63, 64, 65, 256]
BYTE_BOUNDS = [0x80, 0xFF, 0x8000, 0xFFFF, 0x7FFFFF, 0x800000, 0xFFFFFF, 0x1000001, 2**31, 2**32 - 1]


def integer_edges(kind: str) -> list[int]:
    half = 2 ** (width(kind) - 1)
    return [*SHIFT_COUNTS, *BYTE_BOUNDS, -1, -2, -7, half - 1, half, half + 1]


def float_edges(kind: str) -> list[float]:
    precision, normal, greatest = FORMATS[kind]
    epsilon = 2.0 ** (1 - precision)
    tiny = [normal * epsilon, -normal * epsilon, normal * 0.75, -normal / 2, -normal * 1.5, normal * 1.25]
    near_one = [1.0, -1.0, 1 + epsilon, 1 - epsilon / 2, epsilon / 2, 0.5, -2.5, 3.0]
    return [0.0, -0.0, math.inf, -math.inf, math.nan, greatest, -greatest, normal**0.5 / 8, *tiny, *near_one]


def conversion_edges(kind: str) -> list:
    """Ties and near ties of each narrower format, and the neighbours of each integer type's limits."""
    precisions = [layout.precision for layout in FORMATS.values()]
    powers = [2**bits for bits in (7, 8, 15, 16, 23, 24, 25, 31, 32, 40, 52, 53, 54, 62, 63, 64)]
    values = [power + step for power in powers for step in (-129, -2, -1, 0, 1, 3)]
    halves = [(power, power >> precision) for power in powers for precision in precisions]
    values += [power + odd * half + step for power, half in halves for odd in (1, 3) for step in (0, 1)]
    if kind[0] == "f":
        single = FORMATS["f32"]
        values += [0.25, 0.5 - 2.0**-25, 0.75, 1.5, 2.5, 3.5, 127.5, 255.5, 32767.5, 2**23 - 0.5, 2**31 - 0.5]
        values += [single.least_normal * scale for scale in (0.3, 2.0**-23, 2.0**-24, 1.5 * 2.0**-23)]
        values += [single.greatest * scale for scale in (1, 1 + 2.0**-26, 2)]
    return values + [-value for value in values]


def filled(values: list, kind: str, count: int) -> list:
    """The values as the type holds them, then random ones up to the count."""
    generator = random.Random(kind)
    if kind[0] == "f":
        extra = [generator.uniform(-4, 8) for _ in range(count - len(values))]
        return [rounded(value, kind) for value in values + extra]
    extra = [generator.randint(*limits(kind)) for _ in range(count - len(values))]
    return [wrap(value, kind) for value in values + extra]


@cache
def column(kind: str, position: str) -> list:
    """Each thread's operand a, b or c, or its operand x of a unary instruction. A block shares one b."""
    edges = float_edges(kind) if kind[0] == "f" else integer_edges(kind)
    if position == "x":
        return filled(edges + conversion_edges(kind), kind, POINTS)
    values = filled(edges, kind, SIDE)
    block_step, thread_step = {"a": (0, 1), "b": (1, 0), "c": (5, 7)}[position]
    return [
        values[(block * block_step + t * thread_step) % SIDE] for block in range(SIDE) for t in range(SIDE)
    ]
