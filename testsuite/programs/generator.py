"""Writes a C program with tangled control flow from a seed. run.py says how it is used.

A program is `u64 program_SEED(u32 *row, u32 shared)`. `row` is the thread's own words of global memory,
which start random, and `shared` is the same in every thread. The result is a hash of the path that the
thread took and of its variables.

Every program is defined C, and ends:
- All variables are initialised at the top of their function, so a goto may land anywhere.
- Arithmetic that can overflow is unsigned; shifts, divisors and indices are masked.
- Only statements, and the operands of && || and ?: in conditions, have side effects.
- Each loop has a counter that only it changes, a backward goto spends fuel, and no call is recursive.
"""

import random
from dataclasses import dataclass, field

ROW_WORDS = 8
INTEGERS = ("i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64")
FLOATS = ("f32", "f64")
FIELDS = {"tag": "i8", "count": "u16", "pair[0]": "i32", "pair[1]": "i32", "weight": "f32", "total": "i64"}
EDGES = (0, 1, 2, 3, 7, 31, 32, 127, 128, 255, 0x7FFF, 0x8000, 2**31 - 1, 2**31, 2**32 - 1, 2**63, 2**64 - 1)
RELATIONS = ("<", "<=", ">", ">=", "==", "!=")
DEEPEST = 4


@dataclass(frozen=True)
class Helper:
    """`result name(u32 *row, u32 shared, first v0, Record record)`, or with the record by pointer."""

    name: str
    result: str
    first: str
    takes_pointer: bool


@dataclass(frozen=True)
class Place:
    """What surrounds a statement."""

    depth: int = 0
    counters: tuple[str, ...] = ()
    may_break: bool = False


@dataclass
class Goto:
    """A jump whose label is chosen once the whole body exists."""

    condition: str


@dataclass
class Landing:
    """A place between statements where a label may go."""

    label: str = ""


@dataclass
class Function:
    """Writes one function's body."""

    dice: random.Random
    helpers: list[Helper]
    result: str
    statements_left: int
    variables: dict[str, str]
    counter_count: int = 0
    lines: list[tuple[int, str | Goto | Landing]] = field(default_factory=list)

    def choose(self, **weights: float) -> str:
        return self.dice.choices(list(weights), list(weights.values()))[0]

    def variable(self, kinds: tuple[str, ...] = INTEGERS) -> str:
        return self.dice.choice([name for name, kind in self.variables.items() if kind in kinds])

    def small(self, place: Place) -> str:
        """An integer that is cheap to compute: uniform, a counter, or a thread's own."""
        return self.dice.choice(["shared", *place.counters, self.variable(), self.variable()])

    def location(self, place: Place) -> tuple[str, str]:
        """Something to read or assign, and its type."""
        match self.choose(variable=10, array=2, field=2, row=1, pointer=1):
            case "variable":
                return self.dice.choice(list(self.variables.items()))
            case "array":
                return f"array[{self.small(place)} & 3]", "u32"
            case "field":
                name, kind = self.dice.choice(list(FIELDS.items()))
                if name == "pair[1]":
                    name = f"pair[{self.small(place)} & 1]"
                return f"record->{name}", kind
            case "row":
                return f"row[{self.small(place)} & {ROW_WORDS - 1}]", "u32"
        return "*cursor", "u32"

    def leaf(self, kind: str, place: Place) -> str:
        match self.choose(location=6, small=2, constant=2):
            case "location":
                text, held = self.location(place)
                return convert(text, held, kind)
            case "small":
                return f"({kind}){self.small(place)}"
        if kind in FLOATS:
            return f"({kind}){self.dice.choice([0.0, -0.0, 0.1, 0.5, -1.5, 3.0, 1e10, 1e-20])}"
        return f"({kind}){self.dice.choice([*EDGES, self.dice.getrandbits(64)]):#x}ULL"

    def value(self, kind: str, place: Place, depth: int = 2) -> str:
        """An expression of that type with no side effect."""
        if depth == 0 or self.dice.random() < 0.3:
            return self.leaf(kind, place)
        if self.dice.random() < 0.15:
            other = self.dice.choice(INTEGERS + FLOATS)
            return convert(self.value(other, place, depth - 1), other, kind)
        left, right = self.value(kind, place, depth - 1), self.value(kind, place, depth - 1)
        if self.dice.random() < 0.1:
            return f"({kind})({self.comparison(place)} ? {left} : {right})"
        if kind in FLOATS:
            return f"({left} {self.dice.choice('++--**/')} {right})"
        wide = "u64" if kind.endswith("64") else "u32"
        shift = f"({right} & {int(wide[1:]) - 1})"
        forms = [f"({wide}){left} {operator} ({wide}){right}" for operator in "++--*"]
        forms += [f"{left} {operator} {right}" for operator in "&|^"]
        forms += [f"({wide}){left} << {shift}", f"{left} >> {shift}", f"~{left}"]
        forms += [f"{left} {self.dice.choice('/%')} (({right} & 63) + 1)"]
        forms += [f"{left} {self.dice.choice('/%')} {self.dice.choice([-7, 3, 8, 10, 1000])}"]
        # These cannot overflow, so Clang may widen and reorder them as signed arithmetic.
        forms += [f"(i16){left} * (i8){right} - 5", f"(i64)(i32){left} * (i32){right}"]
        return f"({kind})({self.dice.choice(forms)})"

    def comparison(self, place: Place) -> str:
        match self.choose(bit=4, uniform=2, relation=4):
            case "bit":
                return f"({self.small(place)} >> {self.dice.randrange(4)} & 1)"
            case "uniform":
                counter = self.dice.choice(["0", *place.counters])
                return f"((shared >> {self.dice.randrange(24)}) + {counter}) % 3 == 1"
        kind = self.dice.choice(INTEGERS + FLOATS)
        return f"{self.leaf(kind, place)} {self.dice.choice(RELATIONS)} {self.leaf(kind, place)}"

    def condition(self, place: Place, depth: int = 2) -> str:
        form = self.choose(plain=12, logic=5, choice=0.5, marked=1, call=0.5 if self.helpers else 0)
        if depth == 0 or form == "plain":
            return self.comparison(place)
        if form == "call":
            return f"({self.call(place)[0]} > 9)"
        if form == "marked":
            return f"({self.mark()}, {self.comparison(place)})"
        left, right = self.condition(place, depth - 1), self.condition(place, depth - 1)
        if form == "choice":
            return f"({self.comparison(place)} ? {left} : {right})"
        return f"{self.dice.choice(['', '', '!'])}({left} {self.dice.choice(['&&', '||'])} {right})"

    def mark(self) -> str:
        """Records that the thread came this way."""
        return f"path = path * 31 + {self.dice.randrange(1, 1000)}"

    def call(self, place: Place) -> tuple[str, str]:
        helper = self.dice.choice(self.helpers)
        record = "record" if helper.takes_pointer else "*record"
        return f"{helper.name}(row, shared, {self.value(helper.first, place, 1)}, {record})", helper.result

    def write(self, place: Place, line: str | Goto | Landing) -> None:
        self.lines.append((place.depth + 1, line))

    def block(self, place: Place) -> None:
        for _ in range(self.dice.randint(1, 3)):
            self.statement(place)
            if self.statements_left <= 0:
                break

    def statement(self, place: Place) -> None:
        self.statements_left -= 1
        self.write(place, Landing())
        nests = place.depth < DEEPEST and self.statements_left > 0
        form = self.choose(
            assignment=5,
            goto=3,
            leave=4 * place.may_break,
            finish=0.5 * bool(place.depth),
            pointer=0.7,
            invocation=1.2 * bool(self.helpers),
            branch=3 * nests,
            loop=3.5 * (nests and len(place.counters) < 3),
            switch=1.2 * nests,
        )
        getattr(self, form)(place)

    def assignment(self, place: Place) -> None:
        target, kind = self.location(place)
        self.write(place, f"{target} = {self.value(kind, place)};")
        self.write(place, f"path = path * 33 + {digest(target, kind)};")

    def goto(self, place: Place) -> None:
        self.write(place, Goto(self.condition(place, 1)))
        self.write(place, f"{self.mark()};")

    def leave(self, place: Place) -> None:
        keyword = self.dice.choice(["break", "continue"]) if place.counters else "break"
        self.write(place, f"if ({self.condition(place, 1)}) {keyword};")
        self.write(place, f"{self.mark()};")

    def finish(self, place: Place) -> None:
        self.write(place, f"if ({self.condition(place, 1)}) return {self.outcome([self.variable()])};")

    def pointer(self, place: Place) -> None:
        index = self.small(place)
        targets = [f"array + ({index} & 3)", f"row + ({index} & 3)", f"(u32 *)&record->pair[{index} & 1]"]
        self.write(place, f"cursor = {self.dice.choice(targets)};")
        self.write(place, f"*cursor += {self.small(place)} & 255;")

    def invocation(self, place: Place) -> None:
        target = self.variable()
        self.write(place, f"{target} = {convert(*self.call(place), self.variables[target])};")

    def branch(self, place: Place) -> None:
        inside = Place(place.depth + 1, place.counters, place.may_break)
        self.write(place, f"if ({self.condition(place)}) {{")
        self.block(inside)
        if self.dice.random() < 0.5:
            self.write(place, "} else {")
            self.block(inside)
        self.write(place, "}")

    def loop(self, place: Place) -> None:
        counter = f"n{self.counter_count}"
        self.counter_count += 1
        inside = Place(place.depth + 1, (*place.counters, counter), True)
        limit = self.dice.choice([str(self.dice.randint(2, 5)), f"(i32)({self.small(place)} & 3) + 1"])
        also = f" && {self.condition(inside, 1)}" if self.dice.random() < 0.2 else ""
        opening, closing = self.dice.choice(
            [
                (f"for ({counter} = 0; {counter} < {limit}{also}; {counter}++) {{", "}"),
                (f"for ({counter} = {limit}; {counter} > 0{also}; {counter}--) {{", "}"),
                (f"{counter} = 0; while ({counter}++ < {limit}{also}) {{", "}"),
                (f"{counter} = 0; do {{", f"}} while (++{counter} < {limit}{also});"),
            ]
        )
        self.write(place, opening)
        self.block(inside)
        self.write(place, closing)

    def switch(self, place: Place) -> None:
        inside = Place(place.depth + 1, place.counters, True)
        labels = [f"case {number}" for number in self.dice.sample(range(7), self.dice.randint(2, 5))]
        if self.dice.random() < 0.6:
            labels[self.dice.randrange(len(labels))] = "default"
        self.write(place, f"switch ((u32){self.small(place)} % 7) {{")
        for label in labels:
            self.write(place, f"{label}: {self.mark()};")
            if self.statements_left > 0:
                self.statement(inside)
            if self.dice.random() < 0.5:
                self.write(inside, "break;")
        self.write(place, "}")

    def outcome(self, names: list[str]) -> str:
        text = "(u64)path"
        for name in names:
            text = f"({text} * 131 + {digest(name, self.variables.get(name, 'u32'))})"
        return convert(text, "u64", self.result)

    def body(self) -> list[str]:
        """A goto may go to any landing, so many enter a loop or a switch from the side."""
        while self.statements_left > 0:
            self.statement(Place())
        self.write(Place(), Landing())
        everything = [*self.variables, "array[shared & 3]", "record->count", "record->pair[0]"]
        self.write(Place(), f"return {self.outcome(everything)};")

        landings = [(at, line) for at, (_, line) in enumerate(self.lines) if isinstance(line, Landing)]
        for at, (depth, line) in enumerate(self.lines):
            if isinstance(line, Goto):
                # Near jumps leave more of the program to be run than far ones.
                weights = [1 / (6 + abs(to - at)) for to, _ in landings]
                to, landing = self.dice.choices(landings, weights)[0]
                landing.label = f"at{to}"
                fuel = " && fuel-- > 0" if to < at else ""
                self.lines[at] = (depth, f"if ({line.condition}{fuel}) goto {landing.label};")
        return [
            "    " * depth + (line if isinstance(line, str) else f"{line.label}:")
            for depth, line in self.lines
            if isinstance(line, str) or line.label
        ]


def convert(text: str, old: str, new: str) -> str:
    if old == new:
        return text
    return f"({new})whole({text})" if old in FLOATS and new in INTEGERS else f"({new}){text}"


def digest(text: str, kind: str) -> str:
    """32 bits that depend on all of the value."""
    if kind in FLOATS:
        text = f"bits({text})"
    return f"(u32)((u64){text} * 0x100000001 >> 32)" if kind in ("i64", "u64", *FLOATS) else f"(u32){text}"


def initial(dice: random.Random, kind: str) -> str:
    word = f"row[{dice.randrange(ROW_WORDS)}]" if dice.random() < 0.8 else "shared"
    if kind in FLOATS:
        return f"({kind})(i16){word} / 64"
    return f"({kind})({word} * {dice.getrandbits(64) | 1:#x}ULL >> {dice.choice([0, 0, 8, 58])})"


def definition(head: str, function: Function, record: str) -> str:
    dice = function.dice
    body = function.body()
    counters = "".join(f", n{number} = 0" for number in range(function.counter_count))
    top = [f"{kind} {name} = {initial(dice, kind)};" for name, kind in function.variables.items()]
    top = [line for line in top if " given = " not in line]
    top += [record, f"i32 fuel = {dice.randint(1, 5)}{counters};"]
    top += ["u32 path = 0, array[4] = {row[1], shared, 5, row[2]}, *cursor = array;"]
    return "\n".join([head, "{", *(f"    {line}" for line in top if line), *body, "}", ""])


def variables(dice: random.Random, count: int) -> dict[str, str]:
    kinds = [dice.choice(INTEGERS), *(dice.choice(INTEGERS + FLOATS) for _ in range(count - 1))]
    return {f"v{number}": kind for number, kind in enumerate(kinds)}


def program(seed: int) -> str:
    dice = random.Random(seed)
    helpers: list[Helper] = []
    parts = []
    for number in range(dice.choice([0, 0, 1, 1, 2])):
        kinds = dice.choices(INTEGERS + FLOATS, k=2)
        helper = Helper(f"helper_{seed}_{number}", *kinds, takes_pointer=dice.random() < 0.6)
        names = {"given": helper.first, **variables(dice, 1)}
        function = Function(dice, list(helpers), helper.result, dice.randint(2, 4), names)
        head = f"{dice.choice(['INLINE', 'NOINLINE'])} {helper.result} {helper.name}(u32 *row, u32 shared, "
        head += f"{helper.first} given, Record {'*record' if helper.takes_pointer else 'copy'})"
        parts.append(definition(head, function, "" if helper.takes_pointer else "Record *record = &copy;"))
        helpers.append(helper)

    function = Function(dice, helpers, "u64", dice.randint(8, 20), variables(dice, dice.randint(3, 5)))
    record = "Record own = {(i8)row[3], 2, {(i32)row[4], -3}, 0.75f, (i32)row[5]}, *record = &own;"
    parts.append(definition(f"NOINLINE u64 program_{seed}(u32 *row, u32 shared)", function, record))
    return "\n".join(parts)
