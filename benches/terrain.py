"""The figures for terrain: smoothing, noise, faults, erosion, lakes, brushes, roads, formulas and heightmap files."""

from collections.abc import Iterator

import peers
from figures import Reading, Timing, cost_ratio, milliseconds, speed_up
from programs import BACKENDS, CORES, Context, run_options

MOUNTAINS = "noise kind=ridged height=500"


def terrain(context: Context) -> Iterator[Reading]:
    """Smoothing against OpenCV, noise against FastNoise2, and the cost of many faults."""
    terrakiln = context.terrakiln

    def time_smoothing(backend: str, passes: int, threads: int = CORES) -> Timing:
        timing = terrakiln.time_last_step(backend, 4096, "random", f"smooth passes={passes}", threads=threads)
        return timing.with_updates(4096**2 * passes)

    opencv = peers.opencv_smooth(side=4096, passes=64)
    yield speed_up("CPU: smoothing's speed-up over OpenCV", time_smoothing("cpu", 64), opencv, at_least=3.5)
    yield speed_up("CPU, one thread: smoothing's speed-up over OpenCV", time_smoothing("cpu", 64, threads=1), opencv)
    yield speed_up("CPU: a single smoothing pass's speed-up over OpenCV", time_smoothing("cpu", 1), opencv)
    yield speed_up("WGSL: smoothing's speed-up over OpenCV", time_smoothing("gpu", 16), opencv)

    if context.fastnoise2:
        perlin = peers.fastnoise2_perlin(context.fastnoise2, side=4097, octaves=8, threads=CORES)
        unwarped = terrakiln.time_last_step("cpu", 4097, "noise warp=0")
        yield speed_up("CPU: speed-up of `noise warp=0` over FastNoise2", unwarped, perlin, at_least=1)
        warped = terrakiln.time_last_step("cpu", 4097, "noise")
        yield speed_up("CPU: speed-up of the default, warped `noise` over FastNoise2", warped, perlin)

    for backend, label in BACKENDS.items():
        many = terrakiln.time_last_step(backend, 2048, "random", "fault count=1000")
        few = terrakiln.time_last_step(backend, 2048, "random", "fault count=10")
        yield cost_ratio(f"{label}: time for 1,000 faults ÷ for 10, 2048²", many, few, at_most=3)


def baselines(context: Context) -> Iterator[Reading]:
    """The optimised shaders against plain ones, which store a word for each cell and take one step in each pass."""
    results = context.terrakiln.bench("life", "smooth")
    for case, target in [("life", 120), ("smooth", 2.5)]:
        optimised = results.timing(case, "gpu")
        plain = results.timing(case, "plain_gpu")
        yield speed_up(f"WGSL: speed-up of `{case}` over its plain shader", optimised, plain, at_least=target)


def erosion(context: Context) -> Iterator[Reading]:
    """`erode` against fastscapelib, and in WGSL against the CPU."""
    terrakiln = context.terrakiln
    ground = context.input_file("noise.r16", *run_options("cpu", 513, "noise"))
    fastscapelib = peers.fastscapelib_erosion(ground, side=513)
    targets = {"cpu": 5, "gpu": 1}
    for backend, label in BACKENDS.items():
        ours = terrakiln.time_last_step(backend, 513, "noise", "erode")
        yield speed_up(f"{label}: speed-up of `erode` over fastscapelib, 513²", ours, fastscapelib, targets[backend])
    cpu = terrakiln.time_steps("alpine", "--backend=cpu")[-1]
    wgsl = terrakiln.time_steps("alpine", "--backend=gpu")[-1]
    yield cost_ratio("time for `alpine`'s `erode` in WGSL ÷ on the CPU", wgsl, cpu, at_most=7)


def files(context: Context) -> Iterator[Reading]:
    """Writing a 4097² heightmap. The time to make its heights is subtracted."""
    folder = context.folder
    noise = run_options("cpu", 4097, "noise")
    making = context.terrakiln.time_run(*noise, "-o", folder / "recipe.toml")

    def time_writing(output: str, *options: str) -> Timing:
        return context.terrakiln.time_run(*noise, "-o", output, *options).minus(making)

    png = time_writing(f"{folder}/a.png")
    yield milliseconds("writing a 4097² heightmap as a PNG", png)
    yield cost_ratio("time to write an EXR ÷ a PNG", time_writing(f"{folder}/a.exr"), png, at_most=1.5)
    uncompressed = time_writing(f"{folder}/a.exr", "--fast-exr")
    yield cost_ratio("time to write an EXR with `--fast-exr` ÷ a PNG", uncompressed, png, at_most=1.5)
    yield cost_ratio("time to write a normal map ÷ a PNG", time_writing(f"normal={folder}/a.png"), png, at_most=1.5)


def chain_of_fields(length: int) -> list[str]:
    """Steps that write this many named fields, each from the one before it, and add the last to the heights."""
    steps = ["random field=f0"]
    for number in range(1, length):
        steps.append(f"combine field=f{number} with=f{number - 1}")
    steps.append(f"combine with=f{length - 1}")
    return steps


def editing(context: Context) -> Iterator[Reading]:
    """The steps with which a user directs a terrain: brushes, roads and named fields."""
    terrakiln = context.terrakiln
    results = terrakiln.bench("copy", "combine", "brush-1000", "brush-10000")
    for backend, label in BACKENDS.items():
        stroke = "brush strokes=[{points=[[0.45,0.5],[0.5,0.52],[0.55,0.5]],radius=32}]"
        noise, brush = terrakiln.time_steps(*run_options(backend, 2049, "noise", stroke))
        yield cost_ratio(f"{label}: time for a brush stroke ÷ for `noise`, 2049²", brush, noise, at_most=0.02)

        many = results.timing("brush-10000", backend)
        few = results.timing("brush-1000", backend)
        yield cost_ratio(f"{label}: time for 10,000 strokes ÷ for 1,000", many, few, at_most=12)

        # For each point, a copy reads one word and writes one, and `combine` reads two and writes one.
        combine = results.timing("combine", backend).with_updates(3 * 4096**2)
        copy = results.timing("copy", backend).with_updates(2 * 4096**2)
        yield speed_up(f"{label}: memory bandwidth of `combine` ÷ a copy's", combine, copy, at_least=0.7)

        road = terrakiln.time_last_step(backend, 2049, MOUNTAINS, "road points=[[0.02,0.02],[0.98,0.98]]")
        erode = terrakiln.time_last_step(backend, 2049, MOUNTAINS, "erode")
        yield cost_ratio(f"{label}: time for a road ÷ for `erode`, 2049²", road, erode, at_most=1)

        long_chain = terrakiln.peak_memory(*run_options(backend, 4097, *chain_of_fields(20)), "--json")
        short_chain = terrakiln.peak_memory(*run_options(backend, 4097, *chain_of_fields(2)), "--json")
        name = f"{label}: peak memory for a chain of 20 fields ÷ of 2, 4097²"
        yield cost_ratio(name, long_chain, short_chain, at_most=1.25)


def formulas(context: Context) -> Iterator[Reading]:
    """A formula of ten operations against `combine` and numexpr."""
    results = context.terrakiln.bench("combine-2049", "formula", "formula-slope")
    for backend, label in BACKENDS.items():
        combine = results.timing("combine-2049", backend)
        name = f"{label}: time for a formula of ten operations ÷ for `combine`, 2049²"
        yield cost_ratio(name, results.timing("formula", backend), combine, at_most=3)
        name = f"{label}: time for one with the slope and a division ÷ for `combine`, 2049²"
        yield Reading(name, results.timing("formula-slope", backend).seconds / combine.seconds)

    numexpr = peers.numexpr_formula(side=2049, threads=CORES)
    for backend, label in BACKENDS.items():
        name = f"{label}: speed-up of that formula of ten operations over numexpr, 2049²"
        yield speed_up(name, results.timing("formula", backend), numexpr, at_least=1 if backend == "cpu" else None)


def landscapes(context: Context) -> Iterator[Reading]:
    """`lakes` against pyflwdir, and `hydraulic` against `erode`."""
    terrakiln = context.terrakiln
    ground = context.input_file("noise.r16", *run_options("cpu", 2049, "noise"))
    pyflwdir = peers.pyflwdir_fill(ground, side=2049)
    targets = {"cpu": 5, "gpu": 1}
    for backend, label in BACKENDS.items():
        lakes = terrakiln.time_last_step(backend, 2049, "noise", "lakes")
        yield speed_up(f"{label}: speed-up of `lakes` over pyflwdir, 2049²", lakes, pyflwdir, targets[backend])
        for side in [513, 2049]:
            hydraulic = terrakiln.time_last_step(backend, side, MOUNTAINS, "hydraulic")
            erode = terrakiln.time_last_step(backend, side, MOUNTAINS, "erode")
            yield cost_ratio(f"{label}: time for `hydraulic` ÷ for `erode`, {side}²", hydraulic, erode, at_most=3)
