from collections.abc import Iterator

import numpy as np
from convolve_ctypes import convolve_params, sharpen_params
from warpix_ctypes import Array, call, wrap

import cpu_vips
from timing import Row, cv2


def convolve_row(format_name: str, size: int) -> Row:
    kernel = np.random.default_rng(size).uniform(-1, 3, (size, size)) / size**2
    params = convolve_params(kernel)
    return Row(
        f"convolve {size}x{size}",
        format_name,
        lambda context, src, dst: call("convolve", context.handle, wrap(src), wrap(dst), params),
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
    params = sharpen_params(sigma=1)
    yield Row(
        "sharpen, sigma 1",
        "u8x3",
        lambda context, src, dst: call("sharpen", context.handle, wrap(src), wrap(dst), params),
        unsharp_mask,
    )
