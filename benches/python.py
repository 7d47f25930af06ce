#!/usr/bin/env python3
"""Times calls from Python against the same calls from Rust, and says whether each meets the target.

Run it in an environment where a release wheel is installed. The exit status is 1 if any target is missed.
"""

import subprocess
import sys
from dataclasses import dataclass

from figures import Figure, Reading, Timing, cost_ratio, print_table, print_verdict
from programs import ROOT, time_function
from terrakiln import Recipe

RUNS = 9
# A call from Python may take at most this many times as long as the call from Rust.
TARGET = 1.1
# The Rust program. It takes a recipe's text and a number of calls, and prints their total seconds.
RUST_BASELINE = ROOT / "target/release/examples/baseline"


@dataclass(frozen=True)
class Case:
    name: str
    recipe: Recipe
    # The number of calls that are timed together in one run.
    calls: int
    # Whether each call also reads the heights as floats.
    reads_heights: bool = False


CASES = [
    Case("noise and erode, 513²", Recipe(513).noise(kind="ridged").erode(), calls=3, reads_heights=True),
    Case("noise, 2049²", Recipe(2049).noise(), calls=3, reads_heights=True),
    Case("noise, 129²", Recipe(129).noise(), calls=500, reads_heights=True),
    Case("1,000 generations of Life, 1024²", Recipe(1024).cells().life(steps=1000), calls=30),
    Case("the level `scrap-job`", Recipe().level(), calls=60),
    Case("a dungeon", Recipe().dungeon(), calls=3000),
]


def call_from_python(case: Case, calls: int) -> None:
    for _ in range(calls):
        world = case.recipe.run("cpu")
        if case.reads_heights:
            world.field("height")
        # The world's memory is freed before the next run, which can then use it again.
        del world


def take_reading(case: Case) -> Reading:
    total = time_function(lambda: call_from_python(case, case.calls))
    python = Timing(total.seconds / case.calls, total.cores)
    rust_seconds = float(subprocess.check_output([RUST_BASELINE, str(case.recipe), str(case.calls)]))
    rust = Timing(rust_seconds / case.calls, cores=None)
    return cost_ratio(f"{case.name}: time from Python ÷ from Rust", python, rust, at_most=TARGET)


def main() -> int:
    subprocess.check_call(["cargo", "build", "--release", "--package=terrakiln-python", "--example=baseline"], cwd=ROOT)
    figures = []
    for case in CASES:
        # One call that is not timed, to warm up.
        call_from_python(case, 1)
        figures.append(Figure([take_reading(case) for _ in range(RUNS)]))
    print_table("Python", figures)
    return 0 if print_verdict(figures) else 1


if __name__ == "__main__":
    sys.exit(main())
