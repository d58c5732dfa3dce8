"""Every atomic operation on global and shared memory, then the usual ways of using them.

In the generated kernels each operation has a row of cells. The first threads have a cell each, which shows
the old and the new value. The others contend for a few cells, which shows a lost update. Some sit out.
"""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from harness.arithmetic import dtype, width, wrap
from harness.batch import SM13_32, SM13_64, SM60_32, SM60_64, Dialect
from harness.case import Buffer, Case, output, sample
from harness.line import BLOCKS, COUNT, INDEX, THREAD, THREADS, line
from harness.source import Ptx, cuda

ALONE = 40
TARGETS = [t if t < ALONE else ALONE + t % 3 for t in range(THREADS)]
# What cas compares with. About a third of the cells hold it.
EXPECTED = 5

UPDATES: dict[str, Callable] = {
    "add": operator.add,
    "min": min,
    "max": max,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "inc": lambda old, limit: 0 if old >= limit else old + 1,
    "dec": lambda old, limit: limit if old == 0 or old > limit else old - 1,
    "exch": lambda old, new: new,
    "cas": lambda old, new: new if old == EXPECTED else old,
}
WORDS = (
    "add.u32 add.s32 min.s32 min.u32 max.s32 max.u32 and.b32 or.b32 xor.b32 inc.u32 dec.u32 exch.b32 cas.b32"
)
OLD = [f"atom.{one}" for one in WORDS.split()] + ["red.add.u32", "red.max.s32", "red.inc.u32"]
OLD_WIDE = ["atom.add.u64", "atom.exch.b64", "atom.cas.b64"]
NEW = [f"atom.{one}" for one in ("min.s64", "min.u64", "max.s64", "max.u64", "and.b64", "or.b64", "xor.b64")]
NEW += ["atom.add.f32", "atom.add.f64", "red.add.f32"]


@dataclass
class Row:
    instruction: str
    operation: str
    declared: str

    @property
    def kind(self) -> str:
        return self.declared.replace("b", "u")

    @property
    def bits(self) -> int:
        return width(self.kind)

    def values(self, seed: int) -> list:
        if self.kind[0] == "f" or self.operation in ("inc", "dec"):
            return sample(THREADS, dtype(self.kind), 0, 12, seed).tolist()
        generator = np.random.default_rng(seed)
        return np.frombuffer(generator.bytes(THREADS * self.bits // 8), dtype(self.kind)).tolist()

    def tables(self, seed: int) -> list[np.ndarray]:
        """As bits: the cells before, the operands, the cells after and the old values."""
        before, operands = self.values(2 * seed), self.values(2 * seed + 1)
        if self.operation == "cas":
            before[::3] = [EXPECTED] * len(before[::3])
        if self.operation in ("inc", "dec", "exch", "cas"):
            # With one operand for all who contend, their order does not matter.
            operands[ALONE:] = [operands[ALONE]] * (THREADS - ALONE)
        after, olds = list(before), [0] * THREADS
        for t, target in enumerate(TARGETS):
            if t % 8 != 3:
                olds[t] = after[target] if self.instruction == "atom" else 0
                new = UPDATES[self.operation](after[target], operands[t])
                after[target] = new if self.kind[0] == "f" else wrap(new, self.kind)
        tables = before, operands, after, olds
        return [
            np.array(table, dtype(self.kind)).view(f"uint{self.bits}").astype(np.uint64) for table in tables
        ]


def kernel_text(name: str, rows: list[Row], space: str, dialect: Dialect) -> str:
    """Every cell, operand and result has 8 bytes. In shared memory the cells are copied in and out."""
    address = f"u{dialect.address_bits}"
    scale = "mul.wide.u32" if dialect.address_bits == 64 else "mul.lo.u32"
    body = [".reg .pred %acts", ".reg .u32 %t, %target", f".reg .{address} %own, %aim, %at"]
    body += [
        f".reg .{address} %cells, %operands, %olds",
        ".reg .b32 %new32, %old32",
        ".reg .b64 %new64, %old64",
    ]
    body += ["cvt.u32.u16 %t, %tid.x", "rem.u32 %target, %t, 3", f"add.u32 %target, %target, {ALONE}"]
    body += [f"setp.lt.u32 %acts, %t, {ALONE}", "selp.u32 %target, %t, %target, %acts"]
    body += [
        f"{scale} %own, %t, 8",
        f"{scale} %aim, %target, 8",
        "and.b32 %t, %t, 7",
        "setp.ne.u32 %acts, %t, 3",
    ]
    body += [f"ld.param.{address} %{table}, [{table}]" for table in ("cells", "operands", "olds")]

    def point(number: int, table: str, offset: str) -> list[str]:
        is_shared = table == "shared"
        start = (
            f"mov.{address} %at, row{number}"
            if is_shared
            else f"add.{address} %at, %{table}, {number * THREADS * 8}"
        )
        return [start, f"add.{address} %at, %at, %{offset}"]

    copy_in, updates, copy_out = [], [], []
    for number, row in enumerate(rows):
        new, old, cell = f"%new{row.bits}", f"%old{row.bits}", f"b{row.bits}"
        if space == "shared":
            body.append(f".shared .align 8 .b8 row{number}[{THREADS * 8}]")
            copy_in += [*point(number, "cells", "own"), f"ld.global.{cell} {new}, [%at+0]"]
            copy_in += [*point(number, "shared", "own"), f"st.shared.{cell} [%at+0], {new}"]
            copy_out += [*point(number, "shared", "own"), f"ld.shared.{cell} {new}, [%at+0]"]
            copy_out += [*point(number, "cells", "own"), f"st.global.{cell} [%at+0], {new}"]
        operands = (
            [old] * (row.instruction == "atom") + ["[%at+0]"] + [str(EXPECTED)] * (row.operation == "cas")
        )
        updates += [
            *point(number, "operands", "own"),
            f"ld.global.{cell} {new}, [%at+0]",
            f"mov.{cell} {old}, 0",
        ]
        updates += point(number, "shared" if space == "shared" else "cells", "aim")
        updates.append(
            f"@%acts {row.instruction}.{space}.{row.operation}.{row.declared} {', '.join(operands)}, {new}"
        )
        updates += [*point(number, "olds", "own"), f"st.global.{cell} [%at+0], {old}"]
    body += [*copy_in, "bar.sync 0", *updates, "bar.sync 0", *copy_out] if space == "shared" else updates

    parameters = ", ".join(f".param .{address} {table}" for table in ("cells", "operands", "olds"))
    statements = "".join(f"\t{statement};\n" for statement in body)
    return f"{dialect.header}\n.entry {name} ({parameters})\n{{\n{statements}\texit;\n}}\n"


def operations(name: str, space: str, opcodes: list[str], dialects: list[Dialect]) -> Case:
    def describe(index: tuple[int, ...]) -> str:
        return f"{opcodes[index[0]]} at {index[1]}"

    rows = [Row(*opcode.split(".")) for opcode in opcodes]
    before, operands, after, olds = np.stack([row.tables(seed) for seed, row in enumerate(rows)], axis=1)
    contended = np.broadcast_to(np.arange(THREADS) >= ALONE, olds.shape)
    arguments = [Buffer(before, after, describe=describe), Buffer(operands)]
    arguments.append(Buffer(np.zeros_like(olds), np.ma.array(olds, mask=contended), describe=describe))
    sources = [Ptx(name, one.name, one.address_bits, kernel_text(name, rows, space, one)) for one in dialects]
    # An operation that OpenCL lacks is a loop that starts with a plain read, which looks like a race.
    return Case(name, sources, arguments, (THREADS,), races=True)


def idioms() -> Iterator[Case]:
    values = sample(COUNT)
    positive = values[values > 0]
    counts = [COUNT, len(positive), *(values > 0).reshape(BLOCKS, THREADS).sum(axis=1)]
    counters = Buffer(np.zeros(len(counts), np.int32), np.array(counts))
    orders = output(INDEX, any_order=True), output(positive, any_order=True)
    yield line("tickets", cuda("atomics", "O3-64 O0-32"), counters, *orders, Buffer(values))

    products = (values | 1).astype(np.uint32).reshape(-1, 3).prod(axis=0, dtype=np.uint32)
    cells = Buffer(np.ones(3, np.uint32), products)
    yield line("multiply_by_retrying", cuda("atomics", "O0-64 O3-32"), cells, Buffer(values), races=True)

    def sums(takes_part: np.ndarray) -> np.ndarray:
        return np.bincount(THREAD % 5, THREAD * takes_part).astype(np.int32)

    bins = [
        Buffer(np.zeros(5, np.int32), sums((THREAD % 3 > 0) & (parity == THREAD % 2))) for parity in (0, 1)
    ]
    totals = output(np.tile(sums(THREAD % 3 == 0) // BLOCKS, BLOCKS))
    yield line("generic_counts", cuda("atomics", "O3-64"), *bins, totals)


def cases() -> Iterator[Case]:
    yield operations("old_global", "global", OLD + OLD_WIDE, [SM13_64, SM13_32])
    yield operations("old_shared", "shared", OLD, [SM13_64, SM13_32])
    yield operations("new_global", "global", NEW, [SM60_64])
    yield operations("new_shared", "shared", OLD_WIDE + NEW, [SM60_64, SM60_32])
    yield from idioms()
