"""The viewer in a browser, driven by keys, the mouse, dropped files and links.

What it draws and downloads is compared with what the command makes of the same recipe.
"""

import base64
import io
import json
import re
import zipfile
import zlib

import pytest
from conftest import HILLS, ROOT, Viewer, difference, link, ops, until
from PIL import Image
from playwright.sync_api import expect

GREY = (ROOT / "assets/check/grey16.png").read_bytes()
GLIDER = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!"
# A script that returns whether the page has stored a picture with this tab's work.
HAS_PICTURE = """async () => {
    const answer = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const database = await answer(indexedDB.open("terrakiln"));
    const work = await answer(database.transaction("works").objectStore("works").get(sessionStorage.terrakiln));
    database.close();
    return Boolean(work?.picture);
}"""


def test_keys_make_steps_that_undo_save_and_survive_a_reload(viewer, command, tmp_path):
    gallery = viewer.scene()
    assert len(gallery.getcolors(1 << 20)) > 5000, "the examples' pictures"
    viewer.press("n", "f", "s", "Control+z", "Control+z", "Control+y")
    viewer.recipe(lambda text: ops(text) == ["noise", "fault"])
    until(lambda: difference(viewer.scene(), gallery) > 20)
    viewer.reload()
    expect(viewer.page).to_have_title("terrakiln *")
    name, saved = viewer.download("Control+s", "hills")
    assert (name, ops(saved.decode())) == ("hills.toml", ["noise", "fault"])
    expect(viewer.page).to_have_title("terrakiln - hills.toml")

    command("-o", "a.tif", "-o", "a.glb", recipe=saved.decode())
    assert viewer.download("Control+e", "a.tif") == ("a.tif", (tmp_path / "a.tif").read_bytes())
    assert viewer.download("Control+e", "a.glb") == ("a.glb", (tmp_path / "a.glb").read_bytes())


@pytest.mark.parametrize("modifiers", ["Alt", "Control+Alt"], ids=["Option", "AltGr"])
def test_a_symbol_counts_when_the_layout_puts_it_behind_a_modifier(context, site, modifiers):
    viewer = Viewer(context, site + link('size = 48\n[[step]]\nop = "cells"'))
    viewer.settle()
    viewer.press(f"{modifiers}+f", f"{modifiers}+.")
    viewer.recipe(lambda text: ops(text) == ["cells", "life"])


@pytest.mark.parametrize(
    ("recipe", "look"),
    [
        (HILLS + '[[step]]\nop = "lakes"\n[[step]]\nop = "scatter"\nspacing = 4', []),
        ('[[step]]\nop = "dungeon"', []),
        ('[[step]]\nop = "level"', []),
        ('size = 48\n[[step]]\nop = "cells"\n[[step]]\nop = "life"\nsteps = 5\nrule = "/2/3"', ["--flat"]),
    ],
    ids=["land", "dungeon", "level", "cells"],
)
def test_it_draws_what_the_desktop_does(context, site, command, tmp_path, recipe, look):
    viewer = Viewer(context, site + link(recipe))
    viewer.recipe("[[step]]")
    viewer.settle()
    drawn = Image.open(io.BytesIO(viewer.download("F12")[1])).convert("RGB")
    command("-o", "view=a.png", f"--resolution={drawn.width}x{drawn.height}", *look, recipe=recipe)
    assert difference(drawn, Image.open(tmp_path / "a.png").convert("RGB")) < 1.5
    # The canvas is drawn more coarsely, and has cards on it.
    canvas = viewer.picture()
    on_canvas = canvas.crop((canvas.width - drawn.width, 0, canvas.width, drawn.height))
    assert difference(on_canvas.reduce(10), drawn.reduce(10)) < 15


def test_g_runs_life_while_it_is_held(viewer, command, tmp_path):
    viewer.press("l")
    viewer.recipe("cells")
    viewer.page.keyboard.down("g")
    viewer.recipe(lambda text: re.search(r"steps = \d\d", text))
    viewer.page.keyboard.up("g")
    _, cells = viewer.download("Control+e", "a.rle")
    text = viewer.recipe("life")
    viewer.frames()
    assert viewer.recipe("life") == text
    command("-o", "a.rle", recipe=text)
    assert cells == (tmp_path / "a.rle").read_bytes()


def test_an_example_opens_by_a_click_and_takes_a_brush(viewer, command):
    # Only the examples' pictures have a patch with no dark pixel, and the first is that of `peaks`.
    viewer.page.mouse.click(*viewer.find(lambda colour: max(colour) > 90))
    before = viewer.recipe("[[step]]")
    assert before.splitlines()[0] == (ROOT / "assets/recipes/peaks.toml").read_text().splitlines()[0]
    viewer.settle()
    viewer.press("b")
    viewer.frames()
    viewer.page.mouse.move(500, 230)
    viewer.page.mouse.down()
    viewer.page.mouse.move(580, 250, steps=4)
    viewer.page.mouse.up()
    assert command(recipe=viewer.recipe("strokes"))["height"] != command(recipe=before)["height"]


def test_a_pattern_is_pasted_and_copied(viewer):
    viewer.page.evaluate("(text) => navigator.clipboard.writeText(text)", "#N mine\r\n" + GLIDER)
    viewer.press("Control+v")
    viewer.recipe("bo$2bo$3o!")
    viewer.settle()
    viewer.press("Control+a", "Control+c")
    until(lambda: viewer.page.evaluate("navigator.clipboard.readText()").strip() == GLIDER)


def test_files_come_by_picker_or_drop_and_survive_a_reload(viewer, command, tmp_path):
    # A browser opens a picker only within a few seconds of a key press, which the first frames could outlast.
    viewer.settle()
    with viewer.page.expect_file_chooser() as picker:
        viewer.press("Control+o")
    recipe = "size = 33\r\n[[step]]\r\nop = 'import'\r\nfile = '../maps/höhe.png'\r\n"
    picker.value.set_files({"name": "a.toml", "mimeType": "text/plain", "buffer": recipe.encode("utf-16")})
    viewer.said("cannot read ../maps/höhe.png")
    viewer.drop({"höhe.png": GREY})
    viewer.frames()
    viewer.press("s")
    viewer.recipe("smooth")
    viewer.reload()
    (tmp_path / "a.png").write_bytes(GREY)
    command("--size=33", "--step=import file=a.png", "--step=smooth radius=3", "-o", "a.r16")
    exported = zipfile.ZipFile(io.BytesIO(viewer.download("Control+e", "a.r16")[1]))
    assert exported.namelist() == ["a.r16", "a.r16.info.json"]
    assert exported.read("a.r16") == (tmp_path / "a.r16").read_bytes()
    viewer.page.click("#share")
    viewer.said("A link holds no file")

    viewer.drop({"glider.rle": GLIDER})
    viewer.recipe("glider.rle")
    viewer.said("set aside")
    viewer.page.click("#share")
    expect(viewer.page.locator("#link-note")).to_contain_text("on the clipboard")
    code = viewer.page.input_value("#link-text").partition("#recipe=")[2]
    (tmp_path / "glider.rle").write_text(GLIDER)
    shared = zlib.decompress(base64.urlsafe_b64decode(code + "==")).decode()
    assert "file" not in shared
    assert command(recipe=shared)["cells"] == command(recipe=viewer.recipe(""))["cells"]


def test_tiles_that_are_dropped_together_are_one_import(viewer):
    def tile(west):
        return f"ncols 2\nnrows 2\nxllcorner {west}\nyllcorner 0\ncellsize 10\n1 2 3 4"

    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        files.writestr("east.asc", tile(20))
    viewer.drop({"west.asc": tile(0), "east.zip": archive.getvalue()})
    text = viewer.recipe("west.asc")
    assert ops(text) == ["import"] and "east.asc" in text


def test_a_file_of_the_same_name_replaces_the_first_unless_it_is_for_a_new_step(viewer, command, tmp_path):
    def heights(*steps):
        command("--size=8", *(f"--step={step}" for step in steps), "-o", "a.tif")
        return (tmp_path / "a.tif").read_bytes()

    for name, turn in ("one.png", 0), ("two.png", 90):
        Image.linear_gradient("L").resize((8, 8)).rotate(turn).save(tmp_path / name)
    one, two = ((tmp_path / name).read_bytes() for name in ("one.png", "two.png"))
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as files:
        files.writestr("work/a.toml", "size = 8\n[[step]]\nop = 'import'\nfile = 'maps\\h.png'")
        files.writestr("__MACOSX/work/._a.toml", "")
    viewer.drop({"work.ZIP": archive.getvalue()})
    viewer.said("drop it on the page")
    viewer.drop({"notes.docx": "PK"})
    viewer.said("notes.docx")
    viewer.drop({"H.PNG": one})
    viewer.frames()
    assert viewer.download("Control+e", "a.tif")[1] == heights("import file=one.png")
    viewer.drop({"H.PNG": two})
    viewer.said("replaced the earlier")
    assert viewer.download("Control+e", "a.tif")[1] == heights("import file=two.png")

    for content, path in (one, "s.png"), (two, "2/s.png"):
        with viewer.page.expect_file_chooser() as picker:
            viewer.press("/")
            viewer.frames()
            viewer.page.keyboard.type("stamp")
            viewer.frames()
            viewer.press("Enter")
        picker.value.set_files({"name": "s.png", "mimeType": "image/png", "buffer": content})
        viewer.recipe(f'"{path}"')
    before = viewer.download("Control+e", "a.tif")[1]
    viewer.reload()
    assert viewer.download("Control+e", "a.tif")[1] == before


def test_several_files_come_as_a_zip(context, site, command, tmp_path):
    recipe = '[[step]]\nop = "dungeon"\nfloors = 2\n'
    viewer = Viewer(context, site + link(recipe))
    viewer.recipe("dungeon")
    name, archive = viewer.download("Control+e", "crypt/floor-{floor}.tmx")
    (tmp_path / "crypt").mkdir()
    command("-o", "crypt/floor-{floor}.tmx", recipe=recipe)
    files = zipfile.ZipFile(io.BytesIO(archive))
    assert name == "floor.zip"
    expected = {f"crypt/{path.name}": path.read_bytes() for path in (tmp_path / "crypt").glob("floor-*")}
    assert {name: files.read(name) for name in files.namelist()} == expected


def test_a_link_holds_the_recipe_and_its_text_stays_text(context, site):
    markup = "<img src=x onerror=\"window.ran=1\"> é & #"
    viewer = Viewer(context, site + link(f"# {markup}\n{HILLS}"))
    viewer.recipe("noise")
    viewer.press("s")
    text = viewer.recipe("smooth")
    viewer.page.click("#share")
    expect(viewer.page.locator("#link-note")).to_contain_text("on the clipboard")
    other = Viewer(context, viewer.page.evaluate("navigator.clipboard.readText()"))
    assert other.recipe("smooth") == text
    assert markup in text
    assert other.page.url.startswith(site + "#recipe=")

    third = Viewer(context, site + link(HILLS) + "==).")
    third.recipe("noise")
    third.page.close()

    for bad, message in [
        (link(HILLS)[:-6], "cut short"),
        ("#recipe=%3Cb%3E", "damaged"),
        (link(f"[[step]]\nop = {json.dumps(markup)}"), markup),
        (link('[[step]]\nop = "import"\nfile = "/etc/passwd"'), "names the file"),
        (link('[[step]]\nop = "dungeon"\nprefabs = [{ name = "a", file = "a.tmx" }]'), "`a.tmx`"),
        (link("#" * (17 << 20)), "16 MiB"),
    ]:
        other.page.goto(site + bad)
        other.said(message)
    assert other.recipe("") == text
    # The page's own images are its icon and the picture of work on offer.
    assert other.page.evaluate("[window.ran, document.images.length]") == [None, 2]
    assert viewer.downloads + other.downloads == []


def test_work_that_a_closed_tab_left_is_offered(context, site, viewer):
    viewer.press("n")
    text = viewer.recipe("noise")
    other = Viewer(context, site)
    expect(other.page.locator("#offer")).to_be_hidden()
    until(lambda: viewer.page.evaluate(HAS_PICTURE))
    viewer.page.close()
    until(lambda: other.page.evaluate("navigator.locks.query().then(({ held }) => held.length == 1)"))
    other.reload()
    expect(other.page.locator("#offer-title")).to_have_text("Noise")
    until(lambda: other.page.locator("#offer-picture").evaluate("image => image.naturalWidth > 0"))
    other.page.click("#restore")
    assert other.recipe("noise") == text
    other.reload()
    assert other.recipe("noise") == text
    expect(other.page.locator("#offer")).to_be_hidden()


def test_a_grid_past_the_limits_gives_a_message_and_keeps_the_recipe(context, site):
    context.add_init_script("""if (isSecureContext) {
        Object.defineProperty(GPUSupportedLimits.prototype, "maxBufferSize", { get: () => 1 << 28 });
    }""")
    viewer = Viewer(context, site + link(HILLS.replace("65", "9000")))
    viewer.page.click("#heavy-run")
    for _ in range(2):
        viewer.said("the limit of")
        assert "9000" in viewer.recipe("noise")
        viewer.reload()


def test_a_lost_device_gives_a_message_and_keeps_the_recipe(context, site):
    context.add_init_script("""if (isSecureContext) {
        const request = GPUAdapter.prototype.requestDevice;
        GPUAdapter.prototype.requestDevice = async function (wanted) { return (window.device = await request.call(this, wanted)); };
    }""")
    viewer = Viewer(context, site)
    viewer.press("n")
    text = viewer.recipe("noise")
    viewer.page.evaluate("device.destroy()")
    expect(viewer.page.locator("#notice")).to_contain_text("the device was lost")
    with viewer.page.expect_download() as coming:
        viewer.page.click("#rescue")
    assert coming.value.path().read_text() == text
    with viewer.page.expect_event("load"):
        viewer.page.click("#hold")
    viewer.started()
    viewer.said("once you change it")
    viewer.press("s")
    viewer.recipe("smooth")
    viewer.settle()
    assert ops(viewer.recipe("smooth")) == ["noise", "smooth"]
