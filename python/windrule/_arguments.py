"""The arguments that many kinds of plot share, as the library's columns and settings."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np

from . import _native
from ._checks import items, number, number_or_none, one_of, whole
from ._columns import Column, column, index_of
from ._errors import warn
from ._plot import Settings
from ._style import rgba
from ._sums import cumsum

_PIXELS_A_POINT = 96 / 72
# Clipping a colour by less than half of a byte's step does not show.
_SLACK = 0.5 / 255


def alike(**arguments: Any) -> list[Column]:
    """Columns of one shape. A single value stands for a column of it."""
    columns = [column(name, values) for name, values in arguments.items()]
    first = next((each for each in columns if each.shape), columns[0])
    return [matched(each, first) for each in columns]


def matched(own: Column, other: Column) -> Column:
    if not own.shape and other.shape:
        if own.is_numeric and not other.is_on_host:
            return column(own.name, _native.repeat_beside(own.values, other.values, other.shape))
        values = own.read() if own.is_numeric else own.values
        return Column(own.name, np.broadcast_to(values, other.shape), other.shape, epoch=own.epoch, names=own.names)
    if _squeezed(own.shape) != _squeezed(other.shape):
        raise ValueError(f"`{own.name}` must have the shape of `{other.name}`, {other.shape}, not {own.shape}")
    return own


def along_x(x: Any, y: Any, name: str = "y") -> list[list[Column]]:
    """x and y for each column of a 1-D or 2-D `y`. With no `y`, `x` stands for it, against its index."""
    if y is None:
        x, y = index_of(x, None), x
    values = column(name, y)
    if len(values.shape) > 2:
        raise ValueError(f"`{name}` must have one dimension, or two with a series in each column, not {values.shape}")
    places = column("x", _row_numbers(values) if x is None else x)
    if len(values.shape) < 2 or places.size == values.size == max(values.shape):
        if len(_squeezed(places.shape)) > 1:
            raise ValueError(f"`x` must have one dimension, as `{name}` has, not the shape {places.shape}")
        return [alike(**{"x": places, name: values})]
    ys = values.parts(1)
    xs = places.parts(1) if places.shape == values.shape else [places] * len(ys)
    return [[x, matched(y, x)] for x, y in zip(xs, ys, strict=True)]


def several(values: Any) -> list[Any]:
    """The arrays in a list of them, or none."""
    return list(values) if isinstance(values, list | tuple) and all(map(_is_array, values)) else []


def labels_for(label: Any, values: Any, count: int) -> list[Any]:
    """A label for each of several series. A data frame has its own."""
    if label is None and hasattr(values, "columns"):
        label = list(values.columns)
    if count == 1 and not isinstance(label, list | tuple):
        return [label]
    if label is None or isinstance(label, str):
        return [label] * count
    return list(items("label", label, count, f"{count} labels"))


def paint(color: Any, alpha: Any, like: Column | None, theme: object) -> Settings:
    """One colour and alpha, or where there are rows `like` a column's, perhaps one for each."""
    settings: Settings = {}
    if like is not None and _is_array(alpha):
        settings["alphas"] = intensities(matched(column("alpha", alpha), like))
    else:
        settings["opacity"] = number_or_none("alpha", alpha)
    if color is None:
        return settings
    is_tuple = isinstance(color, tuple) and len(color) in (3, 4) and not any(map(_is_array, color))
    if like is None or isinstance(color, str) or (is_tuple and not isinstance(color[0], str)):
        return settings | {"color": rgba("color", color, theme)}

    colors = column("color", color)
    if colors.names and isinstance(color, list | tuple | np.ndarray):
        colors = _named_colors(colors, theme)
    if colors.is_numeric and colors.shape[-1:] in ((3,), (4,)) and _squeezed(colors.shape) != _squeezed(like.shape):
        if len(colors.shape) == 1:
            return settings | {"color": rgba("color", colors.read().tolist(), theme)}
        channels = intensities(colors).parts(len(colors.shape) - 1)
        return settings | with_channels([matched(channel, like) for channel in channels], settings)
    return settings | {"color_values": matched(colors, like)}


def with_channels(channels: list[Column], settings: Settings) -> Settings:
    if len(channels) == 4 and "alphas" in settings:
        raise ValueError(f"`alpha` must be one number, since `{channels[0].name}` has alphas of its own")
    return {"rgb": tuple(channels[:3])} | ({"alphas": channels[3]} if len(channels) == 4 else {})


def intensities(values: Column) -> Column:
    """Floats run to 1, and uint8 and uint16 to their greatest. Other integers are taken for bytes, as in matplotlib."""
    if values.is_numeric and (values.dtype in ("uint8", "uint16") or "float" in values.dtype):
        is_checked = "float" in values.dtype and isinstance(values.values, np.ndarray)
        if is_checked and np.any((values.values < -_SLACK) | (values.values > 1 + _SLACK)):
            warn(f"`{values.name}` has floats outside 0 to 1, which are clipped")
        return values
    if values.is_numeric and isinstance(values.values, np.ndarray):
        if values.dtype == "bool":
            return column(values.name, values.values.astype(np.float32))
        if values.size and not 0 <= values.values.min() <= values.values.max() <= 255:
            raise ValueError(f"`{values.name}` has integers, so they must be from 0 to 255")
        return column(values.name, values.values.astype(np.uint8))
    found = values.dtype if values.is_numeric else "times or names"
    raise TypeError(f"`{values.name}` must have floats, uint8 or uint16 for its colours, not {found}")


def sizes(size: Any, like: Column, name: str = "size") -> Settings:
    if _is_array(size):
        return {"diameters": matched(column(name, size), like)}
    return {"size": number_or_none(name, size)}


def marker_sizes(size: Any, squares: Any, area: Any, area_label: str, like: Column) -> Settings:
    if squares is not None:
        if size is not None or area is not None:
            raise ValueError("give `s`, or else `size` or `area`")
        if not _is_array(squares):
            return {"size": max(number("s", squares), 0.0) ** 0.5 * _PIXELS_A_POINT}
        areas = matched(column("s", squares), like)
        if not areas.is_numeric or not hasattr(areas.values, "__pow__"):
            raise TypeError("`s` must be an array of numbers that has `**`; `size` takes diameters from any")
        return {"diameters": replace(areas, function=_diameters)}
    if area is not None:
        return {"areas": (matched(column("area", area), like), area_label), "size": number_or_none("size", size)}
    return sizes(size, like)


def errors(name: str, given: Any, like: Column) -> tuple[Column, ...] | None:
    """How far bars reach below and above: one number, one for each row, or two rows of those."""
    if given is None:
        return None
    if isinstance(given, list | tuple) and len(given) == 2 and all(map(_is_array, given)):
        return tuple(matched(column(name, side), like) for side in given)
    both = column(name, given)
    return tuple(both.parts(0)) if both.shape == (2, like.size) else (matched(both, like),) * 2


def width_of(linewidth: Any) -> float | None:
    return None if linewidth is None else number("linewidth", linewidth)


def steps_of(step: Any) -> Any:
    return None if step is None else one_of("step", step, ("pre", "post", "mid"))


def arrows(size: Any, normalize: Any, full_size: Any, linewidth: Any) -> Settings:
    return {
        "size": number_or_none("size", size),
        "normalized": bool(normalize),
        "full_size": number_or_none("full_size", full_size),
        "width": width_of(linewidth),
    }


def levels_of(levels: Any) -> Settings:
    if _is_array(levels):
        return {"levels": column("levels", levels).read().ravel().tolist()}
    return {"level_count": None if levels is None else whole("levels", levels, most=60)}


def bins_of(bins: Any) -> tuple[int | None, tuple[float, float] | None]:
    """Their number and their outer edges, as far as those are given."""
    if bins is None or (isinstance(bins, str) and bins == "auto"):
        return None, None
    if not _is_array(bins):
        return whole("bins", bins, most=4096), None
    edges = column("bins", bins).read().ravel()
    gaps = np.diff(edges)
    if not gaps.size or not gaps.min() > 0 or np.ptp(gaps) > 1e-3 * gaps.min():
        raise ValueError(
            "`bins` must be a number or evenly spaced, rising edges; on a log axis they grow by themselves"
        )
    return len(gaps), (edges[0], edges[-1])


def oriented_like(grid: Column, settings: Settings) -> Settings:
    """The settings with their columns transposed, if the grid's values are."""

    def turned(value: Any) -> Any:
        if isinstance(value, tuple):
            return tuple(map(turned, value))
        return value.transposed() if isinstance(value, Column) else value

    return {key: turned(value) for key, value in settings.items()} if grid.is_transposed else settings


def _row_numbers(values: Column) -> Any:
    """They are made on the device of the values, so that they need no upload for each frame."""
    rows = values.shape[:1] or (1,)
    if values.is_on_host:
        return np.arange(rows[0], dtype=np.uint32)
    return cumsum(_native.repeat_beside(np.uint32(1), values.values, rows), exclusive=True, dtype="uint32")


def _diameters(squares: Any) -> Any:
    return squares**0.5 * _PIXELS_A_POINT


def _named_colors(colors: Column, theme: object) -> Column:
    """Names that are all colours stand for those."""
    try:
        table = np.array([*(rgba("color", name, theme) for name in colors.names or ()), (0, 0, 0, 0)], np.float32)
    except ValueError:
        return colors
    rows = table[colors.values]
    return column("color", rows[..., :3] if np.all(rows[..., 3] == 1) else rows)


def _is_array(value: Any) -> bool:
    if hasattr(value, "shape"):
        return len(value.shape) > 0
    return not isinstance(value, str) and (hasattr(value, "__len__") or hasattr(value, "__dlpack__"))


def _squeezed(shape: tuple[int, ...]) -> list[int]:
    return [side for side in shape if side != 1]
