"""What the oracle tests share: pictures, other libraries' border names, and a float64 blur."""

import cv2
import numpy as np

DTYPES = [np.uint8, np.uint16, np.float32]
FLOAT_RANGE = 1000
OPENCV_BORDERS = {
    "constant": cv2.BORDER_CONSTANT,
    "replicate": cv2.BORDER_REPLICATE,
    "reflect": cv2.BORDER_REFLECT,
    "reflect101": cv2.BORDER_REFLECT_101,
    "wrap": cv2.BORDER_WRAP,
}
BORDERS = list(OPENCV_BORDERS)
NUMPY_BORDERS = {"replicate": "edge", "reflect": "symmetric", "reflect101": "reflect"}


def noise(rng, dtype, height, width, channels):
    shape = (height, width, channels)
    if dtype == np.float32:
        return rng.uniform(-FLOAT_RANGE, FLOAT_RANGE, shape).astype(dtype)
    return rng.integers(0, np.iinfo(dtype).max, shape, dtype, endpoint=True)


def random_picture(rng, dtype):
    return noise(rng, dtype, rng.integers(1, 60), rng.integers(1, 90), rng.integers(1, 5))


def patterns(rng, dtype, height, width):
    """Pictures that bring out the errors of rounded taps: extremes, stripes, and bright flats."""
    white = np.iinfo(dtype).max
    y, x = np.mgrid[:height, :width]
    yield rng.choice(np.array([0, white], dtype), (height, width, 2))
    yield (np.dstack([x % 2, y % 2, x % 3 == 0, (x + y) % 5 < 2]) * white).astype(dtype)
    yield (white * 0.92 + (rng.random((height, width, 1)) < 0.02)).astype(dtype)
    smooth = white * (0.5 + 0.3 * np.sin(x / 40) * np.cos(y / 50))
    yield (smooth[..., None] + rng.uniform(-2, 2, (height, width, 3))).astype(dtype)


def exact_blur(src, size, sigma, border, value=0):
    radius = size // 2
    taps = np.exp(-0.5 * (np.arange(-radius, radius + 1) / sigma) ** 2)
    taps /= taps.sum()
    result = src.astype(np.float64) - value
    for axis in (0, 1):
        padding = [(radius, radius) if a == axis else (0, 0) for a in range(3)]
        padded = np.pad(result, padding, NUMPY_BORDERS.get(border, border))
        result = np.lib.stride_tricks.sliding_window_view(padded, size, axis) @ taps
    return result + value
