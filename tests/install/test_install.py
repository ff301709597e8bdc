"""What `make install` gives."""

import re
import unittest

import harness
import staged


def headers():
    return sorted((staged.folder("includedir") / "mprof").glob("*.h"))


def declared_functions():
    code = re.sub(r"(?s)/\*.*?\*/", "", "".join(header.read_text() for header in headers()))
    return set(re.findall(r"\b(mprof_\w+)\((?!\*)", code))


def global_symbols(*args):
    listing = harness.execute("nm", "--defined-only", "--extern-only", *args).out
    return set(re.findall(r"(?m)^[0-9a-f]+ [^A] (\S+)$", listing))


def files_under(folder):
    return [path for path in folder.rglob("*") if not path.is_dir()]


class Files(unittest.TestCase):
    def test_install_gives_these_files_and_no_others(self):
        expected = {
            "bindir": ["mlpd2clrprof"],
            "libdir": ["libmprof.a", "libmprof.la", "libmprof.so", "libmprof.so.1", "pkgconfig/mprof.pc",
                       "libmprof/libmono-profiler-mprof.so", "libmprof/libmono-profiler-mprof4.so",
                       (staged.folder("libdir") / "libmprof.so").resolve().name],
            "includedir": [f"mprof/{path.name}" for path in (staged.SOURCE / "include/mprof").glob("*.h")],
            "bashcompletiondir": ["mlpd2clrprof"],
            "mandir": ["man1/mlpd2clrprof.1", "man3/libmprof.3"],
        }
        self.assertCountEqual(files_under(staged.root()),
                              [staged.folder(key) / name for key, names in expected.items() for name in names])

    def test_uninstall_leaves_no_file(self):
        destination = staged.install()
        self.assertTrue(files_under(destination))
        staged.make("uninstall", f"DESTDIR={destination}")
        self.assertEqual(files_under(destination), [])

    def test_the_installed_tool_finds_its_library_and_converts_a_log_elsewhere(self):
        elsewhere = harness.scratch()
        (elsewhere / "app.mlpd").write_bytes(harness.log_bytes("calls-6.8"))
        beside = staged.setting("prefix") != "/usr" and staged.folder("bindir").parent / "lib" == staged.folder("libdir")
        staged.tool("convert", "-f", "offview", "app.mlpd", cwd=elsewhere,
                    env={"LD_LIBRARY_PATH": ""} if beside else None)
        self.assertEqual(staged.fib_calls((elsewhere / "app.offview").read_text()), 177)

    def test_the_library_and_pkg_config_give_the_same_release(self):
        source = staged.write("version.c", "#include <mprof/mprof.h>\n#include <stdio.h>\n"
                                           "int main(void) { puts(mprof_version()); }\n")
        self.assertEqual(staged.execute(staged.build(source)).out.split(), staged.pkg_config("--modversion"))

    def test_the_man_page_names_every_function_and_no_other(self):
        page = (staged.folder("mandir") / "man3/libmprof.3").read_text()
        self.assertEqual(set(re.findall(r'\b(mprof_\w+) "?\(\)', page)), declared_functions())


class Symbols(unittest.TestCase):
    def test_the_shared_library_exports_the_declared_functions_under_a_version(self):
        exported = global_symbols("--dynamic", staged.folder("libdir") / "libmprof.so")
        self.assertEqual({symbol.partition("@@MPROF_")[0] for symbol in exported}, declared_functions())
        self.assertEqual([symbol for symbol in exported if "@@MPROF_" not in symbol], [])

    def test_the_static_library_has_no_other_global_symbol(self):
        self.assertEqual(global_symbols(staged.folder("libdir") / "libmprof.a"), declared_functions())

    def test_the_library_calls_nothing_that_prints_or_exits(self):
        used = harness.execute("nm", "--undefined-only", staged.folder("libdir") / "libmprof.a").out
        names = set(re.findall(r" U (\w+)", used))
        self.assertIn("inflate", names)
        self.assertEqual(names & {"exit", "_exit", "stdout", "stderr", "printf", "puts", "perror", "g_print",
                                  "g_printerr", "setlocale"}, set())


class Headers(unittest.TestCase):
    def test_each_compiles_alone_and_twice_as_c11_and_cxx17(self):
        for header in headers():
            for compiler, language, standard in [("cc", "c", "c11"), ("c++", "c++", "c++17")]:
                with self.subTest(header=header.name, standard=standard):
                    harness.execute(compiler, f"-std={standard}", *staged.STRICT, "-fsyntax-only",
                                    "-I", staged.folder("includedir"), "-x", language, "-",
                                    input=f"#include <mprof/{header.name}>\n".encode() * 2)

    def test_cxx_links_to_every_function(self):
        uses = "".join(f"auto *use_{name} = {name};\n" for name in sorted(declared_functions()))
        compiled = harness.scratch() / "uses.o"
        harness.execute("c++", "-std=c++17", "-c", "-o", compiled, "-I", staged.folder("includedir"),
                        staged.write("uses.cc", f"#include <mprof/mprof.h>\n{uses}"))
        wanted = harness.execute("nm", "--undefined-only", compiled).out
        self.assertEqual(set(re.findall(r" U (\w*mprof\w+)", wanted)), declared_functions())

    def test_none_mentions_glib(self):
        for header in headers():
            self.assertNotRegex(header.read_text(), r"glib|\bg_\w+|\bG[A-Z][a-z]\w+|\bg(u?int|size|char|bool|pointer)")


if __name__ == "__main__":
    unittest.main()
