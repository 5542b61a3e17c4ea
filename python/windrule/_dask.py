"""Histograms and densities of Dask collections.

The library asks for the rows' limits, and then for their counts. Each partition answers where it lies, on the device
that suits it, and the answers are merged in a tree.
"""

from __future__ import annotations

import functools
import sys
from typing import Any

import numpy as np

from . import _native
from ._arguments import alike
from ._arrays import DeviceLike
from ._columns import Column, column, is_dask, is_from
from ._plot import Series

_FAN_IN = 4
# A frame asks at most three times, and the next one asks the same unless its view has changed.
_KEPT_TALLIES = 4

# The epoch of a column of times, and the names in a column of those.
_Terms = tuple[int | None, list[str] | None]


def partitioned(kind: str, arguments: dict[str, Any], device: DeviceLike) -> Series:
    delayed = sys.modules["dask"].delayed
    partitions = _partitions(arguments)
    terms = {name: _whole_terms(name, arguments[name], parts) for name, parts in partitions.items()}

    @functools.lru_cache(_KEPT_TALLIES)
    def ask(query: bytes) -> bytes:
        tally = delayed(functools.partial(_tally, query, kind, terms, device))
        merge = delayed(functools.partial(_merge, query))
        tallies = [tally(*parts) for parts in zip(*partitions.values(), strict=True)]
        while len(tallies) > 1:
            tallies = [merge(*tallies[start : start + _FAN_IN]) for start in range(0, len(tallies), _FAN_IN)]
        return bytes(tallies[0].compute())

    empty = [Column(name, np.empty(0), (0,), epoch=epoch, names=names) for name, (epoch, names) in terms.items()]
    return Series(kind, empty, {"partitions": ask})


def _partitions(arguments: dict[str, Any]) -> dict[str, list[Any]]:
    """The delayed partitions of each argument, which match row for row."""
    first_name, first = next((name, values) for name, values in arguments.items() if is_dask(values))
    partitions = {}
    for name, values in arguments.items():
        if not is_dask(values):
            raise TypeError(f"`{name}` must be a Dask collection, as `{first_name}` is")
        if is_from("dask.dataframe", values, "DataFrame"):
            raise TypeError(f"`{name}` must be one column, not a whole data frame")
        if all(hasattr(each, "rechunk") and not np.isnan(each.size) for each in (first, values)):
            if values.shape != first.shape:
                raise ValueError(f"`{name}` must have the shape of `{first_name}`, {first.shape}, not {values.shape}")
            values = values.rechunk(first.chunks)
        if values.npartitions != first.npartitions:
            raise ValueError(
                f"`{name}` must have the {first.npartitions} partitions of `{first_name}`, not {values.npartitions}"
            )
        parts = values.to_delayed()
        partitions[name] = list(parts.flat if isinstance(parts, np.ndarray) else parts)
    return partitions


def _whole_terms(name: str, values: Any, parts: list[Any]) -> _Terms:
    """Those that all the rows would have in one column. Only times and names take a pass over them."""
    if values.dtype.kind in "biufm":
        return None, None
    dask = sys.modules["dask"]
    found = dask.compute(*(dask.delayed(_terms)(name, part) for part in parts))
    epoch = next((epoch for epoch, _ in found if epoch is not None), None)
    names = list(dict.fromkeys(each for _, names in found for each in names or ()))
    return (0 if epoch is None and values.dtype.kind == "M" else epoch), names or None


def _terms(name: str, part: Any) -> _Terms:
    own = column(name, part)
    return own.epoch if own.epoch is not None and not np.isnan(own.values).all() else None, own.names


def _tally(query: bytes, kind: str, terms: dict[str, _Terms], device: DeviceLike, *parts: Any) -> bytes:
    columns = {name: _in_terms(name, part, *terms[name]) for name, part in zip(terms, parts, strict=True)}
    return _native.tally(query, Series(kind, alike(**columns)).describe(Column.native), device)


def _in_terms(name: str, part: Any, epoch: int | None, names: list[str] | None) -> Column:
    own = column(name, part, epoch)
    is_other_kind = (own.epoch is None, own.names is None) != (epoch is None, names is None)
    # A partition in which every value is missing cannot tell what kind they are.
    if is_other_kind and (own.names == [] or (own.is_numeric and np.isnan(own.read()).all())):
        return Column(name, np.full(own.shape, np.nan if names is None else -1), own.shape, epoch=epoch, names=names)
    return own


def _merge(query: bytes, *tallies: bytes) -> bytes:
    return functools.reduce(lambda first, second: _native.merge_tallies(query, first, second), tallies)
