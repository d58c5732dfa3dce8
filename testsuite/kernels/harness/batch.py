"""Makes one kernel, and its case, from many instructions, since each OpenCL build costs about a second.

Each thread loads its operands, runs every instruction on them, and stores each result in a row of its own.
"""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from harness.arithmetic import dtype, width, wrap
from harness.case import Buffer, Case, output
from harness.edges import POINTS, SIDE, column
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


SM13_64 = Dialect("sm13-64", ".version 1.4\n.target sm_13", 64, True, False)
SM13_32 = Dialect("sm13-32", ".version 1.4\n.target sm_13", 32, True, True)
SM60_64 = Dialect("sm60-64", ".version 6.0\n.target sm_60\n.address_size 64", 64, False, True)
SM60_32 = Dialect("sm60-32", ".version 6.0\n.target sm_60\n.address_size 32", 32, False, False)
LEGACY = (SM13_64, SM13_32)
MODERN = (SM60_64, SM60_32)


@dataclass
class Instruction:
    # An opcode, or statements on the result %d, the operands %a, %b and %c, and the predicates %p and %q.
    text: str
    # The types of the result's register and of the operands' registers, as in "s32 s16 s16".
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
        kinds = self.signature.split()[1:]
        return list(zip(kinds, "x" if len(kinds) == 1 else "abc", strict=False))

    def statements(self) -> str:
        registers = dict(zip("dabc", [(self.result, "d"), *self.operands], strict=False))
        text = (
            self.text if " " in self.text else f"{self.text} " + ", ".join(f"%{name}" for name in registers)
        )
        return re.sub(r"%([dabc])\b", lambda match: register(*registers[match[1]]), text)

    def expected(self) -> np.ma.MaskedArray:
        results = list(map(self.function, *(column(*operand) for operand in self.operands)))
        values = [0 if result is None else result for result in results]
        if self.result[0] != "f":
            values = [wrap(value, self.result) for value in values]
        return np.ma.array(values, dtype(self.result), mask=[result is None for result in results])


def register(kind: str, position: str) -> str:
    return f"%{position}_{kind}"


def kernel_text(name: str, rows: dict[str, list[Instruction]], columns: list, dialect: Dialect) -> str:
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
        letter = kind[0].replace("s", "u") if dialect.typed_registers else "b"
        body.append(f".reg .{letter}{width(kind)} {register(kind, position)}")
    body += ["cvt.u32.u16 %first, %ctaid.x", f"mul.lo.u32 %first, %first, {SIDE}"]
    body += ["cvt.u32.u16 %index, %tid.x", "add.u32 %index, %index, %first"]
    for kind, position in columns:
        body += [*point_into(kind, position), f"ld.global.{kind} {register(kind, position)}, [%base+0]"]
    for kind, instructions in rows.items():
        body += point_into(kind, "d")
        for row, instruction in enumerate(instructions):
            store = f"st.global.{kind} [%base+{row * POINTS * width(kind) // 8}], {register(kind, 'd')}"
            body += [instruction.statements(), store]

    parameters = ", ".join(f".param .{address} {position}_{kind}" for kind, position in arrays)
    statements = "".join(f"\t{statement};\n" for statement in body)
    return f"{dialect.header}\n.entry {name} ({parameters})\n{{\n{statements}\texit;\n}}\n"


def result_table(kind: str, instructions: list[Instruction]) -> Buffer:
    def describe(index: tuple[int, ...]) -> str:
        instruction = instructions[index[0]]
        return f"{instruction.text} of {[column(*operand)[index[1]] for operand in instruction.operands]}"

    expected = np.ma.stack([instruction.expected() for instruction in instructions])
    magnitudes = np.abs(np.nan_to_num(expected.data.astype(np.float64), posinf=0, neginf=0))
    tolerance = [one.relative * row + one.absolute for one, row in zip(instructions, magnitudes, strict=True)]
    return output(expected, dtype(kind), tolerance=np.array(tolerance), describe=describe)


def batch(name: str, dialects: Sequence[Dialect], instructions: Sequence[Instruction]) -> Case:
    rows: dict[str, list[Instruction]] = {}
    for instruction in instructions:
        rows.setdefault(instruction.result, []).append(instruction)
    columns = sorted({operand for instruction in instructions for operand in instruction.operands})
    sources = [
        Ptx(name, one.name, one.address_bits, kernel_text(name, rows, columns, one)) for one in dialects
    ]
    arguments = [Buffer(np.array(column(kind, position), dtype(kind))) for kind, position in columns]
    arguments += [result_table(kind, table) for kind, table in rows.items()]
    return Case(name, sources, arguments, block=(SIDE,), grid=(SIDE,))


def comparisons(kind: str, prepare: Callable = lambda function: function) -> list[Instruction]:
    """set and setp with each relation that the type has."""
    relations = {
        "eq": lambda a, b: a == b,
        "ne": lambda a, b: a < b or a > b,
        "lt": lambda a, b: a < b,
        "le": lambda a, b: a <= b,
        "gt": lambda a, b: a > b,
        "ge": lambda a, b: a >= b,
    }
    if kind[0] == "f":
        ordered = dict(relations)
        relations["nan"] = lambda a, b: math.isnan(a) or math.isnan(b)
        relations["num"] = lambda a, b: not relations["nan"](a, b)
        for name, holds in ordered.items():
            relations[f"{name}u"] = lambda a, b, holds=holds: holds(a, b) or relations["nan"](a, b)
    signature = f"s32 {kind} {kind}"
    instructions = []
    for name, relation in relations.items():
        holds = prepare(relation)
        select = f"setp.{name}.{kind} %p, %a, %b; selp.s32 %d, 1, 0, %p"
        instructions.append(Instruction(select, signature, holds))
        instructions.append(
            Instruction(f"set.{name}.u32.{kind}", signature, lambda *x, holds=holds: -holds(*x))
        )
    return instructions
