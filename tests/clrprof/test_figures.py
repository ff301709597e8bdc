"""What CLRProfiler would show equals what the reference decoder finds in the log."""

import collections
import re
import unittest

import harness

LARGEST_SIZE = 2**31 - 8


def letters(name):
    """A method's name without its parameters, and without what the two spellings differ in."""
    if name.endswith(")") and " (" in name:
        name = name[:name.rindex(" (")]
    return re.sub(r"[\W_]", "", name)


def by_letters(counts):
    merged = collections.Counter()
    for name, count in counts.items():
        merged[letters(name)] += count
    return merged


class Figures(unittest.TestCase):
    def check(self, name, log, truth, status=0):
        output = harness.run("convert", "--all-frames", "-o", "-", log, status=status).data
        shown = harness.clrlog_summary(output)
        self.assertEqual(by_letters(shown["calls_by_function"]), by_letters(truth["calls_by_method"]))
        if truth["allocations"]:
            expected = truth["alloc_by_class"]
            if name.startswith("huge"):
                expected["System.Int64[]"][1] += LARGEST_SIZE - 2400000032
            self.assertEqual({k: [v["count"], v["bytes"]] for k, v in shown["alloc_by_type"].items()}, expected)
        self.assertEqual([d["objects"] for d in shown["heap_dumps"]], [s["objects"] for s in truth["heapshots"]])
        for dump, shot in zip(shown["heap_dumps"], truth["heapshots"]):
            if shot["roots"]:
                self.assertEqual(dump["reachable_objects"], shot["objects"])
            # The viewer cannot hold the 8-byte objects of a 32-bit log.
            if not name.startswith("toggle") and not name.endswith("arm"):
                self.assertEqual(dump["matched_objects"], shot["objects"])
        return shown

    def test_every_real_log_gives_its_calls_allocations_and_dumps(self):
        for name in harness.all_logs():
            truth = harness.truth(name)
            if truth["calls"] or truth["allocations"] or truth["heapshots"]:
                with self.subTest(name):
                    damaged = truth["truncated"] or name.startswith("crashed")
                    self.check(name, harness.log(name), truth, 3 if damaged else 0)

    def test_fresh_log_gives_its_collections_handles_and_finalizers(self):
        log = harness.record("heap", "calls,alloc,heapshot,gchandle,finalization")
        truth = harness.mlpd_summary(log)
        shown = self.check("fresh", log, truth)
        counts = truth["gc_count_by_generation"]
        self.assertEqual(shown["collections"], {"gen0": sum(counts.values()), "gen1": counts["1"], "gen2": counts["1"]})
        self.assertGreaterEqual(shown["finalized_objects"], 10)  # the Mortals
        self.assertGreaterEqual(shown["handles"]["destroyed"], 3)

    def test_viewer_is_left_with_the_live_objects_of_a_simulated_collector(self):
        for seed in range(1, 11):
            with self.subTest(seed=seed):
                simulated = harness.execute(harness.built("tests/heap/simulate"), seed)
                objects, size, minor, major = map(int, simulated.err.split())
                shown = harness.clrlog_summary(harness.run("convert", "-o", "-", "-", input=simulated.data).data)
                self.assertEqual((shown["final_heap_objects"], shown["final_heap_bytes"]), (objects, size))
                self.assertEqual(shown["collections"], {"gen0": minor + major, "gen1": major, "gen2": major})
                for dump in shown["heap_dumps"]:
                    self.assertEqual(dump["matched_objects"], dump["objects"])


if __name__ == "__main__":
    unittest.main()
