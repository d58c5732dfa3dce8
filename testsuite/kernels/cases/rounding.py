"""Every rounding mode of single and double precision, with .ftz and .sat, and in pairs."""

from collections.abc import Iterator

from harness.arithmetic import operation
from harness.batch import CURRENT, SM60_64, SM100, Instruction, batch, batches
from harness.case import Case
from harness.opcodes import exact, spellings


def residual(kind: str, rounding: str) -> Instruction:
    """The error of a product: all the leading bits of this sum cancel."""
    multiply, fuse = operation("mul", kind), operation("fma", kind, rounding)
    text = f"mul.rn.{kind} %d, %a, %b; neg.{kind} %d, %d; fma.{rounding}.{kind} %d, %a, %b, %d"
    return Instruction(text, f"{kind} {kind} {kind}", lambda a, b: fuse(a, b, -multiply(a, b)))


def exacts(*patterns: str) -> list[Instruction]:
    return list(map(exact, spellings(*patterns)))


def cases() -> Iterator[Case]:
    sums = exacts("add|sub|mul|fma.rz|rm|rp.f32", "mad.rm.f32")
    yield batch("directed_singles", (SM60_64,), [*sums, residual("f32", "rm"), residual("f32", "rp")])
    sums = exacts("sub|fma.rz|rm|rp.f64")
    yield batch("directed_double_sums", CURRENT[:1], [*sums, residual("f64", "rm"), residual("f64", "rz")])
    for kind in ("f32", "f64"):
        yield batch(f"directed_quotients_{kind}", (SM60_64,), exacts(f"div|rcp|sqrt.rz|rm|rp.{kind}"))

    flushed = exacts("add|sub|mul|fma|div|rcp|sqrt.rn|rz|rm|rp.ftz.f32", "mad.rn.ftz.f32")
    saturated = exacts("add|sub|mul|fma.rn|rm.sat.f32", "add|mul|mad.rz|rp.ftz.sat.f32")
    yield from batches("flushed_or_saturated", CURRENT, [*flushed, *saturated], 24)

    pairs = exacts(
        "add|sub|mul.ftz?.f32x2", "fma.rn.f32x2", "add.rm.f32x2", "mul.rp.f32x2", "fma.rz.ftz.f32x2"
    )
    mixed = exacts(
        "add|sub.f32.f16|bf16",
        "fma.rn|rm.f32.f16|bf16",
        "add.rp.sat.f32.f16",
        "sub.rm.f32.bf16",
        "fma.rz.sat.f32.bf16",
    )
    yield from batches("packed_or_mixed", (SM100,), [*pairs, *mixed], 12)
