"""Fills a folder with assemblies for fuzz_metadata: make_assembly_seeds.py FOLDER.

Those with PDBs need csc on the PATH.
"""

import shutil
import sys
from pathlib import Path

import harness


def main() -> None:
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    builds = [("mcs", "shapes", "-debug-")]
    if shutil.which("csc"):
        builds += [("csc", "lines", "-debug:portable"), ("csc", "lines", "-debug:embedded")]
    for number, (compiler, name, option) in enumerate(builds):
        exe = harness.scratch() / f"{name}.exe"
        harness.execute(compiler, "-unsafe", option, f"-out:{exe}", harness.TESTS / f"metadata/{name}.cs")
        pdb = exe.with_suffix(".pdb")
        (folder / str(number)).write_bytes(exe.read_bytes() + (b"PDB!" + pdb.read_bytes() if pdb.exists() else b""))


if __name__ == "__main__":
    main()
