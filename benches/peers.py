"""Times other programs on the benchmark's work. Needs Debian's golly and python3-opencv."""

import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

SIDE = 4096


def seconds(work: Callable[[], object], samples: int) -> float:
    """The median time of `work`."""

    def once() -> float:
        start = time.perf_counter()
        work()
        return time.perf_counter() - start

    return statistics.median(once() for _ in range(samples))


def quietly(*command: str | Path) -> None:
    subprocess.run(command, check=True, capture_output=True)


def bgolly_life(terrakiln: Path) -> float:
    """Cell updates a second: QuickLife on its unbounded plane, from our own soup, less its loading time."""
    with tempfile.TemporaryDirectory() as folder:
        soup = Path(folder) / "soup.rle"
        quietly(terrakiln, "run", f"--size={SIDE}", "--step=cells density=0.5", "--crop", "-o", soup)
        loading = seconds(lambda: quietly("bgolly", "-q", "-q", "-m", "0", soup), 3)
        whole = seconds(lambda: quietly("bgolly", "-q", "-q", "-m", "1000", soup), 3)
    return SIDE**2 * 1000 / (whole - loading)


def opencv_smooth() -> float:
    """Cell updates a second: 16 passes of `filter2D` between two ready buffers of f32."""
    import cv2
    import numpy

    front = numpy.random.default_rng(0).random((SIDE, SIDE), dtype=numpy.float32)
    back = front.copy()
    cross = numpy.array([[0, 1, 0], [1, 1, 1], [0, 1, 0]], dtype=numpy.float32) / 5

    def passes() -> None:
        for _ in range(8):
            cv2.filter2D(front, -1, cross, dst=back)
            cv2.filter2D(back, -1, cross, dst=front)

    return SIDE**2 * 16 / seconds(passes, 7)
