"""What the README shows is so, and the links between the pages lead somewhere."""

import re
import shlex
import unittest

import harness

SOURCE = harness.TESTS.parent


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


class Docs(unittest.TestCase):
    def test_the_readmes_answer_is_the_start_of_the_real_one(self):
        command, shown = re.search(r"(?s)```console\n\$ (.*?)\n(.*?)```", (SOURCE / "README.md").read_text()).groups()
        real = harness.run(*shlex.split(command)[1:], cwd=SOURCE).out
        self.assertIn("Session", shown)
        self.assertEqual(real[:len(shown)], shown)

    def test_every_link_has_its_file_and_heading(self):
        links = [(page, *link) for page in [SOURCE / "README.md", *SOURCE.glob("docs/*.md")]
                 for link in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text())]
        self.assertTrue(links)
        for page, name, anchor in links:
            with self.subTest(page=page.name, link=f"{name}#{anchor}"):
                target = page.parent / name if name else page
                self.assertTrue(target.exists())
                if anchor:
                    self.assertIn(anchor, anchors(target))


if __name__ == "__main__":
    unittest.main()
