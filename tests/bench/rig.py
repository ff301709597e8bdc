"""Records the benchmarks' logs, and measures commands on them."""

import gzip
import json
import os
import shlex
import shutil
import statistics
import struct
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
BUILD = Path(os.environ["builddir"])
FOLDER = BUILD / "bench"
# Not libtool's wrapper script, whose own start-up would be timed too.
TOOL = str(BUILD / "tools/.libs/mlpd2clrprof")
ENVIRONMENT = {**os.environ, "LD_LIBRARY_PATH": str(BUILD / ".libs")}

Command = list[str]


@dataclass
class Measured:
    wall: float
    cpu: float
    peak_mb: float


def require(*programs: str) -> None:
    if missing := [name for name in programs if not shutil.which(name)]:
        sys.exit(f"The benchmark needs {', '.join(missing)}. On Debian: apt-get install hyperfine time "
                 "mono-devel mono-utils libmono-profiler")
    FOLDER.mkdir(exist_ok=True)


def compiled(name: str) -> str:
    exe = FOLDER / f"{name}.exe"
    subprocess.run(["mcs", "-optimize+", f"-out:{exe}", HERE / f"{name}.cs"], check=True)
    return str(exe)


def recorded(name: str, options: str, *arguments: str) -> Path:
    """Keeps a log that is already there, since recording takes far longer than reading."""
    log = FOLDER / f"{name}.mlpd"
    if not log.exists():
        print(f"Recording {log.name}", file=sys.stderr)
        subprocess.run(["mono", f"--profile=log:{options},output=recording", *arguments], cwd=FOLDER, check=True)
        (FOLDER / "recording").rename(log)
    return log


def calls_log() -> Path:
    compiler = Path(shutil.which("mono") or "").resolve().parents[1] / "lib/mono/4.5/mcs.exe"
    source = HERE.parent / "workloads/service.cs"
    return recorded("calls", "calls,alloc", "-O=-aot", str(compiler), "-out:service.exe", str(source))


def gzipped(log: Path) -> Path:
    packed = log.with_name(log.name + ".gz")
    if not packed.exists():
        packed.write_bytes(gzip.compress(log.read_bytes(), 6))
    return packed


def with_freed_methods(log: Path) -> Path:
    """Gives a method that is in use another name every 8 MB. Mono 4.8 and later never do."""
    changed = log.with_name("frees.mlpd")
    if not changed.exists():
        data = log.read_bytes()
        at = data.index(b"\x01LPM")
        parts, due = [data[:at]], 4 << 20
        while at < len(data):
            magic, length, time, _, _, _, method = struct.unpack_from("<4sIQQQQQ", data, at)
            if at >= due and length > 60000:
                jit = b"\x43\0\0\0\0Reloaded:Method%d ()\0" % at
                parts.append(struct.pack("<4sIQQQQQ", magic, len(jit), time, 0, 0, 1, method) + jit)
                due += 8 << 20
            parts.append(data[at:at + 48 + length])
            at += 48 + length
        changed.write_bytes(b"".join(parts))
    return changed


def top(log: Path) -> Command:
    return [TOOL, "top", "--quiet", str(log)]


def info(log: Path) -> Command:
    return [TOOL, "info", "--quiet", str(log)]


def convert(log: Path | str, *formats: str) -> Command:
    return [TOOL, "convert", "--quiet", *(word for name in formats for word in ("-f", name, "-o", "/dev/null")), str(log)]


def peak_mb(command: Command, piped: Path | None = None) -> float:
    line = shlex.join(["/usr/bin/time", "-f", "%M", *command])
    done = subprocess.run(f"cat {shlex.quote(str(piped))} | {line}" if piped else line, shell=True, check=True,
                          env=ENVIRONMENT, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    return int(done.stderr.split()[-1]) * 1024 / 1e6


def measure(*commands: Command, rounds: int = 11) -> list[Measured]:
    """Medians of runs in turns, so that a change in the machine's speed hits all commands alike."""
    peaks = [peak_mb(command) for command in commands]  # which also warms the cache
    export = FOLDER / "hyperfine.json"
    runs = []
    for _ in range(rounds):
        subprocess.run(["hyperfine", "--shell=none", "--style=none", "--runs=1", f"--export-json={export}",
                        *map(shlex.join, commands)], check=True, env=ENVIRONMENT)
        runs.append(json.loads(export.read_text())["results"])
    return [Measured(statistics.median(run[i]["mean"] for run in runs),
                     statistics.median(run[i]["user"] + run[i]["system"] for run in runs), peak)
            for i, peak in enumerate(peaks)]


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_heading(*titles: str) -> None:
    print()
    print_row(*titles)
    print("|" + "---|" * len(titles))
