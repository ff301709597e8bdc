"""linker."""

import unittest

import harness
import readers
from readers import convert


class Linker(readers.TestCase):
    def test_names_have_the_linkers_spelling(self):
        for log in ("calls-4.8", "calls-5.14", "calls-6.8"):
            with self.subTest(log):
                result = convert("linker", log)
                entries = readers.linker(result)
                self.assertLessEqual({
                    ("calls", "Demo.Box`1", "Put"), ("calls", "Demo.Outer/Inner", "Run"),
                    ("calls", "Demo.Calls", ".cctor"), ("calls", "Demo.Calls", "Pick"),
                    ("calls", "Demo.Größe", "計算"), ("mscorlib", "System.String", "Concat"),
                    ("mscorlib", "System.Collections.Generic.Dictionary`2", ".ctor")}, set(entries))
                self.assertNotIn(("calls", "Demo.Box`1", "get_Item"), entries)
                self.assertEqual(entries, sorted(set(entries)))

    def test_wrappers_and_dynamic_code_are_left_out(self):
        entries = readers.linker(convert("linker", "emit-6.8", "--all-frames"))
        self.assertEqual({assembly for assembly, _, _ in entries}, {"emit", "mscorlib"})
        self.assertFalse([entry for entry in entries if "icall_wrapper" in entry[2] or "runtime_invoke" in entry[2]])

    def test_a_type_that_two_assemblies_define_is_listed_under_both(self):
        folder = harness.scratch()
        (folder / "twin.cs").write_text("public class Twin { public static void Run() { } }")
        (folder / "app.cs").write_text("""class App { static void Main(string[] files) {
            foreach (var file in files)
                System.Reflection.Assembly.LoadFrom(file).GetType("Twin").GetMethod("Run").Invoke(null, null);
        } }""")
        for arguments in ("app.cs", "-t:library -out:one.dll twin.cs", "-t:library -out:two.dll twin.cs"):
            harness.execute("mcs", *arguments.split(), cwd=folder)
        harness.execute("mono", "--profile=log:calls,output=app.mlpd", "app.exe", "one.dll", "two.dll", cwd=folder)
        self.assertEqual([entry for entry in readers.linker(convert("linker", folder / "app.mlpd")) if "Twin" in entry],
                         [("one", "Twin", "Run"), ("two", "Twin", "Run")])

    def test_two_assemblies_of_one_file_name_stay_apart(self):
        folder = harness.scratch()
        (folder / "app.cs").write_text("""class App { static void Main(string[] files) {
            foreach (var file in files)
                foreach (var type in System.Reflection.Assembly.LoadFile(file).GetTypes())
                    type.GetMethod("Run").Invoke(null, null);
        } }""")
        harness.execute("mcs", "app.cs", cwd=folder)
        for name in ("One", "Two"):
            (folder / "lib.cs").write_text("".join(
                f"public class {kind} {{ public static void Run() {{ }} }}" for kind in (name, "Twin")))
            harness.execute("mcs", "-t:library", f"-out:{name}.dll", "lib.cs", cwd=folder)
            (folder / name).mkdir()
            (folder / f"{name}.dll").rename(folder / name / "plugin.dll")
        harness.execute("mono", "--profile=log:calls,output=app.mlpd", "app.exe",
                        folder / "One/plugin.dll", folder / "Two/plugin.dll", cwd=folder)

        def listed(glob):
            return [entry[:2] for entry in readers.linker(convert("linker", folder / "app.mlpd", "--include", glob))]

        self.assertEqual(listed("plugin.dll"), [("One", "One"), ("One", "Twin"), ("Two", "Twin"), ("Two", "Two")])
        self.assertEqual(listed("Two"), [("Two", "Two")])

    def test_methods_below_calldepth_are_listed(self):
        entries = readers.linker(convert("linker", harness.record("calls", "calls,calldepth=1")))
        self.assertIn(("calls", "Demo.Box`1", "Put"), entries)

    def test_a_method_of_unknown_assembly_is_listed_under_every_one(self):
        path = harness.scratch() / "renamed.mlpd"
        path.write_bytes(harness.log_bytes("calls-6.8").replace(b"Demo.Outer.Inner\0", b"Demo.Outer.Other\0"))
        self.assertEqual([entry[0] for entry in readers.linker(convert("linker", path)) if "Demo.Outer/Inner" in entry and "Run" in entry],
                         ["calls", "mscorlib"])

    def test_unknown_assemblies_are_blamed_on_the_damage(self):
        message = convert("linker", "crashed-i386", status=1).err.splitlines()[-1]
        self.assertIn("record an undamaged one", message)

    def test_calls_of_wrappers_alone_are_as_good_as_none(self):
        folder = harness.scratch()
        (folder / "app.cs").write_text("class App { static void Main() { } }")
        harness.execute("mcs", "app.cs", cwd=folder)
        harness.execute("mono", "--profile=log:calls,callspec=wrapper,output=app.mlpd", "app.exe", cwd=folder)
        self.assertTrue(harness.run("info", "--json", folder / "app.mlpd").json()["formats"]["linker"]["fills"])
        result = convert("linker", folder / "app.mlpd")
        self.assertIn(("app", "App", "Main"), readers.linker(result))

    def test_without_calls_it_lists_what_the_log_names(self):
        result = convert("linker", "sample-6.8")
        self.assertLessEqual({"Hot", "Main", "Outer", "Sleeper", "Warm"},
                             {method for _, kind, method in readers.linker(result) if kind == "Demo.Busy"})
        self.assertEqual(readers.linker(convert("linker", "sample-6.8", "--include", "*:Hot *")),
                         [("busy", "Demo.Busy", "Hot")])


if __name__ == "__main__":
    unittest.main()
