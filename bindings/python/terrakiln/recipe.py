"""Recipes, which describe a world and run to make it."""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, SupportsFloat, SupportsIndex

from numpy.typing import ArrayLike

from . import _native
from ._values import to_cells, to_fields, to_json, to_path, to_text
from .errors import InputError, TerrakilnWarning
from .steps import Steps
from .world import World

Climate = Literal["temperate", "alpine", "desert"]


def examples() -> list[str]:
    """The names of the built-in recipes."""
    return [name for name, _ in _native.examples()]


class Recipe(Steps):
    """All that decides a world: a size, a seed, variables and steps.

    A recipe never changes: each method gives a new one. It pickles, and `str` gives its TOML. There is a method for each
    op, so `recipe.noise(kind="ridged")` is `recipe.step("noise", kind="ridged")`.

    Args:
        size: points on a side, or (width, height); by default that of the first array or file, or else 256
        seed: where every step's randomness starts
        extent: the length of the longer side, in the unit of the heights; size then changes only the detail
        cell_size: the distance between neighbouring points, in place of an extent
        sea_level: the height up to which there is sea
        climate: how pictures colour the ground
        variables: values by name, which any number or place of a step can use in a formula, as in `height="peak * 0.9"`
    """

    _recipe: _native.Recipe

    def __init__(
        self,
        size: SupportsIndex | Sequence[SupportsIndex] | None = None,
        seed: SupportsIndex | None = None,
        *,
        extent: SupportsFloat | None = None,
        cell_size: SupportsFloat | None = None,
        sea_level: SupportsFloat | None = None,
        climate: Climate | None = None,
        variables: Mapping[str, object] | None = None,
    ) -> None:
        if isinstance(size, str | os.PathLike):
            raise InputError("the first argument is a size: open a file or an example with `Recipe.open`")
        self._recipe = _native.Recipe("", "")
        self._recipe = self.replace(
            size=size, seed=seed, extent=extent, cell_size=cell_size, sea_level=sea_level, climate=climate, variables=variables
        )._recipe

    @classmethod
    def _of(cls, native: _native.Recipe) -> Recipe:
        """Wraps a native recipe."""
        recipe = cls.__new__(cls)
        recipe._recipe = native
        return recipe

    @classmethod
    def parse(cls, text: str, folder: str | os.PathLike[str] = "") -> Recipe:
        """Reads a recipe's TOML, whose relative paths start from `folder`."""
        return cls._of(_native.Recipe(to_text("text", text), os.path.abspath(to_path(folder))))

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> Recipe:
        """Opens a recipe's file or a built-in example, or makes the recipe that loads a heightmap, a pattern or a map."""
        name = to_path(path)
        if not os.path.isfile(name) and (text := dict(_native.examples()).get(name.lower())):
            return cls.parse(text)
        if os.path.isdir(name) or not (os.path.exists(name) or os.path.splitext(name)[1]):
            raise InputError(f"`{name}` is not a file or an example ({', '.join(examples())})", "unknown_name")
        return cls._of(_native.Recipe.open(os.path.abspath(name)))

    def replace(
        self,
        *,
        size: SupportsIndex | Sequence[SupportsIndex] | None = None,
        seed: SupportsIndex | None = None,
        extent: SupportsFloat | None = None,
        cell_size: SupportsFloat | None = None,
        sea_level: SupportsFloat | None = None,
        climate: Climate | None = None,
        variables: Mapping[str, object] | None = None,
    ) -> Recipe:
        """A recipe with these steps and another seed, size, scale, sea level or climate, or with variables set or added."""
        values = {"size": size, "seed": seed, "extent": extent, "cell_size": cell_size, "sea_level": sea_level, "climate": climate}
        return self._of(self._recipe.with_values(to_json({**values, "variables": variables})))

    def with_variables(self, /, **values: object) -> Recipe:
        """The recipe with other values for variables that it has. A str is a formula, or one of a variable's choices."""
        return self._of(self._recipe.with_variables(to_json(values)))

    @property
    def variables(self) -> dict[str, Any]:
        """The value of each variable, with any formula worked out."""
        values: dict[str, Any] = json.loads(self._recipe.variables())
        return values

    def step(self, op: str, /, **parameters: object) -> Recipe:
        """The recipe with one more step. `from` and `with` may be written `from_` and `with_`."""
        return self._of(self._recipe.with_step(to_text("op", op), to_json(parameters)))

    def set(self, number: int, /, **parameters: object) -> Recipe:
        """The recipe with some parameters of one step changed. Steps count from 1, and None gives the default."""
        # `to_json` leaves out None, and the native half takes an empty text to mean the default.
        unset = {name: "" for name, value in parameters.items() if value is None}
        return self._of(self._recipe.with_step_values(number, to_json(parameters | unset)))

    @property
    def seed(self) -> int:
        """Where every step's randomness starts."""
        return self._recipe.seed

    @property
    def ops(self) -> list[str]:
        """The op of each step."""
        return self._recipe.ops

    def to_dict(self) -> dict[str, Any]:
        """The recipe's keys, and under `step` the parameters that each step was given."""
        values: dict[str, Any] = json.loads(self._recipe.canonical())
        return values

    def run(
        self,
        backend: Literal["auto", "gpu", "cpu"] = "auto",
        *,
        fields: Mapping[str, ArrayLike] | None = None,
        cells: ArrayLike | None = None,
    ) -> World:
        """Runs every step. Other threads go on meanwhile, and Ctrl+C stops it.

        Args:
            backend: where the kernels run, which changes no byte; auto takes a hardware GPU, or else the CPU
            fields: arrays [y, x] to start from, by name, of which `height` is one
            cells: an array [y, x] of states to start from
        """
        field_arrays = {} if fields is None else to_fields(fields)
        cell_array = None if cells is None else to_cells(cells)
        world, warnings_json = self._recipe.run(to_text("backend", backend), field_arrays, cell_array)
        for each in json.loads(warnings_json):
            warnings.warn(TerrakilnWarning(each["message"], each["kind"], each["step"], each["parameter"]), stacklevel=2)
        return World(world, self._recipe)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the recipe as TOML, with its paths made relative to the new file."""
        name = to_path(path)
        if not name.lower().endswith(".toml"):
            raise InputError(f"cannot write {name}: a recipe is saved as .toml, and what it makes by `run().save(…)`", "output")
        self._recipe.save(name)

    def __str__(self) -> str:
        return self._recipe.text("")

    def __repr__(self) -> str:
        return f"Recipe.parse({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Recipe) and self._recipe.canonical() == other._recipe.canonical()

    def __hash__(self) -> int:
        return hash(self._recipe.canonical())

    def __reduce__(self) -> tuple[Callable[[str, str], Recipe], tuple[str, str]]:
        # Another process may be in another folder.
        root = os.path.abspath(os.sep)
        return self.parse, (self._recipe.text(root), root)
