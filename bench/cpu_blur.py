from collections.abc import Iterator

import cpu_vips
import warpix
from timing import Row, cv2


def row(format_name: str, taps: int) -> Row:
    sigma = taps / 4  # wide enough that no tap is 0
    return Row(
        f"blur {taps}",
        format_name,
        lambda src, dst: warpix.blur(src, sigma, taps, out=dst),
        lambda src, dst: cv2.GaussianBlur(src, (taps, taps), sigma, dst),
        cpu_vips.blur(taps, sigma),
    )


def rows() -> Iterator[Row]:
    yield from (row("u8x3", taps) for taps in (3, 5, 9, 15, 31))
    yield from (row(name, taps) for name in ("u8x1", "u8x4") for taps in (5, 31))
    yield from (row(name, taps) for name in ("u16x3", "f32x3") for taps in (3, 15))
