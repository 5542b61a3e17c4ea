"""SVG files as pixels."""

import os
from collections.abc import Iterable
from typing import Literal

from . import _native
from ._arrays import DeviceLike
from ._checks import number, one_of, whole
from ._native import Array
from ._paints import ColorLike

_Path = str | os.PathLike[str]


def render_svg(
    source: _Path | bytes,
    *,
    width: int | None = None,
    height: int | None = None,
    zoom: float = 1.0,
    background: ColorLike = "transparent",
    dpi: float = 96.0,
    element: str | None = None,
    stylesheet: str | None = None,
    color_scheme: Literal["light", "dark"] = "light",
    languages: str | Iterable[str] = "en",
    fonts: _Path | Iterable[_Path] = (),
    system_fonts: bool = True,
    resources: _Path | Iterable[_Path] = (),
    device: DeviceLike = None,
) -> Array:
    """Draws an SVG or SVGZ as height × width × 4 bytes of straight RGBA, and warns of all that it leaves out.

    `source` is a path, a file's bytes, or text that starts with `<`. The aspect ratio is kept: a missing side follows
    from the other, with both the drawing is fitted at the top left, and with neither `zoom` scales its own size.
    `element` draws only the element with that id, and `stylesheet` is CSS that overrides the file's attributes.
    `fonts` are folders of fonts. The drawing may refer to files in its own folder and in those of `resources`.
    """
    if isinstance(source, str) and source.lstrip("\ufeff \t\r\n").startswith("<"):
        source = source.encode()
    is_path = isinstance(source, str | os.PathLike)
    if not is_path and not isinstance(source, bytes | bytearray | memoryview):
        raise TypeError(f"`source` must be a path, bytes or SVG text, not {type(source).__name__}")
    options = {
        "path": source if is_path else None,
        "width": None if width is None else whole("width", width),
        "height": None if height is None else whole("height", height),
        "zoom": number("zoom", zoom),
        "dpi": number("dpi", dpi),
        "element": element,
        "stylesheet": stylesheet,
        "dark": one_of("color_scheme", color_scheme, ("light", "dark")) == "dark",
        "languages": [languages] if isinstance(languages, str) else list(languages),
        "fonts": _folders("fonts", fonts),
        "system_fonts": bool(system_fonts),
        "resources": _folders("resources", resources),
    }
    contents = b"" if isinstance(source, str | os.PathLike) else bytes(source)
    return _native.render_svg(contents, options, background, device)


def _folders(name: str, given: _Path | Iterable[_Path]) -> list[_Path]:
    folders = [given] if isinstance(given, str | os.PathLike) else list(given)
    for folder in folders:
        if not os.path.isdir(folder):
            raise ValueError(f"`{name}` must be folders, and {os.fspath(folder)!r} is not one")
    return folders
