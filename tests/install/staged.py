"""A copy of the project installed under DESTDIR, and programs built against it with pkg-config."""

import functools
import os
import re
import shlex
from pathlib import Path

import harness

SOURCE = harness.TESTS.parent
EXAMPLES = SOURCE / "docs/examples"
STRICT = ["-Wall", "-Wextra", "-Wconversion", "-Wpedantic", "-Werror"]


def setting(name):
    """A variable of the build's Makefile."""
    return make(f"--eval=print-setting: ; @echo $({name})", "print-setting").out.strip()


def make(*args):
    # This make takes no part in the one that runs the tests.
    alone = {key: value for key, value in os.environ.items() if key not in ("MAKEFLAGS", "MAKELEVEL")}
    return harness.execute(os.environ.get("MAKE", "make"), "-s", *args, cwd=harness.BUILD, env=alone)


def install():
    destination = harness.scratch()
    make("install", f"DESTDIR={destination}")
    return destination


root = functools.cache(install)


@functools.cache
def folder(name):
    """Where the staged copy has "bindir", "libdir" and so on."""
    return Path(f"{root()}{setting(name)}")


@functools.cache
def pkg_config(*args):
    moved = harness.scratch()
    original = (folder("pkgconfigdir") / "mprof.pc").read_text()
    (moved / "mprof.pc").write_text(re.sub(r"(?m)^(\w+)=/", rf"\1={root()}/", original))
    path = os.pathsep.join(filter(None, [str(moved), os.environ.get("PKG_CONFIG_PATH")]))
    found = harness.execute("pkg-config", *args, "mprof", env={**os.environ, "PKG_CONFIG_PATH": path})
    return shlex.split(found.out)


def libraries(static):
    if not static:
        return pkg_config("--libs")
    return ["-l:libmprof.a" if word == "-lmprof" else word for word in pkg_config("--static", "--libs")]


@functools.cache
def build(source, *flags, static=False, name=None):
    """Compiles with the build's own compiler and flags, which a sanitized library needs."""
    result = harness.scratch() / (name or source.stem)
    compiler = shlex.split(" ".join([os.environ.get("CC", "cc"), os.environ.get("CFLAGS", ""),
                                     os.environ.get("LDFLAGS", "")]))
    harness.execute(*compiler, "-std=c11", *STRICT, *pkg_config("--cflags"), *flags, "-o", result, source,
                    *libraries(static), cwd=result.parent)
    return result


def write(name, text):
    path = harness.scratch() / name
    path.write_text(text)
    return path


def execute(*command, env=None, **keywords):
    """Runs a program away from the source and the build, with the staged shared library."""
    keywords.setdefault("cwd", harness.scratch())
    environment = {**os.environ, "LD_LIBRARY_PATH": str(folder("libdir")), **(env or {})}
    return harness.execute(*command, env=environment, **keywords)


def tool(*args, **keywords):
    return execute(folder("bindir") / "mlpd2clrprof", *args, **keywords)


def fib_calls(offview):
    """calls.cs makes 177."""
    return sum(int(row.split("\t")[0]) for row in offview.splitlines() if ":Fib (int)\t" in row)
