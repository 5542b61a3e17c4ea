"""The manual's examples. A fence may name what its example needs: `cuda` or `window`."""

import re
import shutil
from pathlib import Path

import numpy as np
import pytest

import windrule as wr

ROOT = Path(__file__).parents[2]
TETRAHEDRON = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n"


def examples():
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/python*.md"))]:
        text = page.read_text(encoding="utf-8")
        for block in re.finditer(r"^```python ?(\w*)\n(.*?)^```", text, re.MULTILINE | re.DOTALL):
            line = text.count("\n", 0, block.start()) + 1
            yield pytest.param(block[1], block[2], id=f"{page.name}:{line}")


@pytest.mark.parametrize(("needs", "code"), list(examples()))
def test_example(needs, code, request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(ROOT / "examples/compass.svg", "map.svg")
    Path("cow.obj").write_text(TETRAHEDRON)
    for package in re.findall(r"^import (dask|pandas|polars)", code, re.MULTILINE):
        pytest.importorskip(package)
    if needs == "cuda":
        request.getfixturevalue("torch")
    if needs == "window":
        request.getfixturevalue("python")(code, DISPLAY=request.getfixturevalue("display").name)
    else:
        exec(code, {"np": np, "wr": wr})  # noqa: S102
