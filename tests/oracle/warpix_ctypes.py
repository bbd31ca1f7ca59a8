"""Just enough of the C API for NumPy arrays. WARPIX_LIB is the shared library's path."""

import ctypes
import os
from ctypes import c_char_p, c_double, c_int32, c_int64, c_uint32, c_uint64, c_void_p
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

BORDERS = {"constant": 1, "replicate": 2, "reflect": 3, "reflect101": 4, "wrap": 5}
TYPES = {"uint8": 1, "uint16": 2, "float32": 3}
DEVICES = {"cpu": 1, "cuda": 2}


class WarpixError(Exception):
    pass


class ContextParams(ctypes.Structure):
    _fields_ = (
        ("struct_size", c_uint32),
        ("device", c_int32),
        ("gpu", c_int32),
        ("threads", c_int32),
        ("stream", c_void_p),
    )


class BlurParams(ctypes.Structure):
    _fields_ = (
        ("struct_size", c_uint32),
        ("size", c_int32),
        ("sigma", c_double),
        ("sigma_x", c_double),
        ("sigma_y", c_double),
        ("size_x", c_int32),
        ("size_y", c_int32),
        ("border", c_int32),
        ("precise", c_int32),
        ("border_value", c_double * 4),
    )


class Image(ctypes.Structure):
    _fields_ = (("opaque", c_uint64 * 16),)


@cache
def library() -> ctypes.CDLL:
    loaded = ctypes.CDLL(os.environ["WARPIX_LIB"])
    for name in ("wpx_last_error", "wpx_context_last_kernel", "wpx_context_description"):
        getattr(loaded, name).restype = c_char_p
    return loaded


def call(name: str, *arguments: object) -> None:
    """Calls wpx_NAME, passing structs by address."""
    passed = [ctypes.byref(a) if isinstance(a, ctypes.Structure) else a for a in arguments]
    if getattr(library(), f"wpx_{name}")(*passed):
        raise WarpixError(library().wpx_last_error().decode())


def format_of(dtype: str, shape: tuple[int, ...]) -> int:
    return int(library().wpx_format_make(TYPES[dtype], shape[2] if len(shape) == 3 else 1))


def wrap_pointer(address: int, dtype: str, shape: tuple[int, ...], pitch: int) -> Image:
    image = Image()
    sizes = map(c_int64, (shape[0] * pitch, shape[1], shape[0], pitch))
    call("image_wrap", image, c_void_p(address), *sizes, format_of(dtype, shape), 0)
    return image


def wrap(array: Array) -> Image:
    assert array.flags.c_contiguous
    return wrap_pointer(array.ctypes.data, array.dtype.name, array.shape, array[0].nbytes)


def blur_params(border: str = "reflect101", **fields: Any) -> BlurParams:
    return BlurParams(ctypes.sizeof(BlurParams), border=BORDERS[border], **fields)


class Context:
    def __init__(self, device: str = "cpu", threads: int = 0, stream: int = 0) -> None:
        self.device = device
        self.handle = c_void_p()
        params = ContextParams(ctypes.sizeof(ContextParams), DEVICES[device], 0, threads, stream)
        call("context_create", ctypes.byref(self.handle), params)

    def description(self) -> str:
        return str(library().wpx_context_description(self.handle).decode())

    def last_kernel(self) -> str:
        return str(library().wpx_context_last_kernel(self.handle).decode())

    def blur(self, src: Array, **fields: Any) -> Array:
        """Goes through the context's own kind of memory."""
        dst = np.empty_like(src)
        size = (c_int64(src.shape[1]), c_int64(src.shape[0]), format_of(src.dtype.name, src.shape))
        staged = Image(), Image()
        try:
            for image in staged:
                call("image_alloc", self.handle, image, *size, 0)
            call("copy", self.handle, wrap(src), staged[0])
            call("blur", self.handle, *staged, blur_params(**fields))
            call("copy", self.handle, staged[1], wrap(dst))
        finally:
            for image in staged:
                call("image_free", image)
        return dst
