"""SVG files as scenes and pixels."""

import os
from collections.abc import Iterable
from typing import Any, Literal

from . import _native
from ._arrays import DeviceLike
from ._checks import number, one_of, whole
from ._native import Array
from ._paints import ColorLike
from ._scene import Scene
from ._shapes import Bounds

_Path = str | os.PathLike[str]


class Svg:
    """A parsed SVG or SVGZ. Parsing warns of all that is left out.

    `source` is a path, a file's bytes, or text that starts with `<`. `element` keeps only the element with that id,
    and `stylesheet` is CSS that overrides the file's attributes. `fonts` are folders of fonts. The drawing may refer
    to files in its own folder and in those of `resources`.
    """

    def __init__(
        self,
        source: _Path | bytes,
        *,
        dpi: float = 96.0,
        element: str | None = None,
        stylesheet: str | None = None,
        color_scheme: Literal["light", "dark"] = "light",
        languages: str | Iterable[str] = "en",
        fonts: _Path | Iterable[_Path] = (),
        system_fonts: bool = True,
        resources: _Path | Iterable[_Path] = (),
    ) -> None:
        if isinstance(source, str) and source.lstrip("\ufeff \t\r\n").startswith("<"):
            source = source.encode()
        if not isinstance(source, str | os.PathLike | bytes | bytearray | memoryview):
            raise TypeError(f"`source` must be a path, bytes or SVG text, not {type(source).__name__}")
        path, contents = (source, b"") if isinstance(source, str | os.PathLike) else (None, bytes(source))
        options = {
            "path": path,
            "dpi": number("dpi", dpi),
            "element": element,
            "stylesheet": stylesheet,
            "dark": one_of("color_scheme", color_scheme, ("light", "dark")) == "dark",
            "languages": [languages] if isinstance(languages, str) else list(languages),
            "fonts": _folders("fonts", fonts),
            "system_fonts": bool(system_fonts),
            "resources": _folders("resources", resources),
        }
        self._svg = _native.Svg(contents, options)

    @property
    def size(self) -> tuple[float, float]:
        """The width and height that the file asks for, in CSS pixels."""
        return self._svg.size()

    def elements(self) -> dict[str, Bounds]:
        """The left, top, right and bottom of each element that has an id and is drawn."""
        return dict(self._svg.elements())

    def scene(self) -> Scene:
        """A copy of its drawing calls, to add to, or to append to another scene or a canvas."""
        scene = Scene()
        scene._scene = self._svg.scene()
        return scene

    def render(
        self,
        *,
        width: int | None = None,
        height: int | None = None,
        zoom: float = 1.0,
        background: ColorLike = "transparent",
        device: DeviceLike = None,
    ) -> Array:
        """Height × width × 4 bytes of straight RGBA.

        The aspect ratio is kept: a missing side follows from the other, with both the drawing is fitted at the top
        left, and with neither `zoom` scales its own size.
        """
        return self._svg.render(_sides(width, height, zoom), background, device)

    def save(
        self,
        path: _Path,
        *,
        width: int | None = None,
        height: int | None = None,
        zoom: float = 1.0,
        background: ColorLike = "transparent",
        device: DeviceLike = None,
    ) -> None:
        """Writes the same as PDF, PNG, JPEG, WebP, TIFF, TGA or EXR."""
        size, view = self._svg.frame(_sides(width, height, zoom))
        self.scene().save(path, size, background=background, transform=view, device=device)


def render_svg(
    source: _Path | bytes,
    *,
    width: int | None = None,
    height: int | None = None,
    zoom: float = 1.0,
    background: ColorLike = "transparent",
    device: DeviceLike = None,
    **options: Any,
) -> Array:
    """Parses an `Svg` with `options`, and renders it as height × width × 4 bytes of straight RGBA."""
    return Svg(source, **options).render(width=width, height=height, zoom=zoom, background=background, device=device)


def _sides(width: int | None, height: int | None, zoom: float) -> tuple[int | None, int | None, float]:
    return (
        None if width is None else whole("width", width),
        None if height is None else whole("height", height),
        number("zoom", zoom),
    )


def _folders(name: str, given: _Path | Iterable[_Path]) -> list[_Path]:
    folders = [given] if isinstance(given, str | os.PathLike) else list(given)
    for folder in folders:
        if not os.path.isdir(folder):
            raise ValueError(f"`{name}` must be folders, and {os.fspath(folder)!r} is not one")
    return folders
