"""Timing a process, some work in this one, or a build of terrakiln."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from figures import Side

ROOT = Path(__file__).resolve().parent.parent
PATHS = {"cpu": "CPU", "gpu": "WGSL"}
CORES = len(os.sched_getaffinity(0))

Command = list[str | Path]


def finished(command: Command) -> tuple[Side, Side]:
    """Its time, and its peak memory."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status != 0:
        sys.exit(f"{command} failed")
    return Side(seconds, (usage.ru_utime + usage.ru_stime) / seconds), Side(usage.ru_maxrss / 1024, 0, unit="MiB")


def process(*command: str | Path) -> Side:
    return finished(list(command))[0]


@cache
def warm_up(*command: str | Path) -> None:
    """The driver keeps the shaders that it compiles, as it would for anyone's second run."""
    process(*command)


def timed(work: Callable[[], object]) -> Side:
    start, used = time.perf_counter(), time.process_time()
    work()
    seconds = time.perf_counter() - start
    return Side(seconds, (time.process_time() - used) / seconds)


def options(path: str, side: int, *steps: str) -> list[str]:
    return [f"--backend={path}", f"--size={side}", *(f"--step={step}" for step in steps)]


@dataclass(frozen=True)
class Terrakiln:
    binary: Path

    def whole(self, *arguments: str | Path) -> Side:
        """A `run`, from the start of its process to the end."""
        warm_up(self.binary, "run", *arguments)
        return process(self.binary, "run", *arguments)

    def peak(self, *arguments: str) -> Side:
        return finished([self.binary, "run", *arguments])[1]

    def report(self, *arguments: str | Path, threads: int = CORES) -> Any:
        environment = os.environ | {"RAYON_NUM_THREADS": str(threads)}
        command = [self.binary, "run", *arguments, "--json"]
        return json.loads(subprocess.check_output(command, env=environment, stderr=subprocess.DEVNULL, cwd=ROOT))

    def steps(self, *arguments: str | Path, threads: int = CORES) -> list[Side]:
        """Each step of a `run`, in fresh memory, less the compiling of shaders."""
        return [Side(step["seconds"], threads) for step in self.report(*arguments, threads=threads)["steps"]]

    def last(self, path: str, side: int, *steps: str, threads: int = CORES) -> Side:
        return self.steps(*options(path, side, *steps), threads=threads)[-1]

    def bench(self, *cases: str) -> Callable[[str, str], Side]:
        """One `terrakiln bench`, by case and path. A frame or a layout is one of them."""
        results = json.loads(subprocess.check_output([self.binary, "bench", "--json", *cases]))
        found = {case["name"]: case for case in results["cases"]}

        def side(name: str, path: str) -> Side:
            figures = found[name]["paths"][path]
            if found[name]["unit"] == "cell updates":
                return Side(figures["seconds"], CORES, figures["rate"] * figures["seconds"])
            # A layout is sequential.
            return Side(1 / figures["rate"], 1 if (found[name]["unit"], path) == ("layouts", "cpu") else CORES)

        return side


@dataclass(frozen=True)
class Setting:
    """What a group of figures is given."""

    ours: Terrakiln
    first_release: Terrakiln | None
    fastnoise2: Path | None
    # It lasts through the group's runs.
    folder: Path

    def file(self, name: str, *arguments: str) -> Path:
        """What a run on the CPU writes, made once."""
        warm_up(self.ours.binary, "run", *arguments, "-o", self.folder / name)
        return self.folder / name
