"""Just enough of libclview, through ctypes, to run formulas on NumPy's arrays.

CLVIEW_LIBRARY is the path of libclview.so.
"""

import ctypes
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from ctypes import POINTER, c_char_p, c_int, c_int64, c_size_t, c_uint64, c_void_p
from typing import Any

import numpy as np
import numpy.typing as npt

Array = npt.NDArray[Any]

# In the order of clv_dtype.
DTYPES: list[np.dtype[Any]] = [np.dtype(code) for code in "?bhilBHILefdFD"]


class Scope(ctypes.Structure):
    """clv_scope."""

    _fields_ = (("context", c_void_p), ("serial", c_uint64))


class ClviewError(Exception):
    """A call failed. `status` is its clv_status."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


SIGNATURES: dict[str, tuple[Any, ...]] = {
    "clv_open": (c_void_p, c_char_p),
    "clv_close": (None, c_void_p),
    "clv_last_error": (c_char_p,),
    "clv_last_status": (c_int,),
    "clv_counter": (c_int64, c_void_p, c_char_p),
    "clv_scope_begin": (Scope, c_void_p),
    "clv_scope_end": (None, Scope),
    "clv_from_host": (c_void_p, c_void_p, c_int, c_int, POINTER(c_int64), c_void_p),
    "clv_read": (c_int, c_void_p, c_int, c_void_p, c_size_t),
    "clv_rank": (c_int, c_void_p),
    "clv_shape": (POINTER(c_int64), c_void_p),
    "clv_dtype_of": (c_int, c_void_p),
    "clv_run": (c_int, c_void_p, c_char_p, c_char_p, c_size_t, POINTER(c_void_p)),
    "clv_formula": (c_void_p, c_void_p, c_char_p, c_char_p, c_size_t, POINTER(c_void_p)),
}


class Context:
    """An open device. Inputs are uploaded for each call, so the caller's arrays never change."""

    def __init__(self) -> None:
        self.library = ctypes.CDLL(os.environ["CLVIEW_LIBRARY"])
        for name, (result, *parameters) in SIGNATURES.items():
            function = getattr(self.library, name)
            function.restype, function.argtypes = result, parameters
        self.handle = self._checked(self.library.clv_open(None))

    def close(self) -> None:
        self.library.clv_close(self.handle)

    def counter(self, name: str) -> int:
        return int(self.library.clv_counter(self.handle, name.encode()))

    def formula(self, text: str, inputs: Mapping[str, Array]) -> Array:
        """The value of the last line."""
        with self._uploaded(inputs) as handles:
            return self._read(self._checked(self._call("clv_formula", text, inputs, handles)))

    def run(self, text: str, inputs: Mapping[str, Array]) -> dict[str, Array]:
        """The inputs as the statements leave them."""
        with self._uploaded(inputs) as handles:
            self._checked(self._call("clv_run", text, inputs, handles) == 0)
            return {name: self._read(h) for name, h in zip(inputs, handles, strict=True)}

    def _call(
        self, function: str, text: str, inputs: Mapping[str, Array], handles: Sequence[int]
    ) -> int:
        values = (c_void_p * len(handles))(*handles)
        names = ", ".join(inputs).encode()
        call = getattr(self.library, function)
        return int(call(self.handle, text.encode(), names, len(handles), values) or 0)

    def _checked(self, result: int | None) -> int:
        if not result:
            message = self.library.clv_last_error().decode(errors="replace")
            raise ClviewError(self.library.clv_last_status(), message)
        return result

    @contextmanager
    def _uploaded(self, inputs: Mapping[str, Array]) -> Iterator[list[int]]:
        scope = self.library.clv_scope_begin(self.handle)
        try:
            yield [self._upload(np.asarray(array, order="C")) for array in inputs.values()]
        finally:
            self.library.clv_scope_end(scope)

    def _upload(self, array: Array) -> int:
        dims = (c_int64 * array.ndim)(*array.shape)
        dtype = DTYPES.index(array.dtype)
        return self._checked(
            self.library.clv_from_host(self.handle, dtype, array.ndim, dims, array.ctypes.data)
        )

    def _read(self, handle: int) -> Array:
        shape = self.library.clv_shape(handle)[: self.library.clv_rank(handle)]
        dtype = self.library.clv_dtype_of(handle)
        array = np.empty(shape, DTYPES[dtype])
        self._checked(self.library.clv_read(handle, dtype, array.ctypes.data, array.nbytes) == 0)
        return array
