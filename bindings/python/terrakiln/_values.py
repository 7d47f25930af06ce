"""Turning what users pass into the forms that the native half takes. Each function raises InputError if it cannot."""

import json
import keyword
import math
import os
from collections.abc import Mapping

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import InputError


def _without_underscore(name: str) -> str:
    """A name as a recipe has it. One of Python's keywords is written with an underscore after it."""
    return name[:-1] if name.endswith("_") and keyword.iskeyword(name[:-1]) else name


def _plain(name: str, value: object) -> object:
    """A value in the types that JSON has. `name` is its parameter's, for an error."""
    if isinstance(value, np.ndarray) and value.ndim == 2 and value.shape[1] != 2:
        raise InputError(f"{name} cannot be an array: give that to `run`, as in fields={{'land': array}}, and name it here")
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, os.PathLike):
        value = os.fsdecode(value)
    if isinstance(value, Mapping):
        named = {_without_underscore(str(key)): each for key, each in value.items()}
        if len(named) < len(value):
            raise InputError("a parameter is given twice, with and without its underscore")
        return {key: _plain(key, each) for key, each in named.items() if each is not None}
    if isinstance(value, list | tuple):
        return [_plain(name, each) for each in value]
    # TOML's integers end at 2**63, and seeds do not. Text that reads as a number is one.
    if (isinstance(value, int) and abs(value) >= 2**63) or (isinstance(value, float) and not math.isfinite(value)):
        return str(value)
    if isinstance(value, str | int | float):
        return value
    raise InputError(f"{name} cannot take a value of type {type(value).__name__}")


def to_json(values: Mapping[str, object]) -> str:
    """The JSON of some keyword arguments. It leaves out any that is None, which then takes its default."""
    return json.dumps(_plain("", values))


def to_text(name: str, value: object) -> str:
    """Checks that an argument is a str. `name` is the argument's, for an error."""
    if not isinstance(value, str):
        raise InputError(f"{name} must be a str, and is of type {type(value).__name__}")
    return value


def to_path(value: object) -> str:
    """A str or a Path as a str that a file system can take."""
    if not isinstance(value, str | os.PathLike) or "\0" in (path := os.fsdecode(value)):
        raise InputError(f"{value!r:.80} is not a path")
    return path


def _grid(name: str, values: ArrayLike) -> NDArray[np.generic]:
    """An array of real numbers in two dimensions. `name` is the array's, for an error."""
    if np.ma.is_masked(values):
        raise InputError(f"{name} has masked values: fill them first")
    try:
        grid = np.asarray(values)
    except ValueError as error:
        raise InputError(f"{name} is not an array: {error}") from None
    if grid.ndim != 2 or grid.dtype.kind not in "biuf":
        raise InputError(f"{name} must be real numbers in two dimensions, [y, x], and is {grid.dtype} of shape {grid.shape}")
    return grid


def to_fields(fields: Mapping[str, ArrayLike]) -> dict[str, NDArray[np.float64]]:
    """Each field as an aligned array of float64 in row order. One that is so already is not copied."""
    if not isinstance(fields, Mapping):
        raise InputError("fields must name its arrays, as in {'height': array}")
    return {to_text("a field's name", name): np.require(_grid(name, each), np.float64, ["C", "A"]) for name, each in fields.items()}


def to_cells(values: ArrayLike) -> NDArray[np.uint8]:
    """The state of each cell as a byte, in row order."""
    grid = _grid("cells", values)
    with np.errstate(invalid="ignore"):
        states = np.ascontiguousarray(grid, np.uint8)
    if states is not grid and not np.array_equal(states, grid):
        raise InputError("cells must be whole numbers from 0 to 255")
    return states
