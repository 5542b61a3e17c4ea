"""The package's own exception and warning."""

import inspect
import warnings


class WindruleError(RuntimeError):
    """A device, a window or a helper program failed. Bad arguments raise `ValueError` or `TypeError` instead."""

    __module__ = "windrule"


class WindruleWarning(UserWarning):
    """Something was left out or changed, which a reader of the result would not guess."""

    __module__ = "windrule"


def warn(message: str) -> None:
    """Warns at the first line outside this package."""
    level, frame = 1, inspect.currentframe()
    while frame is not None and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    warnings.warn(message, WindruleWarning, stacklevel=level)
