#!/usr/bin/env python3
"""Time whole runs of warcouncil on a save and on one ten times its size, beside the game's preprocessor on core."""

import argparse
import gzip
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

ACROSS, DOWN = 5, 2


def tiled(save: str) -> str:
    """The save with its map, units and villages repeated side by side."""
    before, rest = save.split("\n[snapshot]\n")
    snapshot, after = rest.split("\n[/snapshot]\n")
    old_map = re.findall(r'map_data="([^"]*)"', snapshot)[0]
    rows = [[cell.split()[-1] for cell in row.split(",")] for row in old_map.split("\n") if row]
    width, height = len(rows[0]) - 2, len(rows) - 2
    wide = [", ".join(row[:1] + row[1:-1] * ACROSS + row[-1:]) for row in rows]
    snapshot = snapshot.replace(old_map, "\n".join(wide[:1] + wide[1:-1] * DOWN + wide[-1:]))

    def shifted(tag: str, by: dict[str, int]) -> str:
        return re.sub(r"(?m)^\t\t\t([xy])=(\d+)$", lambda key: f"\t\t\t{key[1]}={int(key[2]) + by[key[1]]}", tag)

    def copies(tag: re.Match[str]) -> str:
        return "".join(shifted(tag[0], {"x": x * width, "y": y * height}) for x in range(ACROSS) for y in range(DOWN))

    snapshot = re.sub(r"(?ms)^\t\t\[(unit|village)\]\n.*?^\t\t\[/\1\]\n", copies, snapshot)
    return f"{before}\n[snapshot]\n{snapshot}\n[/snapshot]\n{after}"


def run(command: list[str | Path]) -> tuple[float, float]:
    """Return the milliseconds and the peak megabytes of one run."""
    start = time.perf_counter()
    # A child of Python would count Python's memory as its own, so GNU time stands between them.
    timed = ["/usr/bin/time", "--format=%M", *command]
    done = subprocess.run(timed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    return (time.perf_counter() - start) * 1000, int(done.stderr.split()[-1]) * 1024 / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", help="the warcouncil program")
    parser.add_argument("save", type=Path, help="a gzip save")
    parser.add_argument("--runs", type=int, default=11)
    args = parser.parse_args()
    text = gzip.decompress(args.save.read_bytes()).decode()
    series = re.findall(r'version="(\d+\.\d+)', text)[0]

    with tempfile.TemporaryDirectory() as scratch:
        large, core = Path(scratch, "large.gz"), f"/usr/share/games/wesnoth/{series}/data/core"
        large.write_bytes(gzip.compress(tiled(text).encode()))
        game = [f"/usr/games/wesnoth-{series}", "--userdata-dir", f"{scratch}/user"]
        commands: dict[str, list[str | Path]] = {
            "`wesnoth --preprocess` on core": [*game, "--preprocess", core, scratch],
            "`warcouncil units`": [args.binary, "units", args.save],
            "`warcouncil threat`": [args.binary, "threat", args.save],
            "`warcouncil units`, ten times the size": [args.binary, "units", large],
            "`warcouncil threat`, ten times the size": [args.binary, "threat", large],
        }
        rounds = [[run(command) for command in commands.values()] for _ in range(args.runs)]
    print("| Whole process | Median time | Peak memory |\n|---|---|---|")
    for name, runs in zip(commands, zip(*rounds, strict=True), strict=True):
        times, sizes = zip(*runs, strict=True)
        print(f"| {name} | {statistics.median(times):.0f} ms | {max(sizes):.0f} MB |")


if __name__ == "__main__":
    main()
