"""Convolve and sharpen against SciPy in float64, OpenCV and scikit-image."""

import math

import cv2
import numpy as np
import pytest
from references import BORDERS, DTYPES, NUMPY_BORDERS, exact_blur, noise, patterns, random_picture
from scipy import ndimage, signal
from skimage.filters import unsharp_mask

import warpix as wpx

INTEGERS = [np.uint8, np.uint16]


def convolve(back_end, src, kernel, dtype=None, **fields):
    """A tuple is the weights along x and along y."""
    if isinstance(kernel, tuple):
        fields["kernel_x"], fields["kernel_y"] = kernel
    else:
        fields["kernel"] = kernel
    return back_end.run(wpx.convolve, src, dtype=dtype, **fields)


def exact(src, kernel, border="reflect101", anchor=None, bias=0):
    """NumPy makes the border, so that kernels larger than the picture are right too."""
    height, width = kernel.shape
    x, y = anchor or (width // 2, height // 2)
    padding = ((y, height - 1 - y), (x, width - 1 - x), (0, 0))
    padded = np.pad(src.astype(np.float64), padding, NUMPY_BORDERS.get(border, border))
    windows = np.lib.stride_tricks.sliding_window_view(padded, kernel.shape, (0, 1))
    return np.einsum("yxcji,ji->yxc", windows, kernel) + bias


def assert_near(got, expected, scale):
    if got.dtype == np.float32:
        np.testing.assert_array_less(np.abs(got - expected), 1e-5 * scale)
    else:
        clipped = np.clip(expected, 0, np.iinfo(got.dtype).max)
        np.testing.assert_array_less(np.abs(got - clipped), 1)


def rounded(values, dtype):
    return np.clip(np.rint(values), 0, np.iinfo(dtype).max).astype(dtype)


@pytest.mark.parametrize("border", BORDERS)
@pytest.mark.parametrize("dtype", DTYPES)
def test_any_weights_are_near_float64(back_end, dtype, border):
    rng = np.random.default_rng(1 + BORDERS.index(border))
    for case in range(24):
        src = random_picture(rng, dtype)
        height, width = rng.integers(1, 16, 2)
        kernel = axes = rng.uniform(-0.6, 1, width), rng.uniform(-0.6, 1, height)
        full = np.outer(axes[1], axes[0])
        if case % 2:
            kernel = full = rng.uniform(-1, 1, (height, width)) * 10 ** rng.uniform(-2, 0)
        x, y, bias = rng.integers(width), rng.integers(height), rng.uniform(-50, 200)
        fields = {"border": border, "anchor": (x, y), "bias": bias}
        got = convolve(back_end, src, kernel, np.float32 if case % 3 == 0 else None, **fields)
        scale = np.abs(full).sum() * np.abs(src).max() + abs(bias)
        assert_near(got, exact(src, full, border, (x, y), bias), scale)


@pytest.mark.parametrize("dtype", INTEGERS)
@pytest.mark.parametrize("divisor", [1, 2, 4, 16])
def test_small_integers_and_halves_are_exact(back_end, dtype, divisor):
    rng = np.random.default_rng(divisor)
    for size in (2, 3, 5, 7):
        src = noise(rng, dtype, 30, 70, 3)
        kernel = rng.integers(-3, 5, (size, size)) / divisor
        got = convolve(back_end, src, kernel, bias=0.5)
        np.testing.assert_array_equal(got, rounded(exact(src, kernel, bias=0.5), dtype))


@pytest.mark.parametrize(
    ("dtype", "size", "limit"),
    [(np.uint8, 9, 0), (np.uint8, 11, 1), (np.uint16, 5, 0), (np.uint16, 7, 1)],
)
def test_binomials_are_exact_up_to_the_stated_size(back_end, dtype, size, limit):
    src = noise(np.random.default_rng(size), dtype, 400, 400, 1)
    axis = np.array([math.comb(size - 1, i) for i in range(size)]) / 2 ** (size - 1)
    full = np.outer(axis, axis)
    expected = np.rint(exact(src, full))
    for kernel in (full, (axis, axis)):
        assert np.abs(convolve(back_end, src, kernel) - expected).max() <= limit


@pytest.mark.parametrize(("dtype", "denominator"), [(np.uint8, 65536), (np.uint16, 256)])
def test_the_largest_stated_denominator_is_exact(back_end, dtype, denominator):
    rng = np.random.default_rng(12)
    for size in (2, 3, 8, 15):
        src = noise(rng, dtype, 100, 100, 3)
        numerators = rng.multinomial(denominator, np.full(size**2, size**-2.0)).reshape(size, size)
        kernel = numerators / denominator
        expected = rounded(exact(src, kernel), dtype)
        np.testing.assert_array_equal(convolve(back_end, src, kernel), expected)


@pytest.mark.parametrize(("size", "weight"), [(1, 0), (3, 20.1), (7, 2.1), (15, 0.51)])
def test_cancelling_weights_keep_the_stated_bound(back_end, size, weight):
    src = np.random.default_rng(13).integers(59997, 60004, (200, 200, 1), np.uint16)
    kernel = np.full((size, size), -weight, float)
    kernel[size // 2, size // 2] = 1.01 + weight * (size**2 - 1)
    terms = min(size**2, 2 * size + 64)
    bound = (terms + 5) * np.abs(kernel).sum() * src.max() / 2**24
    expected = exact(src, kernel)
    assert np.abs(convolve(back_end, src, kernel, np.float32) - expected).max() <= bound
    assert_near(convolve(back_end, src, kernel), expected, None)


@pytest.mark.parametrize("dtype", INTEGERS)
@pytest.mark.parametrize("gain", [1, 3, 10, 100, 1e4, 1e6])
def test_integer_results_are_within_1_at_any_gain(back_end, dtype, gain):
    rng = np.random.default_rng(16)

    def summing_to_1(*shape):
        weights = rng.uniform(-1, 0.2, shape) * gain / np.prod(shape)
        weights[tuple(side // 2 for side in shape)] += 1 - weights.sum()
        return weights

    for size in (3, 5, 8, 19, 24):
        axes = summing_to_1(size), np.full(size, 1 / size)
        full = summing_to_1(size, size)
        for src in patterns(rng, dtype, 30, 50):
            assert_near(convolve(back_end, src, full), exact(src, full), None)
            assert_near(convolve(back_end, src, axes), exact(src, np.outer(*axes[::-1])), None)


def test_a_sharpening_kernel_keeps_a_flat_picture(back_end):
    kernel = np.full((19, 19), -2.1)
    kernel[9, 9] = 1 + 2.1 * 360
    flat = np.full((20, 30, 1), 60001, np.uint16)
    np.testing.assert_array_equal(convolve(back_end, flat, kernel), flat)


@pytest.mark.parametrize("dtype", INTEGERS)
def test_a_pass_that_a_float_cannot_hold(back_end, dtype):
    src = noise(np.random.default_rng(17), dtype, 20, 30, 1)
    axes = np.full(10, 1e-39), np.full(10, 1e37)
    assert_near(convolve(back_end, src, axes), exact(src, np.full((10, 10), 0.01)), None)


def test_a_bias_that_a_float_cannot_hold(back_end):
    src = np.full((4, 9, 1), 32768, np.uint16)
    got = convolve(back_end, src, np.array([[4096.0]]), bias=7 - 2**27)
    np.testing.assert_array_equal(got, 7)


def exact_by_transform(src, kernel, border):
    """The same as `exact` within 1e-6, and quick enough for large pictures."""
    height, width = kernel.shape
    padding = ((height // 2, (height - 1) // 2), (width // 2, (width - 1) // 2), (0, 0))
    padded = np.pad(src.astype(np.float64), padding, NUMPY_BORDERS.get(border, border))
    return signal.fftconvolve(padded, kernel[::-1, ::-1, None], "valid")


@pytest.mark.parametrize("dtype", INTEGERS)
@pytest.mark.parametrize("shape", [(20, 20), (31, 64), (127, 127), (255, 255), (3, 200)])
def test_large_kernels_are_near_float64(fast_back_end, dtype, shape):
    rng = np.random.default_rng(shape)
    kernel = rng.uniform(-1, 3, shape) / np.prod(shape)
    for channels, border in enumerate(BORDERS[-4:], 1):
        src = noise(rng, dtype, *rng.integers(300, 900, 2), channels)
        expected = exact_by_transform(src, kernel, border)
        for result in (None, np.float32):
            got = convolve(fast_back_end, src, kernel, result, border=border)
            assert_near(got, expected, np.iinfo(dtype).max)


@pytest.mark.parametrize("dtype", INTEGERS)
@pytest.mark.parametrize("size", [32, 128])
def test_large_kernels_of_halves_are_exact(fast_back_end, dtype, size):
    rng = np.random.default_rng(size)
    src = noise(rng, dtype, 500, 700, 2)
    numerators = rng.multinomial(256, np.full(size**2, size**-2.0)).reshape(size, size)
    sums = np.rint(exact_by_transform(src, numerators, "reflect101"))
    np.testing.assert_array_equal(
        convolve(fast_back_end, src, numerators / 256, np.float32), sums / 256
    )
    np.testing.assert_array_equal(
        convolve(fast_back_end, src, numerators / 256), rounded(sums / 256, dtype)
    )


@pytest.mark.parametrize("dtype", INTEGERS)
@pytest.mark.parametrize("weight", [0, 1, 1e5])
@pytest.mark.parametrize("bias", [1e-8, 0.001, -0.3, 1e30])
def test_a_float_result_keeps_every_digit_of_the_bias(back_end, dtype, weight, bias):
    black = np.zeros((9, 40, 1), dtype)
    got = convolve(back_end, black, np.full((20, 20), float(weight)), np.float32, bias=bias)
    np.testing.assert_array_equal(got, np.float32(bias))


@pytest.mark.parametrize("dtype", INTEGERS)
def test_whole_weights_around_each_carry_between_bytes(back_end, dtype):
    rng = np.random.default_rng(15)
    carries = np.array([127, 128, 129, 32639, 32640, 32896, 32897, 8355711, 8355712], float)
    kernel = rng.choice([*carries, *-carries], (20, 21))
    src = rng.choice(np.array([0, np.iinfo(dtype).max], dtype), (30, 140, 2))
    got = convolve(back_end, src, kernel, np.float32)
    np.testing.assert_array_equal(got, exact(src, kernel).astype(np.float32))


@pytest.mark.parametrize("dtype", INTEGERS)
@pytest.mark.parametrize("result", [None, np.float32])
def test_a_result_does_not_depend_on_where_the_tiles_fall(fast_back_end, dtype, result):
    rng = np.random.default_rng(14)
    src = rng.choice(np.array([0, np.iinfo(dtype).max], dtype), (1100, 1200, 1))
    src[300:800, 200:700] = 0
    kernel = rng.uniform(-1, 3, (201, 201)) / 201**2
    whole = convolve(fast_back_end, src, kernel, result, bias=0.5)
    part = convolve(fast_back_end, src[137:900, 59:800].copy(), kernel, result, bias=0.5)
    np.testing.assert_array_equal(part[100:-100, 100:-100], whole[237:800, 159:700])
    np.testing.assert_array_equal(whole[400:700, 300:600], 0.5 if result else 0)


def test_fixed_point_holds_on_the_worst_picture(back_end):
    """Each weight's rounding error is met by 0 or 255, whichever does more harm."""
    rng = np.random.default_rng(4)
    for size, magnitude in [(9, 4), (15, 1), (15, 3), (21, 0.5), (31, 0.2), (31, 2)]:
        kernel = rng.uniform(-magnitude, magnitude, (size, size))
        for shift in range(11, 19):
            scaled = kernel * 2**shift
            src = np.where(np.rint(scaled) > scaled, 255, 0).astype(np.uint8)[..., None]
            bias = 100.49 - (kernel * src[..., 0]).sum()
            got = convolve(back_end, src, kernel, bias=bias)[size // 2, size // 2, 0]
            assert got in (100, 101)


@pytest.mark.parametrize("shape", [(3, 3), (2, 4), (5, 2)])
def test_flip_and_normalize_are_scipys_convolution(back_end, shape):
    rng = np.random.default_rng(5)
    src = noise(rng, np.float32, 20, 30, 1)
    kernel = rng.uniform(0, 9, shape)
    expected = ndimage.convolve(src.astype(float), kernel[..., None] / kernel.sum(), mode="mirror")
    assert_near(convolve(back_end, src, kernel, flip=True, normalize=True), expected, 1000)
    axes = kernel[0].copy(), kernel[:, 0].copy()
    full = np.outer(axes[1], axes[0])[..., None]
    expected = ndimage.convolve(src.astype(float), full / full.sum(), mode="mirror")
    assert_near(convolve(back_end, src, axes, flip=True, normalize=True), expected, 1000)


def test_named_kernels_are_opencvs(back_end):
    src = noise(np.random.default_rng(6), np.uint8, 40, 50, 3)
    signed = {
        "sobel-x": cv2.Sobel(src, cv2.CV_32F, 1, 0),
        "sobel-y": cv2.Sobel(src, cv2.CV_32F, 0, 1),
        "laplacian": cv2.Laplacian(src, cv2.CV_32F),
        "sharpen": src - cv2.Laplacian(src, cv2.CV_32F),
        "emboss": cv2.filter2D(src, cv2.CV_32F, np.array([[-2, -1, 0], [-1, 1, 1], [0, 1, 2]])),
    }
    for name, expected in signed.items():
        np.testing.assert_array_equal(convolve(back_end, src, name, np.float32), expected)
        np.testing.assert_array_equal(convolve(back_end, src, name), rounded(expected, np.uint8))
    np.testing.assert_array_equal(convolve(back_end, src, "box"), cv2.blur(src, (3, 3)))
    got = convolve(back_end, src, "box", size=(21, 4))
    assert_near(got, cv2.blur(src.astype(float), (21, 4)), 255)


@pytest.mark.parametrize("level", [np.uint8(255), np.uint16(65535), np.float32(1.0000001)])
def test_the_largest_kernel_does_not_drift(back_end, level):
    src = np.full((3, 4, 1), level)
    got = convolve(back_end, src, np.ones((255, 255)), normalize=True)
    assert_near(got, src.astype(float), 1)


@pytest.mark.parametrize("border", BORDERS)
@pytest.mark.parametrize("dtype", DTYPES)
def test_sharpen_is_near_float64(back_end, dtype, border):
    rng = np.random.default_rng(1 + BORDERS.index(border))
    for sigma, amount in [(1, 1.5), (0.6, 4), (3, 0.5), (2, -1), (1, 0)]:
        src = random_picture(rng, dtype)
        size = int(8 * sigma) | 1
        got = back_end.run(
            wpx.sharpen, src, border=border, size=size, sigma=sigma, amount=amount, precise=True
        )
        expected = src + amount * (src - exact_blur(src, size, sigma, border))
        assert_near(got, expected, 1000 * (1 + abs(amount)))


@pytest.mark.parametrize("amount", [0.5, 1.5, 7, -1])
def test_sharpening_bytes_rounds_once(back_end, amount):
    src = noise(np.random.default_rng(7), np.uint8, 40, 90, 3)
    taps = np.array([1, 4, 6, 4, 1]) / 16
    expected = src + amount * (src - exact(src, np.outer(taps, taps)))
    got = back_end.run(wpx.sharpen, src, size=5, amount=amount)
    np.testing.assert_array_equal(got, rounded(expected, np.uint8))


@pytest.mark.parametrize("amount", [0, -0.0, 1e-60])
def test_sharpen_by_0_keeps_every_bit(back_end, amount):
    src = noise(np.random.default_rng(9), np.float32, 9, 40, 3)
    src[4, 10:14, 1] = [np.inf, -np.inf, np.nan, -0.0]
    got = back_end.run(wpx.sharpen, src, sigma=2, amount=amount)
    assert got.tobytes() == src.tobytes()


@pytest.mark.parametrize(
    ("dtype", "precise"), [(np.uint8, False), (np.uint8, True), (np.uint16, True)]
)
def test_sharpen_by_minus_1_is_nearly_the_blur(back_end, dtype, precise):
    src = noise(np.random.default_rng(10), dtype, 100, 100, 3)
    got = back_end.run(wpx.sharpen, src, size=5, amount=-1, precise=precise)
    taps = np.array([1, 4, 6, 4, 1]) / 16
    assert np.abs(got - exact(src, np.outer(taps, taps))).max() <= 0.51


@pytest.mark.parametrize("dtype", INTEGERS)
@pytest.mark.parametrize("sigma", [0.3, 0.5, 0.8, 1, 1.7, 3, 5.2, 7.75, 25])
def test_sharpen_is_within_1_at_any_amount(fast_back_end, dtype, sigma):
    size = round((6 if dtype == np.uint8 else 8) * sigma + 1) | 1
    for src in patterns(np.random.default_rng(11), dtype, 60, 100):
        detail = src - exact_blur(src, size, sigma, "reflect101")
        for amount in (0.1, 0.5, 1, 1.5, 2, 3, 5, 10, 20, 100, 1000, -1, -7):
            got = fast_back_end.run(wpx.sharpen, src, sigma=sigma, amount=amount)
            assert_near(got, src + amount * detail, None)


def test_sharpen_is_scikit_images_by_default(back_end):
    src = noise(np.random.default_rng(8), np.float32, 30, 40, 1)
    expected = unsharp_mask(src[..., 0].astype(float), 1, preserve_range=True)[..., None]
    assert_near(back_end.run(wpx.sharpen, src, border="reflect", sigma=1), expected, 2000)
