"""What the tests of real, re-encoded and damaged logs compare."""

import harness

KEYS = ("calls", "allocations", "allocated_bytes", "moves", "samples", "exceptions_thrown")


def totals(summary):
    """Of `info --json` or of mlpd.py, which have these keys in common."""
    shots = [(shot["objects"], shot["bytes"]) for shot in summary["heapshots"]]
    return {key: summary[key] for key in KEYS} | {"heapshots": shots}


def rewritten(name, how, number):
    """A real log in another "version", or made "corrupt" by a seed."""
    return harness.execute(harness.built("tests/model/rewrite_log"), harness.log(name), how, number).data
