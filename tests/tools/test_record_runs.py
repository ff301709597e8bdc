"""A recording exposes nothing, leaves its program alone, and survives it."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
import unittest
from pathlib import Path

import harness
from harness import run
from recordtest import ECHO, Recording, compiled, info, script, side_by_side

sys.path.append(str(harness.TESTS / "install"))
import staged  # noqa: E402

PROGRAM = compiled("recorded")
LOOPBACK, EVERY_INTERFACE = "0100007F", "00000000"


def listening_addresses(process_id):
    folder = Path(f"/proc/{process_id}")
    sockets = {os.readlink(link) for link in (folder / "fd").iterdir()}
    tables = [path.read_text() for path in [folder / "net/tcp", folder / "net/tcp6"] if path.exists()]
    rows = [line.split() for table in tables for line in table.splitlines()[1:]]
    return [row[1].split(":")[0] for row in rows if row[3] == "0A" and f"socket:[{row[9]}]" in sockets]


class Port(Recording):
    def addresses(self, process):
        addresses = listening_addresses(int(process.stdout.readline()))
        self.assertEqual(process.stdout.readline(), b"0.0.0.0\n", "the program's own socket was changed")
        process.communicate()
        self.assertEqual(process.returncode, 0)
        return addresses

    def test_port_listens_on_the_loopback_address_only(self):
        for args in [[], ["--children"], ["--options", "heapshot=ondemand"]]:
            self.assertEqual(self.addresses(self.start_ready(*args, "--", PROGRAM, "listen")), [LOOPBACK])

    def test_flag_opens_the_port(self):
        process = self.start_ready("--open-port", "--", PROGRAM, "listen")
        self.assertEqual(self.addresses(process), [EVERY_INTERFACE])

    def test_host_that_follows_prints_advice_gets_the_same(self):
        printed = run("record", "--print", "-o", "a.mlpd")
        name, folder = re.search(r"write (\w+:) in place of log: and put (.*) on LD_LIBRARY_PATH", printed.err).groups()
        option = "--profile=" + printed.out.strip().replace("log:", name)
        environment = os.environ | {"LD_LIBRARY_PATH": folder}
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        with subprocess.Popen(["mono", option, PROGRAM, "listen"], env=environment, **pipes) as process:
            self.assertEqual(self.addresses(process), [LOOPBACK])
        self.assertGreater(info("a.mlpd")["calls"], 0)

    def test_installed_command_does_the_same_wherever_it_is_moved(self):
        root = harness.scratch() / "two words"
        (tool,) = staged.install().glob("**/bin/mlpd2clrprof")
        shutil.move(tool.parents[1], root)
        self.addCleanup(setattr, harness, "TOOL", harness.TOOL)
        harness.TOOL = str(root / "bin/mlpd2clrprof")
        environment = os.environ | {"LD_LIBRARY_PATH": str(root / "lib")}
        self.assertIn(str(root), run("record", "--print", env=environment).err)
        self.assertEqual(self.addresses(self.start_ready("--", PROGRAM, "listen", env=environment)), [LOOPBACK])

    def test_mono_that_cannot_load_the_module_needs_the_flag_and_replaces_nothing(self):
        mono = script('unset LD_LIBRARY_PATH; exec mono "$@"')
        self.assertOneMessage(run("record", "--mono", mono, "--", ECHO, status=1), "--open-port")
        self.assertFiles()
        run("record", "--open-port", "--mono", mono, "-o", self.place(), "--", ECHO)
        self.assertEqual(Path("app.mlpd").read_bytes(), harness.log_bytes("calls-6.8"))
        self.assertGreater(info("app-2.mlpd")["calls"], 0)

    def test_missing_profiler_is_found_before_the_program_runs(self):
        mono = script("echo no profiler")
        self.assertOneMessage(run("record", "--mono", mono, "--", ECHO, status=1), "install libmono-profiler")


class Surroundings(Recording):
    def test_environment_and_descriptors_are_as_without_us(self):
        # In the build folder the command is a script, which has changes of its own.
        real = harness.BUILD / "tools/.libs/mlpd2clrprof"
        libraries = str(harness.BUILD / ".libs")
        tool = real if real.exists() else harness.TOOL
        environment = os.environ | {"LD_LIBRARY_PATH": libraries}
        plain = harness.execute("mono", PROGRAM, "surroundings", env=environment).out
        recorded = harness.execute(tool, "record", "--for", "leaks", "--", PROGRAM, "surroundings", env=environment).out
        self.assertIn(f"LD_LIBRARY_PATH={libraries}\n", plain)
        self.assertEqual(sorted(recorded.splitlines()), sorted(plain.splitlines()))

    def test_children_are_left_alone_by_default(self):
        run("record", "--for", "memory", "-o", "a-%p.mlpd", "--", PROGRAM, "parent")
        self.assertEqual(len(os.listdir()), 1)

    def test_each_child_gets_its_own_log(self):
        result = run("record", "--for", "memory", "--children", "-o", "a.mlpd.gz", "--", PROGRAM, "parent")
        counts = []
        for name in os.listdir():
            self.assertEqual(name, f"a-{info(name)['process_id']}.mlpd.gz")
            self.assertIn(f"recorded {name}", result.err)
            types = harness.mlpd_summary(Path(name))["alloc_by_class"]
            counts.append([types.get(each, [0])[0] for each in ["Parcel", "Crumb"]])
        self.assertEqual(sorted(counts), [[0, 777], [0, 777], [1000, 0]])

    def test_children_says_when_there_was_no_mono(self):
        self.assertOneMessage(run("record", "--children", "--", "true", status=1), "started no Mono")
        self.assertOneMessage(run("record", "--children", "--options", "port=9", "--", ECHO, status=2), "one port")
        self.assertFiles()


class Survival(Recording):
    def test_sudden_end_costs_at_most_two_seconds_of_samples(self):
        def end(case):
            name, number = case
            process = self.start_ready("--for", "cpu", "--options", "sample-real=20", "-o", name, "--", PROGRAM, "spin",
                                       env=os.environ | {"MONO_DEBUG": "no-gdb-backtrace"},
                                       preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
            mono, ready = int(process.stdout.readline()), time.monotonic()
            time.sleep(4)
            ran = time.monotonic() - ready
            if number:
                os.kill(mono, number)
            process.communicate(b"" if number else b"crash\n")
            self.assertNotEqual(process.returncode, 0)
            samples = [line for line in run("dump", name).out.splitlines() if line.split()[2:3] == ["sample"]]
            self.assertGreater(max(int(line.split()[0]) for line in samples) / 1e9, ran - 2, name)

        for cases in [[("int", signal.SIGINT), ("term", signal.SIGTERM), ("crash", None)],
                      [("kill", signal.SIGKILL), ("kill.gz", signal.SIGKILL)]]:
            side_by_side(end, cases)


class Contents(Recording):
    def test_cpu_has_collections_and_no_finally_blocks(self):
        run("record", "--for", "cpu", "-o", "a.mlpd", "--", PROGRAM, "finally")
        kinds = info("a.mlpd")["event_kinds"]
        self.assertLessEqual({"sample", "gc"}, set(kinds))
        self.assertLess(info("a.mlpd")["events"], 10000)

    def test_noalloc_keeps_a_heap_shots_roots(self):
        run("record", "--for", "leaks", "--options", "noalloc", "-o", "a.mlpd", "--", PROGRAM, "finally")
        kinds = set(info("a.mlpd")["event_kinds"])
        self.assertEqual(kinds & {"allocation", "heap_roots", "heap_object"}, {"heap_roots", "heap_object"})

    def test_leak_is_found_without_a_major_collection(self):
        def check(case):
            name, rounds, garbage, pause = case
            run("record", "--for", "leaks", "-o", name, "--", PROGRAM, "leak", rounds, garbage, pause)
            self.assertIn("Session", run("leaks", "--fail-over", "300kB", name, status=4).out)

        side_by_side(check, [("busy", 10000, 20, 2), ("slow", 2500, 0, 120)])

    def test_leak_that_starts_late_is_found(self):
        run("record", "--for", "leaks", "-o", "late", "--", PROGRAM, "late")
        self.assertIn("Session", run("leaks", "--fail-over", "1MB", "late", status=4).out)

    def test_program_that_ends_while_a_shot_is_due_does_not_hang(self):
        # Under a plain Mono 6, about one such run in six never ends.
        def record(number):
            run("record", "--for", "leaks", "--options", "heapshot=1ms", "-o", number, "--", PROGRAM, "churn",
                timeout=120)

        for _ in range(3):
            side_by_side(record, range(8))

    def test_summary_is_true_and_each_suggestion_works(self):
        def check(case):
            preset, words, commands = case
            said = run("record", "--for", preset, "-o", preset, "--", PROGRAM, *words).err
            suggested = re.findall(r"^  mlpd2clrprof (.*)", said, re.M)
            sure = [line for line in suggested if not line.startswith("gc ")]  # the number of collections varies
            self.assertEqual([line.removesuffix(f" {preset}") for line in sure], commands + ["convert -f html"])
            for line in suggested:
                run(*line.split())
            truth = harness.mlpd_summary(Path(preset))
            for noun in ["calls", "allocations"]:
                self.assertEqual(f" {truth[noun]:,} {noun}" in said, truth[noun] > 0)
            return said

        said = side_by_side(check, [("all", ["child"], ["top", "top --by alloc", "slowest"]),
                                    ("cpu", ["finally"], ["top --by samples"]),
                                    ("leaks", ["leak", 2000, 0, 120], ["top --by alloc", "leaks"])])
        self.assertIn("takes two heap shots", said[0])


if __name__ == "__main__":
    unittest.main()
