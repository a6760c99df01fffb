"""Brings the caller's arrays into the layouts that the library reads, copying only if it must."""

import sys
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._core import InputError, ViewFactors

# DLPack's name for cudaStreamLegacy, which queries follow.
_LEGACY_STREAM = 1


class Host:
    """Arrays in the host's memory. Subclasses do the same for a GPU and its array library."""

    def __init__(self, library: Any = np, device: Any = None) -> None:
        self.library = library
        self.device = device

    def current(self) -> AbstractContextManager[Any]:
        """Makes the device current, as DLPack and CuPy's allocations need."""
        return nullcontext()

    def floats(self, values: Any, name: str) -> Any:
        array = _numbers(values, name)
        return array if array.dtype in (np.float32, np.float64) else array.astype(np.float64)

    def strides(self, array: Any) -> Any:
        return array.strides if array.flags.aligned else (-1, -1)

    def empty(self, shape: tuple[int, ...], dtype: str) -> Any:
        return self.library.empty(shape, dtype)

    def to_core(self, array: Any) -> Any:
        return array

    def from_core(self, array: Any) -> Any:
        return np.asarray(array)

    def vectors(self, values: Any, name: str) -> Any:
        """Floats of shape (..., 3)."""
        array = self.floats(values, name)
        if array.shape[-1:] != (3,):
            raise InputError(f"{name} must have shape (n, 3), not {tuple(array.shape)}")
        return array

    def rows(self, vectors: Any) -> Any:
        """As rows of three adjacent numbers, each any distance past the last."""
        rows = vectors.reshape(-1, 3)
        row_stride, number_stride = self.strides(rows)
        if row_stride < 0 or number_stride != rows.itemsize:
            packed = self.empty(rows.shape, f"float{8 * rows.itemsize}")
            packed[...] = rows
            rows = packed
        return self.to_core(rows)


class _CuPy(Host):
    def current(self) -> Any:
        return self.device

    def floats(self, values: Any, name: str) -> Any:
        if not isinstance(values, self.library.ndarray):
            return self.library.asarray(super().floats(values, name))
        return values if values.dtype == np.float32 else values.astype(np.float64, copy=False)

    def strides(self, array: Any) -> Any:
        return array.strides

    def to_core(self, array: Any) -> Any:
        return array.__dlpack__(stream=_LEGACY_STREAM)

    def from_core(self, array: Any) -> Any:
        return self.library.from_dlpack(array)


class _Torch(_CuPy):
    def current(self) -> Any:
        return self.library.cuda.device(self.device)

    def floats(self, values: Any, name: str) -> Any:
        torch = self.library
        if not isinstance(values, torch.Tensor):
            values = torch.from_numpy(np.array(Host().floats(values, name)))
        dtype = torch.float32 if values.dtype == torch.float32 else torch.float64
        return values.detach().to(self.device, dtype)

    def strides(self, array: Any) -> Any:
        return [stride * array.itemsize for stride in array.stride()]

    def empty(self, shape: tuple[int, ...], dtype: str) -> Any:
        return self.library.empty(shape, dtype=getattr(self.library, dtype), device=self.device)


def _is_from(library: str, type_name: str, value: Any) -> bool:
    """A library that was never imported has made no arrays, so this imports none."""
    return isinstance(value, getattr(sys.modules.get(library), type_name, ()))


def place_of(*arrays: Any) -> Host:
    """That of the first array that lies on a GPU, or else the host."""
    for array in arrays:
        if _is_from("torch", "Tensor", array) and array.is_cuda:
            return _Torch(sys.modules["torch"], array.device)
        if _is_from("cupy", "ndarray", array):
            return _CuPy(sys.modules["cupy"], array.device)
    return Host()


def on_host(values: Any) -> Any:
    if _is_from("torch", "Tensor", values):
        return values.detach().cpu()
    return values.get() if _is_from("cupy", "ndarray", values) else values


def _numbers(values: Any, name: str) -> NDArray[Any]:
    try:
        array = np.asarray(on_host(values))
    except ValueError as error:
        raise InputError(f"{name} must be an array of numbers: {error}") from None
    if array.dtype.kind not in "fiu":
        raise InputError(f"{name} must be real numbers, not {array.dtype}")
    return array


def host_vectors(values: Any, name: str) -> Any:
    host = Host()
    return host.rows(host.vectors(values, name))


def _indices(values: Any, name: str) -> NDArray[np.int64]:
    array = _numbers(values, name)
    if array.dtype.kind == "f" and not np.all((array == np.trunc(array)) & (abs(array) < 2.0**62)):
        raise InputError(f"{name} must be whole numbers")
    return np.require(array, np.int64, ["C_CONTIGUOUS", "ALIGNED"])


def _is_ragged(faces: Any) -> bool:
    is_list = isinstance(faces, list | tuple) or getattr(faces, "dtype", None) == np.object_
    return is_list and len(faces) > 0 and all(hasattr(face, "__len__") for face in faces)


def polygons(faces: Any, face_starts: Any) -> tuple[NDArray[np.int64], NDArray[np.int64] | None]:
    """Corners and where each face starts in them, or without starts, rows or VTK's flat cells."""
    if face_starts is None and _is_ragged(faces):
        face_starts = np.cumsum([0, *map(len, faces)])
        faces = [corner for face in faces for corner in face]
    corners = _indices(faces, "faces")
    if corners.ndim not in (1, 2):
        raise InputError(f"faces must have one or two dimensions, not shape {corners.shape}")
    return corners, None if face_starts is None else _indices(face_starts, "face_starts")


def labels(names: Any) -> tuple[list[str], list[int]]:
    """The distinct names in order of first use, and the index of each row's."""
    index: dict[str, int] = {}
    of_row = [index.setdefault(str(name), len(index)) for name in _one_row(names, object)]
    return list(index), of_row


def _one_row(values: Any, dtype: Any = None) -> NDArray[Any]:
    array = np.asarray(on_host(values), dtype)
    if array.ndim != 1:
        raise InputError(f"a column must have one dimension, not shape {array.shape}")
    return array


def column(values: Any) -> NDArray[Any]:
    """Numbers as int64, float32 or float64. Anything else is left, to be taken as text."""
    array = _one_row(values)
    if array.dtype.kind in "biu":
        return array.astype(np.int64, copy=False)
    if array.dtype.kind == "f" and array.dtype != np.float32:
        return array.astype(np.float64, copy=False)
    return array


def text(names: list[str], of_row: NDArray[np.uint32]) -> NDArray[np.object_]:
    return np.array(names, dtype=object)[of_row]


def csr(matrix: ViewFactors, errors: bool) -> Any:
    from scipy.sparse import csr_array

    # SciPy copies the columns unless they and the starts have the same signed type.
    starts: NDArray[Any] = matrix.row_starts
    if starts[-1] <= np.iinfo(np.int32).max:
        starts = starts.astype(np.int32)
    values = matrix.errors if errors else matrix.factors
    return csr_array((values, matrix.columns.view(np.int32), starts), (matrix.size, matrix.size))
