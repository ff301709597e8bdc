"""record destroys no file, and gives each recording a name of its own."""

import gzip
import os
import signal
import unittest
from pathlib import Path

import harness
from harness import run
from recordtest import ECHO, Recording, compiled, fake_mono, info, script, side_by_side
from tooltest import wait_until

LIGHT = ["--for", "memory"]


class Files(Recording):
    def test_file_that_is_no_log_is_never_replaced(self):
        for data in [ECHO.read_bytes(), b"notes\n", gzip.compress(b"notes\n")]:
            path = self.place("precious", data)
            self.assertOneMessage(run("record", "-o", path, "--", ECHO, status=1), "not a Mono log")
            self.assertEqual(path.read_bytes(), data)
        self.assertFiles("precious")

    def test_swapped_names_destroy_neither(self):
        program, log = self.place("app.exe", ECHO.read_bytes()), self.place()
        self.assertOneMessage(run("record", "-o", program, "--", log, status=1), "not an assembly")
        self.assertEqual((program.read_bytes(), log.read_bytes()), (ECHO.read_bytes(), harness.log_bytes("calls-6.8")))

    def test_old_log_outlives_a_program_that_does_not_start(self):
        log = self.place()
        for words in [[compiled("echo", "-target:library")], [self.place("cut.exe", ECHO.read_bytes()[:300])],
                      ["--no-such-option", ECHO]]:
            result = run("record", "-o", log, "--", *words, status=[1, 2])
            self.assertIn("did not start", result.err)
            self.assertNotIn("recorded", result.err)
            self.assertEqual(log.read_bytes(), harness.log_bytes("calls-6.8"))
        self.assertFiles("app.mlpd", "cut.exe")

    def test_old_log_or_empty_file_gives_way_to_a_program_that_starts(self):
        old = {"a.mlpd": None, "b.mlpd": harness.log("calls-6.8").read_bytes(), "c.mlpd": b""}
        side_by_side(lambda name: run("record", *LIGHT, "-o", self.place(name, old[name]), "--", ECHO, 1, status=1), old)
        self.assertEqual([info(name)["calls"] for name in old], [0, 0, 0])
        self.assertFiles(*old)

    def test_precompiled_program_counts_as_started(self):
        program = self.place("echo.exe", ECHO.read_bytes())
        if harness.execute("mono", "--aot", program, status=None).status:
            self.skipTest("this Mono cannot precompile here")
        run("record", *LIGHT, "-o", self.place(), "--", program, 1, status=1)
        self.assertEqual(info("app.mlpd")["calls"], 0)

    def test_log_that_is_being_written_is_not_replaced(self):
        first = self.start_echo(*LIGHT, "-o", "a.mlpd")
        wait_until(Path("a.mlpd").exists)
        self.assertOneMessage(run("record", "-o", "a.mlpd", "--", ECHO, status=1), "another recording")
        first.communicate()
        self.assertFiles("a.mlpd")

    def test_file_that_appears_before_the_program_starts_is_kept(self):
        mono = script('case "$1" in --version|*:check) ;; *) echo notes > a.mlpd;; esac; exec mono "$@"')
        self.assertIn("this log is a-2.mlpd", run("record", *LIGHT, "--mono", mono, "-o", "a.mlpd", "--", ECHO).err)
        self.assertEqual(Path("a.mlpd").read_text(), "notes\n")
        self.assertGreater(info("a-2.mlpd")["allocations"], 0)

    def test_recordings_started_together_each_get_a_name(self):
        side_by_side(lambda _: run("record", *LIGHT, "--", ECHO), range(6))
        names = ["echo.mlpd"] + [f"echo-{number}.mlpd" for number in range(2, 7)]
        self.assertFiles(*names)
        self.assertEqual(len({info(name)["process_id"] for name in names}), 6)

    def test_dangling_link_is_followed(self):
        os.mkdir("logs")
        os.symlink("logs/real.mlpd", "link.mlpd")
        run("record", *LIGHT, "-o", "link.mlpd", "--", ECHO)
        self.assertTrue(os.path.islink("link.mlpd"))
        self.assertEqual(os.listdir("logs"), ["real.mlpd"])

    def test_sigquit_leaves_no_temporary_file(self):
        mono = fake_mono("6.8.0", "ulimit -c 0; echo ready >&2; exec sleep 60")
        process = self.start_ready("--open-port", "--mono", mono, ECHO,
                                   preexec_fn=lambda: signal.signal(signal.SIGQUIT, signal.SIG_DFL))
        self.assertEqual(len(os.listdir()), 1)
        process.send_signal(signal.SIGQUIT)
        self.assertEqual(process.wait(harness.TIMEOUT), -signal.SIGQUIT)
        self.assertFiles()

    def test_name_that_ends_in_gz_gets_gzip(self):
        run("record", "-o", "a.mlpd.gz", "--", ECHO)
        plain = self.place("a.mlpd", gzip.decompress(Path("a.mlpd.gz").read_bytes()))
        self.assertEqual(harness.mlpd_summary(plain)["calls_by_method"]["Echo:Main (string[])"], 1)
        self.assertTrue(info("a.mlpd.gz")["clean_shutdown"])

    def test_script_gets_a_command_that_works(self):
        launcher = script(f'exec mono {ECHO} "$@"', "build")
        environment = os.environ | {"PATH": f"{launcher.parent}:{os.environ['PATH']}"}
        result = run("record", "--", "build", env=environment, status=1)
        self.assertOneMessage(result, "script")
        self.assertFiles()
        run(*result.err.split("run: mlpd2clrprof ")[1].split(), 3, env=environment, status=3)
        (name,) = os.listdir()
        self.assertEqual(name, f"build-{info(name)['process_id']}.mlpd")


if __name__ == "__main__":
    unittest.main()
