from collections.abc import Iterator

import numpy as np

import cpu_vips
import warpix
from timing import Array, Row, cv2


def convolve_row(format_name: str, size: int) -> Row:
    kernel = np.random.default_rng(size).uniform(-1, 3, (size, size)) / size**2
    return Row(
        f"convolve {size}x{size}",
        format_name,
        lambda src, dst: warpix.convolve(src, kernel, out=dst),
        lambda src, dst: cv2.filter2D(src, -1, kernel, dst),
        cpu_vips.convolve(kernel) if size <= 15 else None,  # it takes minutes beyond
    )


def unsharp_mask(src: Array, dst: Array) -> None:
    cv2.GaussianBlur(src, (0, 0), 1, dst)
    cv2.addWeighted(src, 2, dst, -1, 0, dst)


def rows() -> Iterator[Row]:
    yield from (convolve_row("u8x3", size) for size in (3, 5, 9, 15, 31, 127))
    yield convolve_row("u16x1", 31)
    yield from (convolve_row("f32x1", size) for size in (5, 31))
    yield Row(
        "sharpen, sigma 1",
        "u8x3",
        lambda src, dst: warpix.sharpen(src, sigma=1, out=dst),
        unsharp_mask,
    )
