"""Rooted pointers, pointers in structs, pointers that go through the slabs, and buffers that alias."""

from collections.abc import Iterator

import numpy as np

from harness.case import Buffer, Case, output, sample, scratch
from harness.line import COUNT, INDEX, MIRROR, THREAD, THREADS, line
from harness.source import cuda

OPTIMISED = cuda("pointers", "O3-64 O3-32")
MIXED = cuda("pointers", "O3-64 O0-32")
OTHER_MIXED = cuda("pointers", "O0-64 O3-32")
LOW, HIGH = sample(COUNT + 1, seed=1), sample(COUNT + 1, low=1000, high=2000, seed=2)


def structs() -> Iterator[Case]:
    depth, layers = sample(COUNT + 5, np.float32), sample((3, COUNT), np.float32, seed=1)
    weights = np.array([2, -3, 5, 7], np.int32)

    def model(expected: np.ndarray) -> tuple:
        fields = np.int8(-3), output(expected, np.float32), np.int16(5), Buffer(depth), np.float32(0.5)
        return (*fields, *map(Buffer, layers), *weights)

    yield line("struct_fields", MIXED, np.int32(11), model(depth[5:] * 0.5 + layers[2] - 3 + 11))
    chosen = layers[INDEX % 3, INDEX] * weights[INDEX % 4] + layers[1]
    yield line("indexed_fields", OPTIMISED, np.int32(1), model(chosen))


def walking() -> Case:
    values = sample(COUNT + 30)

    def walk(at: int) -> tuple[int, int]:
        total = 0
        while at < len(values) and values[at] > -80:
            total, at = total + values[at], at + 7
        return total, at

    rows = [*zip(*map(walk, INDEX), strict=True), 4 * INDEX % 256, values[INDEX // 4 * 4]]
    buffer = Buffer(values, guard=0)
    return line("walking", OPTIMISED, output(rows), buffer, buffer + values.nbytes)


def outside_pointers() -> Iterator[Case]:
    # A whole number of the runtime's 256-byte units, so that one past the end is not padding.
    first, second = (Buffer(sample(256, seed=seed), guard=0) for seed in (1, 2))
    rows = output([first.before[-1 - INDEX], second.before[INDEX], np.full(COUNT, -1)])
    yield line("outside", OPTIMISED, rows, first + 1024, second + 4 * 300, None, np.int32(300))
    out = output(LOW[:COUNT] + 1, guard=0)
    yield line("biased", OPTIMISED, out + -4 * 3, Buffer(LOW, guard=0) + -4 * 3, np.int32(3))


def chosen_buffer() -> Case:
    by_lane = np.where(INDEX % 3, LOW[1:], HIGH[:-1])
    even, odd = (output(by_lane + HIGH[:-1], written=by_lane % 2 == parity) for parity in (0, 1))
    return line("chosen_buffer", MIXED, even, odd, Buffer(LOW), Buffer(HIGH), np.int32(0))


def swapped_buffers() -> Case:
    states = [sample(COUNT)]
    for _ in range(3):
        states.append(states[-1] + 2 * states[-1][MIRROR])
    return line("swapped_buffers", OPTIMISED, Buffer(states[0], states[2]), output(states[3]), np.int32(3))


def linked_list() -> Case:
    values = np.where(THREAD + 9 >= THREADS, 1000, np.where(THREAD % 2, LOW[:-1], HIGH[:-1]))
    sums = [values[i : i - t + THREADS : 9].sum() for i, t in zip(INDEX, THREAD, strict=True)]
    return line("linked_list", OTHER_MIXED, output(sums), scratch(16 * COUNT), Buffer(LOW), Buffer(HIGH))


def pointers_in_shared() -> Case:
    old = sample(COUNT, np.int16)
    low, high = (Buffer(old, old + THREAD[MIRROR] * (parity == THREAD % 2)) for parity in (1, 0))
    return line("pointers_in_shared", OPTIMISED, low, high)


def aliases() -> Iterator[Case]:
    old = sample(COUNT)
    both = Buffer(old, (old + 1) * 3 + 5)
    yield line("passed_twice", OPTIMISED, both, both, output(both.after - old))

    words = sample((COUNT, 2), np.uint32, 0, 2**32)
    bits = INDEX.astype(np.float32).view(np.uint32)
    high = (words[:, 1] + 1) % 2**16 + (INDEX << 16)
    shared = Buffer(words, np.stack([(bits ^ np.uint32(2**31)) + 1, high], axis=1))
    yield line("several_types", OPTIMISED, *[shared] * 5, output([bits, np.ones(COUNT), high], np.uint32))

    floats = sample(COUNT, np.float32, 1, 100)
    marked = ((2 * floats).view(np.uint32) + np.uint32(1)).view(np.float32)
    yield line("one_pointer_two_types", OTHER_MIXED, Buffer(floats, marked), output(floats))


def cases() -> Iterator[Case]:
    yield from structs()
    yield from outside_pointers()
    yield from (walking(), chosen_buffer(), swapped_buffers(), linked_list(), pointers_in_shared())
    yield from aliases()
