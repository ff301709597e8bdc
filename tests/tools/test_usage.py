"""The command line, and the agreement of --help, the man page and the completion."""

import re
import shlex
import unittest

import harness
from harness import log, run
from tooltest import COMMANDS, WINDOWS, InFolder

MANUAL = (harness.TESTS.parent / "docs/mlpd2clrprof.1").read_text().replace("\\-", "-")
COMPLETION = harness.TESTS.parent / "tools/completion/mlpd2clrprof"


def options_in_help(command):
    return set(re.findall(r"^  (?:-\w,|   ) (--[\w-]+)", run(command, "--help").out, re.M))


def options_in_manual(command):
    found = set()
    for section in re.split(r"^\.S[SH] ", MANUAL, flags=re.M):
        heading = section.partition("\n")[0]
        if heading == "For every command" or command in re.findall(r"\w+", heading):
            found |= set(re.findall(r"^\.TP\n.*?(--[\w-]+)", section, re.M))
    return found - {"--version"}


def complete(*words):
    script = ('. "$1"; shift; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _mlpd2clrprof "$1"; '
              'echo "${COMPREPLY[@]}"')
    return set(harness.execute("bash", "-c", script, "bash", COMPLETION, harness.TOOL, *words).out.split())


def keys_of(value):
    if isinstance(value, list):
        return set().union(*map(keys_of, value))
    return set(value).union(*map(keys_of, value.values())) if isinstance(value, dict) else set()


class Agreement(unittest.TestCase):
    def test_help_manual_and_completion_name_the_same_options(self):
        for command in COMMANDS:
            with self.subTest(command):
                self.assertIn("--quiet", options_in_help(command))
                self.assertEqual(options_in_help(command), options_in_manual(command))
                self.assertEqual(options_in_help(command), complete(command, "--"))

    def test_commands_and_formats_complete(self):
        formats = {entry["name"] for entry in run("formats", "--json").json()}
        self.assertEqual(complete(""), {*COMMANDS, "--help", "--version"})
        self.assertEqual(complete("convert", "-f", ""), formats)
        self.assertEqual(complete("top", "--by", "=", "s"), {"self", "samples"})
        self.assertEqual(complete("record", "--", "app.exe", "--"), set())
        for name in formats:
            self.assertIn(f"\\fB{name}\\fR", MANUAL)
            self.assertRegex(run("formats").out, f"(?m)^{name} +\\.")

    def test_every_completed_value_is_accepted(self):
        for words in [["top", "--by"], ["dump", "--order"], ["record", "--print", "--for"],
                      ["convert", "-f", "folded", "--metric"], ["convert", "-f", "offview", "--time-unit"]]:
            values = complete(*words, "")
            self.assertGreater(len(values), 1)
            for value in values:
                run(*words, value, "-", input=log("aot-6.8").read_bytes(), status=[0, 1])

    def test_manual_has_every_json_key(self):
        info = run("info", "--json", log("heapshot-6.8")).json()
        info |= {key: list(info[key].values()) for key in ["event_kinds", "formats"]}
        table = run("top", "--json", log("calls-6.8")).json() | {"rows": []}
        damage = run("info", "--json", log("killed-zip-6.8"), status=3).json()["damage"]
        for key in keys_of([info, table, damage, run("formats", "--json").json()]):
            self.assertRegex(MANUAL, rf"(\\fB|\s){key}\b")


class Usage(InFolder):
    def test_version_and_help_go_to_standard_output(self):
        self.assertRegex(run("--version").out, r"\Amlpd2clrprof \d+\.\d+\.\d+\n\Z")
        self.assertEqual(run("help", "top").out, run("top", "-h").out)
        for command in COMMANDS:
            self.assertRegex(run("--help").out, f"\n  {command} ")
            self.assertLessEqual(max(map(len, run(command, "--help").out.splitlines())), 80)

    def test_examples_in_help_are_valid_usage(self):
        for command in COMMANDS:
            examples = run(command, "--help").out.partition("\nExamples\n")[2].splitlines()
            self.assertGreater(len(examples), 1)
            for example in examples:
                is_refused = WINDOWS and command == "record" and "--print" not in example
                run(*shlex.split(example.partition("|")[0])[1:], status=2 if is_refused else [0, 1])

    def test_mistyped_words_get_a_suggestion(self):
        self.place()
        for args, hint in [(["covnert"], "'convert'"), (["leak"], "'leaks'"), (["app.mlpd"], "convert app.mlpd"),
                           (["convert", "-f", "speedscop", "x"], "'speedscope'"),
                           (["convert", "-f", "xml", "x"], "'linker'"), (["top", "--thraed=1", "x"], "'--thread'"),
                           (["top", "--call", "x"], "'--callers'"), (["info", "-json", "x"], "'--json'")]:
            self.assertOneMessage(run(*args, status=2), "Did you mean", hint)
        for args in ["zzzzzz"], ["top", "-o", "x"]:
            self.assertNotIn("Did you mean", run(*args, status=2).err)

    def test_wrong_usage_is_status_2_and_writes_nothing(self):
        self.place()
        for line, word in [("", "command"), ("info", "needs a log"), ("diff app.mlpd", "two logs"),
                           ("diff - -", "standard input"), ("convert app.mlpd out.log", "-o"),
                           ("formats app.mlpd", "too many"), ("convert app.mlpd -o", "needs a value"),
                           ("convert -o '' app.mlpd", "name"), ("info --json=no app.mlpd", "no value"),
                           ("convert --from 5 app.mlpd", "--from takes"), ("convert --jobs many app.mlpd", "jobs"),
                           ("convert --max-memory lots app.mlpd", "max-memory"), ("top --by x app.mlpd", "self"),
                           ("convert -f offview --time-unit days app.mlpd", "days"),
                           ("--json info app.mlpd", "a command before '--json'"),
                           ("top --from 2s --to 1s app.mlpd", "--from must be earlier than --to"),
                           ("top --tree --callers Fib app.mlpd", "--callers cannot go with --tree"),
                           ("diff --fail-over 1% app.mlpd app.mlpd", "--fail-over needs --by"),
                           ("leaks --fail-over 10% app.mlpd", "fail-over"), ("dump --order x app.mlpd", "order")]:
            with self.subTest(line):
                self.assertOneMessage(run(*shlex.split(line), status=2), word, "--help")
        self.assertFiles("app.mlpd")

    def test_plugin_that_cannot_be_loaded_is_named(self):
        self.assertOneMessage(run("formats", "--plugin", "./absent.so", status=1), "absent.so")


if __name__ == "__main__":
    unittest.main()
