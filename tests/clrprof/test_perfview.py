"""What PerfView makes of .allocStacks and .gcheap files, by section 13 of docs/clrprofiler-log.md."""

import re
import unittest

import harness


def convert(log, extension, *options, status=(0, 3)):
    path = harness.scratch() / f"app{extension}"
    result = harness.run("convert", *options, "-o", path, harness.log(log) if isinstance(log, str) else log,
                         status=status)
    return path, result.err


def lines(path):
    return [line.split(" ") for line in path.read_bytes().decode("ascii").split("\r\n")]


def allocated_sizes(path):
    """PerfView counts "!" lines alone, and forgets objects at a "b" line."""
    sizes, shown = {}, []
    for kind, *fields in lines(path):
        if kind == "n" and int(fields[1]) & 1:
            sizes[fields[0]] = int(fields[3])
        elif kind == "!":
            shown.append(sizes[fields[2]])
        elif kind == "b":
            shown.clear()
    return shown


def statics(path):
    """The class of each static, with the type of the object that it holds."""
    types, objects, found = {}, {}, []
    for kind, *fields in lines(path):
        if kind == "t":
            types[fields[0]] = " ".join(fields[2:])
        elif kind == "o":
            objects[int(fields[0], 0)] = types[fields[1]]
        elif kind == "m" and fields[3] == "0s":
            address, _field, holder, thread, _domain, after_last_blank = fields[4:]
            assert (thread, after_last_blank) == ("0", "")
            assert holder in types.values() and not re.search("[+`]", holder), holder
            found.append((holder, int(address)))
    return [(holder, objects[address]) for holder, address in found]


class AllocStacks(unittest.TestCase):
    def test_every_allocation_is_shown(self):
        for name in "service-6.8", "churn-6.8", "full-4.8", "alloc-6.8", "boehm-6.12":
            with self.subTest(name):
                path, warnings = convert(name, ".allocStacks")
                sizes, truth = allocated_sizes(path), harness.truth(name)
                self.assertEqual((len(sizes), sum(sizes)), (truth["allocations"], truth["allocated_bytes"]))
                self.assertNotIn("upper bounds", warnings)
                self.assertEqual(harness.clrlog_summary(path)["allocated_bytes"], truth["allocated_bytes"])

    def test_a_stack_too_deep_for_clrprofilers_call_tree_is_shown(self):
        self.assertEqual(allocated_sizes(convert(harness.crafted("deep-stack", 500), ".allocStacks")[0]), [32])

    def test_a_log_without_allocations_is_refused(self):
        self.assertIn("record --for memory", convert("heapshot-6.8", ".allocStacks", status=1)[1])


class GcHeap(unittest.TestCase):
    def test_a_static_is_named_by_its_class(self):
        self.assertIn(("Shop.Config", "System.EventHandler"), statics(convert("service-6.8", ".gcheap")[0]))

    def test_any_class_can_be_named_and_clrprofiler_still_reads_the_file(self):
        for log in "full-6.8", harness.crafted("hostile-names"):
            with self.subTest(log):
                path = convert(log, ".gcheap")[0]
                self.assertTrue(statics(path))
                self.assertEqual(harness.clrlog_summary(path),
                                 harness.clrlog_summary(convert(log, ".log", "--no-calls", "--heapshot", "last")[0]))

    def test_of_several_heap_shots_it_holds_the_last(self):
        path, warnings = convert("heapshot-6.8", ".gcheap", "--heapshot", "1,3")
        self.assertEqual(sum(line[0] == "o" for line in lines(path)),
                         harness.truth("heapshot-6.8")["heapshots"][2]["objects"])
        self.assertIn("only shot 3", warnings)


if __name__ == "__main__":
    unittest.main()
