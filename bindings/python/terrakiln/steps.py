"""A method for each op, made from its declaration. `python -m terrakiln._stubs` writes their stub."""

import inspect
import json
import keyword
import textwrap
from collections.abc import Callable
from typing import Any

from . import _native

# The longest line of a docstring, which leaves room for its indent in the stub.
_DOCSTRING_WIDTH = 104


def ops() -> list[dict[str, Any]]:
    """Every op, with its parameters, their defaults and their ranges."""
    declarations: list[dict[str, Any]] = json.loads(_native.ops())
    return declarations


def python_name(name: str) -> str:
    """An op's or a parameter's name, with an underscore after it if it is one of Python's keywords."""
    return f"{name}_" if keyword.iskeyword(name) else name


def _describe(parameters: list[dict[str, Any]], indent: str) -> list[str]:
    """The lines of a docstring that describe some parameters, and any that are nested in them."""
    lines = []
    for each in parameters:
        default = "" if each["default"] is None else f"; default {each['default']!r}"
        text = f"{python_name(each['name'])}: {each['help']} ({each['allowed']}{default})"
        lines += textwrap.wrap(text, _DOCSTRING_WIDTH, initial_indent=indent, subsequent_indent=indent + "    ")
        lines += _describe(each.get("parameters", []), indent + "    ")
    return lines


def docstring(op: dict[str, Any]) -> str:
    """The docstring of an op's method."""
    return "\n".join([*textwrap.wrap(op["help"], _DOCSTRING_WIDTH), "", "Args:", *_describe(op["parameters"], "    ")])


class Steps:
    """The methods of a recipe that each add a step."""


def _method(op: dict[str, Any]) -> Callable[..., Any]:
    """The method that adds a step of this op, with the signature and the docstring that `help` shows."""

    def add(self: Any, /, **parameters: object) -> Any:
        return self.step(op["name"], **parameters)

    keyword_only = inspect.Parameter.KEYWORD_ONLY
    parameters = [inspect.Parameter(python_name(each["name"]), keyword_only, default=each["default"]) for each in op["parameters"]]
    add.__dict__["__signature__"] = inspect.Signature([inspect.Parameter("self", inspect.Parameter.POSITIONAL_ONLY), *parameters])
    add.__name__ = python_name(op["name"])
    add.__qualname__ = f"Steps.{add.__name__}"
    add.__doc__ = docstring(op)
    return add


for _op in ops():
    setattr(Steps, python_name(_op["name"]), _method(_op))
