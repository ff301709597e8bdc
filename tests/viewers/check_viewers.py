"""What each real viewer shows of our files, against the counts at the top of the workloads."""

import collections
import re
import sys
import unittest

import harness
import tracefile
import viewers

CHECKSUM, QUOTE, WALK = "Shop.Pricing:Checksum (int)", "Shop.Pricing:Quote ()", "Shop.Tree:Walk (int)"
SERVICE = harness.truth("service-6.8")


def converted(log, extension, *options):
    output = harness.scratch() / f"out{extension}"
    harness.run("convert", *options, "-o", output, harness.log(log) if isinstance(log, str) else log)
    return output


def flat_sum(functions):
    return sum(flat for flat, _ in functions.values())


class Pprof(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.file = converted("service-6.8", ".pb.gz")

    def top(self, sample_type, *options):
        return viewers.pprof(self.file, f"-sample_index={sample_type}", *options)

    def test_calls_are_counted_and_split_by_thread(self):
        calls = self.top("calls")
        self.assertEqual((calls[CHECKSUM][0], calls[WALK][0]), (8000, 36000))
        self.assertEqual(self.top("calls", "-tagfocus=thread=worker-2")[QUOTE][0], 1000)

    def test_the_default_view_is_time_and_shows_the_hot_caller(self):
        times = viewers.pprof(self.file, "-unit=ns")
        self.assertTrue(0.80 <= times[QUOTE][1] / times[CHECKSUM][1] <= 0.95)

    def test_memory_has_its_totals_and_the_leak(self):
        self.assertEqual(flat_sum(self.top("alloc_space", "-unit=B")), SERVICE["allocated_bytes"])
        self.assertEqual(flat_sum(self.top("inuse_space", "-unit=B")), harness.own_heapshots(SERVICE)[-1]["bytes"])
        self.assertEqual(flat_sum(self.top("alloc_objects", "-tagfocus=type=^Shop.Session$")), 4000)
        leaked = self.top("inuse_objects", "-tagfocus=type=^Shop.Session$")
        self.assertEqual(leaked["Shop.Server:OpenGuest ()"][1], 1000)

    def test_exceptions_and_lock_waits_have_their_places(self):
        throws = self.top("exceptions", "-tagfocus=type=FormatException,TimeoutException")
        self.assertEqual((throws["Shop.Parser:Quantity (string)"][1], throws["Shop.Gateway:Send (int)"][1]), (2000, 40))
        waits = self.top("lock_wait", "-unit=ns")
        self.assertGreater(waits["Shop.Ledger:Post (int)"][1], 0.9 * flat_sum(waits))

    def test_samples_and_hostile_names_load(self):
        self.assertEqual(flat_sum(viewers.pprof(converted("sample-6.8", ".pb.gz"), "-sample_index=samples")), 481)
        file = converted(harness.crafted("hostile-names"), ".pb.gz")
        self.assertEqual(flat_sum(viewers.pprof(file, "-sample_index=calls")), 102)


class Speedscope(unittest.TestCase):
    def test_a_merged_profile_has_the_known_counts(self):
        table = viewers.speedscope(converted("calls-6.8", ".speedscope.json", "--metric=calls"))
        self.assertEqual(table["Demo.Calls:Fib (int)"], ("177", "177"))
        self.assertEqual(table["Demo.Calls:IsEven (int)"], ("11", "6"))

    def test_timelines_show_the_time_that_the_program_spent(self):
        # It waits 20 ms after each of three threads.
        tables = [viewers.speedscope(converted("calls-6.8", extension, *options))
                  for extension, *options in ((".speedscope.json", "--metric=time"), (".speedscope.json", "--timeline"),
                                              (".trace.json",))]
        for table in tables:
            self.assertRegex(table["System.Threading.Thread:Sleep (int)"][0], r"^6\d\.\d\dms$")
        # Only a merged profile can leave out the profiler's cost.
        merged, timeline, trace = (table["Demo.Calls:Main ()"] for table in tables)
        self.assertEqual(timeline, trace)
        self.assertTrue(0.95 < float(merged[0].removesuffix("ms")) / float(trace[0].removesuffix("ms")) < 1)

    def test_a_clipped_trace_keeps_callers_above_callees(self):
        file = converted(harness.crafted("long-call", 2), ".trace.json", "--from=500ms", "--to=1.75s")
        self.assertEqual(viewers.speedscope(file),
                         {"Demo:Main ()": ("1.25s", "0.00ns"), "Demo:Slow ()": ("1.25s", "1.25s")})


class FlameGraph(unittest.TestCase):
    def widths(self, log, *options):
        widths = collections.Counter()
        for name, width in viewers.flame_graph(converted(log, ".folded", *options)):
            widths[name] += width
        return widths

    def test_boxes_have_the_known_counts(self):
        widths = self.widths("calls-6.8", "--metric=calls", "--all-frames")
        self.assertEqual((widths["all"], widths["Demo.Calls:Leaf ()"], widths["Demo.Calls:Worker ()"]),
                         (harness.truth("calls-6.8")["calls"], 400, 303))

    def test_hostile_names_lose_no_line(self):
        self.assertEqual(self.widths(harness.crafted("hostile-names"), "--metric=calls")["all"], 102)


class CallgrindAnnotate(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.file = converted("service-6.8", ".callgrind")

    def test_the_functions_add_up_to_the_allocated_bytes(self):
        # With a summary line, it would believe that.
        bare = self.file.with_name("bare")
        bare.write_bytes(re.sub(rb"summary:.*\n", b"", self.file.read_bytes()))
        self.assertRegex(viewers.callgrind_annotate(bare),
                         rf"{SERVICE['allocated_bytes']} +{SERVICE['allocations']} +PROGRAM TOTALS \(calculated\)")

    def test_the_hot_spots_callers_have_equal_calls_and_unequal_time(self):
        report = viewers.callgrind_annotate(self.file, "--tree=caller", "--show=Time")
        callers = re.search(rf"((?:.+\n)+).*\* +\?\?\?:{re.escape(CHECKSUM)}", report)[1]
        (heavy, first), (light, second) = re.findall(r"(\d+) +< \?\?\?:(\S+) \(\) \(4000x\)", callers)
        self.assertEqual((first, second), ("Shop.Pricing:Quote", "Shop.Audit:Stamp"))
        self.assertTrue(0.80 <= int(heavy) / (int(heavy) + int(light)) <= 0.95)

    def test_recursion_is_counted_once(self):
        # Walk calls only itself.
        own, inclusive = (re.search(rf"(\d+) +\?\?\?:{re.escape(WALK)}",
                                    viewers.callgrind_annotate(self.file, "--show=Time", option))[1]
                          for option in ("--inclusive=no", "--inclusive=yes"))
        self.assertEqual(own, inclusive)

    def test_a_log_without_calls_keeps_inclusive_apart_from_own_cost(self):
        report = viewers.callgrind_annotate(converted("alloc-6.8", ".callgrind"), "--show=Objects")
        self.assertRegex(report, r"\b15000 +\?\?\?:Demo.Heap:MakeGarbage")
        self.assertNotRegex(report, r"\d{4} +\?\?\?:Demo.Heap:Main")


class DevTools(unittest.TestCase):
    def test_classes_have_their_counts_and_retained_sizes(self):
        heap = viewers.devtools(converted("full-6.8", ".heapsnapshot", "--heapshot=1"))
        shot = harness.truth("full-6.8")["heapshots"][0]
        self.assertEqual(heap["total"], shot["bytes"])
        self.assertEqual({name: [c["count"], c["self"]] for name, c in heap["classes"].items()}, shot["by_class"])
        self.assertEqual(heap["classes"]["Demo.Node"]["retained"], 1000 * 32)
        wide = heap["classes"]["Demo.Wide[]"]
        self.assertEqual(wide["retained"] - wide["self"], 300 * 16)

    def test_a_comparison_shows_only_what_came_and_went(self):
        changes = viewers.devtools(*(converted("full-6.8", ".heapsnapshot", f"--heapshot={n}") for n in (2, 3)))["changes"]
        self.assertEqual((changes["Demo.Leak"], changes["Demo.Node"]), ([100, 0], [0, 1000]))
        self.assertNotIn("Demo.Wide", changes)

    def test_leaks_finds_the_same_retained_sizes(self):
        # Up to the first shot, it lists every type; over all shots, those that grow.
        for log in ("service-6.8", "full-6.8", "full-4.8"):
            first_two = harness.run("info", "--json", harness.log(log)).json()["heapshots"][:2]
            for window in ((), (f"--to={sum(shot['time_ns'] for shot in first_two) // 2}ns",)):
                with self.subTest(log=log, window=window):
                    classes = viewers.devtools(converted(log, ".heapsnapshot", *window))["classes"]
                    rows = harness.run("leaks", "--json", "--limit=0", *window, harness.log(log)).json()["rows"]
                    ours = {row["type"]: row["type_retained_bytes"] for row in rows if not row["depth"]}
                    self.assertGreaterEqual(len(ours), len(classes) if window else 1)
                    self.assertEqual(ours, {name: classes[name]["retained"] for name in ours})


class Monolinker(unittest.TestCase):
    PRINTS = "7 12 ok 42 6\n"

    @classmethod
    def setUpClass(cls):
        cls.exe = harness.scratch() / "reflection.exe"
        viewers.mono("mcs", f"-out:{cls.exe}", viewers.HERE / "reflection.cs")

    def link(self, exe, recorded_with=None):
        folder, descriptor = harness.scratch(), []
        if recorded_with:
            viewers.mono("mono", f"--profile=log:{recorded_with},output={folder}/run.mlpd", exe)
            descriptor = ["-x", converted(folder / "run.mlpd", ".xml")]
        viewers.mono("monolinker", "-c", "skip", "-out", folder, *descriptor, "-a", exe)
        return folder / exe.name

    def test_the_program_breaks_without_a_descriptor(self):
        self.assertIn("TypeLoadException", viewers.mono("mono", self.link(self.exe), status=1).err)

    def test_a_descriptor_keeps_what_ran_and_no_more(self):
        self.assertEqual(viewers.mono("monodis", "--method", self.exe).out.count("Unused"), 2)
        for options in ("calls", "nodefaults"):
            with self.subTest(options):
                linked = self.link(self.exe, options)
                self.assertEqual(viewers.mono("mono", linked).out, self.PRINTS)
                methods = viewers.mono("monodis", "--method", linked).out
                self.assertIn("Twice", methods)
                self.assertNotIn("Unused", methods)

    def test_a_program_that_emits_an_assembly_links(self):
        exe = harness.scratch() / "emit.exe"
        viewers.mono("mcs", f"-out:{exe}", harness.TESTS / "workloads/emit.cs")
        self.assertEqual(viewers.mono("mono", self.link(exe, "calls")).out, viewers.mono("mono", exe).out)


class Genhtml(unittest.TestCase):
    def counts_shown(self, log):
        """By line. The committed log's source was in /srv/app."""
        info = converted(log, ".info")
        info.write_text(info.read_text().replace("SF:/srv/app/covered.cs", f"SF:{tracefile.SOURCE}"))
        viewers.quietly("genhtml", "-q", "-o", info.parent, info)
        [page] = info.parent.rglob("covered.cs.gcov.html")
        rows = re.findall(r'"lineNum"> *(\d+) </span><span class="line(?:No)?Cov"> *(\d+) :', page.read_text())
        return {int(line): int(count) for line, count in rows}

    def test_lines_that_ran_are_told_from_those_that_did_not(self):
        shown = self.counts_shown(harness.TESTS / "logs/cases/covered.mlpd.gz")
        for line, runs in tracefile.RUNS_BY_LINE.items():
            self.assertEqual(shown[line], min(runs, 1))

    def test_each_method_shows_its_calls(self):
        exe = harness.scratch() / "covered.exe"
        viewers.mono("csc", "-debug:portable", f"-out:{exe}", tracefile.SOURCE)
        viewers.mono("mono", f"--profile=log:calls,output={exe}.mlpd", exe)
        self.assertEqual(self.counts_shown(exe.with_suffix(".exe.mlpd")), tracefile.CALLS_BY_LINE)


if __name__ == "__main__":
    if not (viewers.INSTALLED / "installed-lock.json").exists():
        sys.exit(f"The viewers are not in {viewers.INSTALLED}: run {viewers.HERE / 'setup'} first.")
    unittest.main()
