"""Where the cells or nodes of a grid lie."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np

from ._arguments import alike
from ._checks import items, one_of
from ._columns import Column, column, position
from ._plot import Series, Settings

_PLACES = ("x_edges", "y_edges", "x_centres", "y_centres")
# The places in one row or column of a meshgrid may differ by this share of the least gap to the next.
_SKEW = 0.01


def split(names: tuple[str, ...], arrays: tuple[Any, ...]) -> tuple[Any, Any, dict[str, Any]]:
    """x, y and the rest, from matplotlib's optional leading x and y."""
    if len(arrays) not in (len(names), len(names) + 2):
        listed = ", ".join(names)
        raise TypeError(f"the arguments must be ({listed}) or (x, y, {listed}), not {len(arrays)} arrays")
    x, y = arrays[: -len(names)] or (None, None)
    return x, y, dict(zip(names, arrays[-len(names) :], strict=True))


def on_grid(kind: str, x: Any, y: Any, arrays: dict[str, Any], extent: Any, earlier: Iterable[Series]) -> Series:
    """With no places of its own, a grid lies over the chart's last one."""
    columns = alike(**arrays)
    if any(len(each.shape) != 2 or each.shape != columns[0].shape for each in columns):
        raise ValueError(f"`{columns[0].name}` must have the shape (rows, columns), not {columns[0].shape}")
    if extent is not None and (x is not None or y is not None):
        raise ValueError("give `extent` or `x` and `y`, not both")

    given = {name: column(name, values) for name, values in (("x", x), ("y", y)) if values is not None}
    lines = {name: _line(places, name == "x") for name, places in given.items()}
    if None in lines.values():
        # As from meshgrid(indexing="ij").
        lines = {name: _line(places, name != "x") for name, places in given.items()}
        columns = [each.transposed() for each in columns]
    shape = columns[0].shape
    places: Settings = {}
    for name, line in lines.items():
        count = shape[name == "x"]
        if line is None:
            raise ValueError("`x` and `y` must have one x for each column and one y for each row")
        if len(line) not in (count, count + 1):
            raise ValueError(f"`{name}` must have {count} centres or {count + 1} edges, not {len(line)} values")
        places[f"{name}_centres" if len(line) == count else f"{name}_edges"] = line
    if extent is not None:
        left, right, bottom, top = edges_of(extent)
        places = {"x_edges": [left, right], "y_edges": [bottom, top]}
    return Series(kind, columns, places or _inherited(shape, earlier), shape)


def edges_of(extent: Any) -> list[float]:
    return [position("extent", edge) for edge in items("extent", extent, 4, "left, right, bottom, top")]


def picture_places(extent: Any, origin: str) -> tuple[Settings, bool]:
    """The places of a picture's pixels, and whether y then runs down."""
    starts_at_top = one_of("origin", origin, ("upper", "lower")) == "upper"
    if extent is None:
        return {}, starts_at_top
    left, right, bottom, top = edges_of(extent)
    return {"x_edges": [left, right], "y_edges": [top, bottom] if starts_at_top else [bottom, top]}, bottom > top


def meshed(x: Any, y: Any, like: Column) -> tuple[Any, Any]:
    """An x and a y for each node of a grid, if there is one for each column and row, or none."""
    if x is None:
        if len(like.shape) != 2:
            raise ValueError(
                f"with no `x` and `y`, `{like.name}` must have the shape (rows, columns), not {like.shape}"
            )
        x, y = (np.arange(count) for count in like.shape[::-1])
    x, y = column("x", x), column("y", y)
    if len(like.shape) == 2 and (y.shape, x.shape) == ((like.shape[0],), (like.shape[1],)):
        x, y = np.meshgrid(x.read(), y.read())
    return x, y


def names_along(places: Column) -> list[str]:
    """The name of each column or row."""
    names = [(places.names or [])[code] for code in places.values.flat if code >= 0]
    if len(set(names)) != places.size:
        raise ValueError(f"`{places.name}` must have a name for each column or row, and none twice")
    return names


def _line(places: Column, along_rows: bool) -> list[float] | None:
    """The values of a 1-D array, or those that every row or column of a 2-D one has. Only they leave a device."""
    if places.names is not None:
        return [float(place) for place in range(places.size)]
    if len(places.shape) not in (1, 2):
        raise ValueError(f"`{places.name}` must have one or two dimensions, not the shape {places.shape}")
    if len(places.shape) == 1 or not places.size:
        return [*places.read().ravel()]
    grid = places.read() if places.is_on_host or not hasattr(places.values, "T") else places.values
    grid = grid if along_rows else grid.T
    line = column(places.name, grid[0]).read()
    gap = np.abs(np.diff(line)).min() if len(line) > 1 else 0.0
    return [*line] if float(abs(grid - grid[:1]).max()) <= _SKEW * gap else None


def _inherited(shape: tuple[int, ...], earlier: Iterable[Series]) -> Settings:
    for series in reversed([*earlier]):
        places = {key: series.settings[key] for key in _PLACES if key in series.settings}
        is_extent = all(key.endswith("edges") and len(line) == 2 for key, line in places.items())
        if places and (series.grid == shape or is_extent):
            return places
    return {}
