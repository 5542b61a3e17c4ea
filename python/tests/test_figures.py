import io
import warnings
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import windrule as wr
from charts import BLUE, RED, SIZE, WHITE, chart, color_at, drawn

T = np.linspace(0, 1, 12)
WAVE = np.sin(7 * T)
FIELD = np.outer(WAVE[:8], np.cos(5 * T))

KINDS = {
    "line": ((T, WAVE), 12),
    "step": ((T, WAVE), 12),
    "errorbar": ((T, WAVE, 0.1), 12),
    "scatter": ((T, WAVE), 12),
    "band": ((T, WAVE, WAVE + 1), 12),
    "area": ((T, WAVE), 12),
    "bar": ((T, WAVE), 12),
    "barh": ((T, WAVE), 12),
    "histogram": ((FIELD,), 96),
    "density": ((T, WAVE), 12),
    "boxplot": ((FIELD[:, :3],), 24),
    "pie": (([1, 2, 3], ["a", "b", "c"]), 3),
    "quiver": ((FIELD, -FIELD), 96),
    "heatmap": ((FIELD,), 96),
    "imshow": ((np.dstack([FIELD**2] * 3),), 96),
    "contour": ((FIELD,), 96),
    "contourf": ((FIELD,), 96),
    "streamplot": ((FIELD + 2, FIELD), 96),
    "surface": ((FIELD,), 96),
    "line3d": ((T, WAVE, T), 12),
    "scatter3d": ((T, WAVE, T), 12),
    "quiver3d": ((T, WAVE, T, WAVE, T, T + 1), 12),
}


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_draws_all_its_rows(kind):
    arrays, rows = KINDS[kind]
    fig, ax = chart(theme=wr.Theme(palette=["red"]))
    getattr(ax, kind)(*arrays)
    ax.legend(False)
    (layout,) = fig.layout()
    assert (layout.drawn, layout.skipped) == ([rows], [0])
    # Axes and labels are grey, and only the plot can have a hue or be a picture.
    rgb = np.asarray(fig.render())[..., :3].astype(int)
    assert np.sum((np.ptp(rgb, axis=2) > 40) | (rgb.max(axis=2) < 20)) > 20


def test_marks_land_at_their_values_in_their_colors():
    fig, ax = chart()
    ax.scatter([1, 3], [2, 8], size=[20, 20], color=["red", "blue"])
    assert [color_at(fig, *point) for point in [(1, 2), (3, 8), (2.2, 4.5)]] == [RED, BLUE, WHITE]


@pytest.mark.parametrize(
    "color", ["r", "#f00", (1, 0, 0), [1, 0, 0], np.tile(np.uint8([255, 0, 0]), (2, 1)), [[255, 0, 0, 255]] * 2]
)
def test_forms_of_a_color(color):
    fig, ax = chart()
    ax.scatter([1, 3], [2, 8], size=20, color=color)
    assert color_at(fig, 3, 8) == RED


@pytest.mark.parametrize(
    ("short", "long"),
    [
        (("plot", WAVE, "r--o", {}), ("line", range(12), WAVE, {"color": "red", "ls": "dashed", "marker": "circle"})),
        (("plot", T, WAVE, "C1s", {}), ("scatter", T, WAVE, {"color": "#d55e00", "marker": "square"})),
        (("scatter", T, WAVE, {"s": [36] * 12, "c": T}), ("scatter", T, WAVE, {"size": [8] * 12, "color": T})),
        (("fill_between", T, WAVE, {}), ("band", T, WAVE, np.zeros(12), {})),
        (("hist", WAVE, np.linspace(-1, 1, 5), {}), ("histogram", WAVE, {"bins": 4, "range": (-1, 1)})),
        (("boxplot", [T, WAVE], {}), ("boxplot", np.r_[T, WAVE], ["1"] * 12 + ["2"] * 12, {})),
        (("heatmap", *np.meshgrid(T, T[:8]), FIELD, {}), ("heatmap", T, T[:8], FIELD, {})),
        (("surface", *np.meshgrid(T, T[:8], indexing="ij"), FIELD.T, {}), ("surface", T, T[:8], FIELD, {})),
    ],
)
def test_matplotlibs_spellings(short, long):
    assert_array_equal(*(drawn(*call[:-1], **call[-1]) for call in (short, long)))


@pytest.mark.parametrize("form", [lambda a: a, lambda a: a.transpose(2, 0, 1), lambda a: a / 255, np.int64])
def test_a_picture_fills_a_bare_figure_pixel_for_pixel(form):
    image = np.random.default_rng(1).integers(0, 256, (20, 30, 3), np.uint8)
    fig, ax = wr.subplots(size=(30, 20))
    ax.imshow(form(image))
    ax.axis("off")
    assert_array_equal(np.asarray(fig.render())[..., :3], image)


def test_gray_runs_from_black_and_the_origin_turns_a_picture_over():
    for origin, top in [("upper", 0), ("lower", 255)]:
        fig, ax = wr.subplots(size=(8, 16))
        ax.imshow([[0.0], [1.0]], cmap="gray", origin=origin)
        ax.axis("off")
        ax.legend(False)
        assert np.asarray(fig.render())[[0, -1], 4, 0].tolist() == [top, 255 - top]


def test_contours_lie_over_the_heat_map_before_them():
    fig, ax = chart()
    ax.heatmap(FIELD, extent=(0, 1, 10, 12))
    ax.contour(FIELD[::2])
    (layout,) = fig.layout()
    assert (layout.x[:2], layout.y[:2]) == ((0, 1), (10, 12))


def test_subplots_have_matplotlibs_shapes_and_share_axes():
    assert isinstance(wr.subplots()[1], wr.Axes)
    assert [wr.subplots(2, 3)[1].shape, wr.subplots(squeeze=False)[1].shape] == [(2, 3), (1, 1)]
    fig, (a, b) = wr.subplots(2, 1, sharex=True)
    a.plot([0, 1], [0, 1])
    b.plot([5, 9], [0, 1])
    upper, lower = fig.layout()
    assert upper.x[:2] == lower.x[:2] and upper.x.min < 0 and upper.x.max > 9 and upper.area[3] < lower.area[1]


def test_the_settings_of_axes():
    fig, ax = wr.subplots()
    ax.plot([0, 1], [1, 1000])
    ax.twinx().plot([0, 1], [5, 6])
    ax.set(yscale="log", ylim=(1, 1e4), xlim=(0, 2))
    ax.set_xlim(right=1)
    ax.xaxis.set(ticks=[0, 0.5, 1], format="{:.0%}")
    ax.twinx().set_yticks([5, 6], ["low", "high"])
    (layout,) = fig.layout()
    assert layout.x == (0, 1, ["0%", "50%", "100%"])
    assert (layout.y[:2], layout.y2.ticklabels) == ((1, 1e4), ["low", "high"])


def test_annotations_are_drawn_and_given_room():
    fig, ax = chart()
    ax.plot([0, 1], [0, 1])
    ax.axhline(5, color="red", linewidth=6)
    ax.axvspan(2, 3, color="blue", alpha=1)
    ax.annotate("<peak> & co", (1, 1), (0.7, 3))
    ax.grid(False)
    assert [color_at(fig, 0.5, 5), color_at(fig, 2.5, 1)] == [RED, BLUE]
    fig.save(svg := io.BytesIO(), format="svg")
    assert b"&lt;peak&gt; &amp; co" in svg.getvalue()


def test_a_figure_follows_its_arrays_and_keeps_them_only_while_it_lives():
    y = np.zeros(12, np.float32)
    alive, fig = weakref.ref(y), wr.plot(T, y, size=SIZE)
    fig.render()
    y[:] = WAVE
    del y
    assert_array_equal(fig.render(), drawn("plot", T, WAVE.astype(np.float32)))
    del fig
    assert alive() is None


def test_a_plot_is_updated_and_removed():
    fig, ax = chart()
    plot = ax.plot(T, T, color="red")
    plot.update(T, WAVE, linewidth=5)
    assert_array_equal(fig.render(), drawn("plot", T, WAVE, color="red", linewidth=5))
    plot.remove()
    assert fig.layout()[0].drawn == []


def test_sizes_and_straight_alpha():
    assert wr.plot(T, figsize=(3, 2)).render().shape == (200, 300, 4)
    assert wr.plot(T, size=(150, 100), scale=2).render().shape == (200, 300, 4)
    fig = wr.plot(T, size=SIZE, theme=wr.Theme(background=(1, 0, 0, 0.2)))
    assert np.asarray(fig.render())[0, 0].tolist() == [255, 0, 0, 51]


def test_files_and_the_notebook_have_the_same_picture(tmp_path):
    cv2 = pytest.importorskip("cv2")
    fig = wr.plot(T, WAVE, size=SIZE)
    for name, start in [("a.pdf", b"%PDF"), ("a.SVG", b"<"), ("a.jpg", b"\xff\xd8"), ("a.png", b"\x89PNG")]:
        fig.save(tmp_path / name)
        assert (tmp_path / name).read_bytes().startswith(start)
    assert fig._repr_png_() == (tmp_path / "a.png").read_bytes()
    assert_array_equal(cv2.imread(tmp_path / "a.png")[..., ::-1], np.asarray(fig.render())[..., :3])


def test_a_failed_save_leaves_the_old_file(tmp_path):
    (path := tmp_path / "a.png").write_text("old")
    fig = wr.plot(T, size=SIZE)
    with pytest.raises(FileNotFoundError, match="nowhere"):
        fig.save(tmp_path / "nowhere/a.png")
    with pytest.raises(ValueError, match="`format`.*bmp"):
        fig.save(tmp_path / "a.bmp")
    fig.axes[0].xaxis.set(format=lambda tick: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        fig.save(path)
    assert ([*tmp_path.iterdir()], path.read_text()) == ([path], "old")


@pytest.mark.parametrize(
    ("error", "words", "call"),
    [
        (ValueError, r"`y` must have the shape of `x`, \(12,\), not \(3,\)", lambda: wr.plot(T, T[:3])),
        (ValueError, "`size`", lambda: wr.scatter(T, T, size=T[:3])),
        (ValueError, "`color`", lambda: wr.scatter(T, T, color=FIELD)),
        (ValueError, "`color`.*reddish", lambda: wr.plot(T, color="reddish")),
        (ValueError, "`values`", lambda: wr.heatmap(T)),
        (ValueError, "`x`.*12 centres", lambda: wr.heatmap(T[:5], T[:8], FIELD)),
        (ValueError, "`x` and `y`", lambda: wr.heatmap(FIELD, FIELD, FIELD)),
        (ValueError, "`image`", lambda: wr.imshow(np.zeros((5, 5, 5)))),
        (ValueError, "`image`.*255", lambda: wr.imshow(np.full((5, 5, 3), 300))),
        (ValueError, "`cmap`.*viridis", lambda: wr.heatmap(FIELD, cmap="jet")),
        (ValueError, "`marker`", lambda: wr.scatter(T, T, marker="?")),
        (ValueError, "`fmt`", lambda: wr.plot(T, T, "r?")),
        (ValueError, "`bins`", lambda: wr.hist(T, [0, 1, 5])),
        (ValueError, "`size`", lambda: wr.subplots(size=(0, 5))),
        (ValueError, "`y`", lambda: wr.plot([1, 2], [[1], [2, 3]])),
        (ValueError, "`device`", lambda: wr.plot(T, device="tpu").render()),
        (ValueError, "opacity", lambda: wr.plot(T, alpha=2).render()),
        (ValueError, "limit", lambda: wr.plot(T, size=(10**6, 10**6)).render()),
        (TypeError, "`y`.*complex", lambda: wr.plot(T, T * 1j)),
        (TypeError, "`x`", lambda: wr.scatter(None, T)),
        (TypeError, "`x`.*int and str", lambda: wr.plot([1, "a"], [1, 2])),
        (TypeError, "`linewidth`", lambda: wr.plot(T, linewidth="wide")),
        (TypeError, "`color` must be a column", lambda: wr.density(T, T, color="red")),
        (TypeError, "`fmt`.*line3d", lambda: wr.plot(T, T, T)),
        (TypeError, "colour", lambda: wr.plot(T, colour="red")),
    ],
)
def test_faults_name_their_argument(error, words, call):
    with pytest.raises(error, match=words):
        call()


@pytest.mark.parametrize(
    ("words", "options"),
    [
        ("font `Nonesuch`", {"theme": wr.Theme(font="Nonesuch")}),
        ("no font has", {"title": "\U0010fff0"}),
        ("`alpha` has floats outside", {"alpha": 255 * T}),
        ("none of its 12 rows", {"yscale": "log"}),
    ],
)
def test_warnings_point_at_the_caller(words, options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        wr.plot(-T, size=SIZE, **options).render()
    ((category, file, message),) = [(each.category, each.filename, str(each.message)) for each in caught]
    assert (category, file) == (wr.WindruleWarning, __file__) and words in message


def test_threads_draw_one_figure_at_once():
    fig = wr.scatter(T, WAVE, size=SIZE)
    with ThreadPoolExecutor(4) as pool:
        assert {pixels.tobytes() for pixels in pool.map(lambda _: fig.render(), range(8))} == {fig.render().tobytes()}


def test_cuda_arrays_are_drawn_where_they_are(torch):
    x, y = torch.randn(2, 1_000_000, device="cuda")
    device, fig = wr.Device("cuda"), wr.scatter(x, y, color=x * y, size=(1000, 800))
    before = device.traffic()
    pixels = fig.render()
    after = device.traffic()
    assert torch.from_dlpack(pixels).is_cuda and fig.layout()[0].drawn == [1_000_000]
    assert after.downloaded - before.downloaded < 10_000 and after.uploaded - before.uploaded < 1_000_000


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind != "pie"])
def test_every_kind_takes_cuda_arrays(kind, torch):
    arrays = [np.float32(array) for array in KINDS[kind][0]]
    on_cuda = drawn(kind, *(torch.tensor(array, device="cuda") for array in arrays))
    assert_array_equal(on_cuda, drawn(kind, *arrays, device="cuda"))


@pytest.mark.parametrize("library", ["cupy", "jax.numpy"])
def test_other_libraries_cuda_arrays(library, torch, monkeypatch):
    monkeypatch.setenv("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    xp = pytest.importorskip(library, reason=f"cuda: {library} is not installed")
    for kind, arrays in [("heatmap", [*np.meshgrid(T, T[:8]), FIELD]), ("plot", [FIELD])]:
        arrays = [np.float32(array) for array in arrays]
        assert_array_equal(drawn(kind, *map(xp.asarray, arrays)), drawn(kind, *arrays, device="cuda"))


def test_row_numbers_and_single_values_are_made_on_the_gpu(torch):
    y, device = torch.rand(1_000_000, device="cuda") + 1, wr.Device("cuda")
    before = device.traffic().uploaded
    fig = wr.plot(y)
    fig.axes[0].fill_between(y, y, -3)
    (layout,) = fig.layout()
    assert layout.drawn == [1_000_000] * 2 and layout.x.max > 999_999 and layout.y.min < -3
    assert device.traffic().uploaded - before < 100_000


def test_each_frame_waits_for_the_stream_that_writes_its_tensor(torch):
    y = torch.zeros(1000, device="cuda")
    fig = wr.plot(y, size=SIZE)
    fig.render()
    with torch.cuda.stream(torch.cuda.Stream()):
        torch.cuda._sleep(200_000_000)
        y += 7
        assert fig.layout()[0].y.min > 6
