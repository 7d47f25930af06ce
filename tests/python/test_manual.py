"""The programs in the manual's page on Python run as they are written."""

import re

import pytest
from conftest import ROOT

PROGRAMS = re.findall(r"^```python\n(.*?)^```", (ROOT / "docs/python.md").read_text(), re.DOTALL | re.MULTILINE)


def test_the_page_has_programs():
    assert len(PROGRAMS) >= 2


@pytest.mark.parametrize("number", range(len(PROGRAMS)))
def test_a_program_runs_and_its_assertions_hold(number):
    assert "assert " in PROGRAMS[number]
    exec(PROGRAMS[number], {})
