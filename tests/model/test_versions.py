"""Real logs, written again in every data version, keep their figures.

No runtime that writes versions 4 to 12, 14 or 15 is at hand. So Mono's own reader checks the
test writer, and the test writer checks ours.
"""

import functools
import re
import unittest

import harness
from figures import rewritten, totals

VERSIONS = range(4, 18)
LOGS = ("calls-6.8", "calls-arm", "alloc-6.8", "heapshot-4.8", "heapshot-6.8", "sample-6.8", "locks-6.8")
FOLDER = harness.scratch()


@functools.cache
def in_version(name, version):
    path = FOLDER / f"{name}-{version}.mlpd"
    path.write_bytes(rewritten(name, "version", version))
    return path


def mprof_report_totals(path):
    text = harness.execute("mprof-report", "--reports=call,alloc,gc,exception,heapshot,stats", path).out

    def number(pattern):
        match = re.search(pattern, text)
        return int(match[1]) if match else 0

    shots = re.findall(r"Heap shot \d+ at .* size: (\d+), object count: (\d+)", text)
    return {
        "calls": number(r"Total calls: (\d+)"),
        "allocations": number(r"Total memory allocated: \d+ bytes in (\d+) objects"),
        "allocated_bytes": number(r"Total memory allocated: (\d+) bytes"),
        "moves": number(r"Object moves: (\d+)"),
        "samples": number(r"TYPE_SAMPLE_HIT\s+count\s+(\d+)"),
        "exceptions_thrown": number(r"Throws: (\d+)"),
        "heapshots": [(int(objects), int(size)) for size, objects in shots],
    }


def top(log, by):
    """The new copy defines all names first, which hides when they were compiled."""
    return harness.run("top", "--json", "--raw-time", "--by", by, "--limit", 100000, log).json()["rows"]


class Versions(unittest.TestCase):
    def test_both_readers_give_the_totals_of_the_original(self):
        for name in LOGS:
            expected = totals(harness.truth(name))
            for version in VERSIONS:
                with self.subTest(name, version=version):
                    log = in_version(name, version)
                    info = harness.run("info", "--json", "--strict", log).json()
                    self.assertEqual(info["data_version"], version)
                    self.assertEqual(totals(info), expected)
                    self.assertEqual(mprof_report_totals(log), expected)

    def test_costs_stay_with_their_methods_and_types(self):
        for name, by in (("calls-6.8", "time"), ("alloc-6.8", "alloc"), ("locks-6.8", "locks")):
            expected = top(harness.log(name), by)
            self.assertTrue(expected)
            for version in VERSIONS:
                with self.subTest(name, version=version):
                    self.assertEqual(top(in_version(name, version), by), expected)

    def test_every_format_converts_every_version(self):
        formats = ("log", "offview", "offtree", "xml", "pb.gz", "speedscope.json", "folded", "callgrind",
                   "trace.json", "heapsnapshot", "html")
        for version in VERSIONS:
            with self.subTest(version=version):
                outputs = [FOLDER / f"everything-{version}.{extension}" for extension in formats]
                harness.run("convert", *(f"--output={path}" for path in outputs), "--all-frames",
                            harness.crafted("everything", version))
                self.assertNotIn(0, [path.stat().st_size for path in outputs])
                viewer = harness.clrlog_summary(outputs[0])
                self.assertEqual((viewer["calls"], viewer["allocations"]), (13, 7))
                self.assertEqual([dump["reachable_objects"] for dump in viewer["heap_dumps"]], [2, 4, 6])


if __name__ == "__main__":
    unittest.main()
