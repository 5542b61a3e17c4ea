"""Figures, and the ways to see them."""

from __future__ import annotations

import contextlib
import os
import threading
from collections.abc import Callable
from typing import IO, Any, Literal, NamedTuple

import numpy as np

from . import _native
from ._arrays import DeviceLike
from ._axes import Axes
from ._chart import Page, Panel
from ._checks import items, number, number_or_none, one_of, pixel_size, whole
from ._columns import Column
from ._errors import WindruleError
from ._movie import Movie
from ._native import Array
from ._plot import Convert
from ._style import Theme, describe_theme

Sharing = bool | Literal["all", "none", "col", "row"]

_MOST_ROWS = 100


class AxisLayout(NamedTuple):
    """How an axis came out. Times are Unix seconds, and names are numbered from zero."""

    min: float
    max: float
    ticklabels: list[str]


class ChartLayout(NamedTuple):
    """How a chart came out."""

    area: tuple[float, ...]
    """The left, top, right and bottom of what lies between its axes, in the picture's pixels."""
    x: AxisLayout
    y: AxisLayout
    y2: AxisLayout | None
    z: AxisLayout | None
    drawn: list[int]
    """The rows of each series."""
    skipped: list[int]
    """Those with a missing value."""


class _Closed(Exception):
    """Ends a window from within."""


class Figure:
    """A grid of charts, which `add_subplot` fills row by row. It keeps its arrays alive, and reads them for each frame.

    `size` is its width and height in logical pixels, of which an inch has 96, and `scale` the pixels to each. Or
    `figsize` is its size on paper in inches, at `dpi`. With `math`, labels have formulas between dollar signs.
    By default it is drawn where its arrays are, and for host arrays on whichever device suits their size.
    """

    def __init__(
        self,
        *,
        size: tuple[int, int] | None = None,
        scale: float | None = None,
        figsize: tuple[float, float] | None = None,
        dpi: float | None = None,
        ncols: int = 1,
        sharex: Sharing = False,
        sharey: Sharing = False,
        sharecolor: Sharing = False,
        title: str | None = None,
        theme: Theme | Literal["light", "dark"] = "light",
        math: bool = False,
        device: DeviceLike = None,
    ) -> None:
        if size is not None and figsize is not None:
            raise ValueError("give `size` in pixels or `figsize` in inches, not both")
        if scale is not None and dpi is not None:
            raise ValueError("give `scale` or `dpi`, not both")
        self._is_in_inches = figsize is not None
        self._size: tuple[float, ...] = pixel_size("size", (800, 600) if size is None else size)
        if figsize is not None:
            self._size = tuple(number("figsize", side) for side in items("figsize", figsize, 2, "width, height"))
            dpi = 100.0 if dpi is None and scale is None else dpi
        self._page = Page(describe_theme(theme), device)
        self._axes: list[Axes] = []
        self._settings = {
            "scale": number_or_none("scale", scale),
            "resolution": number_or_none("dpi", dpi),
            "columns": whole("ncols", ncols, most=_MOST_ROWS),
            "shared_x": _sharing("sharex", sharex),
            "shared_y": _sharing("sharey", sharey),
            "shared_colors": _sharing("sharecolor", sharecolor),
            "title": title,
            "theme": self._page.theme,
            "math": bool(math),
        }

    @property
    def axes(self) -> list[Axes]:
        return [*self._axes]

    def add_subplot(self, *, colspan: int = 1, rowspan: int = 1) -> Axes:
        """Adds a chart, in the next cells of the grid that are free for it."""
        span = whole("colspan", colspan, most=_MOST_ROWS), whole("rowspan", rowspan, most=_MOST_ROWS)
        self._axes.append(Axes(self._page, Panel({"span": span})))
        return self._axes[-1]

    def suptitle(self, title: str) -> None:
        self._settings["title"] = title

    def render(self) -> Array:
        """Its pixels: height × width × 4 bytes of straight RGBA, on the data's device."""
        return self._render(None)

    def save(
        self, file: str | os.PathLike[str] | IO[bytes], *, format: str | None = None, dpi: float | None = None
    ) -> None:
        """Writes PDF, SVG, PNG, JPEG, WebP, TIFF, TGA or EXR, by `format` or the extension: a whole file, or none.

        PDF and SVG hold the positions of the marks, so those are read from the device.
        """
        if not isinstance(file, str | os.PathLike) and not hasattr(file, "write"):
            raise TypeError(f"`file` must be a path or a binary file, not {type(file).__name__}")
        if format is None:
            format = os.path.splitext(file)[1][1:] if isinstance(file, str | os.PathLike) else "png"
        contents = _native.encode_figure(self._describe(dpi=dpi), self._page.device, format)
        if isinstance(file, str | os.PathLike):
            _native.replace_file(file, contents)
        else:
            file.write(contents)

    savefig = save

    def layout(self) -> list[ChartLayout]:
        """Each chart's limits, ticks and counts, without drawing."""
        layouts = []
        for area, axes, rows in _native.describe_figure(self._describe(), self._page.device):
            x, y, y2, z = (None if axis is None else AxisLayout(*axis) for axis in axes)
            assert x is not None and y is not None
            layouts.append(ChartLayout(tuple(area), x, y, y2, z, [row[0] for row in rows], [row[1] for row in rows]))
        return layouts

    def show(self, update: Callable[[], object] | None = None) -> None:
        """Opens a window with pan and zoom, and returns when it is closed. Ctrl-C closes it too.

        It follows the arrays as other threads change them, or as `update` does, which is called before each frame
        and may return `False` to close the window.
        """
        if threading.current_thread() is not threading.main_thread():
            raise WindruleError("a window can only open on the main thread; let another thread change the arrays")
        shown = self._describe(Column.fingerprint)

        def changed() -> object:
            nonlocal shown
            if update is not None and update() is False:
                raise _Closed
            before, shown = shown, self._describe(Column.fingerprint)
            return None if shown == before else self._describe()

        with contextlib.suppress(_Closed):
            _native.show_figure(self._describe(), self._page.device, changed)

    def record(self, path: str | os.PathLike[str], fps: float = 30) -> Movie:
        """A movie, to which each call of `frame` adds the figure as it is then. All formats but GIF need ffmpeg."""
        plotters = _native.Plotters()
        return Movie(lambda: np.asarray(self._render(plotters)), path, fps)

    def _render(self, plotters: _native.Plotters | None) -> Array:
        return _native.render_figure(self._describe(), self._page.device, plotters)

    def _describe(self, convert: Convert = Column.native, dpi: float | None = None) -> object:
        settings = self._settings | {"charts": [axes._panel.describe(convert) for axes in self._axes]}
        if dpi is not None:
            settings["resolution"] = number("dpi", dpi)
        return self._size, self._is_in_inches, settings

    def _repr_png_(self) -> bytes:
        return _native.encode_figure(self._describe(), self._page.device, "png")

    def __repr__(self) -> str:
        unit = "inches" if self._is_in_inches else "pixels"
        return f"<windrule.Figure of {self._size[0]:g}×{self._size[1]:g} {unit} with {len(self._axes)} axes>"


def subplots(nrows: int = 1, ncols: int = 1, *, squeeze: bool = True, **options: Any) -> tuple[Figure, Any]:
    """A `Figure` with these options, and its `Axes`: one, or an array of them, as in matplotlib."""
    figure = Figure(ncols=ncols, **options)
    grid = np.empty((whole("nrows", nrows, most=_MOST_ROWS), ncols), object)
    for index in range(grid.size):
        grid.flat[index] = figure.add_subplot()
    if not squeeze:
        return figure, grid
    return figure, grid.item() if grid.size == 1 else grid.squeeze()


def _sharing(name: str, sharing: Sharing) -> Any:
    one_of(name, sharing, (True, False, "all", "none", "col", "row"))
    return sharing if isinstance(sharing, str) else "all" if sharing else "none"
