"""The blur against code that shares nothing with it: OpenCV, and NumPy in float64."""

import cv2
import numpy as np
import pytest
from references import BORDERS, DTYPES, OPENCV_BORDERS, exact_blur, noise, patterns, random_picture

import warpix as wpx


def random_axis(rng):
    """A size, a sigma or both."""
    size = int(rng.integers(0, 20)) * 2 + 1
    sigma = float(np.exp(rng.uniform(np.log(0.1), np.log(12))))
    return [(size, 0.0), (0, sigma), (size, sigma)][rng.integers(3)]


def opencv_blur(src, size, sigma_x, sigma_y, border):
    return cv2.GaussianBlur(
        src, size, sigmaX=sigma_x, sigmaY=sigma_y, borderType=OPENCV_BORDERS[border]
    ).reshape(src.shape)


@pytest.mark.parametrize("border", BORDERS)
@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_integers_equal_opencv(back_end, dtype, border):
    rng = np.random.default_rng(1 + BORDERS.index(border))
    for case in range(60):
        src = random_picture(rng, dtype)
        size_x, sigma_x = random_axis(rng)
        size_y, sigma_y = random_axis(rng) if case % 2 else (size_x, sigma_x)
        sigma_y = sigma_y or sigma_x  # as OpenCV reads a 0
        fields = {"size_x": size_x, "size_y": size_y, "sigma_x": sigma_x, "sigma_y": sigma_y}
        np.testing.assert_array_equal(
            back_end.run(wpx.blur, src, border=border, like="opencv", **fields),
            opencv_blur(src, (size_x, size_y), sigma_x, sigma_y, border),
            err_msg=f"{src.shape} {fields}",
        )


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize(
    ("size", "sigma"),
    [(size, 0) for size in range(1, 15, 2)]
    + [(0, sigma) for sigma in (0.25, 0.283, 0.284, 0.75, 0.8125, 1.25, 50, 500)]
    + [(4095, 0), (4095, 1e6)],
)
def test_special_sizes_and_sigmas_equal_opencv(back_end, dtype, size, sigma):
    src = noise(np.random.default_rng(1), dtype, 23, 41, 3)
    np.testing.assert_array_equal(
        back_end.run(wpx.blur, src, size=size, sigma=sigma, like="opencv"),
        opencv_blur(src, (size, size), sigma, sigma, "reflect101"),
    )


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_constant_border_is_a_padded_picture(back_end, dtype):
    src = noise(np.random.default_rng(2), dtype, 20, 50, 4)
    value = (255, 0, 17, 200)
    padded = cv2.copyMakeBorder(src, 9, 9, 9, 9, cv2.BORDER_CONSTANT, value=value)
    np.testing.assert_array_equal(
        back_end.run(wpx.blur, src, size=19, sigma=4, border="constant", border_value=value),
        opencv_blur(padded, (19, 19), 4, 4, "replicate")[9:-9, 9:-9],
    )


@pytest.mark.parametrize(("dtype", "most"), [(np.uint8, 31), (np.uint16, 129)])
def test_short_blurs_equal_opencv_by_default(back_end, dtype, most):
    src = noise(np.random.default_rng(4), dtype, 30, 50, 3)
    for size in (3, 11, most):
        expected = opencv_blur(src, (size, size), size / 6, size / 6, "reflect101")
        np.testing.assert_array_equal(
            back_end.run(wpx.blur, src, size=size, sigma=size / 6), expected
        )


@pytest.mark.parametrize(("dtype", "least"), [(np.uint8, 33), (np.uint16, 131)])
def test_longer_blurs_are_within_1(fast_back_end, dtype, least):
    rng = np.random.default_rng(5)
    for size in (least, least + 4, *rng.integers(least // 2, 110, 12) * 2 + 1, 211, 601):
        sigma = size / rng.choice([2, 6, 6, 6, 8, 30, 120])
        for src in patterns(rng, dtype, 50, 90):
            got = fast_back_end.run(wpx.blur, src, size=int(size), sigma=sigma)
            np.testing.assert_array_less(
                np.abs(got - exact_blur(src, size, sigma, "reflect101")), 1
            )


@pytest.mark.parametrize("sigma", [5.3, 6, 8, 12.7, 21])
def test_fine_taps_hold_on_the_worst_picture(back_end, sigma):
    """It is white under each tap that the likeliest rounding to a byte makes too large."""
    size = round(6 * sigma + 1) | 1
    weights = np.exp(-0.5 * ((np.arange(size) - size // 2) / sigma) ** 2)
    taps = np.rint(255 * weights)
    too_large = taps / taps.sum() > weights / weights.sum()
    for level in range(224, 256):
        src = np.tile(too_large * level, (3, 1)).astype(np.uint8)[..., None]
        error = back_end.run(wpx.blur, src, sigma=sigma) - exact_blur(
            src, size, sigma, "reflect101"
        )
        np.testing.assert_array_less(np.abs(error), 1)


@pytest.mark.parametrize("fields", [{"sigma": 35}, {"sigma": 10}, {"sigma_x": 8, "size_y": 1}])
def test_stripes_blur_to_grey(back_end, fields):
    stripes = np.tile(np.array([0, 255], np.uint8), (4, 150))[..., None]
    assert set(np.unique(back_end.run(wpx.blur, stripes, **fields))) <= {127, 128}


def assert_near_exact(back_end, src, size, sigma, border, value=0):
    got = back_end.run(
        wpx.blur, src, size=size, sigma=sigma, border=border, precise=True, border_value=value
    )
    bound = 1e-5 * max(np.abs(src).max(), value) if src.dtype == np.float32 else 1
    np.testing.assert_array_less(np.abs(got - exact_blur(src, size, sigma, border, value)), bound)


@pytest.mark.parametrize("border", BORDERS)
@pytest.mark.parametrize("dtype", DTYPES)
def test_float_taps_are_near_float64(back_end, dtype, border):
    rng = np.random.default_rng(1 + BORDERS.index(border))
    for sigma in (0.3, 1, 2.5, 9, 50):
        size = int(8 * sigma) | 1
        value = 99 if border == "constant" else 0
        assert_near_exact(back_end, random_picture(rng, dtype), size, sigma, border, value)


@pytest.mark.parametrize("sigma", [100, 500, 1e9])
@pytest.mark.parametrize(
    "level", [np.uint16(65535), np.uint16(43691), np.float32(1.0000001), np.float32(0.7)]
)
def test_long_sums_do_not_drift(back_end, level, sigma):
    """On a flat picture, rounding errors all fall the same way."""
    assert_near_exact(back_end, np.full((5, 9, 1), level), 4095, sigma, "replicate")


def test_float_size_follows_opencv(back_end):
    src = noise(np.random.default_rng(3), np.float32, 40, 40, 1)
    expected = opencv_blur(src, (0, 0), 1.7, 1.7, "reflect101")
    np.testing.assert_array_less(
        np.abs(back_end.run(wpx.blur, src, sigma=1.7) - expected), 1e-5 * 1000
    )
