"""Makes one kernel, and its case, from many instructions, since each OpenCL build costs about a second.

Each thread loads its operands, runs every instruction on them, and stores each result in a row of its own.
"""

import math
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from harness.case import Buffer, Case, poison
from harness.edges import BLOCKS, POINTS, SIDE, column
from harness.formats import decode, dtype, encode, is_float, is_packed, width
from harness.source import Ptx


@dataclass(frozen=True)
class Dialect:
    name: str
    header: str
    address_bits: int
    # Old nvcc declares typed registers; current Clang declares even floats as bits.
    typed_registers: bool
    # Loads b by the block's index, so that the block form mixes a scalar with vectors.
    uniform_b: bool

    def source(self, name: str, pointers: Sequence[str], body: Sequence[str]) -> Ptx:
        """A module with one kernel, whose parameters are all pointers."""
        parameters = ", ".join(f".param .u{self.address_bits} {pointer}" for pointer in pointers)
        statements = "".join(f"\t{statement};\n" for statement in body)
        text = f"{self.header}\n.entry {name} ({parameters})\n{{\n{statements}\texit;\n}}\n"
        return Ptx(name, self.name, self.address_bits, text)


SM13_64 = Dialect("sm13-64", ".version 1.4\n.target sm_13", 64, True, False)
SM13_32 = Dialect("sm13-32", ".version 1.4\n.target sm_13", 32, True, True)
SM60_64 = Dialect("sm60-64", ".version 6.0\n.target sm_60\n.address_size 64", 64, False, True)
SM60_32 = Dialect("sm60-32", ".version 6.0\n.target sm_60\n.address_size 32", 32, False, False)
LEGACY = (SM13_64, SM13_32)
MODERN = (SM60_64, SM60_32)
SM90 = Dialect("sm90", ".version 8.3\n.target sm_90\n.address_size 64", 64, False, False)
CURRENT = (SM90, replace(SM90, name="sm90-uniform", uniform_b=True))
SM100 = Dialect("sm100", ".version 9.1\n.target sm_100a\n.address_size 64", 64, False, False)

OPERANDS = "abce"
REGISTER = r"%([dabce])\b"


@dataclass
class Instruction:
    # An opcode, or statements on the result %d, the operands %a, %b, %c and %e, and the predicates %p and %q.
    text: str
    # The types of the result's register and of the operands' registers, as in "s32 s16 s16". An operand may
    # name its column of values, as in f32:x.
    signature: str
    function: Callable
    # The error allowed in an approximate result: a fraction of it, and an amount.
    relative: float = 0.0
    absolute: float = 0.0

    @property
    def result(self) -> str:
        return self.signature.split()[0]

    @property
    def operands(self) -> list[tuple[str, str]]:
        """The type and position of each column of values that it reads."""
        words = self.signature.split()[1:]
        positions = "x" if len(words) == 1 else OPERANDS
        return [
            tuple(f"{word}:{usual}".split(":")[:2]) for word, usual in zip(words, positions, strict=False)
        ]

    @property
    def spelled(self) -> str:
        names = ", ".join(f"%{name}" for name in "d" + OPERANDS[: len(self.operands)])
        return self.text if " " in self.text else f"{self.text} {names}"

    def given(self, **constants: int) -> "Instruction":
        """The same with some operands written as constants, which invite folding."""
        text = re.sub(REGISTER, lambda match: str(constants.get(match[1], match[0])), self.spelled)

        def function(*operands):
            return self.function(*map(constants.get, OPERANDS, operands))

        return replace(self, text=text, function=function)

    def statements(self) -> str:
        registers = dict(zip("d" + OPERANDS, [(self.result, "d"), *self.operands], strict=False))
        return re.sub(REGISTER, lambda match: register(*registers[match[1]]), self.spelled)

    def expected(self) -> np.ma.MaskedArray:
        """With the lanes of a packed result side by side."""
        results = list(map(self.function, *(column(*operand) for operand in self.operands)))
        if is_packed(self.result):
            results = [result for lanes in results for result in lanes]
        unknown = [result is None for result in results]
        values = [0 if result is None else result for result in results]
        if is_float(self.result):
            return np.ma.array(values, np.float64, mask=unknown)
        words = np.array([value % 2**64 for value in values], np.uint64)
        return np.ma.array(words.astype(dtype(self.result)), mask=unknown)


def moved_as(kind: str) -> str:
    """The type with which ld and st move it."""
    return kind if re.fullmatch(r"[su]\d+|f32|f64", kind) else f"b{width(kind)}"


def register(kind: str, position: str) -> str:
    return f"%{position}_{kind}"


def kernel(name: str, rows: dict[str, list[Instruction]], columns: list, dialect: Dialect) -> Ptx:
    """The parameters are the operands' columns, then one table for each type of result."""
    address = f"u{dialect.address_bits}"
    scale = "mul.wide.u32" if dialect.address_bits == 64 else "mul.lo.u32"
    arrays = [*columns, *((kind, "d") for kind in rows)]

    def point_into(kind: str, position: str) -> list[str]:
        index = "%first" if position == "b" and dialect.uniform_b else "%index"
        return [
            f"ld.param.{address} %base, [{position}_{kind}]",
            f"{scale} %offset, {index}, {width(kind) // 8}",
            f"add.{address} %base, %base, %offset",
        ]

    body = [".reg .pred %p, %q", ".reg .u32 %first, %index", f".reg .{address} %base, %offset"]
    for kind, position in arrays:
        letter = moved_as(kind)[0].replace("s", "u") if dialect.typed_registers else "b"
        body.append(f".reg .{letter}{width(kind)} {register(kind, position)}")
    body += ["cvt.u32.u16 %first, %ctaid.x", f"mul.lo.u32 %first, %first, {SIDE}"]
    body += ["cvt.u32.u16 %index, %tid.x", "add.u32 %index, %index, %first"]
    for kind, position in columns:
        load = f"ld.global.{moved_as(kind)} {register(kind, position)}, [%base+0]"
        body += [*point_into(kind, position), load]
    for kind, instructions in rows.items():
        body += point_into(kind, "d")
        for row, instruction in enumerate(instructions):
            offset = row * POINTS * width(kind) // 8
            store = f"st.global.{moved_as(kind)} [%base+{offset}], {register(kind, 'd')}"
            body += [instruction.statements(), store]

    return dialect.source(name, [f"{position}_{kind}" for kind, position in arrays], body)


def result_table(kind: str, instructions: list[Instruction]) -> Buffer:
    def describe(index: tuple[int, ...]) -> str:
        instruction, point = instructions[index[0]], index[1] // (1 + is_packed(kind))
        return f"{instruction.text} of {[column(*operand)[point] for operand in instruction.operands]}"

    expected = np.ma.stack([instruction.expected() for instruction in instructions])
    magnitudes = np.abs(np.nan_to_num(expected.data.astype(np.float64), posinf=0, neginf=0))
    tolerance = [one.relative * row + one.absolute for one, row in zip(instructions, magnitudes, strict=True)]
    before = poison(expected.shape, dtype(kind))
    return Buffer(before, expected, np.array(tolerance), describe=describe, decode=partial(decode, kind))


def batch(name: str, dialects: Sequence[Dialect], instructions: Sequence[Instruction]) -> Case:
    rows: dict[str, list[Instruction]] = {}
    for instruction in instructions:
        rows.setdefault(instruction.result, []).append(instruction)
    columns = sorted({operand for instruction in instructions for operand in instruction.operands})
    sources = [kernel(name, rows, columns, one) for one in dialects]
    arguments = [Buffer(encode(kind, column(kind, position))) for kind, position in columns]
    arguments += [result_table(kind, table) for kind, table in rows.items()]
    return Case(name, sources, arguments, block=(SIDE,), grid=(BLOCKS,), runs_natively=SM100 not in dialects)


def batches(
    name: str, dialects: Sequence[Dialect], instructions: Iterable[Instruction], size: int
) -> Iterator[Case]:
    """Several kernels, as build times grow faster than a kernel does. They take the dialects in turn."""
    instructions = list(instructions)
    count = math.ceil(len(instructions) / size)
    for number in range(count):
        share = instructions[number * len(instructions) // count : (number + 1) * len(instructions) // count]
        yield batch(f"{name}{number}", [dialects[number % len(dialects)]], share)
