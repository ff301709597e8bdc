"""What covered.cs says of itself, and a reader of lcov's tracefiles."""

import re
import unittest
from pathlib import Path

import harness

SOURCE = harness.TESTS / "workloads/covered.cs"


def _marked(suffix: str) -> dict[int, int]:
    lines = enumerate(SOURCE.read_text().splitlines(), 1)
    return {number: int(found[1]) for number, line in lines if (found := re.search(rf"// (\d+){suffix}$", line))}


RUNS_BY_LINE, CALLS_BY_LINE = _marked(""), _marked(" calls")


def read(tracefile: str) -> tuple[dict[int, int], dict[str, tuple[int, int]]]:
    """Of a file with one record: the hits by line, and each function's line and hits by name."""
    [source] = re.findall(r"^SF:(.*)$", tracefile, re.M)
    assert source.endswith("/covered.cs"), source
    lines = {int(line): int(hits) for line, hits in re.findall(r"^DA:(\d+),(\d+)$", tracefile, re.M)}
    hits = {name: int(n) for n, name in re.findall(r"^FNDA:(\d+),([^,\n]*)$", tracefile, re.M)}
    functions = {name: (int(line), hits[name]) for line, name in re.findall(r"^FN:(\d+),([^,\n]*)$", tracefile, re.M)}
    return lines, functions


def check_lines(test: unittest.TestCase, log: Path | str) -> None:
    """Mono logs only whether a line ran."""
    result = harness.run("convert", "-f", "lcov", "-o", "-", log)
    lines, functions = read(result.out)
    test.assertEqual({line: lines[line] for line in RUNS_BY_LINE}, {line: min(n, 1) for line, n in RUNS_BY_LINE.items()})
    test.assertEqual(functions["Covered:Clamp (int;int)"], (5, 1))
    test.assertIn("1 of 4 methods are missing", result.err)
