"""The channel operations' arguments, for ctypes."""

from collections.abc import Sequence
from ctypes import c_double, c_int32, c_uint32

from warpix_ctypes import Image, Optional, Params


class ConvertParams(Params):
    _fields_ = (
        ("struct_size", c_uint32),
        ("reserved", c_int32),
        ("scale", Optional),
        ("offset", c_double),
    )


def convert_params(scale: float = 1, offset: float = 0) -> ConvertParams:
    return ConvertParams(scale=Optional(scale, 1), offset=offset)


def counted_images(images: Sequence[Image]) -> tuple[object, int]:
    return (Image * len(images))(*images), len(images)


def counted_values(values: Sequence[float]) -> tuple[object, int]:
    return (c_double * len(values))(*values), len(values)
