"""The recorded digests in headless Firefox, whose WebGPU is wgpu on the system's Vulkan driver.

`scripts/test-platforms firefox` runs this file. Its name keeps it out of the tests in Chromium, which pytest finds itself.
Playwright needs a Firefox of its own, so the system's is driven by Marionette.
"""

import json
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

import pytest
from conftest import PATIENCE, ROOT
from marionette_driver import By, Wait
from marionette_driver.marionette import Marionette

# On Linux, Firefox has WebGPU only on request, and refuses a software driver unless it is told not to.
WEBGPU = {"dom.webgpu.enabled": True, "gfx.webgpu.ignore-blocklist": True}
# How long the whole check may take, in seconds.
LONG = 30 * 60


@pytest.fixture
def firefox(tmp_path: Path) -> Iterator[Marionette]:
    """Firefox, with a fresh profile."""
    program = os.environ.get("FIREFOX") or shutil.which("firefox-esr") or shutil.which("firefox")
    log = str(tmp_path / "firefox.log")
    browser = Marionette(bin=program, port=0, headless=True, prefs=WEBGPU, workspace=str(tmp_path), gecko_log=log)
    browser.start_session()
    yield browser
    browser.quit()
    browser.cleanup()


def test_every_op_and_example_gives_its_recorded_bytes(firefox: Marionette, site: str) -> None:
    firefox.navigate(site + "check.html")
    check = firefox.find_element(By.ID, "check")
    Wait(firefox, timeout=PATIENCE).until(lambda _: check.is_enabled())
    # The button is disabled from the click until the check ends.
    check.click()
    Wait(firefox, timeout=LONG, interval=1).until(lambda _: check.is_enabled())
    results = json.loads(firefox.find_element(By.ID, "results").get_property("value"))
    print(results["browser"], firefox.find_element(By.ID, "verdict").text, sep="\n")
    runs = len(json.loads((ROOT / "assets/digests.json").read_text()))
    assert results["digests"] == {"backend": "gpu", "runs": runs, "agree": runs, "differ": []}
