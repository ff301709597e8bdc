"""What the tests of the command share."""

import fcntl
import os
import pty
import struct
import subprocess
import termios
import time
import unittest

import harness

COMMANDS = ["record", "info", "top", "slowest", "leaks", "gc", "diff", "convert", "formats", "dump"]

WINDOWS = harness.EXEEXT == ".exe"
posix_only = unittest.skipIf(WINDOWS, "needs POSIX")


class InFolder(unittest.TestCase):
    """Each test runs in a new folder."""

    def setUp(self):
        self.folder = harness.scratch()
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.folder)

    def place(self, name="app.mlpd", data=None):
        path = self.folder / name
        path.write_bytes(harness.log_bytes("calls-6.8") if data is None else data)
        return path

    def start(self, *args, **keywords):
        """The command, running, with a pipe for each stream."""
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        process = self.enterContext(subprocess.Popen([harness.TOOL, *map(str, args)], **pipes | keywords))
        self.addCleanup(process.terminate)
        return process

    def assertFiles(self, *names):
        self.assertEqual(sorted(os.listdir(self.folder)), sorted(names))

    def assertOneMessage(self, result, *words):
        self.assertRegex(result.err, r"\Amlpd2clrprof: [^\n]*\n\Z")
        self.assertEqual(result.out, "")
        for word in words:
            self.assertIn(word, result.err)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        if time.monotonic() > deadline:
            raise AssertionError("waited in vain")
        time.sleep(0.02)


def on_terminal(*args, columns=80, tool=harness.TOOL, **environment):
    """All that the command writes to a terminal of that width."""
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": ""} | environment
    shown = b""
    with subprocess.Popen([tool, *map(str, args)], stdin=theirs, stdout=theirs, stderr=theirs,
                          env=environment), open(ours, "rb", buffering=0) as screen:
        os.close(theirs)
        try:
            while data := screen.read(65536):
                shown += data
        except OSError:  # how Linux reports that the other side has closed
            pass
    return shown.decode().replace("\r\n", "\n")
