"""Memory and calls as nvcc wrote them for sm_1x, at both pointer widths and with no .address_size."""

from collections.abc import Iterator

import numpy as np

from harness.case import Buffer, Case, output, sample, scratch
from harness.line import COUNT, THREAD, THREADS, line
from harness.source import ptx

SOURCES = ptx("legacy")
T = np.arange(THREADS)


def fields() -> Case:
    values, floats = sample(COUNT, np.float32), sample(4, np.float32, seed=1)
    out = output(values * 0.5 + floats[THREAD % 4] - 3, np.float32)
    model = (out, np.float64(0.5), Buffer(values) + 4, np.float64(-3), *floats)
    return line("fields", SOURCES, np.int32(0), model)


def doubtful_roots() -> Iterator[Case]:
    values = sample(THREADS + 3)
    for source in SOURCES:
        distance = np.dtype(f"uint{source.address_bits}").type
        out = output(np.pad(values[3:], (2, 0)), written=np.arange(THREADS + 2) >= 2)
        yield Case("doubtful_roots", [source], [out, distance(8), distance(12), Buffer(values)], (THREADS,))


def pointer_table() -> Case:
    low, high = sample(THREADS + 1), sample(THREADS + 1, seed=1)
    out = output(np.where(T & 2, high[1:], low[1:])[T ^ 1])
    return Case("pointer_table", SOURCES, [out, scratch(8 * THREADS), Buffer(low), Buffer(high)], (THREADS,))


def every_space() -> Case:
    values = sample((THREADS, 4), low=-1000, high=1000)
    variables = np.array([2, -4, 1, 6])[T % 4] * -7 - 32768
    local = np.where(T % 4 == 3, T, values[T, T % 4])
    out = output(np.stack([variables, local, values[::-1, 0].astype(np.int8), values[::-1, 2]], axis=1))
    return Case("every_space", SOURCES, [out, Buffer(values), np.int16(-1)], (THREADS,), shared=8 * THREADS)


def collatz() -> Case:
    limit = 40

    def score(term: int) -> int:
        terms = []
        while term != 1 and len(terms) < limit:
            terms.append(term)
            term = 3 * term + 1 if term % 2 else term // 2
        return sum(1 + 1000 * (term % 2) for term in terms)

    return Case("collatz", SOURCES, [output(list(map(score, T + 1))), np.int32(limit)], (THREADS,))


def cases() -> Iterator[Case]:
    yield from (fields(), *doubtful_roots(), pointer_table(), every_space(), collatz())
