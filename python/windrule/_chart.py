"""A chart's titles, axes, legend and annotations."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from ._arguments import width_of
from ._arrays import ArrayLike, DeviceLike
from ._axis import Axis, Scale
from ._checks import items, number, one_of
from ._columns import position
from ._paints import ColorLike
from ._plot import Convert, Series, Settings
from ._style import color_map, dashes, rgba

Norm = Literal["linear", "log", "equalize"] | None
LineStyle = str | Sequence[float]

_AXES = ("x", "y", "y2", "z", "color_axis")
_LEGEND_PLACES = ("outside", "best", "upper left", "upper right", "lower left", "lower right")


@dataclass(frozen=True)
class Page:
    """What a figure's charts need to know of it."""

    theme: object
    device: DeviceLike


@dataclass
class Panel:
    """All that one chart holds. An `Axes` and its twin share it."""

    settings: Settings
    axes: dict[str, Axis] = field(default_factory=lambda: {name: Axis() for name in _AXES})
    plots: dict[object, list[Series]] = field(default_factory=dict)
    """By each plot's key. Holding the `Plot` would make a cycle, and keep the arrays until the next collection."""
    annotations: list[object] = field(default_factory=list)

    def series(self) -> list[Series]:
        return [series for plot in [*self.plots.values()] for series in plot]

    def describe(self, convert: Convert) -> Settings:
        return {
            **self.settings,
            **{name: axis._describe() for name, axis in self.axes.items()},
            "plots": [series.describe(convert) for series in self.series()],
            "annotations": [*self.annotations],
        }


class Chart:
    """The part of `Axes` that is not about its plots."""

    def __init__(self, page: Page, panel: Panel, is_twin: bool = False) -> None:
        self._page, self._panel, self._is_twin = page, panel, is_twin

    @property
    def xaxis(self) -> Axis:
        return self._panel.axes["x"]

    @property
    def yaxis(self) -> Axis:
        return self._panel.axes["y2" if self._is_twin else "y"]

    @property
    def zaxis(self) -> Axis:
        return self._panel.axes["z"]

    @property
    def coloraxis(self) -> Axis:
        """The axis of the values that colours stand for, which shows as a colour bar."""
        return self._panel.axes["color_axis"]

    def set(self, **settings: Any) -> None:
        """Calls `set_title` for `title=`, `set_xlim` for `xlim=`, and so on."""
        for name in settings:
            if not hasattr(self, f"set_{name}"):
                raise TypeError(f"axes have no setting `{name}`")
        for name, value in settings.items():
            getattr(self, f"set_{name}")(value)

    def set_title(self, title: str) -> None:
        self._panel.settings["title"] = title

    def set_xlabel(self, label: str) -> None:
        self.xaxis.set(label=label)

    def set_ylabel(self, label: str) -> None:
        self.yaxis.set(label=label)

    def set_zlabel(self, label: str) -> None:
        self.zaxis.set(label=label)

    def set_clabel(self, label: str) -> None:
        """The title of the colour bar."""
        self.coloraxis.set(label=label)

    def set_xlim(self, left: Any = None, right: Any = None) -> None:
        self.xaxis._change_limits(left, right)

    def set_ylim(self, bottom: Any = None, top: Any = None) -> None:
        self.yaxis._change_limits(bottom, top)

    def set_zlim(self, bottom: Any = None, top: Any = None) -> None:
        self.zaxis._change_limits(bottom, top)

    def set_clim(self, vmin: Any = None, vmax: Any = None) -> None:
        self.coloraxis._change_limits(vmin, vmax)

    def set_xscale(self, scale: Scale) -> None:
        self.xaxis.set(scale=scale)

    def set_yscale(self, scale: Scale) -> None:
        self.yaxis.set(scale=scale)

    def set_zscale(self, scale: Scale) -> None:
        self.zaxis.set(scale=scale)

    def set_xticks(self, ticks: ArrayLike, labels: Sequence[str] | None = None) -> None:
        self.xaxis.set(ticks=ticks, ticklabels=labels)

    def set_yticks(self, ticks: ArrayLike, labels: Sequence[str] | None = None) -> None:
        self.yaxis.set(ticks=ticks, ticklabels=labels)

    def set_aspect(self, aspect: Literal["equal", "auto"]) -> None:
        """Whether a unit is as long on every axis."""
        self._panel.settings["equal_scales"] = one_of("aspect", aspect, ("equal", "auto")) == "equal"

    def set_cmap(self, cmap: str) -> None:
        """viridis, magma, inferno, plasma, cividis, Blues, Greys, gray, RdBu or blue-red. `_r` reverses each."""
        self._panel.settings["color_map"], self._panel.settings["reversed_color_map"] = color_map(cmap)

    def set_norm(self, norm: Norm) -> None:
        """How colours are spread: by default linearly, but counts by their logarithm. With "equalize", about as
        many cells or rows take each."""
        one_of("norm", norm, ("linear", "log", "equalize", None))
        self._panel.settings["equalized_colors"] = norm == "equalize"
        self.coloraxis._scale = None if norm == "equalize" else norm

    def invert_xaxis(self) -> None:
        self.xaxis.set(reversed=not self.xaxis._settings.get("reversed"))

    def invert_yaxis(self) -> None:
        self.yaxis.set(reversed=not self.yaxis._settings.get("reversed"))

    def axis(self, state: Literal["on", "off", "equal"] | bool) -> None:
        """With no axes, titles or legends, a picture of the figure's size fills it pixel for pixel."""
        if one_of("state", state, ("on", "off", "equal", True, False)) == "equal":
            self.set_aspect("equal")
        else:
            self._panel.settings["axes"] = state in ("on", True)

    def grid(self, visible: bool = True, axis: Literal["both", "x", "y"] = "both") -> None:
        one_of("axis", axis, ("both", "x", "y"))
        for name, own in (("x", self.xaxis), ("y", self.yaxis), ("z", self.zaxis)):
            own.set(grid=visible if axis in ("both", name) else None)

    def legend(self, visible: bool = True, *, loc: str = "outside") -> None:
        """Labelled plots, colours and bubble areas are explained by default. `loc` may be a corner: "upper left"."""
        place = "outside" if one_of("loc", loc, _LEGEND_PLACES) == "best" else loc
        self._panel.settings |= {"legend": one_of("visible", visible, (True, False)), "legend_place": place}

    def view_init(self, elev: float = 30.0, azim: float = -60.0, *, zoom: float = 1.0) -> None:
        """Where 3D plots are seen from, in degrees."""
        self._panel.settings["camera"] = number("azim", azim), number("elev", elev), number("zoom", zoom)

    def clear(self) -> None:
        """Removes the plots and annotations, and keeps the settings."""
        self._panel.plots.clear()
        self._panel.annotations.clear()

    def axhline(
        self,
        y: Any = 0.0,
        *,
        label: str | None = None,
        color: ColorLike | None = None,
        linewidth: float | None = None,
        linestyle: LineStyle = "-",
    ) -> None:
        """A line across the chart."""
        self._annotate("horizontal_line", [position("y", y)], label, color, _stroke(linewidth, linestyle))

    def axvline(
        self,
        x: Any = 0.0,
        *,
        label: str | None = None,
        color: ColorLike | None = None,
        linewidth: float | None = None,
        linestyle: LineStyle = "-",
    ) -> None:
        """A line up the chart."""
        self._annotate("vertical_line", [position("x", x)], label, color, _stroke(linewidth, linestyle))

    def axhspan(
        self, ymin: Any, ymax: Any, *, label: str | None = None, color: ColorLike | None = None, alpha: float = 0.2
    ) -> None:
        """A tint across the chart, beneath its plots. Either end may be infinite. `alpha` thins a given colour."""
        self._annotate("horizontal_span", [position("ymin", ymin), position("ymax", ymax)], label, color, {}, alpha)

    def axvspan(
        self, xmin: Any, xmax: Any, *, label: str | None = None, color: ColorLike | None = None, alpha: float = 0.2
    ) -> None:
        """A tint up the chart."""
        self._annotate("vertical_span", [position("xmin", xmin), position("xmax", xmax)], label, color, {}, alpha)

    def text(
        self,
        x: Any,
        y: Any,
        text: str,
        *,
        ha: Literal["left", "center", "right"] = "center",
        color: ColorLike | None = None,
    ) -> None:
        """Text at a point of the data."""
        align = one_of("ha", ha, ("left", "center", "right"))
        self._annotate("text", [position("x", x), position("y", y)], text, color, {"align": align})

    def annotate(
        self, text: str, xy: tuple[Any, Any], xytext: tuple[Any, Any] | None = None, *, color: ColorLike | None = None
    ) -> None:
        """Text at `xy`, or at `xytext` with an arrow to `xy`."""
        points = {"xy": xy} if xytext is None else {"xytext": xytext, "xy": xy}
        places = [position(name, each) for name, point in points.items() for each in items(name, point, 2, "x, y")]
        self._annotate("text", places, text, color, {})

    def _annotate(
        self, kind: str, places: list[float], text: Any, color: Any, settings: Settings, alpha: float = 1.0
    ) -> None:
        if self._is_twin and not kind.startswith("vertical"):
            raise ValueError("an annotation's y is on the first y axis, so add it to the axes that these are a twin of")
        if color is not None:
            *channels, own_alpha = rgba("color", color, self._page.theme)
            settings["color"] = (*channels, own_alpha * number("alpha", alpha))
        self._panel.annotations.append((kind, places, settings | {"text": text}))

    def _map_colors(self, cmap: str | None, norm: Norm, vmin: Any, vmax: Any) -> None:
        if cmap is not None:
            self.set_cmap(cmap)
        if norm is not None:
            self.set_norm(norm)
        if vmin is not None or vmax is not None:
            self.set_clim(vmin, vmax)


def _stroke(linewidth: float | None, linestyle: LineStyle) -> Settings:
    width = width_of(linewidth)
    return {"width": width, "dashes": dashes(linestyle, width)}
