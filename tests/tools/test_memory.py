"""--max-memory bounds the whole process, whatever makes a log large."""

import functools
import hashlib
import unittest
from concurrent.futures import ThreadPoolExecutor

import harness

MIB = 1 << 20
SMALLEST_LIMIT = 6 * MIB
FORMATS = ["offview", "offtree", "clrprof", "html", "speedscope", "folded", "pprof", "callgrind", "trace",
           "heapsnapshot", "linker"]
COMMANDS = [f"convert -f {name} -o result LOG" for name in FORMATS] + [
    "convert -f speedscope --timeline -o result LOG", "info LOG", "dump LOG", "top --all LOG", "top --all --by alloc LOG",
    "top --tree --all LOG", "leaks --all LOG", "gc --all LOG", "slowest --all LOG",
    "diff --all LOG SMALL", "diff LOG LOG",
]
SHAPES = {"paths": 100_000, "methods": 25_000, "threads": 15_000, "types": 10_000, "objects": 75_000, "long-names": 300}


class Job:
    """One run of a command in a folder of its own, which gets its output."""

    def __init__(self, command, log, limit=None):
        folder = harness.scratch()
        words = [{"LOG": log, "SMALL": harness.crafted("everything")}.get(word, word) for word in command.split()]
        limits = ["--max-memory", limit] if limit else []
        with open(folder / "printed", "wb") as out:
            result = harness.execute(harness.built("tests/support/peak_memory"), harness.TOOL, *words, *limits,
                                     cwd=folder, stdout=out, status=(0, 1))
        self.err, _, peak = result.err.rstrip().rpartition("\n")
        self.limit, self.status, self.peak = limit, result.status, int(peak)
        self.files = sorted(path.name for path in folder.iterdir())
        digest = hashlib.sha1()
        for path in sorted(folder.iterdir()):
            digest.update(path.read_bytes())
            path.unlink()
        self.digest = digest.digest()


def run_under_limits(log, command):
    """The run without a limit, any with plenty, and some with too little."""
    free = Job(command, log)
    if free.status:
        return free, [], []
    if not free.peak:  # under a sanitizer, where a run with plenty would repeat the first
        return free, [], [Job(command, log, 12 * MIB)]
    # Memory that is not counted shows where the limit is just too low for it.
    tight = {max(int(free.peak / divisor), SMALLEST_LIMIT) for divisor in (1.25, 2.2)}
    return free, [Job(command, log, free.peak * 2)], [Job(command, log, limit) for limit in tight]


class MaxMemory(unittest.TestCase):
    def check_limited(self, job, free, command):
        self.assertLessEqual(job.peak, job.limit * 1.2, f"under {job.limit}, with status {job.status}")
        if job.status == 0:
            self.assertEqual(job.digest, free.digest)
            return
        self.assertRegex(job.err, r"\A(mlpd2clrprof: [^\n]*: warning: Some fields have no names[^\n]*\n)?"
                                  r"mlpd2clrprof: [^\n]*max-memory[^\n]*\Z")
        self.assertEqual(job.files, ["printed"])
        if not command.startswith("dump"):  # which prints as it reads
            self.assertEqual(job.digest, hashlib.sha1().digest())

    def test_every_command_keeps_its_limit_or_refuses_on_logs_of_every_shape(self):
        harness.crafted("everything")
        answered, refused = set(), set()
        for shape, size in SHAPES.items():
            log = harness.crafted(shape, size)
            with ThreadPoolExecutor(2) as pool:
                results = list(pool.map(functools.partial(run_under_limits, log), COMMANDS))
            for command, (free, roomy, tight) in zip(COMMANDS, results):
                with self.subTest(shape=shape, command=command):
                    if free.status:
                        self.assertRegex(free.err, "record")  # the log lacks what it shows
                        continue
                    answered.add(command)
                    for job in roomy:
                        self.assertEqual((job.status, job.digest), (0, free.digest), job.err)
                    for job in tight:
                        self.check_limited(job, free, command)
                        refused |= {command} if job.status else set()
        self.assertEqual(answered, set(COMMANDS))
        self.assertEqual(refused, set(COMMANDS))

    def test_no_format_is_left_out_above(self):
        listed = harness.run("info", "--json", harness.crafted("everything")).json()["formats"]
        self.assertCountEqual(listed, [*FORMATS, "lcov"])  # these shapes cannot fill it; test_limits sweeps it

    def test_the_smallest_limit_is_kept(self):
        log = harness.log("full-6.8")
        for command in COMMANDS:
            with self.subTest(command=command):
                self.check_limited(Job(command, log, SMALLEST_LIMIT), Job(command, log), command)

    def test_a_limit_below_the_programs_own_size_says_so(self):
        self.assertIn("itself takes 5M", Job("info LOG", harness.log("calls-6.8"), 4 * MIB).err)


if __name__ == "__main__":
    unittest.main()
