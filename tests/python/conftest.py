"""These tests run on an installed wheel, from a folder outside the checkout. The command is what they compare with."""

import json
import os
import subprocess
from pathlib import Path

import pytest
import terrakiln

ROOT = Path(__file__).resolve().parents[2]
assert ROOT not in Path(terrakiln.__file__).parents


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """Runs each test in an empty folder of its own."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def command():
    """A function that calls `terrakiln run` on the CPU with some more arguments, and gives its report."""

    def run(*arguments):
        line = [os.environ["TERRAKILN"], "run", "--backend=cpu", "--json", *arguments]
        return json.loads(subprocess.check_output(line))

    return run


def layers(summary):
    """The parts of a run's report that are equal on every machine: all but the times and the adapter."""
    return {key: value for key, value in summary.items() if key not in ("steps", "adapter", "backend")}
