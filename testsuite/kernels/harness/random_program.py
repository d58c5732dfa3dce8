"""Writes random integer kernels whose results do not depend on how their threads are scheduled.

Code is either *together*, where every thread of the block that has not exited arrives and barriers are legal,
or divergent. The registers %u are written only together and from each other, so branches on them keep a block
together. Every loop has a counter and every tangle of jumps has fuel, so every kernel ends.
"""

import random
from dataclasses import dataclass, field, replace

VARYING = [f"%v{number}" for number in range(5)]
UNIFORM = [f"%u{number}" for number in range(3)]
FLAGS = ["%flag0", "%flag1"]
# The sizes in words of the input, the shared array and the local one are powers of two, for masking.
INPUT_WORDS, SHARED_WORDS, LOCAL_WORDS = 512, 128, 4
# Each thread has a word in each row of the output. The last row is for a hash of all its registers.
ROWS, ROW_WORDS = 4, 384
COUNTERS = 4
MAX_DEPTH = 4
MAX_LOOP_DEPTH = 3


@dataclass(frozen=True)
class Scope:
    depth: int = 0
    loop_depth: int = 0
    is_together: bool = True
    # The labels that any thread may jump to, and those that only the whole block may.
    targets: tuple[str, ...] = ()
    block_targets: tuple[str, ...] = ()

    def divergent(self) -> "Scope":
        return replace(self, is_together=False, block_targets=())


@dataclass
class Program:
    seed: int
    address_bits: int
    threads: int
    # Whether threads may exit while others of their block have barriers ahead.
    exits_early: bool
    body: list[str] = field(default_factory=list)
    counters: list[str] = field(default_factory=list)
    label_count: int = 0

    def __post_init__(self) -> None:
        self.random = random.Random(self.seed)
        self.address = f"u{self.address_bits}"
        self.may_exit = self.exits_early
        self.start()
        for construct in (self.branch, self.loop, self.tangle, self.exchange, self.loop):
            construct(Scope())
        self.may_exit = True
        for construct in (self.loop, self.tangle):
            construct(Scope(depth=1).divergent())
        self.finish()

    def text(self, header: str) -> str:
        pointers = "".join(f".param .{self.address} {name}, " for name in ("out", "in", "counts"))
        words = ["%rank", "%index", "%trace", "%t", "%s", *VARYING, *UNIFORM, *self.counters]
        lines = [f".reg .u32 {', '.join(words)}", f".reg .pred %p, {', '.join(FLAGS)}"]
        lines += [".reg .u16 %half, %h", ".reg .u64 %long, %l", f".reg .{self.address} %at, %offset"]
        lines += [
            f".shared .align 4 .b8 slots[{4 * SHARED_WORDS}]",
            f".local .align 4 .b8 own[{4 * LOCAL_WORDS}]",
        ]
        statements = "".join(f"{one}\n" if one.endswith(":") else f"\t{one};\n" for one in lines + self.body)
        return f"{header}\n.entry random ({pointers}.param .u32 seed)\n{{\n{statements}}}\n"

    def emit(self, *statements: str) -> None:
        self.body += statements

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def label(self) -> str:
        self.label_count += 1
        return f"$L{self.label_count}"

    def counter(self) -> str:
        self.counters.append(f"%c{len(self.counters)}")
        # Later code may read it, though a jump passes over its loop.
        self.body.insert(0, f"mov.u32 {self.counters[-1]}, 0")
        return self.counters[-1]

    def source(self, is_uniform: bool = False) -> str:
        if is_uniform or self.chance(0.2):
            return self.random.choice(UNIFORM)
        return self.random.choice([*VARYING, *VARYING, "%rank", "%index", *self.counters[-2:]])

    def point(self, variable: str, index: str) -> None:
        """Sets %at to the address of a word."""
        scale = "mul.wide.u32" if self.address_bits == 64 else "mul.lo.u32"
        is_variable = variable in ("slots", "own")
        start = (
            f"mov.{self.address} %at, {variable}"
            if is_variable
            else f"ld.param.{self.address} %at, [{variable}]"
        )
        self.emit(start, f"{scale} %offset, {index}, 4", f"add.{self.address} %at, %at, %offset")

    def access(self, opcode: str, variable: str, words: int, register: str, is_uniform: bool = False) -> None:
        self.emit(f"and.b32 %t, {self.source(is_uniform)}, {words - 1}")
        self.point(variable, "%t")
        self.emit(f"{opcode} {register}, [%at]" if opcode.startswith("ld") else f"{opcode} [%at], {register}")

    def store(self, row: int, register: str) -> None:
        self.emit(f"add.u32 %t, %index, {row * ROW_WORDS}")
        self.point("out", "%t")
        self.emit(f"st.global.u32 [%at], {register}")

    def start(self) -> None:
        self.emit("cvt.u32.u16 %rank, %tid.y", "cvt.u32.u16 %t, %ntid.x", "cvt.u32.u16 %s, %tid.x")
        self.emit("mad.lo.u32 %rank, %rank, %t, %s", "cvt.u32.u16 %u0, %ctaid.x", "ld.param.u32 %u1, [seed]")
        self.emit(f"mad.lo.u32 %index, %u0, {self.threads}, %rank", "mad.lo.u32 %u2, %u0, 37, %u1")
        self.emit("mov.u32 %trace, 0", "mov.u32 %v0, %s", "mov.u32 %v1, %u1", "mul.lo.u32 %v2, %index, 7")
        self.point("in", "%index")
        self.emit("ld.global.u32 %v3, [%at]", "shr.u32 %v4, %v3, 9")
        self.emit("cvt.u16.u32 %half, %v4", "mul.wide.u32 %long, %v3, %v3")
        self.emit("setp.lt.s32 %flag0, %v3, 0", "setp.eq.u32 %flag1, %u0, 1")
        for word in range(LOCAL_WORDS):
            self.emit(f"mov.u32 %t, {word}")
            self.point("own", "%t")
            self.emit(f"st.local.u32 [%at], {VARYING[word]}")
        self.exchange(Scope())

    def finish(self) -> None:
        for register in VARYING + UNIFORM:
            self.emit(f"mad.lo.u32 %trace, %trace, 31, {register}")
        folds = [
            "cvt.u32.u16 %t, %half",
            "cvt.u32.u64 %t, %long",
            *(f"selp.u32 %t, 1, 0, {one}" for one in FLAGS),
        ]
        for fold in folds:
            self.emit(fold, "mad.lo.u32 %trace, %trace, 31, %t")
        self.store(ROWS - 1, "%trace")
        self.emit("exit")

    def condition(self, is_uniform: bool, is_rare: bool = False) -> str:
        """Returns a guard. Those on the rank leave warps full, empty or cut at any lane."""
        if is_rare:
            self.emit(
                f"and.b32 %t, {self.source(is_uniform)}, 7", f"setp.eq.u32 %p, %t, {self.random.randrange(8)}"
            )
            return "@%p"
        flag, pick = "%p", self.random.random()
        if is_uniform or pick < 0.5:
            self.emit(
                f"and.b32 %t, {self.source(is_uniform)}, {1 << self.random.randrange(6)}",
                "setp.eq.u32 %p, %t, 0",
            )
        elif pick < 0.65:
            bound = self.random.choice([1, 16, 32, self.random.randrange(self.threads)])
            self.emit(f"setp.lt.u32 %p, %rank, {bound}")
        elif pick < 0.8:
            self.emit(f"setp.lt.{self.random.choice('su')}32 %p, {self.source()}, {self.source()}")
        else:
            flag = self.random.choice(FLAGS)
        return f"@{self.random.choice(['', '!'])}{flag}"

    def arithmetic(self, result: str, is_uniform: bool) -> None:
        a, b = self.source(is_uniform), self.source(is_uniform)
        number = self.random.randrange(1, 30)
        choices = [
            f"{name} {result}, {a}, {b}" for name in ("add.u32", "sub.s32", "xor.b32", "min.s32", "max.u32")
        ]
        choices += [
            f"{name} {result}, {a}, {number}" for name in ("add.u32", "shr.s32", "rem.u32", "div.u32")
        ]
        choices += [f"mad.lo.u32 {result}, {a}, {2 * number + 1}, {b}"] * 3
        choices += [f"mov.u32 {result}, {a}", f"mov.u32 {result}, {number}"]
        self.emit(self.random.choice(choices))

    def simple(self, scope: Scope) -> None:
        """One statement without branches."""
        result, flag = self.random.choice(VARYING), self.random.choice(FLAGS)
        match self.random.randrange(14):
            case 0 if scope.is_together:
                self.arithmetic(self.random.choice(UNIFORM), is_uniform=True)
            case 1 if scope.is_together:
                self.access("ld.global.u32", "in", INPUT_WORDS, self.random.choice(UNIFORM), is_uniform=True)
            case 2:
                self.access("ld.global.u32", "in", INPUT_WORDS, result)
            case 3:
                self.emit(f"and.b32 %t, {self.source(is_uniform=True)}, 63", "add.u32 %t, %t, %index")
                self.point("in", "%t")
                self.emit(f"ld.global.u32 {result}, [%at]")
            case 4:
                self.store(self.random.randrange(ROWS - 1), self.source())
            case 5:
                self.access("red.global.add.u32", "counts", COUNTERS, self.source())
            case 6:
                self.access(self.random.choice(["ld.local.u32", "st.local.u32"]), "own", LOCAL_WORDS, result)
            case 7:
                self.emit(f"setp.lt.s32 %p, {self.source()}, {self.source()}")
                self.emit(f"{self.random.choice(['and', 'or', 'xor', 'xor'])}.pred {flag}, {flag}, %p")
            case 8:
                self.emit(f"cvt.u16.u32 %h, {self.source()}", "mad.lo.u16 %half, %half, 5, %h")
            case 9:
                self.emit(f"cvt.s64.s32 %l, {self.source()}", "mad.lo.u64 %long, %long, 77, %l")
                self.emit("shr.u64 %l, %long, 29", f"cvt.u32.u64 {result}, %l")
            case 10:
                self.emit(f"{self.condition(is_uniform=False)} sub.u32 {result}, {result}, {self.source()}")
            case _:
                self.arithmetic(result, is_uniform=self.chance(0.2))

    def exchange(self, scope: Scope) -> None:
        """Each thread writes only its own slot, and reads another's only between the barriers."""
        self.point("slots", "%rank")
        self.emit(f"st.shared.u32 [%at], {self.source()}", "bar.sync 0")
        self.emit(f"add.u32 %t, %rank, {self.source()}", f"rem.u32 %t, %t, {self.threads}")
        self.point("slots", "%t")
        self.emit(f"ld.shared.u32 {self.random.choice(VARYING)}, [%at]", "bar.sync 0")

    def jump(self, scope: Scope) -> None:
        """A break or a continue of any level, or an exit."""
        if self.may_exit and self.chance(0.3):
            after = self.label()
            guard = self.condition(is_uniform=False, is_rare=True).replace("@", "@!")
            self.emit(f"{guard} bra {after}")
            self.store(ROWS - 1, "%trace")
            self.emit("exit", f"{after}:")
        elif targets := scope.targets + scope.block_targets:
            target = self.random.choice(targets)
            self.emit(f"{self.condition(target in scope.block_targets, self.chance(0.5))} bra {target}")

    def sequence(self, scope: Scope) -> None:
        """Starts by recording that the thread came this way."""
        self.emit(
            f"mad.lo.u32 %trace, %trace, 31, {self.source()}", f"add.u32 %trace, %trace, {len(self.body)}"
        )
        scope = replace(scope, depth=scope.depth + 1)
        choices = [self.simple] * 5 + [self.jump] * 2 + [self.exchange] * 2 * scope.is_together
        if scope.depth < MAX_DEPTH:
            choices += [self.branch] * 2 + [self.loop, self.tangle] * (scope.loop_depth < MAX_LOOP_DEPTH)
        for _ in range(self.random.randint(1, 3)):
            self.random.choice(choices)(scope)

    def enter(self, scope: Scope) -> Scope:
        return scope if scope.is_together and self.chance(0.5) else scope.divergent()

    def branch(self, scope: Scope) -> None:
        scope = self.enter(scope)
        otherwise, end = self.label(), self.label()
        self.emit(f"{self.condition(scope.is_together)} bra {otherwise}")
        self.sequence(scope)
        self.emit(f"bra {end}", f"{otherwise}:")
        if self.chance(0.6):
            self.sequence(scope)
        self.emit(f"{end}:")

    def with_targets(self, scope: Scope, *labels: str) -> Scope:
        scope = replace(scope, loop_depth=scope.loop_depth + 1)
        if scope.is_together:
            return replace(scope, block_targets=scope.block_targets + labels)
        return replace(scope, targets=scope.targets + labels)

    def loop(self, scope: Scope) -> None:
        scope = self.enter(scope)
        top, latch, end = self.label(), self.label(), self.label()
        limit, counter = self.counter(), self.counter()
        self.emit(f"and.b32 {limit}, {self.source(scope.is_together)}, 3", f"mov.u32 {counter}, 0", f"{top}:")
        if self.chance(0.5):
            self.emit(f"setp.ge.u32 %p, {counter}, {limit}", f"@%p bra {end}")
        self.sequence(self.with_targets(scope, latch, end))
        self.emit(f"{latch}:", f"add.u32 {counter}, {counter}, 1", f"setp.le.u32 %p, {counter}, {limit}")
        self.emit(f"@%p bra {top}", f"{end}:", f"mad.lo.u32 %trace, %trace, 31, {counter}")

    def tangle(self, scope: Scope) -> None:
        """A few blocks that jump to each other at random, which is often irreducible."""
        scope = self.enter(scope)
        labels, end, fuel = (
            [self.label() for _ in range(self.random.randint(2, 3))],
            self.label(),
            self.counter(),
        )
        self.emit(
            f"mov.u32 {fuel}, 0", f"{self.condition(scope.is_together)} bra {self.random.choice(labels[1:])}"
        )
        for label in labels:
            self.emit(
                f"{label}:", f"add.u32 {fuel}, {fuel}, 1", f"setp.gt.u32 %p, {fuel}, 5", f"@%p bra {end}"
            )
            self.sequence(self.with_targets(replace(scope, depth=scope.depth + 1), *labels, end))
            others = [other for other in labels if other != label]
            self.emit(f"{self.condition(scope.is_together)} bra {self.random.choice(others)}")
        self.emit(f"{end}:")
