"""Runs the real viewers, and gives the figures that they show."""

import base64
import html
import os
import re
from pathlib import Path

import harness

HERE = Path(__file__).resolve().parent
INSTALLED = Path(os.environ.get("MPROF_VIEWERS", Path.home() / ".cache/libmprof-viewers")).resolve()


def quietly(*command, **keywords):
    """Several viewers end with 0 on bad input, and only warn."""
    result = harness.execute(*command, **keywords)
    assert not result.err, result.err
    return result.out


def pprof(file, *options):
    """Each function's flat and cumulative value, without their unit."""
    report = quietly("go", "tool", "pprof", "-top", "-nodefraction=0", "-nodecount=0", *options, file)
    rows = re.findall(r"^ *(\d+)[a-zA-Z]* +\S+% +\S+% +(\d+)[a-zA-Z]* +\S+% +(.*)$", report, re.M)
    return {name: (int(flat), int(cumulative)) for flat, cumulative, name in rows}


def speedscope(file):
    """The total and self cells of each visible row in the first profile's Sandwich view."""
    folder = harness.scratch()
    script = folder / "profile.js"
    script.write_text(f'speedscope.loadFileFromBase64("{file.name}", "{base64.b64encode(file.read_bytes()).decode()}")')
    page = INSTALLED / "node_modules/speedscope/dist/release/index.html"
    dom = harness.execute(
        "chromium", "--headless", "--no-sandbox", f"--user-data-dir={folder}/browser",
        "--host-resolver-rules=MAP * ~NOTFOUND", "--disable-background-networking",
        "--enable-unsafe-swiftshader", "--window-size=1200,2000", "--virtual-time-budget=8000",
        "--dump-dom", f"{page.as_uri()}#localProfilePath={script}&view=sandwich").out
    rows = [[html.unescape(re.sub("<[^>]*>", "", cell)).strip() for cell in re.findall("<td.*?</td>", row, re.S)]
            for row in re.findall("<tr.*?</tr>", dom, re.S)]
    return {row[2]: (row[0].split(" (")[0], row[1].split(" (")[0]) for row in rows if len(row) == 3}


def flame_graph(file):
    """Each box's name and width."""
    svg = quietly("perl", "/usr/share/perl5/Devel/NYTProf/flamegraph.pl", "--minwidth=0", file)
    boxes = re.findall(r"<title>(.*) \(([\d,]+) samples, [\d.]+%\)</title>", svg)
    return [(html.unescape(name), int(width.replace(",", ""))) for name, width in boxes]


def callgrind_annotate(file, *options):
    """The report's lines, without percentages and the commas in numbers."""
    report = quietly("callgrind_annotate", "--threshold=100", *options, file)
    return re.sub(r"(?<=\d),(?=\d)| \( *[\d.]+%\)", "", report)


def devtools(*files):
    """See heap-devtools.mjs."""
    return harness.execute(INSTALLED / "node/bin/node", HERE / "heap-devtools.mjs",
                           INSTALLED / "devtools.mjs", *files).json()


def mono(program, *args, **keywords):
    """Runs a program of the Mono that has the linker."""
    environment = {**os.environ, "LD_LIBRARY_PATH": str(INSTALLED / "mono/lib")}
    return harness.execute(INSTALLED / "mono/bin" / program, *args, env=environment, **keywords)
