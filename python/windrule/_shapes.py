"""Paths, shaped text and transforms."""

import math
import os
import re
from collections.abc import Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
import numpy.typing as npt

from . import _native
from ._arrays import ArrayLike
from ._checks import items, one_of, whole
from ._checks import number as any_number

Point: TypeAlias = Sequence[float]
Bounds: TypeAlias = tuple[float, float, float, float]
TransformLike: TypeAlias = npt.ArrayLike | None
_NUMBER = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_LARGEST_WITH_ARCS = 1e9
_IDENTITY = (1.0, 0.0, 0.0, 1.0, 0.0, 0.0)


def finite(name: str, value: Any, least: float = -math.inf, most: float = math.inf) -> float:
    found = any_number(name, value)
    if not (math.isfinite(found) and least <= found <= most):
        limits = f" from {least:g} to {most:g}" if most < math.inf else f" of {least:g} or more" * (least > -math.inf)
        raise ValueError(f"`{name}` must be a finite number{limits}, not {found}")
    return found


def numbers(name: str, value: Any, meaning: str) -> tuple[float, ...]:
    """As many finite numbers as `meaning` lists."""
    return tuple(finite(name, item) for item in items(name, value, meaning.count(",") + 1, meaning))


def affine(transform: TransformLike) -> tuple[float, ...]:
    """SVG's six coefficients, from those or from a matrix of 2 × 3 or 3 × 3."""
    if transform is None:
        return _IDENTITY
    fault = "`transform` must be a finite affine matrix of 2 × 3 or 3 × 3, or SVG's six numbers"
    try:
        matrix = np.asarray(transform, dtype=float)
    except (TypeError, ValueError):
        raise TypeError(fault) from None
    if matrix.shape == (3, 3) and np.allclose(matrix[2], (0, 0, 1)):
        matrix = matrix[:2]
    if matrix.shape not in ((6,), (2, 3)) or not np.isfinite(matrix).all():
        raise ValueError(fault)
    return tuple(matrix.T.ravel().tolist())


def translate(x: float, y: float) -> npt.NDArray[np.float64]:
    """A transform that moves. Transforms are 3 × 3 matrices, and `a @ b` does `b` first."""
    return np.array([[1, 0, finite("x", x)], [0, 1, finite("y", y)], [0, 0, 1]], dtype=np.float64)


def scale(x: float, y: float | None = None) -> npt.NDArray[np.float64]:
    """A transform that scales from the origin, by `x` alone or by each along its axis."""
    return np.diag([finite("x", x), finite("y", x if y is None else y), 1.0])


def rotate(degrees: float, center: Point = (0, 0)) -> npt.NDArray[np.float64]:
    """A transform that turns about `center`, clockwise as y runs down."""
    angle, (x, y) = math.radians(finite("degrees", degrees)), numbers("center", center, "x, y")
    cos, sin = math.cos(angle), math.sin(angle)
    return np.array([[cos, -sin, x - cos * x + sin * y], [sin, cos, y - sin * x - cos * y], [0, 0, 1]])


def _parse(name: str, data: str) -> _native.Path:
    # An arc becomes more curves the larger it is, without bound.
    has_arcs = "a" in data or "A" in data
    if has_arcs and any(float(found) > _LARGEST_WITH_ARCS for found in _NUMBER.findall(data)):
        raise ValueError(f"`{name}` has arcs, so its numbers must be at most {_LARGEST_WITH_ARCS:g}")
    return _native.Path.parse(name, data)


class Path:
    """Lines and curves, from SVG's path data such as "M0 0L9 9L0 9Z". It never changes, and `+` joins two."""

    __module__ = "windrule"

    def __init__(self, data: str = "") -> None:
        if not isinstance(data, str):
            raise TypeError(f"`data` must be SVG path data, not {type(data).__name__}")
        self._path = _parse("data", data)

    @classmethod
    def _of(cls, path: _native.Path) -> "Path":
        made = cls.__new__(cls)
        made._path = path
        return made

    @classmethod
    def rect(cls, x: float, y: float, width: float, height: float, radius: float = 0) -> "Path":
        """A rectangle from its top left corner, with corners of `radius`."""
        box = finite("x", x), finite("y", y), finite("width", width), finite("height", height)
        return cls._of(_native.Path.rect(box, finite("radius", radius, 0)))

    @classmethod
    def circle(cls, x: float, y: float, radius: float) -> "Path":
        """A circle about a point."""
        return cls.ellipse(x, y, finite("radius", radius, 0), radius)

    @classmethod
    def ellipse(cls, x: float, y: float, x_radius: float, y_radius: float) -> "Path":
        """An ellipse about a point."""
        radii = finite("x_radius", x_radius, 0), finite("y_radius", y_radius, 0)
        return cls._of(_native.Path.ellipse((finite("x", x), finite("y", y), *radii)))

    @classmethod
    def polygon(cls, points: ArrayLike) -> "Path":
        """A closed path through n × 2 points on the host."""
        return cls._of(_native.Path.through(points, True))

    @classmethod
    def polyline(cls, points: ArrayLike) -> "Path":
        """An open path through n × 2 points on the host."""
        return cls._of(_native.Path.through(points, False))

    def transformed(self, transform: TransformLike) -> "Path":
        """A copy with each point mapped."""
        return self._of(self._path.transformed(affine(transform)))

    @property
    def bounds(self) -> Bounds:
        """Its left, top, right and bottom."""
        return self._path.bounds()

    def __add__(self, other: "Path") -> "Path":
        return self._of(self._path.joined(other._path)) if isinstance(other, Path) else NotImplemented

    def __repr__(self) -> str:
        return f"Path({self._path.data()!r})"


class Text:
    """A string that has been shaped, to measure or to draw many times. Its anchor is at the origin.

    `font` is a list of families as in CSS, or the path of a TrueType or OpenType file. It is the embedded DejaVu Sans
    by default. Characters that it lacks come from the system's fonts. Lines end at line breaks and at `max_width`.
    """

    __module__ = "windrule"

    def __init__(
        self,
        string: str,
        size: float = 16,
        *,
        font: str | os.PathLike[str] | None = None,
        weight: int = 400,
        italic: bool = False,
        align: Literal["left", "center", "right"] = "left",
        baseline: Literal["alphabetic", "top", "middle", "bottom"] = "alphabetic",
        max_width: float | None = None,
        line_height: float | None = None,
    ) -> None:
        if not isinstance(string, str):
            raise TypeError(f"`string` must be a str, not {type(string).__name__}")
        if not isinstance(font, str | os.PathLike | None):
            raise TypeError(f"`font` must be a family or a path, not {type(font).__name__}")
        is_file = isinstance(font, os.PathLike) or str(font).lower().endswith((".ttf", ".otf", ".ttc", ".otc"))
        style = {
            "size": finite("size", size, 0),
            "family": None if is_file else font,
            "file": font if is_file else None,
            "weight": whole("weight", weight, most=1000),
            "italic": bool(italic),
            "align": one_of("align", align, ("left", "center", "right")),
            "baseline": one_of("baseline", baseline, ("alphabetic", "top", "middle", "bottom")),
            "max_width": None if max_width is None else finite("max_width", max_width, 0),
            "line_height": None if line_height is None else finite("line_height", line_height, 0),
        }
        self._text = _native.Text(string, style)

    @property
    def bounds(self) -> Bounds:
        """The left, top, right and bottom of its lines. The height does not depend on the letters."""
        return self._text.bounds()

    def outline(self) -> Path:
        """Its glyphs as one path."""
        return Path._of(self._text.outline())


Shape: TypeAlias = Path | Text | str


def native_path(name: str, shape: Shape) -> _native.Path:
    if isinstance(shape, str):
        return _parse(name, shape)
    if not isinstance(shape, Path | Text):
        raise TypeError(f"`{name}` must be a Path, a Text or SVG path data, not {type(shape).__name__}")
    return shape._path if isinstance(shape, Path) else shape._text.outline()


def native_shape(shape: Shape) -> _native.Path | _native.Text:
    return shape._text if isinstance(shape, Text) else native_path("shape", shape)
