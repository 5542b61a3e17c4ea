import os
import shutil
import subprocess
import sys
import textwrap
import types

import pytest


def skip_unless_required(what, reason):
    """Announces a skip, or fails if WINDRULE_REQUIRE names `what`."""
    if what in os.environ.get("WINDRULE_REQUIRE", "").split(","):
        pytest.fail(f"{what} is required, but {reason}")
    pytest.skip(f"{what}: {reason}")


@pytest.fixture(scope="session")
def missing():
    return skip_unless_required


@pytest.fixture(scope="session")
def torch():
    """PyTorch, on a machine with a CUDA device."""
    module = pytest.importorskip("torch", reason="cuda: PyTorch is not installed")
    if not module.cuda.is_available():
        skip_unless_required("cuda", "PyTorch finds no CUDA device")
    return module


@pytest.fixture(scope="session")
def python():
    """Runs code in a new interpreter, which must succeed, and returns what it printed."""

    def run(code, **variables):
        inherited = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
        command = [sys.executable, "-c", "import numpy as np, windrule as wr\n" + textwrap.dedent(code)]
        done = subprocess.run(
            command, env=inherited | variables, capture_output=True, text=True, timeout=120, check=False
        )
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    return run


@pytest.fixture(scope="session")
def display(tmp_path_factory):
    """A private X server: its `name`, and the file that has its `screen`."""
    if shutil.which("Xvfb") is None:
        skip_unless_required("window", "Xvfb is not installed")
    folder = tmp_path_factory.mktemp("display")
    command = [
        "Xvfb",
        *["-displayfd", "1", "-screen", "0", "800x600x24", "-nolisten", "tcp", "-noreset", "-nocursor", "-fbdir"],
        folder,
    ]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        yield types.SimpleNamespace(name=f":{server.stdout.readline().strip()}", screen=folder / "Xvfb_screen0")
        server.terminate()
