"""warpix convolve and sharpen against SciPy and OpenCV."""

import shlex

import cv2
import numpy as np
import pytest
from pictures import BORDERS, assert_near, assert_same, noise, result_of, saturate
from scipy import ndimage

LOPSIDED = np.array([[1, 0, -2, 3], [0, 5, 1, -1]]) / 8


def text_of(kernel):
    return "; ".join(" ".join(map(str, row)) for row in kernel)


def correlate(pixels, kernel, mode="mirror", **options):
    return ndimage.correlate(
        pixels.astype(float), np.array(kernel)[..., None], mode=mode, **options
    )


def test_weights_reach_the_last_row_and_column(warpix, device):
    pixels = noise(width=1000, height=600)
    options = ["--kernel", "1 2 1; 2 4 2; 1 2 1", "--normalize", "--device", device]
    exact = correlate(pixels, np.outer([1, 2, 1], [1, 2, 1]) / 16)
    assert_same(result_of(warpix, "convolve", pixels, *options), saturate(exact))


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.float32])
def test_arbitrary_weights(warpix, device, dtype):
    pixels, kernel = noise(3, dtype), np.random.default_rng(1).normal(0.03, 0.1, (5, 7))
    got = result_of(warpix, "convolve", pixels, "--kernel", text_of(kernel), "--device", device)
    assert_near(got, correlate(pixels, kernel))


NAMED = {
    "sobel-x": [[-1, 0, 1], [-2, 0, 2], [-1, 0, 1]],
    "sobel-y": [[-1, -2, -1], [0, 0, 0], [1, 2, 1]],
    "laplacian": [[0, 1, 0], [1, -4, 1], [0, 1, 0]],
    "emboss": [[-2, -1, 0], [-1, 1, 1], [0, 1, 2]],
    "sharpen": [[0, -1, 0], [-1, 5, -1], [0, -1, 0]],
}


@pytest.mark.parametrize("name", NAMED)
def test_named_kernels_saturate_at_both_ends(warpix, name):
    exact = correlate(noise(), NAMED[name]) + 128
    assert exact.min() < 0 and exact.max() > 255
    got = result_of(warpix, "convolve", noise(), "--kernel", name, "--bias", 128)
    assert_same(got, saturate(exact))


def test_f32_keeps_signs(warpix, device):
    options = ["--kernel", "sobel-x", "--type", "f32", "--device", device]
    got = result_of(warpix, "convolve", noise(), *options, dtype=np.float32)
    assert_same(got, cv2.Sobel(noise(), cv2.CV_32F, 1, 0))


@pytest.mark.parametrize(
    ("options", "size"), [("", (3, 3)), ("--size 4", (4, 4)), ("--size 301,2", (301, 2))]
)
def test_box(warpix, options, size):
    got = result_of(warpix, "convolve", noise(), "--kernel", "box", *options.split())
    assert_near(got, cv2.blur(noise().astype(float), size))


@pytest.mark.parametrize(
    ("options", "along_x", "along_y"),
    [
        ("--kernel-x '1 2 5' --kernel-y '3; 1'", [1, 2, 5], [3, 1]),
        ("--kernel-x '1; 2; 5'", [1, 2, 5], [1]),
        ("--kernel-y 1,2,5", [1], [1, 2, 5]),
    ],
)
def test_separable(warpix, device, options, along_x, along_y):
    kernel = np.outer(along_y, along_x)
    options = [*shlex.split(options), "--normalize", "--device", device]
    assert_near(
        result_of(warpix, "convolve", noise(), *options), correlate(noise(), kernel / kernel.sum())
    )


@pytest.mark.parametrize("anchor", [(0, 0), (3, 0), (1, 1)])
def test_anchor(warpix, anchor):
    options = ["--kernel", text_of(LOPSIDED), "--anchor", "{},{}".format(*anchor)]
    exact = cv2.filter2D(noise().astype(float), -1, LOPSIDED, anchor=anchor)
    assert_same(result_of(warpix, "convolve", noise(), *options), saturate(exact))


def test_flip_is_true_convolution(warpix):
    exact = ndimage.convolve(noise().astype(float), LOPSIDED[..., None], mode="mirror")
    got = result_of(warpix, "convolve", noise(), "--kernel", text_of(LOPSIDED), "--flip")
    assert_same(got, saturate(exact))


@pytest.mark.parametrize("border", BORDERS)
def test_borders(warpix, border):
    value = ["--border-value", 200] if border == "constant" else []
    got = result_of(
        warpix, "convolve", noise(), "--kernel", text_of(LOPSIDED), "--border", border, *value
    )
    assert_same(got, saturate(correlate(noise(), LOPSIDED, BORDERS[border], cval=200)))


def test_ones_with_a_zero_border(warpix, device):
    options = ["--kernel", "1 1 1", "--border", "constant", "--device", device]
    got = result_of(warpix, "convolve", np.ones((3, 3, 1), np.uint8), *options)
    assert got[..., 0].tolist() == [[2, 3, 2]] * 3


def unsharp(pixels, sigma, size, amount, mode="mirror", value=0):
    taps = cv2.getGaussianKernel(size, sigma)
    return pixels + amount * (pixels - correlate(pixels, taps * taps.T, mode, cval=value))


@pytest.mark.parametrize(("dtype", "size"), [(np.uint8, 7), (np.uint16, 9), (np.float32, 9)])
def test_sharpen_defaults_to_sigma_1_and_amount_1(warpix, device, dtype, size):
    pixels = noise(3, dtype, width=1000, height=60)
    got = result_of(warpix, "sharpen", pixels, "--precise", "--device", device)
    assert_near(got, unsharp(pixels, 1, size, 1))


def test_sharpen_takes_sigma_from_a_size(warpix):
    got = result_of(warpix, "sharpen", noise(), "--size", 15, "--precise")
    assert_near(got, unsharp(noise(), 0.15 * 15 + 0.35, 15, 1))


def test_sharpen_options(warpix):
    options = "--sigma 3 --size 5 --amount 1.5 --precise --border constant --border-value 90"
    got = result_of(warpix, "sharpen", noise(), *options.split())
    assert_near(got, unsharp(noise(), 3, 5, 1.5, "constant", 90))


def test_sharpen_without_precise_uses_opencvs_taps(warpix, device):
    taps = np.array([1, 14, 62, 102, 62, 14, 1]) / 256
    exact = noise() + 1.5 * (noise() - correlate(noise(), np.outer(taps, taps)))
    assert_near(result_of(warpix, "sharpen", noise(), "--amount", 1.5, "--device", device), exact)


def test_sharpen_by_0_changes_nothing(warpix):
    assert_same(result_of(warpix, "sharpen", noise(), "--amount", 0), noise())
