"""`make bench`: our speed against mprof-report's, on three real logs."""

from pathlib import Path

import rig


def compare(job: str, log: Path, ours: rig.Command, rival: rig.Command, goal: float, size: int = 0) -> None:
    us, them, cat = rig.measure(ours, [*rival, str(log)], ["cat", str(log)])
    ratio = them.wall / us.wall
    rig.print_row(job, f"`{' '.join(rival)}`", f"{ratio:.2f}×", f"{goal}×" + ("" if ratio >= goal else " missed"),
                  f"{us.wall * 1000:.0f}", f"{us.cpu * 1000:.0f}", f"{(size or log.stat().st_size) / us.wall / 1e6:.0f}",
                  f"{us.peak_mb:.0f}", f"{them.wall * 1000:.0f}", f"{them.peak_mb:.0f}", f"{cat.wall * 1000:.0f}")


def compare_formats(log: Path) -> None:
    alone = ["offview", "pprof", "callgrind", "folded", "speedscope", "html"]
    results = rig.measure(*(rig.convert(log, name) for name in alone), rig.convert(log, *alone[:5]))
    rig.print_heading("Format, on the calls log", "Wall ms", "Times offview's", "Peak MB")
    for name, result in zip([f"`{name}`" for name in alone] + ["The first five at once"], results):
        rig.print_row(name, f"{result.wall * 1000:.0f}", f"{result.wall / results[0].wall:.2f}", f"{result.peak_mb:.0f}")


def compare_analyses(calls: Path, *others: Path) -> None:
    rig.print_heading("Analysis", "Wall ms", "Times `top`'s", "Goal", "Peak MB")
    for log in (calls, *others):
        names = ["gc", "slowest"] if log == calls else ["gc"]
        top, *results = rig.measure(rig.top(log), *([rig.TOOL, name, "--quiet", str(log)] for name in names))
        for name, result in zip(names, results):
            ratio = result.wall / top.wall
            rig.print_row(f"`{name}`, {log.stem}", f"{result.wall * 1000:.0f}", f"{ratio:.2f}",
                          "2" + ("" if ratio <= 2 else " missed"), f"{result.peak_mb:.0f}")


def main() -> None:
    rig.require("hyperfine", "/usr/bin/time", "mono", "mcs", "mprof-report")
    calls = rig.calls_log()
    allocations = rig.recorded("allocations", "alloc", rig.compiled("allocations"))
    heap = rig.recorded("heap", "alloc,heapshot,maxframes=8", rig.compiled("heap"))
    packed, frees = rig.gzipped(calls), rig.with_freed_methods(calls)
    print(", ".join(f"{log.stem}: {log.stat().st_size / 1e6:.0f} MB" for log in (calls, allocations, heap)))

    report, traces = ["mprof-report"], ["mprof-report", "--traces"]
    rig.print_heading("Job", "Against", "Ratio", "Goal", "Wall ms", "CPU ms", "MB/s", "Peak MB", "Its ms", "Its MB", "`cat` ms")
    compare("`info`, calls", calls, rig.info(calls), report, 4)
    compare("`info`, allocations", allocations, rig.info(allocations), report, 4)
    compare("`offview`, calls", calls, rig.convert(calls, "offview"), report, 3)
    compare("`offview --thread 1`, calls", calls, [*rig.convert(calls, "offview"), "--thread", "1"], report, 2.5)
    compare("`offview`, calls that free methods", frees, rig.convert(frees, "offview"), report, 2.5)
    compare("`top`, calls", calls, rig.top(calls), report, 2.5)
    compare("`clrprof`, calls", calls, rig.convert(calls, "clrprof"), report, 1.8)
    compare("`clrprof`, allocations", allocations, rig.convert(allocations, "clrprof"), traces, 1.5)
    compare("`clrprof`, heap", heap, rig.convert(heap, "clrprof"), traces, 1.5)
    compare("`offview`, calls, gzipped", packed, rig.convert(packed, "offview"), ["zcat"], 1, calls.stat().st_size)
    compare_formats(calls)
    compare_analyses(calls, allocations, heap)


if __name__ == "__main__":
    main()
