"""The peers: other programs that do the same work as terrakiln. Each function here times one of them, once.

`scripts/bench` installs them. Each is imported only where it is used, so that the other figures can be measured without it.
"""

import ctypes
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from figures import Timing
from programs import time_function, time_process

# The folder in which Golly installs its patterns and rule files.
GOLLY = Path("/usr/share/golly")
# FastNoise2 is called for bands of this many rows, which are shared out among the threads.
BAND_ROWS = 256


def bgolly(algorithm: str, generations: int, file: Path) -> Timing:
    """Runs a pattern file in Golly's command-line program. The time includes loading the file."""
    return time_process("bgolly", "-q", "-q", "-a", algorithm, "-s", f"{GOLLY}/Rules/", "-m", str(generations), file)


def opencv_smooth(side: int, passes: int) -> Timing:
    """Averages each point with its four neighbours by `filter2D`, between two buffers of f32 that already exist."""
    import cv2
    import numpy

    buffers = [numpy.random.default_rng(seed).random((side, side), dtype=numpy.float32) for seed in range(2)]
    cross = numpy.array([[0, 1, 0], [1, 1, 1], [0, 1, 0]], dtype=numpy.float32) / 5

    def smooth(count: int) -> None:
        for done in range(count):
            cv2.filter2D(buffers[done % 2], -1, cross, dst=buffers[1 - done % 2])

    # One pass that is not timed, to warm up.
    smooth(1)
    return time_function(lambda: smooth(passes)).with_updates(side**2 * passes)


def fastnoise2_perlin(library: Path, side: int, octaves: int, threads: int) -> Timing:
    """Makes fractal Perlin noise at FastNoise2's best SIMD level, into fresh memory.

    The library starts no threads of its own, so this calls it from several.
    """
    import numpy

    noise = ctypes.CDLL(str(library))
    noise.fnGetMetadataName.restype = ctypes.c_char_p
    noise.fnGetMetadataVariableName.restype = ctypes.c_char_p
    noise.fnNewFromMetadata.restype = ctypes.c_void_p

    # The C API finds the kinds of node, and their variables, by number.
    kinds = {noise.fnGetMetadataName(kind): kind for kind in range(noise.fnGetMetadataCount())}
    fractal = ctypes.c_void_p(noise.fnNewFromMetadata(kinds[b"FractalFBm"], 0))
    perlin = ctypes.c_void_p(noise.fnNewFromMetadata(kinds[b"Perlin"], 0))
    count = noise.fnGetMetadataVariableCount(kinds[b"FractalFBm"])
    variables = [noise.fnGetMetadataVariableName(kinds[b"FractalFBm"], index) for index in range(count)]
    noise.fnSetNodeLookup(fractal, 0, perlin)
    noise.fnSetVariableIntEnum(fractal, variables.index(b"Octaves"), octaves)
    heights = numpy.zeros((side, side), dtype=numpy.float32)
    # Three of the largest features fit across the grid, as they do by default in terrakiln's `noise`.
    frequency = ctypes.c_float(3 / side)

    def fill_band(top: int) -> None:
        band = heights[top : top + BAND_ROWS]
        noise.fnGenUniformGrid2D(fractal, ctypes.c_void_p(band.ctypes.data), 0, top, side, len(band), frequency, 0, None)

    with ThreadPoolExecutor(threads) as pool:
        timing = time_function(lambda: list(pool.map(fill_band, range(0, side, BAND_ROWS))))
    if not heights[-1].any():
        raise RuntimeError("FastNoise2 made nothing")
    return timing


def numexpr_formula(side: int, threads: int) -> Timing:
    """Works out the benchmark's formula of ten operations in f32, which is numexpr's fastest, into a buffer that exists.

    The time is the median of several runs, as terrakiln's is.
    """
    import numexpr
    import numpy

    numexpr.set_num_threads(threads)
    height, other, result = (9 * numpy.random.default_rng(seed).random((side, side), dtype=numpy.float32) for seed in range(3))
    # A number with a point in the text would make numexpr work in f64.
    numbers = {"third": numpy.float32(1 / 3), "tenths": numpy.float32(0.9), "half": numpy.float32(0.5)}
    values = {"height": height, "other": other, **numbers}
    # numexpr has no smoothstep, and its `minimum` and `maximum` give f64. It works out each repeated part once.
    along, first, second = "((height - 3) * third)", "(height * tenths + 1)", "(other * half)"
    t = f"where({along} < 0, 0, where({along} > 1, 1, {along}))"
    text = f"(other < 7) * {t} * {t} * (3 - 2 * {t}) * (height - other) + where({first} > {second}, {first}, {second})"
    timings = [time_function(lambda: numexpr.evaluate(text, values, out=result, casting="safe")) for _ in range(9)]
    return sorted(timings, key=lambda timing: timing.seconds)[len(timings) // 2].with_updates(side**2)


def fastscapelib_erosion(r16: Path, side: int) -> Timing:
    """Erodes a 16-bit RAW heightmap by 50 steps of the stream-power law and hillslope diffusion."""
    import fastscapelib as fs
    import numpy

    ground = numpy.fromfile(r16, dtype="<u2").reshape(side, side) / 100.0
    grid = fs.RasterGrid([side, side], [100.0, 100.0], fs.NodeStatus.FIXED_VALUE)
    graph = fs.FlowGraph(grid, [fs.SingleFlowRouter(), fs.MSTSinkResolver()])
    streams = fs.SPLEroder(graph, 2e-4, 0.4, 1, 1e-5)
    slopes = fs.DiffusionADIEroder(grid, 0.01)
    time_step = 2e3

    def steps() -> None:
        for _ in range(50):
            graph.update_routes(ground)
            ground[:] -= streams.erode(ground, graph.accumulate(1.0), time_step)
            ground[:] -= slopes.erode(ground, time_step)

    return time_function(steps)


def pyflwdir_fill(r16: Path, side: int) -> Timing:
    """Fills the closed basins of a 16-bit RAW heightmap with `fill_depressions`."""
    import numpy
    import pyflwdir

    ground = numpy.fromfile(r16, dtype="<u2").reshape(side, side).astype(numpy.float32)
    # The function is compiled on its first call, so that call is made on a small corner and is not timed.
    pyflwdir.dem.fill_depressions(ground[:64, :64].copy())
    return time_function(lambda: pyflwdir.dem.fill_depressions(ground))
