"""What the tests of record share. They use the mono on the PATH."""

import functools
import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import harness
from harness import run
from tooltest import InFolder

IS_OLD = re.search(r"version 4\.", harness.execute("mono", "--version").out) is not None


@functools.cache
def compiled(name, *options):
    exe = harness.scratch() / f"{name}.exe"
    harness.execute("mcs", "-optimize+", *options, f"-out:{exe}", Path(__file__).with_name(f"{name}.cs"))
    return exe


ECHO = compiled("echo")


def info(path):
    return run("info", "--json", "--", path, status=[0, 3]).json()


def side_by_side(function, cases):
    """Mono idles for a second as it shuts down."""
    with ThreadPoolExecutor(len(cases)) as pool:
        return list(pool.map(function, cases))


def script(text, name="mono"):
    path = harness.scratch() / name
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def fake_mono(version, commands='echo "$@"'):
    """It loads no profiler, and writes no log."""
    return script(f'case "$1" in --version) echo "Mono JIT compiler version {version} (x)"; exit;; *:check) exit;; esac\n'
                  f"{commands}")


class Recording(InFolder):
    def start_ready(self, *args, **keywords):
        """record, once its program has said that it is ready."""
        process = self.start("record", *args, **keywords)
        while (line := process.stderr.readline()) != b"ready\n":
            self.assertTrue(line, "the program did not start")
        return process

    def start_echo(self, *args):
        return self.start_ready(*args, "--", ECHO)
