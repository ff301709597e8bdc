"""The html format's file and the data in it. `make check-html` tests the page in a browser."""

import base64
import collections
import hashlib
import html.parser
import json
import unittest

import harness


class Page(html.parser.HTMLParser):
    def __init__(self, log, *options):
        super().__init__()
        self.source = harness.run("convert", *options, "-f", "html", "-o", "-", log, status=(0, 3)).data
        self.tags, self.text = [], collections.defaultdict(str)
        self.feed(self.source.decode("utf-8"))
        self.data = json.loads(self.text["application/json"])
        self.everything = self.data["scopes"][0]

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        if self.cdata_elem:
            self.text[self.tags[-1][1].get("type", "style")] += data

    def name(self, index):
        return self.data["names"][index][0]

    def costs(self, row, metric):
        """Self and total."""
        at = 2 + 2 * self.data["metrics"].index(metric)
        return tuple(row[at:at + 2])

    def methods(self, metric):
        return {self.name(row[1]): self.costs(row, metric) for row in self.everything["methods"]}


class Figures(unittest.TestCase):
    def assert_trees_add_up(self, page):
        for scope in page.data["scopes"]:
            for metric in page.data["metrics"]:
                costs = [page.costs(node, metric) for node in scope["nodes"]]
                folded = [total - own for own, total in costs]
                for node, (_, total) in list(zip(scope["nodes"], costs))[1:]:
                    folded[node[0]] -= total
                self.assertGreaterEqual(min(folded), 0)
                if len(costs) == scope["node_count"]:
                    self.assertEqual(max(folded), 0)

    def test_every_real_log_gives_its_known_totals(self):
        for name in harness.all_logs():
            with self.subTest(name):
                page, truth = Page(harness.log(name)), harness.truth(name)
                allocations = page.data["allocations"]
                self.assertEqual(allocations["objects"], truth["allocations"])
                for entries in allocations["types"], allocations["stacks"]:
                    self.assertEqual(sum(entry["bytes"] for entry in entries), truth["allocated_bytes"])
                self.assertEqual([shot["objects"] for shot in page.data["shots"]],
                                 [shot["objects"] for shot in truth["heapshots"]])
                self.assert_trees_add_up(page)

    def test_the_logs_own_path_stays_private(self):
        for name in ["calls-4.8", "calls-6.8"]:
            self.assertIn(b"calls,alloc,output=out.mlpd", harness.log_bytes(name))
            page = Page(harness.log(name))
            self.assertRegex(page.data["summary"]["options"], r"calls,alloc,output=\.\.\.$")
            self.assertNotIn(b"out.mlpd", page.source)

    def test_methods_have_the_services_calls_and_count_recursion_once(self):
        page = Page(harness.log("service-6.8"))
        calls, times = page.methods("calls"), page.methods("time")
        for name, count in harness.truth("service-6.8")["calls_by_method"].items():
            if name.startswith("Shop."):
                self.assertEqual(calls[name][0], count, name)
        self.assertEqual(calls["Shop.Tree:Walk (int)"], (36000, 36000))
        self.assertLess(times["Shop.Tree:Walk (int)"][1], times["Shop.Server:Handle (int)"][1])

    def test_threads_add_up_to_the_merged_tree(self):
        page = Page(harness.log("service-6.8"))
        threads = page.data["scopes"][1:]
        self.assertEqual(sum(page.name(scope["name"]).startswith("worker-") for scope in threads), 16)
        self.assertEqual(sum(page.costs(scope["nodes"][0], "time")[1] for scope in threads),
                         page.costs(page.everything["nodes"][0], "time")[1])

    def test_analyses_are_those_that_the_command_prints(self):
        log = harness.log("full-6.8")
        self.assertEqual(Page(log).data["analyses"]["leaks"], harness.run("leaks", "--json", "--limit", 30, log).json())

    def test_filters_apply(self):
        page = Page(harness.log("service-6.8"), "--thread", "worker-0")
        self.assertEqual(page.methods("calls")["Shop.Server:Handle (int)"][0], 1000)

    def test_a_window_without_a_heap_shot_gives_the_reason(self):
        page = Page(harness.log("service-6.8"), "--from", "0.5s", "--to", "0.6s")
        self.assertEqual(page.data["shots"], [])
        self.assertIn("window", page.data["analyses"]["leaks"])
        self.assertTrue(all(0.5e9 <= run["time"] <= 0.6e9 for run in page.data["pauses"]))

    def test_many_methods_are_folded_with_exact_totals(self):
        page = Page(harness.crafted("methods", 200000))
        self.assertLess(len(page.source), 5e6)
        self.assertEqual(page.everything["node_count"], 200002)
        self.assertEqual(page.methods("calls")["Demo:Main ()"], (1, 200001))
        self.assert_trees_add_up(page)

    def test_a_stack_a_million_deep_is_folded_with_exact_totals(self):
        page = Page(harness.crafted("deep-stack", 1000000))
        self.assertLess(len(page.source), 500e3)
        self.assertEqual(page.methods("calls")["Demo:Deep ()"], (1000000, 1000000))
        self.assertEqual([stack["depth"] for stack in page.data["allocations"]["stacks"]], [1000000])
        self.assert_trees_add_up(page)

    def test_threads_that_are_not_listed_still_count(self):
        page = Page(harness.crafted("threads", 1000))
        self.assertEqual(len(page.data["scopes"]), 101)
        self.assertEqual(page.methods("time")["Demo:Work ()"], (1000000, 1000000))


class File(unittest.TestCase):
    def test_a_log_that_holds_nothing_names_what_to_record(self):
        output = harness.scratch() / "empty.htm"
        result = harness.run("convert", "-o", output, harness.crafted("threads", 0), status=1)
        self.assertIn("nothing for html; record with mlpd2clrprof record --for", result.err)
        self.assertFalse(output.exists())

    def test_hostile_names_add_no_markup(self):
        hostile, plain = Page(harness.crafted("hostile-names")), Page(harness.crafted("everything"))
        self.assertEqual(hostile.tags, plain.tags)
        self.assertIn("</script><img src=x onerror=alert(1)><!--&amp;]]>", hostile.methods("calls"))
        self.assertNotIn(b"<!--", hostile.source)

    def test_policy_allows_only_the_pages_own_script_and_style(self):
        page = Page(harness.log("calls-6.8"))
        policy = next(attributes["content"] for _, attributes in page.tags if "http-equiv" in attributes)
        self.assertTrue(policy.startswith("default-src 'none';"))
        for kind, directive in ("module", "script-src"), ("style", "style-src"):
            digest = base64.b64encode(hashlib.sha256(page.text[kind].encode()).digest()).decode()
            self.assertIn(f"{directive} 'sha256-{digest}';", policy)

    def test_bytes_do_not_depend_on_jobs_or_other_outputs(self):
        log, folder = harness.log("service-6.8"), harness.scratch()
        harness.run("convert", "--jobs", 4, "-o", folder / "a.log", "-o", folder / "a.html", log)
        self.assertEqual((folder / "a.html").read_bytes(), Page(log, "--jobs", 1).source)


if __name__ == "__main__":
    unittest.main()
