"""The figures for dungeons that follow a flow. `benches/flows/main.rs` makes the random flows and times them."""

import json
import subprocess
from collections.abc import Iterator
from typing import Any

from figures import Reading, Timing, cost_ratio
from programs import Context


def mean_time(families: list[Any], kind: str) -> Timing:
    """The time for one dungeon of a kind, over these families of flow. Those that were refused count too."""
    seconds = sum(family[kind]["seconds"] for family in families)
    return Timing(seconds / sum(family[kind]["tried"] for family in families), cores=1)


def flows(context: Context) -> Iterator[Reading]:
    """The time to read, check and lay out a random flow. The targets are for all the families together."""
    program = context.terrakiln.binary.parent / "examples/flows"
    families = json.loads(subprocess.check_output([program, "times"]))
    plain, usual, tenfold = (mean_time(families, kind) for kind in ["plain", "usual", "tenfold"])
    yield cost_ratio("CPU: time for a flow of 15 rooms ÷ for a plain dungeon", usual, plain, at_most=20)
    yield cost_ratio("CPU: time for a flow of 150 rooms, on ten times the area ÷ for one of 15", tenfold, usual, at_most=30)
    for kind, rooms in [("usual", 15), ("tenfold", 150)]:
        built, tried = (sum(family[kind][count] for family in families) for count in ["built", "tried"])
        yield Reading(f"the timed flows of {rooms} rooms that were laid out, in %", 100 * built / tried)
    for family in families:
        usual, tenfold = (mean_time([family], kind) for kind in ["usual", "tenfold"])
        yield Reading(f"{family['family']}: 15 rooms ÷ a plain dungeon", usual.cost / plain.cost, usual, plain)
        yield Reading(f"{family['family']}: 150 rooms ÷ 15", tenfold.cost / usual.cost, tenfold, usual)
