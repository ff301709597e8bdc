"""slowest on frames.cs, which has three slow frames with three reasons."""

import unittest

import harness
from harness import run


def rows(*args):
    return run(*args, "--json").json()["rows"]


class KnownAnswers:
    def slow_frames(self):
        """Each one's row, its first cause, and its filters, in the order in which they ran."""
        found = rows("slowest", "--limit", 3, "Update", self.log)
        self.assertEqual(found[0]["calls"], 100)
        self.assertEqual(sum(row["calls"] for row in found if row["kind"] == "bar"), 100)
        filters = (row["name"].split() for row in found if row["kind"] == "filters")
        frames = [(row, found[i + 1], next(filters)) for i, row in enumerate(found) if row["kind"] == "call"]
        return sorted(frames, key=lambda frame: frame[0]["start_ns"])

    def test_each_slow_frame_has_its_reason(self):
        causes = [cause for _, cause, _ in self.slow_frames()]
        self.assertEqual([(cause["by"], cause["method"]) for cause in causes],
                         [("running-time", "Demo.Game:Autosave ()"), ("wait-time", "Demo.Game:Fetch ()"),
                          ("running-time", "Demo.Game:Spin (int)")])
        self.assertGreaterEqual(causes[1]["excess_ns"], 399_000_000)
        self.assertIn("Physics", causes[2]["name"])

    def test_the_printed_filters_show_that_call_in_top(self):
        call, _, filters = self.slow_frames()[0]
        methods = {row["method"]: row for row in rows("top", "--by", "time", "--all", *filters, self.log)}
        self.assertEqual(methods["Demo.Game:Autosave ()"]["calls"], 1)
        self.assertAlmostEqual(methods["Demo.Game:Update (int)"]["total_ns"] / call["total_ns"], 1, delta=0.01)

    def test_without_a_method_the_frame_comes_first(self):
        self.assertEqual(rows("slowest", self.log)[0]["method"], "Demo.Game:Update (int)")


class Committed(KnownAnswers, unittest.TestCase):
    log = harness.TESTS / "logs/cases/frames.mlpd.gz"

    def test_a_pipe_gives_the_same(self):
        self.assertEqual(run("slowest", "Update", "-", input=self.log.read_bytes()).out,
                         run("slowest", "Update", self.log).out)

    def test_what_is_missing_is_named(self):
        self.assertIn("record --for calls", run("slowest", harness.log("alloc-6.8"), status=1).err)
        self.assertIn("Nothing", run("slowest", "Nothing", self.log, status=(1, 2)).err)
        self.assertIn("before the log", run("slowest", self.log, "Update", status=2).err)
        self.assertIn("too many", run("slowest", "Update", self.log, self.log, status=2).err)


class Fresh(KnownAnswers, unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.log = harness.record("frames", "calls")

    def test_a_log_without_collections_says_that_pauses_are_hidden(self):
        self.assertIn("no collections", run("slowest", "Update", self.log).out)
        self.assertIn("an unknown time collecting", run("top", self.log).out)
        with_them = harness.TESTS / "logs/cases/forced.mlpd.gz"
        self.assertNotIn("no collections", run("slowest", "Tidy", with_them).out)


if __name__ == "__main__":
    unittest.main()
