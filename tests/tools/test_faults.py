"""Bad input, and faults around us."""

import os
import re
import resource
import signal
import unittest
from pathlib import Path

import harness
from harness import log, run
from tooltest import InFolder, posix_only, wait_until

READERS = [["info"], ["dump"], ["top"], ["leaks"], ["convert", "-o", "out.log"]]


def with_version(version):
    data = harness.log_bytes("calls-6.8")
    return data[:6] + bytes([version]) + data[7:]


class BadInput(InFolder):
    def test_each_kind_gets_one_message_and_harms_nothing(self):
        self.place("out.log", b"precious")
        os.mkdir("d")
        self.place("e", b"")
        self.place("t", b"Dear diary, this is no log of Mono's at all.\n" * 9)
        self.place("n", with_version(18))
        for name, word in [("absent", "No such file"), ("d", "folder"), ("e", "empty"), ("t", "not a"), ("n", "18")]:
            for command in READERS:
                with self.subTest(name=name, command=command[0]):
                    self.assertOneMessage(run(*command, name, status=1), f" {name}: ", word)
        self.assertFiles("out.log", "d", "e", "t", "n")
        self.assertEqual(Path("out.log").read_bytes(), b"precious")

    def test_log_that_powershell_took_for_text_is_named_with_the_way_out(self):
        # What > writes in 5.1, and in 6 to 7.3 under either code page; what | passes on in 5.1.
        ways = [("cp437", "utf-16"), ("cp850", "utf-8"), ("utf-8", "utf-8"), ("cp437", "utf-8-sig"), ("cp1252", "ascii")]
        for data in [harness.log_bytes("calls-6.8"), harness.log_bytes("calls-4.8"), log("calls-6.8").read_bytes()]:
            for read_as, written_as in ways:
                with self.subTest(start=data[:7], read_as=read_as, written_as=written_as):
                    text = re.sub("\r\n|\r|\n", "\r\n", data.decode(read_as, "replace"))
                    path = self.place(data=text.encode(written_as, "replace"))
                    self.assertOneMessage(run("info", path, status=1), "PowerShell", 'cmd /c "COMMAND > app.mlpd"')

    def test_force_reads_a_newer_version(self):
        info = run("info", "--json", "--force", "-", input=with_version(18)).json()
        self.assertEqual(info["calls"], harness.truth("calls-6.8")["calls"])

    def test_output_that_cannot_be_written_leaves_no_other(self):
        os.mkdir("folder")
        for output in ["absent/out.log", "folder"]:
            result = run("convert", "-o", "good.log", "-o", output, log("calls-6.8"), status=1)
            self.assertOneMessage(result, output)
        self.assertFiles("folder")

    def test_cut_log_is_converted_as_far_as_it_goes(self):
        path = self.place(data=harness.log_bytes("calls-6.8")[:-3000])
        events = run("info", "--json", path, status=3).json()["events"]
        last = run("convert", "app.mlpd", status=3).err.splitlines()[-1]
        self.assertRegex(last, f"app.mlpd: .*damaged.* {events:,} events .* to app.log")
        harness.clrlog_summary(Path("app.log"), strict=False)
        for command in [["dump"], ["top"], ["diff", log("calls-6.8")]]:
            result = run(*command, "--quiet", path, status=3)
            self.assertNotEqual(result.out, "")
            self.assertRegex(result.err, r"\A.*damaged.*\n\Z")

    def test_strict_makes_damage_a_failure(self):
        self.place(data=harness.log_bytes("calls-6.8")[:-3000])
        self.assertOneMessage(run("convert", "--strict", "app.mlpd", status=1), "app.mlpd")
        self.assertFiles("app.mlpd")

    def test_whole_log_without_a_clean_shutdown_only_warns(self):
        self.assertRegex(run("convert", "-o", "a.offview", log("killed-6.8")).err, "warning: .*shut")

    def test_memory_limit_is_named(self):
        result = run("convert", "--max-memory", "64K", "-o", "a.log", log("service-6.8"), status=1)
        self.assertOneMessage(result, "max-memory")
        self.assertFiles()


class FaultsAroundUs(InFolder):
    def test_full_disk_is_reported(self):
        result = run("convert", "-q", "-o", "/dev/full", log("calls-6.8"), status=1)
        self.assertOneMessage(result, "/dev/full", "No space")
        with open("/dev/full", "wb") as full:
            for command in [["info"], ["dump"], ["top"], ["convert", "-o", "-"]]:
                self.assertIn("No space", run(*command, log("calls-6.8"), stdout=full, status=1).err)

    def test_one_output_that_fails_takes_the_others_with_it(self):
        self.place("old.offview", b"precious")
        run("convert", "-o", "old.offview", "-f", "linker", "-o", "/dev/full", log("calls-6.8"), status=1)
        self.assertEqual(Path("old.offview").read_bytes(), b"precious")
        self.assertFiles("old.offview")

    @posix_only
    def test_file_size_limit_leaves_the_old_output(self):
        self.place("out.log", b"precious")
        result = run("convert", "-q", "-o", "out.log", self.place(), status=1,
                     preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (16000, 16000)))
        self.assertIn("out.log", result.err)
        self.assertEqual(Path("out.log").read_bytes(), b"precious")
        self.assertFiles("out.log", "app.mlpd")

    def test_closed_pipe_is_silent(self):
        read_end, write_end = os.pipe()
        os.close(read_end)
        self.addCleanup(os.close, write_end)
        for command in [["info"], ["dump"], ["top"], ["convert", "-o", "out.offview", "-f", "folded", "-o", "-"]]:
            self.assertEqual(run(*command, log("calls-6.8"), stdout=write_end, status=1).err, "")
        self.assertFiles()

    def feed_half(self, process):
        """The pipe holds less than this, so the command is reading when it returns."""
        process.stdin.write(harness.log_bytes("service-6.8")[:2_000_000])
        process.stdin.flush()

    @posix_only
    def test_signal_drops_the_outputs_and_ends_the_command(self):
        self.place("out.log", b"precious")

        def by_default_and_without_a_core():
            signal.signal(number, signal.SIG_DFL)
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))

        # A sanitizer keeps the signals of faults for itself, so those are left out.
        for name in ["INT", "TERM", "HUP", "QUIT", "USR1", "USR2", "ALRM", "VTALRM", "XCPU", "RTMIN"]:
            number = signal.Signals["SIG" + name]
            process = self.start("convert", "-o", "out.log", "-o", "new.offview", "-",
                                 preexec_fn=by_default_and_without_a_core)
            self.feed_half(process)
            process.send_signal(number)
            wait_until(lambda: process.poll() is not None)
            self.assertEqual(process.returncode, -number)
            self.assertEqual(process.stderr.read(), b"mlpd2clrprof: interrupted\n")
            self.assertFiles("out.log")
        self.assertEqual(Path("out.log").read_bytes(), b"precious")

    @posix_only
    def test_resized_terminal_is_no_interrupt(self):
        process = self.start("convert", "-o", "out.offview", "-")
        self.feed_half(process)
        process.send_signal(signal.SIGWINCH)
        process.communicate(harness.log_bytes("service-6.8")[2_000_000:])
        self.assertEqual(process.returncode, 0)

    @posix_only
    def test_hangup_stays_ignored_under_nohup(self):
        process = self.start("convert", "-o", "out.offview", "-",
                             preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_IGN))
        self.feed_half(process)
        process.send_signal(signal.SIGHUP)
        process.communicate(harness.log_bytes("service-6.8")[2_000_000:])
        self.assertEqual(process.returncode, 0)


class HostileNames(InFolder):
    def assertInert(self, data):
        self.assertNotRegex(data.decode("utf-8"), "[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e]")

    def test_names_from_a_log_stay_text(self):
        path = harness.crafted("hostile-names")
        tops = [["top", "--all", "--by", by] for by in ["self", "alloc", "exceptions", "locks"]]
        for command in [["info"], ["dump"], ["leaks", "--all"], ["diff", log("full-6.8")], *tops]:
            with self.subTest(command):
                result = run(*command, path)
                self.assertInert(result.data + result.err.encode())
                self.assertInert(run(*command, "--json", path).data)
        self.assertIn("\\x1b", run("top", "--all", path).out)
        self.assertInert(run("top", "--thread", "nobody", path, status=1).err.encode())

    def test_arguments_stay_text(self):
        word = "\x1b[2J\nline\u202e"
        for args in [[word], ["info", word], ["info", "--" + word], ["convert", "-f", word, "x"],
                     ["top", "--by", word, "x"], ["record", "--options", word, "x"]]:
            result = run(*args, status=[1, 2])
            self.assertOneMessage(result, "\\x1b")
            self.assertInert(result.err.encode())


if __name__ == "__main__":
    unittest.main()
