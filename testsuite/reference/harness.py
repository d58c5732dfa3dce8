"""Wraps a few lines of PTX in a kernel, and runs it on the interpreter.

The lines find the thread's index in %t, a buffer of words in %out and the address of the thread's own word in
%mine. A thread that reaches their end stores %v there. %a to %d, %x, %y, %p and %q are free for use.
"""

import os
import struct
import subprocess
import tempfile
import unittest
from collections.abc import Sequence
from pathlib import Path

MODULE = """\
.version 8.0
.target sm_{target}
.address_size 64
{declarations}
.visible .entry test(.param .u64 out)
{{
.reg .b32 %t, %v, %a, %b, %c, %d;
.reg .b64 %out, %mine, %x, %y;
.reg .pred %p, %q;
mov.u32 %t, %tid.y; mov.u32 %a, %ntid.x; mov.u32 %b, %tid.x; mad.lo.u32 %t, %t, %a, %b;
ld.param.u64 %out, [out];
mad.wide.u32 %mine, %t, 4, %out;
mov.u32 %v, 0;
{body}
st.global.u32 [%mine], %v;
ret;
}}
"""

BOTH_SCHEDULES = (60, 70)


class InterpreterTest(unittest.TestCase):
    def launch(
        self,
        body: str,
        block: str = "32",
        target: int = 70,
        declarations: str = "",
        options: str = "",
        words: int = 128,
    ) -> tuple[subprocess.CompletedProcess[str], str, Sequence[int]]:
        """Gives the process, the PTX and the buffer's words."""
        text = MODULE.format(target=target, declarations=declarations, body=body)
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "test.ptx").write_text(text)
            command = f"run test.ptx test --device reference --block {block} --buffer out=zeros:{4 * words}"
            command += f" --save out=out.bin @out {options} {'' if '--grid' in options else '--grid 1'}"
            result = subprocess.run(
                [os.environ["PTX2CL"], *command.split()], cwd=folder, capture_output=True, text=True
            )
            saved = Path(folder, "out.bin")
            return result, text, struct.unpack(f"<{words}I", saved.read_bytes()) if saved.exists() else ()

    def gives(self, body: str, expected: Sequence[int], **launch: object) -> None:
        """The buffer starts with these words."""
        result, _, words = self.launch(body, **launch)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertEqual(list(words[: len(expected)]), list(expected))

    def stops(self, body: str, *phrases: str, **launch: object) -> None:
        """The launch fails with each phrase, at the line that ends in `// here`."""
        result, text, _ = self.launch(body, **launch)
        self.assertEqual(result.returncode, 1, result.stderr)
        number, line = next((n, line) for n, line in enumerate(text.splitlines(), 1) if "// here" in line)
        self.assertRegex(result.stderr, rf"(?m)^test\.ptx:{number}:\d+: error: .*\n.*\n *\^$")
        for phrase in (*phrases, line):
            self.assertIn(phrase, result.stderr)
