"""The real window's frames under Xvfb, counted by Mesa's overlay layer."""

import os
import subprocess
import time
from pathlib import Path

from figures import Side
from programs import CORES, Terrakiln

SECONDS = 4


def frame(terrakiln: Terrakiln, example: str, folder: Path) -> Side:
    """With Left and Right both held, which keeps the ground in view and has every frame drawn."""
    log = folder / "frames.csv"
    layer = {"VK_INSTANCE_LAYERS": "VK_LAYER_MESA_overlay", "VK_LAYER_MESA_OVERLAY_CONFIG": f"output_file={log},no_display=1"}
    server = ["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", "-screen", "0", "1280x720x24"]
    with subprocess.Popen(server, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as xvfb:
        assert xvfb.stdout
        environment = os.environ | layer | {"DISPLAY": f":{xvfb.stdout.readline().strip()}", "XDG_STATE_HOME": str(folder)}
        command: list[str | Path] = [terrakiln.binary, example, "--backend=cpu", "--resolution=1280x720"]
        with subprocess.Popen(command, env=environment, stderr=subprocess.DEVNULL) as viewer:
            try:
                keys = "search --sync --onlyvisible --name ^terrakiln windowfocus --sync sleep 3".split()
                subprocess.run(["xdotool", *keys], env=environment, check=True, timeout=60, stdout=subprocess.DEVNULL)
                subprocess.run(["xdotool", "keydown", "Left", "keydown", "Right"], env=environment, check=True)
                time.sleep(SECONDS + 1.5)
            finally:
                viewer.kill()
                xvfb.terminate()
    # It writes a line each half second.
    rates = [float(line.split(",")[2]) for line in log.read_text().splitlines()[-2 * SECONDS :]]
    return Side(len(rates) / sum(rates), CORES)
