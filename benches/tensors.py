#!/usr/bin/env python3
"""Times jobs from CUDA tensors to a finished CUDA tensor, beside what people use today. Medians in milliseconds."""

# The type checker runs where these libraries are not installed.
# mypy: disable-error-code="import-not-found"

import argparse
import itertools
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import matplotlib.pyplot as plt
import torch
import torch.nn.functional as F
from torchvision.utils import draw_bounding_boxes

import windrule as wr

# PyTorch has made the context by the time that it has a tensor, so the clock starts after that.
FIRST_CHART = """
import time, torch
x, y = torch.randn(2, 1000, device="cuda")
torch.cuda.synchronize()
began = time.perf_counter()
import windrule as wr
figure, axes = wr.subplots(size=(1000, 800))
axes.scatter(x, y)
figure.render()
print(1e3 * (time.perf_counter() - began))
"""


def show(name: str, work: Callable[[], object], runs: int) -> None:
    """The first run is not counted. For windrule it also prints the bytes that crossed in the last."""
    times, device = [], wr.Device("cuda")
    for _ in range(runs + 1):
        before = device.traffic()
        torch.cuda.synchronize()
        began = time.perf_counter()
        work()
        torch.cuda.synchronize()
        times.append(1e3 * (time.perf_counter() - began))
    up, down = (after - start for after, start in zip(device.traffic(), before, strict=True))
    traffic = f" uploaded={up} downloaded={down}" if name.startswith("windrule") else ""
    print(f"tensors {name}={statistics.median(times[1:]):.3f}{traffic}", flush=True)


def with_matplotlib(draw: Callable[[Any], object]) -> None:
    figure, axes = plt.subplots(figsize=(10, 8), dpi=100)
    draw(axes)
    figure.canvas.draw()
    plt.close(figure)


def with_windrule(draw: Callable[[Any], object]) -> object:
    figure, axes = wr.subplots(size=(1000, 800))
    draw(axes)
    return torch.from_dlpack(figure.render())


def time_charts(skips_slow: bool) -> None:
    x, y = torch.randn(2, 1_000_000, device="cuda")
    field = torch.randn(2048, 2048, device="cuda")
    if not skips_slow:
        show("matplotlib_scatter_1m", lambda: with_matplotlib(lambda axes: axes.scatter(x.cpu(), y.cpu(), s=4)), 3)
    show("windrule_scatter_1m", lambda: with_windrule(lambda axes: axes.scatter(x, y, s=4)), 25)
    x64, y64 = x.double(), y.double()
    show("windrule_scatter_1m_f64", lambda: with_windrule(lambda axes: axes.scatter(x64, y64, s=4)), 25)
    show("matplotlib_heatmap_2048", lambda: with_matplotlib(lambda axes: axes.imshow(field.cpu())), 5)
    show("windrule_heatmap_2048", lambda: with_windrule(lambda axes: axes.heatmap(field)), 25)
    turned = field.half().T
    show("windrule_heatmap_2048_f16_transposed", lambda: with_windrule(lambda axes: axes.heatmap(turned)), 25)


def time_boxes() -> None:
    frame = torch.randint(0, 256, (3, 1080, 1920), dtype=torch.uint8, device="cuda")
    corners = torch.rand(100, 2, device="cuda") * 900
    boxes = torch.cat([corners, corners + 120], 1)

    def draw(labels: list[str]) -> None:
        with wr.Canvas(frame) as canvas:
            canvas.boxes(boxes, labels=labels, width=2)

    show("torchvision_100_boxes", lambda: draw_bounding_boxes(frame, boxes, ["label"] * 100, width=2).cuda(), 9)
    show("windrule_100_boxes", lambda: draw(["label"] * 100), 25)
    # Each frame has labels that the last did not: 100 of 1,000 that recur, and then 100 that were never seen.
    recurring = itertools.cycle([[f"class {kind} 0.{score:02}" for score in range(100)] for kind in range(10)])
    show("windrule_100_boxes_changing_labels", lambda: draw(next(recurring)), 50)
    fresh = iter([[f"track {100 * run + box}" for box in range(100)] for run in range(26)])
    show("windrule_100_boxes_new_labels", lambda: draw(next(fresh)), 25)


def time_resizes() -> None:
    batch = torch.rand(64, 3, 1080, 1920, device="cuda")
    show("torch_area_64x1080p_to_224", lambda: F.interpolate(batch, (224, 224), mode="area"), 25)
    show("windrule_area_64x1080p_to_224", lambda: torch.from_dlpack(wr.resize(batch, (224, 224))), 25)
    show("torch_copy_of_that_batch", batch.clone, 25)
    frames = torch.randint(0, 256, (64, 1080, 1920, 3), dtype=torch.uint8, device="cuda")
    show("windrule_area_64x1080p_u8_hwc", lambda: torch.from_dlpack(wr.resize(frames, (224, 224))), 25)
    crop = batch[..., 1:]
    show("torch_area_unaligned_crop", lambda: F.interpolate(crop, (224, 224), mode="area"), 25)
    show("windrule_area_unaligned_crop", lambda: torch.from_dlpack(wr.resize(crop, (224, 224))), 25)


def time_awkward_shapes() -> None:
    image = torch.rand(1, 3, 8192, 8192, device="cuda")
    for side in 16, 1:
        show(f"torch_area_8192_to_{side}", partial(F.interpolate, image, (side, side), mode="area"), 5)
        show(f"windrule_area_8192_to_{side}", partial(wr.resize, image, (side, side)), 5)
    counts = torch.randint(0, 100, (1 << 24,), device="cuda")
    for shape, axis in [((1 << 24,), 0), ((1 << 22, 4), 0), ((1 << 22, 4), 1)]:
        name = f"cumsum_i64_{'x'.join(map(str, shape))}_along_{axis}"
        show(f"torch_{name}", partial(torch.cumsum, counts.view(shape), axis), 3)
        show(f"windrule_{name}", partial(wr.cumsum, counts.view(shape), axis=axis), 3)


def time_start_up() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for cache in ["cold", "warm"]:
            environment = {**os.environ, "WINDRULE_CACHE_DIR": folder}
            printed = subprocess.check_output([sys.executable, "-c", FIRST_CHART], env=environment)
            print(f"tensors windrule_import_and_first_chart_{cache}_cache={float(printed):.0f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="skip matplotlib's scatter, which takes half a minute")
    skips_slow = parser.parse_args().quick
    plt.switch_backend("agg")
    torch.manual_seed(0)
    print(f"tensors on {wr.Device('cuda').name}, {wr.Device('cuda').driver}")
    time_resizes()
    time_boxes()
    time_charts(skips_slow)
    time_awkward_shapes()
    time_start_up()


if __name__ == "__main__":
    main()
