"""The settings of an axis."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, Literal

from ._arrays import ArrayLike
from ._checks import items, one_of
from ._columns import column, position

Scale = Literal["linear", "log", "time"] | Sequence[str]


class Axis:
    """The x, y, z or colour axis of a chart. By default it follows its columns: numbers, times or names."""

    def __init__(self) -> None:
        self._scale: Scale | None = None
        self._limits: tuple[float | None, float | None] = (None, None)
        self._settings: dict[str, Any] = {}

    def set(
        self,
        *,
        label: str | None = None,
        limits: tuple[Any, Any] | None = None,
        scale: Scale | None = None,
        ticks: ArrayLike | None = None,
        ticklabels: Sequence[str] | None = None,
        format: str | Callable[[float], str] | None = None,
        grid: bool | None = None,
        visible: bool | None = None,
        reversed: bool | None = None,
    ) -> None:
        """Changes the settings that are given.

        A limit is a number, a date, or `None` to follow the data. `scale` may be a list of names, which then stand
        at 0, 1, 2 and so on. `format` labels a tick, as `"{:.0%}"` or as a function. Times are Unix seconds there.
        """
        if limits is not None:
            start, end = (_limit(limit) for limit in items("limits", limits, 2, "start, end"))
            self._limits = start, end
        if scale is not None:
            is_list = not isinstance(scale, str) and hasattr(scale, "__iter__")
            self._scale = (
                [str(name) for name in scale] if is_list else one_of("scale", scale, ("linear", "log", "time"))
            )
        if ticks is not None or ticklabels is not None:
            self._set_ticks(ticks, ticklabels)
        if isinstance(format, str):
            format = _formatter(format)
        if format is not None and not callable(format):
            raise TypeError(f"`format` must be a string or a function, not {format!r}")
        flags = {"grid": grid, "visible": visible, "reversed": reversed}
        given = {"title": label, "format": format} | {key: bool(on) for key, on in flags.items() if on is not None}
        self._settings |= {key: value for key, value in given.items() if value is not None}

    def _set_ticks(self, ticks: ArrayLike | None, labels: Sequence[str] | None) -> None:
        places = self._settings.get("ticks") if ticks is None else column("ticks", ticks).read().ravel().tolist()
        if labels is not None and (places is None or len(places) != len(labels)):
            raise ValueError(f"`ticklabels` must have one for each of {len(places or ())} ticks, not {len(labels)}")
        labelled = None if labels is None else list(zip(places or (), map(str, labels), strict=True))
        self._settings |= {"ticks": places, "labelled_ticks": labelled}

    def _change_limits(self, start: Any, end: Any) -> None:
        """As matplotlib's `set_xlim`: `start` may be both, and `None` leaves a limit as it is."""
        if (
            end is None
            and not isinstance(start, str)
            and hasattr(start, "__len__")
            and getattr(start, "shape", None) != ()
        ):
            start, end = items("limits", start, 2, "start, end")
        self.set(limits=(self._limits[0] if start is None else start, self._limits[1] if end is None else end))
        if start is not None and end is not None:
            self.set(reversed=False)  # Their order decides.

    def _describe(self) -> object:
        low, high = self._limits
        if low is not None and high is not None and low > high:
            return self._scale, self._settings | {"min": high, "max": low, "reversed": True}
        return self._scale, self._settings | {"min": low, "max": high}


def _limit(limit: Any) -> float | None:
    return None if limit is None else position("limits", limit)


def _formatter(template: str) -> Callable[[float], str]:
    return lambda tick: template.format(tick, x=tick)
