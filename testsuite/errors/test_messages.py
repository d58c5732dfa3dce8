"""Each cases/NAME.ptx must fail, print exactly NAME.expected, and give no output."""

import unittest
from pathlib import Path

from translate import translate


class Messages(unittest.TestCase):
    maxDiff = None

    def test_cases(self):
        cases = sorted(Path(__file__).with_name("cases").glob("*.ptx"))
        self.assertTrue(cases)
        for case in cases:
            with self.subTest(case.name):
                result = translate(case.read_bytes(), name=case.name)
                self.assertEqual(result.stderr, case.with_suffix(".expected").read_text())
                self.assertEqual((result.returncode, result.stdout), (1, ""))


if __name__ == "__main__":
    unittest.main()
