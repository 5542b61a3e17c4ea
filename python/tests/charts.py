"""What the tests of figures share."""

import numpy as np

import windrule as wr

SIZE = (240, 180)
RED, BLUE, WHITE = [255, 0, 0, 255], [0, 0, 255, 255], [255, 255, 255, 255]


def chart(**options):
    return wr.subplots(**{"size": SIZE, **options})


def drawn(method, *arrays, device=None, **options):
    """The pixels of a figure with one plot."""
    fig, ax = chart(device=device)
    getattr(ax, method)(*arrays, **options)
    return np.asarray(fig.render())


def color_at(fig, x, y, index=0):
    layout = fig.layout()[index]
    left, top, right, bottom = layout.area
    column = np.interp(x, (layout.x.min, layout.x.max), (left, right))
    row = np.interp(y, (layout.y.min, layout.y.max), (bottom, top))
    return np.asarray(fig.render())[int(row), int(column)].tolist()
