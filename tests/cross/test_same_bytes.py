"""A cross-built command gives the bytes that $NATIVE gives, in every format and analysis."""

import os
import shutil
import unittest

import harness

NATIVE = os.environ["NATIVE"]
WITH_LINES = harness.TESTS / "logs/cases/covered.mlpd.gz"
MEASURES = ("self", "time", "wait", "gc", "compile", "calls", "samples", "alloc", "exceptions", "locks")


class SameBytes(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.logs = [harness.log(name) for name in harness.all_logs()]
        cls.logs += [harness.crafted("everything"), harness.crafted("hostile-names"), WITH_LINES]

    def assertSame(self, log, *words, statuses=(0, 1, 3), before=None):
        """Each side runs in a folder of its own, so that the paths are the same on every system."""
        def outcome(tool):
            folder = harness.scratch()
            shutil.copy(log, folder / "log")
            if before:
                shutil.copy(before, folder / "before")
            result = harness.execute(tool, *words, "log", cwd=folder, status=statuses)
            files = {path.name: path.read_bytes() for path in folder.iterdir()}
            shutil.rmtree(folder)
            return {"status": result.status, "stdout": result.data, "stderr": result.err, **files}

        with self.subTest(log=log.name, command=" ".join(words)):
            native, cross = outcome(NATIVE), outcome(harness.TOOL)
            self.assertEqual([key for key in native | cross if native.get(key) != cross.get(key)], [],
                             f"\nnative: {native['stderr']}\ncross: {cross['stderr']}")

    def test_every_format_of_every_log(self):
        compared = set()
        for log in self.logs:
            verdicts = harness.execute(NATIVE, "info", "--json", log, status=(0, 3)).json()["formats"]
            formats = [name for name, verdict in verdicts.items()
                       if verdict["fills"] and (not verdict["also_needs"] or log == WITH_LINES)]
            compared.update(formats)
            outputs = [word for name in formats for word in ("-f", name, "-o", name)]
            self.assertSame(log, "convert", *outputs, statuses=(0, 3))
        self.assertEqual(compared, set(verdicts))

    def test_every_analysis_of_every_log(self):
        for log in self.logs:
            self.assertSame(log, "info", "--json")
            for command in ("top", "slowest", "leaks", "gc"):
                self.assertSame(log, command, "--json", "--all")

    def test_tables_and_options(self):
        log = harness.log("full-6.8")
        for words in (["info"], ["top"], ["top", "--tree"], ["slowest"], ["leaks"], ["gc"], ["dump"],
                      ["dump", "--json", "--order", "time"], ["top", "--json", "--mine", "--from", "1.5ms"],
                      ["convert", "-f", "speedscope", "--timeline", "-o", "out.gz"]):
            self.assertSame(log, *words, statuses=0)
        for measure in MEASURES:
            self.assertSame(log, "top", "--json", "--all", "--by", measure)
        self.assertSame(log, "diff", "--json", "--all", "before", statuses=0, before=harness.log("full-4.8"))


if __name__ == "__main__":
    unittest.main()
