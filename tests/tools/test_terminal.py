"""What differs on a terminal."""

import os
import re
import threading
import time
import unicodedata
import unittest

import harness
from harness import log, run
from tooltest import on_terminal


def width(line):
    """Python calls unassigned characters wide."""
    return len(line) + sum(unicodedata.east_asian_width(c) in "WF" and unicodedata.category(c) != "Cn" for c in line)


def plain(*args, **keywords):
    return on_terminal(*args, "--quiet", NO_COLOR="1", **keywords)


class Terminal(unittest.TestCase):
    def test_tables_fit(self):
        full = log("full-6.8")
        commands = [["top", "--all", log("calls-6.8")], ["top", "--tree", full], ["top", "--by", "alloc", full],
                    ["leaks", full], ["diff", log("calls-4.8"), full], ["info", harness.crafted("hostile-names")],
                    ["top", "--all", harness.crafted("hostile-names")]]
        for columns in [50, 80, 120]:
            for command in commands:
                with self.subTest(columns=columns, command=command):
                    self.assertLessEqual(max(map(width, plain(*command, columns=columns).splitlines())), columns)

    def test_default_answers_fit_one_screen(self):
        for command in [["top"], ["top", "--by", "alloc"], ["top", "--by", "exceptions"]]:
            self.assertLess(len(plain(*command, log("service-6.8")).splitlines()), 24, command)

    def test_shortened_names_keep_the_methods_own(self):
        lines = plain("top", "--all", log("calls-6.8"), columns=80).splitlines()[2:]
        rows = run("top", "--all", "--json", log("calls-6.8")).json()["rows"]
        self.assertGreater(max(len(row["name"]) for row in rows), 80)
        for line, row in zip(lines, rows):
            if member := re.search(r":([A-Z]\w*)[ <]", row["name"]):
                self.assertIn(member[1][-12:], line)

    def test_rows_read_differently_at_any_width(self):
        for columns in [40, 80]:
            count = len(run("top", "--all", "--json", log("calls-6.8")).json()["rows"])
            lines = plain("top", "--all", log("calls-6.8"), columns=columns).splitlines()[1:]
            start = lines[0].index("Name")
            self.assertEqual(len({line[start:] for line in lines[1:count + 1]}), count)

    def test_the_ranked_column_is_the_last_to_go(self):
        for by, title in [("self", "Self"), ("time", "Total"), ("calls", "Calls")]:
            self.assertRegex(plain("top", "--by", by, log("calls-6.8"), columns=36), rf"(?m)^ *{title}  Name$")

    def test_pipe_gets_whole_names_and_no_colour(self):
        text = run("top", "--all", log("calls-6.8")).out
        self.assertNotIn("\x1b", text)
        self.assertNotIn("..", text)
        self.assertIn(" Outer.Inner.Run\n", text)

    def test_colour_can_be_refused(self):
        command = ["top", "--quiet", log("calls-6.8")]
        self.assertIn("\x1b[1m", on_terminal(*command))
        self.assertNotIn("\x1b", on_terminal(*command, NO_COLOR="1"))
        self.assertNotIn("\x1b", on_terminal(*command, TERM="dumb"))

    def convert_slowly(self, show, *args):
        """A reader that dawdles makes the run a long one on any machine."""
        fifo = harness.scratch() / "slow"
        os.mkfifo(fifo)

        def dawdle():
            with open(fifo, "rb") as stream:
                stream.read(1_000_000)
                time.sleep(0.6)
                stream.read()

        threading.Thread(target=dawdle, daemon=True).start()
        return show("convert", "-o", fifo, *args, log("service-6.8"))

    def test_long_run_has_a_progress_bar_only_on_a_terminal(self):
        shown = self.convert_slowly(on_terminal)
        self.assertRegex(shown, r"\r *\d+%  \d+:\d\d left  \[#+-*\]")
        self.assertIn("\r\x1b[K", shown.rpartition(" left ")[2])
        self.assertEqual(self.convert_slowly(on_terminal, "--quiet"), "")
        self.assertNotIn("%", self.convert_slowly(run).err)

    def test_terminal_is_neither_a_log_nor_a_place_for_binary_output(self):
        self.assertIn("standard input is a terminal", on_terminal("info", "-"))
        self.assertIn("not text", on_terminal("convert", "-f", "pprof", "-o", "-", log("calls-6.8")))


if __name__ == "__main__":
    unittest.main()
