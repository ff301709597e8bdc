"""Methods by their logged names, against Mono's tokens and a program's own StackTrace."""

import collections
import shutil
import unittest

import harness
import mlpd
from asking import ask, built, reflect, rows

needs_csc = unittest.skipUnless(shutil.which("csc"), "only csc writes portable PDBs")
HERE = "Lines.Program:Here ()"


class Methods(unittest.TestCase):
    def test_every_method_of_the_class_library_is_found_unless_another_has_its_name(self):
        adds, methods = reflect("methods", "mscorlib", "System", "System.Core")
        numbers = collections.defaultdict(set)
        for _, assembly, name, number in methods:
            numbers[assembly, name].add(number)
        answers = ask(adds + [("find", *key) for key in numbers])[len(adds):]
        wrong = [(key, expected, answer[0]) for (key, expected), answer in zip(numbers.items(), answers, strict=True)
                 if answer[0] != (min(expected) if len(expected) == 1 else "0")]
        print(f"{len(numbers)} names, {sum(answer[0] == '0' for answer in answers)} unknown")
        self.assertGreater(len(numbers), 50000)
        self.assertEqual(wrong[:20], [])

    def test_methods_are_listed_under_monos_names(self):
        adds, methods = reflect("methods", "mscorlib")
        plain = [line for line in methods if "<" not in line[2].partition(" (")[0] and " mod" not in line[2]]
        answers = ask(adds + [("list", 0, line[3]) for line in plain])[len(adds):]
        self.assertGreater(len(plain), 10000)
        self.assertEqual([(a[0], line[2]) for a, line in zip(answers, plain, strict=True) if a[0] != line[2]], [])

    def test_a_listed_generic_method_has_the_names_of_its_parameters(self):
        adds, _ = reflect("methods", "mscorlib")
        name = "System.Collections.Generic.List`1<{0}>:ConvertAll<{1}> (System.Converter`2<{0}, {1}>)"
        number = ask(adds + [("find", "-", name.format("T_REF", "int"))])[-1][0]
        self.assertEqual(ask(adds + [("list", 0, number)])[-1][:3], [name.format("T", "TOutput"), number, "1"])

    def check_lines(self, *options):
        exe = built("lines", *options, compiler="csc")
        log = exe.with_suffix(".mlpd")
        # Mono reads the lines from a PDB beside the program; the same source gives the same ones.
        traced = built("lines", *(option.replace("embedded", "portable") for option in options), compiler="csc")
        expected = {tuple(row) for row in rows(harness.execute("mono", "--debug", "-O=-inline", traced).out)}
        harness.execute("mono", "-O=-inline", f"--profile=log:output={log}", exe)
        with open(log, "rb") as stream:
            events = list(mlpd.Log(stream).events())
        adds = [("add", e.fields["name"], e.fields["mvid"]) for e in events if e.kind == "image_load"]
        names = [e.fields["name"] for e in events if e.kind == "jit" and e.fields["name"].startswith("Lines.")]
        found = dict(zip(names, ask(adds + [("find", "-", name) for name in names])[len(adds):], strict=True))
        self.assertEqual([name for name, answer in found.items() if answer[0] == "0"], [])
        self.assertEqual(len(expected), 19)
        self.assertLessEqual(expected, {(number, file, line) for number, _, file, line in found.values()})
        move_next = next(answer for name, answer in found.items() if "<Later>" in name and "MoveNext" in name)
        self.assertEqual(found["Lines.Program:Later ()"][2:], move_next[2:])

        count = int(ask([("add", exe, "-"), ("count", 0)])[1][0])
        listed = ask([("add", exe, "-")] + [("list", 0, number) for number in range(1, count + 1)])[1:]
        self.assertLessEqual(expected, {(number, file, line) for _, number, _, file, line in listed})

    @needs_csc
    def test_lines_are_those_of_a_stack_trace(self):
        self.check_lines("-debug:portable")

    @needs_csc
    def test_lines_of_optimized_code_come_from_an_embedded_pdb(self):
        self.check_lines("-debug:embedded", "-optimize+")

    @needs_csc
    def test_only_the_pdb_of_the_same_build_is_used(self):
        exe, other = built("lines", "-debug:portable", compiler="csc"), harness.scratch()
        shutil.copy(exe, other)
        shutil.copy(built("lines", "-debug:portable", "-optimize+", compiler="csc").with_suffix(".pdb"), other)
        questions = [("add", other / exe.name, "-"), ("find", 0, HERE)]
        self.assertEqual(ask(questions)[1][2:], ["-", "0"])
        self.assertTrue(ask(questions, exe.parent)[1][2].endswith("lines.cs"))


if __name__ == "__main__":
    unittest.main()
