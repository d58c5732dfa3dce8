"""Runs the integer PTX that random_program.py writes, one thread at a time, as the oracle for it.

Each thread runs alone until it reaches a barrier or exits, so there are no masks or warps here to get wrong.
"""

import operator
import re
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from harness.arithmetic import width, wrap

OPERATIONS = {
    "mov": lambda a: a,
    "cvt": lambda a: a,
    "not": operator.invert,
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "mad": lambda a, b, c: a * b + c,
    "div": operator.floordiv,
    "rem": operator.mod,
    "min": min,
    "max": max,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
    "shl": operator.lshift,
    "shr": operator.rshift,
    "selp": lambda a, b, condition: a if condition else b,
}


class Statement(NamedTuple):
    guard: str | None
    guard_value: int
    name: str
    modifiers: list[str]
    source: str
    result: str
    operands: list[str]


def parse(text: str) -> Statement:
    negation, guard, opcode, operands = re.fullmatch(r"(?:@(!?)(\S+) )?(\S+) ?(.*)", text).groups()
    name, *modifiers = opcode.split(".")
    kinds = [word.replace("b", "u") for word in modifiers if re.fullmatch(r"[bsu]\d+", word)] or ["u1"]
    result = f"u{2 * width(kinds[0])}" if "wide" in modifiers else kinds[0]
    operands = [operand.strip("[]") for operand in operands.split(", ")]
    return Statement(guard, 0 if negation else 1, name, modifiers, kinds[-1], result, operands)


def run_thread(statements: list[Statement], labels: dict, registers: dict, spaces: dict) -> Iterator[int]:
    """Yields each barrier's place. Reading a register or a word that was never written is an error."""

    def read(operand: str) -> int:
        return int(operand) if operand[0] in "-0123456789" else registers[operand]

    place = 0
    while True:
        guard, guard_value, name, modifiers, source, result, operands = statements[place]
        place += 1
        if guard and registers[guard] != guard_value:
            continue
        if name == "exit":
            return
        if name == "bar":
            yield place
        elif name == "bra":
            place = labels[operands[0]]
        elif name == "ld":
            registers[operands[0]] = spaces[modifiers[0]][read(operands[1])]
        elif name == "st":
            spaces[modifiers[0]][read(operands[0])] = read(operands[1])
        elif name == "red":
            memory, address = spaces[modifiers[0]], read(operands[0])
            memory[address] = wrap(OPERATIONS[modifiers[1]](memory[address], read(operands[1])), result)
        else:
            function = getattr(operator, modifiers[0]) if name == "setp" else OPERATIONS[name]
            value = function(*(wrap(read(operand), source) for operand in operands[1:]))
            registers[operands[0]] = wrap(value, f"u{result[1:]}")


def run_grid(body: list[str], block: tuple, blocks: int, parameters: dict[str, int], memory: dict) -> None:
    """Changes `memory`, which holds global words by address. `slots` and `own` each start their space."""
    statements, labels = [], {}
    for text in body:
        if text.endswith(":"):
            labels[text[:-1]] = len(statements)
        else:
            statements.append(parse(text))
    symbols = {"slots": 0, "own": 0} | {name: number for number, name in enumerate(parameters)}
    for index in range(blocks):
        spaces = {"global": memory, "shared": {}, "param": list(parameters.values())}
        threads = []
        for y, x in product(range(block[1]), range(block[0])):
            specials = {"%tid.x": x, "%tid.y": y, "%ntid.x": block[0], "%ntid.y": block[1], "%ctaid.x": index}
            threads.append(run_thread(statements, labels, symbols | specials, spaces | {"local": {}}))
        while threads:
            waiting = {thread: place for thread in threads if (place := next(thread, None))}
            assert len(set(waiting.values())) <= 1, "threads wait at different barriers"
            threads = list(waiting)
