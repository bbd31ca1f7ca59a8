"""With transparency or nodata too, sharpen and convolve are within 1 of float64 at any gain."""

import numpy as np
import pytest
from bands import run_on_bands
from pictures import noise
from scipy import ndimage

MODES = {"reflect101": "mirror", "wrap": "grid-wrap", "constant": "constant"}


def bright(dtype, channels):
    """Nearly flat, so that a high gain saturates few results."""
    return (np.iinfo(dtype).max * 0.8 + noise(channels) % 3).astype(dtype)


def gaussian(dtype):
    radius = 6 if dtype == np.uint8 else 8
    taps = np.exp(-0.5 * (np.arange(-radius, radius + 1) / 2) ** 2)
    return np.outer(taps, taps) / taps.sum() ** 2


def mix(pixels, kernel, border="reflect101", outside=0):
    return ndimage.correlate(
        np.float64(pixels), kernel[..., None], mode=MODES[border], cval=outside
    )


def text_of(kernel):
    return ";".join(" ".join(map(str, row)) for row in kernel.tolist())


def assert_within_1(got, exact, where):
    assert np.abs(got - exact.clip(0, np.iinfo(got.dtype).max))[where].max() <= 1


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize("amount", [1, 40, 1000, -700])
@pytest.mark.parametrize("border", MODES)
def test_sharpen_with_transparency(warpix, device, dtype, amount, border):
    white = np.iinfo(dtype).max
    pixels = bright(dtype, 4)
    pixels[:9, :12, 3] = noise(1, dtype)[:9, :12, 0]
    pixels[:2, :3, 3] = 0
    arguments = f"sharpen --sigma 2 --amount {amount} --border {border}"
    got = run_on_bands(warpix, arguments, pixels, device, alpha=True).pixels
    exact = np.float64(pixels)
    exact[..., :3] *= exact[..., 3:] / white
    exact += amount * (exact - mix(exact, gaussian(dtype), border))
    assert_within_1(got[..., 3], exact[..., 3], ...)
    assert_within_1(got[..., :3], exact[..., :3] * white / exact[..., 3:], got[..., 3] > 0)


def test_sharpen_leaves_a_faint_pixel_its_colour(warpix, device):
    pixels = np.full((23, 37, 2), [50001, 60000], np.uint16)
    centre = gaussian(np.uint16)[8, 8]
    pixels[11, 18, 1] = 60000 * (1 - centre) / (2 - centre) + 2
    got = run_on_bands(warpix, "sharpen --sigma 2", pixels, device, alpha=True).pixels
    assert 0 < got[11, 18, 1] < 9
    assert (got[..., 0] == 50001).all()


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize("amount", [40, 1000])
@pytest.mark.parametrize("border", MODES)
def test_sharpen_with_nodata(warpix, device, dtype, amount, border):
    pixels = bright(dtype, 3)
    pixels[noise() < 30] = 0
    arguments = f"sharpen --sigma 2 --amount {amount} --border {border}"
    got = run_on_bands(warpix, arguments, pixels, device, nodata=0).pixels
    mean = mix(pixels, gaussian(dtype), border) / mix(pixels > 0, gaussian(dtype), border)
    assert_within_1(got, pixels + amount * (pixels - mean), pixels > 0)
    np.testing.assert_array_equal(got > 0, pixels > 0)


@pytest.mark.parametrize("meaning", [{"alpha": True}, {"nodata": 0}])
def test_an_average_whose_bias_cancels_its_gain(warpix, device, meaning):
    pixels = bright(np.uint16, 2)
    pixels[noise(1)[..., 0] < 30] = 0
    kernel = noise(1)[:3, :5, 0] * 1.37
    bias = 30000 - 52429 * kernel.sum()
    arguments = f"convolve --kernel '{text_of(kernel)}' --bias {bias}"
    got = run_on_bands(warpix, arguments, pixels, device, **meaning).pixels[..., :1]
    weights = np.float64(pixels[..., 1:]) if "alpha" in meaning else pixels[..., :1] > 0
    exact = mix(pixels[..., :1] * weights, kernel) / mix(weights, kernel) * kernel.sum() + bias
    assert_within_1(got, exact, weights > 0)


@pytest.mark.parametrize(("dtype", "gain"), [(np.uint8, 1e5), (np.uint16, 30), (np.uint16, 3000)])
@pytest.mark.parametrize("size", [3, 21])
@pytest.mark.parametrize("border", MODES)
def test_a_difference_beside_hidden_pixels(warpix, device, dtype, gain, size, border):
    pixels = bright(dtype, 4)
    pixels[..., 0] = pixels[0, 0, 0]
    pixels[3:7, 2:9] = [9, 9, 9, 0]
    kernel = np.random.default_rng(1).normal(0, gain, (size, size))
    kernel[size // 2, size // 2] += 1 - kernel.sum()
    arguments = f"convolve --kernel '{text_of(kernel)}' --bias 3 --border {border}"
    got = run_on_bands(warpix, arguments, pixels, device, alpha=True).pixels
    shows = pixels[..., 3:] > 0
    exact = mix(pixels * shows, kernel, border) + mix(~shows, kernel, border, 1) * pixels + 3
    assert_within_1(got[..., :3], (exact * shows)[..., :3], ...)
    np.testing.assert_array_equal(got[..., 3], pixels[..., 3])
