"""Blocks whose rows are shorter than, longer than and out of step with a warp, in grids of odd sizes."""

from collections.abc import Iterator
from math import prod

import numpy as np

from harness.case import Buffer, Case, output, sample
from harness.source import cuda

Shape = tuple[int, int, int]
WIDE, NARROW = cuda("shapes", "O3-64"), cuda("shapes", "O3-32")
# Each neighbour's weight, and the roll that brings it to the centre.
NEIGHBOURS = [(1, 1, 2), (2, -1, 2), (3, 1, 1), (4, -1, 1)]


def label(shape: Shape) -> str:
    return "x".join(map(str, shape))


def packed(x, y, z):
    return x | y << 11 | z << 22


def coordinates(block: Shape, grid: Shape) -> Case:
    bz, by, bx, tz, ty, tx = np.indices(grid[::-1] + block[::-1]).reshape(6, prod(grid), prod(block))
    start = tx + 3 * ty + 5 * tz + np.arange(prod(grid))[:, None]
    steps = sum(start // 3**power > 1 for power in range(10))
    rows = packed(tx, ty, tz), packed(bx, by, bz), packed(*block), packed(*grid), steps[:, ::-1]
    return Case("coordinates", WIDE, [output(np.broadcast_arrays(*rows))], block, grid, label=label(block))


def interior(block: Shape, sources: list) -> Case:
    width, height, depth = size = 109, 19, 2 * block[2] - 1
    field, by_row = sample((depth, height, width)), sample(height, seed=1)
    result = sum(weight * np.roll(field, step, axis) for weight, step, axis in NEIGHBOURS) + by_row[:, None]
    is_inside = np.pad(np.ones((height - 2, width - 2), bool), 1)
    arguments = [
        output(result, written=is_inside),
        Buffer(field, guard=0),
        Buffer(by_row),
        *map(np.int32, size),
    ]
    grid = tuple(-(-extent // side) for extent, side in zip(size, block, strict=True))
    return Case("interior", sources, arguments, block, grid, label=label(block))


def grid_stride(threads: int, blocks: int, count: int) -> Case:
    """Adding, not storing, shows a block that runs twice."""
    old = sample(count)
    arguments = [Buffer(old, old + np.arange(count) // threads % blocks), np.int32(count)]
    return Case("grid_stride", WIDE, arguments, (threads,), (blocks,), label=f"{blocks}x{threads}")


def cases() -> Iterator[Case]:
    yield coordinates((1, 1, 1), (5, 3, 2))
    yield coordinates((7, 1, 1), (131, 1, 2))
    yield coordinates((8, 8, 1), (3, 2, 1))
    yield coordinates((12, 8, 1), (1, 3, 1))
    yield coordinates((100, 1, 1), (2, 1, 3))
    yield coordinates((16, 16, 1), (2, 2, 1))
    yield coordinates((4, 4, 4), (3, 2, 2))
    yield coordinates((33, 3, 1), (5, 1, 1))
    yield coordinates((1, 5, 9), (2, 3, 1))
    yield coordinates((1024, 1, 1), (3, 1, 1))
    yield from (interior(block, WIDE) for block in ((8, 8, 1), (100, 1, 1), (16, 16, 1), (33, 3, 1)))
    yield from (interior(block, NARROW) for block in ((12, 8, 1), (4, 4, 4), (32, 2, 2)))
    yield grid_stride(7, 1021, 10007)
    yield grid_stride(32, 67, 5003)
