"""Scenes, with their paths, paints and text."""

import pathlib

import numpy as np
import pytest

import windrule as wr


def drawn(draw, size=(20, 20)):
    scene = wr.Scene()
    draw(scene)
    return np.asarray(scene.render(size))


def area(pixels):
    return pixels[..., 3].sum() / 255


@pytest.mark.parametrize(
    ("draw", "expected"),
    [
        (lambda s: s.fill("M0 0L10 10L0 10Z"), 50),
        (lambda s: s.fill("M2 10a8 8 0 0116 0z"), 32 * np.pi),
        (lambda s: s.fill(wr.Path.rect(0, 0, 4, 4, radius=1e-320)), 16),
        (lambda s: s.fill(wr.Path.circle(10, 10, 8)), 64 * np.pi),
        (lambda s: s.fill(wr.Path.ellipse(10, 10, 8, 4), transform=wr.rotate(30, (10, 10))), 32 * np.pi),
        (lambda s: s.fill(wr.Path.rect(0, 0, 9, 9) + wr.Path.rect(2, 2, 3, 3), rule="evenodd"), 72),
        (lambda s: s.fill(wr.Path.polygon([(0, 0), (4, 0), (0, 4)]), transform=wr.scale(2), opacity=0.5), 16),
        (lambda s: s.stroke("M2 5H18", width=2, dashes=[3, 1]), 24),
        (lambda s: s.polyline([(2, 5), (8, 5), (np.nan, 0), (2, 9), (6, 9)], width=2), 20),
        (lambda s: s.markers([(5, 5), (15, 15)], shape="M0 0h1v1h-1z", sizes=[2, 3]), 13),
        (lambda s: s.markers(np.array([(10, 10)]), sizes=16), 64 * np.pi),
        (lambda s: s.blurred_rect((7, 7, 6, 6), 1), 36),
    ],
)
def test_shapes_cover_their_area(draw, expected):
    # Curves are flattened to chords that lie inside them.
    assert area(drawn(draw)) == pytest.approx(expected, rel=0.015)


def test_pixels_are_straight_rgba_at_any_precision():
    scene = wr.Scene()
    scene.fill(wr.Path.rect(0, 0, 1, 1), (1, 0, 0, 0.2))
    assert scene.render((2, 1)).tolist() == [[[255, 0, 0, 51], [0, 0, 0, 0]]]
    assert np.allclose(scene.render((1, 1), background="white", dtype=np.float32), [1, 0.8, 0.8, 1], atol=0.002)


def test_paints_give_their_colours():
    def row(paint):
        return drawn(lambda s: s.fill(wr.Path.rect(0, 0, 4, 1), paint), (4, 1))[0, :, 0]

    tile = wr.Scene()
    tile.fill(wr.Path.rect(0, 0, 1, 1), "red")
    ramp = [32, 96, 159, 223]
    assert np.allclose(row(wr.LinearGradient((0, 0), (4, 0), ["black", "red"])), ramp, atol=1)
    assert np.allclose(row(wr.RadialGradient((0, 0.5), 4, ["black", "red"])), ramp, atol=1)
    assert np.allclose(row(wr.SweepGradient((1.5, -9), ["black", "red"], angles=(0, 180)))[1], 128, atol=1)
    assert row(wr.Pattern(tile, (2, 1))).tolist() == [255, 0, 255, 0]
    assert row(wr.Picture(np.array([[10, 200]], np.uint8), extend="repeat")).tolist() == [10, 200, 10, 200]


def test_an_image_lands_where_it_is_put():
    image = np.random.default_rng(3).integers(0, 256, (5, 6, 3), np.uint8)
    assert np.array_equal(drawn(lambda s: s.image(image, (2, 3)))[3:8, 2:8, :3], image)
    assert area(drawn(lambda s: s.image(image, (2, 3), (12, 10)))) == 120


def test_layers_clip_blend_mask_and_filter():
    square, left = wr.Path.rect(6, 6, 8, 8), wr.Scene()
    left.fill(wr.Path.rect(0, 0, 10, 20))

    def within(layer, beneath="transparent"):
        scene = wr.Scene()
        scene.fill(square, beneath)
        with layer(scene):
            scene.fill(square, "yellow")
            with pytest.raises(ValueError, match="inside the `with` block"):
                scene.render((1, 1))
        return np.asarray(scene.render((20, 20)))

    assert area(within(lambda s: s.clip("M0 0H8V20H0Z"))) == 16
    assert area(within(lambda s: s.mask(left))) == 32
    assert within(lambda s: s.group(blend="multiply"), "cyan")[10, 10].tolist() == [0, 255, 0, 255]
    blurred = within(lambda s: s.blur(1))
    assert blurred[10, 5, 3] > 50 and area(blurred) == pytest.approx(64, rel=0.01)
    assert within(lambda s: s.shadow((4, 0), 0, "blue"))[10, 16].tolist() == [0, 0, 255, 255]


def test_scenes_nest_and_answer_hit_tests():
    part, scene = wr.Scene(), wr.Scene()
    part.fill(wr.Path.rect(0, 0, 4, 4))
    scene.fill(wr.Path.rect(0, 0, 12, 2), id=1)
    scene.append(part, wr.translate(10, 0), id=2)
    scene.append(scene, wr.translate(0, 10), id=3)
    assert (scene.ids_at(11, 1), scene.ids_at(1, 11), scene.ids_at(1, 5)) == ([2, 1], [3, 1], [])
    assert scene.bounds == (0, 0, 14, 14)


def test_text_is_anchored_measured_and_warns_of_what_it_lacks():
    text = wr.Text("Hi", 20, align="right", baseline="top")
    left, top, right, bottom = text.bounds
    assert (right, top) == (0, 0)
    rows, columns = np.nonzero(drawn(lambda s: s.text(text, (40, 10)), (60, 50))[..., 3])
    assert 40 + left <= columns.min() < columns.max() < 40 and 10 < rows.min() < rows.max() < 10 + bottom
    own = wr.Text("Hi", 20, font=pathlib.Path(__file__).parents[2] / "tests/fonts/layers.ttf", baseline="top")
    assert own.bounds[3] != bottom
    with pytest.warns(wr.WindruleWarning, match="no font has"):
        wr.Text("\U0010fffd")


def test_files_are_written_by_their_extension(tmp_path):
    scene = wr.Scene()
    scene.text("Hi", (2, 15), "navy")
    scene.save(tmp_path / "a.png", (20, 20))
    scene.save(tmp_path / "a.pdf", (20, 20))
    assert np.array_equal(wr.imread(tmp_path / "a.png"), scene.render((20, 20)))
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("call", "error", "name"),
    [
        (lambda s: s.fill("M0 0 X"), ValueError, "shape"),
        (lambda s: s.fill("M0 0A1e150 1e150 0 1 1 5 5"), ValueError, "shape"),
        (lambda s: s.fill([(0, 0)]), TypeError, "shape"),
        (lambda s: s.fill("M0 0", "blurple"), ValueError, "paint"),
        (lambda s: s.fill("M0 0", opacity=2), ValueError, "opacity"),
        (lambda s: s.fill("M0 0", transform=np.ones((3, 3))), ValueError, "transform"),
        (lambda s: s.stroke("M0 0", width=float("nan")), ValueError, "width"),
        (lambda s: s.markers([1, 2, 3]), ValueError, "points"),
        (lambda s: s.markers([(1, 2)], sizes=[1, 2]), ValueError, "sizes"),
        (lambda s: s.markers([(1, 2)], colors=[(1.0, 0, 0, 1)]), TypeError, "colors"),
        (lambda s: s.image(np.zeros((9, 9), int)), TypeError, "image"),
        (lambda s: s.render((0, 1)), ValueError, "size"),
        (lambda s: s.save("a.gif", (1, 1)), ValueError, "path"),
        (lambda s: wr.LinearGradient((0, 0), (1, 0), ["red", "blue"], [1, 0]), ValueError, "offsets"),
    ],
)
def test_a_bad_call_names_its_argument(call, error, name):
    with pytest.raises(error, match=f"`{name}`"):
        call(wr.Scene())
