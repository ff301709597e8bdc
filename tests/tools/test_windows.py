"""What is particular to Windows, under Wine. $NATIVE is the command as built for this machine."""

import os
import re
import shlex
import signal
import unittest
import zipfile
from pathlib import Path

import harness
from harness import log, run
from tooltest import InFolder, on_terminal, wait_until

NATIVE = os.environ["NATIVE"]
EXE = harness.BUILD / "tools/.libs/mlpd2clrprof.exe"
CALLS = log("calls-6.8")


def native(*args, **keywords):
    return harness.execute(NATIVE, *args, **keywords)


def offview():
    return native("convert", "-f", "offview", "-o", "-", CALLS).data


def windows(path):
    return "Z:" + str(path).replace("/", "\\")


def staged(how, what, *args, **keywords):
    return harness.execute(harness.built("tests/windows/stage"), how, what, windows(EXE), *args, **keywords)


class Paths(InFolder):
    def test_spaces_backslashes_and_any_letters(self):
        deep = "/".join(["a folder of a long name"] * 12)
        for folder in ["my logs", "Größe 計算 😀", deep]:
            with self.subTest(folder):
                os.makedirs(folder)
                path = self.place(f"{folder}/мой лог.mlpd")
                for spelled in [windows(path), f"{folder}/{path.name}".replace("/", "\\"), "\\\\?\\" + windows(path)]:
                    result = run("convert", "-f", "offview", spelled)
                    self.assertIn(spelled.removesuffix(".mlpd") + ".offview", result.err)
                    self.assertEqual(sorted(os.listdir(folder)), ["мой лог.mlpd", "мой лог.offview"])
                    self.assertEqual(path.with_suffix(".offview").read_bytes(), offview())
                    path.with_suffix(".offview").unlink()

    def test_dot_in_a_folders_name_is_no_extension(self):
        os.mkdir("v1.2")
        self.assertNotIn("extension", run("convert", "-o", "v1.2\\plain", CALLS).err)

    def test_one_file_is_known_under_every_spelling(self):
        path = self.place()
        os.link(path, "hard")
        for output in ["APP.MLPD", ".\\app.mlpd", windows(path), "app.mlpd.", "hard"]:
            self.assertOneMessage(run("convert", "-o", output, "app.mlpd", status=2), "log itself")
        for words in ["-o app.mlpd - <app.mlpd", "-o - app.mlpd >>app.mlpd"]:
            result = harness.execute(harness.LAUNCHER, "cmd", "/c", f"{windows(EXE)} convert {words}", status=2)
            self.assertIn("log itself", result.err)
        for output in ["GRÖßE", ".\\größe", "größe."]:
            self.assertOneMessage(run("convert", "-o", "größe", "-o", output, CALLS, status=2), "two outputs")

    def test_nul_is_a_device_and_no_terminal(self):
        run("convert", "-o", "NUL", "-o", "nul", CALLS)
        self.assertFiles()
        with open(os.devnull, "wb") as nowhere:
            run("convert", "-f", "pprof", "-o", "-", CALLS, stdout=nowhere)

    def test_assembly_is_found_on_a_drive_and_never_sought_on_a_server(self):
        """Wine takes \\\\server\\share from a folder of its prefix."""
        exe = harness.program("held_by_main")
        data = harness.record("held_by_main", "heapshot", 1, "return").read_bytes()
        for folder in [Path("d"), harness.BUILD / "wine/dosdevices/unc/server/share"]:
            folder.mkdir(parents=True, exist_ok=True)
            (folder / exe.name).write_bytes(exe.read_bytes())

        def names_the_field(logged_folder, *args):
            logged = logged_folder.ljust(len(str(exe.parent)) + 1, "\\") + exe.name
            self.place(data=data.replace(str(exe).encode(), logged.encode()))
            return '"Payload"' in run("convert", "-f", "heapsnapshot", "-o", "-", *args, "app.mlpd").out

        self.assertTrue(names_the_field("d"))
        self.assertFalse(names_the_field("\\\\server\\share"))
        self.assertTrue(names_the_field("\\\\server\\share", "--assemblies", "\\\\server\\share"))


class Streams(InFolder):
    def test_pipe_of_windows_gives_the_same_bytes(self):
        self.place()
        for words in [["convert", "-o", "-"], ["dump"], ["top", "--json"]]:
            self.assertEqual(staged("pipe", "app.mlpd", *words, "-").data, native(*words, CALLS).data)

    def test_log_may_lie_past_4_gib(self):
        with open("sparse", "wb") as stream:
            stream.seek(2**32 + 5)
            stream.write(harness.log_bytes("calls-6.8"))
        with open("sparse", "rb") as stream:
            stream.seek(2**32 + 5)
            self.assertEqual(run("convert", "-o", "-", "-", stdin=stream).data, native("convert", "-o", "-", CALLS).data)


class WholeOrNothing(InFolder):
    def half_way(self):
        self.place("out.log", b"precious")
        process = self.start("convert", "-o", "out.log", "-o", "new.offview", "-")
        process.stdin.write(harness.log_bytes("service-6.8")[:2_000_000])
        process.stdin.flush()
        self.assertEqual(len(os.listdir()), 3)
        return process

    def assertUntouched(self):
        wait_until(lambda: os.listdir() == ["out.log"])
        self.assertEqual(Path("out.log").read_bytes(), b"precious")

    def test_ctrl_c_while_a_pipe_is_silent(self):
        process = self.half_way()
        process.send_signal(signal.SIGINT)  # Wine makes a Ctrl-C of it
        self.assertEqual(process.wait(harness.TIMEOUT), 0xC000013A & 0xFF)
        self.assertEqual(process.stderr.read(), b"mlpd2clrprof: interrupted\n")
        self.assertUntouched()

    def test_killed_process_leaves_nothing_either(self):
        self.half_way().kill()
        self.assertUntouched()

    def test_file_that_a_viewer_holds_is_named(self):
        self.place("out.log", b"precious")
        result = staged("hold", "out.log", "convert", "-o", "new.offview", "-o", "out.log", CALLS, status=1)
        self.assertOneMessage(result, "out.log: another program has it open")
        self.assertUntouched()

    def test_private_file_stays_private(self):
        self.place("out.log", b"old").chmod(0o600)
        run("convert", "-o", "out.log", CALLS, umask=0)
        self.assertEqual(Path("out.log").stat().st_mode & 0o007, 0)  # Wine has its own idea of the group


class Console(InFolder):
    def shown(self, columns, *args, status=0, **environment):
        *rows, state = staged("console", columns, *args, status=status,
                              env=os.environ | {"TERM": "", "NO_COLOR": ""} | environment).out.splitlines()
        self.assertEqual(state, "437 7", "the code page and the colours are put back")
        return rows

    def test_table_is_that_of_a_terminal_one_column_narrower(self):
        for columns in [50, 120]:
            words = ["top", "--quiet", "--tree", log("full-6.8")]
            self.assertEqual(self.shown(columns, *words, NO_COLOR="1"),
                             on_terminal(*words, columns=columns - 1, tool=NATIVE, NO_COLOR="1").splitlines())

    def test_heading_is_bright_and_rows_are_plain(self):
        rows = self.shown(100, "top", "--quiet", CALLS)
        self.assertRegex(rows[0], r"^\{15\}Methods[^{]*$")
        self.assertRegex(next(row for row in rows if "Calls.Main" in row), r"^[^{]*$")
        self.assertRegex(next(row for row in rows if "more rows" in row), r"^\{8\}")

    def test_letters_outside_the_code_page_are_shown(self):
        self.assertIn("Größe-лог.mlpd", self.shown(100, "info", "Größe-лог.mlpd", status=1)[0])

    def test_console_is_neither_a_log_nor_a_place_for_binary_output(self):
        self.assertIn("standard input is a terminal", self.shown(120, "info", "-", status=2)[0])
        self.assertIn("not text", self.shown(120, "convert", "-f", "pprof", "-o", "-", CALLS, status=2)[0])


class Record(InFolder):
    def test_it_prints_the_options_and_runs_nothing(self):
        words = ["record", "--print", "--for", "leaks", "-o", "C:\\my logs\\app.mlpd"]
        result = run(*words)
        self.assertEqual(result.out, native(*words, env={"PATH": ""}).out)
        self.assertIn("TCP port", result.err)
        for words in [[], ["--", "app.exe"], ["--print", "--mono", "mono.exe"]]:
            self.assertOneMessage(run("record", *words, status=2), "none could be tried", "--print")
        self.assertFiles()


class Zip(InFolder):
    """Wine is given no folder of DLLs here."""

    def setUp(self):
        super().setUp()
        (archive,) = harness.BUILD.glob("libmprof-*-windows-x64.zip")
        zipfile.ZipFile(archive).extractall("Téléchargements")
        (self.root,) = Path("Téléchargements").absolute().iterdir()

    def launch(self, program, *args):
        return harness.execute(harness.LAUNCHER, self.root / program, *args,
                               env=os.environ | {"WINEPATH": ""})

    def compile(self, example, output, *flags):
        harness.execute(*shlex.split(os.environ["CC"]), "-Wall", "-Wextra", "-Wpedantic", "-Werror", *flags,
                        "-Iinclude", "-o", output, f"docs/examples/{example}.c", "-Llib", "-lmprof", cwd=self.root)

    def test_it_runs_when_unpacked_and_has_the_licences_of_its_dlls(self):
        self.assertEqual(self.launch("mlpd2clrprof.exe", "convert", "-f", "offview", "-o", "-", CALLS).data, offview())
        licences = {"libglib-2.0-0": ("licenses/GLib.txt", "GNU LESSER GENERAL PUBLIC LICENSE"),
                    "libgmodule-2.0-0": ("licenses/GLib.txt", "source package glib2.0 2."),
                    "libwinpthread-1": ("licenses/MinGW-w64.txt", "winpthreads"),
                    "zlib1": ("licenses/zlib.txt", "Mark Adler"), "libmprof-1": ("LICENSE", "Permission")}
        self.assertEqual({path.stem for path in self.root.glob("*.dll")}, set(licences))
        for name, words in [*licences.values(), ("licenses/PCRE2.txt", "University of Cambridge")]:
            self.assertIn(words, (self.root / name).read_text())

    def test_library_exports_the_public_functions_alone(self):
        listing = harness.execute("x86_64-w64-mingw32-objdump", "-p", self.root / "libmprof-1.dll").out
        public = re.findall(r"(?m)^ +(\w+);", (harness.TESTS.parent / "lib/libmprof.map").read_text())
        self.assertCountEqual(re.findall(r"(?m)^\t\[ *\d+\] (\w+)$", listing), public)

    def test_plug_in_builds_against_it_and_loads(self):
        self.compile("count", self.folder / "count.dll", "-shared")
        os.rename("count.dll", "zähler.dll")
        result = self.launch("mlpd2clrprof.exe", "convert", "--plugin", "zähler.dll", "-f", "count", "-o", "-",
                             "--all-frames", CALLS)
        self.assertEqual(result.out, f"Total number of calls: {harness.truth('calls-6.8')['calls']}\n")


if __name__ == "__main__":
    unittest.main()
