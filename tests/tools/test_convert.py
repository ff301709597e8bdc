"""Which outputs convert writes, and where."""

import gzip
import os
import shlex
import threading
import unittest
from pathlib import Path

import harness
from harness import log, run
from tooltest import WINDOWS, InFolder, posix_only

OFFVIEW_HEADER = b"Calls\tLevel\tFunction"


def converted(name, *args):
    return run("convert", "-f", name, "-o", "-", *args, log("calls-6.8")).data


class Outputs(InFolder):
    def test_default_output_is_a_clrprofiler_log_beside_the_input(self):
        for name, expected in [("app.mlpd", "app.log"), ("b.mlpd.gz", "b.log"), ("C.MLPD", "C.log"),
                               ("d.log", "d.log.log"), ("v1.2", "v1.2.log")]:
            with self.subTest(name):
                result = run("convert", self.place(name), cwd="/")
                self.assertIn(expected, result.err)
                self.assertEqual(result.out, "")
                self.assertEqual(Path(expected).read_bytes(), converted("clrprof"))
        harness.clrlog_summary(Path("app.log"))

    def test_default_output_never_replaces_a_file(self):
        self.place("app.log", b"the program's own")
        self.assertOneMessage(run("convert", self.place(), status=1), "app.log", "-o")
        self.assertEqual(Path("app.log").read_bytes(), b"the program's own")

    def test_named_output_replaces_a_file(self):
        self.place("old.offview", b"old")
        run("convert", "-o", "old.offview", self.place())
        self.assertEqual(Path("old.offview").read_bytes(), converted("offview"))

    def test_format_applies_to_the_next_output_only(self):
        run("convert", "-f", "folded", "-o", "a.offview", "-o", "b.offview", "-oc.txt", self.place())
        self.assertEqual(Path("a.offview").read_bytes(), converted("folded"))
        self.assertTrue(Path("b.offview").read_bytes().startswith(OFFVIEW_HEADER))
        self.assertEqual(Path("c.txt").read_bytes(), converted("clrprof"))

    def test_formats_without_outputs_get_default_names(self):
        run("convert", self.place(), "-f", "offview", "--format=speedscope")
        self.assertFiles("app.mlpd", "app.offview", "app.speedscope.json")

    def test_format_after_its_output_is_refused(self):
        result = run("convert", "-o", "tree.txt", "-f", "offview", self.place(), status=2)
        self.assertOneMessage(result, "-f offview -o tree.txt")
        self.assertFiles("app.mlpd")

    def test_trailing_gz_compresses(self):
        run("convert", "-o", "a.offview.gz", "-o", "b.pb", "-f", "pprof", "-o", "c.out", self.place())
        self.assertEqual(gzip.decompress(Path("a.offview.gz").read_bytes()), converted("offview"))
        self.assertEqual(gzip.decompress(Path("c.out").read_bytes()), Path("b.pb").read_bytes())

    def test_standard_input_goes_to_standard_output(self):
        result = run("convert", "-f", "offview", "-", input=log("calls-6.8").read_bytes())
        self.assertEqual(result.data, converted("offview"))
        self.assertFiles()

    def test_no_log_or_program_is_replaced(self):
        self.place()
        plain = harness.log_bytes("calls-4.8")
        assembly = b"MZ".ljust(60, b"\0") + b"\x80".ljust(68, b"\0") + b"PE\0\0"
        logs = [plain, plain[:9], gzip.compress(plain), gzip.compress(plain)[:500],
                gzip.compress(gzip.compress(plain)), harness.log("killed-zip-6.8").read_bytes()]
        cases = [(data, "a Mono log") for data in logs] + [(assembly, "an assembly"), (b"\x7fELF\2", "a program")]
        os.symlink("kept", "link")
        for data, kind in cases:
            for name in ["kept", "link"]:
                kept = self.place("kept", data)
                result = run("convert", "-o", "a.offview", "-f", "html", "-o", name, "app.mlpd", status=1)
                self.assertOneMessage(result, f"{name} is {kind}")
                self.assertEqual(kept.read_bytes(), data)
                self.assertFiles("app.mlpd", "kept", "link")

    def test_earlier_output_that_only_starts_like_a_program_is_replaced(self):
        for data in [b"MZ.Game:Main () 7\n" * 900, gzip.compress(b"text"), b"\x1f\x8b", b""]:
            old = self.place("old", data)
            run("convert", "-f", "offview", "-o", old, self.place())
            self.assertTrue(old.read_bytes().startswith(b"Calls"))

    @posix_only
    def test_dangling_link_is_followed(self):
        os.mkdir("sub")
        os.symlink("sub/next", "app.offview")
        os.symlink("end", "sub/next")
        for output in [[], ["-o", "app.offview"]]:
            run("convert", "-f", "offview", *output, self.place())
            self.assertEqual([os.readlink("app.offview"), os.readlink("sub/next")], ["sub/next", "end"])
            self.assertTrue(Path("sub/end").read_bytes().startswith(b"Calls"))
            os.remove("sub/end")

    @posix_only
    def test_input_is_never_replaced(self):
        path = self.place()
        os.link(path, "hard")
        os.symlink("app.mlpd", "soft")
        for output in ["app.mlpd", "./app.mlpd", path, "hard", "soft"]:
            self.assertOneMessage(run("convert", "-o", output, "app.mlpd", status=2), "log itself")
        with open(path, "rb") as stream:
            run("convert", "-o", "app.mlpd", "-", stdin=stream, status=2)
        with open(path, "ab") as stream:
            run("convert", "-o", "-", "app.mlpd", stdout=stream, status=2)
        self.assertEqual(path.read_bytes(), harness.log_bytes("calls-6.8"))

    @posix_only
    def test_two_outputs_cannot_share_a_path(self):
        os.symlink(".", "here")
        os.symlink("out", "dangling")
        for first, second in [("out", "./out"), ("out", "here/out"), ("out", "dangling"), ("-", "-"),
                              ("-", "/dev/stdout")]:
            result = run("convert", "-o", first, "-o", second, log("calls-6.8"), status=2)
            self.assertOneMessage(result, "two outputs")
        self.assertFiles("here", "dangling")

    def test_devices_and_fifos_are_written_in_place(self):
        os.mkfifo("fifo")
        received = []
        reader = threading.Thread(target=lambda: received.append(Path("fifo").read_bytes()), daemon=True)
        reader.start()
        run("convert", "-o", "/dev/null", "-o", "/dev/null", "-f", "offview", "-o", "fifo", log("calls-6.8"))
        reader.join()
        self.assertEqual(received, [converted("offview")])
        self.assertTrue(Path("fifo").is_fifo())

    def test_extension_reaches_the_format(self):
        run("convert", "-o", "all.log", "-o", "last.gcheap", log("heapshot-6.8"))
        self.assertLess(Path("last.gcheap").stat().st_size, Path("all.log").stat().st_size)

    def test_format_option_goes_to_each_format_that_declares_it(self):
        run("convert", "--metric", "calls", "-o", "a.folded", "-o", "a.speedscope.json", "-o", "a.offview",
            log("calls-6.8"))
        for name, path in [("folded", "a.folded"), ("speedscope", "a.speedscope.json")]:
            self.assertEqual(Path(path).read_bytes(), converted(name, "--metric=calls"))
            self.assertNotEqual(Path(path).read_bytes(), converted(name))

    def test_format_option_that_no_output_takes_is_refused(self):
        self.assertOneMessage(run("convert", "--timeline", self.place(), status=2), "--timeline", "speedscope")

    def test_filters_and_all_frames_reach_the_library(self):
        whole = converted("folded", "--metric=calls")
        self.assertNotIn(b"runtime-invoke", whole)
        self.assertIn(b"runtime-invoke", converted("folded", "--all-frames"))
        for words in [("--thread", 1), ("--from", "20ms"), ("--to", "20ms"), ("--include", "Demo.*"),
                      ("--exclude", "Demo.*"), ("--max-depth", 1)]:
            self.assertLess(len(converted("folded", "--metric=calls", *words)), len(whole), words)

    def test_values_can_be_typed_in_several_ways(self):
        expected = converted("offview", "--to", "20ms")
        for typed in ["0.02s", "20 ms", " 20MS ", ".02s", "20000us", "20000µs"]:
            self.assertEqual(converted("offview", "--to", typed, "--max-memory=1GiB"), expected)

    def test_strict_names_the_lost_bytes_and_not_the_names_that_went_with_them(self):
        whole = harness.log_bytes("calls-6.8")
        self.place(data=whole[:30000] + whole[30100:])
        self.assertOneMessage(run("convert", "--strict", "app.mlpd", status=1), "bytes are missing")

    def test_extension_of_no_format_gets_a_warning(self):
        self.place()
        self.assertIn("chart.svg, so it is written as clrprof", run("convert", "-o", "chart.svg", "app.mlpd").err)
        for args in ["-o", "./plain"], ["-o", "plain.gz"], ["-o", "a.log"], ["-f", "clrprof", "-o", "a.txt"]:
            self.assertNotIn("extension", run("convert", *args, "app.mlpd").err)

    def test_log_with_nothing_for_the_format_names_what_to_record(self):
        self.assertOneMessage(run("convert", "-o", "a.heapsnapshot", self.place(), status=1), "heapshot")
        self.assertFiles("app.mlpd")

    def test_repairs_are_mentioned_once_and_not_when_quiet(self):
        words = ["convert", "-o", "a.offview", "-o", "a.folded", log("exit-6.8")]
        self.assertEqual(run(*words).err.count("repaired the stacks"), 1)
        self.assertEqual(run(*words, "--quiet").err, "")

    def test_mono_can_pipe_its_log_straight_in(self):
        command = f"|{shlex.quote(harness.TOOL)} convert -o live.offview -"
        harness.execute("mono", f"--profile=log:calls,output={command}", harness.program("service"), 1)
        rows = [line.split("\t") for line in Path("live.offview").read_text().splitlines()]
        self.assertEqual(sum(int(row[0]) for row in rows if "Shop.Pricing:Checksum (int)" in row), 2000)


class FilesAsPeoplePassThemOn(InFolder):
    def test_each_gives_the_same_output(self):
        data = harness.log_bytes("calls-6.8")
        members = gzip.compress(data[:5000]) + gzip.compress(data[5000:])
        for name, content in [("renamed.txt", data), ("plain.mlpd.gz", data), ("zipped.mlpd", gzip.compress(data)),
                              ("members.gz", members), ("my log (1).mlpd", data), ("Größe 計算.mlpd", data),
                              ("é.mlpd" if WINDOWS else os.fsdecode(b"latin\xe9.mlpd"), data), ("-dash.mlpd", data)]:
            for locale in ["C", "C.UTF-8"]:
                with self.subTest(name=ascii(name), locale=locale):
                    self.place(name, content)
                    run("convert", "-o", name + ".offview", "--", name, env=os.environ | {"LC_ALL": locale})
                    self.assertEqual(Path(name + ".offview").read_bytes(), converted("offview"))

    def test_message_spells_a_non_ascii_name_in_the_c_locale(self):
        result = run("info", "Größe.mlpd", env=os.environ | {"LC_ALL": "C"}, status=1)
        self.assertOneMessage(result, "Größe.mlpd")


if __name__ == "__main__":
    unittest.main()
