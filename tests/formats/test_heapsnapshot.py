"""heapsnapshot."""

import unittest

import harness
import readers
from readers import convert, logs_with, tally


def snapshot(log, *options):
    return readers.heapsnapshot(convert("heapsnapshot", log, *options))


def ids(nodes, name):
    return {node.id for node in nodes if node.name == name}


class HeapSnapshot(readers.TestCase):
    def test_every_last_shot_has_its_objects_and_references(self):
        for log in logs_with("heapshots"):
            shot = harness.own_heapshots(harness.truth(log))[-1]
            with self.subTest(log):
                if not shot["objects"]:
                    self.assertFails(convert("heapsnapshot", log, status=1), "heapshot")
                    continue
                nodes = snapshot(log)
                objects = [node for node in nodes if node.type == "object"]
                self.assertEqual(tally((node.name, node.size) for node in objects),
                                 {name: size for name, (_, size) in shot["by_class"].items()})
                self.assertEqual(len(objects), shot["objects"])
                self.assertEqual(sum(len(node.edges) for node in objects), shot["references"])
                self.assertEqual(len({node.id for node in nodes}), len(nodes))

    def test_an_object_keeps_its_id_across_moves(self):
        leaks = [ids(snapshot("full-6.8", "--heapshot", n), "Demo.Leak") for n in (1, 2, 3)]
        self.assertEqual([len(each) for each in leaks], [100, 200, 300])
        self.assertTrue(leaks[0] < leaks[1] < leaks[2])

    def test_statics_are_grouped_by_class_under_their_kind(self):
        nodes = snapshot("full-6.8", "--heapshot", 1)

        def children(node):
            return {nodes[target].name: nodes[target] for _, target in node.edges}

        held = children(children(children(nodes[0])["(static roots)"])["static of Demo.Heap"])
        self.assertLessEqual({"Demo.Node", "Demo.Wide[]", "Demo.Big[]"}, set(held))
        self.assertEqual([index for index, _ in held["Demo.Wide[]"].edges], list(range(300)))
        self.assertEqual([name for name, _ in held["Demo.Node"].edges], ["field at +16"])

    def test_a_file_holds_one_shot_that_exists(self):
        self.assertFails(convert("heapsnapshot", "full-6.8", "--heapshot", 9, status=1), "the log has 4")
        self.assertFails(convert("heapsnapshot", "full-6.8", "--heapshot", "1,2", status=2), "one heap shot")
        self.assertFails(convert("heapsnapshot", "full-6.8", "--to", "1ms", status=1), "window")


if __name__ == "__main__":
    unittest.main()
