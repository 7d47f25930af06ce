"""The figures for dungeons that follow a flow. `benches/flows/main.rs` makes the random flows and times them."""

import json
import subprocess
from collections.abc import Iterator
from statistics import fmean
from typing import Any

from figures import Reading, Timing, cost_ratio
from programs import Context


def mean_time(families: list[Any], kind: str) -> Timing:
    """The time for one dungeon of a kind, with these families of flow in equal parts. Those that were refused count too."""
    return Timing(fmean(family[kind]["seconds"] / family[kind]["tried"] for family in families), cores=1)


def flows(context: Context) -> Iterator[Reading]:
    """The time to read, check and lay out a random flow, for the families together and for each."""
    program = context.terrakiln.binary.parent / "examples/flows"
    families = json.loads(subprocess.check_output([program, "times"]))
    plain = mean_time(families, "plain")
    sparse = [family for family in families if family["family"] != "dense"]
    groups = [("all families", families), ("all but dense", sparse), *((family["family"], [family]) for family in families)]
    for name, group in groups:
        usual, tenfold = (mean_time(group, kind) for kind in ["usual", "tenfold"])
        yield cost_ratio(f"CPU, {name}: time for a flow of 15 rooms ÷ for a plain dungeon", usual, plain, at_most=20)
        yield cost_ratio(f"CPU, {name}: time for a flow of 150 rooms ÷ for one of 15", tenfold, usual, at_most=30)
