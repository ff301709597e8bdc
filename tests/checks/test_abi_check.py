"""The ABI check, on a small library with the real headers and one change at a time."""

import shutil
import sys
import unittest

import harness

SOURCE = harness.TESTS.parent
BASELINE = harness.scratch() / "baseline"
LIBRARY = """
#include <mprof/mprof.h>
struct mprof_reader { int inside; };
const mprof_summary *mprof_log_summary(const mprof_log *log) { return 0; }
mprof_status mprof_reader_next(mprof_reader *reader, mprof_batch *batch, mprof_error *error) { return 0; }
const mprof_emitter *mprof_registry_get(const mprof_registry *registry, size_t index) { return 0; }
"""
APPENDED_TO_SUMMARY = ("} mprof_summary;", "uint64_t appended; } mprof_summary;")


def abi(action, *changes, status):
    top = harness.scratch()
    shutil.copytree(SOURCE / "include/mprof", top / "include/mprof", copy_function=shutil.copyfile)
    # Named like a public header, as some of the library's own are.
    (top / "reader.h").write_text(LIBRARY)
    (top / "library.c").write_text('#include "reader.h"\n')
    for old, new in changes:
        files = [path for path in top.rglob("*.h") if old in path.read_text()]
        assert files, old
        for path in files:
            path.write_text(path.read_text().replace(old, new))
    harness.execute("gcc", "-g", "-shared", "-fPIC", "-Iinclude", "-o", "library.so", "library.c", cwd=top)
    return harness.execute(sys.executable, SOURCE / ".ci/abi.py", action, "include", "library.so", BASELINE,
                           cwd=top, status=status).out


class AbiCheck(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        abi("record", status=0)

    def test_the_baseline_has_no_path_and_nothing_private(self):
        self.assertNotRegex(BASELINE.with_suffix(".abi").read_text(), r"='/|inside")

    def test_compatible_changes_pass(self):
        for change in [APPENDED_TO_SUMMARY,
                       ("} mprof_emitter;", "void *more; } mprof_emitter;"),
                       ("uint32_t usable;\n    uint32_t reserved[1];", "uint32_t usable, more;"),
                       ("} mprof_job;", "void *more; } mprof_job;"),
                       ("MPROF_ERROR_CANCELLED\n", "MPROF_ERROR_CANCELLED, MPROF_ERROR_MORE\n"),
                       ("int inside;", "long other, inside;"),
                       ("int inside; };", "int inside; }; int mprof_more(void) { return 0; }")]:
            with self.subTest(change):
                self.assertIn("compatible", abi("check", change, status=0))

    def test_each_break_fails_and_is_named(self):
        for name, *changes in [
            ("mprof_log_summary", ("mprof_log_summary(", "mprof_log_totals(")),
            ("mprof_registry_get", ("size_t index", "int index")),
            ("mprof_summary", ("uint64_t start_unix_ms;", "uint64_t more, start_unix_ms;")),
            ("mprof_summary", ("uint64_t buffers, events;", "uint64_t events, buffers;"), APPENDED_TO_SUMMARY),
            ("mprof_summary", ("uint64_t lock_contentions;", "double lock_contentions;"), APPENDED_TO_SUMMARY),
            ("mprof_damage", ("} mprof_damage;", "uint64_t more; } mprof_damage;"), APPENDED_TO_SUMMARY),
            ("mprof_heapshot_totals", ("uint32_t usable;", "uint32_t usable, more;")),
            ("mprof_batch", ("} mprof_batch;", "size_t more; } mprof_batch;")),
            ("mprof_error", ("char message[1020];", "char message[2044];")),
            ("mprof_call_event", ("typedef struct mprof_call_event {", "typedef struct mprof_call_event { int more;")),
            ("MPROF_EVENT_LEAVE", ("MPROF_EVENT_ENTER,", "MPROF_EVENT_ENTER, MPROF_EVENT_MORE,")),
            ("MPROF_NEED_HEAP", ("MPROF_NEED_HEAP = 2", "MPROF_NEED_HEAP = 4096")),
            ("MPROF_EMITTER_ABI", ("#define MPROF_EMITTER_ABI 1", "#define MPROF_EMITTER_ABI 2")),
        ]:
            with self.subTest(changes):
                report = abi("check", *changes, status=1)
                self.assertIn(name, report)
                self.assertIn("The ABI is broken", report)


if __name__ == "__main__":
    unittest.main()
