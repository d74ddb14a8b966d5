"""Just enough of libclview, through ctypes, to run formulas on NumPy's arrays.

The judge and the benchmark share it. CLVIEW_LIBRARY is the path of libclview.so.
"""

import ctypes
import os
import tempfile
from collections.abc import Callable, Iterator, Mapping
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
    "clv_sync": (c_int, c_void_p),
    "clv_device_name": (c_char_p, c_void_p),
    "clv_counter": (c_int64, c_void_p, c_char_p),
    "clv_scope_begin": (Scope, c_void_p),
    "clv_scope_end": (None, Scope),
    "clv_from_host": (c_void_p, c_void_p, c_int, c_int, POINTER(c_int64), c_void_p),
    "clv_load": (c_void_p, c_void_p, c_char_p),
    "clv_read": (c_int, c_void_p, c_int, c_void_p, c_size_t),
    "clv_rank": (c_int, c_void_p),
    "clv_shape": (POINTER(c_int64), c_void_p),
    "clv_dtype_of": (c_int, c_void_p),
    "clv_capture_begin": (c_int, c_void_p),
    "clv_capture_end": (c_void_p, c_void_p),
    "clv_program_run": (c_int, c_void_p),
    "clv_program_free": (None, c_void_p),
    "clv_run": (c_int, c_void_p, c_char_p, c_char_p, c_size_t, POINTER(c_void_p)),
    "clv_formula": (c_void_p, c_void_p, c_char_p, c_char_p, c_size_t, POINTER(c_void_p)),
    "clv_explain_formula": (
        c_int,
        *(c_void_p, c_char_p, c_char_p, c_size_t, POINTER(c_void_p), c_void_p),
    ),
}


class Context:
    """An open device. Inputs are uploaded for each call, so the caller's arrays never change."""

    def __init__(self) -> None:
        self.library = ctypes.CDLL(os.environ["CLVIEW_LIBRARY"])
        for name, (result, *parameters) in SIGNATURES.items():
            function = getattr(self.library, name)
            function.restype, function.argtypes = result, parameters
        self.handle = self.checked(self.library.clv_open(None))

    def close(self) -> None:
        self.library.clv_close(self.handle)

    def counter(self, name: str) -> int:
        return int(self.library.clv_counter(self.handle, name.encode()))

    def cost(self, work: Callable[[], object]) -> tuple[int, int]:
        """The launches that `work` makes, and the bytes that it allocates."""
        launches, allocated = self.counter("launches"), self.counter("bytes_allocated")
        work()
        return self.counter("launches") - launches, self.counter("bytes_allocated") - allocated

    def device_name(self) -> str:
        return str(self.library.clv_device_name(self.handle).decode())

    def formula(self, text: str, inputs: Mapping[str, Array]) -> Array:
        """The value of the last line."""
        with self.uploaded(inputs) as arrays:
            return self.read(self.checked(arrays.call("clv_formula", text)))

    def run(self, text: str, inputs: Mapping[str, Array]) -> dict[str, Array]:
        """The inputs as the statements leave them."""
        with self.uploaded(inputs) as arrays:
            arrays.run(text)
            return {name: arrays.read(name) for name in inputs}

    @contextmanager
    def uploaded(self, inputs: Mapping[str, Array]) -> Iterator["DeviceArrays"]:
        """Copies of the inputs, which stay on the device until the block ends."""
        scope = self.library.clv_scope_begin(self.handle)
        try:
            arrays = {name: np.asarray(array, order="C") for name, array in inputs.items()}
            yield DeviceArrays(self, {name: self._upload(a) for name, a in arrays.items()})
        finally:
            self.library.clv_scope_end(scope)

    def read(self, handle: int) -> Array:
        shape = self.library.clv_shape(handle)[: self.library.clv_rank(handle)]
        dtype = self.library.clv_dtype_of(handle)
        array = np.empty(shape, DTYPES[dtype])
        self.checked(self.library.clv_read(handle, dtype, array.ctypes.data, array.nbytes) == 0)
        return array

    def checked(self, result: int | None) -> int:
        if not result:
            message = self.library.clv_last_error().decode(errors="replace")
            raise ClviewError(self.library.clv_last_status(), message)
        return result

    def _upload(self, array: Array) -> int:
        if array.dtype.names:  # a file's header describes the struct
            with tempfile.NamedTemporaryFile(suffix=".npy") as file:
                np.save(file.name, array)
                return self.checked(self.library.clv_load(self.handle, os.fsencode(file.name)))
        dims = (c_int64 * array.ndim)(*array.shape)
        dtype = DTYPES.index(array.dtype)
        return self.checked(
            self.library.clv_from_host(self.handle, dtype, array.ndim, dims, array.ctypes.data)
        )


class DeviceArrays:
    """Named arrays on the device, for any number of texts to run on."""

    def __init__(self, context: Context, handles: dict[str, int]) -> None:
        self.context = context
        self.handles = handles
        names = ", ".join(handles).encode()
        self.arguments = (names, len(handles), (c_void_p * len(handles))(*handles.values()))

    def call(self, function: str, text: str, *more: object) -> int:
        """What a function of formula.h returns, unchecked."""
        call = getattr(self.context.library, function)
        return int(call(self.context.handle, text.encode(), *self.arguments, *more) or 0)

    def run(self, text: str) -> None:
        """Runs the statements, and waits for the device."""
        self.context.checked(self.call("clv_run", text) == 0)
        self.context.checked(self.context.library.clv_sync(self.context.handle) == 0)

    @contextmanager
    def captured(self, text: str) -> Iterator[Callable[[], None]]:
        """A function that runs the statements as a captured program, and does not wait."""
        context, library = self.context, self.context.library
        library.clv_capture_begin(context.handle)
        self.call("clv_run", text)
        program = context.checked(library.clv_capture_end(context.handle))

        def run() -> None:
            context.checked(library.clv_program_run(program) == 0)

        try:
            yield run
        finally:
            library.clv_program_free(program)

    def read(self, name: str) -> Array:
        return self.context.read(self.handles[name])
