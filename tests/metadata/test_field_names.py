"""Fields' names in the outputs, for programs that are built and recorded here."""

import functools
import re
import shutil
import sys
import unittest

import harness
from asking import built

sys.path.insert(0, str(harness.TESTS / "formats"))

import readers  # noqa: E402


def recorded(exe, *args):
    """A log in a folder of its own."""
    log = harness.scratch() / "app.mlpd"
    harness.execute("mono", f"--profile=log:heapshot,output={log}", exe, *args)
    return log


@functools.cache
def shapes_log():
    return recorded(built("shapes"))


def moved_away():
    """A log whose program is no longer where it ran, that place, and the program's new one."""
    ran, kept = (harness.scratch() / "shapes.exe" for _ in range(2))
    log = recorded(shutil.copy(built("shapes"), ran))
    return log, ran, shutil.move(ran, kept)


def edges(log, *options):
    """The labels of the references by the name of their node, and the warnings."""
    result = readers.convert("heapsnapshot", log, *options)
    labels = {}
    for node in readers.heapsnapshot(result):
        labels.setdefault(node.name, set()).update(label for label, _ in node.edges)
    return labels, [line for line in result.err.splitlines() if "warning" in line]


class FieldNames(unittest.TestCase):
    def assertNamed(self, log, *options):
        labels, warnings = edges(log, *options)
        self.assertEqual((labels["Shapes.Derived"], warnings), ({"first", "pair.key", "Name"}, []))

    def assertUnnamed(self, log, *options, cause):
        labels, warnings = edges(log, *options)
        self.assertEqual([label.startswith("field at +") for label in labels["Shapes.Derived"]], [True] * 3)
        self.assertEqual([cause in warning for warning in warnings], [True] if cause else [])
        return labels

    def test_a_heapsnapshot_names_fields_statics_and_the_fields_of_elements(self):
        self.assertNamed(shapes_log())
        labels, _ = edges(shapes_log())
        self.assertEqual(labels["static of Shapes.Program"] - {"<>f__am$cache0", "<>f__am$cache1"},
                         {"pair.value", "Changed", "Kept"})
        self.assertEqual(labels["Shapes.Größe"], {"値"})
        self.assertEqual(labels["Shapes.Pair[,]"], {"[i].value"})
        self.assertEqual(labels["System.Delegate[]"], {0, 1})

    def test_a_gcheap_names_each_static(self):
        for options, expected in ((), {"pair.value", "Changed", "Kept"}), (("--no-assemblies",), {"?"}):
            output = harness.scratch() / "app.gcheap"
            harness.run("convert", *options, "-o", output, shapes_log())
            names = set(re.findall(r"0s \d+ ([^<\s]\S*) Shapes.Program 0 \? \r", output.read_bytes().decode()))
            self.assertEqual(names, expected)
            harness.clrlog_summary(output)

    def test_no_assemblies_gives_offsets_and_no_note(self):
        self.assertUnnamed(shapes_log(), "--no-assemblies", cause=None)

    def test_a_missing_assembly_is_found_in_a_folder_or_beside_the_log(self):
        log, ran, kept = moved_away()
        labels = self.assertUnnamed(log, cause=f"{ran.name} was not found: give the folder")
        self.assertEqual(labels["System.EventHandler"] & {"delegates"}, {"delegates"})
        self.assertNamed(log, "--assemblies", harness.scratch(), "--assemblies", kept.parent)
        shutil.copy(kept, log.parent)
        self.assertNamed(log)

    def test_another_build_or_another_file_gives_no_names(self):
        log, ran, kept = moved_away()
        shutil.copy(built("shapes", "-optimize+", "-define:OTHER", "-platform:x86"), ran)
        self.assertUnnamed(log, cause="is not the build that ran")
        self.assertNamed(log, "--assemblies", kept.parent)
        ran.write_text("no assembly")
        self.assertUnnamed(log, cause="cannot be read as an assembly")

    def test_a_class_whose_layout_disagrees_with_the_log_loses_all_its_names(self):
        source = ("class Odd { public object a = \"a\"; public %s b = %s; }"
                  "class Even { public object c = \"c\"; }"
                  "class P { static object odd = new Odd(), even = new Even();"
                  "static void Main() { System.GC.Collect(); System.GC.KeepAlive(odd); } }")
        folder = harness.scratch()

        def build(*field):
            (folder / "odd.cs").write_text(source % field)
            harness.execute("mcs", "odd.cs", cwd=folder)
            data = (folder / "odd.exe").read_bytes()
            root, name = data.index(b"BSJB"), data.index(b"#GUID")
            at = root + int.from_bytes(data[name - 8:name - 4], "little")
            return data, data[at:at + 16]

        _, guid = build("object", '"b"')
        log = recorded(folder / "odd.exe")
        self.assertEqual(edges(log)[0]["Odd"], {"a", "b"})
        for field in ("System.IntPtr", "System.IntPtr.Zero"), ("object", '"b"; decimal more'):
            data, other_guid = build(*field)
            (folder / "odd.exe").write_bytes(data.replace(other_guid, guid))
            labels, warnings = edges(log)
            self.assertEqual([label.startswith("field at +") for label in labels["Odd"]], [True] * 2)
            self.assertEqual(labels["Even"], {"c"})
            self.assertEqual(["disagrees with the layout of Odd" in line for line in warnings], [True])

    def test_a_log_without_guids_has_no_names(self):
        labels, warnings = edges("heapshot-4.8")
        self.assertEqual({label for found in labels.values() for label in found
                          if isinstance(label, str) and not label.startswith("field at +")}, set())
        self.assertEqual(["data version 16" in line for line in warnings], [True])

    def test_a_folder_that_is_not_there_is_a_usage_error(self):
        result = harness.run("leaks", "--assemblies", harness.scratch() / "typo", shapes_log(), status=2)
        self.assertIn("--assemblies takes a folder", result.err)

    def test_only_an_output_with_fields_or_lines_reads_an_assembly(self):
        # Reading mscorlib takes more memory than this leaves.
        log = harness.scratch() / "app.mlpd"
        harness.execute("mono", f"--profile=log:calls,heapshot,output={log}", built("shapes"))
        for format, status in ("offview", 0), ("clrprof", 0), ("folded", 0), ("heapsnapshot", 1), ("pprof", 1):
            with self.subTest(format):
                readers.convert(format, log, "--jobs=1", "--max-memory=8M", status=status)
                readers.convert(format, log, "--jobs=1", "--max-memory=8M", "--no-assemblies")


# Fields of one type, of which only some grow. Each round ends with a heap shot.
HOLDERS = """
using System;
using System.Collections.Generic;

class Order { }
class Quote { }
class Receipt { }

class Desk
{
    public List<Quote> Recent = new List<Quote>(); // large, and renewed in each round
    public List<Quote> Archive { get; } = new List<Quote>(); // leaks
    public Dictionary<int, Receipt> Paid = new Dictionary<int, Receipt>(); // both leak
    public Dictionary<int, Receipt> Void = new Dictionary<int, Receipt>();
}

static class Shop
{
    static List<Order> fixedSet = new List<Order>(); // large, and constant
    static List<Order> pending = new List<Order>();  // leaks
    static Desk desk = new Desk();

    static void Main()
    {
        for (int i = 0; i < 50000; i++)
            fixedSet.Add(new Order());
        for (int round = 0, key = 0; round < 4; round++) {
            desk.Recent.Clear();
            for (int i = 0; i < 50000; i++)
                desk.Recent.Add(new Quote());
            for (int i = 0; i < 2000; i++, key++) {
                pending.Add(new Order());
                desk.Archive.Add(new Quote());
                desk.Paid[key] = new Receipt();
                desk.Void[key] = new Receipt();
            }
            GC.Collect();
        }
    }
}
"""


def build_holders():
    folder = harness.scratch()
    (folder / "holders.cs").write_text(HOLDERS)
    harness.execute("mcs", "holders.cs", cwd=folder)
    return folder / "holders.exe"


def paths(log, *options):
    """Each suspect's first "held_by" row by its type, and the notes on fields."""
    table, found = harness.run("leaks", "--json", "--all", *options, log).json(), {}
    for row in table["rows"]:
        if row["depth"] == 0:
            suspect = row["type"]
        elif row["kind"] == "held_by":
            found.setdefault(suspect, row)
    return found, [note for note in table["notes"] if "no names" in note]


class Leaks(unittest.TestCase):
    def test_a_path_names_the_event_that_holds_the_sessions(self):
        found, notes = paths(harness.record("service", "heapshot"))
        self.assertEqual(found["Shop.Session"]["name"],
                         "held by static Shop.Config.Changed -> EventHandler.delegates -> [i] -> EventHandler.m_target")
        self.assertEqual(found["Shop.Session"]["fields"].split("\n"), ["Changed", "delegates", "[i]", "m_target"])
        self.assertEqual(notes, [])

    def test_of_several_fields_of_one_type_those_that_grow_are_named(self):
        found, _ = paths(recorded(build_holders()))
        fields = {name: row["fields"].split("\n") for name, row in found.items() if row["fields"]}
        self.assertEqual(fields["Order"], ["pending", "_items", "[i]"])
        self.assertEqual(fields["Quote"], ["desk", "Archive", "_items", "[i]"])
        self.assertEqual((sorted(fields["Receipt"][1].split("|")), fields["Receipt"][3]),
                         (["Paid", "Void"], "[i].value"))

    def test_without_the_assembly_a_path_has_its_types_and_one_note(self):
        exe = build_holders()
        log = recorded(exe)
        exe.unlink()
        found, notes = paths(log)
        self.assertRegex(found["Order"]["name"], "^held by static of Shop -> List")
        self.assertEqual([f"{exe.name} was not found" in note and "--assemblies" in note for note in notes], [True])
        found, notes = paths(log, "--no-assemblies")
        self.assertEqual(({row["fields"] for row in found.values()}, notes), ({None}, []))


if __name__ == "__main__":
    unittest.main()
