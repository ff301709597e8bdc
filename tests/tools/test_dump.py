"""dump prints the log as it is."""

import json
import unittest
from collections import Counter

import harness
from harness import log, run, truth


def events(path, *args, **keywords):
    return [json.loads(line) for line in run("dump", "--json", *args, path, **keywords).data.splitlines()]


def of_kind(all_events, kind):
    return [event for event in all_events if event["kind"] == kind]


class Dump(unittest.TestCase):
    def test_events_and_names_are_the_oracles(self):
        # In churn and toggle, classes are used in the file before they are defined.
        for name in ["full-4.8", "full-6.8", "churn-6.8", "toggle-6.8", "sample-6.8", "coverage-4.8"]:
            with self.subTest(name):
                dumped, expected = events(log(name)), truth(name)
                self.assertEqual(len(dumped), expected["events"])
                self.assertEqual(Counter(event["method"] for event in of_kind(dumped, "enter")),
                                 expected["calls_by_method"])
                self.assertEqual(Counter(event["type"] for event in of_kind(dumped, "allocation")),
                                 {name: count for name, (count, _) in expected["alloc_by_class"].items()})
                self.assertEqual(sum(len(event["moves"]) for event in of_kind(dumped, "gc_moves")), expected["moves"])
                self.assertEqual(sum(event["size"] for event in of_kind(dumped, "heap_object")),
                                 sum(shot["bytes"] for shot in expected["heapshots"]))

    def test_text_has_a_line_for_each_event_with_the_same_fields(self):
        for version in [13, 17]:
            path = harness.crafted("everything", version)
            lines, dumped = run("dump", path).out.splitlines(), events(path)
            self.assertEqual(len(lines), len(dumped))
            for line, event in zip(lines, dumped):
                self.assertEqual(line.split()[:3], [str(event.pop(key)) for key in ["time_ns", "thread", "kind"]])
                for key in event:
                    self.assertIn(f" {key}=", line)

    def test_only_the_kinds_without_fields_have_none(self):
        dumped = events(harness.crafted("everything", 13)) + events(harness.crafted("everything", 17))
        self.assertEqual({event["kind"] for event in dumped if len(event) == 3},
                         {"finalize_start", "finalize_end", "heap_start", "heap_end"})

    def test_threads_have_the_numbers_that_info_shows(self):
        threads = run("info", "--json", log("calls-6.8")).json()["thread_list"]
        self.assertLessEqual({thread["number"] for thread in threads if not thread["of_profiler"]},
                             {event["thread"] for event in events(log("calls-6.8"))})

    def test_pipe_gives_the_same_as_a_file(self):
        self.assertEqual(run("dump", "-", input=log("toggle-6.8").read_bytes()).data,
                         run("dump", log("toggle-6.8")).data)

    def test_copy_of_a_pipe_is_bounded(self):
        result = run("dump", "--max-memory", "6MB", "-", input=harness.log_bytes("service-6.8"), status=1)
        self.assertEqual(result.out, "")
        self.assertIn("max-memory", result.err)

    def test_time_order_has_the_same_events_sorted(self):
        ordered = run("dump", "--order", "time", log("locks-6.8")).out.splitlines()
        self.assertCountEqual(ordered, run("dump", log("locks-6.8")).out.splitlines())
        times = [int(line.split()[0]) for line in ordered if line.split()[2] == "monitor"]
        self.assertGreater(len(times), 1)
        self.assertEqual(times, sorted(times))


if __name__ == "__main__":
    unittest.main()
