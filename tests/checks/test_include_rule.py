"""The linter's check of what each folder may include."""

import sys
import unittest

import harness

CHECK = harness.TESTS.parent / ".ci/check_includes.py"
HEADERS = ["include/mprof/log.h", "lib/support/text.h", "lib/decode/event.h", "lib/model/heap.h",
           "formats/builtin.h", "formats/common/tree.h", "tools/command.h", "lib/view/metrics.h"]


def check(path, header, status):
    top = harness.scratch()
    for name in (*HEADERS, path):
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).touch()
    (top / path).write_text(f"\n#include {header}\n")
    return harness.execute(sys.executable, CHECK, path, cwd=top, status=status).err


class IncludeRule(unittest.TestCase):
    def test_a_layer_may_include_those_before_it(self):
        for path, header in [("lib/model/a.c", '"lib/decode/event.h"'), ("lib/input/a.c", "<zlib.h>"),
                             ("lib/pipeline/a.c", '"formats/builtin.h"'), ("formats/html/a.c", '"formats/common/tree.h"'),
                             ("tools/a.c", "<mprof/log.h>"), ("tests/a.c", '"lib/model/heap.h"'),
                             ("formats/a.c", '"lib/view/metrics.h"')]:
            self.assertEqual(check(path, header, 0), "")

    def test_any_other_include_is_named_with_its_line(self):
        for path, header in [("lib/decode/a.c", '"lib/model/heap.h"'), ("lib/decode/a.c", '"../model/heap.h"'),
                             ("lib/support/a.c", "<mprof/log.h>"), ("lib/pipeline/a.c", '"formats/common/tree.h"'),
                             ("formats/a.c", '"lib/model/heap.h"'), ("formats/a.c", "<zlib.h>"),
                             ("tools/a.c", '"formats/common/tree.h"'), ("include/mprof/a.h", "<glib.h>"),
                             ("include/mprof/a.h", "<unistd.h>"), ("docs/examples/a.c", '"lib/support/text.h"'),
                             ("lib/view/a.c", '"lib/model/heap.h"')]:
            self.assertIn(f"{path}:2:", check(path, header, 1))

    def test_a_file_outside_the_layers_is_named(self):
        self.assertIn("lib/other/a.c", check("lib/other/a.c", "<stdio.h>", 1))


if __name__ == "__main__":
    unittest.main()
