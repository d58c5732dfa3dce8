"""The launch that most cases share. Each block has two whole warps and a part of a third."""

from collections.abc import Sequence

import numpy as np

from harness.case import Argument, Case
from harness.source import Source

THREADS = 70
BLOCKS = 3
COUNT = THREADS * BLOCKS
# For each thread of the grid: its index in the grid, its index in its block, and its block's index.
INDEX = np.arange(COUNT)
THREAD = INDEX % THREADS
BLOCK = INDEX // THREADS
# The index in the grid of the thread that is as far from its block's end as this one is from the start.
MIRROR = BLOCK * THREADS + THREADS - 1 - THREAD


def line(kernel: str, sources: Sequence[Source], *arguments: Argument, **options) -> Case:
    return Case(kernel, sources, arguments, block=(THREADS,), grid=(BLOCKS,), **options)
