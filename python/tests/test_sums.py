"""Sums, against NumPy's."""

import numpy as np
import pytest

import windrule as wr


@pytest.mark.parametrize("dtype", ["bool", "uint8", "int16", "int32", "int64", "uint64", "float32", "float64"])
@pytest.mark.parametrize("axis", [None, 0, 1, -1])
def test_sums_are_numpys(dtype, axis):
    values = np.random.default_rng(1).integers(-100, 100, (5, 70, 3)).astype(dtype)[::-1]
    expected, found = np.cumsum(values, axis), np.asarray(wr.cumsum(values, axis))
    assert found.dtype == expected.dtype
    assert np.array_equal(found, expected)
    assert np.array_equal(wr.cumsum(values, axis, exclusive=True), expected - values.reshape(expected.shape))
    assert np.array_equal(wr.sum(values, axis), np.sum(values, axis))


def test_a_type_can_be_chosen_and_wraps():
    values = np.array([200, 100, 2**31, 2**31], np.uint32)
    for dtype in [np.uint8, "uint32", np.dtype("int32"), float]:
        assert np.array_equal(wr.cumsum(values, dtype=dtype), np.cumsum(values, dtype=dtype))


def test_totals_are_python_numbers_and_nothing_adds_up_to_zero():
    assert repr([wr.sum([1, 2]), wr.sum([0.5]), wr.sum([]), wr.sum(7)]) == "[3, 0.5, 0.0, 7]"
    assert wr.cumsum(np.zeros((0, 3)), 1).shape == (0, 3)


def test_a_bad_axis_or_type_is_named():
    with pytest.raises(ValueError, match="`axis` is 1"):
        wr.cumsum([1], 1)
    for dtype in [bool, complex, "nothing"]:
        with pytest.raises(TypeError, match="`dtype`"):
            wr.cumsum([1], dtype=dtype)
