"""Blur, sharpen and convolve."""

from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from warpix import _core
from warpix._arrays import Array, Border, HasShape, Numbers, Pixel, transform
from warpix._errors import ArgumentError
from warpix._kinds import to_numpy
from warpix._lazy import filter_chunks


def blur(
    a: Array,
    sigma: float = 0,
    size: int = 0,
    border: Border = "reflect101",
    out: Array | None = None,
    *,
    sigma_x: float = 0,
    sigma_y: float = 0,
    size_x: int = 0,
    size_y: int = 0,
    precise: bool = False,
    like: Literal["opencv"] | None = None,
    border_value: Pixel = 0,
) -> Array:
    """Gaussian blur.

    Give `sigma` in pixels, an odd `size` in taps, or both; whichever is 0 follows from the other.
    The `_x` and `_y` forms replace them along one axis.
    `border_value` is for the constant border: one number, or one for each channel.

    Up to 31 taps for uint8, and 129 for uint16, the bytes are those of cv2.GaussianBlur. With more
    taps, or with `precise`, they are within 1 of the exact result. like="opencv" gives OpenCV's
    bytes at any size.
    """
    params = (sigma, size, sigma_x, sigma_y, size_x, size_y, precise, like, border, border_value)
    return transform(_core.blur, a, out, params, None, filter_chunks)


def sharpen(
    a: Array,
    sigma: float | None = None,
    amount: float = 1,
    *,
    size: int = 0,
    border: Border = "reflect101",
    out: Array | None = None,
    precise: bool = False,
    border_value: Pixel = 0,
) -> Array:
    """The unsharp mask, a + amount * (a - blur(a)), rounded once.

    The other parameters are blur's. With neither `sigma` nor `size`, sigma is 1.
    """
    if sigma is None:
        sigma = 0 if size else 1
    params = (sigma, size, amount, precise, border, border_value)
    return transform(_core.sharpen, a, out, params, None, filter_chunks)


def _weights(name: str, given: ArrayLike) -> np.ndarray:
    weights = to_numpy(given)
    if weights.dtype.kind not in "buifO" or weights.ndim not in (1, 2) or weights.size == 0:
        raise ArgumentError(
            f"{name} is {weights.dtype} of shape {weights.shape}: give a row or rows of numbers"
        )
    return np.array(weights, np.float64, ndmin=2)


def _taps(name: str, given: ArrayLike | None) -> np.ndarray:
    taps = _weights(name, [1] if given is None else given)
    if 1 not in taps.shape:
        raise ArgumentError(f"{name} has shape {taps.shape}: give one row, or use kernel")
    return taps


def _describe_kernel(
    kernel: ArrayLike | None, along_x: ArrayLike | None, along_y: ArrayLike | None, size: Any
) -> tuple[object, ...]:
    """The name, width, height, weights, and weights along x and along y."""
    if (kernel is None) == (along_x is None and along_y is None):
        raise ArgumentError("convolve: give either kernel, or kernel_x and kernel_y")
    if isinstance(kernel, str):
        width, height = size if hasattr(size, "__len__") and len(size) == 2 else (size, size)
        return kernel, width, height, None, None, None
    if size != 0:
        raise ArgumentError(f"size is {size}, which only kernel='box' uses: leave it out")
    if kernel is None:
        x, y = _taps("kernel_x", along_x), _taps("kernel_y", along_y)
        return None, x.size, y.size, None, x.tobytes(), y.tobytes()
    weights = _weights("kernel", kernel)
    return None, weights.shape[1], weights.shape[0], weights.tobytes(), None, None


def convolve(
    a: HasShape,
    kernel: ArrayLike | str | None = None,
    border: Border = "reflect101",
    *,
    out: HasShape | None = None,
    kernel_x: ArrayLike | None = None,
    kernel_y: ArrayLike | None = None,
    size: int | Sequence[int] = 0,
    anchor: Numbers | None = None,
    bias: float = 0,
    normalize: bool = False,
    flip: bool = False,
    dtype: Any = None,
    border_value: Pixel = 0,
) -> Any:
    """Filters by a kernel as it is written, as cv2.filter2D does; `flip` gives true convolution.

    `kernel` is rows of weights, one row, or a name: "box" (of `size`, or width and height),
    "sobel-x", "sobel-y", "laplacian", "emboss" or "sharpen". A separable kernel is `kernel_x` and
    `kernel_y` instead. `anchor` is the x and y of the weight on the pixel. `normalize` divides the
    weights by their sum, and `bias` is added. A `dtype` of float32 keeps signs and fractions.
    """
    described = _describe_kernel(kernel, kernel_x, kernel_y, size)
    params = (described, anchor, bias, normalize, flip, border, border_value)
    return transform(_core.convolve, a, out, params, dtype, filter_chunks)
