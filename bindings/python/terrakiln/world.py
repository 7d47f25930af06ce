"""Worlds, which are what a recipe makes: reading their arrays, and writing them as files."""

from __future__ import annotations

import json
import os
import sys
import warnings
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NoReturn

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._values import to_json, to_path, to_text
from .errors import MachineError, TerrakilnWarning
from .options import Options

if TYPE_CHECKING:
    from typing_extensions import Unpack

# The default size of `World.picture`, in pixels, which fits a notebook's column.
NOTEBOOK_RESOLUTION = (960, 540)


@dataclass(frozen=True, repr=False)
class Picture:
    """A PNG, which a notebook shows."""

    png: bytes

    def _repr_png_(self) -> bytes:
        return self.png


class World:
    """The fields, cells, dungeon and level that `Recipe.run` made. A notebook shows it as a picture."""

    def __init__(self, world: _native.World, recipe: _native.Recipe) -> None:
        self._world = world
        self._recipe = recipe

    @cached_property
    def _facts(self) -> Any:
        return json.loads(self._world.facts())

    @property
    def size(self) -> tuple[int, int]:
        """The grid's width and height. An array's shape is the other way round."""
        width, height = self._facts["size"]
        return width, height

    @property
    def cell_size(self) -> float:
        """The distance between neighbouring points, in the unit of the heights."""
        return float(self._facts["cell_size"])

    @property
    def fields(self) -> list[str]:
        """The names that `field` takes."""
        return ["height", *self._facts["fields"]]

    def field(self, name: str = "height") -> NDArray[np.float64]:
        """A copy of a field as [y, x], from the north-west. Its values are exact."""
        return self._world.field(to_text("name", name))

    @property
    def sites(self) -> dict[str, tuple[float, float, float]]:
        """Where each variable that is a place lies: its lengths east and south, and the ground's height there."""
        return {name: (x, y, z) for name, (x, y, z) in self._world.sites()}

    @property
    def cells(self) -> NDArray[np.uint8]:
        """A copy of the state of each cell on the grid, as [y, x]."""
        return self._world.cells()

    @cached_property
    def dungeon(self) -> dict[str, Any] | None:
        """The JSON of the dungeon or the cave, if there is one. Of several floors it is the first."""
        return next(map(json.loads, self._world.floors(1)), None)

    @cached_property
    def floors(self) -> list[dict[str, Any]]:
        """The JSON of every floor, from the top."""
        return [json.loads(floor) for floor in self._world.floors(sys.maxsize)]

    @cached_property
    def level(self) -> dict[str, Any] | None:
        """The JSON of the asteroid level, if there is one."""
        level: dict[str, Any] | None = json.loads(self._world.level() or "null")
        return level

    @cached_property
    def summary(self) -> dict[str, Any]:
        """The digest and the chief figures of each layer and field, and the time of each step."""
        summary: dict[str, Any] = json.loads(self._world.summary())
        return summary

    def _write(self, target: str | os.PathLike[str], options: Options, in_memory: bool) -> dict[str, bytes]:
        """Writes an output and gives its warnings. Returns its files if they are wanted `in_memory`."""
        # Only a str can name the content too. A Path starts with `./`, so that `seed=7.rle` is read as a file.
        name = to_path(target) if isinstance(target, str) else os.path.join(os.curdir, to_path(target))
        notes, files = self._world.save(name, to_json(options), in_memory)
        for note in map(str.strip, notes):
            if note.startswith(("warning: ", "note: ")):
                warnings.warn(TerrakilnWarning(note.partition(": ")[2], "output"), stacklevel=3)
        return {path.as_posix(): content for path, content in files.items()}

    def save(self, target: str | os.PathLike[str], **options: Unpack[Options]) -> None:
        """Writes a file, or a folder, whole or not at all.

        Args:
            target: a file, as in `alps.glb` or `floor-{floor}.tmx`, or its content too, as in `unreal=alps`,
                `normal=normals.png`, `field:road=road.png` or `view=alps.png`
            options: the command's options for outputs and views, which `terrakiln.options.Options` describes
        """
        self._write(target, options, in_memory=False)

    def encode(self, target: str | os.PathLike[str], **options: Unpack[Options]) -> dict[str, bytes]:
        """The files that `save` would write, by their paths. It touches no disk."""
        return self._write(target, options, in_memory=True)

    def picture(self, **options: Unpack[Options]) -> Picture:
        """Draws the world as the viewer would, which needs an adapter. It takes the options of `save`."""
        files = self._write("view=view.png", {"resolution": NOTEBOOK_RESOLUTION, **options}, in_memory=True)
        return Picture(files["view.png"])

    def _repr_png_(self) -> bytes:
        """The picture that a notebook shows: the view, or a flat map if there is no adapter."""
        content, floor = self._world.flat_picture()
        try:
            return self.picture(flat=content == "cells").png
        except MachineError:
            return self.encode(f"{content}=map.png", floor=floor)["map.png"]

    def __repr__(self) -> str:
        return f"<terrakiln.World {self.size[0]}x{self.size[1]}, seed {self._recipe.seed}: {', '.join(self._recipe.ops)}>"

    def __reduce__(self) -> NoReturn:
        raise TypeError("a World does not pickle: send its recipe, which gives the same bytes anywhere, or its arrays")
