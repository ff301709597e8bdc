"""Layouts against those that Mono reports, and against real heap shots."""

import unittest

import harness
import mlpd
from asking import BITS_32, BITS_32_ALIGN_4, BITS_64, ask, built, reflect


def compare(adds, classes, abi=BITS_64):
    """Returns the names of the layouts that are unknown, and those that are wrong."""
    questions = []
    for line in classes:
        # Where Mono has no reference, there must be no name.
        names = dict(zip(map(int, line[4::2]), line[5::2]))
        probed = [] if line[2].endswith("]") else range(0, min(int(line[3]) + 8, 1024), 4)
        placeless = {names.pop(offset) for offset in list(names) if offset < 0}
        questions.append((line[:4], {offset: "-" for offset in probed} | names, placeless))
    answers = ask(adds + [head + list(names) for head, names, _ in questions], abi=abi)
    assert answers[:len(adds)] == [["found"]] * len(adds), answers[:len(adds)]
    unknown, wrong = [], []
    for (head, names, placeless), answer in zip(questions, answers[len(adds):], strict=True):
        if answer == ["-"]:
            unknown.append(head[2])
            continue
        differences = [(offset, name, given) for (offset, name), given in zip(names.items(), answer[1:], strict=True)
                       if name != given and not (name == "-" and given in placeless)]
        if answer[0] != "yes" or differences:
            wrong.append((head, answer[0], differences))
    print(f"{len(classes)} layouts with {sum(len(line[4::2]) for line in classes)} references: "
          f"{len(unknown)} unknown {unknown[:20]}, {len(wrong)} wrong")
    return unknown, wrong


def seen_in(path):
    """A log's "add" questions, and a question for each size and set of offsets that it has."""
    adds, images, classes, vtables, blocks, objects = [], {}, {}, {}, {}, {}
    with open(path, "rb") as stream:
        events = sorted(mlpd.Log(stream).events(), key=lambda event: event.time)
    for event in events:
        f = event.fields
        if event.kind == "image_load":
            images[f["id"]] = len(adds)
            adds.append(["add", f["name"], f.get("mvid", "-")])
        elif event.kind == "class_load":
            classes[f["id"]] = f
        elif event.kind == "vtable_load":
            vtables[f["id"]] = f["class"]
        elif event.kind == "root_register" and f["source"] == 3:
            blocks[f["address"]] = ("static", f["key"], f["size"], set())
        elif event.kind == "heap_roots":
            for root in f["roots"]:
                for start, (_, _, size, offsets) in blocks.items():
                    if start <= root.get("address", 0) < start + size:
                        offsets.add(root["address"] - start)
        elif event.kind == "heap_object":
            if f["size"]:
                owner = f.get("vtable") or f["class"]
                last = objects.setdefault((owner, f["size"]), ("slot", owner, f["size"], set()))
            last[3].update(offset for offset, _ in f["references"])
    return adds, [[kind, images[owner["image"]], owner["name"], size, *sorted(offsets)]
                  for kind, key, size, offsets in [*blocks.values(), *objects.values()]
                  for owner in [classes[vtables.get(key, key)]]]


class Layouts(unittest.TestCase):
    def test_every_class_of_the_class_library_is_laid_out_as_mono_does(self):
        adds, classes = reflect("layouts", "mscorlib", "System", "System.Core")
        unknown, wrong = compare(adds, classes)
        self.assertEqual(wrong, [])
        self.assertGreater(len(classes), 10000)
        self.assertLess(len(unknown), len(classes) / 200)

    def test_every_rule_of_layout_is_monos_and_only_overlapping_references_are_unknown(self):
        self.assertEqual(compare(*reflect("layouts", built("shapes"))), (["Shapes.Union", "Shapes.Union[]"], []))

    def test_a_heap_shot_agrees_and_its_fields_have_their_names(self):
        log = harness.scratch() / "shapes.mlpd"
        harness.execute("mono", f"--profile=log:heapshot,output={log}", built("shapes"))
        adds, questions = seen_in(log)
        names = {}
        for question, answer in zip(questions, ask(adds + questions)[len(adds):], strict=True):
            self.assertTrue(answer[0] == "yes" and "-" not in answer, (question, answer))
            names.setdefault(question[2], set()).update(answer[1:])
        for name, fields in {
            "Shapes.Program": {"pair.value", "Changed", "Kept"},
            "Shapes.Derived": {"first", "pair.key", "Name"},
            "Shapes.Box<Shapes.Pair>": {"first", "item.value", "after"},
            "Shapes.Größe": {"値"},
            "Shapes.Pair": {"value"},
            "Shapes.Pair[,]": {"[i].value"},
            "System.Object[]": {"[i]"},
            "System.EventHandler": {"delegates"},
            "<>__AnonType0<System.String,System.Int32>": {"<Anonymous>"},
            "System.Collections.Generic.Dictionary.Entry<System.Int64,Shapes.Pair>[]": {"[i].value.value"},
        }.items():
            self.assertLessEqual(fields, names[name], name)

    def test_another_size_or_offset_disagrees(self):
        self.assertEqual(ask([("add", built("shapes"), "-"),
                              ("object", 0, "Shapes.Größe", 24, 16, 8, 17, 24, 2**64 - 1),
                              ("slot", 0, "Shapes.Größe", 32),
                              ("object", 0, "Shapes.Größe", 16),
                              ("object", 0, "Shapes.Pair[]", 32 + 40, 8, 32, 40)])[1:],
                         [["yes", "値", "-", "-", "-", "-"], ["no"], ["no"], ["no", "-", "-", "[i].key"]])

    def test_a_slot_may_be_a_little_larger_than_its_object(self):
        questions = [(kind, 0, "Shapes.Derived", size) for kind in ("object", "slot") for size in (72, 80, 96, 128)]
        self.assertEqual([answer[0] for answer in ask([("add", built("shapes"), "-"), *questions])[1:]],
                         ["no", "yes", "no", "no", "no", "yes", "yes", "no"])

    def test_on_32_bits_a_long_aligns_as_the_platform_has_it(self):
        # InOrder is a header, then byte, object, int, struct { int, long } and object.
        for abi, size, last in (BITS_32, 48, 40), (BITS_32_ALIGN_4, 36, 32):
            self.assertEqual(ask([("add", built("shapes"), "-"), ("object", 0, "Shapes.InOrder", size, 12, last),
                                  ("object", 0, "Shapes.Pair[]", 48, 20, 44)], abi=abi)[1:],
                             [["yes", "b", "e"], ["yes", "[i].key", "[i].value"]])


if __name__ == "__main__":
    unittest.main()
