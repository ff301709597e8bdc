"""lcov from the calls of a fresh log, and the program's PDB."""

import shutil
import unittest

import harness
import tracefile
from harness import run


@unittest.skipUnless(shutil.which("csc"), "only csc writes portable PDBs")
class FunctionCoverage(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.exe = exe = harness.scratch() / "covered.exe"
        cls.log = exe.with_suffix(".mlpd")
        harness.execute("csc", "-debug:portable", f"-out:{exe}", tracefile.SOURCE)
        run("record", "--for", "calls", "-o", cls.log, exe)

    def test_each_method_has_its_calls_even_if_it_never_ran(self):
        lines, functions = tracefile.read(run("convert", "-f", "lcov", "-o", "-", self.log).out)
        self.assertEqual(dict(functions.values()), tracefile.CALLS_BY_LINE)
        self.assertEqual(lines, tracefile.CALLS_BY_LINE)

    def test_a_method_that_a_filter_hides_does_not_pass_for_one_that_never_ran(self):
        result = run("convert", "-f", "lcov", "--exclude", "Clamp", "-o", "-", self.log)
        self.assertNotIn("Clamp", result.out)
        self.assertIn("leaves out 1 compiled method", result.err)

    def test_a_log_with_a_callspec_is_refused(self):
        log = self.log.with_name("narrow.mlpd")
        run("record", "--for", "calls", "--options", "callspec=M:Covered:Main", "-o", log, self.exe)
        self.assertIn("callspec", run("convert", "-f", "lcov", "-o", "-", log, status=1).err)


if __name__ == "__main__":
    unittest.main()
