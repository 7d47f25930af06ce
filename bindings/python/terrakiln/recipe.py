"""Recipes."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Mapping, Sequence
from typing import Literal

from numpy.typing import ArrayLike

from . import _native
from ._values import to_cells, to_field, to_json
from .errors import InputError
from .steps import Steps
from .world import World

Climate = Literal["temperate", "alpine", "desert"]


def examples() -> list[str]:
    """The names of the built-in recipes."""
    return [name for name, _ in _native.examples()]


class Recipe(Steps):
    """All that decides a world: a size, a seed and steps.

    A recipe never changes: each method gives a new one. It pickles, and `str` gives its TOML. There is a method for each
    op, so `recipe.noise(kind="ridged")` is `recipe.step("noise", kind="ridged")`.

    Args:
        size: points on a side, or (width, height); by default that of the first array or file, or else 256
        seed: where every step's randomness starts
        extent: the length of the longer side, in the unit of the heights; size then changes only the detail
        cell_size: the distance between neighbouring points, in place of an extent
        sea_level: the height up to which there is sea
        climate: how pictures colour the ground
    """

    _recipe: _native.Recipe

    def __init__(
        self,
        size: int | Sequence[int] | None = None,
        seed: int | None = None,
        *,
        extent: float | None = None,
        cell_size: float | None = None,
        sea_level: float | None = None,
        climate: Climate | None = None,
    ) -> None:
        self._recipe = _native.Recipe("", "")
        self._recipe = self.replace(
            size=size, seed=seed, extent=extent, cell_size=cell_size, sea_level=sea_level, climate=climate
        )._recipe

    @classmethod
    def _of(cls, native: _native.Recipe) -> Recipe:
        recipe = cls.__new__(cls)
        recipe._recipe = native
        return recipe

    @classmethod
    def parse(cls, text: str, folder: str | os.PathLike[str] = "") -> Recipe:
        """Reads a recipe's TOML, whose relative paths start from `folder`."""
        return cls._of(_native.Recipe(text, os.path.abspath(folder)))

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> Recipe:
        """Opens a recipe's file or a built-in example, or makes the recipe that loads a heightmap, a pattern or a map."""
        name = os.fspath(path)
        if not os.path.isfile(name) and (text := dict(_native.examples()).get(name.lower())):
            return cls.parse(text)
        if not os.path.exists(name) and not os.path.splitext(name)[1]:
            raise InputError(f"`{name}` is not a file or an example ({', '.join(examples())})")
        return cls._of(_native.Recipe.open(os.path.abspath(name)))

    def replace(
        self,
        *,
        size: int | Sequence[int] | None = None,
        seed: int | None = None,
        extent: float | None = None,
        cell_size: float | None = None,
        sea_level: float | None = None,
        climate: Climate | None = None,
    ) -> Recipe:
        """The same steps with another seed, size, scale, sea level or climate."""
        values = {"size": size, "seed": seed, "extent": extent, "cell_size": cell_size, "sea_level": sea_level, "climate": climate}
        return self._of(self._recipe.with_values(to_json(values)))

    def step(self, op: str, /, **parameters: object) -> Recipe:
        """The recipe with one more step. `from` and `with` may be written `from_` and `with_`."""
        return self._of(self._recipe.with_step(op, to_json(parameters)))

    def set(self, number: int, /, **parameters: object) -> Recipe:
        """The recipe with some parameters of one step changed. Steps count from 1, and None gives the default."""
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
        given = {name: to_field(name, values) for name, values in fields.items()} if fields else {}
        world, cautions = self._recipe.run(backend, given, None if cells is None else to_cells(cells))
        for caution in cautions:
            warnings.warn(caution, stacklevel=2)
        return World(world, self._recipe)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes it as TOML, with its paths made relative to the new file."""
        self._recipe.save(path)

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
