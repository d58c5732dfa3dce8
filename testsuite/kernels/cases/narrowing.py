"""cvt to and from the small types: f16, bf16, tf32, the 8-bit floats, and packed integers."""

from collections.abc import Iterator

from harness.arithmetic import joined, saturate
from harness.batch import CURRENT, SM100, Instruction, batch, batches
from harness.case import Case
from harness.formats import width
from harness.opcodes import conversion, spellings

HALVES = (
    "cvt.rn|rz|rm|rp.f16|bf16.f32|f64",
    "cvt.f32|f64.f16|bf16",
    "cvt.rn|rz|rp.f16.bf16",
    "cvt.rn|rm.bf16.f16",
    "cvt.rn.ftz|sat.f16.f32",
    "cvt.rp.ftz.bf16.f32",
    "cvt.ftz.f32.f16|bf16",
    "cvt.sat.f64|f32|f16.f16",
    "cvt.rz.sat.f16.f64|s32",
    "cvt.rni|rzi|rmi|rpi.f16.f16",
    "cvt.rni|rmi.bf16.bf16",
    "cvt.rn.f16|bf16.s16|u32|s64",
    "cvt.rz.f16|bf16.u64",
    "cvt.rm.f16|bf16.s32",
    "cvt.rp.f16|bf16.u16",
    "cvt.rn.f16.s8",
    "cvt.rzi.s32|u16|s64.f16|bf16",
    "cvt.rni.s8|u32.f16",
    "cvt.rmi.s16.f16|bf16",
    "cvt.rpi.u64.f16|bf16",
    "cvt.rn.relu|satfinite.f16|bf16.f32",
    "cvt.rn|rz.f16x2|bf16x2.f32",
    "cvt.rz.relu.satfinite.f16x2|bf16x2.f32",
)
OTHERS = (
    "cvt.rna.satfinite?.tf32.f32",
    "cvt.rn|rz.relu?.tf32.f32",
    "cvt.rn.satfinite.relu?.e4m3x2|e5m2x2.f32|f16x2",
    "cvt.rn.relu?.f16x2.e4m3x2|e5m2x2",
)


def packing(kind: str) -> Instruction:
    def value(a: int, b: int, c: int = 0) -> int:
        return joined([saturate(b, kind), saturate(a, kind)], width(kind)) | c << 2 * width(kind)

    if width(kind) == 16:
        return Instruction(f"cvt.pack.sat.{kind}.s32", "u32 s32 s32", value)
    return Instruction(f"cvt.pack.sat.{kind}.s32.b32", "u32 s32 s32 u32", value)


def cases() -> Iterator[Case]:
    conversions = map(conversion, spellings(*HALVES, *OTHERS))
    packings = map(packing, spellings("u16|s16|u8|s8|u4|s4|u2|s2"))
    yield from batches("narrowing", CURRENT, [*conversions, *packings], 36)
    newest = spellings("cvt.rn|rz.satfinite.relu?.tf32.f32", "cvt.rn.satfinite.e4m3x2|e5m2x2.bf16x2")
    yield batch("newest", (SM100,), list(map(conversion, newest)))
