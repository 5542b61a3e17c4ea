"""The kinds of plot."""

from __future__ import annotations

import functools
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Literal, TypeAlias, TypeVar, cast

import numpy as np

from . import _grids
from ._arguments import (
    alike,
    along_x,
    arrows,
    bins_of,
    errors,
    intensities,
    labels_for,
    levels_of,
    marker_sizes,
    matched,
    oriented_like,
    paint,
    several,
    sizes,
    steps_of,
    width_of,
    with_channels,
)
from ._arrays import ArrayLike
from ._chart import Chart, LineStyle, Norm
from ._checks import number_or_none, one_of
from ._columns import coded, column, index_of, is_dask
from ._dask import partitioned
from ._paints import ColorLike
from ._plot import Plot, Series, Settings
from ._style import dashes, marker_name, parse_format

Values: TypeAlias = ArrayLike | Sequence[Any]
Colors: TypeAlias = ColorLike | Values
Extent = tuple[Any, Any, Any, Any]
Step = Literal["pre", "post", "mid"] | None

_Method = TypeVar("_Method", bound=Callable[..., Plot])

_SHORT_NAMES = {"lw": "linewidth", "ls": "linestyle", "ms": "markersize", "c": "color"}


def _adds(make: _Method) -> _Method:
    """Makes a method add its plot to the chart, and lets the plot repeat the call."""

    def remake(axes: Axes, *args: Any, **options: Any) -> Plot:
        plot = make(axes, *args, **{_SHORT_NAMES.get(name, name): value for name, value in options.items()})
        for series in plot._series:
            series.settings["y2"] = axes._is_twin
        return plot

    @functools.wraps(make)
    def add(axes: Axes, *args: Any, **options: Any) -> Plot:
        plot = remake(axes, *args, **options)
        plot._attach(axes._panel.plots, functools.partial(remake, axes), args, options)
        return plot

    return cast(_Method, add)


class Axes(Chart):
    """One chart of a figure. Lengths are logical pixels.

    Where rows can have colours of their own, `color` may be a colour, a column of numbers, times or names for the
    colour axis, a list of colours, or n × 3 or n × 4 channels; and `alpha` a number or a column.
    """

    def twinx(self) -> Axes:
        """The same chart, with plots on a second y axis at the right."""
        return Axes(self._page, self._panel, is_twin=True)

    @_adds
    def line(
        self,
        x: Values,
        y: Values | str | None = None,
        fmt: str | None = None,
        *,
        label: str | Sequence[str] | None = None,
        color: Colors | None = None,
        alpha: float | Values | None = None,
        linewidth: float | None = None,
        linestyle: LineStyle | None = None,
        marker: str | None = None,
        markersize: float | Values | None = None,
        step: Step = None,
        xerr: float | Values | None = None,
        yerr: float | Values | None = None,
    ) -> Plot:
        """A line through the rows in order, or one for each column of a 2-D `y`. A missing row leaves a gap.

        With one array, that is y. `fmt` is matplotlib's, such as "r--o". Errors are a distance, a column of them, or
        the two columns below and above.
        """
        if isinstance(y, str) and fmt is None:
            y, fmt = None, y
        fmt_color, fmt_marker, fmt_style = parse_format("" if fmt is None else fmt)
        if linestyle is None:
            linestyle = fmt_style or ("none" if fmt_marker else "-")
        is_joined, width = not (isinstance(linestyle, str) and linestyle.lower() in ("none", "")), width_of(linewidth)
        shared = {
            "width": width,
            "dashes": dashes(linestyle, width) if is_joined else None,
            "marker": marker_name(marker or fmt_marker or ("none" if is_joined and markersize is None else None)),
            "steps": steps_of(step),
        }
        pairs = along_x(x, y)
        return Plot(
            [
                Series(
                    "line" if is_joined else "scatter",
                    pair,
                    {
                        **shared,
                        **paint(fmt_color if color is None else color, alpha, pair[1], self._page.theme),
                        **sizes(markersize, pair[1], "markersize"),
                        "name": name,
                        "x_errors": errors("xerr", xerr, pair[1]),
                        "y_errors": errors("yerr", yerr, pair[1]),
                    },
                )
                for pair, name in zip(pairs, labels_for(label, x if y is None else y, len(pairs)), strict=True)
            ]
        )

    plot = line

    def step(self, x: Values, y: Values | None = None, *, where: Step = "pre", **options: Any) -> Plot:
        """A `line` that is level between its rows."""
        return self.line(x, y, step=where, **options)

    def errorbar(self, x: Values, y: Values, yerr: Any = None, xerr: Any = None, **options: Any) -> Plot:
        """A `line` with error bars. `fmt="o"` leaves the line out."""
        return self.line(x, y, xerr=xerr, yerr=yerr, **options)

    @_adds
    def scatter(
        self,
        x: Values,
        y: Values,
        *,
        size: float | Values | None = None,
        s: float | Values | None = None,
        area: Values | None = None,
        area_label: str = "",
        label: str | None = None,
        color: Colors | None = None,
        alpha: float | Values | None = None,
        marker: str | None = None,
        xerr: float | Values | None = None,
        yerr: float | Values | None = None,
        cmap: str | None = None,
        norm: Norm = None,
        vmin: Any = None,
        vmax: Any = None,
    ) -> Plot:
        """A marker for each row, later over earlier.

        `size` is a diameter or a column of them, and `s` the same as matplotlib's area in square points. With `area`
        the markers are bubbles in proportion to it, which the legend explains, and `size` is that of the largest.
        """
        columns = alike(x=x, y=y)
        settings = {
            **paint(color, alpha, columns[0], self._page.theme),
            **marker_sizes(size, s, area, area_label, columns[0]),
            "name": label,
            "marker": marker_name(marker),
            "x_errors": errors("xerr", xerr, columns[0]),
            "y_errors": errors("yerr", yerr, columns[0]),
        }
        self._map_colors(cmap, norm, vmin, vmax)
        return Plot([Series("scatter", columns, settings)])

    @_adds
    def band(
        self,
        x: Values,
        low: Values | float,
        high: Values | float = 0.0,
        *,
        label: str | None = None,
        color: ColorLike | None = None,
        alpha: float | None = None,
        step: Step = None,
    ) -> Plot:
        """What lies between two lines. With no label or colour, it takes the colour of the line just before it."""
        settings = paint(color, alpha, None, self._page.theme) | {"name": label, "steps": steps_of(step)}
        return Plot([Series("band", alike(x=x, low=low, high=high), settings)])

    fill_between = band

    @_adds
    def area(
        self,
        x: Values,
        y: Values | None = None,
        *,
        stacked: bool = False,
        label: str | Sequence[str] | None = None,
        color: ColorLike | None = None,
        alpha: float | None = None,
        linewidth: float | None = None,
        step: Step = None,
    ) -> Plot:
        """What lies between a line and zero, for each column of `y`. Stacked areas stand on the earlier ones."""
        settings = paint(color, alpha, None, self._page.theme)
        settings |= {"stacked": bool(stacked), "width": width_of(linewidth), "steps": steps_of(step)}
        pairs = along_x(x, y)
        return Plot(
            [
                Series("area", [places, heights], settings | {"name": name})
                for (places, heights), name in zip(
                    pairs, labels_for(label, x if y is None else y, len(pairs)), strict=True
                )
            ]
        )

    @_adds
    def bar(
        self,
        x: Values,
        height: Values | None = None,
        width: float | None = None,
        *,
        stacked: bool = False,
        horizontal: bool = False,
        label: str | Sequence[str] | None = None,
        color: Colors | None = None,
        alpha: float | Values | None = None,
        xerr: float | Values | None = None,
        yerr: float | Values | None = None,
    ) -> Plot:
        """Bars from zero, for each column of `height`. A chart's bars stand side by side unless they are stacked."""
        shared = {"stacked": bool(stacked), "horizontal": bool(horizontal), "bar_width": number_or_none("width", width)}
        pairs = along_x(x, height, "height")
        names = labels_for(label, x if height is None else height, len(pairs))
        return Plot(
            [
                Series(
                    "bars",
                    [places, heights],
                    {
                        **shared,
                        **paint(color, alpha, heights, self._page.theme),
                        "name": name,
                        "x_errors": errors("xerr", xerr, heights),
                        "y_errors": errors("yerr", yerr, heights),
                    },
                )
                for (places, heights), name in zip(pairs, names, strict=True)
            ]
        )

    def barh(self, y: Values, width: Values | None = None, height: float | None = None, **options: Any) -> Plot:
        """A horizontal `bar`."""
        return self.bar(y, width, height, horizontal=True, **options)

    @_adds
    def histogram(
        self,
        values: Any,
        bins: int | Values | None = None,
        range: tuple[Any, Any] | None = None,
        *,
        density: bool = False,
        stacked: bool = False,
        horizontal: bool = False,
        label: str | Sequence[str] | None = None,
        color: ColorLike | None = None,
        alpha: float | None = None,
    ) -> Plot:
        """Counts all the values of an array or a Dask collection, or of each in a list of them.

        `bins` is their number or their evenly spaced edges, which are round by default. `range` fixes the axis too.
        """
        count, edges = bins_of(bins)
        settings = paint(color, alpha, None, self._page.theme)
        settings |= {
            "bins": count,
            "normalized": bool(density),
            "stacked": bool(stacked),
            "horizontal": bool(horizontal),
        }
        made = [self._counted("histogram", values=each) for each in several(values) or [values]]
        for series, name in zip(made, labels_for(label, None, len(made)), strict=True):
            series.settings |= settings | {"name": name}
        (self.yaxis if horizontal else self.xaxis).set(limits=edges or range)
        return Plot(made)

    hist = histogram

    @_adds
    def density(
        self,
        x: Any,
        y: Any,
        color: Any = None,
        *,
        agg: Literal["mean", "min", "max"] | None = None,
        size: float | None = None,
        alpha: float | None = None,
        cmap: str | None = None,
        norm: Norm = None,
        vmin: Any = None,
        vmax: Any = None,
    ) -> Plot:
        """How many rows fall in each pixel, or in cells of `size`. The columns may be Dask collections.

        With numbers or times for `color` it shows their `agg`, the mean by default. With names it mixes their colours.
        """
        if isinstance(color, str):
            raise TypeError("`color` must be a column; the colours of counts come from `cmap`")
        series = self._counted("density", x=x, y=y, **({} if color is None else {"color": color}))
        series.settings |= {
            "aggregate": None if agg is None else one_of("agg", agg, ("mean", "min", "max")),
            "size": number_or_none("size", size),
            "opacity": number_or_none("alpha", alpha),
        }
        self._map_colors(cmap, norm, vmin, vmax)
        return Plot([series])

    @_adds
    def boxplot(
        self,
        values: Values,
        by: Values | None = None,
        *,
        tick_labels: Sequence[str] | None = None,
        horizontal: bool = False,
        width: float | None = None,
        label: str | None = None,
        color: ColorLike | None = None,
        alpha: float | None = None,
        linewidth: float | None = None,
    ) -> Plot:
        """Quartiles, whiskers and outliers, for each distinct value of `by`, each column, or each array of a list."""
        settings = paint(color, alpha, None, self._page.theme) | {"name": label, "width": width_of(linewidth)}
        settings |= {"horizontal": bool(horizontal), "bar_width": number_or_none("width", width)}
        if by is not None:
            rows, places = alike(values=values, by=by)
            return Plot([Series("boxes", [replace(places, is_copied=True), rows], settings)])
        if groups := [column("values", each) for each in several(values)]:
            if not all(group.is_on_host for group in groups):
                raise TypeError(
                    "`values` on a GPU must be one array: stack them as columns, or join them and give `by`"
                )
            rows = column("values", np.concatenate([group.read().ravel() for group in groups]))
            count, codes = len(groups), np.repeat(np.arange(len(groups)), [group.size for group in groups])
        else:
            rows = column("values", values)
            count = rows.shape[-1] if len(rows.shape) > 1 else 1
            codes = np.arange(rows.size if count > 1 else 1) % max(count, 1)
        names = labels_for(tick_labels, values, count)
        places = coded("values", codes, [index + 1 if name is None else name for index, name in enumerate(names)])
        return Plot([Series("boxes", [places, rows], settings)])

    @_adds
    def pie(self, values: Values, labels: Sequence[str] | Values | None = None) -> Plot:
        """Slices, clockwise from the top. A pie has its chart to itself."""
        shares = column("values", values)
        if labels is None:
            labels = index_of(values, np.arange(shares.size) + 1)
        names = list(np.asarray(labels, object).flat)
        return Plot([Series("pie", [matched(coded("labels", np.arange(len(names)), names), shares), shares])])

    @_adds
    def quiver(
        self,
        *arrays: Values,
        size: float | None = None,
        normalize: bool = False,
        full_size: float | None = None,
        label: str | None = None,
        color: Colors | None = None,
        alpha: float | Values | None = None,
        linewidth: float | None = None,
        cmap: str | None = None,
    ) -> Plot:
        """`quiver(x, y, u, v)` or `quiver(u, v)`: an arrow for each row, or for each node of a grid.

        `size` is the length of the longest arrow, and `full_size` that of a vector which gets it.
        """
        x, y, vectors = _grids.split(("u", "v"), arrays)
        u, v = alike(**vectors)
        x, y = _grids.meshed(x, y, u)
        settings = paint(color, alpha, u, self._page.theme) | arrows(size, normalize, full_size, linewidth)
        columns = alike(x=x, y=y, u=u, v=v)
        self._map_colors(cmap, None, None, None)
        return Plot([Series("field", columns, settings | {"name": label})])

    @_adds
    def heatmap(
        self,
        *arrays: Values,
        extent: Extent | None = None,
        alpha: float | Values | None = None,
        cmap: str | None = None,
        norm: Norm = None,
        vmin: Any = None,
        vmax: Any = None,
    ) -> Plot:
        """`heatmap(values)` or `heatmap(x, y, values)`: a grid of cells, with its first row at the bottom.

        `x` and `y` are centres, edges, names or a meshgrid. `extent` is the left, right, bottom and top edge. A grid
        with neither lies over the chart's last one, or has cell (i, j) at x = j, y = i.
        """
        series = self._grid("heatmap", ("values",), arrays, extent)
        series.settings |= self._paint_grid(series, None, alpha)
        self._map_colors(cmap, norm, vmin, vmax)
        return Plot([series])

    pcolormesh = heatmap

    @_adds
    def imshow(
        self,
        image: Values,
        *,
        extent: Extent | None = None,
        origin: Literal["upper", "lower"] = "upper",
        aspect: Literal["equal", "auto"] = "equal",
        alpha: float | Values | None = None,
        cmap: str | None = None,
        norm: Norm = None,
        vmin: Any = None,
        vmax: Any = None,
    ) -> Plot:
        """A picture with 1, 3 or 4 channels, last or first, or with none. One channel goes through the colour map."""
        pixels = column("image", image)
        axis = next((axis for axis in (2, 0) if len(pixels.shape) == 3 and pixels.shape[axis] in (1, 3, 4)), None)
        if axis is None and len(pixels.shape) != 2:
            raise ValueError(f"`image` must have the shape (h, w), (h, w, c) or (c, h, w), not {pixels.shape}")
        channels = [pixels] if axis is None else (intensities(pixels) if pixels.shape[axis] > 1 else pixels).parts(axis)
        settings, runs_down = _grids.picture_places(extent, origin)
        settings |= paint(None, alpha, channels[0], self._page.theme)
        if len(channels) > 1:
            settings |= with_channels(channels, settings)
        self.set_aspect(aspect)
        self.yaxis.set(reversed=runs_down)
        self._map_colors(cmap, norm, vmin, vmax)
        kind = "image" if settings.pop("rgb", None) else "heatmap"
        return Plot([Series(kind, channels[:3], settings, channels[0].shape)])

    @_adds
    def contour(
        self,
        *arrays: Values,
        levels: int | Values | None = None,
        labels: bool = False,
        extent: Extent | None = None,
        label: str | None = None,
        color: ColorLike | None = None,
        alpha: float | None = None,
        linewidth: float | None = None,
        cmap: str | None = None,
    ) -> Plot:
        """`contour(z)` or `contour(x, y, z)`: lines at `levels`, or at about so many round ones.

        Nodes lie where a `heatmap` has the centres of its cells. `labels` writes the levels in the lines.
        """
        series = self._grid("contours", ("z",), arrays, extent)
        series.settings |= paint(color, alpha, None, self._page.theme) | levels_of(levels)
        series.settings |= {"labels": bool(labels), "name": label, "width": width_of(linewidth)}
        self._map_colors(cmap, None, None, None)
        return Plot([series])

    @_adds
    def contourf(
        self,
        *arrays: Values,
        levels: int | Values | None = None,
        extent: Extent | None = None,
        alpha: float | None = None,
        cmap: str | None = None,
        norm: Norm = None,
        vmin: Any = None,
        vmax: Any = None,
    ) -> Plot:
        """The bands between the lines of `contour`."""
        series = self._grid("filled_contours", ("z",), arrays, extent)
        series.settings |= levels_of(levels) | {"opacity": number_or_none("alpha", alpha)}
        self._map_colors(cmap, norm, vmin, vmax)
        return Plot([series])

    @_adds
    def streamplot(
        self,
        *arrays: Values,
        spacing: float | None = None,
        extent: Extent | None = None,
        label: str | None = None,
        color: ColorLike | None = None,
        alpha: float | None = None,
        linewidth: float | None = None,
    ) -> Plot:
        """`streamplot(u, v)` or `streamplot(x, y, u, v)`: evenly spaced lines along a grid of vectors."""
        series = self._grid("streamlines", ("u", "v"), arrays, extent)
        series.settings |= paint(color, alpha, None, self._page.theme)
        series.settings |= {"name": label, "size": number_or_none("spacing", spacing), "width": width_of(linewidth)}
        return Plot([series])

    @_adds
    def surface(
        self,
        *arrays: Values,
        extent: Extent | None = None,
        label: str | None = None,
        color: Colors | None = None,
        cmap: str | None = None,
        norm: Norm = None,
        vmin: Any = None,
        vmax: Any = None,
    ) -> Plot:
        """`surface(z)` or `surface(x, y, z)`: a lit grid, coloured by its height. A 3D chart takes no 2D plots."""
        series = self._grid("surface", ("z",), arrays, extent)
        series.settings |= self._paint_grid(series, color, None) | {"name": label}
        self._map_colors(cmap, norm, vmin, vmax)
        return Plot([series])

    plot_surface = surface

    @_adds
    def line3d(
        self,
        x: Values,
        y: Values,
        z: Values,
        *,
        label: str | None = None,
        color: Colors | None = None,
        linewidth: float | None = None,
        marker: str | None = None,
        markersize: float | None = None,
        cmap: str | None = None,
    ) -> Plot:
        """A line through points in space."""
        columns = alike(x=x, y=y, z=z)
        settings = paint(color, None, columns[0], self._page.theme) | {"name": label, "width": width_of(linewidth)}
        settings |= {"marker": marker_name(marker), "size": number_or_none("markersize", markersize)}
        self._map_colors(cmap, None, None, None)
        return Plot([Series("line_3d", columns, settings)])

    @_adds
    def scatter3d(
        self,
        x: Values,
        y: Values,
        z: Values,
        *,
        size: float | Values | None = None,
        area: Values | None = None,
        area_label: str = "",
        label: str | None = None,
        color: Colors | None = None,
        marker: str | None = None,
        cmap: str | None = None,
    ) -> Plot:
        """A marker at each point in space, with sizes as in `scatter`."""
        columns = alike(x=x, y=y, z=z)
        settings = paint(color, None, columns[0], self._page.theme) | {"name": label, "marker": marker_name(marker)}
        settings |= marker_sizes(size, None, area, area_label, columns[0])
        self._map_colors(cmap, None, None, None)
        return Plot([Series("scatter_3d", columns, settings)])

    @_adds
    def quiver3d(
        self,
        x: Values,
        y: Values,
        z: Values,
        u: Values,
        v: Values,
        w: Values,
        *,
        size: float | None = None,
        normalize: bool = False,
        full_size: float | None = None,
        label: str | None = None,
        color: Colors | None = None,
        linewidth: float | None = None,
        cmap: str | None = None,
    ) -> Plot:
        """An arrow from each point in space, with lengths as in `quiver`."""
        columns = alike(x=x, y=y, z=z, u=u, v=v, w=w)
        settings = paint(color, None, columns[0], self._page.theme) | arrows(size, normalize, full_size, linewidth)
        self._map_colors(cmap, None, None, None)
        return Plot([Series("field_3d", columns, settings | {"name": label})])

    def _counted(self, kind: str, **arguments: Any) -> Series:
        if any(map(is_dask, arguments.values())):
            return partitioned(kind, arguments, self._page.device)
        return Series(kind, alike(**arguments))

    def _paint_grid(self, series: Series, color: Any, alpha: Any) -> Settings:
        values = series.columns[0]
        as_given = values.transposed() if values.is_transposed else values
        return oriented_like(values, paint(color, alpha, as_given, self._page.theme))

    def _grid(self, kind: str, names: tuple[str, ...], arrays: tuple[Any, ...], extent: Extent | None) -> Series:
        x, y, values = _grids.split(names, arrays)
        x, y = (None if places is None else column(name, places) for name, places in (("x", x), ("y", y)))
        series = _grids.on_grid(kind, x, y, values, extent, self._panel.series())
        for axis, places in ((self.xaxis, x), (self.yaxis, y)):
            if places is not None and not places.is_numeric:
                axis.set(scale="time" if places.names is None else _grids.names_along(places))
        return series
