"""Finding assemblies and following references between them, with files that are wrong or absent."""

import os
import random
import shutil
import unittest

import harness
from asking import ask, built, library, reflect

PART = "public struct Part { public object a, b; public struct Nested { public object c; } }"
WHOLE = "public class Whole { public Part part; public Part.Nested nested; public static void Run() {} }"
WHOLE_NAMED = ["yes", "part.a", "part.b", "nested.c"]


def whole(assembly):
    return ("object", assembly, "Whole", 40, 16, 24, 32)


class Assemblies(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = harness.scratch()
        cls.part = library(cls.folder, "Part", PART)
        cls.whole = library(cls.folder, "Whole", WHOLE, "-r:Part.dll")
        cls.guid = reflect("layouts", cls.part)[0][0][2]
        cls.other_part = library(cls.folder / "other", "Part", PART.replace("a, b", "b, a"))

    def test_a_file_is_used_only_if_its_guid_matches(self):
        for path, folders, status in [
            (self.part, [], "found"),
            (self.other_part, [], "other build"),
            (self.other_part, [self.folder], "found"),
            ("/no/such/Part.dll", [], "missing"),
            (r"C:\app\Part.dll", [self.other_part.parent, self.folder], "found"),
        ]:
            self.assertEqual(ask([("add", path, self.guid), ("object", 0, "Part", 32, 16)], *folders),
                             [[status], ["yes", "a"] if status == "found" else ["-"]])

    def test_what_is_no_small_regular_assembly_is_refused(self):
        folder = harness.scratch()
        os.mkfifo(folder / "fifo")
        (folder / "empty").touch()
        (folder / "text").write_text("MZ" * 100, encoding="ascii")
        (folder / "folder").mkdir()
        os.truncate(shutil.copy(self.part, folder / "huge"), (256 << 20) + 1)
        self.assertEqual(ask(("add", path, self.guid) for path in folder.iterdir()), [["unreadable"]] * 5)

    def test_a_reference_needs_exactly_one_assembly_of_its_name(self):
        part, first = ("add", self.part, self.guid), ("add", self.whole, "-")
        self.assertEqual(ask([first, part, part, whole(0)])[-1], WHOLE_NAMED)
        self.assertEqual(ask([first, whole(0)])[-1], ["-"])
        self.assertEqual(ask([first, part, ("add", self.other_part, "-"), whole(0)])[-1], ["-"])
        self.assertEqual(ask([first, ("add", self.other_part, "-"), ("add", "/gone/Part.dll", self.guid), whole(0)])[-1],
                         ["-"])

    def test_a_forwarded_type_is_followed(self):
        folder = self.folder / "moved"
        home = library(folder, "Home", PART)
        facade = library(folder, "Part", "[assembly: System.Runtime.CompilerServices.TypeForwardedTo(typeof(Part))]",
                         "-r:Home.dll")
        self.assertEqual(ask([*(("add", path, "-") for path in (self.whole, facade, home)), whole(0)])[-1], WHOLE_NAMED)

    def test_an_unknown_or_ambiguous_argument_matters_only_where_it_is_held_by_value(self):
        box = library(self.folder, "Box", "class Box<T> { T item; } class List<T> { T[] items; }")
        adds = [("add", box, "-"), ("add", self.part, "-")]
        questions = [("object", 0, "Box<Part>", 32, 16), ("object", 0, "List<Part>", 24, 16), ("object", 0, "Box`1", 24)]
        self.assertEqual(ask(adds + questions)[-3:], [["yes", "item.a"], ["yes", "items"], ["-"]])
        for doubtful in adds[:1], adds + [("add", self.other_part, "-")]:
            self.assertEqual(ask(doubtful + questions)[-3:], [["-"], ["yes", "items"], ["-"]])

    def test_classes_that_are_logged_under_one_name_are_unknown(self):
        twins = library(self.folder, "Twins", """class A<T> { class B { object one; } class C { object only; } }
                                                 class A { class B<T> { object other; } }""")
        self.assertEqual(ask([("add", twins, "-"), *(("object", 0, f"A.{name}<System.Int32>", 24, 16) for name in "BC")]),
                         [["found"], ["-"], ["yes", "only"]])

    def test_a_method_without_an_assembly_is_found_only_if_no_other_can_have_it(self):
        twin = library(self.folder, "Twin", WHOLE, "-r:Part.dll")
        for others, found in ([self.part], True), ([twin], False), (["/gone.dll"], False):
            answer = ask([*(("add", path, "-") for path in [self.whole, *others]), ("find", "-", "Whole:Run ()")])[-1]
            self.assertEqual(answer[0] != "0", found)

    def test_names_without_end_are_unknown(self):
        names = ["Shapes.Box<" * 1000 + "Shapes.Pair" + ">" * 1000 + "x", "]", ">", "<>", "[]", "*", "`",
                 "Shapes.Box<" + "," * 100 + ">", "Shapes.Pair" + "[]" * 100000]
        answers = ask([("add", built("shapes"), "-"), *(("object", 0, name, 0) for name in names),
                       *(("find", 0, f"{name}:{name} ({name})") for name in names)])
        self.assertEqual([answer[0] for answer in answers[1:]], ["-"] * len(names) + ["0"] * len(names))

    def test_a_small_budget_gives_the_right_answer_or_none(self):
        questions = [("add", self.whole, "-"), ("add", self.part, self.guid), whole(0), ("find", 0, "Whole:Run ()")]
        answers = {tuple(ask(questions, budget=size)[2]) for size in range(1000, 40000, 200)}
        self.assertEqual(answers, {("-",), tuple(WHOLE_NAMED)})

    def test_damaged_files_are_survived(self):
        original, folder, rng = built("shapes").read_bytes(), harness.scratch(), random.Random(1)
        questions = []
        for number in range(400):
            data = bytearray(original[:rng.randrange(len(original))] if number % 8 == 0 else original)
            for _ in range(min(len(data), 12)):
                data[rng.randrange(len(data))] = rng.randrange(128)
            (folder / f"{number}.exe").write_bytes(data)
            questions += [("add", folder / f"{number}.exe", "-"), ("object", number, "Shapes.Mixture[]", 32),
                          ("static", number, "Shapes.Program", 0), ("find", number, "Shapes.Program:Main ()")]
        answers = ask(questions)
        self.assertEqual({answer[0] for answer in answers[::4]}, {"found", "unreadable"})
        self.assertEqual({answer[0] for answer in answers[1::4]}, {"yes", "-"})


if __name__ == "__main__":
    unittest.main()
