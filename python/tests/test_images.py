"""Resizing, against OpenCV's, pixel operations and image files."""

import cv2
import numpy as np
import pytest

import windrule as wr
from windrule import ops


def noise(shape, dtype):
    values = np.random.default_rng(2).random(shape)
    return (values if np.dtype(dtype).kind == "f" else values * np.iinfo(dtype).max).astype(dtype)


# OpenCV weighs and adds in float32. So integers may round the other way, and 131 floats gather 131 × 2⁻²⁴.
@pytest.mark.parametrize(
    ("dtype", "tolerance"), [("uint8", 1), ("uint16", 1), ("int16", 1), ("float32", 8e-6), ("float64", 8e-6)]
)
@pytest.mark.parametrize("shape", [(90, 131), (90, 131, 3), (90, 131, 4)])
def test_shrinking_agrees_with_opencvs_areas(dtype, tolerance, shape):
    image = noise(shape, dtype)
    for height, width in [(22, 22), (45, 100), (1, 1)]:
        expected = cv2.resize(image, (width, height), interpolation=cv2.INTER_AREA)
        found = np.asarray(wr.resize(image, (height, width)))
        assert (found.shape, found.dtype) == (expected.shape, expected.dtype)
        assert np.abs(found.astype(float) - expected).max() <= tolerance
    assert np.allclose(found.ravel(), image.mean((0, 1), float), atol=0.5 if tolerance == 1 else 1e-7, rtol=0)


def test_batches_and_both_layouts_give_each_images_own_result():
    batch = noise((2, 3, 20, 30, 3), "uint8")
    expected = np.array([[wr.resize(image, (7, 45)) for image in row] for row in batch])
    assert np.array_equal(wr.resize(batch, (7, 45)), expected)
    planes = np.moveaxis(batch, -1, -3)
    for chw in [planes, planes.copy()]:
        assert np.array_equal(wr.resize(chw, (7, 45)), np.moveaxis(expected, -1, -3))
    assert wr.resize(batch[:0], (7, 45)).shape == (0, 3, 7, 45, 3)


def test_an_unclear_layout_must_be_given():
    stack = np.zeros((5, 6, 7))
    with pytest.raises(ValueError, match="`images`.*`layout`"):
        wr.resize(stack, (2, 2))
    assert wr.resize(stack, (2, 2), layout="chw").shape == (5, 2, 2)
    assert wr.resize(stack, (2, 2), layout="hwc").shape == (2, 2, 7)


def test_alpha_and_linear_light_can_weigh_in():
    pair = np.array([[[255, 0, 0, 255], [0, 255, 0, 0]]], np.uint8)
    assert wr.resize(pair, (1, 1)).tolist() == [[[128, 128, 0, 128]]]
    assert (
        wr.resize([pair] * np.ones((3, 1, 1, 1), np.uint8), (1, 1), alpha_weighting=True).tolist()
        == [[[[255, 0, 0, 128]]]] * 3
    )
    assert wr.resize(pair[..., 0], (1, 1), linear_light=True).tolist() == [[188]]


@pytest.mark.parametrize(
    ("images", "size", "keywords", "error", "name"),
    [
        (np.zeros(4), (2, 2), {}, ValueError, "images"),
        (np.zeros((0, 4)), (2, 2), {}, ValueError, "images"),
        (np.zeros((4, 4)), (0, 2), {}, ValueError, "size"),
        (np.zeros((4, 4)), (2.5, 2), {}, TypeError, "size"),
        (np.zeros((4, 4)), 2, {}, TypeError, "size"),
        (np.zeros((4, 4)), (2, 2), {"layout": "nchw"}, ValueError, "layout"),
        (np.zeros((4, 4), int), (2, 2), {"linear_light": True}, TypeError, "images"),
    ],
)
def test_a_bad_resize_names_its_argument(images, size, keywords, error, name):
    with pytest.raises(error, match=f"`{name}`"):
        wr.resize(images, size, **keywords)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_operations_run_in_order_on_colours_alone(dtype):
    batch = noise((3, 4, 6, 7), dtype)
    expected = batch.copy()
    expected[:, :3] = np.sqrt(1 - batch[:, :3] * 0.5)
    found = np.asarray(wr.adjust(batch, ops.multiply(0.5), ops.invert(), ops.gamma(2)))
    assert found.dtype == dtype
    assert np.allclose(found, expected, atol=1e-6)


def test_operations_round_integers_once():
    assert wr.adjust(np.array([[0, 100, 255]], np.uint8), ops.add(1), ops.subtract(0.8)).tolist() == [[51, 151, 255]]
    with pytest.raises(TypeError, match="`operations`"):
        wr.adjust(np.zeros((2, 2)), "invert")


@pytest.mark.parametrize(
    ("name", "shape", "dtype"),
    [("a.png", (5, 7, 4), "uint8"), ("a.tif", (5, 7), "uint16"), ("a.exr", (5, 7, 3), "float32")],
)
def test_a_file_gives_back_its_pixels(tmp_path, name, shape, dtype):
    image = noise(shape, dtype)
    wr.imwrite(tmp_path / name, image)
    for source in [tmp_path / name, (tmp_path / name).read_bytes()]:
        assert wr.imread(source).dtype == dtype
        assert np.array_equal(wr.imread(source), image)


def test_opencv_reads_what_is_written_from_planes(tmp_path):
    planes = noise((3, 5, 7), "uint8")
    wr.imwrite(tmp_path / "a.png", planes)
    assert np.array_equal(cv2.imread(str(tmp_path / "a.png"))[..., ::-1], planes.transpose(1, 2, 0))


def test_losses_are_warnings_and_failures_leave_nothing(tmp_path):
    with pytest.warns(wr.WindruleWarning, match="from 0 to 255"):
        wr.imwrite(tmp_path / "a.png", np.array([[0.0, 255.0]]))
    with pytest.warns(wr.WindruleWarning, match="no alpha"):
        wr.imwrite(tmp_path / "a.jpg", np.zeros((5, 5, 4), np.uint8))
    with pytest.raises(ValueError, match="`path`"):
        wr.imwrite(tmp_path / "b.bmp", np.zeros((5, 5)))
    with pytest.raises(FileNotFoundError, match="b.png"):
        wr.imread(tmp_path / "b.png")
    with pytest.raises(ValueError, match="not a PNG"):
        wr.imread(b"text")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.jpg", "a.png"]
