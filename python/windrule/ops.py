"""Operations on each pixel, for `windrule.adjust`. Below, c is each of red, green and blue, from 0 to 1."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from ._checks import items, number

__all__ = [
    "Op",
    "add",
    "gamma",
    "invert",
    "matte_color_diff",
    "matte_invert",
    "monochrome",
    "multiply",
    "subtract",
    "threshold",
    "to_linear",
    "to_srgb",
]


class Op(NamedTuple):
    """One operation. The functions of this module make them."""

    name: str
    operands: tuple[float, ...] = ()


def _op(name: str, argument: str, *values: float) -> Op:
    operands = tuple(number(argument, value) for value in values)
    if not all(map(math.isfinite, operands)):
        raise ValueError(f"`{argument}` must be finite")
    return Op(name, operands)


def add(value: float) -> Op:
    """c + value."""
    return _op("add", "value", value)


def subtract(value: float) -> Op:
    """c - value."""
    return _op("subtract", "value", value)


def multiply(value: float) -> Op:
    """c × value."""
    return _op("multiply", "value", value)


def gamma(value: float) -> Op:
    """c to the power of 1 / value."""
    return _op("gamma", "value", value)


def invert() -> Op:
    """1 - c."""
    return Op("invert")


def monochrome(weights: Sequence[float] = (0.30, 0.59, 0.11)) -> Op:
    """Each c becomes the sum of red, green and blue with these weights."""
    return _op("monochrome", "weights", *items("weights", weights, 3, "red, green, blue"))


def threshold(limits: Sequence[float]) -> Op:
    """Raises red, green, blue and alpha to at least these limits."""
    return _op("threshold", "limits", *items("limits", limits, 4, "red, green, blue, alpha"))


def matte_invert() -> Op:
    """Alpha becomes 1 - alpha. The image must have alpha."""
    return Op("matte_invert")


def matte_color_diff(limit: float) -> Op:
    """Keys out a blue screen, where blue is above `limit`. The image must have alpha."""
    return _op("matte_color_diff", "limit", limit)


def to_linear() -> Op:
    """Decodes c from sRGB to linear light."""
    return Op("to_linear")


def to_srgb() -> Op:
    """Encodes c from linear light to sRGB."""
    return Op("to_srgb")
