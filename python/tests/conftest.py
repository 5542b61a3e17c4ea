import os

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
