#!/usr/bin/env python3
"""Checks the speed and memory targets, each as a ratio within this one run.

usage: benches/targets.py [--card] [--only GROUP] [--terrakiln PATH] [--first-release PATH]
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import automata
import peers

ROOT = Path(__file__).resolve().parent.parent
MIB = 1 << 20
PATHS = {"gpu": "WGSL", "cpu": "CPU"}


@dataclass
class Target:
    name: str
    figure: float
    at_least: float = 0
    at_most: float = float("inf")

    def met(self) -> bool:
        return self.at_least <= self.figure <= self.at_most

    def __str__(self) -> str:
        goal = f">= {self.at_least:g}" if self.at_least else f"<= {self.at_most:g}"
        return f"{'met ' if self.met() else 'MISS'}  {self.figure:8.4g}  {goal:8} {self.name}"


class Bench:
    """One run of `terrakiln bench`."""

    def __init__(self, terrakiln: Path, *cases: str) -> None:
        self.results: Any = json.loads(subprocess.check_output([terrakiln, "bench", "--json", *cases]))
        self.cases = {case["name"]: case["paths"] for case in self.results["cases"]}

    def rate(self, case: str, path: str = "gpu") -> float:
        return float(self.cases[case][path]["rate"])

    def cost(self, case: str, other: str, path: str = "gpu") -> float:
        """The time of one case over that of another."""
        return float(self.cases[case][path]["seconds"] / self.cases[other][path]["seconds"])


def life(terrakiln: Path) -> Iterator[Target]:
    others = ["life-dead", "life-alive", "life-ragged", "highlife", "day-and-night", "life-any-rule", "islands"]
    bench, bgolly = Bench(terrakiln, "life", *others), peers.bgolly_life(terrakiln)
    yield Target("WGSL Life over plain WGSL", bench.rate("life") / bench.rate("life", "plain_gpu"), at_least=120)
    yield Target("WGSL Life over bgolly", bench.rate("life") / bgolly, at_least=2.5)
    yield Target("CPU Life over bgolly", bench.rate("life", "cpu") / bgolly, at_least=20)
    for path, name in PATHS.items():
        slowest = min(others, key=lambda case: bench.rate(case, path))
        share = bench.rate(slowest, path) / bench.rate("life", path)
        yield Target(f"{name}, slowest other rule or edges ({slowest}) over B3/S23", share, at_least=0.6)
    yield Target("loading a 4096² soup, time over bgolly's", peers.bgolly_loading(terrakiln), at_most=1)


def as_targets(ratios: Iterator[automata.Ratio]) -> Iterator[Target]:
    for ratio in ratios:
        yield Target(f"{ratio.name} ({min(ratio.runs):.3g} to {max(ratio.runs):.3g})", ratio.median, ratio.at_least)


def sparse(terrakiln: Path) -> Iterator[Target]:
    return as_targets(automata.sparse(terrakiln))


def families(terrakiln: Path) -> Iterator[Target]:
    yield from as_targets(automata.soups(terrakiln))
    yield from as_targets(automata.ranges(terrakiln))


def terrain(terrakiln: Path) -> Iterator[Target]:
    bench, opencv = Bench(terrakiln, "fault", "smooth"), peers.opencv_smooth()
    for path, name in PATHS.items():
        yield Target(f"{name}, 1,000 faults over 10", bench.cost("fault-1000", "fault-10", path), at_most=3)
    yield Target("CPU smoothing over OpenCV", bench.rate("smooth", "cpu") / opencv, at_least=2)
    yield Target("WGSL smoothing over plain WGSL", bench.rate("smooth") / bench.rate("smooth", "plain_gpu"), at_least=2.5)


def erosion(terrakiln: Path) -> Iterator[Target]:
    bench, fastscapelib = Bench(terrakiln, "erode"), peers.fastscapelib_erosion(terrakiln)
    for path, share in [("gpu", 1), ("cpu", 0.2)]:
        cost = bench.cases["erode"][path]["seconds"] / fastscapelib
        yield Target(f"{PATHS[path]} erosion, time over fastscapelib's", cost, at_most=share)


def directing(terrakiln: Path) -> Iterator[Target]:
    bench = Bench(terrakiln, "copy", "combine", "noise", "brush", "brush-1000", "brush-10000", "erode-2049", "road-2049")
    for path, name in PATHS.items():
        yield Target(f"{name}, a stroke's time over a noise step's", bench.cost("brush", "noise", path), at_most=0.02)
        yield Target(f"{name}, 10,000 strokes over 1,000", bench.cost("brush-10000", "brush-1000", path), at_most=12)
        # A copy reads a word and writes one, and combine reads two.
        yield Target(f"{name}, combine's bandwidth over a copy's", 1.5 / bench.cost("combine", "copy", path), at_least=0.7)
        yield Target(f"{name}, a road's time over erosion's", bench.cost("road-2049", "erode-2049", path), at_most=1)
        chain = ["random field=f0", *(f"combine field=f{number + 1} with=f{number}" for number in range(19)), "combine with=f19"]
        twenty, two = (peak_mib(terrakiln, 4097, path, steps, "--json") for steps in [chain, [*chain[:2], "combine with=f1"]])
        yield Target(f"{name}, peak memory for a chain of 20 fields over one of 2", twenty / two, at_most=1.25)


def landscapes(terrakiln: Path) -> Iterator[Target]:
    scaled = ["hydraulic", "lakes", "rivers", "scatter"]
    bench = Bench(terrakiln, "erode", "hydraulic", "erode-2049", "hydraulic-2049", "lakes", *(f"scale-{op}" for op in scaled))
    pyflwdir = peers.pyflwdir_fill(terrakiln)
    for path, name in PATHS.items():
        for side, suffix in [(513, ""), (2049, "-2049")]:
            cost = bench.cost(f"hydraulic{suffix}", f"erode{suffix}", path)
            yield Target(f"{name}, hydraulic's time over erode's at {side}²", cost, at_most=3)
        speed = pyflwdir / bench.cases["lakes"][path]["seconds"]
        yield Target(f"{name} lakes over pyflwdir", speed, at_least=5 if path == "cpu" else 1)
        for op in scaled:
            cost = bench.cost(f"scale-{op}-10x", f"scale-{op}-1x", path)
            yield Target(f"{name} {op}, time for 10 times the points", cost, at_most=13)


def landscape_memory(terrakiln: Path) -> Iterator[Target]:
    for path, name in PATHS.items():
        with tempfile.TemporaryDirectory() as folder:
            peak = peak_mib(terrakiln, 8129, path, [], "valley", "-o", f"unreal={folder}")
        yield Target(f"{name}, peak MiB for valley as an 8129² Unreal folder", peak, at_most=4096)


def median_of(name: str, runs: list[float], at_most: float) -> Target:
    return Target(f"{name} ({min(runs):.3g} to {max(runs):.3g})", statistics.median(runs), at_most=at_most)


def maps_against(terrakiln: Path, first_release: Path) -> Iterator[Target]:
    runs = [(Bench(first_release, "level"), Bench(terrakiln, "level")) for _ in range(automata.RUNS)]
    for path, name in PATHS.items():
        shares = [theirs.rate("level", path) / ours.rate("level", path) for theirs, ours in runs]
        yield median_of(f"{name}, the scrap job's time over the first release's", shares, at_most=0.6)


def maps(terrakiln: Path) -> Iterator[Target]:
    runs = [Bench(terrakiln, "dungeon", "dungeon-furnished", "level", "level-10x", "scale-dungeon") for _ in range(automata.RUNS)]
    yield median_of("ms for a dungeon", [1e3 / run.rate("dungeon", "cpu") for run in runs], 0.25)
    yield median_of("dungeon, time for 10 times the area", [run.cost("scale-dungeon-10x", "scale-dungeon-1x", "cpu") for run in runs], 12)
    yield median_of("three prefabs and fifty things, time over none", [run.cost("dungeon-furnished", "dungeon", "cpu") for run in runs], 3)
    yield median_of("ms for the scrap job", [1e3 / run.rate("level", "cpu") for run in runs], 25)
    yield median_of("level, time for 10 times the contents", [run.rate("level", "cpu") / run.rate("level-10x", "cpu") for run in runs], 15)


def frames(terrakiln: Path) -> Iterator[Target]:
    bench = Bench(terrakiln, "frame")
    yield Target("a frame with G held over an idle one", bench.cost("frame-life", "frame-idle"), at_most=1.15)
    yield Target("the same in the flat view", bench.cost("frame-flat-life", "frame-flat-idle"), at_most=1.15)
    yield Target("Brian's Brain with G held, over Life", bench.cost("frame-states-life", "frame-flat-life"), at_most=1.15)
    yield Target("a 4096² frame over a 256² one", bench.cost("frame-4096", "frame-256"), at_most=2)


def scale(terrakiln: Path) -> Iterator[Target]:
    bench = Bench(terrakiln, "scale-smooth", "scale-fault", "scale-life")
    for kernel, times in [("smooth", 10), ("fault", 10), ("life", 8)]:
        for path, name in PATHS.items():
            cost = bench.cost(f"scale-{kernel}-{times}x", f"scale-{kernel}-1x", path)
            yield Target(f"{name} {kernel}, time for {times} times the cells", cost, at_most=1.2 * times)


def peak_mib(terrakiln: Path, side: int, path: str, steps: list[str], *more: str) -> int:
    options = [f"--size={side}", f"--backend={path}", *(f"--step={step}" for step in steps), *more]
    process = subprocess.Popen([terrakiln, "run", *options], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"terrakiln run {options} failed")
    return int(usage.ru_maxrss) // 1024


def memory(terrakiln: Path) -> Iterator[Target]:
    for path, name in PATHS.items():
        for side, bits, steps in [(8129, 32, ["fault", "smooth passes=8"]), (65536, 1, ["cells", "life steps=16"])]:
            allowed = round(2.5 * side**2 * bits / 8 / MIB + 300)
            yield Target(f"{name}, peak MiB for {side}² {', '.join(steps)}", peak_mib(terrakiln, side, path, steps), at_most=allowed)
        with tempfile.TemporaryDirectory() as folder:
            peak = peak_mib(terrakiln, 8129, path, ["noise", "erode"], "-o", f"unreal={folder}")
        yield Target(f"{name}, peak MiB for an eroded 8129² Unreal folder", peak, at_most=2560)


def card(terrakiln: Path) -> Iterator[Target]:
    """The targets for an H100. The recorded digests are lavapipe's, as the tests check."""
    bench = Bench(terrakiln, "card")
    yield Target("Life at 65,536², 10¹² cell updates a second", bench.rate("card-life") / 1e12, at_least=7)
    yield Target("a smoothing pass over a copy", bench.rate("card-smooth") / bench.rate("card-copy"), at_least=0.8)
    yield Target("ms for a 1080p frame of 16,384² Life", 1e3 / bench.rate("card-frame"), at_most=4)
    recorded = json.loads((ROOT / "tests/product/digests.json").read_text())
    equal = 0
    for arguments, digests in recorded.items():
        report = json.loads(subprocess.check_output(f"'{terrakiln}' run {arguments} --backend gpu --json", shell=True, cwd=ROOT))
        fields = digests.pop("fields", {})
        found = report.get("fields", {}) | report
        equal += all(found[name]["digest"] == digest for name, digest in (digests | fields).items())
    yield Target("examples and ops whose digests equal lavapipe's", equal, at_least=len(recorded))


GROUPS = {group.__name__: group for group in [life, sparse, families, terrain, erosion, directing, landscapes, maps, frames, scale, memory, landscape_memory]}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=GROUPS, help="check one group of targets; may be repeated")
    parser.add_argument("--card", action="store_true", help="check a hardware GPU's targets, which need no peers")
    parser.add_argument("--terrakiln", type=Path, default=ROOT / "target/release/terrakiln")
    parser.add_argument("--first-release", type=Path, help="a build of commit 082ff31, for the groups sparse and maps to compare with")
    arguments = parser.parse_args()
    terrakiln = arguments.terrakiln.resolve()
    machine = Bench(terrakiln, "reset", "--size=64").results
    print(machine["adapter"], "(a software driver, not a GPU);" if machine["software"] else ";", machine["cpu"])
    misses = 0
    groups = [card] if arguments.card else [GROUPS[name] for name in arguments.only or GROUPS]
    runs = [group(terrakiln) for group in groups]
    if arguments.first_release and maps in groups:
        runs.append(maps_against(terrakiln, arguments.first_release.resolve()))
    if arguments.first_release and sparse in groups:
        runs.append(as_targets(automata.against_first_release(terrakiln, arguments.first_release.resolve())))
    for targets in runs:
        for target in targets:
            print(target, flush=True)
            misses += not target.met()
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main())
