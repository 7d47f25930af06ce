#!/usr/bin/env python3
"""Measures terrakiln against other programs and against itself, and says whether each speed or memory target is met.

It prints a Markdown table for each group of figures. The exit status is 1 if any target is missed.
`scripts/bench` installs the other programs and then runs this.
"""

import argparse
import json
import shlex
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

import automata
import flow_times
import large_grids
import maps
import terrain
import window
from figures import RUNS, Figure, Reading, milliseconds, print_table, print_verdict, speed_up
from programs import ROOT, Context, Terrakiln, run_options

# A group takes one reading of each of its figures, always in the same order.
Group = Callable[[Context], Iterator[Reading]]

GROUPS: list[Group] = [
    automata.life,
    automata.sparse,
    automata.families,
    terrain.terrain,
    terrain.baselines,
    terrain.erosion,
    terrain.files,
    terrain.editing,
    terrain.formulas,
    terrain.landscapes,
    maps.maps,
    flow_times.flows,
    window.viewer,
    window.frames,
    large_grids.scale,
    large_grids.landscape_scale,
    large_grids.memory,
    large_grids.landscape_memory,
]


def card(context: Context) -> Iterator[Reading]:
    """The targets for a hardware GPU, which were set for an NVIDIA H100."""
    results = context.terrakiln.bench("card")
    life = results.timing("card-life", "gpu")
    yield Reading("Life at 65,536², in 10¹² cell updates a second", life.updates / life.seconds / 1e12, at_least=7)
    smooth = results.timing("card-smooth", "gpu")
    copy = results.timing("card-copy", "gpu")
    yield speed_up("memory bandwidth of a smoothing pass ÷ a copy's", smooth, copy, at_least=0.8)
    yield milliseconds("a 1080p frame of 16,384² Life", results.timing("card-frame", "gpu"), at_most=4)


def digests_agree(terrakiln: Terrakiln) -> bool:
    """Whether the GPU gives every recorded digest. Each recipe runs in a process of its own, as it does in the tests."""
    recorded = json.loads((ROOT / "assets/digests.json").read_text())
    agreeing = 0
    for arguments, layer_digests in recorded.items():
        field_digests = layer_digests.pop("fields", {})
        summary = terrakiln.summary(*shlex.split(arguments), "--backend=gpu")
        layers_agree = all(summary[name]["digest"] == digest for name, digest in layer_digests.items())
        fields_agree = all(summary["fields"][name]["digest"] == digest for name, digest in field_digests.items())
        if layers_agree and fields_agree:
            agreeing += 1
    print(f"{agreeing} of {len(recorded)} examples and ops give their recorded digests.", flush=True)
    return agreeing == len(recorded)


def print_hardware(terrakiln: Terrakiln) -> None:
    cpu = terrakiln.summary(*run_options("cpu", 2, "reset"))["adapter"]
    gpu = terrakiln.summary(*run_options("gpu", 2, "reset"))["adapter"]
    caveat = " (a software driver, not a GPU)" if "llvmpipe" in gpu else ""
    print(f"CPU: {cpu}. WGSL: {gpu}{caveat}.")
    print(f"Each figure is the median of {RUNS} runs. G/s is 10⁹ cell updates a second.")


def measure(group: Group, terrakiln: Terrakiln, fastnoise2: Path | None) -> list[Figure]:
    """Runs a whole group several times, and gathers the readings of each of its figures."""
    with tempfile.TemporaryDirectory() as folder:
        context = Context(terrakiln, fastnoise2, Path(folder))
        runs = [list(group(context)) for _ in range(RUNS)]
    return [Figure(readings) for readings in zip(*runs)]


def main() -> int:
    groups_by_name = {group.__name__: group for group in GROUPS}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", choices=groups_by_name, help="measure one group; may be repeated")
    parser.add_argument("--card", action="store_true", help="check a hardware GPU's digests and targets; needs no other programs")
    parser.add_argument("--terrakiln", type=Path, default=ROOT / "target/release/terrakiln", help="the build to measure")
    parser.add_argument("--fastnoise2", type=Path, help="FastNoise2's shared library, to compare noise with")
    arguments = parser.parse_args()

    terrakiln = Terrakiln(arguments.terrakiln.resolve())
    print_hardware(terrakiln)
    groups = GROUPS
    values_are_right = True
    if arguments.card:
        groups = [card]
        values_are_right = digests_agree(terrakiln)
    elif arguments.only:
        groups = [groups_by_name[name] for name in arguments.only]

    all_figures = []
    for group in groups:
        figures = measure(group, terrakiln, arguments.fastnoise2)
        print_table(group.__name__, figures)
        all_figures += figures
    targets_are_met = print_verdict(all_figures)
    return 0 if targets_are_met and values_are_right else 1


if __name__ == "__main__":
    sys.exit(main())
