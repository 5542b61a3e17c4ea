"""Prefix sums and totals."""

from typing import Any, overload

from . import _native
from ._arrays import ArrayLike, DeviceLike, dtype_name
from ._checks import whole
from ._native import Array


def cumsum(
    values: ArrayLike, axis: int | None = None, dtype: Any = None, *, exclusive: bool = False, device: DeviceLike = None
) -> Array:
    """For each element, the sum up to and including it along `axis`, or over all elements in row-major order.

    As in NumPy, integers are added in 64 bits unless `dtype` says otherwise, and wrap. With `exclusive`, an element
    does not count itself, which turns counts into offsets.
    """
    return _add("exclusive" if exclusive else "inclusive", values, axis, dtype, device)


@overload
def sum(values: ArrayLike, axis: None = None, dtype: Any = None, *, device: DeviceLike = None) -> int | float: ...
@overload
def sum(values: ArrayLike, axis: int, dtype: Any = None, *, device: DeviceLike = None) -> Array: ...
def sum(
    values: ArrayLike, axis: int | None = None, dtype: Any = None, *, device: DeviceLike = None
) -> int | float | Array:
    """The sums along `axis`, with the types of `cumsum`, or the sum of all elements as a Python number."""
    totals = _add("total", values, axis, dtype, device)
    return totals.tolist() if axis is None else totals


def _add(kind: str, values: ArrayLike, axis: int | None, dtype: Any, device: DeviceLike) -> Array:
    axis = None if axis is None else whole("axis", axis, least=-64, most=63)
    return _native.sums(values, kind, axis, None if dtype is None else dtype_name(dtype), device)
