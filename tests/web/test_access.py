"""The viewer by the keyboard alone and by touch, and what the page says about itself."""

import pytest
from conftest import HILLS, Viewer, difference, link, ops, until
from playwright.sync_api import expect

# The colours of the ring around the control that has the focus, and of the inside of a text box.
RING = (255, 196, 110)
TEXT_BOX = (17, 19, 24)
PHONES = {"upright": {"width": 360, "height": 700}, "on its side": {"width": 740, "height": 360}}
TABS = ["Menu", "Knobs", "Steps", "Parameters", "Undo", "Redo"]


def focused(viewer):
    return viewer.page.evaluate("document.activeElement.id")


def pixels_of(picture, colour):
    return sum(count for count, found in picture.getcolors(1 << 20) if found == colour)


def test_tab_works_the_controls_and_leaves_the_canvas_at_both_ends(context, site):
    viewer = Viewer(context, site + link(HILLS))
    viewer.recipe("noise")
    viewer.settle()
    viewer.press("Shift+Tab")
    until(lambda: focused(viewer) == "home")
    viewer.press("Tab")
    assert focused(viewer) == "canvas"

    assert viewer.picture().getpixel((0, 300)) == RING
    menus = (4, 4, 200, 36)
    assert pixels_of(viewer.picture().crop(menus), RING) == 0
    viewer.press("Tab")
    until(lambda: pixels_of(viewer.picture().crop(menus), RING) > 50)
    # The first control is the File menu, and its first entry is New.
    viewer.press("Enter", "ArrowDown", "Enter")
    viewer.recipe(lambda text: ops(text) == [])
    for _ in range(100):
        viewer.press("Tab")
        viewer.frames(2)
        if focused(viewer) != "canvas":
            break
    assert focused(viewer) == "share"


def test_the_page_says_what_it_is_and_has_help(context, site):
    context.add_init_script("delete Navigator.prototype.gpu")
    page = context.new_page()
    page.goto(site)
    expect(page.locator("#cover")).to_contain_text("procedural terrain")
    expect(page.locator("header")).to_contain_text("Procedural terrain")
    assert page.locator("nav").get_by_text("Help").get_attribute("href") == "help.html"
    page.get_by_text("How to use it").click()
    expect(page.locator("body")).to_contain_text("Saving and sharing")


def tap_tab(viewer, name):
    """Taps one of the tabs, which share the bottom of an upright phone or the left of one on its side."""
    box = viewer.page.locator("#canvas").bounding_box()
    along = (TABS.index(name) + 0.5) / len(TABS)
    if box["width"] < box["height"]:
        viewer.page.touchscreen.tap(along * box["width"], box["y"] + box["height"] - 20)
    else:
        viewer.page.touchscreen.tap(20, box["y"] + along * box["height"])


@pytest.mark.parametrize(
    "screen", [{"viewport": size, "has_touch": True, "is_mobile": True} for size in PHONES.values()], ids=PHONES
)
def test_a_phone_types_in_the_sheet_undoes_and_pinches_without_drawing(context, site, screen):
    viewer = Viewer(context, site + link(HILLS))
    viewer.recipe("noise")
    viewer.settle()
    # The sheet opens on the map's settings, whose first box is the seed's.
    viewer.page.touchscreen.tap(*viewer.find(lambda colour: colour == TEXT_BOX))
    until(lambda: focused(viewer) == "keys")
    # A phone's keyboard changes the text, and reports no key. The tap has selected what was there.
    viewer.page.keyboard.insert_text("49")
    viewer.press("Backspace", "Enter")
    viewer.recipe("seed = 4\n")
    until(lambda: focused(viewer) == "canvas")
    tap_tab(viewer, "Undo")
    text = viewer.recipe("seed = 3\n")

    with_sheet = viewer.picture()
    tap_tab(viewer, "Knobs")
    until(lambda: difference(viewer.picture(), with_sheet) > 20)
    viewer.press("b")
    viewer.settle()
    before = viewer.picture()
    x, y = screen["viewport"]["width"] / 2, screen["viewport"]["height"] / 2
    session = context.new_cdp_session(viewer.page)

    def touch(kind, offsets):
        points = [{"x": x + offset, "y": y, "id": finger} for finger, offset in enumerate(offsets)]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        viewer.page.evaluate("new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)))")

    touch("touchStart", [-20])
    touch("touchStart", [-20, 20])
    for gap in 30, 50, 80, 120:
        touch("touchMove", [-gap, gap])
    touch("touchEnd", [])
    viewer.settle()
    until(lambda: difference(viewer.picture(), before) > 10)
    assert viewer.recipe(lambda kept: ops(kept) == ["noise"]) == text
