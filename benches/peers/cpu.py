#!/usr/bin/env python3
"""Times Blend2D and Skia beside windrule's CPU back end, and OpenCV's resize and a memory copy.

Usage: cpu.py WINDRULE DRAWING.svg...
Needs: Python 3.12, and pip install blend2d-py skia-python svgelements opencv-python-headless

Each drawing becomes solid, undashed paths under the non-zero rule, which is what all three can
draw, fitted into 2048x2048 over white. Paths are built before the clock starts. Skia replays them
in one call. Blend2D takes a few calls for each, and "its calls" is what those take when every path
is empty. With threads it gets the better of all cores and half of them. "Levels apart" is the
larger mean difference of the two pictures from windrule's.
Times are medians in milliseconds, and a ratio above 1 is a win for windrule.
"""

# The type checker runs where these libraries are not installed.
# mypy: disable-error-code="import-not-found"

import gzip
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

import blend2d
import cv2
import numpy as np
import skia
import svgelements as svg
from numpy.typing import NDArray

SIDE = 2048
CORES = os.cpu_count() or 1

Pixels = NDArray[np.uint8]
# An SVG path command, and its coordinates.
Segment = tuple[str, list[float]]


@dataclass
class Stroke:
    width: float
    cap: str
    join: str
    miter_limit: float


@dataclass
class Draw:
    segments: list[Segment]
    color: tuple[int, int, int, int]
    stroke: Stroke | None


def segments_of(path: Any) -> Iterator[Segment]:
    path.approximate_arcs_with_cubics()
    for segment in path:
        if isinstance(segment, svg.Close):
            yield "Z", []
        elif isinstance(segment, svg.Move):
            yield "M", [*segment.end]
        else:
            points = list(segment)[1:]
            yield "LQC"[len(points) - 1], [value for point in points for value in point]


def load(file: Path) -> list[Draw]:
    with gzip.open(file) if file.suffix == ".svgz" else file.open("rb") as source:
        document = svg.SVG.parse(source, reify=False)
    fit = svg.Matrix.scale(SIDE / max(document.width, document.height))
    draws = []
    for shape in document.elements(lambda element: isinstance(element, svg.Shape)):
        path, style = abs(svg.Path(shape) * fit), shape.values
        cap, join = style.get("stroke-linecap", "butt"), style.get("stroke-linejoin", "miter")
        stroke = Stroke(path.stroke_width, cap, join, float(style.get("stroke-miterlimit", 4)))
        segments = list(segments_of(path))
        for color, pen in (path.fill, None), (path.stroke, stroke):
            if segments and color is not None and color.alpha and (pen is None or pen.width > 0):
                draws.append(Draw(segments, (color.red, color.green, color.blue, color.alpha), pen))
    return draws


def median_ms(work: Callable[[], object]) -> float:
    times: list[float] = []
    while len(times) < 5 or (len(times) < 200 and sum(times) < 250):
        began = time.perf_counter()
        work()
        times.append(1e3 * (time.perf_counter() - began))
    return statistics.median(times)


def traced(path: Any, methods: list[str], draw: Draw) -> Any:
    for command, values in draw.segments:
        getattr(path, methods["MLQCZ".index(command)])(*values)
    return path


def on_windrule(program: str, draws: list[Draw], folder: Path) -> tuple[list[float], Pixels]:
    """Its times on one thread and on all, and its picture."""
    file, picture = folder / "drawing.svg", folder / "drawing.png"
    lines = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{SIDE}" height="{SIDE}">']
    for draw in draws:
        data = "".join(command + " ".join(f"{it:.4f}" for it in values) for command, values in draw.segments)
        color = f"#{bytes(draw.color).hex()}"
        paint = f'fill="{color}"'
        if pen := draw.stroke:
            paint = f'fill="none" stroke="{color}" stroke-width="{pen.width}" stroke-linecap="{pen.cap}"'
            paint += f' stroke-linejoin="{pen.join}" stroke-miterlimit="{pen.miter_limit}"'
        lines.append(f'<path d="{data}" {paint}/>')
    file.write_text("\n".join([*lines, "</svg>"]))

    def run(threads: int, *arguments: str | Path) -> bytes:
        environment = os.environ | {"RAYON_NUM_THREADS": str(threads)}
        return subprocess.check_output([program, *arguments, file, "--backend", "cpu"], env=environment)

    times = [json.loads(run(threads, "bench", "--brief", "--json"))["moving_ms"] for threads in (1, CORES)]
    run(CORES, "render", "-o", picture, "--background", "white", "--antialias", "area")
    return times, np.asarray(cv2.imread(str(picture)), np.uint8)


def on_blend2d(draws: list[Draw], workers: int) -> tuple[float, Pixels]:
    methods = ["move_to", "line_to", "quad_to", "cubic_to", "close"]
    caps = {name: blend2d.StrokeCap[name.upper()] for name in ("butt", "round", "square")}
    joins = {"round": blend2d.StrokeJoin.ROUND, "bevel": blend2d.StrokeJoin.BEVEL}
    paths, image = [traced(blend2d.Path(), methods, draw) for draw in draws], blend2d.Image(SIDE, SIDE)

    def frame() -> None:
        with blend2d.Context(image, workers) as context:
            context.set_fill_style_rgba(255, 255, 255)
            context.fill_all()
            for path, draw in zip(paths, draws, strict=True):
                if pen := draw.stroke:
                    context.set_stroke_style_rgba(*draw.color)
                    context.set_stroke_width(pen.width)
                    context.set_stroke_caps(caps[pen.cap])
                    context.set_stroke_join(joins.get(pen.join, blend2d.StrokeJoin.MITER_BEVEL))
                    context.set_stroke_miter_limit(pen.miter_limit)
                    context.stroke_path(path)
                else:
                    context.set_fill_style_rgba(*draw.color)
                    context.fill_path(path)

    return median_ms(frame), np.array(image.asarray()[..., :3])


def on_skia(draws: list[Draw]) -> tuple[float, Pixels]:
    recorder = skia.PictureRecorder()
    canvas = recorder.beginRecording(SIDE, SIDE)
    canvas.clear(skia.ColorWHITE)
    for draw in draws:
        paint = skia.Paint(AntiAlias=True, Color=skia.Color(*draw.color))
        if pen := draw.stroke:
            paint.setStyle(skia.Paint.kStroke_Style)
            paint.setStrokeWidth(pen.width)
            paint.setStrokeCap(getattr(skia.Paint, f"k{pen.cap.title()}_Cap"))
            paint.setStrokeJoin(getattr(skia.Paint, f"k{pen.join.title()}_Join", skia.Paint.kMiter_Join))
            paint.setStrokeMiter(pen.miter_limit)
        canvas.drawPath(traced(skia.Path(), ["moveTo", "lineTo", "quadTo", "cubicTo", "close"], draw), paint)
    picture, surface = recorder.finishRecordingAsPicture(), skia.Surface(SIDE, SIDE)
    elapsed = median_ms(lambda: surface.getCanvas().drawPicture(picture))
    return elapsed, surface.toarray(colorType=skia.kBGRA_8888_ColorType)[..., :3]


def print_row(*cells: str | float) -> None:
    print("|", " | ".join(cell if isinstance(cell, str) else f"{cell:.2f}" for cell in cells), "|", flush=True)


def print_head(*names: str) -> None:
    print()
    print_row(*names)
    print_row("---", *["--:"] * (len(names) - 1))


def drawings(program: str, files: list[Path]) -> None:
    with ProcessPoolExecutor() as pool:
        loaded = list(pool.map(load, files))
    alone = ["windrule, one thread", "Blend2D", "Its calls", "Skia", "Blend2D ÷ windrule", "Skia ÷ windrule"]
    print_head("Drawing, ms", *alone, f"windrule, {CORES} threads", "Blend2D", "Blend2D ÷ windrule", "Levels apart")
    for file, draws in zip(files, loaded, strict=True):
        with tempfile.TemporaryDirectory() as folder:
            (one, many), expected = on_windrule(program, draws, Path(folder))
        (blend, blend_picture), (skia_ms, skia_picture) = on_blend2d(draws, 0), on_skia(draws)
        calls = on_blend2d([replace(draw, segments=[]) for draw in draws], 0)[0] - on_blend2d([], 0)[0]
        blend_many = min(on_blend2d(draws, workers)[0] for workers in {max(CORES // 2, 1), CORES})
        apart = max(float(cv2.absdiff(it, expected).mean()) for it in (blend_picture, skia_picture))
        ratios = blend / one, skia_ms / one
        print_row(file.stem, one, blend, calls, skia_ms, *ratios, many, blend_many, blend_many / many, apart)


def bitmaps() -> None:
    """To set beside `cargo bench --bench bitmap -- --on=cpu`."""
    print_head("8192×8192 pixels", "ms")
    source = np.random.default_rng(0).integers(0, 256, (8192, 8192, 4), np.uint8)
    for side in 4096, 2731, 1000, 256, 16:
        target = np.zeros((side, side, 4), np.uint8)
        resize = partial(cv2.resize, source, (side, side), target, interpolation=cv2.INTER_AREA)
        print_row(f"OpenCV, RGBA8 to {side}", median_ms(resize))
    halves, copies = (np.ones((256, 32, 8192, 4), np.float16) for _ in range(2))
    with ThreadPoolExecutor(CORES) as pool:
        print_row("A copy of RGBA halves on all cores", median_ms(lambda: list(pool.map(np.copyto, copies, halves))))


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    drawings(sys.argv[1], [Path(name) for name in sys.argv[2:]])
    bitmaps()
