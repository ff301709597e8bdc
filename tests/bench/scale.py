"""`make bench-scale`: how time and memory grow. It needs 6 GB of disk."""

import re
import subprocess
from pathlib import Path

import rig

FIB_CALLS_IN_A_ROUND = 177


def loop_log(rounds: int) -> Path:
    return rig.recorded(f"loop-{rounds}", "calls,alloc", "-O=-aot", rig.compiled("loop"), str(rounds))


def crafted(name: str, size: int) -> Path:
    log = rig.FOLDER / f"{name}-{size}.mlpd"
    with open(log, "wb") as stream:
        subprocess.run([rig.BUILD / "tests/support/make_log", name, str(size)], stdout=stream, check=True)
    return log


def compare_sizes(label: str, small: Path, large: Path) -> None:
    for job in "info", "offview", "clrprof":
        short, long = rig.measure(*(rig.info(log) if job == "info" else rig.convert(log, job) for log in (small, large)), rounds=5)
        rig.print_row(label, f"`{job}`", f"{short.wall * 1000:.0f} → {long.wall * 1000:.0f}", f"{long.wall / short.wall:.1f}×",
                      f"{short.peak_mb:.0f} → {long.peak_mb:.0f}", f"{long.peak_mb / short.peak_mb:.2f}×")


def check_huge_log() -> None:
    rounds = 3_000_000
    log = loop_log(rounds)
    tree = subprocess.run([rig.TOOL, "convert", "-f", "offview", "-o", "-", log], env=rig.ENVIRONMENT,
                          capture_output=True, text=True, check=True).stdout
    calls = sum(map(int, re.findall(r"^(\d+)\t\d+\tBench.Loop:Fib ", tree, re.M)))
    if log.stat().st_size <= 4 << 30 or calls != rounds * FIB_CALLS_IN_A_ROUND:
        raise SystemExit(f"{log}: {log.stat().st_size} bytes gave {calls} calls of Fib")
    with subprocess.Popen([rig.TOOL, "convert", "--quiet", "-o", "-", log], env=rig.ENVIRONMENT, stdout=subprocess.PIPE) as tool:
        lines = int(subprocess.run(["grep", "-c", "^c "], stdin=tool.stdout, capture_output=True, check=True).stdout)
    if tool.returncode or f"Total Function Calls = {lines}\n" not in tree.replace("\r", ""):
        raise SystemExit(f"{log}: clrprof has {lines} calls, which the call tree does not")
    offview, clrprof = rig.measure(rig.convert(log, "offview"), rig.convert(log, "clrprof"), rounds=1)
    print(f"\nA log of {log.stat().st_size / 2**30:.2f} GiB gives all {calls:,} calls of Fib: `offview` in {offview.wall:.1f} s "
          f"and {offview.peak_mb:.0f} MB, `clrprof` in {clrprof.wall:.1f} s and {clrprof.peak_mb:.0f} MB.")


def measure_large_heap() -> None:
    log = rig.recorded("heap-5m", "alloc,heapshot,maxframes=4", rig.compiled("heap"), "5000000", "1")
    clrprof, leaks = rig.measure(rig.convert(log, "clrprof"), [rig.TOOL, "leaks", "--quiet", str(log)], rounds=1)
    print(f"\nA heap of 5 million objects and as many references: `clrprof` in {clrprof.wall:.1f} s and "
          f"{clrprof.peak_mb:.0f} MB, `leaks` in {leaks.wall:.1f} s and {leaks.peak_mb:.0f} MB.")


def main() -> None:
    rig.require("hyperfine", "/usr/bin/time", "mono", "mcs")
    rig.print_heading("Ten times", "Job", "Wall ms", "Growth", "Peak MB", "Growth")
    compare_sizes("the length", loop_log(50_000), loop_log(500_000))
    for label, name, size in ("the threads", "threads", 10_000), ("the call paths", "paths", 1_000_000), ("the callees", "methods", 100_000):
        compare_sizes(f"{label}, to {size:,}", crafted(name, size // 10), crafted(name, size))
    calls = rig.calls_log()
    print(f"\nFrom a pipe, the calls log takes {rig.peak_mb(rig.info(Path('-')), calls):.0f} MB in `info` and "
          f"{rig.peak_mb(rig.convert('-', 'offview'), calls):.0f} MB in `offview`.")
    measure_large_heap()
    check_huge_log()


if __name__ == "__main__":
    main()
