"""record, with the system's Mono, and with scripts that stand in for other ones."""

import fcntl
import os
import pty
import re
import signal
import socket
import termios
import unittest
from pathlib import Path

import harness
import tracefile
from harness import run
from recordtest import ECHO, IS_OLD, Recording, fake_mono, info, side_by_side
from tooltest import InFolder, wait_until


class Running(Recording):
    def test_arguments_streams_and_status_pass_through(self):
        words = ["7", "two words", "$HOME;*", "--help", ""]
        result = run("record", "--", ECHO, *words, input=b"typed\n", status=7)
        self.assertEqual(result.out, "".join(f"[{word}]\n" for word in words + ["typed"]))
        self.assertIn("ready\n", result.err)
        self.assertIn("mlpd2clrprof top echo.mlpd\n", result.err)
        self.assertFiles("echo.mlpd")

    @unittest.skipUnless(IS_OLD, "later profilers log no coverage")
    def test_coverage_has_the_lines_that_ran(self):
        harness.execute("mcs", "-debug", "-out:covered.exe", tracefile.SOURCE)
        run("record", "--for", "memory", "--options", "coverage,covfilter=+[covered]", "covered.exe")
        tracefile.check_lines(self, "covered.mlpd")

    def test_default_name_keeps_earlier_logs(self):
        self.place("echo.mlpd", b"earlier")
        self.assertEqual(run("record", "-q", ECHO, 0, "--print").err, "ready\n")
        self.assertEqual(Path("echo.mlpd").read_bytes(), b"earlier")
        self.assertGreater(info("echo-2.mlpd")["calls"], 0)

    def test_each_preset_records_its_events(self):
        expected = {"cpu": {"sample"}, "calls": {"enter"}, "memory": {"allocation"},
                    "leaks": {"allocation", "heap_object"}}
        service = harness.program("service")
        side_by_side(lambda preset: run("record", "--for", preset, "-o", preset, "--", service, 1), expected)
        for preset, kinds in expected.items():
            self.assertEqual(set(info(preset)["event_kinds"]) & set().union(*expected.values()), kinds, preset)

    def test_calls_deeper_than_monos_default_are_kept(self):
        run("record", "--for", "calls", "-o", "a.mlpd", "--", harness.program("deep"), "deeper")
        calls = harness.mlpd_summary(Path("a.mlpd"))["calls_by_method"]
        self.assertEqual(calls["Deep:Down (int)"], 9 * 5001 + 3)

    def test_no_name_is_taken_for_a_command_or_options(self):
        names = ["|touch owned", "a,calls", "#1", "+x", "-y", "q\"u'o\\te", "Größe 100%"]
        side_by_side(lambda name: run("record", "--for", "memory", "-o", name, "--", ECHO), names)
        for name in names:
            self.assertEqual(info(name)["calls"], 0)
        self.assertFiles(*names)

    def test_printed_names_are_safe_too(self):
        names = ["|touch owned", "a,calls", "#1", "+x", "q\"u'o\\te"]
        names = [name for name in names if "," not in name or not IS_OLD]
        printed = [run("record", "--print", "--for", "memory", "-o", name).out.rstrip("\n") for name in names]
        side_by_side(lambda options: harness.execute("mono", f"--profile={options}", ECHO), printed)
        self.assertFiles(*names)

    def test_process_id_and_time_go_into_the_name(self):
        run("record", "--options", "zip", "-o", "a-%p-%t-%%p.mlpd", "--", ECHO)
        (name,) = os.listdir()
        self.assertRegex(name, rf"^a-{info(name)['process_id']}-20\d{{12}}-%p\.mlpd$")
        self.assertEqual(Path(name).read_bytes()[:2], b"\x1f\x8b")

    def test_signal_reaches_the_program_and_ends_us_alike(self):
        process = self.start_echo("-o", "a.mlpd")
        process.send_signal(signal.SIGTERM)
        self.assertEqual(process.wait(harness.TIMEOUT), -signal.SIGTERM)
        self.assertIn(b"recorded a.mlpd", process.stderr.read())
        self.assertFiles("a.mlpd")

    def test_control_c_is_left_to_the_program(self):
        mono = fake_mono("6.8.0", "trap 'exit 9' INT; echo ready; while :; do sleep 0.1; done")
        keyboard, terminal = pty.openpty()
        self.addCleanup(os.close, keyboard)
        self.addCleanup(os.close, terminal)

        def take_terminal():
            signal.signal(signal.SIGINT, signal.SIG_DFL)
            fcntl.ioctl(0, termios.TIOCSCTTY, 0)

        process = self.start("record", "--open-port", "--mono", mono, ECHO, stdin=terminal, start_new_session=True,
                             preexec_fn=take_terminal)
        process.stdout.readline()
        os.write(keyboard, b"\x03")
        self.assertEqual(process.wait(harness.TIMEOUT), 9)
        self.assertFiles()

    def test_sigusr1_takes_a_heap_shot_that_can_be_read_at_once(self):
        process = self.start_echo("--for", "leaks", "--options", "heapshot=ondemand,zip", "-o", "a.mlpd")
        for count in [1, 2]:
            process.send_signal(signal.SIGUSR1)
            self.assertIn(b"asked Mono", process.stderr.readline())
            wait_until(lambda: run("info", "--json", "a.mlpd", status=None).out.count('"references"') == count)
        process.communicate()
        self.assertEqual((process.returncode, len(info("a.mlpd")["heapshots"])), (0, 2))

    def test_sigusr1_never_goes_to_a_port_that_mono_did_not_open(self):
        mono = fake_mono("6.8.0", 'echo "$@"; read -r _; sleep 0.3')
        process = self.start("record", "--open-port", "--mono", mono, "--options", "heapshot=ondemand,zip", ECHO)
        port = int(re.search(rb"port=(\d+)", process.stdout.readline())[1])
        with socket.create_server(("127.0.0.1", port)) as other:
            process.send_signal(signal.SIGUSR1)
            process.communicate()
            other.setblocking(False)
            self.assertRaises(BlockingIOError, other.accept)

    def test_port_of_another_program_is_refused(self):
        with socket.create_server(("127.0.0.1", 0)) as server:
            port = server.getsockname()[1]
            result = run("record", "--options", f"heapshot=ondemand,port={port}", "--", ECHO, status=1)
        self.assertOneMessage(result, f"port {port}")
        self.assertFiles()

    def test_missing_log_is_explained_and_replaces_nothing(self):
        self.place("a.mlpd", b"earlier")
        result = run("record", "--open-port", "--mono", fake_mono("6.12.0"), "-o", "a.mlpd", "--", ECHO, status=1)
        self.assertIn("libmono-profiler", result.err)
        self.assertNotIn("next", result.err)
        self.assertEqual(Path("a.mlpd").read_bytes(), b"earlier")
        self.assertFiles("a.mlpd")

    def test_nothing_starts_without_a_program_a_mono_or_a_place_for_the_log(self):
        for args, status, word in [(["absent.exe"], 1, "absent.exe"), (["--mono", "/absent", ECHO], 1, "/absent"),
                                   (["-o", "absent/a", ECHO], 1, "absent/a"), (["-o", ".", ECHO], 1, "directory"),
                                   (["-o", ECHO, ECHO], 2, "program itself"), (["-o", "-", ECHO], 2, "-o"),
                                   ([], 2, "needs a program")]:
            self.assertOneMessage(run("record", *args, status=status), word)
        self.assertFiles()

    def test_precompiled_code_is_turned_off_only_with_calls(self):
        mono = fake_mono("6.12.0")
        record = ["record", "--open-port", "--mono", mono]
        self.assertIn("-O=-aot", run(*record, "--for", "calls", ECHO, status=1).out)
        self.assertNotIn("-O=-aot", run(*record, "--options", "nocalls", ECHO, status=1).out)


class Spelling(InFolder):
    def spelled(self, version, preset, options, **keywords):
        return run("record", "--print", "--mono", fake_mono(version), "--for", preset, "--options", options,
                   **keywords)

    def test_typed_options_are_spelled_as_mono_wants_them(self):
        for typed, expected in [("sample=1000", "gc,sample=1000"), (" Sample = 1000Hz , zip,", "gc,sample=1000,zip"),
                                ("--profile=log:sample=cycles/50", "gc,sample=50"), ("sample-real", "gc,sample-real"),
                                ("heapshot=2s", "sample,gc,heapshot=2000ms"), ("heapshot=5GC", "sample,gc,heapshot=5gc"),
                                ("gc,nodefaults", "nodefaults,sample,gc"), ("alloc,noalloc", "sample,gc,nogcalloc"),
                                ("calls,callspec='N:A,T:B'", 'sample,gc,calls,callspec="N:A,T:B",calldepth=1000000')]:
            self.assertEqual(self.spelled("6.8.0", "cpu", typed).out, f"log:{expected},noexception\n")

    def test_the_open_port_is_told_even_if_quiet(self):
        result = run("record", "--print", "--quiet", "--mono", fake_mono("6.8.0"))
        self.assertRegex(result.err, "every interface, with no password.* mprof:")

    def test_cpu_leaves_exceptions_on_if_anything_else_wants_them(self):
        for args in [["--for", "calls", "--for", "cpu"], ["--for", "cpu", "--options", "exception"]]:
            self.assertNotIn("noexception", run("record", "--print", "--mono", fake_mono("6.8.0"), *args).out)

    def test_old_mono_gets_its_own_spelling(self):
        for preset, typed, expected in [("all", "gcmove", "calls,alloc,heapshot,calldepth=1000000"),
                                        ("calls", "counter,calldepth=9", "noalloc,calls,counters,calldepth=9"),
                                        ("cpu", "sample=500", "nocalls,noalloc,sample=cycles/500")]:
            self.assertEqual(self.spelled("4.8.1", preset, typed).out, f"log:{expected}\n")
        self.assertOneMessage(self.spelled("4.8.1", "calls", "callspec=N:A", status=2), "too old", "callspec")

    def test_only_old_mono_takes_coverage_and_its_filters_add_up(self):
        typed = "coverage,covfilter=+[app],covfilter=-[app]Shop.Cart"
        self.assertTrue(self.spelled("4.8.1", "cpu", typed).out.endswith(f",{typed}\n"))
        self.assertOneMessage(self.spelled("6.8.0", "cpu", typed, status=2), "before 5.6", "-f lcov")
        self.assertOneMessage(self.spelled("4.8.1", "cpu", "covfilter=app", status=2), "+[app]")

    def test_wrong_options_are_refused_before_the_program_starts(self):
        for typed, word in [("aloc", "'alloc'"), ("hsmode=500ms", "'heapshot'"), ("heapshot=often", "ondemand"),
                            ("heapshot=5", "5gc"), ("maxframes=64", "32"), ("sample=0", "frequency"),
                            ("port=70000", "65535"), ("calldepth", "number"), ("zip=9", "no value"),
                            ("output=|sh", "-o"), ("report", "-o"), ("callspec='N:A", "quote")]:
            self.assertOneMessage(run("record", "--options", typed, "--", ECHO, status=2), word)
        self.assertOneMessage(run("record", "--for", "leak", "--", ECHO, status=2), "'leaks'")
        self.assertFiles()


if __name__ == "__main__":
    unittest.main()
