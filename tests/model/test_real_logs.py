"""Every real log gives the figures that the reference decoder gives."""

import unittest

import harness
from figures import totals


class RealLogs(unittest.TestCase):
    def test_info_gives_the_totals_of_every_log(self):
        for name in harness.all_logs():
            with self.subTest(name):
                truth = harness.truth(name)
                damaged = truth["truncated"] or name.startswith("crashed")
                info = harness.run("info", "--json", harness.log(name), status=3 if damaged else 0).json()
                self.assertEqual(totals(info), totals(truth))
                self.assertEqual(info["events"], truth["events"])
                self.assertEqual(info["data_version"], truth["data_version"])
                self.assertEqual(info["complete"], not truth["truncated"])

    def test_shots_beyond_those_that_the_program_asks_for_are_at_shutdown(self):
        collections_in_workload = {"heapshot-4.8": 3, "heapshot-6.8": 3, "compact-6.12": 3, "service-6.8": 4}
        for name, own in collections_in_workload.items():
            with self.subTest(name):
                shots = harness.run("info", "--json", harness.log(name)).json()["heapshots"]
                self.assertEqual([shot["at_shutdown"] for shot in shots], [False] * own + [True])

    def test_only_a_program_that_died_shows_no_clean_shutdown(self):
        for name, clean in {"calls-6.8": True, "calls-4.8": True, "killed-6.8": False}.items():
            with self.subTest(name):
                self.assertIs(harness.run("info", "--json", harness.log(name)).json()["clean_shutdown"], clean)

    def test_fresh_log_gives_the_same_totals(self):
        log = harness.record("heap", "calls,alloc,heapshot")
        info = harness.run("info", "--json", log).json()
        self.assertEqual(totals(info), totals(harness.mlpd_summary(log)))


if __name__ == "__main__":
    unittest.main()
