"""Runs the program that the variable PTX2CL names on PTX that a test holds in memory."""

import os
import subprocess
import tempfile
from pathlib import Path


def translate(text: bytes, *options: str, name: str = "input.ptx") -> subprocess.CompletedProcess[str]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, name).write_bytes(text)
        command = [os.path.abspath(os.environ["PTX2CL"]), name, *options]
        return subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=60)
