"""What goes in as an array, and what comes out."""

import gc
import pickle
import weakref

import numpy as np
import pytest

import windrule as wr

DTYPES = [
    "bool",
    "uint8",
    "int8",
    "uint16",
    "int16",
    "uint32",
    "int32",
    "uint64",
    "int64",
    "float16",
    "float32",
    "float64",
]


class Foreign:
    """An array that has nothing but DLPack."""

    def __init__(self, array):
        self.array = array

    def __dlpack__(self, **keywords):
        return self.array.__dlpack__(**keywords)

    def __dlpack_device__(self):
        return self.array.__dlpack_device__()


class Unversioned(Foreign):
    def __dlpack__(self, stream=None):
        return self.array.__dlpack__(stream=stream)


def through(array):
    """The array as windrule reads it."""
    return np.asarray(wr.resize(array, (2, 3)))


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("wrap", [np.asarray, Foreign, Unversioned])
def test_any_type_and_strides_are_read(dtype, wrap):
    whole = (np.arange(48).reshape(6, 8) % 5).astype(dtype)
    for view in [whole[:2, :3], whole[::-2, 1::4].T, whole[5:3:-1, 7:1:-2]]:
        found = through(wrap(view))
        assert found.dtype == view.dtype
        assert np.array_equal(found, view)


def test_lists_and_awkward_numpy_arrays_are_read():
    values = np.arange(6.0).reshape(2, 3)
    records = np.zeros((2, 3), [("flag", "u1"), ("value", "f8")])
    records["value"] = values
    for awkward in [values.tolist(), values.astype(">f4"), records["value"], values.astype(np.longdouble)]:
        assert np.array_equal(through(awkward), values)
    assert np.array_equal(through(np.broadcast_to(7, (2, 3))), np.full((2, 3), 7))

    gaps = np.where(values == 4, np.nan, values)
    assert np.array_equal(through(np.ma.masked_equal(values.astype(int), 4)), gaps, equal_nan=True)
    assert np.array_equal(through([[0, 1, 2], [3, None, 5]]), gaps, equal_nan=True)


@pytest.mark.parametrize(
    ("value", "error", "words"),
    [
        (np.zeros(3, complex), TypeError, "complex128"),
        (Foreign(np.zeros(3, np.complex64)), TypeError, "real floats"),
        (["a", "b"], TypeError, "real floats"),
        (["1", None], TypeError, "real floats"),
        (None, TypeError, "NoneType"),
        ({"a": 1}, TypeError, "dict"),
        ([[1], [2, 3]], ValueError, "inhomogeneous"),
        (Foreign(np.zeros(3, "M8[s]")), ValueError, "DLPack"),
    ],
)
def test_what_is_no_array_of_numbers_is_refused_by_name(value, error, words):
    with pytest.raises(error, match=f"`values`.*{words}"):
        wr.cumsum(value)


def test_an_array_on_another_kind_of_gpu_is_refused():
    class OnMetal(Foreign):
        def __dlpack_device__(self):
            return 8, 0

    with pytest.raises(ValueError, match="`values` must be on the host or on CUDA"):
        wr.cumsum(OnMetal(np.zeros(3)))


@pytest.mark.parametrize("wrap", [np.asarray, Foreign])
def test_an_input_is_let_go(wrap):
    values = np.arange(5)
    alive = weakref.ref(values)
    wr.cumsum(wrap(values))
    del values
    assert alive() is None


def test_a_result_shares_its_memory_and_outlives_its_object():
    result = wr.cumsum(np.arange(1, 4, dtype=np.float32))
    assert (result.shape, result.ndim, result.dtype, result.device) == ((3,), 1, np.float32, wr.Device("cpu"))
    assert repr(result) == "Array(shape=(3,), dtype='float32', device='cpu')"
    assert (len(result), result[1], list(result), (result == [1, 3, 0]).tolist()) == (3, 3, [1, 3, 6], [1, 1, 0])
    assert pickle.loads(pickle.dumps(result)).tolist() == [1, 3, 6]
    assert wr.cumsum(result).tolist() == [1, 4, 10]

    viewed, shared, copied = np.asarray(result), np.from_dlpack(result), np.from_dlpack(result, copy=True)
    del result
    gc.collect()
    viewed[0] = 9
    assert (shared.tolist(), copied.tolist()) == ([9, 3, 6], [1, 3, 6])


def test_bfloat16_reaches_numpy_as_float32():
    result = wr.cumsum([1.0, 256.0], dtype="bfloat16")
    assert result.dtype == "bfloat16"
    assert np.asarray(result).dtype == np.float32
    assert result.tolist() == [1, 256]


def test_devices_go_by_name():
    assert wr.devices()["cpu"] == wr.Device("cpu").name
    assert pickle.loads(pickle.dumps(wr.Device("cpu"))) == wr.Device("cpu")
    assert wr.Device("cpu").traffic() == wr.Traffic(uploaded=0, downloaded=0)
    for name, error in [("tpu", ValueError), ("cuda:x", ValueError), (0, TypeError)]:
        with pytest.raises(error, match="`device`"):
            wr.cumsum([1], device=name)
    with pytest.raises(wr.WindruleError, match="cuda back end is unavailable"):
        wr.Device("cuda:99")


def test_a_named_gpu_does_the_work_and_small_host_arrays_stay_off_it(missing):
    try:
        gpu = wr.Device("wgpu")
    except wr.WindruleError as error:
        missing("wgpu", str(error))
    image, before = np.full((40, 40), 9, np.uint8), gpu.traffic()
    wr.resize(image, (4, 4))
    assert gpu.traffic() == before

    small = wr.resize(image, (4, 4), device=gpu)
    assert (small.device.backend, small.tolist()) == ("cpu", [[9] * 4] * 4)
    assert gpu.traffic() == (before.uploaded + 1600, before.downloaded + 16)
    with pytest.raises(wr.WindruleError, match="64-bit floats"):
        wr.resize(image.astype(float), (4, 4), device=gpu)
