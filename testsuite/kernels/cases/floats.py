"""Floating-point instructions on edge values. Only sm_1x flushes single-precision subnormals unasked."""

import math
import operator
from collections.abc import Callable, Iterator

from harness.arithmetic import clamp_to_unit, flush, flushing, operation, selecting
from harness.batch import CURRENT, LEGACY, MODERN, SM13_32, SM13_64, SM60_64, SM100, Instruction, batch
from harness.case import Case
from harness.formats import FORMATS
from harness.opcodes import approximate, comparison, comparisons, exact, extreme, keeping, signed, spellings

ULP = 2.0**-23


def common(kind: str, prepare: Callable = keeping) -> Iterator[Instruction]:
    """What every target has for the type."""
    unary, binary, ternary = (" ".join([kind] * count) for count in (2, 3, 4))
    add, multiply = (exact(f"{name}.{kind}", prepare).function for name in ("add", "mul"))

    def unfused(a: float, b: float, c: float) -> float | None:
        product = multiply(a, b)
        return None if product is None else add(product, c)

    yield from (exact(f"{name}.{kind}", prepare) for name in ("add", "sub", "mul"))
    yield Instruction(f"mul.rn.{kind} %d, %a, %b; add.rn.{kind} %d, %d, %c", ternary, unfused)
    yield Instruction(f"abs.{kind}", unary, prepare(abs))
    yield Instruction(f"neg.{kind}", unary, prepare(operator.neg))
    yield Instruction(f"min.{kind}", binary, prepare(selecting(min)))
    yield Instruction(f"max.{kind}", binary, prepare(selecting(max)))
    yield from comparisons(kind, prepare)

    # Identities of real numbers that do not hold for signed zeros, infinities, NaN or flushed subnormals.
    yield Instruction(f"add.{kind} %d, %a, 0.0", unary, lambda a: add(a, 0.0))
    yield Instruction(f"mul.{kind} %d, %a, 0.0", unary, lambda a: multiply(a, 0.0))
    yield Instruction(f"mul.{kind} %d, %a, 1.0", unary, lambda a: multiply(a, 1.0))
    yield Instruction(f"sub.{kind} %d, %a, %a", unary, lambda a: add(a, -a))
    yield Instruction(f"set.eq.u32.{kind} %d, %a, %a", f"s32 {kind}", lambda a: -(a == a))
    yield Instruction(
        f"setp.lt.{kind} %p, %a, %b; not.pred %p, %p; selp.s32 %d, 1, 0, %p",
        f"s32 {kind} {kind}",
        prepare(lambda a, b: not a < b),
    )

    # Moves and selections copy bits, subnormal or not.
    yield Instruction(f"mov.{kind}", unary, keeping)
    yield Instruction(f"slct.{kind}.s32", f"{binary} s32", lambda a, b, c: a if c >= 0 else b)
    yield Instruction(
        f"setp.lt.s32 %p, %c, 0; selp.{kind} %d, %a, %b, %p",
        f"{binary} s32",
        lambda a, b, c: a if c < 0 else b,
    )


def singles(prepare: Callable) -> Iterator[Instruction]:
    multiply, is_positive = operation("mul", "f32"), prepare(lambda c: c >= 0)
    yield from common("f32", prepare)
    yield Instruction("mul.sat.f32", "f32 f32 f32", prepare(lambda a, b: clamp_to_unit(multiply(a, b))))
    yield Instruction("slct.s32.f32", "s32 s32 s32 f32", lambda a, b, c: a if is_positive(c) else b)
    yield Instruction("set.gtu.f32.f32", "f32 f32 f32", prepare(lambda a, b: float(not a <= b)))


def approximations(prepare: Callable = keeping, ftz: str = "") -> Iterator[Instruction]:
    def single(name: str, *domain: Callable, **error: float) -> Instruction:
        return approximate(f"{name}{ftz}.f32", *domain, prepare=prepare, **error)

    def is_angle(a: float) -> bool:
        return abs(a) <= math.pi or not math.isfinite(a)

    yield single("div.full", relative=2.5 * ULP)
    yield single("div.approx", lambda a, b: 2.0**-126 <= abs(b) <= 2.0**126, relative=2.5 * ULP)
    yield single("rcp.approx", relative=1.5 * ULP)
    yield single("sqrt.approx", relative=1.5 * ULP)
    yield single("rsqrt.approx", relative=2 * ULP)
    yield single("ex2.approx", relative=2.5 * ULP)
    yield single("lg2.approx", relative=2 * ULP, absolute=2 * ULP)
    yield single("sin.approx", is_angle, absolute=2.0**-20.5)
    yield single("cos.approx", is_angle, absolute=2.0**-20.5)


def doubles() -> Iterator[Instruction]:
    yield from common("f64")
    yield from map(exact, spellings("div|rcp|sqrt.rn.f64"))
    yield approximate("rsqrt.approx.f64", relative=2 * ULP)


def classes(kind: str) -> Iterator[Instruction]:
    normal = FORMATS[kind].least_normal
    tests = {
        "finite": math.isfinite,
        "infinite": math.isinf,
        "number": lambda a: not math.isnan(a),
        "notanumber": math.isnan,
        "normal": lambda a: a == 0 or normal <= abs(a) < math.inf,
        "subnormal": lambda a: 0 < abs(a) < normal,
    }
    for name, holds in tests.items():
        yield Instruction(f"testp.{name}.{kind} %p, %a; selp.s32 %d, 1, 0, %p", f"s32 {kind}", holds)
    yield Instruction(f"copysign.{kind}", f"{kind} {kind} {kind}", lambda a, b: math.copysign(b, a))


def variants() -> Iterator[Instruction]:
    yield from (one for kind in ("f32", "f64") for one in classes(kind))
    yield from map(signed, spellings("abs|neg.ftz.f32"))
    yield from map(extreme, spellings("min|max.ftz?.NaN?.xorsign.abs.f32", "min|max.ftz|NaN.f32"))
    combined = ("setp.lt|geu.and|or|xor.f32", "setp.ne.ftz?.f32", "setp.gtu.or.f64", "set.le.and|xor.f32.f64")
    yield from map(comparison, spellings(*combined, "set.equ.or.ftz.s32.f32"))
    yield Instruction("slct.ftz.s32.f32", "s32 s32 s32 f32", lambda a, b, c: a if flush(c) >= 0 else b)


def flushed_approximations() -> Iterator[Instruction]:
    yield from approximations(ftz=".ftz")
    yield approximate("tanh.approx.f32", relative=2.0**-11)
    # These read and write only the upper word, which has 20 bits of fraction.
    yield from (approximate(f"{name}.approx.ftz.f64", relative=2.0**-18) for name in ("rcp", "rsqrt"))


def cases() -> Iterator[Case]:
    yield batch(
        "flushed_singles", LEGACY, [*singles(flushing), exact("mad.f32", flushing), *approximations(flushing)]
    )

    correctly_rounded = map(exact, spellings("fma|div|rcp|sqrt.rn.f32"))
    yield batch("singles", MODERN, [*singles(keeping), *correctly_rounded, *approximations(keeping)])
    yield batch("doubles", (SM13_32, SM60_64), [*doubles(), exact("mad.rn.f64")])

    # A device's own flushing is no use to a kernel that flushes only some of its subnormals.
    yield batch("singles_with_doubles", (SM13_64,), [exact("mul.f32", flushing), exact("mul.f64")])
    flushed = [exact(f"{name}.ftz.f32", flushing) for name in ("add", "mul", "fma.rn", "div.rn")]
    flushed.append(Instruction("set.eq.ftz.u32.f32", "s32 f32 f32", lambda a, b: -(flush(a) == flush(b))))
    yield batch("some_flushed", (SM60_64,), [*flushed, exact("add.f32"), exact("fma.rn.f64")])

    directed = [f"{name}.{rounding}.f64" for name in ("add", "mul", "mad") for rounding in ("rm", "rp", "rz")]
    yield batch("directed_doubles", (SM13_64,), list(map(exact, directed)))

    yield batch("variants", CURRENT[:1], list(variants()))
    yield batch("flushed_approximations", CURRENT[1:], list(flushed_approximations()))
    yield batch(
        "extremes_of_three", (SM100,), [extreme(one, 3) for one in spellings("min|max.ftz|NaN?.abs?.f32")]
    )
