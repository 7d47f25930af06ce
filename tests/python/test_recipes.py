"""Building, saving and pickling recipes, the errors that bad input raises, and the generated types."""

import inspect
import json
import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import terrakiln
from conftest import ROOT, layers
from terrakiln import InputError, Recipe

RECORDED = json.loads((ROOT / "assets/digests.json").read_text())


@pytest.mark.parametrize("backend", ["cpu", "gpu"])
def test_the_summary_is_what_the_command_prints(command, backend):
    summary = Recipe(size=(65, 40), seed=7).step("noise", kind="ridged").step("erode").lakes().run(backend).summary
    printed = command("--size=65x40", "--seed=7", "--step=noise kind=ridged", "--step=erode", "--step=lakes")
    assert layers(summary) == layers(printed)
    assert list(summary) == list(printed)
    assert (summary["backend"], [step["op"] for step in summary["steps"]]) == (backend, ["noise", "erode", "lakes"])


@pytest.mark.parametrize(("name", "layer"), [("peaks", "height"), ("life", "cells"), ("crypt", "dungeon"), ("scrap-job", "level")])
def test_examples_give_their_recorded_bytes(name, layer):
    assert name in terrakiln.examples()
    assert Recipe.open(name).run().summary[layer]["digest"] == RECORDED[name][layer]


def test_values_may_be_pythons_or_numpys(command):
    recipe = (
        Recipe(np.int64(40), 2**64 - 1, extent=np.float32(390))
        .gradient(from_=np.array([0.25, 0]), to=(1, 0.5), field="ramp", high=None)
        .noise(octaves=np.uint8(3), tile=np.True_)
        .combine(**{"with": "ramp"})
        .brush(strokes=[{"tool": "raise", "points": np.array([[0.1, 0.2], [0.5, 0.9]]), "radius": 90}])
    )
    steps = [
        "gradient from=[0.25,0] to=[1,0.5] field=ramp",
        "noise octaves=3 tile=true",
        "combine with=ramp",
        "brush strokes=[{tool='raise',points=[[0.1,0.2],[0.5,0.9]],radius=90}]",
    ]
    printed = command("--size=40", f"--seed={2**64 - 1}", "--extent=390", *(f"--step={step}" for step in steps))
    assert layers(recipe.run().summary) == layers(printed)


def test_a_recipe_never_changes():
    base = Recipe(16).noise(octaves=3)
    text = str(base)
    assert (base.smooth().ops, base.replace(seed=5).seed) == (["noise", "smooth"], 5)
    assert base.set(1, octaves=None, kind="ridged") == Recipe(16).noise(kind="ridged")
    assert str(base) == text
    assert base.to_dict()["step"] == [{"op": "noise", "octaves": 3, "variant": 0}]
    assert base != base.replace(seed=1)
    assert len({base, pickle.loads(pickle.dumps(base))}) == 1


def test_with_an_extent_a_size_keeps_the_shape():
    world = Recipe((41, 21), extent=400).noise().replace(size=81).run()
    assert (world.size, world.cell_size) == ((81, 41), 5)


@pytest.mark.parametrize("name", ['a "b" \\ c', "two\nlines", "é 北 🙂", "1e3", "true", "[x]"])
def test_text_stays_text(name):
    recipe = Recipe().dungeon(things=[{"name": name, "count": 1}])
    for same in recipe, Recipe().dungeon().set(1, things=[{"name": name, "count": 1}]), pickle.loads(pickle.dumps(recipe)):
        assert same.run().dungeon["things"][0]["name"] == name


@pytest.mark.parametrize(
    ("work", "named"),
    [
        (lambda: Recipe(1), "from 2 to"),
        (lambda: Recipe(seed=-1), "seed"),
        (lambda: Recipe(seed=2**64), "seed"),
        (lambda: Recipe(extent=1, cell_size=1), "not both"),
        (lambda: Recipe().step("nois"), "`noise`"),
        (lambda: Recipe().noise(octave=3), "`octaves`"),
        (lambda: Recipe().noise(height=float("nan")), "height"),
        (lambda: Recipe().noise(height=object()), "height"),
        (lambda: Recipe().noise(op="erode"), "op"),
        (lambda: Recipe().gradient(to=[None, 1]), "to"),
        (lambda: Recipe().gradient(from_=[0, 0], **{"from": [1, 1]}), "twice"),
        (lambda: Recipe().noise().set(2, octaves=1), "no such step"),
        (lambda: Recipe().smooth(mask="lnd").run(), "lnd"),
        (lambda: Recipe().run("cuda"), "cuda"),
        (lambda: Recipe().run(None), "backend"),
        (lambda: Recipe().run(fields=np.ones((3, 3))), "name its arrays"),
        (lambda: Recipe().noise(mask=np.ones((3, 3))), "fields="),
        (lambda: Recipe("valley"), "Recipe.open"),
        (lambda: Recipe.open("."), "not a file"),
        (lambda: Recipe().noise().save("alps.glb"), ".toml"),
        (lambda: Recipe.parse("size = "), "line 1"),
        (lambda: Recipe.open("valey"), "valley"),
        (lambda: Recipe.open("absent.toml"), "absent.toml"),
        (lambda: Recipe(8).noise().run().field("heigth"), "`height`"),
        (lambda: Recipe(8).noise().run().save("a.bmp"), "tif"),
        (lambda: Recipe(8).noise().run().save("a.png", rnge=[0, 1]), "range"),
        (lambda: Recipe(8).noise().run().save("a.png", range=[1, 0]), "lower first"),
        (lambda: Recipe(8).noise().run().save("a.png", tiles=-1), "tiles"),
        (lambda: Recipe(8).noise().run().picture(zoom=0), "zoom"),
        (lambda: Recipe().dungeon(floors=2).run().save("a.json"), "{floor}"),
        (lambda: Recipe().dungeon().run().save("a.tmx", tile_ids={"door": 1}), "tile_ids"),
        (lambda: Recipe(8).run(fields={"height": np.ones((8, 8))}).save("a.toml"), "given fields"),
    ],
)
def test_bad_input_is_a_value_error_that_names_no_flag(work, named, folder):
    with pytest.raises(InputError) as caught:
        work()
    assert isinstance(caught.value, ValueError)
    assert named in str(caught.value)
    assert "--" not in str(caught.value)
    assert list(folder.iterdir()) == []


@pytest.mark.parametrize(
    ("work", "cause", "step", "parameter"),
    [
        (lambda: Recipe.parse("[[step]]\nop = 'noise'\n[[step]]\nop = 'smooth'\npasses = -1"), "bad_value", 2, "passes"),
        (lambda: Recipe().run("cuda"), "unknown_name", None, None),
        (lambda: Recipe(8).noise().run().save("a.bmp"), "output", None, None),
        (lambda: Recipe(8).noise().run().save("a.png", tiles=-1), "bad_value", None, "tiles"),
        (lambda: Recipe("valley"), "bad_value", None, None),
    ],
)
def test_an_error_has_its_cause_and_place_even_after_pickling(work, cause, step, parameter):
    with pytest.raises(InputError) as caught:
        work()
    for error in caught.value, pickle.loads(pickle.dumps(caught.value)):
        assert type(error) is InputError
        assert (error.cause, error.step, error.parameter) == (cause, step, parameter)
        assert error.args == (str(caught.value),)


def test_a_pickle_finds_its_files_from_another_folder(folder):
    Path("maps").mkdir()
    shutil.copy(ROOT / "assets/check/grey16.png", "maps/a.png")
    Path("maps/a.toml").write_bytes("\ufeffsize = 24 # small\r\n[[step]]\r\nop = 'import'\r\nfile = 'a.png'\r\n".encode())
    recipe = Recipe.open(Path("maps/a.toml")).stamp(file=Path("maps/a.png")).noise()
    expected = recipe.run().field()
    recipe.save("copy.toml")
    pickled = pickle.dumps(recipe)
    os.chdir("maps")
    for same in pickle.loads(pickled), Recipe.open("../copy.toml"):
        assert "# small" in str(same)
        assert np.array_equal(same.run().field(), expected)


def test_a_list_of_files_is_one_ground(folder):
    for name, west, row in ("west.asc", 0, "1 2"), ("east.asc", 20, "3 4"):
        Path(name).write_text(f"ncols 2\nnrows 2\nxllcorner {west}\nyllcorner 0\ncellsize 10\n{row}\n{row}\n")
    recipe = Recipe().import_(file=[Path("east.asc"), "west.asc"])
    assert recipe.run("cpu").field().tolist() == [[1, 2, 3, 4], [1, 2, 3, 4]]


def test_every_op_has_a_method_with_its_help():
    listed = json.loads(subprocess.check_output([os.environ["TERRAKILN"], "ops", "--json"]))["ops"]
    assert terrakiln.ops() == listed
    for op in listed:
        method = getattr(Recipe(), {"import": "import_"}.get(op["name"], op["name"]))
        assert [name.removesuffix("_") for name in inspect.signature(method).parameters] == [each["name"] for each in op["parameters"]]
        assert all(each["help"] in " ".join(method.__doc__.split()) for each in [op, *op["parameters"]])


@pytest.mark.parametrize(("arguments", "name"), [([], "steps.pyi"), (["options"], "options.py")])
def test_the_generated_files_are_current(arguments, name):
    generated = subprocess.check_output([sys.executable, "-m", "terrakiln._stubs", *arguments], text=True)
    remedy = " ".join(["python -m terrakiln._stubs", *arguments, ">", name])
    assert generated == (ROOT / "bindings/python/terrakiln" / name).read_text(), remedy


def test_a_type_checker_knows_each_ops_parameters():
    lines = [
        "import terrakiln",
        "print(terrakiln.Recipe(513).noise(kind='ridged').gradient(from_=(0, 1)).run().field('height').mean())",
        "terrakiln.Recipe().noise(kind='ridge')",
        "terrakiln.Recipe().smooth(pases=2)",
        "terrakiln.Recipe().run().cels",
        "terrakiln.Recipe().run().save('a.png', tile=2)",
    ]
    Path("use.py").write_text("\n".join(lines))
    report = subprocess.run([sys.executable, "-m", "mypy", "--strict", "use.py"], capture_output=True, text=True).stdout
    assert [line.split(":")[1] for line in report.splitlines() if ": error:" in line] == ["3", "4", "5", "6"], report


def test_properties_and_contents_are_plain_mappings_and_survive_saving(tmp_path):
    properties = {"hp": 50, "speed": 2.0, "say": "2 * 3", "tags": ["a", True], "armour": {"formula": "2 * 3"}}
    entity = {"rule": "SCRAP", "at": (100, 120), "properties": properties, "contents": [{"item": "gold", "count": 3}]}
    Recipe().level(asteroids=[], entities=[entity]).save(tmp_path / "a.toml")
    Recipe.open(tmp_path / "a.toml").run("cpu").save(tmp_path / "a.json")
    made = json.loads((tmp_path / "a.json").read_text())["entities"][0]
    assert made["position"] == [100, 120]
    assert made["properties"] == {**properties, "armour": 6}
    assert made["contents"] == [{"item": "gold", "count": 3}]
