from collections.abc import Iterator

from warpix_ctypes import blur_params, call, wrap

import cpu_vips
from timing import Row, cv2


def row(format_name: str, taps: int) -> Row:
    sigma = taps / 4  # wide enough that no tap is 0
    params = blur_params(size=taps, sigma=sigma)
    return Row(
        f"blur {taps}",
        format_name,
        lambda context, src, dst: call("blur", context.handle, wrap(src), wrap(dst), params),
        lambda src, dst: cv2.GaussianBlur(src, (taps, taps), sigma, dst),
        cpu_vips.blur(taps, sigma),
    )


def rows() -> Iterator[Row]:
    yield from (row("u8x3", taps) for taps in (3, 5, 9, 15, 31))
    yield from (row(name, taps) for name in ("u8x1", "u8x4") for taps in (5, 31))
    yield from (row(name, taps) for name in ("u16x3", "f32x3") for taps in (3, 15))
