"""Just enough of the C API for NumPy arrays. WARPIX_LIB is the shared library's path."""

import ctypes
import os
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import c_char_p, c_double, c_int32, c_int64, c_uint32, c_uint64, c_void_p
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]

BORDERS = {"constant": 1, "replicate": 2, "reflect": 3, "reflect101": 4, "wrap": 5}
TYPES = {"uint8": 1, "uint16": 2, "float32": 3}
LIKE_OPENCV = 1
DEVICES = {"cpu": 1, "cuda": 2}


class WarpixError(Exception):
    pass


class Params(ctypes.Structure):
    """Starts with struct_size, and fills it in."""

    def __init__(self, **fields: Any) -> None:
        super().__init__(ctypes.sizeof(type(self)), **fields)


class ContextParams(Params):
    _fields_ = (
        ("struct_size", c_uint32),
        ("device", c_int32),
        ("gpu", c_int32),
        ("threads", c_int32),
        ("stream", c_void_p),
    )


class BlurParams(Params):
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
        ("like", c_int32),
        ("reserved", c_int32),
    )


class Optional(ctypes.Structure):
    _fields_ = (("value", c_double), ("given", c_int64))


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
    return BlurParams(border=BORDERS[border], **fields)


class Context:
    def __init__(self, device: str = "cpu", threads: int = 0, stream: int = 0) -> None:
        self.device = device
        self.handle = c_void_p()
        params = ContextParams(device=DEVICES[device], threads=threads, stream=stream)
        call("context_create", ctypes.byref(self.handle), params)

    def description(self) -> str:
        return str(library().wpx_context_description(self.handle).decode())

    def last_kernel(self) -> str:
        return str(library().wpx_context_last_kernel(self.handle).decode())

    @contextmanager
    def staged(self, *arrays: Array) -> Iterator[list[Image]]:
        """Copies of the arrays in the context's own kind of memory, copied back at the end."""
        images = [Image() for _ in arrays]
        try:
            for array, image in zip(arrays, images, strict=True):
                size = map(c_int64, (array.shape[1], array.shape[0]))
                call(
                    "image_alloc",
                    self.handle,
                    image,
                    *size,
                    format_of(array.dtype.name, array.shape),
                    0,
                )
                call("copy", self.handle, wrap(array), image)
            yield images
            for array, image in zip(arrays, images, strict=True):
                call("copy", self.handle, image, wrap(array))
        finally:
            for image in images:
                call("image_free", image)

    def run(self, name: str, src: Array, params: Params, dtype: Any = None) -> Array:
        """wpx_NAME from `src` into a new array of its shape."""
        dst = np.zeros_like(src, dtype)
        with self.staged(src, dst) as images:
            call(name, self.handle, *images, params)
        return dst

    def blur(self, src: Array, **fields: Any) -> Array:
        return self.run("blur", src, blur_params(**fields))
