"""Kernels that depend on how NVIDIA's hardware schedules threads: each form gets them right or refuses."""

from collections.abc import Iterator

import numpy as np

from harness.case import FORMS, Buffer, Case, output, sample
from harness.line import BLOCK, BLOCKS, COUNT, THREAD, THREADS, line
from harness.source import cuda, ptx

WIDE = cuda("lockstep", "O3-64")
MIXED = cuda("lockstep", "O3-64 O0-32")
ACCESS = r"\b(ld|st|atom)\."
BARRIER = r"\bbar(rier)?\.sync"
HAZARD = {"refused": ("thread",), "blames": ACCESS}
EARLY_EXIT = {"refused": ("thread",), "blames": BARRIER}


def sums(kernel: str, sources: list, threads: int, **options) -> Case:
    values = sample((BLOCKS, threads))
    return Case(
        kernel, sources, [output(values.sum(axis=1)), Buffer(values)], (threads,), (BLOCKS,), **options
    )


def hazards() -> Iterator[Case]:
    yield sums("warp_sum", MIXED, 128, **HAZARD)
    yield sums("plain_warp_sum", ptx("lockstep"), 64, runs_natively=False, **HAZARD)

    values = sample(COUNT)
    scans = [values[i - t % 32 : i + 1].sum() for i, t in enumerate(THREAD)]
    yield line("warp_scan", MIXED, output(scans), Buffer(values), **HAZARD)
    chosen = values[BLOCK * THREADS + np.array([20, 52, 67])[THREAD // 32]]
    yield line("warp_broadcast", WIDE, output(chosen), Buffer(values), **HAZARD)

    rank = np.arange(96)
    exchanged = output((values[rank ^ 31] + rank)[rank ^ 16])
    yield Case("warp_exchange", WIDE, [exchanged, Buffer(values)], (12, 8), **HAZARD)
    yield Case("volatile_global", WIDE, [Buffer(values[:96], values[rank ^ 17] + rank)], (96,), **HAZARD)


def shape_dependent() -> Iterator[Case]:
    """Both shapes are safe, but a proof for one need not cover the other."""
    for block, may_refuse in (((16, 4), ()), ((64, 1), ("thread",))):
        options = {"label": "x".join(map(str, block)), "may_refuse": may_refuse, "blames": ACCESS}
        yield Case("narrow_tile", WIDE, [output(np.arange(64) + 200)], block, **options)


def exits() -> Iterator[Case]:
    values, active = sample(COUNT), 37
    out = output(values[BLOCK * THREADS + (active - 1 - THREAD) % THREADS], written=active > THREAD)
    yield line("exit_before_barrier", MIXED, out, Buffer(values), np.int32(active), **EARLY_EXIT)
    yield sums("exit_in_loop", MIXED, 128, refused=("thread",), blames=f"{BARRIER}|{ACCESS}")


def refusals() -> Iterator[Case]:
    def refusal(kernel: str, blames: str) -> Case:
        cells = Buffer(np.zeros(COUNT + 1, np.int32))
        return line(kernel, cuda("refusals", "O3-64 O0-32"), cells, refused=FORMS, blames=blames)

    yield from (refusal(kernel, BARRIER) for kernel in ("barrier_in_branch", "barrier_in_loop"))
    yield refusal("producer_and_consumer", BARRIER)
    yield from (refusal(kernel, ACCESS) for kernel in ("polled_flag", "spin_lock"))


def cases() -> Iterator[Case]:
    for group in (hazards, shape_dependent, exits, refusals):
        yield from group()
