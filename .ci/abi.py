"""Records the library's ABI, or fails if a build breaks the recorded one.

Usage: abi.py record|check INCLUDE_FOLDER LIBRARY BASELINE

BASELINE.abi has the functions and types, as abidw writes them. BASELINE.constants has the
enumerators: most are in no function's signature, so abidiff would not see them change.
"""

import re
import subprocess
import sys
import tempfile
import xml.etree.ElementTree as ElementTree
from pathlib import Path

# Structs that may gain members at their end: the library hands them out one at a time, or,
# for an emitter, is told the size.
GROWING = {
    f"mprof_{name}"
    for name in "assembly costs definition emitter heap_layout job method path pause profile shot "
    "summary table thread type".split()
}


def output(*command: str | Path, source: str = "") -> str:
    done = subprocess.run(command, input=source, stdout=subprocess.PIPE, text=True, check=True)
    return done.stdout


def preprocessed(include: Path) -> str:
    return output("gcc", "-E", "-P", "-I", include, include / "mprof/mprof.h")


def describe(include: Path, library: Path, scratch: Path) -> str:
    # abidw tells public from private by a header's base name, and some of ours are both.
    opaque = re.findall(r"typedef struct (mprof_\w+) \1;", preprocessed(include))
    hidden = scratch / "opaque.suppr"
    hidden.write_text("".join(
        f"[suppress_type]\ntype_kind = struct\nname = {name}\ndrop = yes\n" for name in opaque))
    return output(
        "abidw", "--headers-dir", include, "--suppressions", hidden, "--drop-private-types",
        "--exported-interfaces-only", "--drop-undefined-syms", "--no-architecture",
        "--no-comp-dir-path", "--no-corpus-path", "--no-elf-needed", "--no-parameter-names",
        "--no-show-locs", "--short-locs", "--type-id-style", "hash", library)


def constants(include: Path, scratch: Path) -> str:
    names = sorted({"MPROF_EMITTER_ABI", *re.findall(r"\bMPROF_\w+", preprocessed(include))})
    prints = "".join(f'printf("{name} = %d\\n", {name});' for name in names)
    source = f"#include <mprof/mprof.h>\n#include <stdio.h>\nint main(void) {{ {prints} }}"
    output("gcc", "-I", include, "-o", scratch / "constants", "-x", "c", "-", source=source)
    return output(scratch / "constants")


def growing_structs(corpus: ElementTree.Element) -> list[ElementTree.Element]:
    return [struct for struct in corpus.iter("class-decl")
            if struct.get("name") in GROWING and len(struct)]


def offset(member: ElementTree.Element) -> int:
    return int(member.attrib["layout-offset-in-bits"])


def drop_appended_members(corpus: ElementTree.Element, baseline: ElementTree.Element) -> None:
    """abidiff's own suppression for these would also hide any other change to their struct."""
    old = {struct.get("name"): struct for struct in growing_structs(baseline)}
    for struct in growing_structs(corpus):
        before = old.get(struct.get("name"))
        if before is not None and len(struct) > len(before):
            struct[:] = [member for member in struct if offset(member) <= offset(before[-1])]
            struct.set("size-in-bits", before.attrib["size-in-bits"])


def drop_reserved_members(corpus: ElementTree.Element, baseline: ElementTree.Element) -> None:
    """A struct's last member, if it is reserved, may become others of the same size in all."""
    start = {struct.get("name"): offset(struct[-1]) for struct in baseline.iter("class-decl")
             if len(struct) and struct[-1].find("var-decl[@name='reserved']") is not None}
    for struct in [*corpus.iter("class-decl"), *baseline.iter("class-decl")]:
        if struct.get("name") in start:
            struct[:] = [member for member in struct if offset(member) < start[struct.get("name")]]


def save(corpus: ElementTree.Element, path: Path) -> Path:
    # abidiff tells a file's kind by its first bytes, quotes included.
    text = re.sub(rb'version="([\d.]+)"', rb"version='\1'", ElementTree.tostring(corpus), count=1)
    path.write_bytes(text)
    return path


def main(action: str, include: str, library: str, baseline: str) -> int:
    types_file, constants_file = Path(f"{baseline}.abi"), Path(f"{baseline}.constants")
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        types = describe(Path(include), Path(library), scratch)
        values = constants(Path(include), scratch)
        if "<function-decl" not in types:
            sys.exit(f"{library} has no debug information")
        if action == "record":
            types_file.write_text(types)
            constants_file.write_text(values)
            return 0
        old, new = ElementTree.parse(types_file).getroot(), ElementTree.fromstring(types)
        drop_appended_members(new, old)
        drop_reserved_members(new, old)
        status = subprocess.call(["abidiff", "--no-added-syms", save(old, scratch / "old.abi"),
                                  save(new, scratch / "new.abi")])
    lost = sorted(set(constants_file.read_text().splitlines()) - set(values.splitlines()))
    for line in lost:
        print(f"No longer true: {line}")
    print("The ABI is broken." if status or lost else "The ABI is compatible with the baseline.")
    return 1 if status or lost else 0


if __name__ == "__main__":
    if len(sys.argv) != 5 or sys.argv[1] not in ("record", "check"):
        sys.exit(__doc__)
    sys.exit(main(*sys.argv[1:]))
