"""What counts as an array or a device, and NumPy's side of reading one."""

import os
import sys
from typing import Any, NamedTuple, Protocol, TypeAlias

import numpy as np
import numpy.typing as npt

from ._native import Device


class SupportsDLPack(Protocol):
    def __dlpack__(self, *args: Any, **kwargs: Any) -> Any: ...


ArrayLike: TypeAlias = npt.ArrayLike | SupportsDLPack
DeviceLike: TypeAlias = Device | str | None


class Traffic(NamedTuple):
    """Bytes that have crossed between the host and a device."""

    uploaded: int
    downloaded: int


class MemoryUse(NamedTuple):
    """Bytes of a device's memory."""

    in_use: int
    cached: int


def dtype_name(dtype: Any) -> str:
    """The name of one of NumPy's or PyTorch's types."""
    name = str(dtype).removeprefix("torch.")
    if name == "bfloat16" or name != str(dtype):
        return name
    try:
        return str(np.dtype(dtype).name)
    except TypeError:
        raise TypeError(f"`dtype` must be a type of elements, not {dtype!r}") from None


def host_view(name: str, value: Any) -> tuple[object, int, str, tuple[int, ...], list[int], bool]:
    """An array's owner, address, type, shape and strides in elements, and whether writing it would change `value`."""
    if hasattr(value, "__cuda_array_interface__"):
        raise TypeError(f"`{name}` is on CUDA but has no __dlpack__; wrap it with cupy.asarray or torch.as_tensor")
    try:
        given = np.asanyarray(value)
    except ValueError as error:
        raise ValueError(f"`{name}` must be an array of numbers: {error}") from None
    array = np.asarray(given)
    if array.dtype == object and isinstance(value, list | tuple | np.ndarray):
        array = _objects_as_floats(name, array)
    if array.dtype.kind not in "biuf" and array.dtype.name != "bfloat16":
        found = array.dtype if array.ndim else type(value).__name__
        raise TypeError(f"`{name}` must be an array of booleans, integers or real floats, not {found}")
    mask = getattr(given, "mask", False)
    if np.any(mask):
        array = np.where(mask, np.nan, array)
    size = array.itemsize
    if size > 8:
        array = array.astype(np.float64)
    elif not array.dtype.isnative or any(step % size for step in (*array.strides, _address(array))):
        array = array.astype(array.dtype.newbyteorder("="))
    is_shared = isinstance(value, np.ndarray) and _address(array) == _address(value)
    strides = [stride // array.itemsize for stride in array.strides]
    return array, _address(array), array.dtype.name, array.shape, strides, is_shared and array.flags.writeable


def _address(array: npt.NDArray[Any]) -> int:
    return int(array.__array_interface__["data"][0])


def _objects_as_floats(name: str, array: npt.NDArray[Any]) -> npt.NDArray[Any]:
    """`None` becomes NaN."""
    try:
        if not any(isinstance(item, str | bytes) for item in array.flat):
            return array.astype(np.float64)
    except (TypeError, ValueError, OverflowError):
        pass
    raise TypeError(f"`{name}` must be an array of booleans, integers or real floats, not of other objects")


def nvrtc_folders() -> list[str]:
    """Where NVRTC may be: in the wheels that PyTorch, CuPy and JAX depend on, in Conda, and in CUDA's toolkit."""
    in_wheels = [
        "nvidia/cu13/lib",
        "nvidia/cuda_nvrtc/lib",
        "nvidia/cu13/bin/x86_64",
        "nvidia/cuda_nvrtc/bin",
        "torch/lib",
    ]
    in_prefixes = ["lib64", "lib", "bin/x64", "bin", "Library/bin"]
    prefixes = [sys.prefix, os.environ.get("CUDA_PATH"), os.environ.get("CUDA_HOME"), "/usr/local/cuda"]
    folders = [os.path.join(root, folder) for root in sys.path if os.path.isabs(root) for folder in in_wheels]
    folders += [os.path.join(root, folder) for root in prefixes if root for folder in in_prefixes]
    return [os.path.normpath(folder) for folder in folders if os.path.isdir(folder)]
