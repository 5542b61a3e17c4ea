"""See, draw on and resize GPU arrays where they are."""

import os

from . import _native, ops
from ._arrays import MemoryUse, Traffic
from ._canvas import Canvas
from ._errors import WindruleError, WindruleWarning
from ._images import adjust, imread, imwrite, resize
from ._native import Array, Device, __version__, devices
from ._paints import LinearGradient, Paint, Pattern, Picture, RadialGradient, SweepGradient
from ._scene import Scene
from ._shapes import Path, Text, rotate, scale, translate
from ._sums import cumsum, sum

__all__ = [
    "Array",
    "Canvas",
    "Device",
    "LinearGradient",
    "MemoryUse",
    "Paint",
    "Path",
    "Pattern",
    "Picture",
    "RadialGradient",
    "Scene",
    "SweepGradient",
    "Text",
    "Traffic",
    "WindruleError",
    "WindruleWarning",
    "__version__",
    "adjust",
    "cumsum",
    "devices",
    "imread",
    "imwrite",
    "ops",
    "resize",
    "rotate",
    "scale",
    "sum",
    "translate",
]

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_native.after_fork)
