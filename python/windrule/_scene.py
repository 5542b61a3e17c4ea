"""Drawing calls, and scenes that record them."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Literal

from . import _native
from ._arrays import ArrayLike, DeviceLike, dtype_name
from ._checks import one_of, pixel_size, whole
from ._native import Array
from ._paints import ColorLike, PaintLike, Picture, native_paint
from ._shapes import (
    Bounds,
    Path,
    Point,
    Shape,
    Text,
    TransformLike,
    affine,
    finite,
    native_path,
    native_shape,
    numbers,
)

_BLEND_MODES = (
    "normal",
    "multiply",
    "screen",
    "overlay",
    "darken",
    "lighten",
    "color-dodge",
    "color-burn",
    "hard-light",
    "soft-light",
    "difference",
    "exclusion",
    "hue",
    "saturation",
    "color",
    "luminosity",
)


def _id(id: int | None) -> int | None:
    return None if id is None else whole("id", id, least=0, most=2**64 - 1)


def _is_even_odd(rule: str) -> bool:
    return bool(one_of("rule", rule, ("nonzero", "evenodd")) == "evenodd")


def _draw(transform: TransformLike, opacity: float, id: int | None = None, rule: str = "nonzero") -> tuple[Any, ...]:
    return affine(transform), finite("opacity", opacity, 0, 1), _is_even_odd(rule), _id(id)


def _pen(
    width: float, cap: str, join: str, miter_limit: float = 4, dashes: Iterable[float] = (), dash_offset: float = 0
) -> tuple[Any, ...]:
    return (
        finite("width", width, 0),
        one_of("cap", cap, ("butt", "round", "square")),
        one_of("join", join, ("miter", "round", "bevel")),
        finite("miter_limit", miter_limit, 1),
        [finite("dashes", length, 0) for length in dashes],
        finite("dash_offset", dash_offset),
    )


def _moved(transform: TransformLike, x: float, y: float, across: float = 1, down: float = 1) -> tuple[float, ...]:
    """`transform`, after a scale and then a move."""
    a, b, c, d, e, f = affine(transform)
    return a * across, b * across, c * down, d * down, a * x + c * y + e, b * x + d * y + f


class Drawing:
    """The calls that a `Scene` and a `Canvas` share. Later ones draw over earlier ones, and y runs down.

    A shape is a `Path`, a `Text` or SVG path data. A paint is a CSS colour, 3 or 4 numbers from 0 to 1, or a `Paint`.
    A `transform` is a matrix such as `translate` gives, and maps the shape with its stroke and its paint.
    """

    def __init__(self, device: DeviceLike) -> None:
        self._scene = _native.Scene(device)
        self._open_layers = 0

    def fill(
        self,
        shape: Shape,
        paint: PaintLike = "black",
        *,
        rule: Literal["nonzero", "evenodd"] = "nonzero",
        transform: TransformLike = None,
        opacity: float = 1,
        id: int | None = None,
    ) -> None:
        """Fills a shape. `id` is a number of your own for `Scene.ids_at`."""
        self._scene.draw(native_shape(shape), native_paint(paint), None, _draw(transform, opacity, id, rule))

    def stroke(
        self,
        shape: Shape,
        paint: PaintLike = "black",
        width: float = 1,
        *,
        cap: Literal["butt", "round", "square"] = "butt",
        join: Literal["miter", "round", "bevel"] = "miter",
        miter_limit: float = 4,
        dashes: Iterable[float] = (),
        dash_offset: float = 0,
        transform: TransformLike = None,
        opacity: float = 1,
        id: int | None = None,
    ) -> None:
        """Strokes a shape's outline. `dashes` are lengths that are on and off by turns."""
        pen = _pen(width, cap, join, miter_limit, dashes, dash_offset)
        self._scene.draw(native_shape(shape), native_paint(paint), pen, _draw(transform, opacity, id))

    def text(
        self,
        text: str | Text,
        position: Point,
        paint: PaintLike = "black",
        *,
        transform: TransformLike = None,
        opacity: float = 1,
        id: int | None = None,
        **style: Any,
    ) -> None:
        """Fills text with its anchor at `position`. For a string, `style` has the options of `Text`, such as `size`."""
        if isinstance(text, Text) and style:
            raise TypeError(f"`text` is shaped already, so it takes no {', '.join(style)}")
        placed = _moved(transform, *numbers("position", position, "x, y"))
        self.fill(
            text if isinstance(text, Text) else Text(text, **style), paint, transform=placed, opacity=opacity, id=id
        )

    def image(
        self,
        image: "ArrayLike | Picture",
        position: Point = (0, 0),
        size: tuple[float, float] | None = None,
        *,
        transform: TransformLike = None,
        opacity: float = 1,
        id: int | None = None,
    ) -> None:
        """Draws an image from its top left corner, at its own size or at (width, height). `Picture` has more options."""
        picture = image if isinstance(image, Picture) else Picture(image)
        (x, y), own = numbers("position", position, "x, y"), (picture.width, picture.height)
        width, height = own if size is None else numbers("size", size, "width, height")
        placed = _moved(transform, x, y, width / own[0], height / own[1])
        self.fill(Path.rect(0, 0, *own), picture, transform=placed, opacity=opacity, id=id)

    def markers(
        self,
        points: ArrayLike,
        paint: PaintLike | None = None,
        *,
        shape: Shape | None = None,
        sizes: "ArrayLike | float" = 6,
        colors: "ArrayLike | None" = None,
        transform: TransformLike = None,
        opacity: float = 1,
    ) -> None:
        """Fills `shape`, or else a disc of diameter 1, at each of n × 2 points, scaled by one size or by one for each.

        `colors` are n × 4 bytes of RGBA. The arrays are copied within their device, and points with NaN are left out.
        """
        marker = Path.circle(0, 0, 0.5)._path if shape is None else native_path("shape", shape)
        has_sizes = hasattr(sizes, "__len__") or hasattr(sizes, "__dlpack__")
        if not has_sizes:
            size = finite("sizes", sizes, 0)
            marker = marker.transformed((size, 0, 0, size, 0, 0))
        paint = ("black" if colors is None else "white") if paint is None else paint
        columns = points, sizes if has_sizes else None, colors
        self._scene.draw_series(
            columns, marker, native_paint(paint), _pen(0, "butt", "miter"), _draw(transform, opacity)
        )

    def polyline(
        self,
        points: ArrayLike,
        paint: PaintLike = "black",
        width: float = 1,
        *,
        cap: Literal["butt", "round", "square"] = "butt",
        join: Literal["miter", "round", "bevel"] = "round",
        transform: TransformLike = None,
        opacity: float = 1,
    ) -> None:
        """Strokes a line through n × 2 points, which are copied within their device. A point with NaN leaves a gap."""
        pen, draw = _pen(width, cap, join), _draw(transform, opacity)
        self._scene.draw_series((points, None, None), None, native_paint(paint), pen, draw)

    def blurred_rect(
        self,
        rect: tuple[float, float, float, float],
        deviation: float,
        color: ColorLike = "black",
        *,
        radius: float = 0,
        transform: TransformLike = None,
        opacity: float = 1,
    ) -> None:
        """Fills (x, y, width, height) as a Gaussian blur would show it. This is the cheap shadow of a box."""
        box, sizes = (
            numbers("rect", rect, "x, y, width, height"),
            (finite("radius", radius, 0), finite("deviation", deviation, 0)),
        )
        self._scene.blurred_rect(box, *sizes, color, _draw(transform, opacity))

    def append(self, other: "Scene", transform: TransformLike = None, *, id: int | None = None) -> None:
        """Repeats the calls of `other` as they are now. It takes the same time whatever their number."""
        self._scene.append(_calls_of("other", other), affine(transform), _id(id))

    @contextmanager
    def clip(
        self, shape: Shape, *, rule: Literal["nonzero", "evenodd"] = "nonzero", invert: bool = False
    ) -> Iterator[None]:
        """What the `with` block draws shows only within `shape`, or with `invert` only outside it."""
        self._scene.push_clip(native_path("shape", shape), _is_even_odd(rule), bool(invert))
        with self._layer():
            yield

    @contextmanager
    def group(self, opacity: float = 1, *, blend: str = "normal") -> Iterator[None]:
        """What the `with` block draws is blended as a whole with the calls beneath it."""
        self._scene.push_group(
            finite("opacity", opacity, 0, 1), _BLEND_MODES.index(one_of("blend", blend, _BLEND_MODES))
        )
        with self._layer():
            yield

    @contextmanager
    def mask(self, mask: "Scene", *, by: Literal["alpha", "luminance"] = "alpha") -> Iterator[None]:
        """What the `with` block draws shows only as far as `mask` is opaque, or bright."""
        calls, by_luminance = _calls_of("mask", mask), one_of("by", by, ("alpha", "luminance")) == "luminance"
        with self.group():
            yield
            self._scene.begin_mask(by_luminance)
            self._scene.append(calls, affine(None), None)

    @contextmanager
    def blur(self, deviation: float) -> Iterator[None]:
        """What the `with` block draws is blurred."""
        with self._filter(deviation, None):
            yield

    @contextmanager
    def shadow(self, offset: Point = (2, 2), deviation: float = 2, color: ColorLike = "#0008") -> Iterator[None]:
        """What the `with` block draws casts a shadow."""
        with self._filter(deviation, (numbers("offset", offset, "x, y"), _native.rgba("color", color))):
            yield

    @contextmanager
    def _layer(self) -> Iterator[None]:
        self._open_layers += 1
        try:
            yield
        finally:
            self._open_layers -= 1
            self._scene.pop_layer()

    @contextmanager
    def _filter(self, deviation: float, shadow: tuple[Any, ...] | None) -> Iterator[None]:
        """A filter's region depends on what it is given, so the block draws into a scene of its own."""
        deviation, outer = finite("deviation", deviation, 0), self._scene
        self._scene, self._open_layers = outer.emptied(), self._open_layers + 1
        try:
            yield
            outer.append_filtered(self._scene, deviation, shadow)
        finally:
            self._scene, self._open_layers = outer, self._open_layers - 1

    def _check_closed(self, action: str) -> None:
        if self._open_layers:
            raise ValueError(f"cannot {action} inside the `with` block of a layer")


def _calls_of(name: str, scene: "Scene") -> _native.Scene:
    if not isinstance(scene, Scene):
        raise TypeError(f"`{name}` must be a Scene, not {type(scene).__name__}")
    scene._check_closed(f"use `{name}`")
    return scene._scene.copy()


class Scene(Drawing):
    """A list of drawing calls, to render or to save at any size.

    It is drawn on `device`. By default that is the GPU of its first CUDA array, or else the CPU.
    """

    __module__ = "windrule"

    def __init__(self, *, device: DeviceLike = None) -> None:
        super().__init__(device)

    @property
    def bounds(self) -> Bounds | None:
        """The left, top, right and bottom of all but its markers and polylines, or `None` if that is nothing."""
        return self._scene.bounds()

    def ids_at(self, x: float, y: float) -> list[int]:
        """The `id` of each call that covers a point, from the top down. An append's comes before each of its calls'."""
        return self._scene.ids_at(finite("x", x), finite("y", y))

    def render(
        self,
        size: tuple[int, int],
        *,
        background: ColorLike = "transparent",
        transform: TransformLike = None,
        dtype: Any = "uint8",
        device: DeviceLike = None,
    ) -> Array:
        """Draws a frame of (width, height), as height × width × 4 of straight RGBA: uint8, float16 or float32."""
        self._check_closed("render")
        frame = pixel_size("size", size), affine(transform), background, device
        return _native.render_scene(self._scene, frame, dtype_name(dtype))

    def save(
        self,
        path: str | os.PathLike[str],
        size: tuple[int, int],
        *,
        background: ColorLike = "transparent",
        transform: TransformLike = None,
        device: DeviceLike = None,
    ) -> None:
        """Writes a frame of (width, height) as PDF, PNG, JPEG, WebP, TIFF, TGA or EXR, by the end of `path`."""
        self._check_closed("save")
        _native.save_scene(self._scene, (pixel_size("size", size), affine(transform), background, device), path)
