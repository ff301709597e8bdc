"""One recording of service.cs, and one command for each of its planted faults."""

import unittest

import harness
from harness import log, run


def rows(*args):
    return run(*args, "--json").json()["rows"]


def find(all_rows, **wanted):
    return next(row for row in all_rows if all(part in (row[key] or "") for key, part in wanted.items()))


class Counts:
    """What is the same in every run."""

    def test_checksum_has_two_callers(self):
        callers = rows("top", "--callers", "Checksum", self.log)
        self.assertEqual(find(callers, kind="caller", method="Quote")["calls"], 4000)
        self.assertEqual(find(callers, kind="caller", method="Stamp")["calls"], 4000)

    def test_session_is_the_first_suspect_and_the_decoy_is_none(self):
        found = rows("leaks", self.log)
        self.assertEqual((found[0]["type"], found[0]["objects"]), ("Shop.Session", 1000))
        self.assertEqual(find(found, kind="growth")["growth_per_interval"], 250)
        self.assertEqual(find(found, kind="held_by")["holder"], "Shop.Config")
        self.assertIn("OpenGuest", find(found, kind="made_at")["name"])
        self.assertNotIn("Catalog", run("leaks", self.log).out)

    def test_ledger_lock_is_the_contended_one(self):
        lock, site = rows("top", "--by", "locks", self.log)[:2]
        self.assertEqual(lock["type"], "Shop.LedgerLock")
        self.assertIn("Ledger:Post", site["method"])

    def test_exceptions_have_their_types_and_catch_sites(self):
        found = rows("top", "--by", "exceptions", self.log)
        self.assertEqual(find(found, type="FormatException", catcher="Parser:Quantity")["throws"], 2000)
        self.assertEqual(find(found, type="TimeoutException", catcher="Server:Handle")["throws"], 40)


class FreshRecording(Counts, unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.log = harness.scratch() / "service.mlpd"
        run("record", "--for", "all", "-o", cls.log, "--", harness.program("service"))


class CommittedLog(Counts, unittest.TestCase):
    log = log("service-6.8")

    def test_checksum_is_first_by_self_time_and_mostly_under_quote(self):
        self.assertIn("Checksum", rows("top", "--by", "self", self.log)[0]["method"])
        share = find(rows("top", "--callers", "Checksum", self.log), kind="caller", method="Quote")["share"]
        self.assertTrue(0.8 < share < 0.95, share)

    def test_recursion_stays_below_its_caller(self):
        found = rows("top", "--by", "time", "--all", self.log)
        self.assertLess(find(found, method="Tree:Walk")["total_ns"], find(found, method="Server:Handle")["total_ns"])

    def test_text_has_human_units(self):
        self.assertRegex(run("top", self.log).out, r" 8,000 .* m?s .*%  Pricing.Checksum\n")
        self.assertRegex(run("leaks", self.log).out, r"1,000 +5\.\d\d MB +\+4\.\d\d MB  Session\n")

    def test_filters_apply(self):
        found = rows("top", "--thread", "worker-0", "--include", "Shop.*", "--all", self.log)
        self.assertEqual(find(found, method="Checksum")["calls"], 2000)

    def test_leak_threshold_gives_status_4_with_the_table(self):
        self.assertIn("Session", run("leaks", "--fail-over", "1MB", self.log, status=4).out)
        run("leaks", "--fail-over", "100 MB", self.log)


class Tables(unittest.TestCase):
    def test_limit_and_all_choose_the_rows(self):
        limited = run("top", "--json", "--limit", 3, log("calls-6.8")).json()
        self.assertEqual(len(limited["rows"]), 3)
        self.assertEqual(len(rows("top", "--all", log("calls-6.8"))), 3 + limited["rows_left_out"])
        self.assertIn(f"{limited['rows_left_out']} more rows", run("top", "--limit", 3, log("calls-6.8")).out)

    def test_diff_threshold_gives_status_4_only_for_growth(self):
        fewer, more = harness.crafted("methods", 10), harness.crafted("methods", 20)
        gate = ["diff", "--json", "--by", "calls", "--fail-over", "10%"]
        grown = run(*gate, fewer, more, status=4).json()
        self.assertEqual((grown["over_threshold"], grown["rows"][0]["change_count"]), (True, 10))
        self.assertEqual(run(*gate, more, "-", input=fewer.read_bytes()).json()["rows"][0]["change_count"], -10)

    def test_diff_threshold_is_not_met_for_lack_of_evidence(self):
        def gate(by, *args, status=1):
            return run("diff", "--by", by, "--fail-over", "10%", *args, status=status).err

        whole = log("calls-6.8")
        self.assertIn("second log has no calls", gate("calls", whole, log("alloc-6.8")))
        for by in ["calls", "self", "alloc"]:
            self.assertIn("none to report", gate(by, "--to", "1ns", whole, whole))
        self.assertIn("clean shutdown", gate("calls", log("exit-6.8"), log("killed-6.8")))
        cut = harness.scratch() / "cut.mlpd"
        cut.write_bytes(harness.log_bytes("calls-6.8")[:-3000])
        self.assertIn("damaged", gate("calls", whole, cut, status=3))

    def test_code_that_ran_and_threw_nothing_meets_the_threshold(self):
        table = run("diff", "--json", "--by", "exceptions", "--fail-over", "10%", "--thread", "1",
                    log("service-6.8"), log("service-6.8")).json()
        self.assertEqual((table["over_threshold"], table["rows"][0]["after_count"]), (False, 0))

    def test_survivors_are_unknown_without_moves(self):
        # All 200 are kept in a static, and the collector moves them unlogged.
        table = run("leaks", "--json", "--all", log("toggle-6.8")).json()
        after_type = table["rows"][table["rows"].index(find(table["rows"], type="Demo.Seen")):]
        site = find(after_type, kind="made_at")
        self.assertEqual((site["allocated"], site["survivors"], site["survival"]), (200, None, None))
        self.assertIn("gcmove", table["notes"][-1])

    def test_unrecorded_stacks_give_no_sites_but_the_option(self):
        table = run("top", "--json", "--by", "alloc", log("huge-6.8")).json()
        self.assertEqual({row["kind"] for row in table["rows"]}, {"type"})
        self.assertIn("maxframes", table["notes"][-1])

    def test_hidden_frames_have_the_same_name_as_in_the_formats(self):
        self.assertEqual(rows("top", "--exclude", "*", log("calls-6.8"))[0]["name"], "[no stack]")

    def test_missing_data_names_what_to_record(self):
        self.assertIn("heapshot", run("leaks", log("calls-6.8"), status=1).err)
        self.assertIn("sample", run("top", "--by", "samples", log("calls-6.8"), status=1).err)


class WhoseCode(unittest.TestCase):
    def test_only_a_backtrace_that_lacks_its_start_is_under_callers_cut(self):
        for options in ["alloc", "alloc,maxframes=12"]:
            lines = run("convert", "-f", "folded", "--metric", "alloc-bytes", "-o", "-", harness.record("deep", options)).out.splitlines()
            blocks = {"[callers cut]" in line: int(line.split()[-1]) // 10**6 for line in lines if int(line.split()[-1]) > 10**6}
            self.assertEqual(blocks, {True: 9, False: 1})

    def test_a_note_gives_the_share_whose_stack_is_incomplete(self):
        def notes(options, *filters):
            return " ".join(run("top", "--by", "alloc", "--json", *filters, harness.record("deep", options)).json()["notes"])

        self.assertRegex(notes("alloc"), r"(89|90)% of alloc-bytes is under \[callers cut\]")
        self.assertRegex(notes("calls,alloc,calldepth=50"), r"(89|90)% .* reach calldepth=50, as in Deep.Down")
        self.assertRegex(notes("calls,alloc,calldepth=300", "--include", "Innocent"), r"^[^%]*Left out[^%]* 90% of alloc-bytes[^%]*$")

    def test_mine_gives_the_frameworks_cost_to_the_programs_methods(self):
        def rows(*filters):
            return run("top", "--by", "time", "--raw-time", "--all", "--json", *filters, log("calls-6.8")).json()["rows"]

        whole, mine = {row["method"]: row for row in rows()}, rows("--mine")
        self.assertEqual({row["method"] for row in mine},
                         {name for name in whole if name and name.startswith(("Demo.", "[callees cut]"))})
        for row in mine:
            self.assertEqual(row["total_ns"], whole[row["method"]]["total_ns"])
        self.assertAlmostEqual(sum(row["share"] for row in run("top", "--mine", "--raw-time", "--all", "--json", log("calls-6.8")).json()["rows"]), 1, 3)

    def test_overloads_and_namesakes_read_differently(self):
        folder = harness.scratch()
        load = "public static void Load(%s) { throw new System.Exception(); }"
        (folder / "app.cs").write_text(
            f"namespace A {{ class Repo {{ {load % 'int i'} {load % 'string s'} }} }} namespace B {{ class Repo {{ {load % 'int i'} }} }}"
            "class P { static void Main() { try { A.Repo.Load(1); } catch { } try { A.Repo.Load(null); } catch { } try { B.Repo.Load(1); } catch { } } }")
        harness.execute("mcs", "app.cs", cwd=folder)
        harness.execute("mono", "-O=-inline", "--profile=log:exception,output=app.mlpd", "app.exe", cwd=folder)
        text = run("top", "--by", "exceptions", folder / "app.mlpd").out
        for name in ["A.Repo.Load(int)", "Repo.Load(string)", "B.Repo.Load"]:
            self.assertIn(f"thrown at {name}\n", text)
            self.assertIn("Repo:Load", run("top", "--by", "exceptions", "--callers", name, "--json", folder / "app.mlpd").json()["rows"][0]["method"])


if __name__ == "__main__":
    unittest.main()
