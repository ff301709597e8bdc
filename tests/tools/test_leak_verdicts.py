"""What leaks says of a program whose ways of keeping objects are known. The log is the system Mono's."""

import unittest
from pathlib import Path

import harness
from harness import run

FOLDER = harness.scratch()
LOG = FOLDER / "retention.mlpd"


def setUpModule():
    program = FOLDER / "retention.exe"
    harness.execute("mcs", f"-out:{program}", Path(__file__).parents[1] / "workloads/retention.cs")
    # Only the program's own collections, so that a shot is a round.
    run("record", "--for", "leaks", "--options", "heapshot=1gc", "-o", LOG, "--", program)


def rows_of(name, *options):
    """A type's row and those under it, by kind."""
    found, is_chosen = {}, False
    for row in run("leaks", "--json", "--all", *options, LOG).json()["rows"]:
        if row["depth"] == 0:
            is_chosen = row["type"] == name
        if is_chosen:
            found.setdefault(row["kind"], []).append(row)
    return found


class Verdicts(unittest.TestCase):
    def test_full_cache_has_levelled_off(self):
        cache = rows_of("Cached")["levelled"][0]
        self.assertEqual((cache["verdict"], cache["levelled_shot"], cache["objects"]), ("levelled", 3, 250))

    def test_steady_leaks_and_bursts_are_growing(self):
        for name in ["Peer", "Attached", "Burst"]:
            with self.subTest(name):
                self.assertEqual(rows_of(name)["suspect"][0]["verdict"], "growing")


class Causes(unittest.TestCase):
    def test_only_handles_that_are_still_open_are_traced(self):
        for options in [(), ("--type", "Peer")]:
            sites = rows_of("Peer", *options)["handle_made_at"]
            self.assertEqual([(site["method"], site["handles"]) for site in sites],
                             [("Retention:BindAndForget (Peer)", 400)])

    def test_weak_table_is_named_with_the_holder_of_its_keys(self):
        rows = rows_of("Attached")
        self.assertIn("ConditionalWeakTable", rows["held_by"][0]["name"])
        self.assertEqual(rows["held_by"][0]["root_kind"], "ephemeron")
        self.assertEqual([(row["type"], row["holder"]) for row in rows["keys_held_by"]], [("Widget", "Registry")])

    def test_type_can_be_given_as_any_output_spells_it(self):
        for typed in ["byte[]", "Byte[]", "System.Byte[]"]:
            self.assertIn("retainer", rows_of("System.Byte[]", "--type", typed))

    def test_chosen_types_cannot_be_gated(self):
        self.assertIn("--type", run("leaks", "--type", "Peer", "--fail-over", "1MB", LOG, status=2).err)


if __name__ == "__main__":
    unittest.main()
