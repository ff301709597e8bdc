"""top on real logs, against what the same programs took without the profiler.

Each log is of Mono 6.8 with -O=-aot and log:calls,alloc,heapshot,monitor,exception. Its arguments and its true
times, the medians of three runs of `programs.exe NAME PERCENT truth` on the same machine, are below. Those of
Phases are of the fastest of twelve, since the machine was busy. The logs of Accessors, ShortCalls and ColdStart
lack the fences that record adds.
"""

import json
import unittest
from collections import Counter

import harness

TRUE_MS = {("Accessors", 2): {"Heavy": 1.95, "Many": 0.07},
           ("ShortCalls", 4): {"Many": 5.97, "Once": 1.96},
           ("Phases", 3): {"Small": 1.64, "Plain": 0.82, "Tiny": 0.04},
           ("ColdStart", 50): {"Compute": 49.9, "Libraries": 0.21},
           ("OddWaits", 100): {"Compute": 86.4, "Poll": 4.54, "Child": 1.47},
           ("FanOut", 100): {"Merge": 109.2, "Job": 62.9},
           ("BulkText", 100): {"Fill": 77.7, "Encode": 30.3},
           ("CachedFile", 12): {"Load": 7.20, "Compute": 4.68},
           ("Shifts", 20): {"Batch": 22.6, "Report": 7.92}}
FIRST_ROWS = {"Phases": ["Programs.Phases:Mix (long)"],
              "FanOut": ["Programs.FanOut:Merge ()"],
              "BulkText": ["Programs.BulkText:Fill ()"],
              "CachedFile": ["(wrapper managed-to-native) "
                             "System.IO.MonoIO:Read (intptr,byte[],int,int,System.IO.MonoIOError&)"],
              "Shifts": ["Programs.Shifts:Batch ()", "Programs.Shifts:Price (long)"]}  # which work alike


def log(name):
    return harness.TESTS / f"accuracy/logs/{name}.mlpd.gz"


def rows(path, *options):
    return json.loads(harness.run("top", "--json", "--all", *options, path).out)["rows"]


def folded(path, *options):
    lines = harness.run("convert", "-f", "folded", "-o", "-", *options, path).out.splitlines()
    return {stack: int(cost) for stack, cost in (line.rsplit(" ", 1) for line in lines)}


class TrueCosts(unittest.TestCase):
    def test_shares_are_within_ten_points_and_the_largest_time_within_a_quarter(self):
        for (name, _), truth in TRUE_MS.items():
            stacks = folded(log(name))
            found = {part: sum(ns for stack, ns in stacks.items() if f"{name}:{part} (" in stack) / 1e6
                     for part in truth}
            largest = max(truth, key=truth.get)
            with self.subTest(name):
                self.assertAlmostEqual(found[largest] / sum(found.values()), truth[largest] / sum(truth.values()),
                                       delta=0.1)
                self.assertAlmostEqual(found[largest] / truth[largest], 1, delta=0.25)
                self.assertIn(rows(log(name))[0]["method"], FIRST_ROWS.get(name, ["Programs.Work:Steps (int)"]))

    def test_threads_that_wait_for_the_compiler_are_not_running(self):
        first = rows(log("OddWaits"))[0]
        truth = TRUE_MS["OddWaits", 100]
        self.assertAlmostEqual(first["self_ns"] / sum(folded(log("OddWaits")).values()),
                               truth["Compute"] / sum(truth.values()), delta=0.1)

    def test_raw_times_blame_the_accessors_which_are_too_short_to_time(self):
        self.assertIn("Accessors:Many", rows(log("Accessors"), "--raw-time")[0]["method"])
        marks = [row["too_short"] for row in rows(log("Accessors")) if "Programs.Node:" in row["name"] and row["calls"] > 1]
        self.assertEqual(marks, [1, 1])

    def test_slowest_marks_the_accessors_too(self):
        for method, mark in ("Node.get_Value", 1), ("Work.Steps", 0):
            answer = json.loads(harness.run("slowest", "--json", method, log("Accessors")).out)
            self.assertEqual(answer["rows"][0]["too_short"], mark)

    def test_a_cold_start_is_compiling(self):
        first = rows(log("ColdStart"), "--by", "compile")[0]
        self.assertIn("ColdStart:Libraries", first["method"])
        self.assertGreater(first["compile_ns"], 0.85 * first["total_ns"])

    def test_the_second_at_exit_is_left_out(self):
        self.assertGreater(sum(folded(harness.log("exit-6.8"), "--raw-time").values()), 0.9e9)
        self.assertLess(sum(folded(harness.log("exit-6.8")).values()), 0.1e9)

    def test_the_parts_add_up_to_the_logs_own_time(self):
        service = harness.log("service-6.8")
        parts = Counter()
        for metric in ("running-time", "wait-time", "gc-time", "compile-time", "profiler-time"):
            parts.update(folded(service, "--metric", metric))
        self.assertEqual(dict(parts), folded(service, "--metric", "time", "--raw-time"))

    def test_the_one_thread_of_a_program_collects_for_as_long_as_gc_says(self):
        for path in map(harness.log, ("full-4.8", "full-6.8")):
            pauses = json.loads(harness.run("gc", "--json", path).out)["rows"]
            self.assertEqual(sum(folded(path, "--metric", "gc-time").values()),
                             sum(row["total_ns"] for row in pauses if row["kind"] in ("minor", "major")))

    def test_a_call_tree_has_running_time_unless_asked_for_another(self):
        def has_waits(*options):
            text = harness.run("convert", "-f", "callgrind", "-o", "-", *options, harness.log("service-6.8")).out
            return int(text.split("\nsummary: ")[1].split()[0]) > 5e9
        self.assertEqual([has_waits(), has_waits("--metric", "time"), has_waits("--metric", "calls")],
                         [False, True, False])


if __name__ == "__main__":
    unittest.main()
