"""Floating-point instructions on edge values. Only sm_1x flushes single-precision subnormals unasked."""

import math
import operator
from collections.abc import Callable, Iterator

import numpy as np

from harness.arithmetic import FORMATS, clamp_to_unit, flush, flushing, real, rounded, selecting, summed
from harness.batch import LEGACY, MODERN, SM13_32, SM13_64, SM60_64, Instruction, batch, comparisons
from harness.case import Case

TERMS = {
    "add": lambda a, b: (a, b),
    "sub": lambda a, b: (a, -b),
    "mul": lambda a, b: (a * b,),
    "div": lambda a, b: (a / b,),
    "rcp": lambda a: (1 / a,),
    "mad": lambda a, b, c: (a * b, c),
    "fma": lambda a, b, c: (a * b, c),
}
ULP = 2.0**-23


def keeping(function: Callable) -> Callable:
    return function


def exact(opcode: str, prepare: Callable = keeping) -> Instruction:
    """An instruction that rounds once, such as add.rm.f64."""
    name, *modifiers, kind = opcode.split(".")
    rounding = next((word for word in modifiers if word[0] == "r"), "rn")
    signature = " ".join([kind] * (TERMS[name].__code__.co_argcount + 1))
    return Instruction(opcode, signature, prepare(summed(TERMS[name], kind, rounding)))


def square_root(kind: str) -> Instruction:
    # A double holds enough bits that rounding a second time gives the correctly rounded float.
    return Instruction(f"sqrt.rn.{kind}", f"{kind} {kind}", lambda a: rounded(real(np.sqrt)(a), kind))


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
    multiply, is_positive = summed(TERMS["mul"], "f32"), prepare(lambda c: c >= 0)
    yield from common("f32", prepare)
    yield Instruction("mul.sat.f32", "f32 f32 f32", prepare(lambda a, b: clamp_to_unit(multiply(a, b))))
    yield Instruction("slct.s32.f32", "s32 s32 s32 f32", lambda a, b, c: a if is_positive(c) else b)
    yield Instruction("set.gtu.f32.f32", "f32 f32 f32", prepare(lambda a, b: float(not a <= b)))


def approximations(prepare: Callable) -> Iterator[Instruction]:
    """Each within the error that the manual states, on the range for which it states it."""
    normal, greatest = FORMATS["f32"].least_normal, FORMATS["f32"].greatest

    def approximate(opcode: str, function: Callable, domain: Callable, **error: float) -> Instruction:
        def value(*operands: float) -> float | None:
            result = real(function)(*operands)
            is_marginal = 0 < abs(result) < 2 * normal or greatest / 2 < abs(result) < math.inf
            return rounded(result, "f32") if domain(*operands) and not is_marginal else None

        signature = " ".join(["f32"] * (domain.__code__.co_argcount + 1))
        return Instruction(opcode, signature, prepare(value), **error)

    def is_angle(a: float) -> bool:
        return abs(a) <= math.pi or not math.isfinite(a)

    yield approximate("div.full.f32", np.divide, lambda a, b: True, relative=2.5 * ULP)
    yield approximate(
        "div.approx.f32", np.divide, lambda a, b: normal <= abs(b) <= 2.0**126, relative=2.5 * ULP
    )
    yield approximate("rcp.approx.f32", np.reciprocal, lambda a: True, relative=1.5 * ULP)
    yield approximate("sqrt.approx.f32", np.sqrt, lambda a: True, relative=1.5 * ULP)
    yield approximate("rsqrt.approx.f32", lambda a: 1 / np.sqrt(a), lambda a: True, relative=2 * ULP)
    yield approximate("ex2.approx.f32", np.exp2, lambda a: True, relative=2.5 * ULP)
    yield approximate("lg2.approx.f32", np.log2, lambda a: True, relative=2 * ULP, absolute=2 * ULP)
    yield approximate("sin.approx.f32", np.sin, is_angle, absolute=2.0**-20.5)
    yield approximate("cos.approx.f32", np.cos, is_angle, absolute=2.0**-20.5)


def doubles() -> Iterator[Instruction]:
    yield from common("f64")
    yield from (exact("div.rn.f64"), exact("rcp.rn.f64"), square_root("f64"))
    yield Instruction("rsqrt.approx.f64", "f64 f64", real(lambda a: 1 / np.sqrt(a)), relative=2 * ULP)


def cases() -> Iterator[Case]:
    yield batch(
        "flushed_singles", LEGACY, [*singles(flushing), exact("mad.f32", flushing), *approximations(flushing)]
    )

    correctly_rounded = [*map(exact, ("fma.rn.f32", "div.rn.f32", "rcp.rn.f32")), square_root("f32")]
    yield batch("singles", MODERN, [*singles(keeping), *correctly_rounded, *approximations(keeping)])
    yield batch("doubles", (SM13_32, SM60_64), [*doubles(), exact("mad.rn.f64")])

    # A device's own flushing is no use to a kernel that flushes only some of its subnormals.
    yield batch("singles_with_doubles", (SM13_64,), [exact("mul.f32", flushing), exact("mul.f64")])
    flushed = [exact(f"{name}.ftz.f32", flushing) for name in ("add", "mul", "fma.rn", "div.rn")]
    flushed.append(Instruction("set.eq.ftz.u32.f32", "s32 f32 f32", lambda a, b: -(flush(a) == flush(b))))
    yield batch("some_flushed", (SM60_64,), [*flushed, exact("add.f32"), exact("fma.rn.f64")])

    directed = [f"{name}.{rounding}.f64" for name in ("add", "mul", "mad") for rounding in ("rm", "rp", "rz")]
    yield batch("directed_doubles", (SM13_64,), list(map(exact, directed)))
