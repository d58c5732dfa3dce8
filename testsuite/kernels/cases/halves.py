"""Arithmetic and comparisons of f16 and bf16, alone and in pairs."""

from collections.abc import Iterator

from harness.arithmetic import operation
from harness.batch import CURRENT, Instruction, batches
from harness.case import Case
from harness.formats import all_values
from harness.opcodes import RELATIONS, approximate, comparison, exact, extreme, signed, spellings


def tie_breaker(kind: str, bits: int) -> Instruction:
    """The least subnormal decides a product's tie only if nothing is rounded to a wider type first."""
    fuse, tiny = operation("fma", kind), float(all_values(kind)[bits])
    text = f"mov.b16 %d, {bits}; fma.rn.{kind} %d, %a, %b, %d"
    return Instruction(text, f"{kind} {kind} {kind}", lambda a, b: fuse(a, b, tiny))


def arithmetic() -> Iterator[Instruction]:
    plain = ("add|sub|mul.f16|f16x2|bf16|bf16x2", "fma.rn.relu?.f16|f16x2|bf16|bf16x2")
    modified = ("add|mul|fma.rn.ftz|sat.f16", "sub|fma.rn.ftz.sat.f16x2", "fma.rn.ftz.relu.f16")
    yield from map(exact, spellings(*plain, *modified))
    yield from (tie_breaker(kind, bits) for kind in ("f16", "bf16") for bits in (0x0001, 0x8001))
    yield from map(signed, spellings("abs|neg.f16|f16x2|bf16|bf16x2", "abs.ftz.f16", "neg.ftz.f16x2"))
    variants = (
        "min.NaN.f16|bf16x2",
        "max.ftz.NaN?.f16x2",
        "min.ftz.xorsign.abs.f16",
        "min.xorsign.abs.f16x2|bf16x2",
        "max.NaN?.xorsign.abs.bf16",
    )
    yield from map(extreme, spellings("min|max.f16|f16x2|bf16|bf16x2", *variants))
    for pair in ("", "x2"):
        yield approximate(f"tanh.approx.f16{pair}", absolute=2.0**-10.987)
        yield approximate(f"tanh.approx.bf16{pair}", absolute=2.0**-8)
        yield approximate(f"ex2.approx.f16{pair}", relative=2.0**-9.9)
        yield approximate(f"ex2.approx.ftz.bf16{pair}", relative=2.0**-7)


def comparisons() -> list[str]:
    kinds = ["f16", "bf16", "f16x2", "bf16x2"] * len(RELATIONS)
    return [f"setp.{name}.{kind}" for name, kind in zip(RELATIONS, kinds, strict=False)] + spellings(
        "setp.lt.and.ftz.f16",
        "setp.geu.xor.ftz.f16x2",
        "setp.eq.or.bf16x2",
        "set.lt.f16.f16|s16|u64|f32|f64",
        "set.gt.ftz.f16.f16|f32",
        "set.le.bf16.s32|u16|f32|f16|f64",
        "set.eq.or.f16|bf16.b32",
        "set.nan.xor.ftz.s32.f16x2",
        "set.neu.u16|s32.f16|bf16",
        "set.eq.ftz.s16.f16",
        "set.gt.and?.f16x2|u32.f16x2",
        "set.ltu.bf16x2|s32.bf16x2",
    )


def cases() -> Iterator[Case]:
    yield from batches("arithmetic", CURRENT, arithmetic(), 36)
    yield from batches("comparisons", CURRENT[::-1], map(comparison, comparisons()), 48)
