"""Every kind of ld, st and cp.async, with the hints and fences that must leave the data alone.

Each thread has a record of random bytes in each place. A row is a few statements that end in the row's own
record of the output. In them h, r, l and q stand for enough registers of 16, 32, 64 and 128 bits.
"""

import re
from collections.abc import Iterator

import numpy as np

from harness.batch import SM90, SM100, Dialect
from harness.case import Buffer, Case, poison, sample
from harness.line import COUNT, THREAD, THREADS, line
from harness.opcodes import spellings

RECORD = 32
REGISTERS = {"h": 16, "r": 32, "l": 64, "q": 128}
ADDRESS = r"\[(\w+)\+(\d+)\]"

PROLOGUE = [
    ".reg .pred %odd",
    ".reg .u32 %t, %index, %few",
    ".reg .u64 %in, %out, %shared, %local, %any_in, %any_shared, %any_local, %policy",
    *(f".reg .b{bits} %{letter}<8>" for letter, bits in REGISTERS.items()),
    f".shared .align 32 .b8 tile[{THREADS * RECORD}]",
    f".local .align 32 .b8 frame[{RECORD}]",
    "mov.u32 %t, %tid.x; mov.u32 %index, %ctaid.x",
    f"mad.lo.u32 %index, %index, {THREADS}, %t",
    "rem.u32 %few, %t, 17; and.b32 %r0, %t, 1; setp.ne.u32 %odd, %r0, 0",
    f"ld.param.u64 %in, [in]; mad.wide.u32 %in, %index, {RECORD}, %in",
    f"ld.param.u64 %out, [out]; mad.wide.u32 %out, %index, {RECORD}, %out",
    f"mov.u64 %shared, tile; mad.wide.u32 %shared, %t, {RECORD}, %shared; mov.u64 %local, frame",
    "cvta.global.u64 %any_in, %in; cvta.shared.u64 %any_shared, %shared; cvta.local.u64 %any_local, %local",
    "createpolicy.fractional.L2::evict_last.L2::evict_unchanged.b64 %policy, 0.5",
]


def length(opcode: str) -> int:
    return int(vector[1]) if (vector := re.search(r"\.v(\d)\.", opcode)) else 1


def spelled(statement: str, row: int) -> str:
    def registers(match: re.Match) -> str:
        names = [f"%{match[0]}{i}" for i in range(length(statement))]
        return f"{{{', '.join(names)}}}" if len(names) > 1 else names[0]

    def address(match: re.Match) -> str:
        return f"[%{match[1]}+{int(match[2]) + row * COUNT * RECORD * (match[1] == 'out')}]"

    return re.sub(ADDRESS, address, re.sub(r"(?<= )[hrlq]\b", registers, statement))


def perform(statement: str, memory: dict[str, np.ndarray]) -> None:
    """Does a statement for all threads. Registers are kept beside the places, as 64-bit words."""
    opcode, *operands = statement.replace(",", "").split()
    places = [memory[name.removeprefix("any_")][:, int(at) :] for name, at in re.findall(ADDRESS, statement)]
    if opcode.startswith(("cp.async.ca", "cp.async.cg")):
        size = int(operands[2])
        varying = {"%few": THREAD % 17, "%odd": size * (1 - THREAD % 2), "%policy": size}
        read = varying[operands[3]] if operands[-1] in varying else int(operands[-1])
        places[0][:, :size] = np.where(np.arange(size) < np.reshape(read, (-1, 1)), places[1][:, :size], 0)
    elif opcode.startswith(("ld", "st")):
        kind = opcode.split(".")[-1]
        size = length(opcode) * int(kind[1:]) // 8
        element = f"{'i' if kind[0] == 's' else 'u'}{min(int(kind[1:]), 64) // 8}"
        if opcode.startswith("ld"):
            memory[operands[0]] = places[0][:, :size].copy().view(element).astype(np.uint64)
        else:
            places[0][:, :size] = memory[operands[1]].astype(element).view(np.uint8)[:, :size]


def transfers(name: str, dialect: Dialect, rows: list[str], **options) -> Case:
    values, before = sample((COUNT, RECORD), np.uint8, 0, 256), poison((len(rows), COUNT, RECORD), np.uint8)
    # Signalling NaNs, which a move must not quieten.
    values[0].view(np.uint32)[:], values[1].view(np.uint64)[:] = 0x7F800001, 0xFFF0000000000001
    after, body = before.copy(), list(PROLOGUE)
    memory = {"in": values, "shared": np.zeros_like(values), "local": np.zeros_like(values)}
    for number, row in enumerate(rows):
        memory["out"] = after[number]
        for statement in row.split("; "):
            perform(statement, memory)
            body.append(spelled(statement, number))
    out = Buffer(
        before, after, describe=lambda index: f"{rows[index[0]]}: byte {index[2]} of thread {index[1]}"
    )
    source = dialect.source(name, ["in", "out"], body)
    return line(name, [source], Buffer(values), out, runs_natively=dialect != SM100, **options)


def copy(load: str, store: str, shape: str) -> str:
    """From the second element of the input to the last of the output."""
    bits = int(re.search(r"\d+$", shape)[0])
    letter, size = (
        next(name for name, held in REGISTERS.items() if held >= bits),
        length(f".{shape}") * bits // 8,
    )
    return f"{load}.{shape} {letter}, [in+{size % RECORD}]; {store}.{shape} [out+{RECORD - size}], {letter}"


def widths() -> Iterator[str]:
    shapes = spellings("v2|v4?.b8|u16|f32", "v2?.s64|f64", "b128")
    yield from (copy("ld.global", "st.global", shape) for shape in shapes)
    for shape, letter in (
        ("s8", "h"),
        ("u8", "l"),
        ("s16", "r"),
        ("s32", "l"),
        ("v4.s8", "r"),
        ("v2.u16", "r"),
    ):
        wide = re.sub(r"[su]\d+", f"b{REGISTERS[letter]}", shape)
        yield f"ld.global.{shape} {letter}, [in+4]; st.global.{wide} [out+0], {letter}"
        yield f"ld.global.{wide} {letter}, [in+16]; st.global.{shape} [out+4], {letter}"
    spill = "ld.global.b128 q, [in+16]; st.local.b128 [local+0], q"
    yield f"{spill}; ld.local.v4.f32 r, [local+0]; st.v4.b32 [out+0], r"


def through_spaces() -> Iterator[str]:
    """What is stored as one type is loaded as another."""
    for space in ("shared", "local"):
        for place, suffix in ((space, f".{space}"), (f"any_{space}", "")):
            fill = f"ld.v2.f64 l, [any_in+{16 * bool(suffix)}]; st{suffix}.v2.f64 [{place}+16], l"
            yield f"{fill}; ld{suffix}.v4.s16 r, [{place}+24]; st.global.v4.b32 [out+0], r"
            patch = f"st{suffix}.v2.u8 [{place}+18], r; st{suffix}.f32 [{place}+28], r"
            yield f"{patch}; ld{suffix}.b128 q, [{place}+16]; st.global.b128 [out+0], q"


def cached() -> Iterator[str]:
    loads = spellings("ld.global.ca|cg|cs|lu|nc", "ld.global.cg.nc", "ld.weak.global.L1::evict_last|L2::128B")
    stores = spellings("st.global.wb|cg|cs|wt", "st.weak.global.L1::no_allocate?")
    yield from map(
        copy, loads, stores * 2, ["f32", "v2.f64", "v4.u8", "s16", "v4.f32", "u64", "v2.b32", "b8"]
    )
    yield "ld.global.L2::cache_hint.u32 r, [in+4], %policy; st.global.L2::cache_hint.u32 [out+8], r, %policy"
    hints = [
        "prefetch.global.L2 [in+0]",
        "prefetch.L1 [any_in+0]",
        "prefetchu.L1 [any_in+0]",
        "nanosleep.u32 %few",
    ]
    hints += ["pmevent 3", "griddepcontrol.launch_dependents", "griddepcontrol.wait"]
    hints += ["fence.proxy.async", "createpolicy.cvt.L2.b64 %policy, %policy", "prefetch.local.L1 [local+0]"]
    hints += spellings("membar.cta|gl|sys", "fence.sc|acq_rel.cta|gpu|sys", "fence|membar.proxy.alias")
    yield "; ".join(["ld.global.u32 r, [in+8]; st.global.u32 [out+0], r", *hints, copy("ld", "st", "u64")])


def asynchronous() -> Iterator[str]:
    waits = ["cp.async.wait_all", "cp.async.commit_group; cp.async.wait_group 0"] * 4
    copies = [f"ca.shared.global [shared+{size % 16}], [in+{size}], {size}" for size in (16, 4, 8)]
    copies += [f"cg.shared.global [shared+0], [in+0], 16, {read}" for read in ("%few", "%odd")]
    copies += [f"ca.shared::cta.global [shared+8], [in+24], 8, {read}" for read in (0, 3)]
    copies += ["cg.shared.global.L2::cache_hint.L2::64B [shared+0], [in+16], 16, %policy"]
    for one, wait in zip(copies, waits, strict=True):
        yield f"cp.async.{one}; {wait}; ld.shared.v4.b32 r, [shared+0]; st.global.v4.b32 [out+0], r"


def ordered() -> Iterator[str]:
    yield from (copy("ld.volatile.global", "st.volatile.global", shape) for shape in ("u8", "v2.f32", "f64"))
    yield copy("ld.global.cv", "st.global", "v4.u32")
    yield copy("ld.relaxed.gpu.global", "st.relaxed.cta.global", "s16")
    yield copy("ld.acquire.sys", "st.release.gpu", "u64")
    yield copy("ld.mmio.relaxed.sys.global", "st.mmio.relaxed.sys.global", "u32")
    store = "st.release.cta.shared.u32 [shared+4], r"
    yield f"{store}; ld.acquire.cta.shared.s16 r, [shared+6]; st.u32 [out+0], r"


def cases() -> Iterator[Case]:
    yield transfers("widths", SM90, [*widths(), *cached()])
    yield transfers("through_spaces", SM90, [*through_spaces(), *asynchronous()])
    # For all that the thread form knows, the buffers are one, and lanes read each other's volatile stores.
    yield transfers("ordered", SM90, list(ordered()), options=["--lockstep", "off"])
    wide = [copy("ld.global", "st.global", shape) for shape in ("v8.f32", "v4.u64")]
    yield transfers("widest", SM100, [*wide, copy("ld.global.L2::evict_first", "st.global", "v8.b32")])
