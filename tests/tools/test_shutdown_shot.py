"""Mono's heap shot at shutdown is not the program's heap. The logs are the system Mono's."""

import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import harness
from harness import run

FOLDER = harness.scratch()
RUNS = {"three": ("heapshot", 3, "return"), "exit": ("heapshot", 3, "exit"), "one": ("heapshot", 1, "return"),
        "none": ("heapshot", 0, "return"), "late": ("heapshot", 2, "late"),
        "both": ("heapshot,heapshot-on-shutdown", 3, "return"), "asked": ("heapshot-on-shutdown", 3, "return")}
OUTPUTS = ["a.heapsnapshot", "a.gcheap", "a.html", "a.pb.gz"]


def setUpModule():
    program = FOLDER / "held_by_main.exe"
    harness.execute("mcs", f"-out:{program}", Path(__file__).parents[1] / "workloads/held_by_main.cs")

    def record(name):
        options, rounds, ending = RUNS[name]
        run("record", "--for", "memory", "--options", options, "-o", FOLDER / name, "--", program, rounds, ending)

    with ThreadPoolExecutor(len(RUNS)) as pool:
        list(pool.map(record, RUNS))


def gate(name, *options, status):
    return run("leaks", "--fail-over", "1MB", *options, FOLDER / name, status=status)


def live_items(name):
    lines = run("convert", "-f", "folded", "--metric", "live-objects", "-o", "-", FOLDER / name).out.splitlines()
    return sum(int(line.split()[-1]) for line in lines if "Item:.ctor" in line or "Program:Fill" in line)


class Recognised(unittest.TestCase):
    def test_info_marks_the_shots_that_the_program_did_not_cause(self):
        for name, own, others in [("three", 3, 1), ("exit", 3, 1), ("none", 0, 1), ("both", 3, 2), ("asked", 0, 1)]:
            with self.subTest(name):
                shots = run("info", "--json", FOLDER / name).json()["heapshots"]
                self.assertEqual([shot["at_shutdown"] for shot in shots], [False] * own + [True] * others)
                self.assertEqual(run("info", FOLDER / name).out.count("(at shutdown)"), others)

    def test_log_that_is_cut_before_the_shutdown_keeps_its_last_shot(self):
        data = (FOLDER / "three").read_bytes()
        shots = run("info", "--json", "-", input=data[:len(data) * 3 // 4], status=[0, 3]).json()["heapshots"]
        self.assertEqual({shot["at_shutdown"] for shot in shots}, {False})


class LeftOut(unittest.TestCase):
    def test_leak_that_main_holds_trips_the_gate(self):
        for name in ["three", "exit", "both"]:
            suspect = gate(name, "--json", status=4).json()["rows"][0]
            self.assertEqual((suspect["type"], suspect["objects"], suspect["growth_objects"]), ("Item", 6000, 4000))

    def test_live_objects_are_those_of_the_last_round(self):
        self.assertAlmostEqual(live_items("three"), 12000, delta=20)  # and the list's arrays

    def test_snapshots_take_it_only_by_number(self):
        for output in [FOLDER / "a.heapsnapshot", FOLDER / "a.gcheap"]:
            written = []
            for choice in [[], ["--heapshot", "3"], ["--heapshot", "4"]]:
                self.assertNotIn("shutdown", run("convert", *choice, "-o", output, FOLDER / "three").err)
                written.append(output.read_bytes())
            self.assertEqual(written[0], written[1])
            self.assertNotEqual(written[0], written[2])

    def test_whatever_uses_it_as_the_only_one_says_so(self):
        for name in ["none", "asked"]:
            self.assertIn("taken at shutdown", run("leaks", FOLDER / name).out)
            for output in OUTPUTS:
                self.assertIn("taken at shutdown", run("convert", "-o", FOLDER / output, FOLDER / name).err)
            folded = run("convert", "-f", "folded", "--metric", "live-bytes", "-o", "-", FOLDER / name)
            self.assertIn("taken at shutdown", folded.err)


class Gate(unittest.TestCase):
    def test_fewer_than_two_usable_shots_do_not_pass(self):
        for name in ["one", "none", "asked"]:
            self.assertRegex(gate(name, status=1).err, "takes two heap shots.*record --for leaks.*GC.Collect")

    def test_window_with_one_usable_shot_does_not_pass(self):
        third = run("info", "--json", FOLDER / "three").json()["heapshots"][2]["time_ns"]
        self.assertIn("time window", gate("three", "--from", f"{third}ns", status=1).err)

    def test_growth_after_the_last_usable_shot_does_not_pass(self):
        self.assertIn("between its last usable shot and shutdown", gate("late", status=1).err)
        self.assertIn("grown by another 5.", run("leaks", "--fail-over", "10MB", FOLDER / "late").out)


if __name__ == "__main__":
    unittest.main()
