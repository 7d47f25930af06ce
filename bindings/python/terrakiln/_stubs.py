"""Prints the package's two generated files, which give editors and type checkers what the Rust library declares.

python -m terrakiln._stubs > bindings/python/terrakiln/steps.pyi
python -m terrakiln._stubs options > options.new && mv options.new bindings/python/terrakiln/options.py

The package imports `options.py`, so that file must not be emptied while this runs.
"""

import json
import sys
import textwrap
from typing import Any

from . import _native
from .steps import docstring, ops, python_name

STEPS_HEAD = '''\
# This file is the output of `python -m terrakiln._stubs`.

import os
from collections.abc import Mapping, Sequence
from typing import Any, Literal, SupportsFloat, SupportsIndex, TypeVar

from numpy.typing import ArrayLike

_Recipe = TypeVar("_Recipe", bound=Steps)

def ops() -> list[dict[str, Any]]:
    """Every op, with its parameters, their defaults and their ranges."""

def python_name(name: str) -> str: ...
def docstring(op: dict[str, Any]) -> str: ...

class Steps:'''
# The annotation for each type of an op's parameter. Any other is a str, and so is a formula of variables.
PARAMETER_TYPES = {
    "integer": "SupportsIndex | str",
    "number": "SupportsFloat | str",
    "boolean": "bool | str",
    "path": "str | os.PathLike[str]",
    "place": "ArrayLike | Sequence[float | str]",
    "places": "ArrayLike | Sequence[Sequence[float | str]]",
    "curve": "ArrayLike",
    "colour": "Sequence[float] | str",
    "variables": "Mapping[str, object]",
    "properties": "Mapping[str, object]",
    "tables": "Sequence[Mapping[str, object]]",
}

OPTIONS_HEAD = '''\
"""The options of outputs and views. This file is the output of `python -m terrakiln._stubs options`."""

import os
from collections.abc import Mapping, Sequence
from typing import Literal, TypedDict


class Options(TypedDict, total=False):
    """The keywords of `World.save`, `World.encode` and `World.picture`. Each is a flag of the command too."""
'''
# The annotation for each type of an option, but for a choice.
OPTION_TYPES = {
    "boolean": "bool",
    "integer": "int",
    "integers": "Sequence[int]",
    "number": "float",
    "numbers": "Sequence[float]",
    "tiles": "int | Sequence[int]",
    "path": "str | os.PathLike[str]",
    "ids": "Mapping[str, int]",
}


def annotation(kind: dict[str, Any]) -> str:
    """The type of an op's parameter."""
    if kind["type"] == "choice":
        return f"Literal{[int(word) if word.isdigit() else word for word in kind['choices']]}"
    if kind["type"] == "list":
        return f"Sequence[{annotation(kind['each'])}] | {annotation(kind['each'])}"
    return PARAMETER_TYPES.get(kind["type"], "str")


def method(op: dict[str, Any]) -> str:
    """The stub of an op's method."""
    parameters = [f"{python_name(each['name'])}: {annotation(each)} | None = ...," for each in op["parameters"]]
    signature = textwrap.indent("\n".join(["self: _Recipe,", "/,", "*,", *parameters]), "    ")
    text = textwrap.indent('"""' + docstring(op).replace("\\", "\\\\") + '\n"""', "    ")
    return textwrap.indent(f"def {python_name(op['name'])}(\n{signature}\n) -> _Recipe:\n{text}", "    ")


def option_key(option: dict[str, Any]) -> str:
    """An option's key in the TypedDict, with its help."""
    hint = f"Literal{option['choices']}" if option["type"] == "choice" else OPTION_TYPES[option["type"]]
    if option["optional"]:
        hint += " | None"
    text = textwrap.fill(f'"""{option["help"]}."""', 112, break_on_hyphens=False)
    return textwrap.indent(f"{option['name']}: {hint}\n{text}", "    ")


if __name__ == "__main__":
    if sys.argv[1:] == ["options"]:
        print(OPTIONS_HEAD + "\n" + "\n\n".join(option_key(option) for option in json.loads(_native.options())))
    else:
        print(STEPS_HEAD + "\n" + "\n\n".join(method(op) for op in ops()))
