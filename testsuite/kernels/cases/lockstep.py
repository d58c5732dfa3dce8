"""Kernels that depend on how NVIDIA's hardware schedules threads: each form gets them right or refuses."""

from collections.abc import Iterator

import numpy as np

from harness.case import FORMS, Buffer, Case, output, sample
from harness.line import BLOCK, BLOCKS, COUNT, THREAD, THREADS, line
from harness.source import Ptx, cuda, ptx

WIDE = cuda("lockstep", "O3-64")
MIXED = cuda("lockstep", "O3-64 O0-32")
ACCESS = r"\b(ld|st|atom)\."
BARRIER = r"\bbar(rier)?\.sync"
HAZARD = {"refused": ("thread",), "blames": ACCESS}
EARLY_EXIT = {"refused": ("thread",), "blames": BARRIER}
# From sm_70 on, the odd and the even lanes meet at their two barriers.
MEETING_LANES = """.version 6.0
.target sm_70
.address_size 64
.entry meeting_lanes()
{
    .reg .b32 %t;
    .reg .pred %is_odd;
    mov.b32 %t, %tid.x;
    and.b32 %t, %t, 1;
    setp.ne.b32 %is_odd, %t, 0;
    @%is_odd barrier.sync 0;
    @!%is_odd barrier.sync 0;
}
"""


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
    alone = Buffer(values[:18], np.r_[values[17], values[1:18]])
    yield Case("volatile_global", WIDE, [alone], (1,), label="alone")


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


def divergent_barriers() -> Iterator[Case]:
    sources, values = cuda("divergent", "O3-64 O0-32"), sample(COUNT)
    yield line("barrier_in_branch", sources, output(np.where(THREAD < 32, 31 - THREAD, 0)), **EARLY_EXIT)
    yield line("barrier_in_loop", sources, Buffer(values, 3 * (values + (THREAD >= 64))), **EARLY_EXIT)
    yield line("producer_and_consumer", sources, output(THREAD + 32, written=THREAD < 32), **EARLY_EXIT)
    yield line("consumer_and_producer", sources, output(THREAD % 32 * 5, written=THREAD >= 32), **EARLY_EXIT)

    active, rounds = 67, 3
    kept = 3 * THREAD + (active > THREAD) * (rounds * (active - 1 - THREAD) + 100 * sum(range(rounds)))
    results = kept + 69 - THREAD + 100 * rounds * (active > 69 - THREAD)
    for block in ((70, 1), (10, 7)):
        arguments = [output(results), np.int32(active)]
        options = {"label": str(block[0]), "runs_natively": False, **EARLY_EXIT}
        yield Case("split_warp", sources, arguments, block, (BLOCKS,), **options)


def refusals() -> Iterator[Case]:
    def refusal(kernel: str, blames: str) -> Case:
        cells = Buffer(np.zeros(COUNT + 1, np.int32))
        return line(kernel, cuda("refusals", "O3-64 O0-32"), cells, refused=FORMS, blames=blames)

    yield from (refusal(kernel, ACCESS) for kernel in ("polled_flag", "spin_lock"))
    source = Ptx("meeting_lanes", "sm70-64", 64, MEETING_LANES)
    yield Case("meeting_lanes", [source], [], (32,), refused=FORMS, blames=BARRIER)


def cases() -> Iterator[Case]:
    for group in (hazards, shape_dependent, exits, divergent_barriers, refusals):
        yield from group()
