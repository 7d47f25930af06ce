"""What the browser tests share.

They serve the built pages from a local server, and open them in headless Chromium on its software WebGPU. The oracle is
the `terrakiln` command, whose path is in the environment variable TERRAKILN. `scripts/test-web` builds both and runs them.
"""

import base64
import functools
import http.server
import io
import json
import os
import re
import shutil
import subprocess
import threading
import time
import zlib
from pathlib import Path

import pytest
from PIL import Image, ImageChops, ImageStat
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).resolve().parents[2]
BUILT = ROOT / "target/web"
# How long any wait may last, in seconds. It is long because a software driver compiles shaders slowly.
PATIENCE = 180
# The arguments that give Chromium WebGPU on SwiftShader, its software driver.
WEBGPU = [
    "--enable-unsafe-webgpu",
    "--use-webgpu-adapter=swiftshader",
    "--enable-features=Vulkan",
    "--use-vulkan=swiftshader",
    "--use-angle=swiftshader",
]
# A recipe that is quick to run.
HILLS = 'size = 65\nseed = 3\n[[step]]\nop = "noise"\n'
# The left of a part of the canvas that is clear of the panel, and the top and bottom of one that is clear of the cards.
SCENE_LEFT, SCENE_TOP, SCENE_BOTTOM = 300, 100, 320
# The side of the patches of the canvas among which `Viewer.find` looks, in pixels.
PATCH = 12
# A script that returns the recipe which the page has stored for this tab, or "" if it has stored none.
READ_STORED_RECIPE = """async () => {
    const answer = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await answer(indexedDB.open("terrakiln"));
    const work = await answer(database.transaction("works").objectStore("works").get(sessionStorage.terrakiln));
    database.close();
    return work ? new TextDecoder().decode(work.files.get("unsaved.toml")) : "";
}"""
# A script that logs an error if a stage of a pipeline is given a constant. WebKit refuses one that the stage does not use.
WATCH_CONSTANTS = """for (const name of ["createComputePipeline", "createRenderPipeline"]) {
    const create = globalThis.GPUDevice?.prototype[name];
    if (!create) continue;
    GPUDevice.prototype[name] = function (pipeline) {
        const given = Object.keys({ ...pipeline.compute?.constants, ...pipeline.vertex?.constants, ...pipeline.fragment?.constants });
        if (given.length > 0) console.error(`${pipeline.label} is given the constants ${given}`);
        return create.call(this, pipeline);
    };
}"""
expect.set_options(timeout=1000 * PATIENCE)


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    """Serves files, and logs no request."""

    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def site():
    """The address of the built pages. They are served under a folder, as a host of static files may put them."""
    handler = functools.partial(QuietHandler, directory=BUILT.parent)
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield f"http://localhost:{server.server_port}/web/"
    server.shutdown()


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        chromium = os.environ.get("CHROMIUM") or shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=chromium, args=WEBGPU)


@pytest.fixture
def screen():
    """Playwright's options for the device. A test may give others as its parameter of this name."""
    return {"viewport": {"width": 800, "height": 560}}


@pytest.fixture
def context(browser, screen):
    """A fresh browser profile. The test fails if a page throws, logs an error or asks another host for anything."""
    context = browser.new_context(**screen, permissions=["clipboard-read", "clipboard-write"])
    context.set_default_timeout(1000 * PATIENCE)
    context.add_init_script(WATCH_CONSTANTS)
    faults = []

    def on_console(message):
        if message.type == "error":
            faults.append(message.text)

    def on_request(request):
        if "//localhost:" not in request.url:
            faults.append(request.url)

    context.on("weberror", lambda fault: faults.append(str(fault.error)))
    context.on("console", on_console)
    context.on("request", on_request)
    yield context
    context.close()
    assert faults == []


@pytest.fixture
def command(tmp_path):
    """A function that runs `terrakiln run` in the test's folder, on any recipe text given, and returns its report."""

    def run(*arguments, recipe=None):
        line = [os.environ["TERRAKILN"], "run", "--backend=cpu", "--json", *(["-"] if recipe else []), *arguments]
        return json.loads(subprocess.check_output(line, input=recipe, text=True, cwd=tmp_path))

    return run


def link(text):
    """The end of a link that opens the recipe with this text."""
    return "#recipe=" + base64.urlsafe_b64encode(zlib.compress(text.encode())).decode().rstrip("=")


def ops(text):
    """The op of each step in a saved recipe."""
    return re.findall(r'^op = "(\w+)"', text, re.MULTILINE)


def difference(one, other):
    """The mean difference between two pictures, from 0 to 255, in the channel in which they differ most."""
    return max(ImageStat.Stat(ImageChops.difference(one, other)).mean)


def until(find):
    """Calls `find` until it returns something true, and returns that."""
    start = time.monotonic()
    while not (found := find()):
        assert time.monotonic() - start < PATIENCE, "it never happened"
        time.sleep(0.1)
    return found


class Viewer:
    """A tab with the viewer running in it."""

    def __init__(self, context, url):
        self.page = context.new_page()
        self.downloads = []
        self.page.on("download", lambda download: self.downloads.append(download))
        # Playwright starts to catch file pickers a moment after a page gets its first listener, and misses one that opens sooner.
        # This listener is therefore in place from the start.
        self.page.on("filechooser", lambda _: None)
        self.page.goto(url)
        self.started()

    def started(self):
        """Waits for the viewer to load."""
        expect(self.page.locator("#cover")).to_be_hidden()

    def reload(self):
        self.page.reload()
        self.started()

    def frames(self, count=3):
        """Makes the viewer draw some frames, in which it handles the input that it has been sent."""
        for step in range(count):
            self.page.mouse.move(self.page.viewport_size["width"] - 100 + step, 200)
            self.page.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")

    def settle(self):
        """Waits until the viewer has finished running its recipe, and has drawn the result."""
        # The page says that it is busy only after the frame that starts a run.
        self.frames()
        expect(self.page.locator("#canvas")).to_have_attribute("aria-busy", "false")
        self.frames()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def recipe(self, holds):
        """Returns the page's stored recipe, once that contains the text `holds` or passes the function `holds`."""
        text = ""

        def is_ready():
            nonlocal text
            text = self.page.evaluate(READ_STORED_RECIPE)
            return holds(text) if callable(holds) else holds in text

        until(is_ready)
        return text

    def download(self, key, name=None):
        """Presses a key that saves a file, and types any `name` into its dialog. Returns the file's name and bytes."""
        self.settle()
        with self.page.expect_download() as coming:
            self.press(key)
            if name:
                self.frames()
                self.page.keyboard.type(name)
                self.press("Enter")
        return coming.value.suggested_filename, Path(coming.value.path()).read_bytes()

    def drop(self, files):
        """Drops files on the page. `files` has the text or the bytes of each, by its name."""
        given = {name: list(content.encode() if isinstance(content, str) else content) for name, content in files.items()}
        script = """(files) => {
            const dataTransfer = new DataTransfer();
            for (const name in files) dataTransfer.items.add(new File([new Uint8Array(files[name])], name));
            canvas.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }"""
        self.page.evaluate(script, given)

    def picture(self):
        """A screenshot of the canvas."""
        clip = self.page.locator("#canvas").bounding_box()
        return Image.open(io.BytesIO(self.page.screenshot(clip=clip))).convert("RGB")

    def scene(self, whole=False):
        """A screenshot of the middle of the scene, or of the `whole` canvas beside the panel."""
        canvas = self.picture()
        top, bottom = (0, canvas.height) if whole else (SCENE_TOP, SCENE_BOTTOM)
        return canvas.crop((SCENE_LEFT, top, canvas.width, bottom))

    def find(self, is_wanted):
        """Waits for a patch of the canvas whose colours are all wanted. Returns the middle of the first, on the page."""
        top = self.page.locator("#canvas").bounding_box()["y"]

        def first_patch():
            canvas = self.picture()
            for y in range(0, canvas.height - PATCH, PATCH):
                for x in range(0, canvas.width - PATCH, PATCH):
                    if all(is_wanted(colour) for _, colour in canvas.crop((x, y, x + PATCH, y + PATCH)).getcolors()):
                        return x + PATCH / 2, top + y + PATCH / 2
            return None

        return until(first_patch)

    def said(self, text):
        """Waits for a message, which the page repeats for screen readers."""
        expect(self.page.locator("#said")).to_contain_text(text)


@pytest.fixture
def viewer(context, site):
    """The viewer as it opens with no recipe, showing its examples."""
    return Viewer(context, site)
