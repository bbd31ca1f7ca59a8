"""Swirl and remap against code that shares nothing with them."""

import shutil
import subprocess

import cv2
import numpy as np
import pytest
from references import BORDERS, DTYPES, FLOAT_RANGE, NUMPY_BORDERS, OPENCV_BORDERS, noise
from scipy import ndimage
from skimage import transform

import warpix as wpx

VALUE = (200, 7, 90, 31)
SCIPY_BORDERS = {
    "constant": "grid-constant",
    "replicate": "nearest",
    "reflect": "reflect",
    "reflect101": "mirror",
    "wrap": "grid-wrap",
}
REACH = 30  # how far outside the random positions go


def random_remaps(dtype):
    """Pictures of each channel count, some tiny, with positions inside and then all around."""
    rng = np.random.default_rng(3)
    for i in range(16):
        height, width = rng.integers(1, 70 if i % 5 else 4, 2)
        reach = REACH * (i // 8)
        maps = [rng.uniform(-reach, n - 1 + reach, (24, 50)) for n in (width, height)]
        for positions in maps:
            positions[:4] = np.round(2 * positions[:4]) / 2
        yield noise(rng, dtype, height, width, 1 + i % 4), *np.float32(maps)


def remap(back_end, src, *maps, **options):
    return back_end.run(wpx.remap, src, *maps, border_value=VALUE[: src.shape[2]], **options)


def keys(distance, a=-0.75):
    d = abs(distance)
    return np.where(d <= 1, (a + 2) * d**3 - (a + 3) * d**2 + 1, a * (d**3 - 5 * d**2 + 8 * d - 4))


def remap_in_float64(src, map_x, map_y, interpolation, border):
    pad = REACH + 3
    padding = [(pad, pad), (pad, pad), (0, 0)]
    if border == "constant":
        value = np.float64(VALUE[: src.shape[2]])
        padded = np.pad(src - value, padding) + value
    else:
        padded = np.pad(np.float64(src), padding, NUMPY_BORDERS.get(border, border))
    x, y = np.float64(map_x), np.float64(map_y)
    if interpolation == "nearest":
        return padded[np.rint(y).astype(int) + pad, np.rint(x).astype(int) + pad]
    steps, weight = (range(-1, 3), keys)
    if interpolation == "linear":
        steps, weight = (range(2), lambda distance: 1 - abs(distance))
    total = 0
    for row in (np.floor(y).astype(int) + step for step in steps):
        for column in (np.floor(x).astype(int) + step for step in steps):
            weights = weight(x - column) * weight(y - row)
            total = total + weights[..., None] * padded[row + pad, column + pad]
    return total


def assert_rounded(got, exact):
    """The bounds that docs/warps.md states."""
    if got.dtype == np.float32:
        assert abs(got - exact).max() <= 2e-6 * FLOAT_RANGE
    else:
        assert abs(got - np.clip(exact, 0, np.iinfo(got.dtype).max)).max() <= 0.55


@pytest.mark.parametrize("border", BORDERS)
@pytest.mark.parametrize("interpolation", ["nearest", "linear", "cubic"])
@pytest.mark.parametrize("dtype", DTYPES)
def test_remap_against_float64(back_end, dtype, interpolation, border):
    for case in random_remaps(dtype):
        got = remap(back_end, *case, interpolation=interpolation, border=border)
        exact = remap_in_float64(*case, interpolation, border)
        if interpolation == "nearest":
            np.testing.assert_array_equal(got, exact.astype(dtype))
        else:
            assert_rounded(got, exact)


@pytest.mark.parametrize("border", BORDERS)
@pytest.mark.parametrize("dtype", DTYPES)
def test_linear_remap_against_scipy(back_end, dtype, border):
    for src, map_x, map_y in random_remaps(dtype):
        got = remap(back_end, src, map_x, map_y, border=border)
        for c in range(src.shape[2]):
            exact = ndimage.map_coordinates(
                src[..., c], [map_y, map_x], np.float64, 1, SCIPY_BORDERS[border], VALUE[c]
            )
            assert_rounded(got[..., c], exact)


@pytest.mark.parametrize("border", BORDERS)
@pytest.mark.parametrize("interpolation", ["nearest", "linear", "cubic"])
def test_remap_against_opencv(back_end, interpolation, border):
    mode = getattr(cv2, f"INTER_{interpolation.upper()}")
    for src, *maps in random_remaps(np.uint8):
        # OpenCV 4 snaps positions to 1/32 pixel.
        maps = [np.round(32 * positions) / 32 for positions in maps]
        if interpolation == "cubic":
            # OpenCV 5's cubic stops following the border about one picture away.
            maps = [
                np.clip(m, -n / 2, 1.5 * n - 1) for m, n in zip(maps, src.shape[1::-1], strict=True)
            ]
        got = remap(back_end, src, *maps, interpolation=interpolation, border=border)
        if border == "reflect101":
            # OpenCV 5.0's cubic hangs on a side of one pixel. Two equal pixels reflect the same.
            src = np.tile(src, [2 if n == 1 else 1 for n in src.shape[:2]] + [1])
        theirs = cv2.remap(src, *maps, mode, None, OPENCV_BORDERS[border], VALUE)
        error = abs(got.astype(int) - theirs.reshape(got.shape)).max()
        assert error <= (0 if interpolation == "nearest" else 1)


@pytest.mark.parametrize(("interpolation", "reach"), [("linear", 1), ("cubic", 2)])
def test_an_infinity_spoils_only_the_positions_that_read_it(back_end, interpolation, reach):
    src = np.ones((1, 9, 1), np.float32)
    src[0, 4] = np.inf
    x = np.arange(0, 8, 0.25, dtype=np.float32)[None]
    got = back_end.run(wpx.remap, src, x, 0 * x, interpolation=interpolation)[..., 0]
    reads_it = (x == 4) | ((abs(x - 4) < reach) & (x % 1 != 0))
    np.testing.assert_array_equal(~np.isfinite(got), reads_it)


def swirl_sources(width, height, style, **given):
    """x + iy for each pixel, in float64."""
    center = complex(*given.get("center", (width / 2, height / 2)))
    offset = np.arange(width) + 1j * np.arange(height)[:, None] - center
    if style == "quadratic":
        unit = offset.real / (width / 2) + 1j * offset.imag / (height / 2)
        unit *= np.exp(1j * given.get("strength", 1) * np.maximum(1 - abs(unit), 0) ** 2)
        return center + unit.real * width / 2 + 1j * unit.imag * height / 2
    if style == "hyperbolic":
        angle = -1 / (given.get("factor", 0.005) * abs(offset) + 4 / np.pi)
    else:
        decay = given.get("radius", min(width, height) / 2) * np.log(2) / 5
        angle = given.get("rotation", 0) + given.get("strength", 1) * np.exp(-abs(offset) / decay)
    return center + offset * np.exp(1j * angle)


@pytest.mark.parametrize(
    "fields",
    [
        {"style": "exponential", "strength": -30, "radius": 4000, "rotation": 100.0},
        {"style": "quadratic", "strength": 30, "center": (1700.3, 900.7)},
        {"style": "hyperbolic"},
        {"style": "exponential", "strength": 100},
        {"style": "exponential", "strength": -10, "radius": 3e4, "center": (3800.3, 9.7)},
    ],
    ids=lambda fields: fields["style"],
)
def test_swirl_positions_at_4k(back_end, fields):
    width, height = 3840, 2160
    # Each pixel holds its own position, so the result holds where it was taken from.
    ramps = np.stack(np.meshgrid(*(np.arange(n, dtype=np.float32) for n in (width, height))), -1)
    got = back_end.run(wpx.swirl, ramps, interpolation="linear", border="replicate", **fields)
    exact = swirl_sources(width, height, **fields)
    assert abs(got[..., 0] - np.clip(exact.real, 0, width - 1)).max() < 0.01
    assert abs(got[..., 1] - np.clip(exact.imag, 0, height - 1)).max() < 0.01


@pytest.mark.parametrize(
    "fields", [{}, {"strength": 10, "radius": 120}, {"strength": -3, "rotation": 0.7}], ids=str
)
def test_exponential_swirl_against_scikit_image(back_end, fields):
    src = noise(np.random.default_rng(4), np.uint8, 151, 200, 3)
    theirs = transform.swirl(src, order=1, preserve_range=True, **{"radius": 75.5, **fields})
    assert abs(back_end.run(wpx.swirl, src, **fields) - theirs).max() <= 0.55


@pytest.mark.skipif(not shutil.which("convert"), reason="ImageMagick is not installed")
@pytest.mark.parametrize(("width", "height", "degrees"), [(120, 120, 90), (161, 90, -200)])
def test_quadratic_swirl_against_imagemagick(back_end, width, height, degrees):
    src = noise(np.random.default_rng(5), np.uint8, height, width, 3)
    command = f"convert -size {width}x{height} -depth 8 rgb:- -swirl {degrees} rgb:-"
    output = subprocess.run(command.split(), input=src.tobytes(), capture_output=True, check=True)
    theirs = np.frombuffer(output.stdout, np.uint8).reshape(src.shape)
    got = back_end.run(
        wpx.swirl, src, style="quadratic", strength=np.radians(degrees), border="replicate"
    )
    assert abs(got.astype(int) - theirs).max() <= 1


def test_hyperbolic_swirl_defaults_to_nearest_and_replicate(back_end):
    width, height = 200, 150
    src = noise(np.random.default_rng(6), np.uint8, height, width, 3)
    exact = swirl_sources(width, height, "hyperbolic")
    columns = np.clip(np.rint(exact.real), 0, width - 1).astype(int)
    rows = np.clip(np.rint(exact.imag), 0, height - 1).astype(int)
    clear_of_ties = (abs(exact.real % 1 - 0.5) > 1e-3) & (abs(exact.imag % 1 - 0.5) > 1e-3)
    got = back_end.run(wpx.swirl, src, style="hyperbolic")
    np.testing.assert_array_equal(got[clear_of_ties], src[rows, columns][clear_of_ties])
