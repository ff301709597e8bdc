"""The options, warnings and dialect of the clrprof format."""

import re
import unittest

import harness


def convert(log, *options, **keywords):
    return harness.run("convert", *options, "-o", "-", harness.log(log) if isinstance(log, str) else log, **keywords)


def dump_sizes(output):
    return [dump["objects"] for dump in harness.clrlog_summary(output)["heap_dumps"]]


def shot_sizes(name):
    return [shot["objects"] for shot in harness.truth(name)["heapshots"]]


class Options(unittest.TestCase):
    def test_no_calls_leaves_out_only_the_calls(self):
        whole = harness.clrlog_summary(convert("full-4.8").data)
        without = harness.clrlog_summary(convert("full-4.8", "--no-calls").data)
        self.assertGreater(whole["calls"], 0)
        self.assertEqual(without, {**whole, "calls": 0, "calls_by_function": {}})

    def test_heapshot_writes_just_those_dumps(self):
        for name in "compact-4.8", "heapshot-6.8":
            sizes = shot_sizes(name)
            self.assertEqual(dump_sizes(convert(name, "--heapshot", "1, 3").data), [sizes[0], sizes[2]])
            self.assertEqual(dump_sizes(convert(name, "--heapshot", "last").data), sizes[-2:-1])

    def test_wrong_heapshot_is_refused(self):
        self.assertIn("the log has 4", convert("heapshot-6.8", "--heapshot", "5", status=1).err)
        self.assertIn("such as 1,4", convert("heapshot-6.8", "--heapshot", "0", status=2).err)

    def test_gcheap_takes_the_last_heap_shot_before_shutdown(self):
        output = harness.scratch() / "app.gcheap"
        harness.run("convert", "-o", output, harness.log("heapshot-6.8"))
        self.assertEqual(dump_sizes(output), shot_sizes("heapshot-6.8")[-2:-1])
        self.assertIn("heapshot", harness.run("convert", "-o", output, harness.log("alloc-6.8"), status=1).err)

    def test_pipe_gives_the_same_bytes(self):
        piped = harness.run("convert", "-o", "-", "-", input=harness.log_bytes("compact-6.12"))
        self.assertEqual(piped.data, convert("compact-6.12").data)

    def test_filtered_output_is_valid_and_its_dumps_are_whole(self):
        for options in (["--thread", "worker-1"], ["--from", "0.5s", "--to", "0.6s"]):
            with self.subTest(options):
                shown = harness.clrlog_summary(convert("service-6.8", "--heapshot", "2", *options).data)
                self.assertTrue(0 < shown["calls"] < harness.truth("service-6.8")["calls"] / 3)
                self.assertEqual([d["reachable_objects"] for d in shown["heap_dumps"]], shot_sizes("service-6.8")[1:2])


class Window(unittest.TestCase):
    def test_viewer_ends_with_the_heap_of_the_windows_end(self):
        shots = harness.run("info", "--json", harness.log("compact-6.12")).json()["heapshots"]
        between = f"{(shots[0]['time_ns'] + shots[1]['time_ns']) // 2}ns"
        shown = harness.clrlog_summary(convert("compact-6.12", "--to", between).data)
        self.assertEqual([dump["objects"] for dump in shown["heap_dumps"]], shot_sizes("compact-6.12")[:1])
        self.assertGreaterEqual(shown["final_heap_objects"], 8000)  # the Items, before any is dropped

    def test_gcheap_of_a_window_without_a_heap_shot_is_refused(self):
        output = harness.scratch() / "app.gcheap"
        result = harness.run("convert", "--to", "1ms", "-o", output, harness.log("heapshot-6.8"), status=1)
        self.assertIn("window", result.err)


class Warnings(unittest.TestCase):
    def test_what_the_log_cannot_tell_is_said_once(self):
        for name, words in {"alloc-6.8": "upper bounds", "boehm-6.12": "Boehm", "toggle-6.8": "no roots",
                            "heapshot-6.8": "no allocations", "huge-6.8": "clamped"}.items():
            with self.subTest(name):
                self.assertEqual(convert(name).err.count(words), 1)

    def test_missing_moves_and_roots_are_named(self):
        self.assertIn("gcmove", convert(harness.record("heap", "nodefaults,gcalloc,heapshot")).err)
        self.assertIn("gcroot", convert("churn-6.8").err)

    def test_exact_figures_get_no_such_warning(self):
        for name in "compact-6.12", "zip-6.8":
            self.assertNotIn("upper bounds", convert(name).err)

    def test_stack_too_deep_for_the_call_tree_keeps_its_allocation(self):
        result = convert(harness.crafted("deep-stack", 500), "--no-calls")
        self.assertEqual(harness.clrlog_summary(result.data)["allocated_bytes"], 32)
        self.assertIn("Call Tree", result.err)


class Dialect(unittest.TestCase):
    def test_names_follow_perfviews_rules(self):
        for log in "calls-6.8", harness.crafted("hostile-names"):
            output = convert(log, "--all-frames").data
            harness.clrlog_summary(output)
            lines = output.decode("ascii").split("\r\n")
            self.assertEqual(lines[0], "m 0 unknown 0x0 0")
            functions = [line for line in lines if line.startswith("f ")]
            self.assertTrue(functions)
            for line in functions:
                self.assertRegex(line, r"^f \d+ \S+ \([^ )]*\) 0x0 \d+ \d+ 0$")
                self.assertIsNone(re.search(r"\\[^u]", line))

    def test_names_keep_their_letters_and_modules(self):
        output = convert("calls-6.8").data
        self.assertEqual(harness.clrlog_summary(output)["calls_by_function"]["Demo.Größe::計算"], 4)
        module = re.search(rb"^m (\d+) \S*\\calls\.exe ", output, re.M)[1]
        self.assertRegex(output, rb"Demo\.Calls::Fib \(int\) 0x0 \d+ " + module + rb" 0\r\n")
        self.assertNotIn(b"wrapper_alloc", output)


if __name__ == "__main__":
    unittest.main()
