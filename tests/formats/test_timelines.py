"""trace and speedscope --timeline."""

import os
import unittest

import harness
import readers
from readers import convert, tally


def timeline(log, *options):
    return readers.speedscope(convert("speedscope", log, "--timeline", *options))


def trace(log, *options):
    return readers.trace(convert("trace", log, *options))


class Timeline(readers.TestCase):
    def test_each_call_is_there_under_its_callers(self):
        # The second has enough calls to go through the temporary file.
        for log in ("calls-4.8", "exit-6.8", "toggle-6.8"):
            with self.subTest(log):
                calls = [call for _, calls in timeline(log, "--all-frames").values() for call in calls]
                self.assertEqual(tally((call.stack[-1], 1) for call in calls),
                                 harness.truth(log)["calls_by_method"])
                rows = readers.offview(convert("offview", log, "--all-frames", "--time-unit", "us"))[0]
                self.assertEqual(tally((call.stack, 1) for call in calls),
                                 tally((row.stack[1:], row.calls) for row in rows))

    def test_calls_come_in_the_programs_order(self):
        calls = next(iter(timeline("calls-6.8").values()))[1]
        from_main = [call.stack[1] for call in calls if call.stack[:-1] == ("Demo.Calls:Main ()",)]
        start = from_main.index("Demo.Calls:Fib (int)")
        self.assertEqual([name.split()[0].removeprefix("Demo.Calls:") for name in from_main[start:start + 108]],
                         ["Fib", "IsEven"] + ["Leaf"] * 100 + ["Catcher"] * 5 + ["Deep"])

    def test_both_formats_have_the_same_calls_with_callers_first(self):
        for options in ((), ("--from", "30ms", "--to", "40ms")):
            events, threads = trace("calls-6.8", *options)
            self.assertEqual([(threads[e["tid"]], e["name"], e["ts"] * 1000, e["dur"] * 1000) for e in events["call"]],
                             [(thread, call.stack[-1], call.start, call.end - call.start)
                              for thread, (_, calls) in timeline("calls-6.8", *options).items() for call in calls])

    def test_short_calls_are_left_out_and_counted(self):
        everything = trace("calls-6.8")[0]["call"]
        result = convert("trace", "calls-6.8", "--min-time", "20us")
        kept = [event for event in everything if event["dur"] >= 20]
        self.assertEqual(readers.trace(result)[0]["call"], kept)
        self.assertIn(f"leaves out {len(everything) - len(kept):,} of {len(everything):,} calls", result.err)

    def test_the_default_minimum_bounds_a_long_trace(self):
        result = convert("trace", "service-6.8", "--all-frames")
        file = result.json()
        calls = [event for event in file["traceEvents"] if event.get("cat") == "call"]
        self.assertTrue(50_000 < len(calls) <= 250_000, len(calls))
        self.assertEqual(len(calls) + file["otherData"]["calls_left_out"], harness.truth("service-6.8")["calls"])
        self.assertGreaterEqual(round(min(call["dur"] for call in calls) * 1000), file["otherData"]["min_time_ns"])
        self.assertEqual(sum(":Checksum " in call["name"] for call in calls), 8000)
        self.assertIn("--min-time", result.err)

    def test_wrong_options_and_empty_results_are_explained(self):
        self.assertFails(convert("trace", "calls-6.8", "--min-time", "5", status=2), "unit")
        for log, option, status, words in (("calls-6.8", "--min-time=1h", 1, "lower --min-time"),
                                           ("calls-6.8", "--metric=calls", 2, "shows time"),
                                           ("sample-6.8", "--metric=time", 1, "record --for calls")):
            self.assertFails(convert("speedscope", log, "--timeline", option, status=status), words)

    def test_an_empty_window_is_blamed_on_the_filters(self):
        self.assertFails(convert("trace", "locks-6.8", "--to", "1ms", status=1), "outside the filters")

    def test_a_minimum_without_a_timeline_gets_a_warning(self):
        self.assertIn("only with --timeline", convert("speedscope", "calls-6.8", "--min-time", "1ms").err)
        self.assertNotIn("--timeline", convert("speedscope", "calls-6.8", "--timeline", "--min-time", "1ms").err)

    def test_a_missing_temporary_folder_is_named(self):
        log, output = harness.scratch() / "plain.mlpd", harness.scratch() / "out.trace.json"
        log.write_bytes(harness.log_bytes("exit-6.8"))
        result = harness.run("convert", "-o", output, log, status=1, env={**os.environ, "TMPDIR": "/no/such"})
        self.assertFails(result, "/no/such")
        self.assertFalse(output.exists())


class Trace(readers.TestCase):
    def test_lock_waits_and_throws_are_on_their_threads(self):
        for log in ("locks-4.8", "locks-6.8"):
            events = trace(log)[0]
            self.assertEqual([e["name"] for e in events["lock"]], ["lock wait"] * 3 + ["lock wait (gave up)"])
            self.assertEqual(len({e["tid"] for e in events["lock"]}), 4)
            self.assertTrue(all(50_000 < e["dur"] < 150_000 for e in events["lock"][:3]), events["lock"])
            self.assertEqual(len(events["exception"]), harness.truth(log)["exceptions_thrown"])

    def test_each_collection_is_a_pause_and_each_resize_a_heap_size(self):
        events, threads = trace("heapshot-6.8")
        self.assertEqual(tally((e["name"], 1) for e in events["gc"]),
                         {"GC pause (minor)": 2, "GC pause (major)": 4})
        self.assertEqual({threads[e["tid"]] for e in events["gc"]}, {"Garbage collector"})
        self.assertEqual(sum(e["name"] == "Heap size" for e in events["counter"]), 2)

    def test_counters_have_their_values(self):
        counters = trace(harness.crafted("everything"))[0]["counter"]
        self.assertEqual([(e["name"], e["args"]) for e in counters], [
            ("Heap size", {"bytes": 1 << 22}), ("Heap size", {"bytes": 4096}), ("Load", {"value": 0.5}),
            ("Web: Hits", {"value": 7})])

    def test_threads_have_their_names(self):
        names = {title.partition(": ")[2] for title in trace("calls-6.8")[1].values()}
        self.assertLessEqual({"worker-0", "worker-1", "worker-2", "parked-ü"}, names)


if __name__ == "__main__":
    unittest.main()
