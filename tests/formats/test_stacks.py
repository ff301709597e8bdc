"""pprof, folded, merged speedscope and callgrind."""

import unittest

import harness
import readers
from readers import convert, logs_with, tally

QUOTE = "Shop.Pricing:Quote ()"


def samples(log, *options):
    return readers.pprof(convert("pprof", log, *options))[2]


def stacks(log, *options):
    return readers.folded(convert("folded", log, *options))


def by_type(all_samples, value):
    return tally((sample.labels.get("type"), sample.values[value]) for sample in all_samples)


def under(weights, part):
    return sum(weight for stack, weight in weights.items() if any(part in name for name in stack))


class Pprof(readers.TestCase):
    def test_every_log_has_its_totals(self):
        for log in harness.all_logs():
            truth = harness.truth(log)
            last_shot = (harness.own_heapshots(truth) or [{"objects": 0, "bytes": 0}])[-1]
            expected = {"calls": truth["calls"], "alloc_objects": truth["allocations"],
                        "alloc_space": truth["allocated_bytes"], "exceptions": truth["exceptions_thrown"],
                        "inuse_objects": last_shot["objects"], "inuse_space": last_shot["bytes"]}
            with self.subTest(log):
                found = samples(log, "--all-frames")
                self.assertEqual({key: sum(s.values.get(key, 0) for s in found) for key in expected},
                                 expected)
                self.assertEqual(tally((s.stack[-1], s.values.get("calls", 0)) for s in found),
                                 truth["calls_by_method"])

    def test_sample_types_have_units_and_the_best_is_the_default(self):
        units, default, _ = readers.pprof(convert("pprof", "service-6.8"))
        self.assertEqual(units, {
            "time": "nanoseconds", "calls": "count", "wait_time": "nanoseconds",
            "running_time": "nanoseconds", "gc_time": "nanoseconds", "compile_time": "nanoseconds",
            "alloc_objects": "count", "alloc_space": "bytes", "inuse_objects": "count",
            "inuse_space": "bytes", "lock_wait": "nanoseconds", "exceptions": "count"})
        self.assertEqual(default, "running_time")
        for log, best in (("sample-6.8", "running_samples"), ("alloc-6.8", "alloc_space"),
                          ("heapshot-6.8", "inuse_space")):
            self.assertEqual(readers.pprof(convert("pprof", log))[1], best)

    def test_types_and_threads_are_labels(self):
        found = samples("service-6.8")
        self.assertEqual(by_type(found, "alloc_space"), {
            name: size for name, (_, size) in harness.truth("service-6.8")["alloc_by_class"].items()})
        self.assertEqual(by_type(found, "inuse_objects")["Shop.Session"], 1000)
        self.assertEqual(by_type(found, "exceptions")["System.TimeoutException"], 40)
        waits = by_type(found, "lock_wait")
        self.assertEqual(max(waits, key=waits.get), "Shop.LedgerLock")
        by_thread = tally((s.labels["thread"], s.values["calls"]) for s in found if s.stack[-1] == QUOTE)
        self.assertEqual(list(by_thread.values()), [250] * 16)
        self.assertRegex(min(by_thread), r"^Thread \d+: worker-\d$")

    def test_a_deep_stack_is_whole(self):
        found = samples(harness.crafted("deep-stack", 300))
        self.assertEqual([len(s.stack) for s in found], [*range(1, 301), 300])


class Folded(readers.TestCase):
    def test_each_metric_finds_its_planted_fault(self):
        for metric, method, expected in (("calls", ":Walk ", 36000), ("exceptions", ":Send ", 40)):
            with self.subTest(metric):
                weights = stacks("service-6.8", "--metric", metric)
                self.assertEqual(sum(w for s, w in weights.items() if method in s[-1]), expected)
        live = stacks("service-6.8", "--metric", "live-bytes")
        self.assertGreater(under(live, ":OpenGuest "), 1000 * 4096)
        self.assertLess(under(live, ":OpenMember "), 100 * 4096)
        waits = stacks("service-6.8", "--metric", "lock-time")
        self.assertGreater(under(waits, "Ledger:Post "), 0.9 * sum(waits.values()))

    def test_the_default_is_the_best_in_the_log(self):
        self.assertEqual(stacks("calls-6.8"), stacks("calls-6.8", "--metric", "running-time"))
        result = convert("folded", "alloc-6.8")
        self.assertIn("alloc-bytes", result.err)
        self.assertEqual(sum(readers.folded(result).values()), harness.truth("alloc-6.8")["allocated_bytes"])

    def test_samples_keep_to_their_threads_and_waiting_is_apart(self):
        weights = stacks("sample-6.8", "--metric", "samples")
        self.assertEqual(sum(weights.values()), 481)
        self.assertEqual({stack[-1] for stack in weights if "sleeper" in stack[0]}, {"[waiting]"})
        self.assertEqual(under(weights, "sleeper"), 153)
        self.assertEqual(under(stacks("sample-6.8"), "sleeper"), 0)

    def test_native_samples_of_hidden_methods_do_not_pass_for_an_idle_threads(self):
        def idle(weights):
            return sum(weight for stack, weight in weights.items() if stack[1:] == ("[native]",))
        filtered = stacks("sample-6.8", "--metric", "samples", "--include", "Demo.Busy:Hot")
        self.assertEqual((sum(filtered.values()), idle(filtered)), (481, idle(stacks("sample-6.8", "--metric", "samples"))))

    def test_a_missing_metric_names_what_to_record(self):
        for metric, option in (("samples", "sample"), ("live-bytes", "alloc,heapshot"),
                               ("lock-time", "monitor")):
            self.assertFails(convert("folded", "calls-6.8", "--metric", metric, status=1), f"options: {option}")
        self.assertFails(convert("folded", "calls-6.8", "--metric", "speed", status=2), "alloc-bytes")

    def test_stacks_past_the_limit_are_refused(self):
        for format in ("folded", "pprof"):
            self.assertFails(convert(format, harness.crafted("chain"), "--raw-time", status=1), "--max-depth")

    def test_stacks_of_over_1000_frames_lose_their_recursion_and_no_cost(self):
        cycle, leaf = ("Demo:Ping ()", "Demo:Pong ()") * 600, ("Demo:Leaf ()",)
        expected = tally([(cycle[:depth], 1) for depth in range(1, 1001)]
                         + [(cycle[:depth] + leaf, 1) for depth in range(1, 1000)]
                         + [(cycle[:2], 100), (cycle[:3], 100), (cycle[:2] + leaf, 201)])
        log = harness.crafted("deep-cycle", 1200)
        self.assertEqual(tally((tuple(s.stack), s.values["calls"]) for s in samples(log)), expected)
        result = convert("folded", log, "--metric", "calls")
        self.assertIn("without their recursion", result.err)
        self.assertEqual({stack[1:]: calls for stack, calls in readers.folded(result).items()}, expected)


class Speedscope(readers.TestCase):
    def test_each_thread_has_the_stacks_of_the_folded_format(self):
        for log, metric, unit in (("calls-6.8", "time", "nanoseconds"), ("calls-6.8", "calls", "none"),
                                  ("alloc-6.8", "alloc-bytes", "bytes"), ("sample-6.8", "samples", "none")):
            with self.subTest(metric):
                profiles = readers.speedscope(convert("speedscope", log, "--metric", metric))
                self.assertEqual({profile[0] for profile in profiles.values()}, {unit})
                widths = [((f"[{name}]", *call.stack), call.end - call.start)
                          for name, (_, calls) in profiles.items() for call in calls]
                own = tally(widths + [(stack[:-1], -width) for stack, width in widths if len(stack) > 2])
                self.assertEqual(own, {stack if stack[1:] else (*stack, "[no stack]"): weight
                                       for stack, weight in stacks(log, "--metric", metric).items()})


class Callgrind(readers.TestCase):
    def test_every_log_has_its_calls_and_allocations(self):
        for log in sorted({*logs_with("calls"), *logs_with("allocations")}):
            with self.subTest(log):
                truth = harness.truth(log)
                summary, own, calls = readers.callgrind(convert("callgrind", log, "--all-frames"))
                self.assertEqual(summary, tally(pair for costs in own.values() for pair in costs.items()))
                self.assertEqual(summary.get("Bytes", 0), truth["allocated_bytes"])
                self.assertEqual(summary.get("Objects", 0), truth["allocations"])
                if truth["calls"]:
                    self.assertEqual(tally((callee, c["calls"]) for (_, callee), c in calls.items()
                                           if callee != "[callees cut]"), truth["calls_by_method"])

    def test_recursion_is_counted_once(self):
        calls = readers.callgrind(convert("callgrind", "calls-6.8"))[2]
        inclusive = tally((callee, costs["Time"]) for (_, callee), costs in calls.items())
        weights = stacks("calls-6.8")
        for method in ("Demo.Calls:Fib (int)", "Demo.Calls:IsEven (int)", "Demo.Calls:IsOdd (int)"):
            self.assertEqual(inclusive[method], under(weights, method))

    def test_unrecorded_call_counts_are_called_so(self):
        result = convert("callgrind", "sample-6.8")
        self.assertIn("desc: Calls: not recorded", result.out)
        self.assertEqual(readers.callgrind(result)[0], {"Samples": sum(stacks("sample-6.8").values())})


if __name__ == "__main__":
    unittest.main()
