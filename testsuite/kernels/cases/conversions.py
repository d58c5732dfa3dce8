"""cvt between every pair of types: rounding, saturation, NaN, and registers wider than the type."""

from collections.abc import Iterator
from functools import partial
from itertools import product

from harness.arithmetic import (
    ROUNDINGS,
    clamp_to_unit,
    flush,
    rounded,
    saturate,
    to_integer,
    to_whole,
    wrap,
)
from harness.batch import CURRENT, MODERN, SM13_32, SM13_64, SM60_64, Instruction, batch
from harness.case import Case
from harness.formats import limits, width
from harness.opcodes import conversion, spellings

INTEGERS = [f"{sign}{bits}" for bits in (8, 16, 32, 64) for sign in "su"]


def holder(kind: str) -> str:
    """The register in which nvcc keeps a type."""
    return f"u{max(width(kind), 32)}"


def between_integers(kind: str, source: str) -> Iterator[Instruction]:
    signature = f"{holder(kind)} {holder(source)}"
    yield Instruction(f"cvt.{kind}.{source}", signature, lambda a: wrap(wrap(a, source), kind))
    is_lossy = any(saturate(limit, kind) != limit for limit in limits(source))
    if is_lossy and width(source) >= 32:
        yield Instruction(f"cvt.sat.{kind}.{source}", signature, lambda a: saturate(wrap(a, source), kind))


def other_holders() -> Iterator[Instruction]:
    yield Instruction("cvt.s32.s64", "s64 s64", lambda a: wrap(a, "s32"))
    yield Instruction("cvt.s8.s32", "s16 s32", lambda a: wrap(a, "s8"))
    yield Instruction("cvt.s32.s8", "s32 u16", lambda a: wrap(a, "s8"))
    yield Instruction("cvt.s64.s16", "s64 s16", int)
    yield Instruction("cvt.u16.u64", "u16 u64", int)


def from_float(source: str, rounding: str, kinds: list[str], flushes: bool) -> Iterator[Instruction]:
    """Up to PTX 1.4, a conversion between f32 and a 64-bit type does not flush."""

    def convert(kind: str, value: float) -> float:
        if flushes and source == "f32" and width(kind) < 64:
            value = flush(value)
        return to_whole(value, rounding) if kind == source else to_integer(value, kind, source, rounding)

    for kind in (source, *kinds):
        register = kind if kind == source else holder(kind)
        yield Instruction(f"cvt.{rounding}i.{kind}.{source}", f"{register} {source}", partial(convert, kind))


def to_float(kind: str, rounding: str, sources: list[str]) -> Iterator[Instruction]:
    for source in sources:
        convert = partial(rounded, kind=kind, rounding=rounding)
        yield Instruction(f"cvt.{rounding}.{kind}.{source}", f"{kind} {source}", convert)


def with_floats(flushes: bool) -> Iterator[Instruction]:
    for kind in ("f32", "f64"):
        yield from from_float(kind, "rz", INTEGERS, flushes)
        for rounding in ("rn", "rm", "rp"):
            yield from from_float(kind, rounding, ["s32", "u64"], flushes)
        yield from to_float(kind, "rn", INTEGERS[2:])
    yield from to_float("f32", "rn", ["f64"])
    yield Instruction("cvt.f64.f32", "f64 f32", float)
    yield Instruction("cvt.sat.f32.f32", "f32 f32", lambda a: clamp_to_unit(flush(a) if flushes else a))


def directed_to_float() -> Iterator[Instruction]:
    for rounding in sorted(ROUNDINGS.keys() - {"rn"}):
        yield from to_float("f32", rounding, ["s32", "u32", "s64", "f64"])
        yield from to_float("f64", rounding, ["s64", "u64"])


def with_modifiers() -> list[str]:
    return spellings(
        "cvt.rz|rm|rp.f32.u64|s16",
        "cvt.rm.f64.s32",
        "cvt.rn.f32|f64.s8|u8",
        "cvt.rn.sat.f32|f64.s32",
        "cvt.rn|rz|rm|rp.ftz.f32.f64",
        "cvt.rn|rp.sat.f32.f64",
        "cvt.ftz|sat.f64.f32",
        "cvt.ftz.sat?.f32.f32",
        "cvt.rni?.sat.f64.f64",
        "cvt.rmi|rpi.ftz.f32|s32|s64.f32",
        "cvt.rni.sat.u8|s16.f32",
        "cvt.rpi.u32|s64.f32|f64",
        "cvt.sat.u8|s8|u16.s16",
        "cvt.sat.u32.s8",
    )


def cases() -> Iterator[Case]:
    integers = [one for pair in product(INTEGERS, repeat=2) for one in between_integers(*pair)]
    yield batch("between_integers", (SM13_32, SM60_64), [*integers, *other_holders()])
    yield batch("flushed_with_floats", (SM13_64,), list(with_floats(flushes=True)))
    yield batch("with_floats", MODERN, list(with_floats(flushes=False)))
    yield batch("directed_to_float", (SM60_64,), list(directed_to_float()))
    yield batch("with_modifiers", CURRENT[:1], list(map(conversion, with_modifiers())))
