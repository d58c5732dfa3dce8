"""Where a case's PTX comes from: our own text, or our own CUDA through Clang."""

import subprocess
from dataclasses import dataclass
from pathlib import Path

KERNELS = Path(__file__).resolve().parent.parent
TESTSUITE = KERNELS.parent

# Turns the address arithmetic of the files in ptx/ into that of a 32-bit module.
NARROWING = {"mul.wide.u32": "mul.lo.u32", "mul.wide.s32": "mul.lo.s32", ".u64": ".u32"}


class ClangMissing(Exception):
    pass


@dataclass(frozen=True)
class Ptx:
    stem: str
    variant: str
    address_bits: int
    text: str

    def write(self, path: Path, clang: str | None) -> None:
        path.write_text(self.text)


@dataclass(frozen=True)
class Cuda:
    stem: str
    optimisation: str
    address_bits: int

    @property
    def variant(self) -> str:
        return f"{self.optimisation}-{self.address_bits}"

    def write(self, path: Path, clang: str | None) -> None:
        """Without Clang, keeps the PTX that an earlier run left at `path`."""
        if clang:
            options = [f"@{TESTSUITE / 'cuda.flags'}", "-include", TESTSUITE / "prelude.h"]
            options += [f"-{self.optimisation}", f"-m{self.address_bits}", "-fno-strict-aliasing"]
            subprocess.run([clang, *options, KERNELS / "cuda" / f"{self.stem}.cu", "-o", path], check=True)
        elif not path.exists():
            raise ClangMissing


Source = Ptx | Cuda


def cuda(stem: str, variants: str) -> list[Source]:
    """cuda/STEM.cu at each of the optimisation levels and pointer widths."""
    return [Cuda(stem, variant[:2], int(variant[3:])) for variant in variants.split()]


def ptx(stem: str, widths: tuple[int, ...] = (64, 32)) -> list[Source]:
    """ptx/STEM.ptx at each of the pointer widths. The file is 64-bit and uses .u64 only for addresses."""
    wide = narrow = (KERNELS / "ptx" / f"{stem}.ptx").read_text()
    for old, new in NARROWING.items():
        narrow = narrow.replace(old, new)
    return [Ptx(stem, f"ptx-{bits}", bits, wide if bits == 64 else narrow) for bits in widths]
