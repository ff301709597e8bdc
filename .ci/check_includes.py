"""Checks what each C file includes against the layers of docs/architecture.md.

Run it from the top folder, with the files' relative paths as its arguments.
"""

import posixpath
import re
import sys
from collections.abc import Iterator
from pathlib import Path

STAGES = ["input", "decode", "order", "model", "heap", "profile", "analysis", "pipeline"]

STANDARD_HEADERS = {
    f"{name}.h"
    for name in """assert ctype errno float inttypes limits locale math setjmp signal stdalign
    stdarg stdatomic stdbool stddef stdint stdio stdlib string time wchar""".split()
}

# A folder's files may include those of their own folder, and what begins with one of these.
# "libc" is a header of standard C, and "system" any other that is not ours, GLib's or zlib's.
PUBLIC = ["libc", "include/"]
SUPPORT = ["libc", "system", "glib", "lib/support/"]
ALLOWED = {
    "include/": PUBLIC,
    "docs/examples/": PUBLIC,
    "lib/support/": SUPPORT,
    "lib/metadata/": SUPPORT + ["zlib"],
    "lib/view/": PUBLIC + SUPPORT,
    "formats/": PUBLIC + SUPPORT,
    "tools/record/module/": ["libc", "system", "zlib"],  # it runs inside Mono
    "tools/": PUBLIC + SUPPORT,
    "tests/": [""],
} | {
    f"lib/{stage}/": PUBLIC + SUPPORT + ["zlib"] + [f"lib/{before}/" for before in STAGES[:index]]
    for index, stage in enumerate(STAGES)
}
# Formats and analyses share their views of a profile, which see only the public API.
for reader in ("formats/", "lib/profile/", "lib/analysis/", "lib/pipeline/"):
    ALLOWED[reader].append("lib/view/")
# Fields' names and methods' lines come from the assemblies that the model knows.
for reader in ("lib/model/", "lib/heap/"):
    ALLOWED[reader].append("lib/metadata/")
# A new registry starts with the list of built-in formats.
ALLOWED["lib/pipeline/"].append("formats/builtin.h")
# The command prints a table as the report embeds it. Both see only the public API.
ALLOWED["tools/"] += ["formats/common/table_json.h", "formats/common/labels.h"]

INCLUDE = re.compile(r'\s*#\s*include\s*["<]([^">]+)[">]')


def resolve(header: str, includer: str) -> str:
    """One of our headers' path from the top folder, or the kind of any other."""
    for folder in (posixpath.dirname(includer), "include", "."):
        path = posixpath.normpath(posixpath.join(folder, header))
        if Path(path).is_file():
            return path
    if header in STANDARD_HEADERS:
        return "libc"
    if re.match(r"glib|gmodule|gio/", header):
        return "glib"
    return "zlib" if header == "zlib.h" else "system"


def faults(path: str) -> Iterator[str]:
    folder = next((folder for folder in ALLOWED if path.startswith(folder)), None)
    if folder is None:
        yield f"{path}: is in none of the layers"
        return
    for number, line in enumerate(Path(path).read_text(encoding="utf-8").splitlines(), 1):
        match = INCLUDE.match(line)
        if match and not resolve(match[1], path).startswith((folder, *ALLOWED[folder])):
            yield f"{path}:{number}: {folder} may not include {match[1]}"


def main(paths: list[str]) -> int:
    found = [fault for path in paths for fault in faults(path)]
    for fault in found:
        print(fault, file=sys.stderr)
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
