"""Runs programs with and without the profiler, and prints true and reported shares side by side.

Usage: accuracy.py [PROGRAM]... MONOS in the environment lists the Monos to try. It fails unless top's first
row is right everywhere, and each share of 10 % or more is within 10 points.
"""

import json
import os
import re
import statistics
import subprocess
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

BUILD = Path(os.environ["builddir"])
FOLDER = BUILD / "accuracy"
TOOL = BUILD / "tools/mlpd2clrprof"
EXE, LOG = FOLDER / "programs.exe", FOLDER / "run.mlpd"
LARGE_SHARE, TOLERANCE = 0.1, 0.1
RUNS = 7  # of which the mean counts: a shared machine has two speeds, and a median jumps between them

Shares = dict[str, float]


@dataclass
class Answer:
    shares: Shares  # of each part, in all that the tool ranks
    first_part: str  # that the first row is mostly in

    def is_right(self, truth: Shares) -> bool:
        return self.first_part == largest(truth) and all(
            abs(self.shares[part] - share) <= TOLERANCE
            for part, share in truth.items() if max(share, self.shares[part]) >= LARGE_SHARE)


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True, cwd=FOLDER).stdout


def largest(shares: Shares) -> str:
    return max(shares, key=shares.__getitem__)


def true_shares(mono: str, program: str) -> Shares:
    lines = map(str.split, run(mono, EXE, program, "100", "truth").splitlines())
    times = {part: int(time) for part, time in lines}
    return {part: time / sum(times.values()) for part, time in times.items()}


def our_answer(program: str, parts: list[str]) -> tuple[Answer, dict[str, Counter[str]]]:
    """Also gives each method's cost by part, which places mprof-report's first row too."""
    by_part: Counter[str] = Counter()
    by_method: dict[str, Counter[str]] = {}
    for line in run(TOOL, "convert", "-f", "folded", "-o", "-", LOG).splitlines():
        stack, cost = line.rsplit(" ", 1)
        part = next((part for part in parts if f"Programs.{program}:{part} (" in stack), "other")
        by_part[part] += int(cost)
        by_method.setdefault(stack.split(";")[-1], Counter())[part] += int(cost)
    first = json.loads(run(TOOL, "top", "--json", LOG))["rows"][0]["method"]
    shares = {part: by_part[part] / by_part.total() for part in parts}
    return Answer(shares, part_of(first, by_method)), by_method


def part_of(method: str, by_method: dict[str, Counter[str]]) -> str:
    return by_method[method].most_common(1)[0][0] if method in by_method else "other"


def report_answer(program: str, parts: list[str], by_method: dict[str, Counter[str]]) -> Answer:
    text = run("mprof-report", "--reports=call", "--method-sort=self", "--verbose", LOG)
    rows = [(int(total), int(own), name) for total, own, name in re.findall(r"^ *(\d+) +(\d+) +\d+ (.*)$", text, re.M)]
    whole = sum(own for _, own, _ in rows)
    shares = {part: sum(total for total, _, name in rows if name.startswith(f"Programs.{program}:{part} (")) / whole
              for part in parts}
    return Answer(shares, part_of(rows[0][2], by_method))


def answers_from_calls(mono: str, program: str, parts: list[str]) -> tuple[Answer, Answer]:
    run(TOOL, "record", "--mono", mono, "-o", LOG, "--", EXE, program)
    ours, by_method = our_answer(program, parts)
    return ours, report_answer(program, parts, by_method)


def mean_shares(runs: Sequence[Shares]) -> Shares:
    return {part: statistics.mean(shares[part] for shares in runs) for part in runs[0]}


def combine(answers: Sequence[Answer], truth: Shares) -> Answer:
    """One wrong first row makes it wrong."""
    firsts = [answer.first_part for answer in answers]
    return Answer(mean_shares([answer.shares for answer in answers]),
                  next((part for part in firsts if part != largest(truth)), firsts[0]))


def try_program(mono: str, program: str) -> bool:
    names = list(true_shares(mono, program))
    # In turns, so that a change in the machine's speed hits both alike.
    unprofiled, recordings = zip(*((true_shares(mono, program), answers_from_calls(mono, program, names))
                                   for _ in range(RUNS)))
    truth = mean_shares(unprofiled)
    parts = sorted(truth, key=truth.__getitem__, reverse=True)
    calls, theirs = (combine(answers, truth) for answers in zip(*recordings))
    run(TOOL, "record", "--mono", mono, "--for", "cpu", "--options", "sample=1000", "-o", LOG, "--", EXE, program)
    samples, _ = our_answer(program, parts)
    LOG.unlink()

    def cell(answer: Answer) -> str:
        verdict = "" if answer.is_right(truth) else " WRONG"
        return " ".join(f"{answer.shares[part]:4.0%}" for part in parts) + f" {answer.first_part}{verdict}"

    true = " ".join(f"{part} {truth[part]:.0%}" for part in parts)
    print(f"{program:17}{true:28}{cell(calls):26}{cell(samples):26}{cell(theirs)}", flush=True)
    return calls.is_right(truth)


def main() -> None:
    FOLDER.mkdir(exist_ok=True)
    run("mcs", "-optimize+", f"-out:{EXE}", *sorted(Path(__file__).resolve().parent.glob("*.cs")))
    wrong = []
    for mono in os.environ.get("MONOS", "mono").split():
        print(f"\n{run(mono, '--version').splitlines()[0]}\nEach tool's shares, then the part that its first row is in.")
        print(f"{'Program':17}{'True':28}{'top, of calls':26}{'top, of samples':26}mprof-report, of calls")
        wrong += [program for program in sys.argv[1:] or run(mono, EXE).split() if not try_program(mono, program)]
    if wrong:
        sys.exit(f"top is wrong about the calls of {', '.join(wrong)}")


if __name__ == "__main__":
    main()
