"""The command on damaged logs: its status, its report, and what the viewer makes of the output.

MPROF_TEST_ROUNDS=N corrupts N times as many places.
"""

import os
import unittest

import harness
from figures import rewritten

ROUNDS = int(os.environ.get("MPROF_TEST_ROUNDS", "1"))
LOGS = ("calls-6.8", "calls-4.8", "heapshot-6.8", "heapshot-4.8", "toggle-6.8", "zip-6.8")


class DamagedLogs(unittest.TestCase):
    def test_viewer_reads_whatever_is_recovered(self):
        converted = 0
        for seed in range(120 * ROUNDS):
            name = LOGS[seed % len(LOGS)]
            with self.subTest(name, seed=seed):
                result = harness.run("convert", "-o", "-", "-", input=rewritten(name, "corrupt", seed),
                                     status=(0, 1, 3))
                if result.status == 1:
                    self.assertEqual(result.data, b"")
                else:
                    harness.clrlog_summary(result.data, strict=False)
                    converted += 1
        self.assertGreater(converted, 100 * ROUNDS)

    def test_viewer_reads_what_is_made_of_events_that_contradict_one_another(self):
        for seed in range(100 * ROUNDS):
            with self.subTest(seed=seed):
                result = harness.run("convert", "-o", "-", harness.crafted("nonsense", seed), status=(0, 3))
                harness.clrlog_summary(result.data, strict=False)

    def test_report_has_the_offset_cause_bytes_and_count(self):
        log = harness.log_bytes("calls-6.8")
        info = harness.run("info", "--json", "-", input=log + bytes(4096), status=3).json()
        self.assertFalse(info["complete"])
        self.assertEqual(info["events"], harness.truth("calls-6.8")["events"])
        [damage] = info["damage"]
        self.assertTrue(damage.pop("cause"))
        self.assertEqual(damage, {"kind": "unreadable", "offset": len(log), "bytes": 4096, "count": 1})

    def test_strict_leaves_no_output(self):
        folder = harness.scratch()
        harness.run("convert", "--strict", "-o", folder / "out.log", harness.log("killed-zip-6.8"), status=1)
        self.assertEqual(list(folder.iterdir()), [])

    def test_classes_that_a_crash_left_unnamed_have_their_addresses(self):
        result = harness.run("convert", "-o", "-", harness.log("crashed-i386"), status=3)
        shown = harness.clrlog_summary(result.data)["alloc_by_type"]
        self.assertEqual({name: [total["count"], total["bytes"]] for name, total in shown.items()},
                         harness.truth("crashed-i386")["alloc_by_class"])


if __name__ == "__main__":
    unittest.main()
