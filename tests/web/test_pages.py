"""The web build's size and loading, its `terrakiln.run` for scripts, and the page that checks and times a GPU.

Results are compared with the command's, and with the recorded digests.
"""

import gzip
import json

import pytest
from conftest import BUILT, ROOT
from playwright.sync_api import Error, expect

# The digests of a run of every op and example.
RECORDED = json.loads((ROOT / "assets/digests.json").read_text())
RECIPE = 'size = [70, 33]\nseed = 5\n[[step]]\nop = "noise"\n[[step]]\nop = "lakes"\n[[step]]\nop = "dungeon"\n'
# A script that makes the browser look like one with no WebGPU.
NO_WEBGPU = "delete Navigator.prototype.gpu"
# How long a whole check or benchmark may take, in milliseconds.
LONG = 30 * 60 * 1000


def layers(summary):
    """The parts of a run's summary that depend only on its recipe."""
    return {key: value for key, value in summary.items() if key not in ("steps", "adapter", "backend")}


def results(page, button):
    """Clicks a button of the check page, waits for its work to end, and returns the results that the page copies."""
    page.click(button)
    expect(page.locator("#status")).to_have_text("Done.", timeout=LONG)
    page.click("#copy")
    expect(page.locator("#copied")).to_have_text("Copied.")
    return json.loads(page.evaluate("navigator.clipboard.readText()"))


def test_it_is_at_most_6_mb_compressed():
    assert sum(len(gzip.compress(path.read_bytes(), 6)) for path in BUILT.iterdir()) <= 6_000_000


def test_a_bar_shows_the_module_arriving(context, site):
    page = context.new_page()
    session = context.new_cdp_session(page)
    session.send("Network.enable")
    slow_network = {"offline": False, "latency": 0, "downloadThroughput": 200_000, "uploadThroughput": -1}
    session.send("Network.emulateNetworkConditions", slow_network)
    page.goto(site)
    page.wait_for_function("loading.position > 0 && loading.position < 1")
    expect(page.locator("#loading")).to_be_visible()


def test_run_gives_what_the_command_prints(viewer, command):
    printed = command(recipe=RECIPE)
    summary = viewer.page.evaluate("(text) => terrakiln.run(text)", RECIPE)
    assert (list(summary), layers(summary), summary["backend"]) == (list(printed), layers(printed), "gpu")
    with pytest.raises(Error, match="did you mean `noise`"):
        viewer.page.evaluate("(text) => terrakiln.run(text)", RECIPE.replace("noise", "nois"))
    endless = 'size = 1024\n[[step]]\nop = "thermal"\npasses = 10000'
    with pytest.raises(Error, match="interrupted"):
        viewer.page.evaluate("(text) => terrakiln.run(text, { backend: 'cpu', signal: AbortSignal.timeout(500) })", endless)


def test_with_no_webgpu_it_says_so_and_run_takes_the_cpu(context, site, command):
    context.add_init_script(NO_WEBGPU)
    page = context.new_page()
    page.goto(site)
    expect(page.locator("#notice")).to_contain_text("This browser has no WebGPU")
    summary = page.evaluate("(text) => terrakiln.run(text)", RECIPE)
    assert (layers(summary), summary["backend"]) == (layers(command(recipe=RECIPE)), "cpu")


@pytest.mark.parametrize("backend", ["gpu", "cpu"])
def test_every_op_and_example_gives_its_recorded_bytes(context, site, backend):
    if backend == "cpu":
        context.add_init_script(NO_WEBGPU)
    page = context.new_page()
    page.goto(site + "check.html")
    expected = {"backend": backend, "runs": len(RECORDED), "agree": len(RECORDED), "differ": []}
    assert results(page, "#check")["digests"] == expected


def test_the_check_finds_a_shader_that_is_wrong(context, site):
    # This script changes one constant of the hash in every shader.
    wrong = """const create = GPUDevice.prototype.createShaderModule;
        GPUDevice.prototype.createShaderModule = function (shader) {
            return create.call(this, { ...shader, code: shader.code.replace("0x7feb352du", "0x7feb352fu") });
        };"""
    worker = (BUILT / "worker.js").read_text()
    context.route("**/worker.js", lambda route: route.fulfill(body=worker + wrong, content_type="text/javascript"))
    page = context.new_page()
    page.goto(site + "check.html")
    page.click("#check")
    expect(page.locator("#differences")).to_contain_text("--step random: its bytes differ")
    page.click("#stop")
    expect(page.locator("#status")).to_have_text("Stopped.")


def test_the_benchmark_times_both_and_owns_up_to_a_software_driver(context, site):
    page = context.new_page()
    page.goto(site + "check.html")
    expect(page.locator("#caveat")).to_contain_text("software driver")
    page.select_option("#shrink", "16")
    found = results(page, "#bench")
    cases = found["benchmark"]["cases"]
    assert (found["adapter"]["software"], page.locator("#rows tr").count()) == (True, len(cases))
    assert {"life", "smooth", "erode"} <= {case["name"] for case in cases}
    for case in cases:
        for path in "gpu", "cpu":
            timing = case["paths"][path]
            assert timing["rate"] > 0 and timing["samples"] >= 5, case
