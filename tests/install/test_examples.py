"""The programs of docs/examples, built against an installed copy."""

import collections
import re
import unittest

import harness
import staged


class Shared(unittest.TestCase):
    static = False

    def program(self, name):
        return staged.build(staged.EXAMPLES / f"{name}.c", static=self.static)

    def example(self, name, log, **keywords):
        return staged.execute(self.program(name), log, **keywords)

    def test_it_is_linked_as_asked(self):
        needed = harness.execute("readelf", "--dynamic", self.program("bytes_by_type")).out
        self.assertEqual("[libmprof.so.1]" in needed, not self.static)

    def test_bytes_by_type_gives_the_logs_own_figures_the_most_first(self):
        for name in ("alloc-6.8", "calls-4.8", "domains-6.8"):
            with self.subTest(name):
                lines = self.example("bytes_by_type", harness.log(name)).out.splitlines()
                found = [(kind, int(size)) for size, kind in (line.split(None, 1) for line in lines)]
                expected = [(kind, size) for kind, (_, size) in harness.truth(name)["alloc_by_class"].items()]
                self.assertEqual(found, sorted(expected, key=lambda row: (-row[1], row[0])))

    def test_tree_from_memory_gives_the_call_tree(self):
        self.assertEqual(staged.fib_calls(self.example("tree_from_memory", harness.log("calls-6.8")).out), 177)

    def test_last_heapshot_gives_the_objects_and_references_of_the_last_shot(self):
        for name in ("heapshot-6.8", "heapshot-4.8"):
            with self.subTest(name):
                shot = harness.own_heapshots(harness.truth(name))[-1]
                text = self.example("last_heapshot", harness.log(name)).out
                by_class = collections.defaultdict(lambda: [0, 0])
                for kind, size in re.findall(r"(?m)^#\d+\t(.*)\t(\d+) bytes", text):
                    by_class[kind][0] += 1
                    by_class[kind][1] += int(size)
                self.assertEqual(by_class, shot["by_class"])
                self.assertEqual(text.count(" -> #"), shot["references"])
                self.assertRegex(text, r"(?m)^root\t")

    def test_last_heapshot_says_how_to_record_one(self):
        self.assertIn("heapshot", self.example("last_heapshot", harness.log("calls-6.8"), status=1).err)

    def test_each_fails_with_a_message_on_what_is_not_a_log(self):
        for name in ("bytes_by_type", "tree_from_memory", "last_heapshot"):
            for path in (staged.SOURCE / "LICENSE", "missing.mlpd"):
                with self.subTest(name, path=path):
                    result = self.example(name, path, status=1)
                    self.assertEqual(result.out, "")
                    self.assertRegex(result.err, rf"^{re.escape(str(path))}: .+\n$")


class Static(Shared):
    static = True


class Text(unittest.TestCase):
    def test_each_example_is_under_80_lines(self):
        lengths = [len(path.read_text().splitlines()) for path in staged.EXAMPLES.glob("*.c")]
        self.assertEqual(len(lengths), 4)
        self.assertLess(max(lengths), 80)

    def test_the_manuals_excerpts_are_taken_from_the_examples(self):
        def lines(text):
            return "\n".join(line.strip() for line in text.strip().splitlines())

        examples = lines("".join(path.read_text() for path in staged.EXAMPLES.glob("*.c")))
        blocks = re.findall(r"(?s)```c\n(.*?)```", (staged.SOURCE / "docs/library.md").read_text())
        programs = [block for block in blocks if "main(" in block]
        self.assertTrue(programs)
        for block in blocks:
            if block not in programs:
                self.assertIn(lines(block), examples)

    def test_the_manuals_programs_run(self):
        manual = (staged.SOURCE / "docs/library.md").read_text()
        first, top = [staged.build(staged.write("program.c", block))
                      for block in re.findall(r"(?s)```c\n(.*?)```", manual) if "main(" in block]
        allocated = harness.truth("alloc-6.8")["allocated_bytes"]
        self.assertEqual(staged.execute(first, harness.log("alloc-6.8")).out, f"{allocated} bytes allocated\n")
        self.assertEqual(staged.execute(top, harness.log("alloc-6.8")).out.splitlines()[0], "360000 Demo.Garbage")


if __name__ == "__main__":
    unittest.main()
