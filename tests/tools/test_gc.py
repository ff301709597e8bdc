"""gc on pauses.cs, whose modes each have one culprit, and on every real log."""

import unittest

import harness
from harness import run

CASES = harness.TESTS / "logs/cases"


def rows(log, *options):
    by_kind = {}
    for row in run("gc", "--json", "--all", *options, log, status=[0, 3]).json()["rows"]:
        by_kind.setdefault(row["kind"], []).append(row)
    return by_kind


class KnownAnswers:
    def test_the_hoarder_is_blamed_and_not_the_method_that_the_pauses_fall_in(self):
        found = rows(self.survivors)
        for row in found["cause"][0], found["survivor"][0]:
            self.assertEqual((row["type"], row["method"]), ("Demo.Link", "Demo.Pauses:Hoard ()"))
        pinned = 3 * 8000 - row["objects"]
        self.assertIn(pinned, range(50))
        self.assertEqual(row["bytes"], 24 * row["objects"])
        self.assertEqual(found["allocator"][0]["method"], "Demo.Pauses:Chatter ()")
        self.assertEqual(found["minor"][0]["pauses"], 3)
        self.assertNotIn("forced", found)
        self.assertIn("makes pauses longer", run("gc", self.survivors).out)

    def test_forced_collections_are_counted_by_caller_and_the_last_is_set_apart(self):
        found = rows(self.forced)
        self.assertEqual({row["method"]: row["pauses"] for row in found["forced_by"]},
                         {"Demo.Pauses:Tidy ()": 5, "Demo.Pauses:Trim ()": 2})
        self.assertIn("forced by", found["cause"][0]["name"])
        self.assertEqual([found[kind][0]["pauses"] for kind in ("minor", "major", "at_exit", "heap_shots")],
                         [2, 5, 1, 6])


class Committed(KnownAnswers, unittest.TestCase):
    survivors, forced = CASES / "survivors.mlpd.gz", CASES / "forced.mlpd.gz"

    def test_the_profilers_second_at_exit_is_no_collection(self):
        self.assertLess(rows(self.forced)["at_exit"][0]["total_ns"], 100_000_000)

    def test_a_pipe_gives_the_same(self):
        self.assertEqual(run("gc", "-", input=self.survivors.read_bytes()).out, run("gc", self.survivors).out)

    def test_diff_gates_on_the_pauses(self):
        gate = ["diff", "--by", "gc", "--fail-over", "10%"]
        run(*gate, self.survivors, self.survivors)
        self.assertIn("Over the threshold", run(*gate, harness.log("aot-6.8"), self.survivors, status=4).out)
        self.assertIn("recorded alike", run(*gate, self.forced, self.survivors, status=1).err)


class Fresh(KnownAnswers, unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.survivors = harness.record("pauses", "alloc", "survivors")
        cls.forced = harness.record("pauses", "calls,heapshot", "forced")

    def test_without_survivors_the_allocator_is_blamed(self):
        cause = rows(harness.record("pauses", "alloc", "garbage"))["cause"][0]
        self.assertEqual((cause["type"], cause["method"]), ("System.Byte[]", "Demo.Pauses:Chatter ()"))

    def test_the_preset_that_is_advised_for_callers_shows_them(self):
        folder = harness.scratch()
        harness.execute("mcs", f"-out:{folder / 'pauses.exe'}", harness.TESTS / "workloads/pauses.cs")
        run("record", "--for", "calls", "-o", folder / "calls.mlpd", "--", folder / "pauses.exe", "forced")
        self.assertEqual(rows(folder / "calls.mlpd")["forced"][0]["pauses"], 7)

    def test_without_calls_the_later_collections_seem_forced_and_nobody_is_blamed(self):
        # The first follows the start-up, which also allocates outside the nursery.
        log = harness.record("pauses", "alloc", "forced")
        first = next(int(line.split()[0]) for line in run("dump", log).out.splitlines() if "post_start_world" in line)
        causes = rows(log, "--from", f"{first}ns")["cause"]
        self.assertEqual([(row["name"], row["pauses"], row["method"]) for row in causes],
                         [("Main cause: collections likely forced by GC.Collect", 6, None)])


class OlderMonos(unittest.TestCase):
    def test_mono_4_finds_the_survivors_that_mono_6_does(self):
        def survivors(name):
            return {row["type"]: row["objects"] for row in rows(harness.log(name))["survivor"]
                    if row["type"].startswith("Demo.") and row["objects"] > 100}
        old, new = survivors("full-4.8"), survivors("full-6.8")
        self.assertTrue(new)
        self.assertEqual(old.keys(), new.keys())
        for name in new:
            self.assertAlmostEqual(old[name], new[name], delta=10)


if __name__ == "__main__":
    unittest.main()
