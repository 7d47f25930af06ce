"""What a world gives: its arrays, its files, its pictures and its warnings."""

import io
import json
import os
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from terrakiln import InputError, Recipe, TerrakilnWarning

BACKENDS = pytest.mark.parametrize("backend", ["cpu", "gpu"])


def test_a_field_is_exact_and_in_rows_from_the_north():
    world = Recipe((5, 3)).gradient(from_=[0, 0], to=[1, 0], high=4).gradient(from_=[0, 0], to=[0, 1], high=20, mode="add").run()
    assert world.field("height").dtype == np.float64
    assert world.field("height").tolist() == [[x + 10 * y for x in range(5)] for y in range(3)]
    assert (world.size, world.fields, world.dungeon, world.level, world.floors) == ((5, 3), ["height"], None, None, [])


@BACKENDS
def test_arrays_go_in_however_they_lie(backend):
    heights = np.random.default_rng(1).integers(-(2**31), 2**31, (7, 37)) / 65536
    wide = np.repeat(heights, 2, axis=1)
    for given in heights, np.asfortranarray(heights), wide[:, ::2], heights.astype(">f8"), heights.tolist():
        assert np.array_equal(Recipe().run(backend, fields={"height": given}).field(), heights)
    land = heights > 0
    world = Recipe().combine(value=5, mode="replace", mask="land").run(backend, fields={"height": heights, "land": land})
    assert np.array_equal(world.field(), np.where(land, 5, heights))
    assert world.fields == ["height", "land"]


def test_a_run_goes_on_from_an_earlier_ones_array():
    start = Recipe(33, 3).noise()
    assert np.array_equal(Recipe(seed=3).erode().run(fields={"height": start.run().field()}).field(), start.erode().run().field())


@BACKENDS
def test_life_on_given_cells_equals_numpys(backend):
    cells = np.random.default_rng(2).integers(0, 2, (21, 70), np.uint8)
    world = Recipe().life(steps=5, edges="wrap").run(backend, cells=cells)
    for _ in range(5):
        block = sum(np.roll(cells, (y, x), (0, 1)) for x in (-1, 0, 1) for y in (-1, 0, 1))
        cells = ((block == 3) | ((block == 4) & (cells == 1))).astype(np.uint8)
    assert world.cells.dtype == np.uint8
    assert np.array_equal(world.cells, cells)


@BACKENDS
def test_cells_keep_their_states(backend):
    states = np.random.default_rng(3).integers(0, 256, (40, 45))
    assert np.array_equal(Recipe().run(backend, cells=states).cells, states)
    wire = np.zeros((3, 6), int)
    wire[1] = [2, 1, 3, 3, 3, 3]
    assert Recipe().life(rule="WireWorld", steps=2, edges="dead").run(backend, cells=wire).cells[1].tolist() == [3, 3, 2, 1, 3, 3]


@pytest.mark.parametrize(
    ("given", "named"),
    [
        ({"fields": {"height": [[0, 1, 2], [3, 4, np.nan]]}}, "height: the value at x = 2, y = 1 is NaN"),
        ({"fields": {"height": np.full((2, 2), 40000)}}, "40000"),
        ({"fields": {"height": np.zeros(4)}}, "two dimensions"),
        ({"fields": {"height": np.zeros((2, 2), complex)}}, "real"),
        ({"fields": {"height": np.zeros((0, 2))}}, "from 2"),
        ({"fields": {"height": [[1, 2], [3]]}}, "not an array"),
        ({"fields": {"height": np.ma.masked_equal([[1, 2], [3, 4]], 1)}}, "masked"),
        ({"fields": {"height": np.zeros((2, 3)), "wet": np.zeros((3, 2))}}, "does not fit"),
        ({"fields": {"Wet land": np.zeros((2, 2))}}, "cannot name"),
        ({"fields": {"height": np.zeros((2, 2)), "Height": np.ones((2, 2))}}, "lower case"),
        ({"cells": [[0, 256], [0, 0]]}, "0 to 255"),
        ({"cells": [[0, 0.5], [0, 0]]}, "whole"),
    ],
)
def test_an_array_that_cannot_be_taken_as_it_is_is_refused(given, named):
    with pytest.raises(InputError, match=named):
        Recipe().run(**given)


def test_maps_are_their_json(command):
    command("--step=dungeon floors=2", "--step=level", "-o", "dungeon={floor}.json", "-o", "level=level.json")
    world = Recipe().dungeon(floors=2).level().run()
    assert [*world.floors, world.level] == [json.loads(Path(f"{name}.json").read_text()) for name in (1, 2, "level")]
    assert world.dungeon == world.floors[0]


@pytest.mark.parametrize(
    ("recipe", "target", "options", "flags"),
    [
        (Recipe(33).noise(), "alps.glb", {"mesh": 9}, ["--mesh=9"]),
        (Recipe(33).noise(), "a.r16", {"tiles": 2, "range": (-50, 500)}, ["--tiles=2", "--range=-50,500"]),
        (Recipe(33).noise(), "unity=alps", {}, []),
        (Recipe(33).noise(field="wet"), "field:wet=wet.tif", {}, []),
        (Recipe(33).noise(), "view=a.png", {"resolution": (64, 48), "yaw": 80}, ["--resolution=64x48", "--yaw=80"]),
        (Recipe(33).cells().life(steps=3), "a.rle", {}, []),
        (Recipe(16).cells().life(steps=3), "a.gif", {"resolution": (32, 32)}, ["--resolution=32x32"]),
        (Recipe().dungeon(floors=2), "floors.ldtk", {"tile_size": 8}, ["--tile-size=8"]),
        (Recipe().dungeon(floors=2), "floor-{floor}.tmx", {"tile_ids": {"wall": 3, "floor": 1}}, ["--tile-ids=wall=3,floor=1"]),
    ],
)
def test_files_are_the_commands(command, folder, recipe, target, options, flags):
    def written(place, write):
        (folder / place).mkdir()
        os.chdir(folder / place)
        write()
        return {path.as_posix(): path.read_bytes() for path in Path().rglob("*") if path.is_file()}

    recipe.save("a.toml")
    world = recipe.run()
    expected = written("command", lambda: command("../a.toml", "-o", target, *flags))
    assert expected
    assert written("python", lambda: world.save(target, **options)) == expected
    encoded = {}
    assert written("memory", lambda: encoded.update(world.encode(target, **options))) == {}
    # The hidden record of floors is for later runs, so it is only on the disk.
    assert encoded == {name: data for name, data in expected.items() if not name.endswith(".terrakiln")}


def test_a_warning_has_its_kind_and_place_even_after_pickling():
    with pytest.warns(TerrakilnWarning) as caught:
        Recipe(9).noise().noise(octaves=1, gain=0.9).run().save("a.png", range=(0, 0.001))
    warnings = [pickle.loads(pickle.dumps(each.message)) for each in caught]
    assert [(each.kind, each.step, each.parameter) for each in warnings] == [("ignored", 2, "gain"), ("output", None, None)]


def test_warnings_are_pythons():
    with pytest.warns(UserWarning, match="saturated"):
        Recipe(4).combine(value=30000).combine(value=30000).run()
    with pytest.warns(UserWarning, match="`heigth` was given, and no step reads it"):
        Recipe().smooth().run(fields={"heigth": np.ones((4, 4))})
    with pytest.raises(InputError, match="states that B3/S23 lacks"):
        Recipe().run(cells=[[0, 2], [1, 3]]).save("a.rle")
    Recipe().life(rule="WireWorld", steps=0).run(cells=[[0, 2], [1, 3]]).save(Path("seed=7.rle"))
    assert Recipe.open("seed=7.rle").run().cells.tolist() == [[0, 2], [1, 3]]
    with pytest.warns(UserWarning, match="range"):
        Recipe(9).noise().run().save("a.png", range=(0, 0.001))


def test_a_notebook_gets_a_picture():
    picture = Image.open(io.BytesIO(Recipe(33).noise().run()._repr_png_()))
    assert picture.size == (960, 540)
    assert len(picture.getcolors(1 << 20)) > 1000


def test_with_no_adapter_it_runs_and_draws_on_the_cpu():
    script = """
import pytest, terrakiln
for recipe in terrakiln.Recipe(9).noise(), terrakiln.Recipe(9).cells(), terrakiln.Recipe().dungeon(floors=2):
    assert recipe.run()._repr_png_().startswith(b"\\x89PNG")
with pytest.raises(terrakiln.MachineError, match="no graphics adapter"):
    recipe.run("gpu")
"""
    subprocess.run([sys.executable, "-c", script], check=True, env=os.environ | {"WGPU_BACKEND": "noop"})
