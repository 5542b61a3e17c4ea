"""See, draw on and resize GPU arrays where they are."""

import os

from . import _native, ops
from ._arrays import MemoryUse, Traffic
from ._axes import Axes
from ._axis import Axis
from ._canvas import Canvas
from ._errors import WindruleError, WindruleWarning
from ._figure import AxisLayout, ChartLayout, Figure, subplots
from ._images import adjust, imread, imwrite, resize
from ._mesh import Adjacency, EdgeCounts, HalfEdges, Mesh, transform_points
from ._movie import Movie
from ._native import Array, Device, __version__, devices
from ._paints import LinearGradient, Paint, Pattern, Picture, RadialGradient, SweepGradient
from ._plot import Plot
from ._quick import bar, contour, contourf, density, heatmap, hist, histogram, imshow, plot, quiver, scatter, surface
from ._scene import Scene
from ._shapes import Path, Text, rotate, scale, translate
from ._style import Theme
from ._sums import cumsum, sum
from ._svg import Svg, render_svg

__all__ = [
    "Adjacency",
    "Array",
    "Axes",
    "Axis",
    "AxisLayout",
    "Canvas",
    "ChartLayout",
    "Device",
    "EdgeCounts",
    "Figure",
    "HalfEdges",
    "LinearGradient",
    "MemoryUse",
    "Mesh",
    "Movie",
    "Paint",
    "Path",
    "Pattern",
    "Picture",
    "Plot",
    "RadialGradient",
    "Scene",
    "Svg",
    "SweepGradient",
    "Text",
    "Theme",
    "Traffic",
    "WindruleError",
    "WindruleWarning",
    "__version__",
    "adjust",
    "bar",
    "contour",
    "contourf",
    "cumsum",
    "density",
    "devices",
    "heatmap",
    "hist",
    "histogram",
    "imread",
    "imshow",
    "imwrite",
    "ops",
    "plot",
    "quiver",
    "render_svg",
    "resize",
    "rotate",
    "scale",
    "scatter",
    "subplots",
    "sum",
    "surface",
    "transform_points",
    "translate",
]

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_native.after_fork)
