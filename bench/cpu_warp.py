"""OpenCV has no swirl, so its remap is given the swirl's map ready-made."""

from collections.abc import Iterator
from functools import cache

import numpy as np

import warpix
from timing import HEIGHT, Array, Row, cv2


@cache
def swirl_maps(width: int) -> tuple[Array, Array]:
    """Those of the swirl's defaults."""
    center = complex(width / 2, HEIGHT / 2)
    offset = np.arange(width) + 1j * np.arange(HEIGHT)[:, None] - center
    source = center + offset * np.exp(1j * np.exp(-abs(offset) / (HEIGHT / 2 * np.log(2) / 5)))
    return source.real.astype(np.float32), source.imag.astype(np.float32)


def pair(format_name: str, interpolation: warpix.Interpolation) -> Iterator[Row]:
    def opencv(src: Array, dst: Array) -> object:
        mode = getattr(cv2, f"INTER_{interpolation.upper()}")
        return cv2.remap(src, *swirl_maps(src.shape[1]), mode, dst, cv2.BORDER_REFLECT_101)

    def swirl(src: Array, dst: Array) -> object:
        return warpix.swirl(src, interpolation=interpolation, out=dst)

    def remap(src: Array, dst: Array) -> object:
        return warpix.remap(src, *swirl_maps(src.shape[1]), interpolation, out=dst)

    yield Row(f"swirl {interpolation}", format_name, swirl, opencv)
    yield Row(f"remap {interpolation}", format_name, remap, opencv)


def rows() -> Iterator[Row]:
    for interpolation in ("nearest", "linear", "cubic"):
        yield from pair("u8x3", interpolation)
    for format_name in ("u8x1", "u16x3", "f32x3"):
        yield from pair(format_name, "linear")
