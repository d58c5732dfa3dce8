"""Reads a floating-point or comparing opcode, such as fma.rz.ftz.sat.f32, and gives its Instruction."""

import math
import operator
from collections.abc import Callable, Iterator
from itertools import product

from harness.arithmetic import (
    OPERATIONS,
    ROUNDINGS,
    by_lane,
    clamp_to_unit,
    flush,
    flush_result,
    flushing,
    operation,
    rectify,
    rounded,
    saturate,
    selecting,
    then,
    to_integer,
    to_whole,
    wrap,
)
from harness.batch import Instruction
from harness.formats import FORMATS, is_float, is_packed, lane

ORDERED = {
    "eq": operator.eq,
    "ne": lambda a, b: a < b or a > b,
    "lt": operator.lt,
    "le": operator.le,
    "gt": operator.gt,
    "ge": operator.ge,
}
RELATIONS = {
    **ORDERED,
    **{f"{name}u": lambda a, b, f=holds: f(a, b) or a != a or b != b for name, holds in ORDERED.items()},
    "nan": lambda a, b: a != a or b != b,
    "num": lambda a, b: a == a and b == b,
}
UNSIGNED = {"lo": operator.lt, "ls": operator.le, "hi": operator.gt, "hs": operator.ge}
COMBINATIONS = {"and": operator.and_, "or": operator.or_, "xor": operator.xor}


def spellings(*patterns: str) -> list[str]:
    """Every opcode of patterns such as add.rn|rz.sat?.f32, where a slot that ends in ? may stay empty."""
    opcodes = []
    for pattern in patterns:
        slots = [slot.replace("?", "|").split("|") for slot in pattern.split(".")]
        opcodes += [".".join(filter(None, words)) for words in product(*slots)]
    return opcodes


def keeping(function: Callable) -> Callable:
    return function


def modified(function: Callable, kind: str, words: list[str]) -> Callable:
    """Adds the effects of .ftz, .sat, .relu and packing to a function of single values."""
    if "ftz" in words:
        function = flushing(function, lane(kind))
    if "sat" in words:
        function = then(function, clamp_to_unit)
    if "relu" in words:
        function = then(function, rectify)
    return by_lane(function) if is_packed(kind) else function


def exact(opcode: str, prepare: Callable = keeping) -> Instruction:
    """An instruction that rounds once. A second type is that of all operands but the last."""
    name, *words = opcode.split(".")
    kinds = [word for word in words if is_float(word)]
    rounding = next((word for word in words if word in ROUNDINGS), "rn")
    signature = " ".join([kinds[0], *[kinds[-1]] * (OPERATIONS[name][1] - 1), kinds[0]])
    function = modified(operation(name, lane(kinds[0]), rounding), kinds[0], words)
    return Instruction(opcode, signature, prepare(function))


def approximate(opcode: str, domain: Callable = lambda *_: True, prepare: Callable = keeping, **error: float):
    """An instruction with the error that the manual states, on the domain for which it states it."""
    name, *words, kind = opcode.split(".")
    _, precision, normal, greatest = FORMATS[lane(kind)]
    function = operation(name, "f64")

    def value(*operands: float) -> float | None:
        result = function(*operands)
        if not domain(*operands) or greatest / 2 < abs(result) < math.inf and abs(result) / 2 < greatest:
            return None
        if "ftz" in words or prepare is not keeping:
            result = None if normal / 2 < abs(result) < 2 * normal else result
        return math.copysign(math.inf, result) if result and abs(result) > greatest else result

    # A subnormal result has less precision than a relative bound asks for.
    error["absolute"] = error.get("absolute", 0) + normal * max(
        error.get("relative", 0), 2.0 ** (1 - precision)
    )
    signature = " ".join([kind] * (OPERATIONS[name][1] + 1))
    return Instruction(opcode, signature, prepare(modified(value, kind, words)), **error)


def signed(opcode: str) -> Instruction:
    """abs or neg."""
    name, *words, kind = opcode.split(".")
    return Instruction(opcode, f"{kind} {kind}", modified(getattr(operator, name), kind, words))


def extreme(opcode: str, count: int = 2) -> Instruction:
    """min or max of floats."""
    name, *words, kind = opcode.split(".")
    select = selecting(min if name == "min" else max)

    def value(*operands: float) -> float:
        if "NaN" in words and any(map(math.isnan, operands)):
            return math.nan
        result = select(*map(abs, operands)) if "abs" in words else select(*operands)
        return result * math.prod(math.copysign(1, x) for x in operands) if "xorsign" in words else result

    return Instruction(opcode, " ".join([kind] * (count + 1)), modified(value, kind, words))


def conversion(opcode: str) -> Instruction:
    """cvt. Two singles that become a pair are its high and its low lane, in that order."""
    _, *words, kind, source = opcode.split(".")
    to, of = lane(kind), lane(source)
    rounding = next((word for word in words if word.removesuffix("i") in (*ROUNDINGS, "rna")), "rn")

    def value(a):
        a = a if is_float(of) else wrap(a, of)
        a = flush(a) if "ftz" in words and of == "f32" else a
        if not is_float(to):
            return to_integer(a, to, of, rounding[:2]) if is_float(of) else saturate(a, to)
        if "satfinite" in words and abs(a) > FORMATS[to].greatest:
            a = math.copysign(FORMATS[to].greatest, a)
        result = to_whole(a, rounding[:2]) if rounding[-1] == "i" else rounded(a, to, rounding)
        return flush_result(result) if "ftz" in words and to == "f32" else result

    def holder(name: str) -> str:
        return f"{name[0]}16" if name in ("s8", "u8") else name

    function = modified(value, kind, [word for word in words if word != "ftz" and is_float(to)])
    if is_packed(kind) and not is_packed(source):
        return Instruction(opcode, f"{kind} {source}:x {source}:y", lambda a, b: function((b, a)))
    return Instruction(opcode, f"{holder(kind)} {holder(source)}", function)


def comparison(opcode: str) -> Instruction:
    """set or setp. The predicate to combine with is c >= 0, and setp's p|q are bits 0 and 1 of the result."""
    name, relation, *words, source = opcode.split(".")
    holds = (RELATIONS | UNSIGNED)[relation]
    combine = next((COMBINATIONS[word] for word in words if word in COMBINATIONS), None)
    before, last, kinds = ("setp.lt.s32 %q, %c, 0; ", ", !%q", " s32") if combine else ("", "", "")

    def truths(a, b, c: int = 0) -> list[bool]:
        pairs = zip(a, b, strict=True) if is_packed(source) else [(a, b)]
        if "ftz" in words:
            pairs = [(flush(x, lane(source)), flush(y, lane(source))) for x, y in pairs]
        results = [holds(x, y) for x, y in pairs]
        results = results if is_packed(source) else [results[0], not results[0]]
        return [combine(result, c >= 0) for result in results] if combine else results

    if name == "setp":
        # A single half has no second result.
        is_pair = source not in ("f16", "bf16")
        text = f"{before}{opcode} %p{'|%q' * is_pair}, %a, %b{last}; selp.s32 %d, 1, 0, %p"
        text += "; @%q or.b32 %d, %d, 2" * is_pair
        return Instruction(
            text, f"s32 {source} {source}{kinds}", then(truths, lambda t: t[0] + 2 * t[1] * is_pair)
        )
    true = 1.0 if is_float(words[-1]) else -1
    if is_packed(source):
        result, value = words[-1] if is_float(words[-1]) else "u16x2", lambda t: (true * t[0], true * t[1])
    else:
        result, value = words[-1], lambda t: true * t[0]
    text = f"{before}{opcode} %d, %a, %b{last}"
    return Instruction(text, f"{result} {source} {source}{kinds}", then(truths, value))


def comparisons(kind: str, prepare: Callable = keeping) -> Iterator[Instruction]:
    """set and setp with each relation that the type has."""
    signature = f"s32 {kind} {kind}"
    for name, relation in (RELATIONS if is_float(kind) else ORDERED).items():
        holds = prepare(relation)
        yield Instruction(f"setp.{name}.{kind} %p, %a, %b; selp.s32 %d, 1, 0, %p", signature, holds)
        yield Instruction(f"set.{name}.u32.{kind}", signature, then(holds, operator.neg))
