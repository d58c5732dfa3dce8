"""The operands on which instructions are tried: the values where meanings differ, then seeded random ones.

In the environment, RANDOM_BLOCKS says how many blocks of threads get random operands, and BLOCK_STEP=3 keeps
only every third block, for a slow device.
"""

import math
import os
import random
from functools import cache

from harness.arithmetic import rounded, wrap
from harness.formats import FORMATS, all_values, is_float, is_packed, lane, width

# The operands of binary instructions are all pairs from this many values: more than a warp of threads.
SIDE = 36
ALL_BLOCKS = SIDE + int(os.environ.get("RANDOM_BLOCKS", "16"))
KEPT_BLOCKS = range(0, ALL_BLOCKS, int(os.environ.get("BLOCK_STEP", "1")))
BLOCKS = len(KEPT_BLOCKS)
POINTS = SIDE * BLOCKS

SHIFT_COUNTS = [0, 1, 2, 7, 15, 16, 17, 31, 32, 33, 63, 64, 65, 256]
BYTE_BOUNDS = [0x80, 0xFF, 0x8000, 0xFFFF, 0x7FFFFF, 0x800000, 0xFFFFFF, 0x1000001, 2**31, 2**32 - 1]
LANE_BOUNDS = [0x7F80FF01, 0x80007FFF]


def integer_edges(kind: str) -> list[int]:
    half = 2 ** (width(kind) - 1)
    return [*SHIFT_COUNTS, *BYTE_BOUNDS, *LANE_BOUNDS, -1, -2, -7, half - 1, half, half + 1]


def float_edges(kind: str) -> list[float]:
    _, precision, normal, greatest = FORMATS[kind]
    epsilon = 2.0 ** (1 - precision)
    tiny = [normal * epsilon, -normal * epsilon, normal * 0.75, -normal / 2, -normal * 1.5, normal * 1.25]
    near_one = [1.0, -1.0, 1 + epsilon, 1 - epsilon / 2, epsilon / 2, 0.5, -2.5, 3.0]
    return [0.0, -0.0, math.inf, -math.inf, math.nan, greatest, -greatest, normal**0.5 / 8, *tiny, *near_one]


def conversion_edges(kind: str) -> list:
    """Ties and near ties of each narrower format, and the neighbours of each type's limits."""
    powers = [2**bits for bits in (7, 8, 15, 16, 23, 24, 25, 31, 32, 40, 52, 53, 54, 62, 63, 64)]
    values = [power + step for power in powers for step in (-129, -2, -1, 0, 1, 3)]
    halves = [(power, power >> precision) for power in powers for precision in (8, 24, 53)]
    values += [power + odd * half + step for power, half in halves for odd in (1, 3) for step in (0, 1)]
    values += [2049, 2051, 4099, 65504, 65519, 65520]
    if is_float(kind):
        values += [0.25, 0.5 - 2.0**-25, 0.75, 1.5, 2.5, 3.5, 127.5, 255.5, 32767.5, 2**23 - 0.5, 2**31 - 0.5]
        epsilon = 2.0 ** (1 - FORMATS[kind].precision)
        for _, precision, normal, greatest in FORMATS.values():
            if precision < FORMATS[kind].precision:
                half = 2.0**-precision
                ties = [1 + half, 1 + 3 * half, normal * half, 3 * normal * half, normal * (1 - half)]
                ties += [greatest, greatest + math.ldexp(half, math.frexp(greatest)[1] - 1), 2 * greatest]
                values += [tie * (1 + step * epsilon) for tie in ties for step in (-1, 0, 1)]
    return values + [-value for value in values]


def random_value(kind: str, generator: random.Random) -> int | float:
    """Even spreads would hardly ever give a small count, a tie, or two floats that overlap."""
    if not is_float(kind):
        bits = generator.choice([6, generator.randint(1, width(kind)), width(kind), width(kind)])
        return generator.getrandbits(bits) * generator.choice([1, 1, 1, -1])
    _, precision, normal, greatest = FORMATS[kind]
    lowest, highest = math.frexp(normal)[1], math.frexp(greatest)[1]
    ranges = [(-2, 3), (-2, 3), (-30, 30), (lowest - precision, highest), (lowest - precision, lowest + 2)]
    exponent = min(generator.randint(*generator.choice(ranges)), highest)
    bits = generator.choice([precision, precision, generator.randint(1, precision)])
    significand = generator.getrandbits(bits) | 1 << bits - 1
    return math.ldexp(significand, exponent - bits) * generator.choice([1, -1])


def filled(values: list, kind: str, count: int, seed: str = "") -> list:
    """The values as the type holds them, then random ones up to the count."""
    assert len(values) <= count
    generator = random.Random(kind + seed)
    extra = [random_value(kind, generator) for _ in range(count - len(values))]
    return [(rounded if is_float(kind) else wrap)(value, kind) for value in values + extra]


@cache
def whole_column(kind: str, position: str) -> list:
    """Each thread's operand a, b, c or e, or its operand x or y of a conversion. A block shares one b."""
    count = SIDE * ALL_BLOCKS
    if is_packed(kind):
        low = whole_column(lane(kind), position)
        return list(zip(low, reversed(low), strict=True))
    if position == "y":
        return whole_column(kind, "x")[::-1]
    if is_float(kind) and width(kind) == 8:
        return (all_values(kind).tolist() * count)[:count]
    edges = float_edges(kind) if is_float(kind) else integer_edges(kind)
    if position == "x":
        return filled(edges + conversion_edges(kind), kind, count)
    values = filled(edges, kind, SIDE)
    block_step, thread_step = {"a": (0, 1), "b": (1, 0), "c": (5, 7), "e": (11, 5)}[position]
    pairs = [
        values[(block * block_step + t * thread_step) % SIDE] for block in range(SIDE) for t in range(SIDE)
    ]
    repeats = SIDE if position == "b" else 1
    others = filled([], kind, (count - len(pairs)) // repeats, position)
    return pairs + [value for value in others for _ in range(repeats)]


@cache
def column(kind: str, position: str) -> list:
    values = whole_column(kind, position)
    return [value for block in KEPT_BLOCKS for value in values[block * SIDE : (block + 1) * SIDE]]
