"""A figure of one plot in one call."""

from collections.abc import Callable
from typing import Any, Protocol

from ._axes import Axes
from ._figure import Figure

_FIGURE_OPTIONS = ("scale", "figsize", "dpi", "theme", "math", "device")
_AXES_OPTIONS = ("title", "clabel", *(axis + setting for axis in "xyz" for setting in ("label", "lim", "scale")))


class _Quick(Protocol):
    def __call__(self, *args: Any, **options: Any) -> Figure: ...


def _quick(name: str) -> _Quick:
    method: Callable[..., object] = getattr(Axes, name)

    def plot(*args: Any, **options: Any) -> Figure:
        size = options.get("size")
        own = (*_FIGURE_OPTIONS, "size") if isinstance(size, tuple) and len(size) == 2 else _FIGURE_OPTIONS
        figure = Figure(**{key: options.pop(key) for key in own if key in options})
        settings = {key: options.pop(key) for key in _AXES_OPTIONS if key in options}
        axes = figure.add_subplot()
        method(axes, *args, **options)
        axes.set(**settings)
        return figure

    plot.__name__ = plot.__qualname__ = name
    plot.__doc__ = f"""A new `Figure` with one `Axes.{name}`.

        It also takes the figure's `size=(width, height)`, `{"`, `".join(_FIGURE_OPTIONS)}`, and the
        chart's `title`, `xlabel`, `xlim`, `xscale` and so on.

        {method.__doc__}"""
    return plot


plot = _quick("plot")
scatter = _quick("scatter")
bar = _quick("bar")
hist = _quick("hist")
histogram = _quick("histogram")
density = _quick("density")
heatmap = _quick("heatmap")
imshow = _quick("imshow")
contour = _quick("contour")
contourf = _quick("contourf")
quiver = _quick("quiver")
surface = _quick("surface")
