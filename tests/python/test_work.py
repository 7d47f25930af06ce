"""How work runs: with other threads, with Ctrl+C, after a fork and after a panic."""

import importlib.metadata
import multiprocessing
import runpy
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import terrakiln
from conftest import ROOT
from terrakiln import Recipe

# The run would take days. The thread prints only if the run lets go of the GIL.
ENDLESS = """
import sys, threading, terrakiln
recipe = terrakiln.Recipe(2048).noise(octaves=1)
for _ in range(100):
    recipe = recipe.thermal(passes=10000)
small = terrakiln.Recipe(8).noise()
before = small.run(sys.argv[1]).field()
threading.Timer(1, print, ["running"], {"flush": True}).start()
try:
    recipe.run(sys.argv[1])
except KeyboardInterrupt:
    print("stopped", (small.run(sys.argv[1]).field() == before).all())
"""


@pytest.mark.parametrize("backend", ["cpu", "gpu"])
def test_other_threads_go_on_and_ctrl_c_stops_it(backend):
    # A shell's background job starts with the signal ignored.
    script = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)" + ENDLESS
    with subprocess.Popen([sys.executable, "-c", script, backend], stdout=subprocess.PIPE, text=True) as process:
        watchdog = threading.Timer(120, process.kill)
        watchdog.start()
        first = process.stdout.readline()
        process.send_signal(signal.SIGINT)
        rest = process.stdout.read()
        watchdog.cancel()
    assert (first, rest, process.returncode) == ("running\n", "stopped True\n", 0)


def test_a_panic_is_an_ordinary_exception(capfd):
    with pytest.raises(terrakiln.MachineError, match="internal error: as asked"):
        terrakiln._native.panic_for_tests()
    assert capfd.readouterr().err == ""
    assert Recipe(4).combine(value=2).run().field().sum() == 32


def heights(recipe):
    return recipe.run("cpu").field()


def test_threads_and_forks_give_the_same_bytes():
    recipes = [Recipe(200, seed).noise(octaves=2) for seed in range(4)]
    expected = [heights(recipe) for recipe in recipes]
    shared = recipes[0].run()
    with ThreadPoolExecutor(8) as threads:
        assert np.array_equal(list(threads.map(heights, recipes)), expected)
        assert all(np.array_equal(field, expected[0]) for field in threads.map(shared.field, ["height"] * 64))
    with multiprocessing.get_context("fork").Pool(2) as forks:
        assert np.array_equal(forks.map_async(heights, recipes).get(120), expected)


def test_the_search_on_a_local_cluster_finds_what_one_process_does():
    example = ROOT / "examples/best_map.py"
    said = subprocess.check_output([sys.executable, example, "--seeds=2050", "best.json"], text=True)
    names = runpy.run_path(str(example))
    score, seed = names["best_of"](range(2050), names["RECIPE"])
    assert said == f"seed {seed} is the best of 2050: {score} steps from the start to the exit\n"
    assert Recipe.open("best.json").run().dungeon == names["RECIPE"].replace(seed=seed).run().dungeon


def test_the_wheel_is_on_the_stable_abi_and_has_no_viewer():
    assert "Tag: cp310-abi3-" in importlib.metadata.distribution("terrakiln").read_text("WHEEL")
    module = Path(terrakiln._native.__file__).read_bytes()
    assert b"wgpu-core" in module
    assert b"winit-0" not in module
    assert b"egui-0" not in module
