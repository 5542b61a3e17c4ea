"""Gradients, pictures and patterns."""

import math
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Literal, TypeAlias

from . import _native
from ._arrays import ArrayLike
from ._checks import one_of
from ._images import Layout
from ._shapes import Point, finite, numbers

if TYPE_CHECKING:
    from ._scene import Scene

ColorLike: TypeAlias = str | Sequence[float]


class Paint:
    """What fills a shape in place of a colour. Its coordinates are the shape's."""

    __module__ = "windrule"
    _paint: _native.Paint


PaintLike: TypeAlias = Paint | ColorLike


def native_paint(paint: PaintLike) -> object:
    return paint._paint if isinstance(paint, Paint) else paint


def _extend(extend: str) -> str:
    return str(one_of("extend", extend, ("pad", "repeat", "reflect")))


def _gradient(
    kind: str, geometry: Sequence[float], colors: Iterable[ColorLike], offsets: Iterable[float] | None, extend: str
) -> _native.Paint:
    all_colors = [] if isinstance(colors, str) else list(colors)
    if len(all_colors) < 2:
        raise ValueError("`colors` must be a list of two colours or more")
    even = (index / (len(all_colors) - 1) for index in range(len(all_colors)))
    places = [finite("offsets", offset, 0, 1) for offset in (even if offsets is None else offsets)]
    if len(places) != len(all_colors) or places != sorted(places):
        raise ValueError("`offsets` must be in order, and as many as `colors`")
    return _native.Paint.gradient(kind, geometry, list(zip(places, all_colors, strict=True)), _extend(extend))


class LinearGradient(Paint):
    """`colors` along the line from `start` to `end`, at even steps or at `offsets` from 0 to 1."""

    __module__ = "windrule"

    def __init__(
        self,
        start: Point,
        end: Point,
        colors: Iterable[ColorLike],
        offsets: Iterable[float] | None = None,
        *,
        extend: Literal["pad", "repeat", "reflect"] = "pad",
    ) -> None:
        line = (*numbers("start", start, "x, y"), *numbers("end", end, "x, y"))
        self._paint = _gradient("linear", line, colors, offsets, extend)


class RadialGradient(Paint):
    """`colors` from `focus`, which is the centre by default, out to a circle."""

    __module__ = "windrule"

    def __init__(
        self,
        center: Point,
        radius: float,
        colors: Iterable[ColorLike],
        offsets: Iterable[float] | None = None,
        *,
        focus: Point | None = None,
        extend: Literal["pad", "repeat", "reflect"] = "pad",
    ) -> None:
        middle = numbers("center", center, "x, y")
        start = middle if focus is None else numbers("focus", focus, "x, y")
        self._paint = _gradient("radial", (*start, *middle, finite("radius", radius, 0)), colors, offsets, extend)


class SweepGradient(Paint):
    """`colors` around `center`, between two `angles` in degrees clockwise from the right."""

    __module__ = "windrule"

    def __init__(
        self,
        center: Point,
        colors: Iterable[ColorLike],
        offsets: Iterable[float] | None = None,
        *,
        angles: tuple[float, float] = (0, 360),
        extend: Literal["pad", "repeat", "reflect"] = "pad",
    ) -> None:
        sweep = (*numbers("center", center, "x, y"), *map(math.radians, numbers("angles", angles, "start, end")))
        self._paint = _gradient("sweep", sweep, colors, offsets, extend)


class Picture(Paint):
    """A copy of an image, whose pixels are unit squares from the origin. That of a CUDA array stays on its GPU.

    It has 1 to 4 channels of uint8, uint16, or floats from 0 to 1. One from the host is kept at 8 bits a channel.
    """

    __module__ = "windrule"

    def __init__(
        self,
        image: ArrayLike,
        *,
        layout: Layout = None,
        interpolation: Literal["nearest", "bilinear", "bicubic"] = "bilinear",
        extend: Literal["pad", "repeat", "reflect"] = "pad",
    ) -> None:
        one_of("interpolation", interpolation, ("nearest", "bilinear", "bicubic"))
        self._paint, self.width, self.height = _native.Paint.picture(image, layout, interpolation, _extend(extend))


class Pattern(Paint):
    """The part of `tile` from the origin to `size`, which is (width, height), repeated without end."""

    __module__ = "windrule"

    def __init__(self, tile: "Scene", size: tuple[float, float]) -> None:
        if not isinstance(getattr(tile, "_scene", None), _native.Scene):
            raise TypeError(f"`tile` must be a Scene, not {type(tile).__name__}")
        self._paint = _native.Paint.pattern(tile._scene, *numbers("size", size, "width, height"))
