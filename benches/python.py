#!/usr/bin/env python3
"""Times Python's calls against the library's own, in turn. Run it where a release wheel is installed."""

import statistics
import subprocess
import sys
import time
from pathlib import Path

import terrakiln

ROOT = Path(__file__).resolve().parent.parent
RUNS = 9
TARGET = 1.1
# Each recipe, whether its heights are read as floats, and the calls in a run.
CASES = {
    "noise and erode, 513²": (terrakiln.Recipe(513).noise(kind="ridged").erode(), True, 3),
    "noise, 2049²": (terrakiln.Recipe(2049).noise(), True, 3),
    "noise, 129²": (terrakiln.Recipe(129).noise(), True, 500),
    "1,000 generations of Life, 1024²": (terrakiln.Recipe(1024).cells().life(steps=1000), False, 30),
    "the scrap job": (terrakiln.Recipe().level(), False, 60),
    "a dungeon": (terrakiln.Recipe().dungeon(), False, 3000),
}


def in_python(recipe: terrakiln.Recipe, reads: bool, calls: int) -> float:
    start = time.perf_counter()
    for _ in range(calls):
        world = recipe.run("cpu")
        if reads:
            world.field("height")
        del world
    return time.perf_counter() - start


def main() -> int:
    subprocess.check_call(["cargo", "build", "--release", "--package=terrakiln-python", "--example=baseline"], cwd=ROOT)
    baseline = ROOT / "target/release/examples/baseline"
    misses = 0
    for name, (recipe, reads, calls) in CASES.items():
        in_python(recipe, reads, 1)
        runs = [(in_python(recipe, reads, calls), float(subprocess.check_output([baseline, str(recipe), str(calls)]))) for _ in range(RUNS)]
        ratios = [ours / own for ours, own in runs]
        ratio = statistics.median(ratios)
        own = 1e3 * statistics.median(own for _, own in runs) / calls
        misses += ratio > TARGET
        print(f"{'MISS' if ratio > TARGET else 'met '}  {ratio:.2f} ({min(ratios):.2f} to {max(ratios):.2f})  <= {TARGET}  {name}, {own:.3g} ms")
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
