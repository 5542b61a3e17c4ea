"""See, draw on and resize GPU arrays where they are."""

import os

from . import _native
from ._errors import WindruleError, WindruleWarning
from ._native import __version__

__all__ = [
    "WindruleError",
    "WindruleWarning",
    "__version__",
]

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_native.after_fork)
