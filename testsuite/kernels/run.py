"""Runs the groups of kernels in cases/ and compares their results with host calculations."""

import argparse
import importlib
import re
import shutil
import sys
import textwrap
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from harness.case import Case
from harness.native import Native
from harness.source import KERNELS, ClangMissing, Source
from harness.translated import Interpreted, Translated

GROUPS = sorted(path.stem for path in (KERNELS / "cases").glob("*.py"))
EXIT_SKIPPED = 77


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="*", default=GROUPS, help=f"of {', '.join(GROUPS)}; all by default")
    mode = parser.add_mutually_exclusive_group(required=True)
    mode.add_argument("--ptx2cl", type=Path, help="run both forms with this executable")
    mode.add_argument("--native", action="store_true", help="run the PTX itself on an NVIDIA GPU")
    mode.add_argument("--ptx-only", action="store_true", help="write the PTX and run nothing")
    parser.add_argument("--folder", type=Path, required=True, help="holds the PTX and failed cases' files")
    parser.add_argument("--clang", help="compiles the CUDA; without it the folder's PTX is used")
    parser.add_argument("--oclgrind", help="run under this simulator, and fail on any report")
    parser.add_argument("--reference", action="store_true", help="run on ptx2cl's interpreter instead")
    parser.add_argument("--match", default="", help="only the cases whose names match this expression")
    parser.add_argument("--one-variant", action="store_true", help="only one of each case's sources, in turn")
    return parser.parse_args()


def selected(options: argparse.Namespace) -> Iterator[tuple[Case, Source]]:
    for group in options.groups:
        for number, case in enumerate(importlib.import_module(f"cases.{group}").cases()):
            sources = [case.sources[number % len(case.sources)]] if options.one_variant else case.sources
            yield from ((case, one) for one in sources if re.search(options.match, case.name(one)))


def run(runner: Translated | Native, case: Case, source: Source, module: Path) -> Iterator[str]:
    """Prints and yields the outcome of each form."""
    for form in runner.forms:
        name = f"{case.name(source)}.{form}"
        folder = module.parent / name
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir()
        faults = list(runner.faults(case, source, module, form, folder))
        outcome = "failed" if faults else "passed"
        print(outcome, name, flush=True)
        if faults:
            print(textwrap.indent("\n".join(faults), "    "), flush=True)
        else:
            shutil.rmtree(folder)
        yield outcome


def main() -> int:
    options = parse_arguments()
    options.folder.mkdir(parents=True, exist_ok=True)
    runner = None
    if options.native:
        runner = Native()
    elif options.ptx2cl and options.reference:
        runner = Interpreted(str(options.ptx2cl.resolve()))
    elif options.ptx2cl:
        runner = Translated(str(options.ptx2cl.resolve()), options.oclgrind)

    written = set()
    outcomes = Counter()
    for case, source in selected(options):
        if runner and not runner.accepts(case, source):
            continue
        module = options.folder.resolve() / f"{source.stem}.{source.variant}.ptx"
        try:
            if source not in written:
                source.write(module, options.clang)
                written.add(source)
        except ClangMissing:
            print(f"skipped {case.name(source)}: Clang was not found")
            outcomes["skipped"] += 1
            continue
        if runner is None:
            outcomes["prepared"] += 1
        else:
            outcomes.update(run(runner, case, source, module))

    print(", ".join(f"{count} {outcome}" for outcome, count in outcomes.items()) or "no case matches")
    if outcomes["failed"] or not outcomes.total():
        return 1
    return EXIT_SKIPPED if outcomes["skipped"] else 0


if __name__ == "__main__":
    sys.exit(main())
