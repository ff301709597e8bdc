"""Strict readers of what the formats write. tests/viewers has the real ones."""

import collections
import gzip
import json
import re
import unittest
from decimal import Decimal
from xml.etree import ElementTree

import harness

DAMAGED = ("crashed-i386", "killed-zip-6.8")

Row = collections.namedtuple("Row", "calls level name module time warning stack")
Sample = collections.namedtuple("Sample", "stack values labels")
Call = collections.namedtuple("Call", "stack start end")
Node = collections.namedtuple("Node", "type name id size edges")


def convert(format, log, *options, status=0):
    """The log is a path, or the name of a real one, which may be damaged."""
    if isinstance(log, str):
        status = status or (3 if log in DAMAGED else 0)
        log = harness.log(log)
    return harness.run("convert", *options, "-f", format, "-o", "-", log, status=status)


def logs_with(key):
    return [name for name in harness.all_logs() if harness.truth(name)[key]]


def tally(pairs):
    """Adds values up by key, without zeros."""
    totals = collections.Counter()
    for key, value in pairs:
        totals[key] += value
    return {key: value for key, value in totals.items() if value}


def lines(result):
    text = result.data.decode()
    assert text.endswith("\n")
    return text[:-1].split("\n")


class TestCase(unittest.TestCase):
    def assertFails(self, result, words):
        self.assertEqual(result.data, b"")
        self.assertIn(words, result.err)


def offview(result):
    """The rows, whose stacks begin with their thread, and the statistics."""
    header, *rest = lines(result)
    assert header == "Calls\tLevel\tFunction\tModule\tTime\tType\tWarnings"
    blank = rest.index("")
    assert rest[blank + 1] == "STATISTICS:"
    rows, stack = [], ()
    for line in rest[:blank]:
        calls, level, name, module, time, kind, warning = line.split("\t")
        assert kind == " " and int(level) <= len(stack) and calls.isdigit() and time.isdigit()
        stack = stack[:int(level)] + (name,)
        rows.append(Row(int(calls), int(level), name, module, int(time), warning, stack))
    return rows, dict(line.split(" = ") for line in rest[blank + 2:])


def folded(result):
    stacks = [re.fullmatch(r"(\S.*\S) (\d+)", line).groups() for line in lines(result)]
    return tally((tuple(stack.split(";")), int(weight)) for stack, weight in stacks)


def speedscope(result):
    """For each profile's name its unit and its calls, in order of starting."""
    file = result.json()
    names = [frame["name"] for frame in file["shared"]["frames"]]
    profiles = {}
    for profile in file["profiles"]:
        calls, opened, now = [], [], profile["startValue"]
        for event in profile["events"]:
            assert event["at"] >= now
            now, name = event["at"], names[event["frame"]]
            if event["type"] == "O":
                calls.append(Call((calls[opened[-1]].stack if opened else ()) + (name,), now, None))
                opened.append(len(calls) - 1)
            else:
                index = opened.pop()
                assert calls[index].stack[-1] == name
                calls[index] = calls[index]._replace(end=now)
        assert not opened and now == profile["endValue"]
        profiles[profile["name"]] = (profile["unit"], calls)
    return profiles


def trace(result):
    """The events by category, with exact times, and the threads' names by tid."""
    by_category, threads = collections.defaultdict(list), {}
    for event in json.loads(result.data, parse_float=Decimal)["traceEvents"]:
        assert event["ts"] >= 0 and event.get("dur", 0) >= 0
        if event["ph"] == "M":
            threads[event["tid"]] = event["args"]["name"]
        else:
            by_category[event["cat"]].append(event)
    return by_category, threads


def _varint(data, at):
    value = shift = 0
    while data[at] & 0x80:
        value, shift, at = value | (data[at] & 0x7F) << shift, shift + 7, at + 1
    return value | data[at] << shift, at + 1


def _packed(data):
    at = 0
    while at < len(data):
        value, at = _varint(data, at)
        yield value


def _message(data):
    fields, at = collections.defaultdict(list), 0
    while at < len(data):
        key, at = _varint(data, at)
        value, at = _varint(data, at)
        if key & 7:
            assert key & 7 == 2 and at + value <= len(data)
            value, at = data[at:at + value], at + value
        fields[key >> 3].append(value)
    return fields


def _profile(result):
    return _message(gzip.decompress(result.data) if result.data[:2] == b"\x1f\x8b" else result.data)


def pprof(result):
    """The units by sample type, the default type, and the samples, outermost frame first."""
    profile = _profile(result)
    strings = [string.decode() for string in profile[6]]
    assert strings[0] == ""
    units = {strings[t[1][0]]: strings[t[2][0]] for t in map(_message, profile[1])}
    functions = {f[1][0]: strings[f[2][0]] for f in map(_message, profile[5])}
    places = {p[1][0]: functions[_message(p[4][0])[1][0]] for p in map(_message, profile[4])}
    samples = [Sample(tuple(places[place] for place in _packed(s[1][0]))[::-1],
                      dict(zip(units, _packed(s[2][0]), strict=True)),
                      {strings[label[1][0]]: strings[label[2][0]] for label in map(_message, s[3])})
               for s in map(_message, profile[2])]
    return units, strings[profile[14][0]] if profile[14] else None, samples


def pprof_sources(result):
    """The file and line of each function that has them."""
    profile = _profile(result)
    strings = [string.decode() for string in profile[6]]
    lines = {line[1][0]: line[2] for p in map(_message, profile[4]) for line in map(_message, p[4])}
    functions = list(map(_message, profile[5]))
    assert all(f[5] == lines[f[1][0]] for f in functions)
    return {strings[f[2][0]]: (strings[f[4][0]], f[5][0]) for f in functions if f[5]}


def callgrind(result):
    """The summary and each function's own costs by event, and the calls as (caller, callee): costs."""
    names, own, calls, current, count = {}, {}, {}, {}, None
    for line in lines(result):
        if match := re.fullmatch(r"(c?fn)=\((\d+)\)(?: (\S.*))?", line):
            assert (match[2] in names) != bool(match[3])
            current[match[1]] = names.setdefault(match[2], match[3])
        elif match := re.fullmatch(r"calls=([1-9]\d*) \d+", line):
            count = int(match[1])
        elif line.startswith("events: "):
            events = line.split()[1:]
        elif re.fullmatch(r"(\d+|summary:)( \d+)+", line):
            costs = dict(zip(events, map(int, line.split()[1:]), strict=True))
            if line.startswith("summary"):
                summary = costs
            elif count:
                calls[current["fn"], current["cfn"]], count = {"calls": count, **costs}, None
            else:
                own[current["fn"]] = costs
        else:
            assert re.fullmatch(r"|# callgrind format|[a-z]+: .*|(fl|cfi|c?ob)=(?!\(\d)\S.*", line), line
    return summary, own, calls


def heapsnapshot(result):
    """The nodes. An edge is (its name or index, its target's place among the nodes)."""
    file = result.json()
    meta, strings = file["snapshot"]["meta"], file["strings"]
    width = len(meta["node_fields"])
    edges = iter(zip(*[iter(file["edges"])] * 3, strict=True))
    nodes = [Node(meta["node_types"][0][kind], strings[name], id, size,
                  [(label if meta["edge_types"][0][sort] == "element" else strings[label], to // width)
                   for sort, label, to in (next(edges) for _ in range(count))])
             for kind, name, id, size, count, *_ in zip(*[iter(file["nodes"])] * width, strict=True)]
    assert next(edges, None) is None and len(nodes) == file["snapshot"]["node_count"]
    assert len(file["edges"]) == 3 * file["snapshot"]["edge_count"]
    return nodes


def linker(result):
    """Each (assembly, type, method), in the file's order."""
    root = ElementTree.fromstring(result.data)
    assert root.tag == "linker"
    return [(assembly.get("fullname"), kind.get("fullname"), method.get("name"))
            for assembly in root.findall("assembly") for kind in assembly.findall("type")
            for method in kind.findall("method")]
