"""The video instructions. They have millions of spellings, so a seeded choice of them is tried.

VIDEO_SEED in the environment makes another choice.
"""

import operator
import os
import random
from collections.abc import Callable, Iterator
from itertools import cycle

from harness.arithmetic import joined, parts, saturate, wrap
from harness.batch import CURRENT, Instruction, batches
from harness.case import Case
from harness.opcodes import ORDERED

SIGNATURE = "u32 u32 u32 u32"
SELECTORS = [".b0", ".b1", ".b2", ".b3", ".h0", ".h1"]
ARITHMETIC = {
    "vadd": operator.add,
    "vsub": operator.sub,
    "vabsdiff": lambda a, b: abs(a - b),
    "vmin": min,
    "vmax": max,
}
SHIFTS = {
    "vshl.clamp": lambda a, b: a << min(b, 32),
    "vshl.wrap": lambda a, b: a << b % 32,
    "vshr.clamp": lambda a, b: a >> min(b, 32),
    "vshr.wrap": lambda a, b: a >> b % 32,
}
AVERAGE = {"vavrg": lambda a, b: a + b + (a + b >= 0) >> 1}
SECONDARY = {"add": operator.add, "min": min, "max": max}


def field(selector: str) -> tuple[int, int]:
    """The first bit and the width of what a selector names."""
    bits = {"b": 8, "h": 16}[selector[1]] if selector else 32
    return bits * int(selector[2:] or 0), bits


def reader(sign: str, selector: str) -> Callable:
    start, bits = field(selector)
    kind = f"{sign}{bits}"
    return lambda value: wrap(value >> start, kind)


def opening(name: str, lanes: str, generator: random.Random) -> tuple[str, list[str]]:
    """The mnemonic with its types, and the signs of the result and of the two operands."""
    signs = generator.choices("su", k=3)
    if name in ORDERED:
        return f"vset{lanes}.{signs[1]}32.{signs[2]}32.{name}", ["u", *signs[1:]]
    if name in SHIFTS:
        signs[2] = "u"
    return name.split(".")[0] + lanes + "".join(f".{sign}32" for sign in signs), signs


def any_selector(generator: random.Random) -> str:
    return generator.choice(SELECTORS) if generator.random() < 0.5 else ""


def scalar(name: str, ending: str, saturates: bool, generator: random.Random) -> Instruction:
    """The ending is a secondary operation, a part of c to replace, or nothing."""
    opcode, signs = opening(name, "", generator)
    first, second = any_selector(generator), any_selector(generator)
    merged = generator.choice(SELECTORS) if ending == "merge" else ""
    read_a, read_b, read_c = map(reader, (*signs[1:], signs[0]), (first, second, ""))
    compute = (ARITHMETIC | SHIFTS | ORDERED)[name]
    start, bits = field(merged)

    def value(a: int, b: int, c: int) -> int | None:
        result = int(compute(read_a(a), read_b(b)))
        # The manual gives intermediate results 34 bits and then 33, without saying how longer ones are cut.
        if saturates and result != wrap(result, "s34"):
            return None
        result = saturate(result, f"{signs[0]}{bits}") if saturates else result
        if ending in ("min", "max") and result != wrap(result, "s33"):
            return None
        if ending in SECONDARY:
            return SECONDARY[ending](result, read_c(c))
        return c & ~(2**bits - 1 << start) | result % 2**bits << start

    opcode += ".sat" * saturates + name[4:] * (name in SHIFTS) + f".{ending}" * (ending in SECONDARY)
    return Instruction(f"{opcode} %d{merged}, %a{first}, %b{second}{', %c' * bool(ending)}", SIGNATURE, value)


def multiply_add(negated: str, scale: int, saturates: bool, generator: random.Random) -> Instruction:
    """`negated` lists operands, or is + for the mode that adds one."""
    opcode, signs = opening("vmad", "", generator)
    first, second = any_selector(generator), any_selector(generator)
    read_a, read_b = reader(signs[1], first), reader(signs[2], second)
    is_product_signed = "s" in signs[1:] or negated in ("a", "b")
    kind = "s32" if is_product_signed or "c" in negated else "u32"

    def value(a: int, b: int, c: int) -> int | None:
        # The manual's table reads this c as unsigned, and its pseudocode as signed.
        if kind == "s32" and not is_product_signed and c >= 2**31 and (scale or saturates):
            return None
        product = read_a(a) * read_b(b) * (-1 if negated in ("a", "b") else 1)
        result = product + wrap(c, kind) * (-1 if "c" in negated else 1) + (negated == "+") >> scale
        return saturate(result, kind) if saturates else result

    opcode += ".po" * (negated == "+") + ".sat" * saturates + f".shr{scale}" * bool(scale)
    a, b, c = ("-" * (name in negated) + f"%{name}" for name in "abc")
    return Instruction(f"{opcode} %d, {a}{first}, {b}{second}, {c}", SIGNATURE, value)


def parallel(name: str, lanes: int, ending: str, generator: random.Random) -> Instruction:
    opcode, signs = opening(name, str(lanes), generator)
    bits = 32 // lanes
    result_kind, first_kind, second_kind = (f"{sign}{bits}" for sign in signs)
    compute = (ARITHMETIC | AVERAGE | ORDERED)[name]

    def chosen(usual: range, other: list[int]) -> tuple[list[int], str]:
        """Lanes from the low one up, and their spelling."""
        if generator.random() < 0.4:
            return list(usual), ""
        return other, (".h" if lanes == 2 else ".b") + "".join(map(str, reversed(other)))

    written, mask = chosen(range(lanes), sorted(generator.sample(range(lanes), generator.randint(1, lanes))))
    left, first = chosen(range(lanes), generator.choices(range(2 * lanes), k=lanes))
    right, second = chosen(range(lanes, 2 * lanes), generator.choices(range(2 * lanes), k=lanes))

    def value(a: int, b: int, c: int) -> int:
        both = b << 32 | a
        results = [0] * lanes if ending == ".add" else parts(c, result_kind, lanes)
        for i in written:
            result = compute(
                wrap(both >> left[i] * bits, first_kind), wrap(both >> right[i] * bits, second_kind)
            )
            results[i] = saturate(result, result_kind) if ending == ".sat" else result
        return c + sum(results) if ending == ".add" else joined(results, bits)

    return Instruction(f"{opcode}{ending} %d{mask}, %a{first}, %b{second}, %c", SIGNATURE, value)


def instructions(generator: random.Random) -> Iterator[Instruction]:
    """Operations and endings come in turn, while types and selectors are left to chance."""
    endings, saturations = (
        cycle(["", "add", "merge", "min", "merge", "max"]),
        cycle([True, False, True, True, False]),
    )
    for name in (*ARITHMETIC, *SHIFTS):
        yield from (scalar(name, next(endings), next(saturations), generator) for _ in range(4))
    yield from (scalar(name, next(endings), False, generator) for name in ORDERED)
    for negated in ("", "+", "a", "b", "c", "ab", "abc"):
        for saturates in (False, True):
            yield multiply_add(negated, generator.choice([0, 7, 15]), saturates, generator)
    for lanes in (2, 4):
        for name in (*ARITHMETIC, *AVERAGE):
            yield from (parallel(name, lanes, ending, generator) for ending in ("", ".sat", ".add"))
        for name, ending in zip(ORDERED, cycle(["", ".add"] if lanes == 2 else [".add", ""])):
            yield parallel(name, lanes, ending, generator)


def cases() -> Iterator[Case]:
    yield from batches("video", CURRENT, instructions(random.Random(os.environ.get("VIDEO_SEED", "0"))), 36)
