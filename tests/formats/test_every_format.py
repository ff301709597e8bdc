"""What holds for each of the formats."""

import re
import unittest

import harness
import readers
from readers import convert, tally

FORMATS = ("offview", "offtree", "linker", "pprof", "speedscope", "folded", "callgrind", "trace",
           "heapsnapshot")


def calls_by_format(log, *filters):
    """Each format's calls by method."""
    def read(reader, format, *options):
        return reader(convert(format, log, *filters, *options))

    offtree = [line.split("\t") for line in read(readers.lines, "offtree")[1:]]
    timeline = read(readers.speedscope, "speedscope", "--timeline")
    return {
        "offview": tally((row.name, row.calls) for row in read(readers.offview, "offview")[0]),
        "offtree": tally((cells[5], int(cells[1])) for cells in offtree),
        "pprof": tally((s.stack[-1], s.values["calls"]) for s in read(readers.pprof, "pprof")[2]),
        "folded": tally((s[-1], n) for s, n in read(readers.folded, "folded", "--metric=calls").items()),
        "callgrind": tally((pair[1], c["calls"]) for pair, c in read(readers.callgrind, "callgrind")[2].items()),
        "trace": tally((event["name"], 1) for event in read(readers.trace, "trace")[0]["call"]),
        "timeline": tally((call.stack[-1], 1) for _, calls in timeline.values() for call in calls),
    }


class SameBytes(unittest.TestCase):
    def test_an_output_is_the_same_alone_beside_others_and_from_a_pipe(self):
        for log in (harness.log("full-4.8"), harness.crafted("everything")):
            folder = harness.scratch()
            outputs = [word for format in FORMATS for word in ("-f", format, "-o", folder / format)]
            harness.run("convert", *outputs, "-", input=log.read_bytes())
            for format in FORMATS:
                with self.subTest(log=log.name, format=format):
                    self.assertTrue(convert(format, log).data == (folder / format).read_bytes())

    def test_pprof_does_not_gain_from_a_heap_model_that_another_output_needs(self):
        beside = convert("pprof", "locks-6.8", "-f", "html", "-o", "/dev/null")
        self.assertTrue(beside.data == convert("pprof", "locks-6.8").data)


class Filters(readers.TestCase):
    def assertCalls(self, filters, expected):
        for format, calls in calls_by_format("calls-6.8", *filters).items():
            with self.subTest(format):
                self.assertEqual({name: calls.get(f"Demo.Calls:{name}", 0) for name in expected}, expected)

    def test_one_thread(self):
        self.assertCalls(["--thread", "Worker-1"], {"Leaf ()": 100, "Worker ()": 1, "Main ()": 0})

    def test_included_methods(self):
        self.assertCalls(["--include", "*:Fib *"], {"Fib (int)": 177, "Leaf ()": 0})
        self.assertEqual(readers.linker(convert("linker", "calls-6.8", "--include", "*:Fib *")),
                         [("calls", "Demo.Calls", "Fib")])

    def test_an_ending_counts_unless_a_whole_name_matches(self):
        self.assertCalls(["--include", "calls.fib"], {"Fib (int)": 177, "Leaf ()": 0})
        self.assertCalls(["--exclude", "C*"], {"Catcher ()": 0, "Fib (int)": 177})  # of Demo.Calls

    def test_excluded_methods(self):
        self.assertCalls(["--exclude", "*:Catcher *"], {"Catcher ()": 0, "Thrower (int)": 20})

    def test_a_depth(self):
        self.assertCalls(["--max-depth", "3"], {"Fib (int)": 3, "Thrower (int)": 5})

    def test_a_window_clips_calls(self):
        log, window = harness.crafted("long-call", 2), ("--from", "500ms", "--to", "1.5s")
        self.assertEqual([row.time for row in readers.offview(convert("offview", log, *window))[0]], [10**6] * 3)
        self.assertEqual(list(readers.folded(convert("folded", log, *window)).values()), [10**9])
        self.assertEqual(readers.callgrind(convert("callgrind", log, *window))[0], {"Time": 10**9})
        self.assertEqual(sum(s.values["time"] for s in readers.pprof(convert("pprof", log, *window))[2]), 10**9)
        self.assertEqual([(e["name"], e["ts"], e["dur"]) for e in readers.trace(convert("trace", log, *window))[0]["call"]],
                         [("Demo:Main ()", 500_000, 10**6), ("Demo:Slow ()", 500_000, 10**6)])

    def test_a_heap_graph_stays_whole(self):
        self.assertTrue(convert("heapsnapshot", "full-6.8", "--include", "*:MakeList *").data ==
                        convert("heapsnapshot", "full-6.8").data)

    def test_nothing_is_written_if_nothing_is_left(self):
        for format in ("offview", "offtree", "linker", "pprof", "speedscope", "folded", "callgrind", "trace"):
            with self.subTest(format):
                result = convert(format, "calls-6.8", "--thread", "worker-0", "--to", "1ms", status=1)
                self.assertEqual(result.data, b"")

    def test_a_log_without_the_data_names_what_to_record(self):
        for format, option in (("offview", "calls"), ("offtree", "calls"), ("folded", "calls"),
                               ("speedscope", "calls"), ("callgrind", "calls")):
            self.assertFails(convert(format, "heapshot-6.8", status=1), option)
        self.assertFails(convert("heapsnapshot", "calls-6.8", status=1), "heapshot")


class Info(unittest.TestCase):
    def assertAgreesWithConvert(self, log):
        for format, verdict in harness.run("info", "--json", log, status=(0, 3)).json()["formats"].items():
            if verdict["also_needs"]:
                self.assertRegex(verdict["also_needs"], "PDBs|debug symbols")  # which these logs lack
                continue
            with self.subTest(log=log.name, format=format):
                result = harness.run("convert", "-f", format, "-o", "-", log, status=(0, 3) if verdict["fills"] else 1)
                self.assertEqual(bool(result.data), verdict["fills"])
                if not verdict["fills"]:
                    self.assertIn(f"(profiler options: {verdict['record_with']})", result.err)

    def test_it_names_the_formats_that_convert_fills(self):
        for name in harness.all_logs():
            self.assertAgreesWithConvert(harness.log(name))

    def test_it_does_so_for_what_is_left_of_a_cut_log(self):
        for name in ("calls-6.8", "full-4.8", "sample-6.8"):
            for size in (3_000, 20_000):
                log = harness.scratch() / f"{name}-{size}.mlpd"
                log.write_bytes(harness.log_bytes(name)[:size])
                self.assertAgreesWithConvert(log)


class HostileNames(unittest.TestCase):
    """The log has 17 threads. Each calls two methods three times, and makes an object each time."""

    def setUp(self):
        self.log = harness.crafted("hostile-names")

    def test_no_name_changes_a_formats_figures(self):
        for format, calls in calls_by_format(self.log).items():
            with self.subTest(format):
                self.assertEqual(list(calls.values()), [3] * 34)
        nodes = readers.heapsnapshot(convert("heapsnapshot", self.log))
        self.assertEqual(sum(node.type == "object" for node in nodes), 3 * 17)

    def test_no_text_format_has_a_control_character(self):
        for format in set(FORMATS) - {"pprof"}:
            with self.subTest(format):
                self.assertNotRegex(convert(format, self.log).data.decode(),
                                    "[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029]")
        for sample in readers.pprof(convert("pprof", self.log))[2]:
            self.assertNotRegex("".join([*sample.stack, *sample.labels.values()]), "[\0-\x1f\x7f-\x9f]")

    def test_no_cell_is_a_formula_or_quoted(self):
        for format in ("offview", "offtree"):
            self.assertIsNone(re.search(r'\t *[-=+@]|"', convert(format, self.log).out))

    def test_a_folded_stack_has_its_frames_and_one_weight(self):
        for stack in readers.folded(convert("folded", self.log)):
            self.assertIn(len(stack), (2, 3))
            self.assertNotRegex(stack[-1], r"\s[\d.]*$")

    def test_markup_stays_text_in_the_linker_descriptor(self):
        self.assertIn(("double\"quote'single",) * 3, readers.linker(convert("linker", self.log)))


class Size(unittest.TestCase):
    def test_a_very_deep_stack_gives_output_in_proportion(self):
        log = harness.crafted("deep-stack", 100_000)
        for format in ("offview", "offtree", "speedscope", "callgrind", "trace", "pprof", "folded"):
            with self.subTest(format):
                self.assertLess(len(convert(format, log).data), 100_000 * 150)


if __name__ == "__main__":
    unittest.main()
