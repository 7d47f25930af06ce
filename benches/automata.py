"""Times automata beside Golly's bgolly and our first release, each as a whole process on the same file."""

import json
import statistics
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from peers import quietly, seconds

RUNS = 5
PATHS = [("cpu", "CPU"), ("gpu", "WGSL")]
ROOT = Path(__file__).resolve().parent.parent
GOLLY = Path("/usr/share/golly")
# Ten cells that become a switch engine.
SWITCH_ENGINE = "x = 8, y = 6\n6bo$4bob2o$4bobo$4bo$2bo$obo!\n"
BUGS = "R5,C0,M1,S34..58,B34..45,NM"

Command = list[str | Path]


@dataclass
class Ratio:
    """How many times as fast one command is as another, in runs that take turns."""

    name: str
    runs: list[float]
    at_least: float

    @property
    def median(self) -> float:
        return statistics.median(self.runs)


def compare(theirs: Command, *ours: tuple[str, Command, float]) -> list[Ratio]:
    """Each of ours is a name, a command and its target."""
    ratios = [Ratio(name, [], at_least) for name, _, at_least in ours]
    # The driver keeps the shaders that it compiles, as it would for anyone's second run.
    for _, command, _ in ours:
        quietly(*command)
    for _ in range(RUNS):
        baseline = seconds(partial(quietly, *theirs), 1)
        for ratio, (_, command, _) in zip(ratios, ours):
            ratio.runs.append(baseline / seconds(partial(quietly, *command), 1))
    return ratios


def bgolly(algorithm: str, generations: int, file: Path) -> Command:
    return ["bgolly", "-q", "-q", "-a", algorithm, "-s", f"{GOLLY}/Rules/", "-m", str(generations), file]


def running(terrakiln: Path, backend: str, file: Path, life: str) -> Command:
    return [terrakiln, "run", f"--backend={backend}", file, f"--step=life {life}"]


def on_least_grid(terrakiln: Path, first: Path, file: Path, generations: int) -> Command:
    """The first release, on the least grid that holds the pattern as it starts and as it ends."""
    ends = [running(terrakiln, "cpu", file, f"steps={steps} edges=none") for steps in [0, generations]]
    start, end = (json.loads(subprocess.check_output([*command, "--json"]))["cells"]["plane"] for command in ends)
    x, y = (start[at] - min(start[at], end[at]) + 2 for at in "xy")
    width, height = (
        max(area[at] + area[side] for area in [start, end]) - min(start[at], end[at]) + 4
        for at, side in [("x", "w"), ("y", "h")]
    )
    steps = [f"--step=pattern file='{file}' x={x} y={y}", f"--step=life steps={generations} edges=dead"]
    return [first, "run", "--backend=gpu", f"--size={width}x{height}", *steps]


def sparse_patterns() -> Iterator[tuple[str, Path, int]]:
    with tempfile.TemporaryDirectory() as folder:
        engine = Path(folder) / "engine.rle"
        engine.write_text(SWITCH_ENGINE)
        yield "acorn", ROOT / "assets/patterns/acorn.rle", 5206
        yield "Gosper's gun", ROOT / "assets/patterns/gun.rle", 10_000
        yield "a switch engine", engine, 20_000
        yield "LWSS-breeder", GOLLY / "Patterns/Life/Breeders/LWSS-breeder.rle", 4000


def sparse(terrakiln: Path) -> Iterator[Ratio]:
    for name, file, generations in sparse_patterns():
        ours = running(terrakiln, "cpu", file, f"steps={generations} edges=none")
        yield from compare(bgolly("QuickLife", generations, file), (f"CPU, {name} to {generations}, over QuickLife", ours, 1))


def against_first_release(terrakiln: Path, first: Path) -> Iterator[Ratio]:
    for name, file, generations in sparse_patterns():
        ours = running(terrakiln, "gpu", file, f"steps={generations} edges=none")
        theirs = on_least_grid(terrakiln, first, file, generations)
        yield from compare(theirs, (f"WGSL, {name} to {generations}, over the first release", ours, 10))
    for path, name in PATHS:
        soup = ["run", f"--backend={path}", "--size=4096", "--step=cells density=0.5", "--step=life steps=1000"]
        yield from compare([first, *soup], (f"{name}, a 4096² soup, over the first release", [terrakiln, *soup], 0.9))


def write_soup(terrakiln: Path, folder: str, side: int, cells: str, rule: str) -> Path:
    file = Path(folder) / f"{rule.replace('/', '_')}.rle"
    steps = [f"--step=cells {cells}", f"--step=life steps=0 rule={rule}"]
    quietly(terrakiln, "run", "--backend=cpu", f"--size={side}", *steps, "-o", file)
    return file


def soups(terrakiln: Path) -> Iterator[Ratio]:
    with tempfile.TemporaryDirectory() as folder:
        for algorithm, rule, cells, side, generations, targets in [
            ("Generations", "/2/3", "density=0.3", 512, 1000, (100.0, 15.0)),
            ("Generations", "345/2/4", "density=0.3", 1024, 250, (100.0, 15.0)),
            ("QuickLife", "B2-a/S12", "density=0.5", 512, 2000, (20.0, 3.0)),
            ("Larger than Life", BUGS, "density=0.5", 512, 2000, (4.0, 0.5)),
            ("RuleLoader", "WireWorld", "density=0.75 states=4", 512, 500, (50.0, 8.0)),
        ]:
            file = write_soup(terrakiln, folder, side, cells, rule)
            title = f"{rule} on a {side}² torus to {generations}, over bgolly"
            ours = [
                (f"{name}, {title}", running(terrakiln, path, file, f"steps={generations}"), target)
                for (path, name), target in zip(PATHS, targets)
            ]
            yield from compare(bgolly(algorithm, generations, file), *ours)


def ranges(terrakiln: Path) -> Iterator[Ratio]:
    """Under these rules every cell goes round three states, so that nothing sleeps."""
    for path, name in PATHS:
        start: Command = [terrakiln, "run", f"--backend={path}", "--size=2048", "--step=cells"]
        near, far = ([*start, f"--step=life steps=100 rule=R{reach},C3,M1,S0..0,B0..{(2 * reach + 1) ** 2},NM"] for reach in [5, 100])
        yield from compare(near, (f"{name}, Larger than Life at range 100 over range 5", far, 0.7))
