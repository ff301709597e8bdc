"""What the Python tests share: the command, real and crafted logs, Mono, and the oracles.

`make check` puts this folder and tests/oracles on PYTHONPATH, so a test can just
`import harness`, `mlpd` or `clrlog`.
"""

from __future__ import annotations

import atexit
import functools
import gzip
import io
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any, Iterable

TESTS = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(TESTS / "oracles"))

import clrlog  # noqa: E402
import mlpd  # noqa: E402

BUILD = Path(os.environ.get("builddir", ".")).resolve()
LAUNCHER = os.environ.get("LAUNCHER", "")  # in a cross build: QEMU or Wine, as shell words
EXEEXT = os.environ.get("EXEEXT", "")
TIMEOUT = 300  # seconds; only a hang takes this long

Argument = str | int | Path


class Result:
    """A finished command: status, data (standard output's bytes), out and err (as text)."""

    def __init__(self, done: subprocess.CompletedProcess[bytes]) -> None:
        self.status = done.returncode
        self.data = done.stdout or b""
        self.out = self.data.decode("utf-8", "replace")
        self.err = (done.stderr or b"").decode("utf-8", "replace")

    def json(self) -> Any:
        return json.loads(self.data)


def execute(*command: Argument, input: bytes = b"", status: int | Iterable[int] | None = 0,
            **keywords: Any) -> Result:
    """Run any program. Fails unless it ends with `status`: one, several, or None for any."""
    words = [str(word) for word in command]
    keywords.setdefault("stdout", subprocess.PIPE)
    keywords.setdefault("stderr", subprocess.PIPE)
    keywords.setdefault("timeout", TIMEOUT)
    if "stdin" not in keywords:
        keywords["input"] = input
    result = Result(subprocess.run(words, check=False, **keywords))
    expected = [status] if isinstance(status, int) else status
    if expected is not None and result.status not in expected:
        raise AssertionError(f"{' '.join(words)}: status {result.status}, not {status}\n{result.err}")
    return result


def run(*args: Argument, **keywords: Any) -> Result:
    """Run mlpd2clrprof. Takes input=, status= and whatever subprocess.run does."""
    return execute(TOOL, *args, **keywords)


def scratch() -> Path:
    """A new empty folder, removed when the script ends."""
    folder = tempfile.mkdtemp(prefix="mprof-test-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return Path(folder)


@functools.cache
def runnable(path: Path) -> Path:
    """A built program as one path that this machine can run: itself, or a script that starts it."""
    real = path.parent / ".libs" / path.name
    if LAUNCHER:  # which libtool's wrapper would not use
        command = f"exec {LAUNCHER} {shlex.quote(str(real if real.exists() else path))}"
    elif real.exists() and sys.platform == "linux" and b'relink_command=""' in path.read_bytes():
        # This is all that the wrapper does then, but it takes longer than most commands.
        libraries = shlex.quote(str(real.parents[2] / ".libs"))
        command = f"LD_LIBRARY_PATH={libraries}${{LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}} exec {shlex.quote(str(real))}"
    else:
        return path
    script = scratch() / path.stem
    script.write_text(f'#!/bin/sh\n{command} "$@"\n')
    script.chmod(0o755)
    return script


def built(name: str) -> Path:
    """A program of the build, such as "tests/support/make_log"."""
    return runnable(BUILD / (name + EXEEXT))


TOOL = str(runnable(Path(os.environ.get("MLPD2CLRPROF", BUILD / f"tools/mlpd2clrprof{EXEEXT}")).absolute()))


def _log_folders() -> list[Path]:
    chosen = os.environ.get("MPROF_TEST_LOGS")
    return ([Path(chosen).resolve()] if chosen else []) + [TESTS / "logs"]


def all_logs() -> list[str]:
    """The names of the real logs in $MPROF_TEST_LOGS, or else in tests/logs."""
    names = sorted(path.name.removesuffix(".mlpd.gz") for path in _log_folders()[0].glob("*.mlpd.gz"))
    if not names:
        raise AssertionError(f"no logs in {_log_folders()[0]}")
    return names


def log(name: str) -> Path:
    """The path of a real log, such as "calls-6.8". The file is gzip-compressed."""
    for folder in _log_folders():
        if (path := folder / f"{name}.mlpd.gz").exists():
            return path
    raise AssertionError(f"no log named {name}")


def log_bytes(name: str) -> bytes:
    """A real log, uncompressed. Not for killed-zip-6.8, whose gzip stream is cut."""
    return gzip.decompress(log(name).read_bytes())


def truth(name: str) -> Any:
    """A real log's totals, as mlpd.py gave them."""
    return json.loads(log(name).with_name(f"{name}.json").read_bytes())


def own_heapshots(totals: dict[str, Any]) -> list[Any]:
    """The shots of a truth(), less Mono's at shutdown. Only toggle.cs, which asks for one, has none."""
    return list(totals["heapshots"][:-1] or totals["heapshots"])


def mlpd_summary(path: Path) -> dict[str, Any]:
    """The same totals for any log of data version 13 to 17."""
    with open(path, "rb") as stream:
        return mlpd.summarize(mlpd.Log(stream))


def clrlog_summary(output: Path | bytes, strict: bool = True) -> dict[str, Any]:
    """What CLRProfiler would show. Fails on what it would misread; if strict, on warnings too."""
    checker = clrlog.Checker()
    try:
        for line in io.BytesIO(output if isinstance(output, bytes) else output.read_bytes()):
            checker.feed(line)
        checker.finish()
    except clrlog.LogError as error:
        raise AssertionError(f"clrlog.py: line {checker.line}: {error}") from None
    if strict and checker.warnings:
        raise AssertionError(f"clrlog.py warns: {checker.warnings}")
    return checker.summary()


@functools.cache
def crafted(name: str, *args: Argument) -> Path:
    """A log built by tests/support/make_log.c, which lists the names."""
    path = scratch() / f"{name}.mlpd"
    path.write_bytes(execute(built("tests/support/make_log"), name, *args).data)
    return path


@functools.cache
def program(workload: str) -> Path:
    """Compile tests/workloads/WORKLOAD.cs, and give the .exe's path."""
    exe = scratch() / f"{workload}.exe"
    references = ["-r:Mono.Profiler.Log.dll"] if workload == "toggle" else []
    execute("mcs", "-debug", "-optimize+", *references, f"-out:{exe}", TESTS / "workloads" / f"{workload}.cs")
    return exe


def record(workload: str, options: str, *args: Argument, status: int | None = 0) -> Path:
    """Record a fresh log with the system's Mono: record("calls", "calls,alloc")."""
    exe = program(workload)
    path = scratch() / f"{workload}.mlpd"
    profile = "--profile=log:" + ",".join(filter(None, [options, f"output={path}"]))
    execute("mono", "-O=-aot", profile, exe, *args, status=status, cwd=path.parent)
    return path
