"""Drawing onto the caller's image."""

import numpy as np
import pytest

import windrule as wr


@pytest.mark.parametrize(
    ("dtype", "white"), [("uint8", 255), ("uint16", 65535), ("int64", 255), ("float16", 1), ("float64", 1)]
)
@pytest.mark.parametrize("shape", [(9, 10), (9, 10, 1), (9, 10, 3), (9, 10, 4), (3, 9, 10)])
def test_only_covered_pixels_change(dtype, white, shape):
    image = np.frombuffer(np.random.default_rng(4).bytes(8 * 360), dtype)[: np.prod(shape)].reshape(shape).copy()
    expected = image.copy()
    (np.moveaxis(expected, 0, -1) if shape[0] == 3 else expected)[2:5, 1:7] = white
    with wr.Canvas(image) as canvas:
        canvas.fill("M1 2H7V5H1Z", "white")
    assert image.tobytes() == expected.tobytes()


def test_steps_wait_for_the_flush_and_keep_their_order():
    frame = np.zeros((8, 8, 3), np.uint8)
    canvas = wr.Canvas(frame[..., ::-1])
    canvas.fill(wr.Path.rect(0, 0, 8, 8), "red")
    canvas.boxes([1, 1, 7, 7], colors="lime", width=1)
    canvas.fill(wr.Path.rect(0, 0, 2, 2), "blue")
    assert not frame.any()
    canvas.flush()
    assert [frame[at, at].tolist() for at in (1, 3, 6)] == [[255, 0, 0], [0, 0, 255], [0, 255, 0]]
    frame[:] = 0
    canvas.flush()
    assert not frame.any()


def test_boxes_have_labels_and_colours():
    frame = np.zeros((60, 200, 3), np.float32)
    corners = np.array([[10, 30, 50, 50], [100, 30, 140, 50], [np.nan] * 4])
    with wr.Canvas(frame, white=255) as canvas:
        canvas.boxes(corners, labels=["cat 0.9", "cat 0.5", "none"])
        canvas.boxes([[160, 30, 170, 40]], colors=[(1, 1, 1, 0.5)], fill=True)
        canvas.boxes([], labels=[])
    assert frame[49, 30].tolist() == frame[49, 120].tolist() == frame[25, 10].tolist() != [0, 0, 0]
    assert len(np.unique(frame[14:30, 10:60].reshape(-1, 3), axis=0)) > 20
    assert not frame[32:48, 12:48].any() and not frame[:10].any()
    assert frame[35, 165].tolist() == [127.5] * 3


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda _: wr.Canvas([[0, 0]]), TypeError, "`image`"),
        (lambda _: wr.Canvas(np.zeros((2, 9, 9, 3))), ValueError, "`image`"),
        (lambda _: wr.Canvas(np.frombuffer(bytes(4), np.uint8).reshape(2, 2)), ValueError, "`image`.*read-only"),
        (lambda _: wr.Canvas(np.zeros((2, 2), ">u2")), ValueError, "`image`"),
        (lambda it: it.boxes(np.zeros((2, 5))), ValueError, r"`xyxy`.*\(2, 5\)"),
        (lambda it: it.boxes(np.zeros((2, 4)), labels=["one"]), ValueError, "`labels`"),
        (lambda it: it.boxes(np.zeros((3, 4)), colors=["red", "blue"]), ValueError, "`colors`"),
        (lambda it: it.boxes(np.zeros((3, 4)), colors=(255, 0, 0)), ValueError, "`colors`"),
    ],
)
def test_a_bad_call_names_its_argument(call, error, words):
    with pytest.raises(error, match=words):
        call(wr.Canvas(np.zeros((9, 9))))
