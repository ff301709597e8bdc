"""Plug-ins, built against an installed copy and loaded by the installed tool."""

import shutil
import unittest

import harness
import staged

COUNT = staged.EXAMPLES / "count.c"
LOG = harness.log("calls-6.8")


def plugin(source=COUNT):
    return staged.build(source, "-shared", "-fPIC", name="count.so")


def changed(old, new):
    text = COUNT.read_text()
    assert old in text
    return plugin(staged.write("count.c", text.replace(old, new)))


def count(*args, log=LOG, **keywords):
    """Runs in the plug-in's folder."""
    return staged.tool("convert", "--plugin", "./count.so", "-f", "count", "-o", "-", *args, log,
                       cwd=plugin().parent, **keywords)


class Loaded(unittest.TestCase):
    def test_it_counts_every_call_of_the_log(self):
        for name in ("calls-6.8", "calls-4.8", "service-6.8"):
            with self.subTest(name):
                self.assertEqual(count("--all-frames", log=harness.log(name)).out,
                                 f"Total number of calls: {harness.truth(name)['calls']}\n")

    def test_without_an_output_it_writes_beside_the_log(self):
        log = harness.scratch() / "app.mlpd"
        shutil.copyfile(LOG, log)
        staged.tool("convert", "--plugin", plugin(), "-f", "count", log)
        self.assertEqual(log.with_suffix(".count").read_text(), count().out)

    def test_its_extension_chooses_it_beside_a_built_in_format(self):
        folder = harness.scratch()
        staged.tool("convert", "--plugin", plugin(), "-o", "a.count", "-o", "a.offview", LOG, cwd=folder)
        self.assertEqual((folder / "a.count").read_text(), count().out)
        self.assertEqual(staged.fib_calls((folder / "a.offview").read_text()), 177)

    def test_it_gets_its_option_and_the_filters(self):
        self.assertEqual(count("--label", "Fib", "--include", "*:Fib *").out, "Fib: 177\n")

    def test_a_log_without_calls_is_refused_with_the_option_to_record(self):
        result = count(log=harness.log("alloc-6.8"), status=1)
        self.assertEqual(result.out, "")
        self.assertIn("record --for calls", result.err)

    def test_formats_lists_it_with_its_option(self):
        listing = staged.tool("formats", "--plugin", plugin()).out
        for text in ("offview", ".count", "The number of calls", "--label"):
            self.assertIn(text, listing)


class Choice(unittest.TestCase):
    def refusal(self, path, **keywords):
        result = staged.tool("convert", "--plugin", path, "-f", "count", "-o", "-", LOG, status=(1, 2), **keywords)
        self.assertEqual(result.out, "")
        self.assertIn(str(path), result.err)
        return result.err

    def test_another_abi_is_refused(self):
        self.assertRegex(self.refusal(changed(".abi = MPROF_EMITTER_ABI", ".abi = 977")), r"ABI\b.*\b977\b")

    def test_a_library_that_is_no_plugin_is_refused(self):
        self.assertIn("mprof_plugin", self.refusal(changed("mprof_plugin", "something_else")))

    def test_a_name_that_is_taken_is_refused(self):
        self.assertIn("offview", self.refusal(changed('.name = "count"', '.name = "offview"')))

    def test_a_file_of_another_kind_is_refused(self):
        self.refusal(staged.write("count.so", "not a library\n"))

    def test_a_library_is_not_searched_for(self):
        self.refusal("count.so", env={"LD_LIBRARY_PATH": f"{staged.folder('libdir')}:{plugin().parent}"})

    def test_a_suffix_is_not_added(self):
        self.refusal(plugin().with_suffix(""))

    def test_a_libtool_archive_is_not_followed(self):
        archive = staged.write("count.la", f"dlname='count.so'\ninstalled=yes\nlibdir='{plugin().parent}'\n")
        self.refusal(archive)

    def test_one_that_is_not_named_is_not_loaded(self):
        self.assertNotIn(".count", staged.tool("formats", cwd=plugin().parent).out)

    def test_a_bare_name_is_the_file_in_the_current_folder(self):
        self.assertIn(".count", staged.tool("formats", "--plugin", "count.so", cwd=plugin().parent).out)


if __name__ == "__main__":
    unittest.main()
