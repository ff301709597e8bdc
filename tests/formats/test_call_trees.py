"""offview and offtree."""

import unittest

import harness
import readers
from readers import convert, logs_with, tally


def tree(log, *options):
    return readers.offview(convert("offview", log, *options))[0]


def offtree(log):
    return [line.split("\t") for line in readers.lines(convert("offtree", log))[1:]]


def named(rows, part):
    return [row for row in rows if part in row.name]


class OffView(readers.TestCase):
    def test_every_log_has_its_calls_and_times_that_add_up(self):
        for log in logs_with("calls"):
            with self.subTest(log):
                rows, statistics = readers.offview(convert("offview", log, "--all-frames"))
                threads = [row for row in rows if not row.level]
                self.assertEqual(tally((row.name, row.calls) for row in rows),
                                 harness.truth(log)["calls_by_method"])
                self.assertEqual(len({row.stack for row in rows}), len(rows))
                below = tally((row.stack[:-1], row.time) for row in rows)
                self.assertEqual([row for row in rows if row.time < below.get(row.stack, 0)], [])
                self.assertEqual([(row.calls, row.name, row.module, row.warning) for row in threads],
                                 [(0, f"[Thread {n + 1}]", "0", " ") for n in range(len(threads))])
                self.assertEqual(int(statistics["Total Threads"]), len(threads))
                self.assertEqual(int(statistics["Total Function Nodes"]), len(rows) - len(threads))
                self.assertEqual(int(statistics["Total Function Calls"]), harness.truth(log)["calls"])

    def test_known_counts_stand_at_their_depths(self):
        for log in ("calls-4.8", "calls-6.8", "calls-arm"):
            with self.subTest(log):
                rows = tree(log)
                self.assertEqual([(row.level, row.calls) for row in named(rows, ":Fib ")],
                                 list(enumerate([1, 2, 4, 8, 16, 32, 52, 44, 16, 2], 2)))
                self.assertEqual([(row.level, row.calls) for row in named(rows, ":Thrower ")],
                                 [(3, 5), (4, 5), (5, 5), (6, 5)])
                leaves = named(rows, ":Leaf ")
                self.assertEqual([(row.stack[-2], row.calls) for row in leaves],
                                 [("Demo.Calls:Main ()", 100)] + [("Demo.Calls:Worker ()", 100)] * 3)
                self.assertEqual(len({row.stack[0] for row in leaves}), 4)
                self.assertEqual({row.module for row in leaves}, {"calls.exe"})

    def test_most_of_the_hot_spot_lies_under_its_heavy_caller(self):
        times = tally((row.stack[-2], row.time) for row in named(tree("service-6.8"), ":Checksum "))
        self.assertTrue(0.80 <= times["Shop.Pricing:Quote ()"] / sum(times.values()) <= 0.95, times)

    def test_a_frame_that_never_returns_says_so(self):
        rows = tree("exit-6.8")
        self.assertIn("still open", named(rows, "Dies:Main ")[0].warning)
        self.assertEqual(named(rows, "Dies:Tick ")[0].warning, " ")

    def test_concurrent_threads_are_those_alive_at_once(self):
        statistics = readers.offview(convert("offview", harness.crafted("threads", 50)))[1]
        self.assertEqual(statistics["Maximum Concurrent Threads"], "50")
        # Main, the finalizer and four workers at a time, of which each round has new ones.
        statistics = readers.offview(convert("offview", "service-6.8"))[1]
        self.assertEqual(statistics["Total Threads"], "18")
        self.assertIn(statistics["Maximum Concurrent Threads"], ("6", "7"))
        self.assertRegex(statistics["Memory Buffer Used"], r"^[1-9]\d*K$")

    def test_times_are_in_the_unit_asked_for(self):
        log = harness.crafted("long-call", 2)
        self.assertEqual(tree(log)[-1].time, 2_000_000)
        for unit, time in (("ns", 2_000_000_000), ("ms", 2000), ("s", 2)):
            self.assertEqual(tree(log, "--time-unit", unit)[-1].time, time)
        self.assertFails(convert("offview", log, "--time-unit", "days", status=2), "days")

    def test_a_time_of_31_bits_makes_the_unit_coarser(self):
        self.assertEqual(tree(harness.crafted("long-call", 2147))[-1].time, 2_147_000_000)
        result = convert("offview", harness.crafted("long-call", 2148))
        self.assertEqual([row.time for row in readers.offview(result)[0]], [2_148_000] * 3)
        self.assertIn("in ms", result.err)

    def test_samples_stand_in_for_calls_and_say_so(self):
        result = convert("offview", "sample-6.8")
        rows = readers.offview(result)[0]
        self.assertIn("counts samples", result.err)
        self.assertTrue(all("samples" in row.warning for row in rows if row.level))
        hot, warm = named(rows, ":Hot ")[0], named(rows, ":Warm ")[0]
        self.assertEqual(hot.stack[-2], "Demo.Busy:Outer ()")
        self.assertTrue(2 < hot.time / warm.time < 4, (hot, warm))
        self.assertEqual({row.calls for row in rows if row.name.startswith("[")}, {0})


class OffTree(readers.TestCase):
    def test_it_is_the_same_tree_in_nanoseconds(self):
        rows, cells = tree("calls-6.8", "--time-unit", "ns"), offtree("calls-6.8")
        below = tally((row.stack[:-1], row.time) for row in rows)
        for order, (row, line) in enumerate(zip(rows, cells, strict=True), 1):
            own = row.time - below.get(row.stack, 0)
            self.assertEqual(line[:2] + line[4:8] + line[9:], list(map(str, [
                order, row.calls, row.level, row.name, row.module, row.time, row.warning])))
            self.assertLess(abs(int(line[8]) - own), 1_000_000)
            whole = whole if row.level else row.time or 1
            self.assertAlmostEqual(float(line[2]), 100 * row.time / whole, delta=0.0051)
            self.assertAlmostEqual(float(line[3]), 100 * own / whole, delta=0.0051)

    def test_each_methods_time_and_their_sum_survive_perfviews_division(self):
        for log in ("calls-6.8", "service-6.8"):
            with self.subTest(log):
                exact = tally((stack[-1], ns) for stack, ns in readers.folded(convert("folded", log)).items()
                              if len(stack) > 1)
                shown = tally((line[5], int(line[8]) // 1_000_000) for line in offtree(log) if line[4] != "0")
                for method, ns in exact.items():
                    self.assertLess(abs(shown.get(method, 0) - ns / 1e6), 1, method)
                self.assertLess(abs(sum(shown.values()) - sum(exact.values()) / 1e6), 1)

    def test_a_sample_survives_perfviews_division(self):
        self.assertEqual(sum(int(line[8]) // 1_000_000 for line in offtree("sample-6.8")),
                         sum(readers.folded(convert("folded", "sample-6.8")).values()))


if __name__ == "__main__":
    unittest.main()
