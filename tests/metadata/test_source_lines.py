"""Methods' files and lines in the outputs, against a program's own StackTrace."""

import functools
import json
import os
import re
import shutil
import sys
import unittest

import harness
from asking import built, rows

sys.path.insert(0, str(harness.TESTS / "formats"))

import readers  # noqa: E402

ELSEWHERE = "Lines.Program:Elsewhere ()"


@functools.cache
def recording():
    """A log, and the (file, line) that each method printed."""
    exe = built("lines", "-debug:portable", compiler="csc")
    log = harness.scratch() / "lines.mlpd"
    printed = harness.execute("mono", "--debug", "-O=-inline", f"--profile=log:calls,alloc,output={log}", exe).out
    return log, {(file, int(line)) for _, file, line in rows(printed)}


def in_speedscope(*options):
    frames = readers.convert("speedscope", recording()[0], *options).json()["shared"]["frames"]
    return {frame["name"]: (frame["file"], frame["line"]) for frame in frames if "line" in frame}


def in_pprof(*options):
    return readers.pprof_sources(readers.convert("pprof", recording()[0], *options))


def in_callgrind(*options):
    """Each call must give its callee the file and line that the callee gives itself."""
    names, places, called, file, callee_file = {}, {}, [], None, None
    text = readers.lines(readers.convert("callgrind", recording()[0], *options))
    for line, following in zip(text, text[1:]):
        key, _, value = line.partition("=")
        if key == "fl":
            file = value
        elif key == "cfi":
            callee_file = value
        elif key in ("fn", "cfn"):
            number, _, name = value.partition(" ")
            name = names.setdefault(number, name)
            if key == "fn":
                places[name] = file, int(following.split()[0])
            else:
                called.append((name, (callee_file or file, int(following.split()[1]))))
                callee_file = None
    assert called and all(places[name] == place for name, place in called)
    return {name: place for name, place in places.items() if place != ("???", 0)}


def in_top(*options):
    table = harness.run("top", "--json", "--all", *options, recording()[0]).json()
    return {row["method"]: (row["file"], row["line"]) for row in table["rows"] if row["file"]}


def in_report(*options):
    page = readers.convert("html", recording()[0], *options).out
    data = json.loads(re.search(r'<script[^>]*application/json[^>]*>(.*?)</script>', page, re.S)[1])
    return {data["names"][method][0]: (data["names"][file][0], line) for method, file, line in data["sources"]}


@unittest.skipUnless(shutil.which("csc"), "only csc writes portable PDBs")
class SourceLines(unittest.TestCase):
    def check(self, read, shown=str):
        places, expected = read(), {(shown(file), line) for file, line in recording()[1]}
        self.assertGreater(len(expected), 15)
        self.assertLessEqual(expected, set(places.values()))
        self.assertRegex("%s:%d" % places[ELSEWHERE], r"template\.txt:70000$")
        self.assertEqual([name for name in places if re.match(r"\(wrapper|\[", name)], [])
        self.assertEqual(read("--no-assemblies"), {})

    def test_top(self):
        self.check(in_top)

    def test_the_terminal_has_a_column_for_methods_and_brackets_for_sites(self):
        self.assertRegex(harness.run("top", "--all", recording()[0]).out, r"Elsewhere.* template\.txt:70000\n")
        sites = harness.run("top", "--by=alloc", "--all", recording()[0]).out
        self.assertRegex(sites, r"at Program.Here \(lines\.cs:3[12]\)\n")

    def test_the_report_has_the_files_without_their_folders(self):
        self.check(in_report, os.path.basename)
        page = readers.convert("html", recording()[0]).out
        for folder in {os.path.dirname(file) for file, _ in recording()[1]} - {""}:
            self.assertNotIn(folder, page)

    def test_speedscope(self):
        self.check(in_speedscope)

    def test_pprof(self):
        self.check(in_pprof)

    def test_callgrind(self):
        self.check(in_callgrind)


if __name__ == "__main__":
    unittest.main()
