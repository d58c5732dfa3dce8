"""Instructions on bits, fields and bytes, with operands in registers and as constants."""

from collections.abc import Iterator
from functools import partial

from harness.arithmetic import joined, parts, wrap
from harness.batch import CURRENT, MODERN, Instruction, batch, batches
from harness.case import Case
from harness.formats import width

BINARY = "u32 u32 u32"
TERNARY = "u32 u32 u32 u32"
# Which of the eight source bytes each mode of prmt puts at a place, for a selector of 0 to 3.
PERMUTATIONS = {
    "f4e": lambda selector, place: selector + place,
    "b4e": lambda selector, place: (selector - place) % 8,
    "rc8": lambda selector, place: selector,
    "ecl": max,
    "ecr": min,
    "rc16": lambda selector, place: selector % 2 * 2 + place % 2,
}


def extracted(kind: str, value: int, start: int, length: int) -> int:
    start, length = start & 0xFF, length & 0xFF
    return wrap(value >> start, f"{kind[0]}{length}") if length else 0


def inserted(field: int, value: int, start: int, length: int) -> int:
    start, length = start & 0xFF, length & 0xFF
    mask = 2**length - 1 << start
    return value & ~mask | field << start & mask


def highest_bit(value: int) -> int:
    return max(value, ~value).bit_length() - 1


def nth_set_bit(mask: int, base: int, offset: int) -> int:
    places = range(base, 32) if offset > 0 else range(base, -1, -1) if offset < 0 else [base]
    found = [place for place in places if mask >> place & 1][max(abs(offset) - 1, 0) :]
    return found[0] if found else -1


def permuted(a: int, b: int, selectors: int) -> int:
    source = parts(b << 32 | a, "s8", 8)
    return joined([source[n] if n < 8 else source[n - 8] >> 7 for n in parts(selectors, "u4", 4)], 8)


def permuted_by(mode: str, a: int, b: int, selector: int) -> int:
    return permuted(a, b, joined([PERMUTATIONS[mode](selector % 4, place) for place in range(4)], 4))


def looked_up(table: int, a: int, b: int, c: int) -> int:
    return (
        sum(
            (a if row & 4 else ~a) & (b if row & 2 else ~b) & (c if row & 1 else ~c)
            for row in range(8)
            if table >> row & 1
        )
        % 2**32
    )


def counts() -> Iterator[Instruction]:
    for bits in (32, 64):
        kind = f"u{bits}"
        yield Instruction(f"popc.b{bits}", f"u32 {kind}", int.bit_count)
        yield Instruction(f"clz.b{bits}", f"u32 {kind}", lambda a, bits=bits: bits - a.bit_length())
        yield Instruction(f"brev.b{bits}", f"{kind} {kind}", lambda a, n=bits: int(f"{a:0{n}b}"[::-1], 2))
    for kind in ("u32", "s32", "u64", "s64"):
        yield Instruction(f"bfind.{kind}", f"u32 {kind}", highest_bit)
        yield Instruction(
            f"bfind.shiftamt.{kind}",
            f"u32 {kind}",
            lambda a, k=kind: -1 if highest_bit(a) < 0 else width(k) - 1 - highest_bit(a),
        )
    # The base must be below 32, and most offsets find nothing unless they are small.
    text = "and.b32 %d, %b, 31; fns.b32 %d, %a, %d, %c"
    find = Instruction(text, "u32 u32 u32 s32", lambda a, b, c: nth_set_bit(a, b % 32, c))
    yield from (find, find.given(c=-2), find.given(c=3))


def fields() -> Iterator[Instruction]:
    for kind in ("u32", "s32", "u64", "s64"):
        extract = Instruction(f"bfe.{kind}", f"{kind} {kind} u32 u32", partial(extracted, kind))
        yield from (extract, extract.given(b=30, c=9), extract.given(b=4, c=8))
        yield extract.given(b=0, c=width(kind)) if kind[0] == "u" else extract.given(b=70, c=3)
    for bits in (32, 64):
        insert = Instruction(f"bfi.b{bits}", f"u{bits} u{bits} u{bits} u32 u32", inserted)
        yield from (insert, insert.given(c=28, e=8), insert.given(c=0, e=bits), insert.given(c=5, e=0))


def moves() -> Iterator[Instruction]:
    yield Instruction("mov.b64 %d, {%a, %b}", "u64 u32 u32", lambda a, b: b << 32 | a)
    yield Instruction("mov.b32 %d, {%a, %b}", "u32 u16 u16", lambda a, b: b << 16 | a)
    yield Instruction("mov.b64 %d, {%a, %b, %c, %e}", "u64 u16 u16 u16 u16", lambda *x: joined(x, 16))
    yield Instruction(
        "{ .reg .b32 low; mov.b64 {low, %d}, %a; } not.b32 %d, %d", "u32 u64", lambda a: ~a >> 32
    )
    vectors = "{ .reg .v2 .b32 v; mov.v2.b32 v, {%a, %b}; mov.v2.b32 v, {v.y, v.x}; sub.u32 %d, v.x, v.y; }"
    yield Instruction(f"{vectors} not.b32 %d, %d", BINARY, lambda a, b: ~(b - a))
    yield Instruction("mov.b64 {_, _, %d, _}, %a", "u16 u64", lambda a: a >> 32)


def clamped_or_wrapped(mode: str) -> Iterator[Instruction]:
    def count(value: int) -> int:
        return min(value, 32) if mode == "clamp" else value % 32

    left = Instruction(f"shf.l.{mode}.b32", TERNARY, lambda a, b, c: (b << 32 | a) << count(c) >> 32)
    right = Instruction(f"shf.r.{mode}.b32", TERNARY, lambda a, b, c: (b << 32 | a) >> count(c))
    yield from (left, right, left.given(c=32), right.given(c=37))
    yield Instruction(f"bmsk.{mode}.b32", BINARY, lambda a, b: 2 ** count(b) - 1 << count(a))
    for kind in ("u32", "s32"):
        yield Instruction(f"szext.{mode}.{kind}", BINARY, lambda a, b, k=kind: extracted(k, a, 0, count(b)))


def permutations() -> Iterator[Instruction]:
    general = Instruction("prmt.b32", TERNARY, permuted)
    yield from (general, general.given(c=0x5410), general.given(c=0x0123), general.given(c=0x8F3C))
    for mode in PERMUTATIONS:
        yield Instruction(f"prmt.b32.{mode}", TERNARY, partial(permuted_by, mode))
    yield Instruction("prmt.b32.b4e", TERNARY, partial(permuted_by, "b4e")).given(c=6)


def tables() -> Iterator[Instruction]:
    for table in (0x00, 0xFF, 0x80, 0xFE, 0x40, 0x1A, 0x96, 0xE8, 0xCA, 0x01, 0x3C, 0x55, 0xB7, 0x6D):
        yield Instruction(f"lop3.b32 %d, %a, %b, %c, {table}", TERNARY, partial(looked_up, table))
    start = "setp.lt.u32 %q, %a, %b"
    yield Instruction(
        f"{start}; lop3.and.b32 %d|%p, %a, %b, %c, 0x80, %q; @%p not.b32 %d, %d",
        TERNARY,
        lambda a, b, c: ~(a & b & c) if a & b & c and a < b else a & b & c,
    )
    yield Instruction(
        f"{start}; lop3.or.b32 _|%p, %a, %b, %c, 0x40, %q; selp.u32 %d, 1, 0, %p",
        TERNARY,
        lambda a, b, c: bool(a & b & ~c) or a < b,
    )


def cases() -> Iterator[Case]:
    yield batch("fields", MODERN, [*fields(), *moves()])
    others = [
        *counts(),
        *clamped_or_wrapped("clamp"),
        *clamped_or_wrapped("wrap"),
        *permutations(),
        *tables(),
    ]
    yield from batches("bits", CURRENT, others, 32)
