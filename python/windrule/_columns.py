"""What plots take for a column: arrays, lists, and pandas and Polars columns of numbers, times or names.

Those packages are never imported here. An object of theirs can only come from a program that has imported them.
"""

from __future__ import annotations

import datetime
import math
import numbers
import sys
import zlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native

_TICKS_A_SECOND = {"ms": 10**3, "us": 10**6, "ns": 10**9, "ps": 10**12, "fs": 10**15, "as": 10**18}


@dataclass(frozen=True, eq=False)
class Column:
    """An argument's values. An array of numbers is the caller's own, and is read anew for each frame."""

    name: str
    values: Any
    shape: tuple[int, ...]
    dtype: str = "float64"
    is_on_host: bool = True
    epoch: int | None = None
    """Set if the values are seconds after this Unix time."""
    names: list[str] | None = None
    """Set if the values are places among these."""
    part: tuple[int, int] | None = None
    """Set if only the values along this axis at this index count."""
    is_transposed: bool = False
    is_copied: bool = False
    """Whether the library must have the values on the host, to compare them there."""
    function: Callable[[Any], Any] | None = None
    """What the values go through first."""

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def is_numeric(self) -> bool:
        return self.epoch is None and self.names is None

    def parts(self, axis: int) -> list[Column]:
        """One for each index along `axis`."""
        indices, shape = range(self.shape[axis]), self.shape[:axis] + self.shape[axis + 1 :]
        if self.is_numeric:
            return [replace(self, part=(axis, index), shape=shape) for index in indices]
        return [replace(self, values=self.values.take(index, axis), shape=shape) for index in indices]

    def transposed(self) -> Column:
        return replace(self, is_transposed=not self.is_transposed, shape=self.shape[::-1])

    def native(self) -> _native.Column:
        values = self.values if self.function is None else self.function(self.values)
        if self.is_copied or not self.is_numeric:
            return _native.Column.copy(self.name, values.T if self.is_transposed else values, self.epoch, self.names)
        return _native.Column.view(self.name, values, self.part, self.is_transposed)

    def fingerprint(self) -> object:
        """Differs from the last one if the values may have changed."""
        if not isinstance(self.values, np.ndarray):
            return object()
        return self, zlib.crc32(np.ascontiguousarray(self.values).view(np.uint8).data)

    def read(self) -> NDArray[np.float64]:
        """A copy of a whole array on the host, with times as Unix seconds."""
        if self.names is not None:
            raise TypeError(f"`{self.name}` must have numbers or times, not names")
        return np.array(_native.read_values(self.name, self.values), np.float64).reshape(self.shape) + (self.epoch or 0)


def is_from(package: str, value: object, *types: str) -> bool:
    module = sys.modules.get(package)
    return module is not None and isinstance(value, tuple(getattr(module, name) for name in types))


def index_of(values: Any, default: Any) -> Any:
    return values.index if is_from("pandas", values, "Series", "DataFrame") else default


def is_dask(value: object) -> bool:
    return hasattr(value, "__dask_graph__") and hasattr(value, "to_delayed")


def column(name: str, values: Any, epoch: int | None = None) -> Column:
    """Times count from `epoch`, or else from the first of them."""
    if isinstance(values, Column):
        return values
    if is_from("pandas", values, "Series", "Index", "Categorical", "DataFrame") or is_from(
        "pandas.api.extensions", values, "ExtensionArray"
    ):
        values = _from_pandas(name, values)
    elif is_from("polars", values, "Series", "DataFrame"):
        values = _from_polars(name, values)
    elif not hasattr(values, "__dlpack__"):
        values = _from_sequence(name, values)

    if isinstance(values, Column):
        return values
    if isinstance(values, np.ndarray) and values.dtype.kind in "OUSTMm":
        return _from_numpy(name, values, epoch)
    shape, dtype, is_on_host = _native.inspect_array(name, values)
    return Column(name, values, tuple(shape), dtype, is_on_host)


def coded(name: str, codes: Any, names: Any) -> Column:
    return Column(name, codes, codes.shape, names=[_label(each) for each in names])


def position(name: str, value: Any) -> float:
    """A number, or the Unix seconds of a date, a time or an ISO 8601 string."""
    if isinstance(value, str | datetime.date | np.datetime64):
        try:
            moment = _moment(np.datetime64(value) if isinstance(value, str) else value)
        except ValueError:
            raise ValueError(f"`{name}` must be a number or a date, not {value!r}") from None
        return float(_from_times(name, np.array([moment]), 0).values[0])
    if isinstance(value, datetime.timedelta | np.timedelta64):
        return float(_seconds(value))
    try:
        return float(value)
    except (TypeError, ValueError):
        raise TypeError(f"`{name}` must be a number or a date, not {value!r}") from None


def _from_sequence(name: str, values: Any) -> Any:
    if is_dask(values):
        raise TypeError(f"`{name}` is a Dask collection, which only `density` and `histogram` take; compute it first")
    if values is None or isinstance(values, dict | set):
        raise TypeError(f"`{name}` must be an array or a sequence, not {type(values).__name__}")
    if not isinstance(values, str) and not hasattr(values, "__array__") and hasattr(values, "__iter__"):
        values = list(values)
    try:
        array = np.asarray(values)
    except ValueError as error:
        raise ValueError(f"`{name}` must have rows of one length: {error}") from None
    except (TypeError, RuntimeError) as error:
        raise TypeError(f"`{name}` cannot be made into an array: {error}") from None
    # NumPy would write a NaN among strings as "nan".
    return np.array(values, object) if array.dtype.kind == "U" else array


def _from_pandas(name: str, values: Any) -> Any:
    pandas = sys.modules["pandas"]
    if isinstance(values, pandas.DataFrame):
        return values.to_numpy()
    if isinstance(values, pandas.MultiIndex):
        values = values.to_flat_index()
    if isinstance(values.dtype, np.dtype):
        return np.asarray(values)
    series = pandas.Series(values, copy=False)
    if isinstance(series.dtype, pandas.CategoricalDtype):
        return coded(name, series.cat.codes.to_numpy(), series.cat.categories)
    if isinstance(series.dtype, pandas.PeriodDtype):
        return series.dt.to_timestamp().to_numpy()
    if series.dtype.kind == "M":
        return pandas.to_datetime(series, utc=True).dt.tz_localize(None).to_numpy()
    if series.dtype.kind in "biuf":
        return series.to_numpy(np.float64, na_value=np.nan)
    if isinstance(series.dtype, pandas.IntervalDtype):
        return coded(name, *series.factorize())
    if isinstance(series.dtype, pandas.StringDtype):
        return coded(name, *series.mask(series == "").factorize())
    return series.to_numpy(object, na_value=None)


def _from_polars(name: str, values: Any) -> Any:
    polars = sys.modules["polars"]
    if isinstance(values, polars.Series):
        if values.dtype in (polars.String, polars.Categorical):
            values = values.cast(polars.String).replace("", None)
            values = values.cast(polars.Enum(values.drop_nulls().unique(maintain_order=True)))
        if values.dtype == polars.Enum:
            return coded(
                name, values.to_physical().cast(polars.Int64).fill_null(-1).to_numpy(), values.dtype.categories
            )
    return values.to_numpy()


def _from_numpy(name: str, values: NDArray[Any], epoch: int | None) -> Column:
    if values.dtype.kind in "Mm" and isinstance(values, np.ma.MaskedArray):
        values = values.filled(values.dtype.type("NaT", "s"))
    if values.dtype.kind == "M":
        return _from_times(name, values, epoch)
    if values.dtype.kind == "m":
        return Column(name, _seconds(values), values.shape)

    cells = [None if _is_missing(cell) else cell for cell in values.ravel().tolist()]
    kinds = {type(cell) for cell in cells} - {type(None)}

    def are_all(*types: type) -> bool:
        return all(issubclass(kind, types) for kind in kinds)

    def converted(convert: Callable[[Any], Any], missing: Any) -> NDArray[Any]:
        return np.array([missing if cell is None else convert(cell) for cell in cells]).reshape(values.shape)

    if kinds and are_all(datetime.date, np.datetime64):
        return _from_times(name, converted(_moment, np.datetime64("NaT", "s")), epoch)
    if are_all(datetime.timedelta, np.timedelta64):
        return Column(name, converted(_seconds, np.nan), values.shape)
    if are_all(numbers.Number, np.bool_) and not any(issubclass(kind, complex) for kind in kinds):
        return Column(name, converted(float, np.nan), values.shape)
    if not are_all(str, bytes, tuple):
        found = " and ".join(sorted(kind.__name__ for kind in kinds))
        raise TypeError(f"`{name}` must have numbers, times or strings, and only one of those, not {found}")
    places: dict[Any, int] = {}
    return coded(name, converted(lambda cell: places.setdefault(cell, len(places)), -1), places)


def _from_times(name: str, values: NDArray[Any], epoch: int | None) -> Column:
    """Whole seconds are subtracted as integers, so that nanoseconds survive."""
    unit, _ = np.datetime_data(values.dtype)
    unit = unit if unit in _TICKS_A_SECOND else "s"
    is_known = ~np.isnat(values)
    ticks = np.where(is_known, values.astype(f"datetime64[{unit}]").view(np.int64), 0)
    seconds, rest = np.divmod(ticks, _TICKS_A_SECOND.get(unit, 1))
    if epoch is None:
        epoch = int(np.ravel(seconds)[is_known.argmax()]) if values.size else 0
    since = np.where(is_known, (seconds - epoch) + rest / _TICKS_A_SECOND.get(unit, 1), np.nan)
    return Column(name, since, values.shape, epoch=epoch)


def _moment(value: Any) -> Any:
    """In UTC. A time with no zone is taken as it is written."""
    if hasattr(value, "to_datetime64"):
        return value.to_datetime64()
    if isinstance(value, datetime.datetime) and value.tzinfo is not None:
        value = value.astimezone(datetime.timezone.utc).replace(tzinfo=None)
    return np.datetime64(value)


def _seconds(value: Any) -> Any:
    return value.total_seconds() if isinstance(value, datetime.timedelta) else value / np.timedelta64(1, "s")


def _is_missing(cell: Any) -> bool:
    if isinstance(cell, str | bytes):
        return not cell
    if isinstance(cell, float | np.floating | datetime.date | np.datetime64):
        return bool(cell != cell)  # noqa: PLR0124 (NaN and NaT differ from themselves)
    return cell is getattr(sys.modules.get("pandas"), "NA", None)


def _label(value: Any) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(_label, value))
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)
