"""What the tests of lib/metadata share: the program that asks it, and Mono's own answers."""

from __future__ import annotations

import functools
from pathlib import Path
from typing import Iterable, Sequence

import harness

HERE = Path(__file__).resolve().parent
BITS_64, BITS_32, BITS_32_ALIGN_4 = range(3)


def rows(text: str) -> list[list[str]]:
    return [line.split("\t") for line in text.split("\n")[:-1]]


def ask(questions: Iterable[Sequence[object]], *folders: Path, abi: int = BITS_64,
        budget: int = 1 << 30) -> list[list[str]]:
    """The answers to questions such as those at the top of ask.c."""
    text = "".join("\t".join(map(str, question)) + "\n" for question in questions)
    return rows(harness.execute(harness.built("tests/metadata/ask"), abi, budget, *folders, input=text.encode()).out)


@functools.cache
def built(name: str, *options: str, compiler: str = "mcs") -> Path:
    """Compile NAME.cs of this folder."""
    exe = harness.scratch() / f"{name}.exe"
    harness.execute(compiler, "-unsafe", *options, f"-out:{exe}", HERE / f"{name}.cs")
    return exe


def library(folder: Path, name: str, source: str, *options: str) -> Path:
    folder.mkdir(exist_ok=True)
    (folder / f"{name}.cs").write_text(source, encoding="utf-8")
    harness.execute("mcs", "-target:library", *options, f"{name}.cs", cwd=folder)
    return folder / f"{name}.dll"


def reflect(what: str, *assemblies: str | Path) -> tuple[list[list[str]], list[list[str]]]:
    """The "add" questions for what reflect.cs loaded, and its other lines."""
    lines = rows(harness.execute("mono", built("reflect"), what, *assemblies).out)
    return [line for line in lines if line[0] == "add"], [line for line in lines if line[0] != "add"]
