"""Checking plain arguments, with errors that name them."""

import operator
from collections.abc import Collection
from typing import Any


def number(name: str, value: Any) -> float:
    try:
        if not isinstance(value, str):
            return float(value)
    except (TypeError, ValueError):
        pass
    raise TypeError(f"`{name}` must be a number, not {value!r}")


def number_or_none(name: str, value: Any) -> float | None:
    return None if value is None else number(name, value)


def whole(name: str, value: Any, least: int = 1, most: int = 2**32 - 1) -> int:
    try:
        index = operator.index(value)
    except TypeError:
        raise TypeError(f"`{name}` must be a whole number, not {value!r}") from None
    if not least <= index <= most:
        raise ValueError(f"`{name}` must be from {least} to {most}, not {index}")
    return index


def items(name: str, value: Any, count: int, meaning: str) -> tuple[Any, ...]:
    """The `count` items of a sequence, which `meaning` lists."""
    fault = f"`{name}` must be ({meaning}), not {{!r}}"
    if isinstance(value, str) or not hasattr(value, "__len__"):
        raise TypeError(fault.format(value))
    if len(value) != count:
        raise ValueError(fault.format(value))
    return tuple(value)


def pixel_size(name: str, value: Any) -> tuple[int, int]:
    width, height = items(name, value, 2, "width, height")
    return whole(name, width), whole(name, height)


def one_of(name: str, value: Any, choices: Collection[Any]) -> Any:
    if not any(isinstance(value, type(choice)) and value == choice for choice in choices):
        raise ValueError(f"`{name}` must be one of {', '.join(map(repr, choices))}, not {value!r}")
    return value
