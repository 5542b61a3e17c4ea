"""What takes an interpreter of its own: importing, forking, windows and signals."""

import os
import sys

import pytest

FORK = """
import multiprocessing

def draw(device):
    x, y = np.random.default_rng(0).normal(size=(2, 300))
    try:
        return wr.scatter(x, y, size=(160, 120), device=device).render().tobytes()
    except wr.WindruleError as error:
        return str(error)

def in_child(device):
    with multiprocessing.get_context("fork").Pool(1) as pool:
        return pool.apply_async(draw, [device]).get(60)
"""

WATCH = """
import os, signal, threading, time

def wait_for(color):
    # The screen is an XWD file, which ends with its rows of blue, green, red and padding.
    screen = np.memmap(os.environ["SCREEN"], mode="r")[-800 * 600 * 4 :].reshape(600, 800, 4)
    while screen[20, 20, 2::-1].tolist() != color:
        time.sleep(0.02)

image = np.full((1, 1, 3), [255, 0, 0], np.uint8)
fig = wr.imshow(image, size=(64, 64))
fig.axes[0].axis("off")
"""

needs_fork = pytest.mark.skipif(not hasattr(os, "fork"), reason="fork: the system has none")


def test_importing_and_plotting_bring_in_no_other_library(python):
    heavy = "{'pandas', 'polars', 'dask', 'torch', 'cupy', 'jax', 'matplotlib'}"
    assert python(f"import sys; wr.bar(['a'], [1]).layout(); print({heavy} & sys.modules.keys())") == "set()"


@needs_fork
def test_the_cpu_works_after_fork(python):
    assert python(FORK + "before = draw('cpu'); print(in_child('cpu') == before == in_child(None))") == "True"


@needs_fork
def test_a_gpu_says_why_it_does_not_work_after_fork(python, missing):
    code = "print(in_child('wgpu') if 'wgpu:0' in wr.devices() and wr.Device('wgpu') else '', type(in_child(None)))"
    printed = python(FORK + code)
    if printed == "<class 'bytes'>":
        missing("wgpu", "it has no adapter")
    assert printed.endswith("use the spawn start method <class 'bytes'>")


def test_the_gil_is_released_while_a_figure_is_drawn(python):
    code = """
        import sys, threading
        fig, begun, seen = wr.plot([1, 2]), threading.Event(), []
        fig.render()
        # Now only a thread that waits gives the others a turn, and the labels are written while the library works.
        sys.setswitchinterval(1000)
        threading.Thread(target=lambda: begun.wait() and seen.append(True)).start()
        fig.axes[0].xaxis.set(format=lambda tick: begun.set() or "")
        while not seen:
            fig.render()
        print(seen)
    """
    assert python(code) == "[True]"


def test_a_window_follows_another_thread_and_ends_on_ctrl_c(python, display):
    code = """
def change():
    wait_for([255, 0, 0])
    image[:] = [0, 0, 255]
    wait_for([0, 0, 255])
    os.kill(os.getpid(), signal.SIGINT)

signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Thread(target=change, daemon=True).start()
try:
    fig.show()
except KeyboardInterrupt:
    wait_for([0, 0, 0])
    fig.show(lambda: False)
    print("closed")
"""
    assert python(WATCH + code, DISPLAY=display.name, SCREEN=str(display.screen)) == "closed"


def test_a_window_follows_a_cuda_tensor(python, display, torch):
    code = """
import torch
image = torch.tensor(image, device="cuda")
fig = wr.imshow(image, size=(64, 64))
fig.axes[0].axis("off")

def change():
    wait_for([255, 0, 0])
    image.copy_(image.flip(2))
    wait_for([0, 0, 255])

thread = threading.Thread(target=change, daemon=True)
thread.start()
fig.show(thread.is_alive)
"""
    python(WATCH + code, DISPLAY=display.name, SCREEN=str(display.screen))


@pytest.mark.skipif(sys.platform != "linux", reason="window: not Linux")
def test_a_window_says_why_it_cannot_open(python):
    code = """
        import threading
        def show():
            try:
                wr.plot([1, 2]).show()
            except wr.WindruleError as error:
                print(error)
        show(), show(), threading.Thread(target=show).start()
    """
    first, second, third = python(code).splitlines()
    assert first == second and "DISPLAY is not set" in first and "main thread" in third
