"""Fills a folder with small logs for the fuzz targets to start from: make_seeds.py FOLDER."""

import gzip
import itertools
import struct
import sys
from pathlib import Path

import harness
import mlpd

EVENTS_PER_BUFFER = 30
LARGEST_SEED = 16384


def shortened(name: str) -> bytes:
    """A real log with only the first events of each buffer."""
    with open(harness.log(name), "rb") as stream:
        log = mlpd.Log(stream)
        buffers = list(log.buffers())
    with gzip.open(harness.log(name)) as plain:
        seed = plain.read(buffers[0].offset)
    for buffer in buffers:
        dropped = next(itertools.islice(log.decode(buffer), EVENTS_PER_BUFFER, None), None)
        data = buffer.data[:dropped.offset - buffer.offset - mlpd.BUFFER_HEADER.size] if dropped else buffer.data
        if len(seed) + mlpd.BUFFER_HEADER.size + len(data) <= LARGEST_SEED:
            seed += mlpd.BUFFER_HEADER.pack(mlpd.BUFFER_MAGIC, len(data), buffer.time_base, buffer.ptr_base,
                                            buffer.obj_base, buffer.thread, buffer.method_base) + data
    return seed


def with_choices(log: bytes, number: int) -> bytes:
    """Varies the bytes that the targets take their options from. Half run every format at once."""
    return log[:9] + struct.pack("BBB", number % 16, number % 13, 31 if number % 2 else number // 2) + log[12:]


def main() -> None:
    seeds = {name: shortened(name) for name in harness.all_logs()}
    seeds |= {f"version-{n}": harness.crafted("everything", n).read_bytes() for n in range(4, 18)}
    seeds["hostile-names"] = harness.crafted("hostile-names").read_bytes()
    seeds |= {f"nonsense-{n}": harness.crafted("nonsense", n).read_bytes() for n in range(12)}
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for number, (name, log) in enumerate(seeds.items()):
        (folder / name).write_bytes(with_choices(log, number))
    (folder / "gzip").write_bytes(gzip.compress(seeds["version-17"], mtime=0))


if __name__ == "__main__":
    main()
