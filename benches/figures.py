"""A figure is the median of several runs, each of which times two sides in turn."""

import math
import statistics
from collections.abc import Iterable
from dataclasses import dataclass, replace

RUNS = 5
HEADING = "| figure | target | median (range) | one side | the other |\n|---|---|---|---|---|"


def rounded(value: float) -> str:
    return f"{value:,.{max(0, 2 - math.floor(math.log10(abs(value) or 1)))}f}"


@dataclass
class Side:
    """What some work cost, in seconds unless a unit says otherwise."""

    cost: float
    cores: float
    # Cell updates, if its rate should be shown.
    updates: float = 0
    unit: str = ""

    def doing(self, updates: float) -> "Side":
        return replace(self, updates=updates)

    def less(self, other: "Side") -> "Side":
        return replace(self, cost=self.cost - other.cost)

    def __str__(self) -> str:
        if self.unit:
            return f"{rounded(self.cost)} {self.unit}"
        time = f"{rounded(1e3 * self.cost)} ms" if self.cost < 1 else f"{rounded(self.cost)} s"
        rate = f"{rounded(self.updates / self.cost / 1e9)} G/s" if self.updates else time
        return f"{rate} on {round(self.cores, 1):g}"


@dataclass
class Reading:
    """One run of one figure."""

    name: str
    value: float
    sides: tuple[Side, ...] = ()
    at_least: float = 0
    at_most: float = math.inf


def speed(name: str, ours: Side, other: Side, at_least: float = 0) -> Reading:
    """How many times as fast the first is."""
    work = ours.updates / other.updates if other.updates else 1
    return Reading(name, work * other.cost / ours.cost, (ours, other), at_least=at_least)


def cost(name: str, ours: Side, other: Side, at_most: float = math.inf) -> Reading:
    return Reading(name, ours.cost / other.cost, (ours, other), at_most=at_most)


def median_side(sides: Iterable[Side]) -> Side:
    ordered = sorted(sides, key=lambda side: side.cost)
    return ordered[len(ordered) // 2]


def row(runs: tuple[Reading, ...]) -> tuple[str, bool]:
    """A row of the table, and whether its target is met."""
    first, values = runs[0], [run.value for run in runs]
    median = statistics.median(values)
    is_met = first.at_least <= median <= first.at_most
    target = f"≥ {first.at_least:g}" if first.at_least else f"≤ {first.at_most:g}" if first.at_most < math.inf else ""
    figure = f"{rounded(median)} ({rounded(min(values))}–{rounded(max(values))}){'' if is_met else ', **missed**'}"
    sides = [str(median_side(each)) for each in zip(*(run.sides for run in runs))]
    return "| " + " | ".join([first.name, target, figure, *sides, "", ""][:5]) + " |", is_met
