"""Links in the address bar: bookmarks, Back and Forward, parts, and the question before a heavy link."""

import base64
import io
import zipfile
import zlib

import pytest
from conftest import HILLS, Viewer, link, ops, until
from playwright.sync_api import expect

CELLS = 'size = 48\n[[step]]\nop = "cells"\n'
# One floor of this takes more than a minute, in the search for its keys.
LOCKS = '[[step]]\nop = "dungeon"\nwidth = 1024\nheight = 1024\nmin_leaf = 3\nmax_leaf = 5\nmin_room = 1\nlocks = 50000'


def text_in(url):
    """The recipe that a link holds, or "" if the address is no link."""
    code = url.partition("#recipe=")[2]
    return zlib.decompress(base64.urlsafe_b64decode(code + "==")).decode() if code else ""


def await_address(viewer, wanted):
    """Waits until the address holds a recipe with these ops."""
    until(lambda: ops(text_in(viewer.page.evaluate("location.href"))) == wanted)


def test_the_address_holds_the_work_and_back_and_forward_go_between_works(context, site):
    viewer = Viewer(context, site + link(HILLS))
    viewer.recipe("noise")
    viewer.settle()
    assert viewer.page.url == site + link(HILLS)
    viewer.press("s")
    await_address(viewer, ["noise", "smooth"])
    viewer.reload()
    expect(viewer.page).to_have_title("terrakiln *")

    viewer.page.goto(site + link(CELLS))
    viewer.recipe("cells")
    until(lambda: viewer.page.evaluate("history.state"))
    viewer.drop({"a.toml": 'size = 33\n[[step]]\nop = "fault"'})
    await_address(viewer, ["fault"])
    for move, wanted in [("back", ["cells"]), ("back", ["noise", "smooth"]), ("forward", ["cells"])]:
        viewer.page.evaluate(f"history.{move}()")
        viewer.recipe(lambda text, wanted=wanted: ops(text) == wanted)
        await_address(viewer, wanted)


def test_a_part_from_a_folder_is_shared_as_text_and_saved_with_its_path(viewer, command, tmp_path):
    recipe = 'size = 33\n[variables]\npeak = 9\n[[step]]\nop = "use"\nlabel = "Range"\nfile = "parts/a.toml"\nwith = { top = "peak" }'
    part = '[variables]\ntop = 1\n[[step]]\nop = "noise"\nheight = "top"'
    # A zip keeps its files' paths, as a folder does. Of the two recipes in it, the one that uses the other is opened.
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as files:
        files.writestr("work/island.toml", recipe)
        files.writestr("work/parts/a.toml", part)
    viewer.drop({"work.zip": archive.getvalue()})
    viewer.recipe("Range")
    await_address(viewer, ["use", "noise"])
    shared = text_in(viewer.page.evaluate("location.href"))

    for _ in range(2):
        name, saved = viewer.download("Control+Shift+s", "other")
        assert name == "other.toml" and '"parts/a.toml"' in saved.decode()
        viewer.reload()
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/a.toml").write_text(part)
    assert "file" not in shared and "Range" in shared
    assert command(recipe=shared)["height"] == command(recipe=saved.decode())["height"]


def test_a_missing_part_is_dropped_on_the_recipe_that_uses_it(viewer):
    viewer.drop({"island.toml": 'size = 33\n[[step]]\nop = "use"\nfile = "parts/a.toml"'})
    viewer.said("cannot read")
    viewer.drop({"a.toml": '[[step]]\nop = "fault"'})
    viewer.frames()
    viewer.press("s")
    await_address(viewer, ["use", "fault", "smooth"])


def test_a_heavy_link_runs_only_if_the_user_agrees(context, site):
    viewer = Viewer(context, site + link(LOCKS))
    expect(viewer.page.locator("#heavy")).to_contain_text("step 1 (dungeon)")
    viewer.page.click("#heavy-cancel")
    viewer.settle()
    assert ops(viewer.recipe("")) == []
    viewer.reload()
    viewer.page.click("#heavy-open")
    viewer.recipe("locks")
    until(lambda: viewer.page.evaluate("history.state?.isHeld"))
    viewer.reload()
    viewer.said("once you change it")
    viewer.settle()


@pytest.mark.parametrize(
    "recipe",
    ['size = 1024\n[[step]]\nop = "thermal"\npasses = 100000', LOCKS, '[[step]]\nop = "cave"\nwidth = 500\nheight = 500\nfloors = 1000'],
    ids=["gpu", "one floor", "many floors"],
)
def test_a_long_step_shows_progress_and_is_cancelled(context, site, recipe):
    viewer = Viewer(context, site + link(recipe))
    viewer.page.click("#heavy-run")
    viewer.recipe("[[step]]")
    bar_colour = (52, 86, 130)
    until(lambda: any(colour == bar_colour for _, colour in viewer.scene(whole=True).getcolors(1 << 20)))
    viewer.press("Escape")
    viewer.said("Cancelled")
