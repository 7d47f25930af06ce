"""The benchmark's figures, their targets, and the table that reports them.

A *measurement* is what one piece of work cost. A *figure* is one row of the table: usually the ratio of two
measurements, taken one straight after the other so that a change in the machine's speed affects both. Each figure is
read several times, and the median of those *readings* is compared with its target.
"""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace

# The number of times that each figure is read.
RUNS = 5
TABLE_HEADING = "| figure | median (range) | target | result | measured | compared with |\n|---|---|---|---|---|---|"


def rounded(value: float) -> str:
    """The value to three significant digits, or to the nearest whole number if it has more digits than that."""
    magnitude = math.floor(math.log10(abs(value))) if value else 0
    decimals = max(0, 2 - magnitude)
    return f"{value:,.{decimals}f}"


@dataclass(frozen=True)
class Timing:
    """How long some work took."""

    seconds: float
    # The cores that a process kept busy, or the threads that one of terrakiln's steps was given, if that is known.
    cores: float | None
    # The cell updates that the work did. If this is not 0, the timing is shown as a rate.
    updates: float = 0

    @property
    def cost(self) -> float:
        return self.seconds

    def with_updates(self, updates: float) -> "Timing":
        return replace(self, updates=updates)

    def minus(self, overhead: "Timing") -> "Timing":
        return replace(self, seconds=self.seconds - overhead.seconds)

    def __str__(self) -> str:
        if self.updates:
            amount = f"{rounded(self.updates / self.seconds / 1e9)} G/s"
        elif self.seconds < 1:
            amount = f"{rounded(1e3 * self.seconds)} ms"
        else:
            amount = f"{rounded(self.seconds)} s"
        if self.cores is None:
            return amount
        cores = round(self.cores, 1)
        return f"{amount} on {cores:g} {'core' if cores == 1 else 'cores'}"


@dataclass(frozen=True)
class PeakMemory:
    """The most resident memory that a process had."""

    mebibytes: float

    @property
    def cost(self) -> float:
        return self.mebibytes

    def __str__(self) -> str:
        return f"{rounded(self.mebibytes)} MiB"


Measurement = Timing | PeakMemory


@dataclass(frozen=True)
class Reading:
    """The value of one figure in one run. At most one of the two bounds is set, and it is the figure's target."""

    name: str
    value: float
    # The measurements whose ratio is the value, if it is a ratio.
    measured: Measurement | None = None
    compared_with: Measurement | None = None
    at_least: float | None = None
    at_most: float | None = None


def speed_up(name: str, measured: Timing, compared_with: Timing, at_least: float | None = None) -> Reading:
    """How many times as fast `measured` is. If the two did different numbers of updates, their rates are compared."""
    value = compared_with.seconds / measured.seconds
    if compared_with.updates:
        value *= measured.updates / compared_with.updates
    return Reading(name, value, measured, compared_with, at_least=at_least)


def cost_ratio(name: str, measured: Measurement, compared_with: Measurement, at_most: float) -> Reading:
    """How many times as much time or memory `measured` took."""
    return Reading(name, measured.cost / compared_with.cost, measured, compared_with, at_most=at_most)


def milliseconds(name: str, timing: Timing, at_most: float | None = None) -> Reading:
    return Reading(f"{name}, in ms", 1e3 * timing.seconds, at_most=at_most)


def describe_median(measurements: Sequence[Measurement | None]) -> str:
    """The measurement of median cost as text, or nothing if the figure has no such measurements."""
    ordered = sorted((each for each in measurements if each is not None), key=lambda each: each.cost)
    if not ordered:
        return ""
    return str(ordered[len(ordered) // 2])


@dataclass(frozen=True)
class Figure:
    """Every reading of one figure."""

    readings: Sequence[Reading]

    def median(self) -> float:
        return statistics.median(reading.value for reading in self.readings)

    def target(self) -> str | None:
        first = self.readings[0]
        if first.at_least is not None:
            return f"at least {first.at_least:g}"
        if first.at_most is not None:
            return f"at most {first.at_most:g}"
        return None

    def is_missed(self) -> bool:
        first = self.readings[0]
        if first.at_least is not None:
            return self.median() < first.at_least
        if first.at_most is not None:
            return self.median() > first.at_most
        return False

    def table_row(self) -> str:
        values = [reading.value for reading in self.readings]
        result = ""
        if self.target():
            result = "**missed**" if self.is_missed() else "met"
        cells = [
            self.readings[0].name,
            f"{rounded(self.median())} ({rounded(min(values))}–{rounded(max(values))})",
            self.target() or "none",
            result,
            describe_median([reading.measured for reading in self.readings]),
            describe_median([reading.compared_with for reading in self.readings]),
        ]
        return f"| {' | '.join(cells)} |"


def print_table(title: str, figures: Sequence[Figure]) -> None:
    print(f"\n## {title}\n\n{TABLE_HEADING}")
    for figure in figures:
        print(figure.table_row(), flush=True)


def print_verdict(figures: Sequence[Figure]) -> bool:
    """Prints how many targets were met and names the others. Returns whether all were met."""
    targets = [figure for figure in figures if figure.target()]
    missed = [figure for figure in targets if figure.is_missed()]
    print(f"\n{len(targets) - len(missed)} of {len(targets)} targets were met.")
    for figure in missed:
        print(f"Missed: {figure.readings[0].name} is {rounded(figure.median())}, and should be {figure.target()}.")
    return not missed
