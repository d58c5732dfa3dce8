"""Translates PTX text with the ptx2cl that $PTX2CL names."""

import os
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).parent


def header(address_bits: int = 64) -> str:
    return f".version 6.0\n.target sm_50\n.address_size {address_bits}\n"


def attempt(ptx: str, *options: str, file_name: str = "input.ptx") -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, file_name)
        path.write_text(ptx)
        command = [os.environ["PTX2CL"], str(path), *options]
        return subprocess.run(command, capture_output=True, text=True, errors="replace")


def translate(ptx: str, *options: str, file_name: str = "input.ptx") -> str:
    result = attempt(ptx, *options, file_name=file_name)
    assert result.returncode == 0, result.stderr
    return result.stdout


def facts(module: str) -> list[str]:
    return [line.removeprefix("//! ") for line in module.splitlines() if line.startswith("//!")]
