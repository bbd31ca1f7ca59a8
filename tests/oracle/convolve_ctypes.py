"""Convolve's and sharpen's arguments, for ctypes."""

from ctypes import c_double, c_int32, c_uint32, c_void_p
from typing import Any

from warpix_ctypes import BORDERS, Array, Optional, Params

NAMED = {"box": 1, "sobel-x": 2, "sobel-y": 3, "laplacian": 4, "emboss": 5, "sharpen": 6}


class ConvolveParams(Params):
    _fields_ = (
        ("struct_size", c_uint32),
        ("named", c_int32),
        ("width", c_int32),
        ("height", c_int32),
        ("weights", c_void_p),
        ("weights_x", c_void_p),
        ("weights_y", c_void_p),
        ("anchor_x", Optional),
        ("anchor_y", Optional),
        ("bias", c_double),
        ("normalize", c_int32),
        ("flip", c_int32),
        ("border", c_int32),
        ("reserved", c_int32),
        ("border_value", c_double * 4),
    )


class SharpenParams(Params):
    _fields_ = (
        ("struct_size", c_uint32),
        ("size", c_int32),
        ("sigma", c_double),
        ("amount", Optional),
        ("border", c_int32),
        ("precise", c_int32),
        ("border_value", c_double * 4),
    )


def convolve_params(
    kernel: str | Array | tuple[Array, Array], border: str = "reflect101", **fields: Any
) -> ConvolveParams:
    """`kernel` is a name, or float64 weights that outlive the result: 2-D, or along x and y."""
    if isinstance(kernel, str):
        fields["named"] = NAMED[kernel]
    elif isinstance(kernel, tuple):
        fields["width"], fields["height"] = map(len, kernel)
        fields["weights_x"], fields["weights_y"] = (axis.ctypes.data for axis in kernel)
    else:
        fields["height"], fields["width"] = kernel.shape
        fields["weights"] = kernel.ctypes.data
    return ConvolveParams(border=BORDERS[border], **fields)


def sharpen_params(border: str = "reflect101", **fields: Any) -> SharpenParams:
    return SharpenParams(border=BORDERS[border], **fields)
