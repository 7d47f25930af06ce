"""Variables, formulas, parts and sites."""

import pickle

import numpy as np
import pytest
from conftest import layers
from terrakiln import InputError, Recipe

VARIABLES = {"peak": {"value": 40, "min": 10, "max": 90}, "half": "peak / 2", "town": np.array([0.25, 0.5]), "rise_": 1}


def test_formulas_follow_their_variables():
    recipe = Recipe(9, extent=80, variables=VARIABLES).formula(value="half * u + rise_", label="A ramp")
    assert recipe.variables == {"peak": 40, "half": 20, "town": [0.25, 0.5], "rise_": 1}
    moved = pickle.loads(pickle.dumps(recipe.with_variables(peak=80, town=(0.5, 1))))
    assert moved.to_dict()["variables"]["peak"] == {"value": 80, "min": 10, "max": 90}
    assert (moved.run().field() == np.linspace(1, 41, 9)).all()
    assert [recipe.run().sites, moved.run().sites] == [{"town": (20, 40, 6)}, {"town": (40, 80, 21)}]


def test_a_part_gives_what_the_command_does(command):
    recipe = Recipe(33, variables={"peak": 20}).use(name="hills", with_={"rise": "peak / 2"}, mask="u < 0.5")
    printed = command("--size=33", "--var=peak=20", "--step=use name=hills with.rise=peak/2 mask=u<0.5")
    assert layers(recipe.run().summary) == layers(printed)
    assert recipe.run().field()[:, :16].any() and not recipe.run().field()[:, 16:].any()


def test_a_variable_fills_a_files_name():
    assert list(Recipe(5, variables={"level": 3}).noise().run().encode("a-{level}.png")) == ["a-3.png"]


def test_an_error_has_its_column():
    recipe = Recipe(variables=VARIABLES)
    with pytest.raises(InputError, match="did you mean `peak`") as raised:
        recipe.noise(height="2 * peek")
    assert (raised.value.cause, raised.value.parameter, raised.value.column) == ("unknown_name", "height", 5)
    with pytest.raises(InputError, match="did you mean `peak`"):
        recipe.with_variables(peek=20)
    with pytest.raises(InputError, match="from 10 to 90"):
        recipe.with_variables(peak=5)
