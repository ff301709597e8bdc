"""The html format's file and the data in it. `make check-html` tests the page in a browser."""

import base64
import collections
import hashlib
import html.parser
import itertools
import json
import unittest

import harness

PARTS_OF_TIME = ["running-time", "wait-time", "gc-time", "compile-time"]
ALLOCATION_LIST = 255


class Page(html.parser.HTMLParser):
    def __init__(self, log, *options):
        super().__init__()
        self.source = harness.run("convert", *options, "-f", "html", "-o", "-", log, status=(0, 3)).data
        self.tags, self.text = [], collections.defaultdict(str)
        self.feed(self.source.decode("utf-8"))
        self.data = json.loads(self.text["application/json"])
        self.everything = self.data["scopes"][0]
        self.tables = {entry["key"]: entry["table"] for entry in self.data["analyses"] if "table" in entry}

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

    def in_steps(self, steps=range(1024), scope=0):
        """The own costs by metric and method's name, which is None for what is folded."""
        costs, timeline = collections.Counter(), self.data["timeline"]
        for of_list, slot, metric, *values in timeline["series"]:
            if of_list == scope or (not scope and of_list != ALLOCATION_LIST):
                name = None if slot % 3 else self.name(self.data["paths"][slot // 3][1])
                pairs = list(zip(itertools.accumulate(values[::2]), values[1::2]))
                row = slot // 3 if timeline["metrics"][metric] == "open-calls" else 0
                while row:
                    row, caller, _ = self.data["paths"][row]
                    costs["calls", self.name(caller)] += dict(pairs).get(steps[0], 0)
                costs[timeline["metrics"][metric], name] += sum(cost for step, cost in pairs if step in steps)
        return costs


class Figures(unittest.TestCase):
    def assert_steps_add_up(self, page):
        """To each scope's totals, which are the profile's own."""
        for index, scope in enumerate(page.data["scopes"]):
            sums = collections.Counter()
            for (metric, _), cost in page.in_steps(scope=index).items():
                sums[metric] += cost
            sums["time"] = sum(sums[part] for part in PARTS_OF_TIME)
            for metric in page.data["metrics"]:
                self.assertEqual(sums[metric], page.costs(scope["methods"][0], metric)[1], (index, metric))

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
                self.assert_steps_add_up(page)
                rows = [row for row in page.tables.get("gc", {"rows": []})["rows"] if row["kind"] in ("minor", "major")]
                for key, column in ("count", "pauses"), ("duration", "total_ns"):
                    self.assertEqual(sum(run[key] for run in page.data["pauses"]), sum(row[column] for row in rows))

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
        self.assertEqual(sum(page.costs(scope["methods"][0], "time")[1] for scope in threads),
                         page.costs(page.everything["methods"][0], "time")[1])

    def test_analyses_are_those_that_the_command_prints(self):
        log = harness.log("full-6.8")
        tables = Page(log, "--no-assemblies").tables
        for name, limit in ("leaks", 30), ("gc", 5), ("slowest", 8):
            self.assertEqual(tables[name], harness.run(name, "--no-assemblies", "--json", "--limit", limit, log).json())

    def test_filters_apply(self):
        page = Page(harness.log("service-6.8"), "--thread", "worker-0")
        self.assertEqual(page.methods("calls")["Shop.Server:Handle (int)"][0], 1000)

    def test_steps_add_up_under_every_filter(self):
        for filters in ["--mine"], ["--max-depth", 3], ["--exclude", "Pricing.*", "--thread", "worker-1"], \
                       ["--from", "333ms", "--to", "777ms"], ["--raw-time"]:
            with self.subTest(filters):
                page = Page(harness.log("service-6.8"), *filters)
                self.assertEqual(len(page.data["filters"]), sum(str(word).startswith("--") for word in filters))
                self.assert_steps_add_up(page)
                top = harness.run("top", "--by", "alloc", "--all", "--json", *filters, harness.log("service-6.8")).json()
                self.assertEqual(page.data["allocations"]["bytes"],
                                 sum(row["bytes"] for row in top["rows"] if row["kind"] == "type"))

    def ranges_with_top(self, name, by):
        """Some ranges' costs, each with the rows of top for the same edges."""
        page = Page(harness.log(name))
        timeline = page.data["timeline"]
        count = timeline["end"] // timeline["step"]
        for first, end in (0, count // 9), (count // 3, count // 3 + 12), (count // 2, count - count // 5):
            window = ["--from", f"{first * timeline['step']}ns", "--to", f"{end * timeline['step']}ns"]
            rows = harness.run("top", "--by", by, "--all", "--json", *window, harness.log(name)).json()["rows"]
            yield page.in_steps(range(first, end)), rows

    def test_a_ranges_times_are_those_of_top_within_the_stated_error(self):
        for costs, rows in self.ranges_with_top("service-6.8", "self"):
            error = sum(row["error_ns"] for row in rows)
            running = sum(row["self_ns"] for row in rows)
            self.assertLess(error, running / 4)
            self.assertAlmostEqual(sum(cost for (metric, _), cost in costs.items() if metric == "running-time"),
                                   running, delta=2 * error)  # each of the two has it
            for row in rows:
                self.assertEqual(costs["calls", row["method"] or ""], row["calls"], row["method"])
                self.assertAlmostEqual(costs["running-time", row["method"] or ""], row["self_ns"],
                                       delta=max(row["error_ns"], running / 100), msg=row["method"])

    def test_a_ranges_samples_are_those_of_top(self):
        for costs, rows in self.ranges_with_top("sample-6.8", "samples"):
            self.assertEqual({name: cost for (metric, name), cost in costs.items() if metric == "running-samples" and cost},
                             {row["method"] or "": row["self_samples"] for row in rows if row["self_samples"]})

    def test_a_window_without_a_heap_shot_gives_the_reason(self):
        page = Page(harness.log("service-6.8"), "--from", "0.5s", "--to", "0.6s")
        self.assertEqual(page.data["shots"], [])
        self.assertIn("window", next(entry["reason"] for entry in page.data["analyses"] if entry["key"] == "leaks"))
        self.assertTrue(all(0.5e9 <= run["time"] <= 0.6e9 for run in page.data["pauses"]))

    def test_many_methods_are_folded_with_exact_totals(self):
        page = Page(harness.crafted("methods", 200000))
        self.assertLess(len(page.source), 5e6)
        self.assertEqual(page.data["path_count"], 200002)
        self.assertEqual(page.methods("calls")["Demo:Main ()"], (1, 200001))
        self.assert_steps_add_up(page)

    def test_a_stack_a_million_deep_is_folded_with_exact_totals(self):
        page = Page(harness.crafted("deep-stack", 1000000))
        self.assertLess(len(page.source), 500e3)
        self.assertEqual(page.methods("calls")["Demo:Deep ()"], (1000000, 1000000))
        self.assertEqual([stack["depth"] for stack in page.data["allocations"]["stacks"]], [1000000])
        self.assert_steps_add_up(page)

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
