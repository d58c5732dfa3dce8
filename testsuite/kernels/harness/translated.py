"""Runs a case in both forms through `ptx2cl run`, on the default device or under Oclgrind."""

import re
import shlex
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from harness.case import FORMS, Argument, Buffer, Case, as_pointer
from harness.source import Source

# Only a launch that never ends takes this long.
TIME_LIMIT_SECONDS = 120
REPORT_CHARACTERS = 1500
# Oclgrind 21.10 cannot run all that its optimiser makes: it lacks llvm.fshl, and gets vector masks wrong.
UNOPTIMISED = ["--build-options", "-cl-opt-disable"]


def spell(argument: Argument, names: dict[Buffer, str], address_bits: int) -> str:
    if argument is None:
        return f"u{address_bits}:0"
    if isinstance(argument, tuple):
        return "{" + ",".join(spell(field, names, address_bits) for field in argument) + "}"
    if isinstance(argument, np.generic):
        return f"{argument.dtype.kind}{argument.itemsize * 8}:{argument.item()!r}"
    pointer = as_pointer(argument)
    return f"@{names[pointer.buffer]}+{pointer.distance}"


def shape(sizes: tuple[int, ...]) -> str:
    return ",".join(map(str, sizes))


@dataclass
class Translated:
    ptx2cl: str
    oclgrind: str | None
    forms = FORMS

    def accepts(self, case: Case, source: Source) -> bool:
        return True

    def faults(self, case: Case, source: Source, module: Path, form: str, folder: Path) -> Iterator[str]:
        """Leaves its files in `folder`, so that the command in a report can be run again."""
        names = {buffer: f"b{number}" for number, buffer in enumerate(case.buffers)}
        log = folder / "oclgrind.log"
        command = [self.ptx2cl, "run", str(module), case.kernel, "--mapping", form]
        command += ["--grid", shape(case.grid), "--block", shape(case.block), "--shared", str(case.shared)]
        for buffer, name in names.items():
            (folder / f"{name}.in").write_bytes(buffer.image())
            command += ["--buffer", f"{name}={name}.in", "--save", f"{name}={name}.out"]
        command += [spell(argument, names, source.address_bits) for argument in case.arguments]
        if self.oclgrind:
            checks = [] if case.races else ["--data-races"]
            command[:0] = [self.oclgrind, *UNOPTIMISED, *checks, "--log", log.name]

        refuses = form in case.refused
        try:
            run = subprocess.run(
                command, cwd=folder, capture_output=True, errors="replace", timeout=TIME_LIMIT_SECONDS
            )
            refuses |= form in case.may_refuse and run.returncode != 0
            faults = list(ending_faults(run, module, refuses, case.blames))
        except subprocess.TimeoutExpired:
            faults = ["the launch did not end"]
        if not faults and not refuses:
            for buffer, name in names.items():
                faults += [f"{name}: {text}" for text in buffer.faults((folder / f"{name}.out").read_bytes())]
        if log.exists() and (report := log.read_text().strip()):
            faults.append(f"Oclgrind: {report[:REPORT_CHARACTERS]}")
        if faults:
            yield from faults
            yield f"cd {folder} && {shlex.join(command)}"


def ending_faults(
    run: subprocess.CompletedProcess, module: Path, refuses: bool, blames: str
) -> Iterator[str]:
    """A refusal must name the instruction behind it, which tells it from a run that merely failed."""
    if run.returncode != (1 if refuses else 0):
        due = "a refusal" if refuses else "success"
        yield f"exit status {run.returncode} where {due} was due\n{run.stderr[:REPORT_CHARACTERS]}"
    elif refuses:
        named = set(map(int, re.findall(rf"{re.escape(module.name)}:(\d+)", run.stderr)))
        lines = enumerate(module.read_text().splitlines(), start=1)
        if not any(number in named and re.search(blames, line) for number, line in lines):
            yield f"the refusal names no line that matches {blames}\n{run.stderr[:REPORT_CHARACTERS]}"
