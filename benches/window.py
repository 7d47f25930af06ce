"""The figures for the viewer: the frame time of the real window, and of frames drawn with no window."""

import os
import subprocess
import time
from collections.abc import Iterator

from figures import Reading, Timing, cost_ratio, milliseconds
from programs import CORES, Context

# Frames are counted for this many seconds, after the keys have been held for the settling time.
MEASURED_SECONDS = 4
SETTLING_SECONDS = 1.5
# Mesa's overlay layer logs the frame rate this often, in this column of a CSV file.
LOG_LINES_PER_SECOND = 2
FRAME_RATE_COLUMN = 2


def time_window_frame(context: Context, example: str) -> Timing:
    """Opens the viewer under Xvfb, and gives its mean frame time as Mesa's overlay layer counts it."""
    log = context.folder / "frames.csv"
    server = ["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "1280x720x24"]
    with subprocess.Popen(server, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as xvfb:
        assert xvfb.stdout
        display_number = xvfb.stdout.readline().strip()
        environment = os.environ | {
            "DISPLAY": f":{display_number}",
            "XDG_STATE_HOME": str(context.folder),
            "VK_INSTANCE_LAYERS": "VK_LAYER_MESA_overlay",
            "VK_LAYER_MESA_OVERLAY_CONFIG": f"output_file={log},no_display=1",
        }
        command = [str(context.terrakiln.binary), example, "--backend=cpu", "--resolution=1280x720"]
        with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as viewer:
            try:
                focus = "xdotool search --sync --onlyvisible --name ^terrakiln windowfocus --sync sleep 3".split()
                subprocess.run(focus, env=environment, check=True, timeout=60, stdout=subprocess.DEVNULL)
                # With both keys held the camera stays where it is, but the viewer draws every frame.
                subprocess.run(["xdotool", "keydown", "Left", "keydown", "Right"], env=environment, check=True)
                time.sleep(SETTLING_SECONDS + MEASURED_SECONDS)
            finally:
                viewer.kill()
                xvfb.terminate()
    lines = log.read_text().splitlines()[-LOG_LINES_PER_SECOND * MEASURED_SECONDS :]
    frame_rates = [float(line.split(",")[FRAME_RATE_COLUMN]) for line in lines]
    return Timing(len(frame_rates) / sum(frame_rates), CORES)


def viewer(context: Context) -> Iterator[Reading]:
    """The real window, with its panels."""
    yield milliseconds("a frame of the window on `alpine`, 1280×720", time_window_frame(context, "alpine"))


def frames(context: Context) -> Iterator[Reading]:
    """Pairs of the frames that `terrakiln bench frame` draws."""
    comparisons = [
        ("time for a frame with G held ÷ for an idle one", "frame-life", "frame-idle", 1.15),
        ("time for a flat frame with G held ÷ for an idle one", "frame-flat-life", "frame-flat-idle", 1.15),
        ("time for a flat frame of Brian's Brain ÷ of Life", "frame-states-life", "frame-flat-life", 1.15),
        ("time for a frame of 4096² heights ÷ of 256²", "frame-4096", "frame-256", 2),
    ]
    cases: set[str] = set()
    for _, case, other_case, _ in comparisons:
        cases |= {case, other_case}
    results = context.terrakiln.bench(*cases)
    for name, case, other_case, target in comparisons:
        yield cost_ratio(name, results.timing(case, "gpu"), results.timing(other_case, "gpu"), at_most=target)
