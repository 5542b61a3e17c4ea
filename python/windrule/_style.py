"""Colours, themes, and matplotlib's names for markers, dashes and colour maps."""

import re
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from . import _native
from ._checks import number, number_or_none, one_of
from ._paints import ColorLike

Rgba = tuple[float, float, float, float]

_LETTERS = {
    "b": "#00f",
    "g": "#008000",
    "r": "#f00",
    "c": "#00bfbf",
    "m": "#bf00bf",
    "y": "#bfbf00",
    "k": "#000",
    "w": "#fff",
}
_TABLEAU = {
    "tab:blue": "#1f77b4",
    "tab:orange": "#ff7f0e",
    "tab:green": "#2ca02c",
    "tab:red": "#d62728",
    "tab:purple": "#9467bd",
    "tab:brown": "#8c564b",
    "tab:pink": "#e377c2",
    "tab:gray": "#7f7f7f",
    "tab:olive": "#bcbd22",
    "tab:cyan": "#17becf",
}
_COLORS = {"none": "transparent", **_LETTERS, **_TABLEAU}
_MARKERS = {".": "point", "o": "circle", "s": "square", "^": "triangle", "x": "cross", "+": "plus", "*": "star"}
# In line widths.
_DASHES = {"solid": (), "dashed": (3.7, 1.9), "dotted": (0.5, 2.2), "dashdot": (6.4, 2.0, 0.5, 2.0)}
_LINE_STYLES = {"--": "dashed", "-.": "dashdot", "-": "solid", ":": "dotted"}
_COLOR_MAPS = {
    **{name: (name, False) for name in ("viridis", "magma", "inferno", "plasma", "cividis", "blues", "greys")},
    "blue-red": ("blue-red", False),
    "gray": ("greys", True),
    "grey": ("greys", True),
    "rdbu": ("blue-red", True),
}


@dataclass(frozen=True)
class Theme:
    """The colours and type of a figure. Both the light and the dark palette are safe for colour blindness."""

    _: KW_ONLY
    dark: bool = False
    background: ColorLike | None = None
    palette: Sequence[ColorLike] | None = None
    font: str | None = None
    """Families to try, as in CSS, among the system's fonts."""
    font_size: float | None = None
    """Of tick labels, in logical pixels. Titles and spacing follow it."""


def describe_theme(theme: Theme | str) -> tuple[bool, dict[str, Any]]:
    if not isinstance(theme, Theme):
        return one_of("theme", theme, ("light", "dark")) == "dark", {}
    plain: tuple[bool, dict[str, Any]] = bool(theme.dark), {}
    return plain[0], {
        "background": None if theme.background is None else rgba("background", theme.background, plain),
        "palette": None if theme.palette is None else [rgba("palette", color, plain) for color in theme.palette],
        "font": theme.font,
        "font_size": number_or_none("font_size", theme.font_size),
    }


def rgba(name: str, color: Any, theme: object) -> Rgba:
    """A CSS colour, 3 or 4 numbers, one of matplotlib's short names, or a place in the theme's palette such as "C1"."""
    if isinstance(color, str):
        if re.fullmatch(r"C[0-9]{1,6}", color):
            return _native.palette_color(theme, int(color[1:]))
        color = _COLORS.get(color, color)
    return _native.rgba(name, color)


def marker_name(marker: str | None) -> str | None:
    if marker is None:
        return None
    one_of("marker", marker, [*_MARKERS, *_MARKERS.values(), "none"])
    return _MARKERS.get(marker, marker)


def dashes(linestyle: str | Sequence[float], width: float | None) -> list[float]:
    """A named style grows with the line's width. Other lengths are in logical pixels."""
    if not isinstance(linestyle, str) and hasattr(linestyle, "__len__"):
        return [number("linestyle", length) for length in linestyle]
    name = one_of("linestyle", linestyle, [*_LINE_STYLES, *_DASHES])
    return [length * (width or 2.0) for length in _DASHES[_LINE_STYLES.get(name, name)]]


def parse_format(fmt: str) -> tuple[str | None, str | None, str | None]:
    """The colour, the marker and the line style in a string such as "r--o"."""
    if not isinstance(fmt, str):
        raise TypeError(f"`fmt` must be a string, not {type(fmt).__name__}; `line3d` takes a third column")
    found: list[str | None] = []
    rest = fmt
    for pattern in (r"C[0-9]|[bgrcmykw]", r"--|-\.|-|:", r"[.os^x+*]"):
        match = re.search(pattern, rest)
        found.append(match[0] if match else None)
        rest = re.sub(pattern, "", rest, count=1)
    if rest:
        raise ValueError(f'`fmt` must be a colour, a marker and a line style, such as "r--o", not {fmt!r}')
    color, linestyle, marker = found
    return color, marker, linestyle


def color_map(cmap: str) -> tuple[str, bool]:
    """The library's name for a colour map, and whether it is reversed."""
    lower = cmap.lower() if isinstance(cmap, str) else cmap
    is_reversed = isinstance(lower, str) and lower.endswith("_r")
    name, starts_reversed = _COLOR_MAPS[one_of("cmap", lower[:-2] if is_reversed else lower, _COLOR_MAPS)]
    return name, is_reversed != starts_reversed
