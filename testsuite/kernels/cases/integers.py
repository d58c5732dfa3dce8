"""Integer instructions on edge values."""

import operator
from collections.abc import Iterator

from harness.arithmetic import saturate, width, wrap
from harness.batch import LEGACY, MODERN, SM13_32, SM60_64, Instruction, batch, comparisons
from harness.case import Case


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


def bit_field(value: int, start: int, length: int, sign: str) -> int:
    start, length = start & 0xFF, length & 0xFF
    return wrap(value >> start, f"{sign}{length}") if length else 0


def permuted(a: int, b: int, selectors: int) -> int:
    source = (b << 32 | a).to_bytes(8, "little")
    nibbles = [selectors >> shift & 15 for shift in (0, 4, 8, 12)]
    picked = [source[n] if n < 8 else 0xFF * (source[n - 8] >> 7) for n in nibbles]
    return int.from_bytes(bytes(picked), "little")


def bit_operations() -> Iterator[Instruction]:
    """Those that Clang makes of ordinary shifts, masks and built-in functions."""
    for bits in (32, 64):
        kind = f"u{bits}"
        yield Instruction(f"popc.b{bits}", f"u32 {kind}", int.bit_count)
        yield Instruction(f"clz.b{bits}", f"u32 {kind}", lambda a, bits=bits: bits - a.bit_length())
        yield Instruction(f"brev.b{bits}", f"{kind} {kind}", lambda a, n=bits: int(f"{a:0{n}b}"[::-1], 2))
    for kind in ("u32", "s32"):
        yield Instruction(f"bfe.{kind}", f"{kind} {kind} u32 u32", lambda *x, k=kind: bit_field(*x, k[0]))
    ternary = "u32 u32 u32 u32"
    yield Instruction("bfe.s64 %d, %a, 30, 9", "s64 s64", lambda a: bit_field(a, 30, 9, "s"))
    yield Instruction("bfi.b32 %d, %a, %b, 8, 8", "u32 u32 u32", lambda a, b: b & ~0xFF00 | a << 8 & 0xFF00)
    yield Instruction("prmt.b32", ternary, permuted)
    yield Instruction("shf.l.wrap.b32", ternary, lambda a, b, c: (b << 32 | a) << c % 32 >> 32)
    yield Instruction("shf.r.clamp.b32", ternary, lambda a, b, c: (b << 32 | a) >> min(c, 32))
    yield Instruction("mov.b64 %d, {%a, %b}", "u64 u32 u32", lambda a, b: b << 32 | a)
    yield Instruction("mov.b32 %d, {%a, %b}", "u32 u16 u16", lambda a, b: b << 16 | a)
    yield Instruction(
        "{ .reg .b32 low; mov.b64 {low, %d}, %a; } not.b32 %d, %d", "u32 u64", lambda a: ~a >> 32
    )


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
    yield batch("bits", MODERN, list(bit_operations()))
