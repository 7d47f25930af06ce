"""Prints `steps.pyi`."""

import textwrap
from typing import Any

from .steps import docstring, ops, python_name

HEAD = '''\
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
TYPES = {
    "integer": "SupportsIndex",
    "number": "SupportsFloat",
    "boolean": "bool",
    "path": "str | os.PathLike[str]",
    "place": "ArrayLike",
    "places": "ArrayLike",
    "curve": "ArrayLike",
    "colour": "Sequence[float] | str",
    "tables": "Sequence[Mapping[str, object]]",
}


def annotation(kind: dict[str, Any]) -> str:
    if kind["type"] == "choice":
        return f"Literal{[int(word) if word.isdigit() else word for word in kind['choices']]}"
    if kind["type"] == "list":
        return f"Sequence[{annotation(kind['each'])}] | {annotation(kind['each'])}"
    return TYPES.get(kind["type"], "str")


def method(op: dict[str, Any]) -> str:
    parameters = [f"{python_name(each['name'])}: {annotation(each)} | None = ...," for each in op["parameters"]]
    signature = textwrap.indent("\n".join(["self: _Recipe,", "/,", "*,", *parameters]), "    ")
    text = textwrap.indent('"""' + docstring(op).replace("\\", "\\\\") + '\n"""', "    ")
    return textwrap.indent(f"def {python_name(op['name'])}(\n{signature}\n) -> _Recipe:\n{text}", "    ")


if __name__ == "__main__":
    print(HEAD + "\n" + "\n\n".join(method(op) for op in ops()))
