"""Movies of a figure."""

from __future__ import annotations

import contextlib
import math
import os
from collections.abc import Callable
from pathlib import Path
from typing import final

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._checks import number
from ._errors import WindruleError

# Players want 4:2:0 in these, which needs even sides, and guess at the colours unless they are told.
_VIDEO_SUFFIXES = (".avi", ".m4v", ".mkv", ".mov", ".mp4", ".webm")
_VIDEO_FILTERS = "pad=ceil(iw/2)*2:ceil(ih/2)*2:color={},scale=out_color_matrix=bt709,format=yuv420p"
_VIDEO_TAGS = ("-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "iec61966-2-1")


@final
class Movie:
    """What `Figure.record` gives. Its file appears when it is closed, and not if its `with` block raises.

    The charts hold still from frame to frame. A background that is not opaque lies over white.
    """

    def __init__(self, draw: Callable[[], NDArray[np.uint8]], path: str | os.PathLike[str], fps: float) -> None:
        # At the top of the file, these and subprocess would add a quarter to the time of `import windrule`.
        import shutil
        import tempfile

        self._draw, self._path, self._fps = draw, Path(path).resolve(), number("fps", fps)
        suffix = Path(path).suffix.lower()
        if not 0 < self._fps < math.inf:
            raise ValueError(f"`fps` must be above 0, not {fps}")
        if not suffix:
            raise ValueError(f"`path` must end in a movie's extension, such as .gif or .mp4, not {os.fspath(path)!r}")
        if suffix != ".gif" and shutil.which("ffmpeg") is None:
            raise WindruleError(f"a {suffix} movie needs the ffmpeg program, which is not on PATH; a .gif does not")
        self._folder = tempfile.TemporaryDirectory(prefix=".windrule", dir=self._path.parent)
        self._draft = Path(self._folder.name, f"movie{suffix}")
        self._encoder: _native.Gif | _Ffmpeg | None = None
        self._is_open = True

    def frame(self) -> None:
        """Adds the figure as it is now."""
        if not self._is_open:
            raise ValueError("the movie is closed")
        pixels = _over_white(self._draw())
        if self._encoder is None and self._draft.suffix == ".gif":
            self._encoder = _native.Gif(self._draft, pixels.shape[1], pixels.shape[0], self._fps)
        elif self._encoder is None:
            self._encoder = _Ffmpeg(self._draft, pixels, self._fps)
        self._encoder.write(pixels.tobytes())

    def close(self) -> None:
        """Finishes the file."""
        import shutil

        if not self._is_open:
            return
        try:
            if self._encoder is None:
                raise ValueError("the movie has no frames; call its `frame` method for each")
            self._encoder.finish()
            if self._path.exists():
                shutil.copymode(self._path, self._draft)
            self._draft.replace(self._path)
        finally:
            self._discard()

    def _discard(self) -> None:
        self._is_open = False
        if self._encoder is not None:
            self._encoder.abandon()
        self._folder.cleanup()

    def __enter__(self) -> Movie:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is None:
            self.close()
        else:
            self._discard()


class _Ffmpeg:
    def __init__(self, path: Path, first: NDArray[np.uint8], fps: float) -> None:
        import subprocess

        height, width, _ = first.shape
        command = ["ffmpeg", "-loglevel", "error", "-f", "rawvideo", "-pix_fmt", "rgba"]
        command += ["-video_size", f"{width}x{height}", "-framerate", str(fps), "-i", "-"]
        if path.suffix in _VIDEO_SUFFIXES:
            command += ["-vf", _VIDEO_FILTERS.format(f"0x{first[-1, -1, :3].tobytes().hex()}"), *_VIDEO_TAGS]
        # A pipe that nobody reads would fill up and stop it.
        self._log = path.with_name("log")
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                [*command, path.name], cwd=path.parent, stdin=subprocess.PIPE, stdout=log, stderr=log
            )

    def write(self, rgba: bytes) -> None:
        assert self._process.stdin is not None
        try:
            self._process.stdin.write(rgba)
        except OSError:
            self.finish()
            raise

    def finish(self) -> None:
        self._process.communicate()
        if self._process.returncode:
            raise WindruleError(f"ffmpeg failed: {self._log.read_text(errors='replace').strip()}")

    def abandon(self) -> None:
        assert self._process.stdin is not None
        self._process.kill()
        with contextlib.suppress(OSError):
            self._process.stdin.close()
        self._process.wait()


def _over_white(pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
    alpha = pixels[..., 3:]
    if alpha.min() == 255:
        return pixels
    opaque: NDArray[np.uint8] = (255 - ((255 - pixels.astype(np.uint16)) * alpha + 127) // 255).astype(np.uint8)
    opaque[..., 3] = 255
    return opaque
