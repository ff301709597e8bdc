"""lcov from committed logs. The tests of record and of lib/metadata have fresh ones."""

import unittest

import harness
import tracefile
from harness import run


class Lcov(unittest.TestCase):
    def test_lines_are_covered_as_the_source_says(self):
        tracefile.check_lines(self, harness.TESTS / "logs/cases/covered.mlpd.gz")

    def test_methods_without_a_file_are_not_left_out_in_silence(self):
        result = run("convert", "-f", "lcov", "-o", "-", harness.crafted("coverage"))
        self.assertIn("DA:3,1\nDA:4,1\nDA:5,1\nLF:3\n", result.out)
        self.assertIn("leaves out 1 method that ran", result.err)

    def test_a_log_without_source_lines_is_refused_with_the_cure(self):
        for name, cure in [("coverage-4.8", "--debug"), ("calls-6.8", "-debug:portable"), ("alloc-6.8", "--for calls")]:
            output = harness.scratch() / "out.info"
            self.assertIn(cure, run("convert", "-o", output, harness.log(name), status=1).err)
            self.assertFalse(output.exists())


if __name__ == "__main__":
    unittest.main()
