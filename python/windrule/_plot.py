"""What a call adds to a chart."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from ._columns import Column

Convert = Callable[[Column], object]
Settings = dict[str, Any]


@dataclass
class Series:
    """One of the library's plots. Kinds and settings have the library's names."""

    kind: str
    columns: Sequence[Column]
    settings: Settings = field(default_factory=dict)
    grid: tuple[int, ...] = (0, 0)
    """Its rows and columns, if it lies on a grid."""

    def describe(self, convert: Convert) -> object:
        def converted(value: Any) -> object:
            if isinstance(value, tuple):
                return tuple(map(converted, value))
            return convert(value) if isinstance(value, Column) else value

        settings = {key: converted(value) for key, value in self.settings.items() if value is not None}
        return self.kind, [convert(each) for each in self.columns], self.grid, settings


class Plot:
    """What one call added to a chart."""

    def __init__(self, series: list[Series]) -> None:
        self._series = series

    def _attach(
        self, plots: dict[object, list[Series]], make: Callable[..., Plot], args: Any, options: Settings
    ) -> None:
        self._plots, self._key, self._make, self._args, self._options = plots, object(), make, args, options
        plots[self._key] = self._series

    def update(self, *args: Any, **options: Any) -> None:
        """Repeats the call with other arrays in place of all its positional arguments, or with further options.

        An array that is changed in place needs no update.
        """
        args, options = args or self._args, self._options | options
        self._plots[self._key] = self._series = self._make(*args, **options)._series
        self._args, self._options = args, options

    def remove(self) -> None:
        """Takes it out of its chart."""
        self._plots.pop(self._key, None)

    def __repr__(self) -> str:
        return f"<windrule.Plot: {', '.join(series.kind for series in self._series)}>"
