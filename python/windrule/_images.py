"""Resizing, pixel operations and image files."""

import os
from typing import Literal

from . import _native
from ._arrays import ArrayLike, DeviceLike
from ._checks import items, whole
from ._native import Array
from .ops import Op

Layout = Literal["hwc", "chw"] | None
_MAX_SIDE = 1 << 20


def resize(
    images: ArrayLike,
    size: tuple[int, int],
    *,
    layout: Layout = None,
    alpha_weighting: bool = False,
    linear_light: bool = False,
    device: DeviceLike = None,
) -> Array:
    """An image or a batch of them at another `size`, which is (height, width). The type stays the same.

    Each value is the exact average of the area that it covers. Integers are rounded once, with ties going up.

    The last two or three axes are an image's. Without a `layout`, the channels are along the axis that has at most 4.
    If both or neither have, PyTorch's tensors count as "chw". Others count as "hwc" if both have, and else are refused.

    `alpha_weighting` takes the last of 2 or 4 channels for straight alpha, so that the colour of transparent pixels
    leaves no fringe. `linear_light` decodes sRGB before it averages. These two take the types that `adjust` does.
    """
    height, width = (whole("size", side, most=_MAX_SIDE) for side in items("size", size, 2, "height, width"))
    return _native.resize(images, (height, width), layout, bool(alpha_weighting), bool(linear_light), device)


def adjust(images: ArrayLike, *operations: Op, layout: Layout = None, device: DeviceLike = None) -> Array:
    """A copy of an image or a batch after `operations` from `windrule.ops`, which are done in one pass in float32.

    Images have 1 to 4 channels, of floats, or of uint8 or uint16, which stand for the range from 0 to 1.
    """
    for operation in operations:
        if not isinstance(operation, Op):
            raise TypeError(f"`operations` must come from windrule.ops, and one is {operation!r}")
    return _native.adjust(images, [(it.name, it.operands) for it in operations], layout, device)


def imread(source: str | os.PathLike[str] | bytes, *, device: DeviceLike = None) -> Array:
    """The pixels of a PNG, JPEG, WebP, TIFF, TGA, GIF or EXR file, by its path or its bytes.

    They are upright, in sRGB, with straight alpha, and of the file's own type: height × width × channels, or
    height × width for grey. An EXR stays linear. What else the file shows, such as more pages, is a warning.
    """
    if isinstance(source, str | os.PathLike):
        return _native.imread(source, b"", device)
    if not isinstance(source, bytes | bytearray | memoryview):
        raise TypeError(f"`source` must be a path or bytes, not {type(source).__name__}")
    return _native.imread(None, bytes(source), device)


def imwrite(path: str | os.PathLike[str], image: ArrayLike, *, layout: Layout = None, quality: int = 90) -> None:
    """Writes one image, of the types that `adjust` takes, as PNG, JPEG, WebP, TIFF, TGA or EXR by the end of `path`.

    `quality` is a JPEG's, from 1 to 100. Values that the format clips, and alpha that it lacks, are warnings.
    """
    _native.imwrite(path, image, layout, whole("quality", quality, most=100))
