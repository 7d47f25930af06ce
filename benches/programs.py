"""Measuring a process, a function in this process, or a build of terrakiln."""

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

from figures import PeakMemory, Timing

ROOT = Path(__file__).resolve().parent.parent
# Each value of `--backend`, and its label in the tables. The second is not "GPU", since it may be a software driver.
BACKENDS = {"cpu": "CPU", "gpu": "WGSL"}
CORES = len(os.sched_getaffinity(0))


def measure_process(*command: str | Path) -> tuple[Timing, PeakMemory]:
    """Runs a command to its end, and stops the benchmark if it fails."""
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status != 0:
        sys.exit(f"{command} failed")
    busy_cores = (usage.ru_utime + usage.ru_stime) / seconds
    # Linux reports the peak in KiB.
    return Timing(seconds, busy_cores), PeakMemory(usage.ru_maxrss / 1024)


def time_process(*command: str | Path) -> Timing:
    timing, _ = measure_process(*command)
    return timing


@cache
def run_once(*command: str | Path) -> None:
    """Runs a command, unless this benchmark has run it already."""
    measure_process(*command)


def time_function(work: Callable[[], object]) -> Timing:
    start = time.perf_counter()
    processor_start = time.process_time()
    work()
    seconds = time.perf_counter() - start
    return Timing(seconds, (time.process_time() - processor_start) / seconds)


def run_options(backend: str, side: int, *steps: str) -> list[str]:
    """The arguments with which `terrakiln run` runs these steps on a square grid."""
    return [f"--backend={backend}", f"--size={side}", *(f"--step={step}" for step in steps)]


@dataclass(frozen=True)
class BenchResults:
    """The results of one `terrakiln bench --json`."""

    cases_by_name: dict[str, Any]

    def timing(self, name: str, backend: str) -> Timing:
        """A case's time and its cell updates. For a case that counts runs, frames or layouts, it is the time of one."""
        case = self.cases_by_name[name]
        result = case["paths"][backend]
        if case["unit"] == "cell updates":
            return Timing(result["seconds"], CORES, updates=result["rate"] * result["seconds"])
        # On the CPU, a dungeon or a level is laid out by one thread.
        is_sequential = case["unit"] == "layouts" and backend == "cpu"
        return Timing(1 / result["rate"], 1 if is_sequential else CORES)


@dataclass(frozen=True)
class Terrakiln:
    """The build of terrakiln that is being measured."""

    binary: Path

    def time_run(self, *arguments: str | Path) -> Timing:
        """Times a whole `terrakiln run` process.

        It is first run once untimed, so that the driver has cached its shaders, as it would have for a user's second run.
        """
        run_once(self.binary, "run", *arguments)
        return time_process(self.binary, "run", *arguments)

    def peak_memory(self, *arguments: str) -> PeakMemory:
        _, memory = measure_process(self.binary, "run", *arguments)
        return memory

    def summary(self, *arguments: str | Path, threads: int = CORES) -> Any:
        """What `terrakiln run --json` prints."""
        environment = os.environ | {"RAYON_NUM_THREADS": str(threads)}
        command = [self.binary, "run", *arguments, "--json"]
        return json.loads(subprocess.check_output(command, env=environment, stderr=subprocess.DEVNULL, cwd=ROOT))

    def time_steps(self, *arguments: str | Path, threads: int = CORES) -> list[Timing]:
        """Times each step of a run. The times include getting fresh memory, and leave out compiling shaders."""
        steps = self.summary(*arguments, threads=threads)["steps"]
        return [Timing(step["seconds"], threads) for step in steps]

    def time_last_step(self, backend: str, side: int, *steps: str, threads: int = CORES) -> Timing:
        return self.time_steps(*run_options(backend, side, *steps), threads=threads)[-1]

    def bench(self, *cases: str) -> BenchResults:
        results = json.loads(subprocess.check_output([self.binary, "bench", "--json", *cases]))
        return BenchResults({case["name"]: case for case in results["cases"]})


@dataclass(frozen=True)
class Context:
    """What a group of figures needs in order to take its readings."""

    terrakiln: Terrakiln
    # FastNoise2's shared library, if it has been built.
    fastnoise2: Path | None
    # A temporary folder, which lasts through all of the group's runs.
    folder: Path

    def input_file(self, name: str, *arguments: str) -> Path:
        """The file that `terrakiln run` writes with these arguments. It is made only the first time."""
        path = self.folder / name
        run_once(self.terrakiln.binary, "run", *arguments, "-o", path)
        return path
