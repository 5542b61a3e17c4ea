"""Drawing onto the caller's image."""

import math
import numbers
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from . import _native
from ._arrays import ArrayLike
from ._images import Layout
from ._paints import ColorLike
from ._scene import Drawing
from ._shapes import finite

if TYPE_CHECKING:
    from typing_extensions import Self


class Canvas(Drawing):
    """Draws onto `image` in place, on its own device. Nothing changes until `flush`, or the end of a `with` block.

    The image is grey, grey and alpha, RGB or RGBA, with any strides, and its `layout` is found as `resize` finds it.
    For OpenCV's BGR, give `frame[..., ::-1]`. A pixel that nothing covers keeps its bytes. `white` is the value of full
    intensity: by default 1 for floats, the greatest value of an integer of 8 or 16 bits, and 255 for wider ones.

    It has the drawing calls of a `Scene`. Their blend modes see earlier calls, and not the image.
    """

    __module__ = "windrule"

    def __init__(self, image: ArrayLike, *, layout: Layout = None, white: float | None = None) -> None:
        if isinstance(image, list | tuple) or type(image).__module__.startswith("jax"):
            raise TypeError(f"`image` must be an array that can be changed in place, not {type(image).__name__}")
        self.width, self.height, self.device = _native.describe_canvas(image, layout)
        super().__init__(self.device)
        self._image, self._layout = image, layout
        self._white = None if white is None else finite("white", white, 1e-30, 1e30)
        self._steps: list[object] = []

    def boxes(
        self,
        xyxy: ArrayLike,
        labels: Iterable[object] | None = None,
        *,
        colors: ColorLike | Iterable[ColorLike] | None = None,
        width: float = 2,
        text_size: float = 14,
        fill: bool = False,
    ) -> None:
        """Draws rectangles from n × 4 pixels of left, top, right and bottom, which `flush` reads where they lie.

        Each line lies just inside its box, and each label above it where there is room. A box with NaN is left out.
        `colors` is one colour or one for each. By default a label's first word chooses, alike in every frame.
        """
        self._check_closed("draw boxes")
        count = _native.count_boxes(xyxy, self.device)
        names = [] if labels is None else _labels(labels, count)
        line = math.inf if fill else finite("width", width, 0)
        step = xyxy, names, _colors(colors, count), line, finite("text_size", text_size, 1, 4096)
        self._end_scene()
        self._steps.append(step)

    def flush(self) -> None:
        """Draws all that was asked for since the last flush. When it returns, the image is ready on any stream."""
        self._check_closed("flush")
        self._end_scene()
        steps, self._steps = self._steps, []
        _native.draw_on(self._image, self._layout, self._white, steps)

    def _end_scene(self) -> None:
        if not self._scene.is_empty():
            self._steps.append(self._scene)
            self._scene = self._scene.emptied()

    def __enter__(self) -> "Self":
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is None:
            self.flush()


def _labels(labels: Any, count: int) -> list[str]:
    if isinstance(labels, str):
        return [labels] * count
    if not isinstance(labels, Iterable):
        raise TypeError(f"`labels` must be a list, not {type(labels).__name__}")
    found = ["" if it is None else str(it) for it in (labels.tolist() if hasattr(labels, "tolist") else labels)]
    if len(found) != count:
        raise ValueError(f"`labels` has {len(found)} items, and `xyxy` has {count} boxes")
    return found


def _colors(colors: Any, count: int) -> list[tuple[float, ...]]:
    if colors is None:
        return []
    found = [colors] if isinstance(colors, str) or not isinstance(colors, Iterable) else list(colors)
    if found and isinstance(found[0], numbers.Real):
        found = [found]
    if len(found) not in (1, count):
        raise ValueError(f"`colors` has {len(found)} items, and `xyxy` has {count} boxes")
    return [_native.rgba("colors", color) for color in found]
