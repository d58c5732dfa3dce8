"""Shared, local and constant memory, variables with initialisers, and generic addresses."""

from collections.abc import Iterator

import numpy as np

from harness.case import Buffer, Case, output, sample
from harness.line import BLOCK, COUNT, INDEX, MIRROR, THREAD, THREADS, line
from harness.source import cuda

MIXED = cuda("spaces", "O3-64 O0-32")
OTHER_MIXED = cuda("spaces", "O0-64 O3-32")


def generic_arguments() -> Case:
    values = sample(COUNT + 1)
    own = np.array([INDEX, values[:-1], THREAD, np.full(COUNT, 7)])
    at = BLOCK * THREADS + THREAD % 69
    rows = [values[:-1] - 2 * values[1:], values[at] + 1 - 2 * (values[at + 1] + 1)]
    rows.append(own[THREAD % 3, INDEX] - 2 * own[THREAD % 3 + 1, INDEX])
    return line("generic_arguments", MIXED, output(rows), Buffer(values))


def generic_by_lane() -> Case:
    cells = sample(COUNT)
    places = np.array([cells, 300 + INDEX, 100 + INDEX, 200 + INDEX])
    chosen = np.where(THREAD % 3 < 2, THREAD % 3, 2 + THREAD % 2)
    old = places[chosen, INDEX]
    places[chosen, INDEX] = -old
    rows = [old, places[1, MIRROR], places[2] + 2 * places[3]]
    return line("generic_by_lane", cuda("spaces", "O3-64 O3-32"), output(rows), Buffer(cells, places[0]))


def local_sort() -> Case:
    values = sample((COUNT, 9))
    is_used = np.arange(9) <= INDEX[:, None] % 9
    ordered = np.sort(np.where(is_used, values, 1000))
    return line("local_sort", OTHER_MIXED, output(ordered, written=is_used), Buffer(values))


def local_bytes() -> Case:
    values = sample((COUNT, 4), low=-(2**31), high=2**31)
    words = values.copy()
    words.view(np.uint8)[INDEX, INDEX % 16] = INDEX
    rows = [words[:, 2], words.view(np.int16)[INDEX, INDEX % 8], words.view(np.int64)[INDEX, INDEX % 2] >> 24]
    return line("local_bytes", MIXED, output(rows), Buffer(values), np.int32(2))


def transpose() -> Case:
    matrix = sample((21, 37), np.float32)
    arguments = [output(matrix.T.copy(), np.float32), Buffer(matrix), np.int32(37), np.int32(21)]
    return Case("transpose", OTHER_MIXED, arguments, block=(16, 16), grid=(3, 2))


def dynamic_shared() -> Case:
    doubles = INDEX + 0.25
    rows = [doubles[MIRROR] + 1001 * THREAD[MIRROR] + BLOCK * THREADS + 69, doubles.view(np.int32)[1::2]]
    first_word = 2000
    out = output(rows, np.float64)
    return line("dynamic_shared", MIXED, out, np.int32(first_word), shared=4 * (first_word + THREADS))


def variables() -> Case:
    weights = np.array([0.5, -2, 3, 0, 0])
    rows = [weights[INDEX % 5] + weights[1], np.array([1000.5, 0.25])[INDEX % 2] * 300]
    rows += [np.array([10, -20, 30])[INDEX % 3] + 0x123456789, INDEX ^ 1, weights[INDEX % 2 * 2]]
    return line("variables", OTHER_MIXED, output(rows, np.float64), np.int32(1))


def cases() -> Iterator[Case]:
    yield from (generic_arguments(), generic_by_lane(), local_sort(), local_bytes())
    yield from (transpose(), dynamic_shared(), variables())
