"""Integer instructions on edge values."""

import operator
from collections.abc import Callable, Iterator
from itertools import product

from harness.arithmetic import by_lane, parts, saturate, then, wrap
from harness.batch import CURRENT, LEGACY, SM13_32, SM60_64, Instruction, batch
from harness.case import Case
from harness.formats import width
from harness.opcodes import comparison, comparisons, spellings

INTEGERS = [f"{sign}{bits}" for bits in (16, 32, 64) for sign in "su"]


def quotient(a: int, b: int) -> int | None:
    """Division by zero gives any value, but it must not stop the program."""
    return abs(a) // abs(b) * (1 if (a < 0) == (b < 0) else -1) if b else None


def remainder(a: int, b: int) -> int | None:
    return a - b * quotient(a, b) if b else None


def arithmetic(kind: str) -> Iterator[Instruction]:
    bits = width(kind)
    binary = f"{kind} {kind} {kind}"
    yield Instruction(f"add.{kind}", binary, operator.add)
    yield Instruction(f"sub.{kind}", binary, operator.sub)
    yield Instruction(f"mul.lo.{kind}", binary, operator.mul)
    yield Instruction(f"mul.hi.{kind}", binary, lambda a, b: a * b >> bits)
    yield Instruction(f"mad.lo.{kind}", f"{binary} {kind}", lambda a, b, c: a * b + c)
    yield Instruction(f"div.{kind}", binary, quotient)
    yield Instruction(f"rem.{kind}", binary, remainder)
    yield Instruction(f"min.{kind}", binary, min)
    yield Instruction(f"max.{kind}", binary, max)
    yield Instruction(f"shr.{kind}", f"{kind} {kind} u32", lambda a, b: a >> min(b, bits))
    if bits < 64:
        wide = f"{kind[0]}{2 * bits}"
        yield Instruction(f"mul.wide.{kind}", f"{wide} {kind} {kind}", operator.mul)
        yield Instruction(f"mad.wide.{kind}", f"{wide} {kind} {kind} {wide}", lambda a, b, c: a * b + c)
    if kind[0] == "s":
        yield Instruction(f"abs.{kind}", f"{kind} {kind}", abs)
        yield Instruction(f"neg.{kind}", f"{kind} {kind}", operator.neg)


def logic(bits: int) -> Iterator[Instruction]:
    kind = f"u{bits}"
    binary = f"{kind} {kind} {kind}"
    yield Instruction(f"and.b{bits}", binary, operator.and_)
    yield Instruction(f"or.b{bits}", binary, operator.or_)
    yield Instruction(f"xor.b{bits}", binary, operator.xor)
    yield Instruction(f"not.b{bits}", f"{kind} {kind}", operator.invert)
    yield Instruction(f"shl.b{bits}", f"{kind} {kind} u32", lambda a, b: a << min(b, bits))
    yield Instruction(f"slct.{kind}.s32", f"{binary} s32", lambda a, b, c: a if c >= 0 else b)


def products_of_24_bits(sign: str) -> Iterator[Instruction]:
    kind = f"{sign}32"

    def product(a: int, b: int) -> int:
        return wrap(a, f"{sign}24") * wrap(b, f"{sign}24")

    yield Instruction(f"mul24.lo.{kind}", f"{kind} {kind} {kind}", product)
    yield Instruction(f"mul24.hi.{kind}", f"{kind} {kind} {kind}", lambda a, b: product(a, b) >> 16)
    yield Instruction(f"mul24.lo.{kind} %d, %a, 8388612", f"{kind} {kind}", lambda a: product(a, 8388612))


def immediates(kind: str) -> Iterator[Instruction]:
    """Constant operands invite folding, and OpenCL compilers exploit signed overflow."""
    bits = width(kind)
    unary = f"{kind} {kind}"
    for count in (0, bits - 1, bits, bits + 1):
        yield Instruction(f"shl.b{bits} %d, %a, {count}", unary, lambda a, count=count: a << count)
        yield Instruction(f"shr.{kind} %d, %a, {count}", unary, lambda a, count=count: a >> count)
    for divisor in (4, 7, wrap(-1, kind)):
        yield Instruction(f"div.{kind} %d, %a, {divisor}", unary, lambda a, b=divisor: quotient(a, b))
        yield Instruction(f"rem.{kind} %d, %a, {divisor}", unary, lambda a, b=divisor: remainder(a, b))
    yield Instruction(f"mov.{kind} %d, -8; shr.{kind} %d, %d, 1", unary, lambda a: wrap(-8, kind) >> 1)
    yield Instruction(f"mov.{kind} %d, 1; shl.b{bits} %d, %d, {bits}", unary, lambda a: 0)
    yield Instruction(
        f"mul.lo.{kind} %d, %a, 6; div.{kind} %d, %d, 3", unary, lambda a: quotient(wrap(a * 6, kind), 3)
    )
    yield Instruction(
        f"add.{kind} %d, %a, 1; max.{kind} %d, %d, %a", unary, lambda a: max(wrap(a + 1, kind), a)
    )


def predicates() -> Iterator[Instruction]:
    signature = "s32 s32 s32 s32"
    tests = "setp.lt.s32 %p, %a, %b; setp.lt.s32 %q, %b, %c"
    select = "selp.s32 %d, 1, 0, %p"
    for name, combine in (("and", operator.and_), ("or", operator.or_), ("xor", operator.xor)):
        for text in (f"{name}.pred %p, %p, %q", f"setp.lt.{name}.s32 %p, %a, %b, %q"):
            yield Instruction(
                f"{tests}; {text}; {select}", signature, lambda a, b, c, f=combine: f(a < b, b < c)
            )
    yield Instruction(f"{tests}; not.pred %p, %q; {select}", signature, lambda a, b, c: b >= c)
    yield Instruction(f"{tests}; mov.pred %p, %q; {select}", signature, lambda a, b, c: b < c)
    yield Instruction(
        f"{tests}; mov.s32 %d, %c; @%p sub.s32 %d, %d, %a; @!%q neg.s32 %d, %d",
        signature,
        lambda a, b, c: (c - a * (a < b)) * (1 if b < c else -1),
    )
    yield Instruction("set.lt.f32.s32", "f32 s32 s32", lambda a, b: float(a < b))
    yield Instruction("set.hs.u32.u32", "s32 u32 u32", lambda a, b: -(a >= b))
    yield Instruction("set.lo.s32.u32 %d, %a, %b; neg.s32 %d, %d", "s32 u32 u32", operator.lt)
    yield Instruction("add.sat.s32", "s32 s32 s32", lambda a, b: saturate(a + b, "s32"))


def sums_of_products() -> Iterator[Instruction]:
    for sign in "su":
        kind = f"{sign}32"
        for half, shift in (("lo", 0), ("hi", 16)):
            yield Instruction(
                f"mad24.{half}.{kind}",
                " ".join([kind] * 4),
                lambda a, b, c, k=f"{sign}24", n=shift: (wrap(a, k) * wrap(b, k) >> n) + c,
            )
    for kind in INTEGERS:
        signature, bits = " ".join([kind] * 4), width(kind)
        yield Instruction(f"mad.hi.{kind}", signature, lambda a, b, c, n=bits: (a * b >> n) + c)
        yield Instruction(f"sad.{kind}", signature, lambda a, b, c: abs(a - b) + c)
    words = "s32 s32 s32 s32"
    yield Instruction("mad.hi.sat.s32", words, lambda a, b, c: saturate((a * b >> 32) + c, "s32"))
    yield Instruction(
        "mad24.hi.sat.s32",
        words,
        lambda a, b, c: saturate((wrap(a, "s24") * wrap(b, "s24") >> 16) + c, "s32"),
    )
    yield Instruction("sub.sat.s32", "s32 s32 s32", lambda a, b: saturate(a - b, "s32"))


def dot_products(first: str, second: str) -> Iterator[Instruction]:
    def dot(bits: int, skipped: int) -> Callable:
        def value(a: int, b: int, c: int) -> int:
            left, right = parts(a, f"{first}{bits}", 32 // bits), parts(b, f"{second}8", 4)[skipped:]
            return c + sum(map(operator.mul, left, right))

        return value

    for name, function in (("dp4a", dot(8, 0)), ("dp2a.lo", dot(16, 0)), ("dp2a.hi", dot(16, 2))):
        yield Instruction(f"{name}.{first}32.{second}32", "u32 u32 u32 u32", function)


def packed() -> Iterator[Instruction]:
    for kind in ("s16x2", "u16x2"):
        for name, function in (("add", operator.add), ("min", min), ("max", max)):
            yield Instruction(f"{name}.{kind}", f"{kind} {kind} {kind}", by_lane(function))
    for name, choose in (("min", min), ("max", max)):
        rectified = then(choose, lambda value: max(value, 0))
        yield Instruction(f"{name}.relu.s32", "s32 s32 s32", rectified)
        yield Instruction(f"{name}.relu.s16x2", "s16x2 s16x2 s16x2", by_lane(rectified))


def carry_chain(kind: str, *opcodes: str) -> Instruction:
    """Each link works on other operands, and the last one's sum is the result."""
    bits = width(kind)
    orders = ["abc", "cba", "bca"]

    def value(*operands: int) -> int:
        named, carry = dict(zip("abc", operands, strict=True)), 0
        for opcode, order in zip(opcodes, orders, strict=False):
            name, *words = opcode.split(".")
            x, y, z = (named[letter] for letter in order)
            if name.startswith("mad"):
                x, y = x * y >> bits * ("hi" in words), z
            sign = -1 if name.startswith("sub") else 1
            total = x % 2**bits + sign * (y % 2**bits + carry * name.endswith("c"))
            carry = int(not 0 <= total < 2**bits) if "cc" in words else carry
        return total

    links = []
    for opcode, order in zip(opcodes, orders, strict=False):
        operands = order if opcode.startswith("mad") else order[:2]
        links.append(f"{opcode}.{kind} %d, " + ", ".join(f"%{letter}" for letter in operands))
    return Instruction("; ".join(links), " ".join([kind] * 4), value)


def carry_chains() -> Iterator[Instruction]:
    chains = ["add.cc", "add.cc addc.cc", "add.cc addc.cc addc", "add.cc addc addc"]
    chains += ["sub.cc", "sub.cc subc.cc", "sub.cc subc.cc subc"]
    chains += ["mad.hi.cc madc.lo", "mad.lo.cc madc.hi.cc addc", "add.cc madc.lo.cc madc.hi"]
    for kind in ("u32", "s64"):
        yield from (carry_chain(kind, *chain.split()) for chain in chains)
    for kind in ("s32", "u64"):
        yield from (carry_chain(kind, *chain.split()) for chain in (chains[2], *chains[-4:]))

    # The flag is the thread's own, and it outlives a branch and a link that a guard skips.
    start = "setp.lt.u32 %p, %a, %c; add.cc.u32 %d, %a, %b"
    for middle in (
        "@%p add.cc.u32 %d, %b, %c",
        "{ @!%p bra skip; add.cc.u32 %d, %b, %c; skip: mov.u32 %d, 0; } mov.u32 %d, 0",
    ):
        yield Instruction(
            f"{start}; {middle}; addc.u32 %d, 0, 0", "u32 u32 u32 u32", lambda a, b, c: b + max(a, c) >> 32
        )


def combined_comparisons() -> Iterator[Instruction]:
    patterns = ("setp.eq|ne.b16|b64", "setp.le.and|or|xor.s64", "set.gt.and|or|xor.u32.u16", "set.ne.f32.b32")
    yield from map(comparison, spellings(*patterns, "setp.lo|ls|hi|hs.u64", "setp.eq.xor.b32"))
    for bits in (16, 32, 64):
        yield Instruction(f"cnot.b{bits}", f"u{bits} u{bits}", operator.not_)
        binary = f"u{bits} u{bits} u{bits}"
        yield Instruction(f"shr.b{bits}", f"u{bits} u{bits} u32", lambda a, b: a >> b)
        yield Instruction(f"slct.b{bits}.f32", f"{binary} f32", lambda a, b, c: a if c >= 0 else b)
        select = f"setp.lt.s{bits} %p, %a, %b; selp.s{bits} %d, %a, -7, !%p"
        yield Instruction(select, binary.replace("u", "s"), lambda a, b: -7 if a < b else a)


def cases() -> Iterator[Case]:
    mixed = (SM13_32, SM60_64)
    for bits in (16, 32, 64):
        kinds = (f"s{bits}", f"u{bits}")
        instructions = [one for kind in kinds for one in (*arithmetic(kind), *comparisons(kind))]
        yield batch(f"integers{bits}", LEGACY, [*instructions, *logic(bits)])
    yield batch(
        "immediates", mixed, [one for kind in ("s16", "s32", "u32", "s64") for one in immediates(kind)]
    )
    yield batch("predicates", mixed, [*predicates(), *products_of_24_bits("s"), *products_of_24_bits("u")])
    dots = [one for signs in product("su", repeat=2) for one in dot_products(*signs)]
    yield batch("products", CURRENT[:1], [*sums_of_products(), *dots])
    yield batch("carries", CURRENT[1:], list(carry_chains()))
    yield batch("packed_or_combined", CURRENT[:1], [*packed(), *combined_comparisons()])
