"""However a thread blocks in Mono's class library, it counts as waiting."""

import os
import re
import unittest

import harness
from harness import run
from recordtest import ECHO, IS_OLD
from tooltest import InFolder

WAYS = re.findall(r"void (In\w+)\(", (harness.TESTS / "workloads/blocking.cs").read_text())


class Waits(InFolder):
    def test_time_in_every_blocking_call_is_waiting(self):
        run("record", "--for", "calls", "-o", "a.mlpd", "--", harness.program("blocking"))
        waited = run("convert", "-f", "folded", "--metric", "wait-time", "-o", "-", "a.mlpd").out
        self.assertEqual(len(WAYS), 12)
        for way in WAYS:
            stacks = [line for line in waited.splitlines() if f"Blocking:{way} " in line]
            self.assertGreater(sum(int(line.split()[-1]) for line in stacks), 100e6, way)

    def test_the_log_gives_the_cores_that_threads_can_wait_for(self):
        run("record", "--for", "calls", "-o", "a.mlpd", "--", ECHO)
        self.assertRegex(run("dump", "a.mlpd").out,
                         rf'"Usable cores", "type": 0, "value": {len(os.sched_getaffinity(0))},')

    @unittest.skipIf(IS_OLD, "its profilers do not take turns")
    def test_the_log_gives_the_time_of_a_probe(self):
        exe = harness.scratch() / "programs.exe"
        harness.execute("mcs", f"-out:{exe}", harness.TESTS / "accuracy/programs.cs")
        run("record", "--for", "calls", "-o", "a.mlpd", "--", exe, "Accessors", "2")
        self.assertRegex(run("dump", "a.mlpd").out, r'"Slowest probe in ns", "type": 0, "value": [1-9]')


if __name__ == "__main__":
    unittest.main()
