"""Swirl and remap for NumPy arrays."""

from ctypes import c_double, c_int32, c_uint32
from typing import Any

import numpy as np
from warpix_ctypes import BORDERS, Array, Context, Optional, Params, call

INTERPOLATIONS = {"default": 0, "nearest": 1, "linear": 2, "cubic": 3}
STYLES = {"default": 0, "exponential": 1, "quadratic": 2, "hyperbolic": 3}


class RemapParams(Params):
    _fields_ = (
        ("struct_size", c_uint32),
        ("interpolation", c_int32),
        ("border", c_int32),
        ("reserved", c_int32),
        ("border_value", c_double * 4),
    )


class SwirlParams(Params):
    _fields_ = (
        ("struct_size", c_uint32),
        ("style", c_int32),
        ("strength", Optional),
        ("radius", Optional),
        ("rotation", c_double),
        ("factor", Optional),
        ("center_x", Optional),
        ("center_y", Optional),
        ("interpolation", c_int32),
        ("border", c_int32),
        ("border_value", c_double * 4),
    )


def remap_params(
    interpolation: str = "default", border: str | None = None, value: tuple[float, ...] = ()
) -> RemapParams:
    return RemapParams(
        interpolation=INTERPOLATIONS[interpolation],
        border=BORDERS[border] if border else 0,
        border_value=value,
    )


def swirl_params(
    style: str = "default",
    interpolation: str = "default",
    border: str | None = None,
    rotation: float = 0,
    **optionals: float,
) -> SwirlParams:
    return SwirlParams(
        style=STYLES[style],
        interpolation=INTERPOLATIONS[interpolation],
        border=BORDERS[border] if border else 0,
        rotation=rotation,
        **{name: Optional(value, 1) for name, value in optionals.items()},
    )


def remap(context: Context, src: Array, map_x: Array, map_y: Array, **fields: Any) -> Array:
    dst = np.zeros(map_x.shape + src.shape[2:], src.dtype)
    with context.staged(src, dst, map_x, map_y) as images:
        call("remap", context.handle, *images, remap_params(**fields))
    return dst


def swirl(context: Context, src: Array, **fields: Any) -> Array:
    return context.run("swirl", src, swirl_params(**fields))
