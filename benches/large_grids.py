"""The figures for large grids: how time grows with the number of points, and peak memory."""

from collections.abc import Iterator

from figures import PeakMemory, Reading, cost_ratio
from programs import BACKENDS, Context, run_options

# A run may hold this many copies of its grid, and this much other memory, in MiB.
ALLOWED_COPIES = 2.5
ALLOWED_OVERHEAD = 300


def op_name(step: str) -> str:
    return step.split()[0]


def growth(context: Context, setup: list[str], timed: list[str], large: int, small: int, at_most: float) -> Iterator[Reading]:
    """Compares each of the `timed` steps on grids with sides of `large` and `small`. The `setup` steps run before them."""
    for backend, label in BACKENDS.items():
        on_large = context.terrakiln.time_steps(*run_options(backend, large, *setup, *timed))
        on_small = context.terrakiln.time_steps(*run_options(backend, small, *setup, *timed))
        for index, step in enumerate(timed, start=len(setup)):
            name = f"{label}: time for `{op_name(step)}` at {large:,}² ÷ at {small:,}²"
            yield cost_ratio(name, on_large[index], on_small[index], at_most)


def scale(context: Context) -> Iterator[Reading]:
    """Smoothing and faults on ten times the points, and Life on eight times, which is its largest grid.

    The first smoothing pass or generation is not timed. It gets the second buffer from the system, which is slow on a
    virtual machine.
    """
    yield from growth(context, ["random", "smooth"], ["smooth passes=8", "fault count=100"], 12_953, 4096, at_most=12)
    yield from growth(context, ["cells", "life"], ["life steps=16"], 65_536, 23_168, at_most=9.6)


def landscape_scale(context: Context) -> Iterator[Reading]:
    """The landscape steps on ten times the points."""
    yield from growth(context, ["noise"], ["lakes", "rivers", "scatter spacing=2.4"], 3241, 1025, at_most=13)
    yield from growth(context, ["noise"], ["hydraulic"], 3241, 1025, at_most=13)


def peak(name: str, memory: PeakMemory, at_most: float) -> Reading:
    return Reading(f"{name}, peak memory in MiB", memory.mebibytes, at_most=at_most)


def memory(context: Context) -> Iterator[Reading]:
    """The peak memory of large heights, of the largest grid of cells, and of a large export."""
    terrakiln = context.terrakiln
    cases = [(8129, 32, ["fault", "smooth passes=8"]), (65_536, 1, ["cells", "life steps=16"])]
    for backend, label in BACKENDS.items():
        for side, bits_per_point, steps in cases:
            grid_mebibytes = side**2 * bits_per_point / 8 / 2**20
            allowed = round(ALLOWED_COPIES * grid_mebibytes + ALLOWED_OVERHEAD)
            used = terrakiln.peak_memory(*run_options(backend, side, *steps))
            yield peak(f"{label}: `{op_name(steps[-1])}` at {side:,}²", used, allowed)
        used = terrakiln.peak_memory(*run_options(backend, 8129, "noise", "erode"), "-o", f"unreal={context.folder}")
        yield peak(f"{label}: an eroded 8129² terrain exported for Unreal", used, at_most=2560)


def landscape_memory(context: Context) -> Iterator[Reading]:
    """The peak memory of exporting a whole landscape at Unreal's largest size."""
    for backend, label in BACKENDS.items():
        used = context.terrakiln.peak_memory("valley", *run_options(backend, 8129), "-o", f"unreal={context.folder}")
        yield peak(f"{label}: `valley` at 8129² exported for Unreal", used, at_most=4096)
