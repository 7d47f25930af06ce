"""The built pages, in headless Chromium on its software WebGPU. The command is what they compare with."""

import functools
import http.server
import io
import json
import os
import shutil
import subprocess
import threading
import time
from pathlib import Path

import pytest
from PIL import Image
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).resolve().parents[2]
BUILT = ROOT / "target/web"
PATIENCE = 180
WEBGPU = [
    "--enable-unsafe-webgpu",
    "--use-webgpu-adapter=swiftshader",
    "--enable-features=Vulkan",
    "--use-vulkan=swiftshader",
    "--use-angle=swiftshader",
]
# The scene, clear of the panel and the cards.
SCENE = (300, 120, 800, 400)
KEPT = """async () => {
    const answer = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await answer(indexedDB.open("terrakiln"));
    const work = await answer(database.transaction("works").objectStore("works").get(sessionStorage.terrakiln));
    database.close();
    return work ? new TextDecoder().decode(work.files.get("unsaved.toml")) : "";
}"""
expect.set_options(timeout=1000 * PATIENCE)


class Quiet(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def site():
    """Under a folder, as a host of static files may put it."""
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Quiet, directory=BUILT.parent))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    yield f"http://localhost:{server.server_port}/web/"
    server.shutdown()


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium"), args=WEBGPU)


@pytest.fixture
def context(browser):
    context = browser.new_context(viewport={"width": 800, "height": 520}, permissions=["clipboard-read", "clipboard-write"])
    context.set_default_timeout(1000 * PATIENCE)
    faults = []
    context.on("weberror", lambda fault: faults.append(str(fault.error)))
    context.on("console", lambda said: said.type == "error" and faults.append(said.text))
    context.on("request", lambda asked: "//localhost:" not in asked.url and faults.append(asked.url))
    yield context
    context.close()
    assert faults == []


@pytest.fixture
def command(tmp_path):
    def run(*arguments, recipe=None):
        line = [os.environ["TERRAKILN"], "run", "--backend=cpu", "--json", *(["-"] if recipe else []), *arguments]
        return json.loads(subprocess.check_output(line, input=recipe, text=True, cwd=tmp_path))

    return run


def until(find):
    start = time.monotonic()
    while not (found := find()):
        assert time.monotonic() - start < PATIENCE, "it never happened"
        time.sleep(0.1)
    return found


class Viewer:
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
        expect(self.page.locator("#cover")).to_be_hidden()

    def reload(self):
        self.page.reload()
        self.started()

    def frames(self, count=3):
        """Lets the viewer draw, and so take what it has been sent."""
        for step in range(count):
            self.page.mouse.move(700 + step, 300)
            self.page.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")

    def settle(self):
        """Waits for the recipe that the page has kept to be on screen."""
        expect(self.page.locator("#canvas")).to_have_attribute("aria-busy", "false")
        self.frames()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def recipe(self, holds):
        """Waits for the recipe that the page keeps to pass a test, or to hold some text."""
        passes = holds if callable(holds) else lambda text: holds in text
        return until(lambda: [text] if passes(text := self.page.evaluate(KEPT)) else None)[0]

    def download(self, key, name=None):
        """Presses a key, and answers its dialog if there is a name to type."""
        self.settle()
        with self.page.expect_download() as coming:
            self.press(key)
            if name:
                self.frames()
                self.page.keyboard.type(name)
                self.press("Enter")
        return coming.value.suggested_filename, Path(coming.value.path()).read_bytes()

    def drop(self, files):
        given = {name: list(content.encode() if isinstance(content, str) else content) for name, content in files.items()}
        script = """(files) => {
            const dataTransfer = new DataTransfer();
            for (const name in files) dataTransfer.items.add(new File([new Uint8Array(files[name])], name));
            canvas.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }"""
        self.page.evaluate(script, given)

    def scene(self):
        return Image.open(io.BytesIO(self.page.screenshot())).convert("RGB").crop(SCENE)

    def said(self, text):
        """Waits for a message, which the page repeats for screen readers."""
        expect(self.page.locator("#said")).to_contain_text(text)


@pytest.fixture
def viewer(context, site):
    return Viewer(context, site)
