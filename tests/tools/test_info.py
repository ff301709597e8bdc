"""What info tells of a log."""

import unittest

import harness
from harness import log, run, truth

TOTALS = ["data_version", "events", "buffers", "calls", "allocations", "allocated_bytes", "moves", "samples",
          "exceptions_thrown"]


class Info(unittest.TestCase):
    def test_totals_of_every_real_log_are_the_oracles(self):
        for name in harness.all_logs():
            with self.subTest(name):
                result, expected = run("info", "--json", log(name), status=[0, 3]), truth(name)
                info = result.json()
                self.assertEqual({key: info[key] for key in TOTALS}, {key: expected[key] for key in TOTALS})
                self.assertEqual([(shot["objects"], shot["bytes"]) for shot in info["heapshots"]],
                                 [(shot["objects"], shot["bytes"]) for shot in expected["heapshots"]])
                self.assertEqual(sum(kind["events"] for kind in info["event_kinds"].values()), info["events"])
                self.assertEqual(info["complete"], not expected["truncated"])
                self.assertEqual(result.status == 3, bool(info["damage"]))

    def test_threads_are_numbered_and_reused_ids_count_again(self):
        info = run("info", "--json", log("service-6.8")).json()
        threads = info["thread_list"]
        self.assertEqual([thread["number"] for thread in threads], list(range(1, info["threads"] + 1)))
        self.assertEqual(sum((thread["name"] or "").startswith("worker-") for thread in threads), 16)

    def test_shutdown_is_told_apart_from_damage(self):
        for name, complete, clean in [("calls-6.8", True, True), ("killed-6.8", True, False),
                                      ("killed-zip-6.8", False, False)]:
            info = run("info", "--json", log(name), status=0 if complete else 3).json()
            self.assertEqual((info["complete"], info["clean_shutdown"]), (complete, clean))

    def test_text_has_the_options_totals_and_kinds(self):
        text = run("info", log("calls-6.8")).out
        calls = truth("calls-6.8")["calls"]
        self.assertRegex(text, "Options +log:calls")
        self.assertRegex(text, f"Calls +{calls:,}\n")
        self.assertRegex(text, rf"\nenter +{calls:,} +[\d.]+ kB\n")
        self.assertRegex(text, r"heapsnapshot \(record --for leaks")
        self.assertNotIn("nothing to profile", text)

    def test_formats_that_it_can_fill_are_those_that_convert(self):
        for name in ["calls-6.8", "heapshot-6.8", "sample-6.8"]:
            for format_name, verdict in run("info", "--json", log(name)).json()["formats"].items():
                fills = verdict["fills"] and not verdict["also_needs"]  # these logs have no PDBs
                with self.subTest(log=name, format=format_name):
                    run("convert", "-f", format_name, "-o", "/dev/null", log(name), status=0 if fills else 1)
        self.assertIn("May fill      lcov (needs the program's portable PDBs", run("info", log("calls-6.8")).out)

    def test_log_of_a_plain_profile_option_is_called_empty(self):
        text = run("info", harness.record("calls", "")).out
        self.assertIn("holds nothing to profile", text)
        self.assertIn("mlpd2clrprof record --", text)


if __name__ == "__main__":
    unittest.main()
