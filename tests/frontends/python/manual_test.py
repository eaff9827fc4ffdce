"""The manual's Python samples, and the program that must always print the same."""

import importlib.util
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

SOURCE = Path(__file__).resolve().parents[3]
PAGES = [
    page
    for page in [SOURCE / "README.md", *sorted(SOURCE.glob("docs/*.md"))]
    if "```python" in page.read_text()
]


def output_of(script):
    done = subprocess.run(
        [sys.executable, script],
        capture_output=True,
        text=True,
        env={**os.environ, "MPLBACKEND": "agg"},
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_the_first_program_prints_what_it_always_has():
    assert (
        output_of(SOURCE / "conformance/first.py")
        == (SOURCE / "conformance/first.py.expected").read_text()
    )


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_a_page_is_one_script_that_prints_its_text_blocks(page):
    """A page stops at its first block that imports a package which only the matrix installs."""
    script = expected = ""
    for code, printed in re.findall(
        r"```python\n(.*?)```\n(?:\n?```text\n(.*?)```)?", page.read_text(), re.S
    ):
        optional = re.findall(r"^(?:import|from) (SALib|polars|gymnasium|distributed)", code, re.M)
        if not all(importlib.util.find_spec(name) for name in optional):
            break
        script, expected = script + code + "\n", expected + printed
    Path("sample.py").write_text(script)
    assert script and output_of("sample.py") == expected
