"""Times other programs, once each, on the benchmark's work. `scripts/bench` installs them."""

import ctypes
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from figures import Side
from programs import process, timed

GOLLY = Path("/usr/share/golly")


def bgolly(algorithm: str, generations: int, file: Path) -> Side:
    return process("bgolly", "-q", "-q", "-a", algorithm, "-s", f"{GOLLY}/Rules/", "-m", str(generations), file)


def opencv_smooth(side: int, passes: int) -> Side:
    """`filter2D`, between two ready buffers of f32."""
    import cv2
    import numpy

    buffers = [numpy.random.default_rng(seed).random((side, side), dtype=numpy.float32) for seed in range(2)]
    cross = numpy.array([[0, 1, 0], [1, 1, 1], [0, 1, 0]], dtype=numpy.float32) / 5

    def smooth(count: int) -> None:
        for done in range(count):
            cv2.filter2D(buffers[done % 2], -1, cross, dst=buffers[1 - done % 2])

    smooth(1)
    return timed(lambda: smooth(passes)).doing(side**2 * passes)


def fastnoise2_perlin(library: Path, side: int, octaves: int, threads: int) -> Side:
    """Fractal Perlin noise at its best SIMD level, into fresh memory. It has no threads, so each of ours takes some rows."""
    import numpy

    noise = ctypes.CDLL(str(library))
    noise.fnGetMetadataName.restype = noise.fnGetMetadataVariableName.restype = ctypes.c_char_p
    noise.fnNewFromMetadata.restype = ctypes.c_void_p
    kinds = {noise.fnGetMetadataName(kind): kind for kind in range(noise.fnGetMetadataCount())}
    fractal, perlin = (ctypes.c_void_p(noise.fnNewFromMetadata(kinds[name], 0)) for name in [b"FractalFBm", b"Perlin"])
    count = noise.fnGetMetadataVariableCount(kinds[b"FractalFBm"])
    variables = [noise.fnGetMetadataVariableName(kinds[b"FractalFBm"], index) for index in range(count)]
    noise.fnSetNodeLookup(fractal, 0, perlin)
    noise.fnSetVariableIntEnum(fractal, variables.index(b"Octaves"), octaves)
    heights = numpy.zeros((side, side), dtype=numpy.float32)

    def rows(top: int) -> None:
        part = heights[top : top + 256]
        noise.fnGenUniformGrid2D(fractal, ctypes.c_void_p(part.ctypes.data), 0, top, side, len(part), ctypes.c_float(3 / side), 0, None)

    with ThreadPoolExecutor(threads) as pool:
        taken = timed(lambda: list(pool.map(rows, range(0, side, 256))))
    if not heights[-1].any():
        raise RuntimeError("FastNoise2 made nothing")
    return taken


def fastscapelib_erosion(r16: Path, side: int) -> Side:
    """50 steps of stream power and diffusion."""
    import fastscapelib as fs
    import numpy

    ground = numpy.fromfile(r16, dtype="<u2").reshape(side, side) / 100.0
    grid = fs.RasterGrid([side, side], [100.0, 100.0], fs.NodeStatus.FIXED_VALUE)
    graph = fs.FlowGraph(grid, [fs.SingleFlowRouter(), fs.MSTSinkResolver()])
    streams, slopes = fs.SPLEroder(graph, 2e-4, 0.4, 1, 1e-5), fs.DiffusionADIEroder(grid, 0.01)

    def steps() -> None:
        for _ in range(50):
            graph.update_routes(ground)
            ground[:] -= streams.erode(ground, graph.accumulate(1.0), 2e3)
            ground[:] -= slopes.erode(ground, 2e3)

    return timed(steps)


def pyflwdir_fill(r16: Path, side: int) -> Side:
    """`fill_depressions`, once it is compiled."""
    import numpy
    import pyflwdir

    ground = numpy.fromfile(r16, dtype="<u2").reshape(side, side).astype(numpy.float32)
    pyflwdir.dem.fill_depressions(ground[:64, :64].copy())
    return timed(lambda: pyflwdir.dem.fill_depressions(ground))
