"""warpix swirl and remap against scikit-image, SciPy, OpenCV and the styles' formulas."""

from pathlib import Path

import cv2
import numpy as np
import pytest
from pictures import BORDERS, assert_near, assert_same, noise, result_of, write_exactly
from scipy import ndimage
from skimage import transform


def waves(width=101, height=60):
    """Smooth, so that a hundredth of a pixel changes a value by less than a tenth."""
    y, x = np.mgrid[:height, :width]
    layers = [np.sin(x / 15), np.cos(y / 15), np.sin((x + y) / 25)]
    return (128 + 120 * np.dstack(layers)).astype(np.uint8)


def sample(pixels, x, y, mode="mirror", order=1, value=0):
    planes = pixels.astype(float).transpose(2, 0, 1)
    return np.dstack(
        [
            ndimage.map_coordinates(plane, [y, x], order=order, mode=mode, cval=value)
            for plane in planes
        ]
    )


def turned(side, angle_at):
    dy, dx = np.mgrid[:side, :side] - side / 2
    offset = (dx + 1j * dy) * np.exp(1j * angle_at(np.hypot(dx, dy)))
    return side / 2 + offset.real, side / 2 + offset.imag


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("", {"radius": 30}),
        ("--style exponential --strength -4 --radius 80", {"strength": -4, "radius": 80}),
        ("--rotation 0.3 --center 0,20.5", {"radius": 30, "rotation": 0.3, "center": (0, 20.5)}),
        ("--border replicate --rotation 1", {"radius": 30, "rotation": 1, "mode": "edge"}),
    ],
)
def test_swirl_equals_scikit_image(warpix, device, options, expected):
    exact = transform.swirl(waves().astype(float), order=1, **expected)
    assert_near(result_of(warpix, "swirl", waves(), *options.split(), "--device", device), exact)


def test_swirl_reaches_the_last_row_and_column(warpix, device):
    pixels = waves(1000, 600)
    got = result_of(warpix, "swirl", pixels, "--strength", 4, "--radius", 300, "--device", device)
    assert_near(got, transform.swirl(pixels.astype(float), strength=4, radius=300, order=1))


def test_quadratic_swirl(warpix, device):
    pixels = waves(64, 64)
    got = result_of(
        warpix, "swirl", pixels, "--style", "quadratic", "--strength", 2, "--device", device
    )
    assert_near(got, sample(pixels, *turned(64, lambda r: 2 * (1 - r / 32).clip(0) ** 2)))


@pytest.mark.parametrize(
    ("options", "factor"), [("", 0.005), ("--factor 0", 0), ("--factor .1", 0.1)]
)
def test_hyperbolic_swirl_takes_the_nearest_pixel(warpix, device, options, factor):
    pixels = noise(width=64, height=64)
    x, y = turned(64, lambda r: -1 / (factor * r + 4 / np.pi))
    is_clear = (np.abs(x % 1 - 0.5) > 0.01) & (np.abs(y % 1 - 0.5) > 0.01)
    got = result_of(
        warpix, "swirl", pixels, "--style", "hyperbolic", *options.split(), "--device", device
    )
    assert is_clear.mean() > 0.9
    np.testing.assert_array_equal(got[is_clear], sample(pixels, x, y, "nearest", 0)[is_clear])


def test_swirl_interpolation_and_border_value(warpix):
    options = "--strength 0 --rotation 0.5 --interpolation nearest --border constant"
    got = result_of(
        warpix,
        "swirl",
        np.zeros((20, 20, 3), np.uint8),
        *options.split(),
        "--border-value",
        "90,80,70",
    )
    assert np.unique(got.reshape(-1, 3), axis=0).tolist() == [[0, 0, 0], [90, 80, 70]]


def test_swirl_of_strength_0_changes_nothing(warpix):
    assert_same(result_of(warpix, "swirl", noise(), "--strength", 0), noise())


def remap(warpix, pixels, x, y, *options):
    maps = [
        "--map-x",
        write_exactly("x", np.float32(x)),
        "--map-y",
        write_exactly("y", np.float32(y)),
    ]
    return result_of(warpix, "remap", pixels, *maps, *options)


SCATTERED = np.random.default_rng(2).uniform(-9, 45, (2, 31, 50)).astype(np.float32)


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.float32])
def test_remap_has_the_maps_size(warpix, device, dtype):
    pixels = noise(3, dtype)
    got = remap(warpix, pixels, *SCATTERED, "--device", device)
    assert_near(got, sample(pixels, *SCATTERED, "grid-constant"))


@pytest.mark.parametrize("form", ["png", "maxval 1000", "maxval 99", "ffmpeg's text"])
def test_integer_maps_hold_positions(warpix, form):
    y, x = np.mgrid[22:-1:-1, :40]
    for name, positions in {"x": x, "y": y}.items():
        if form == "png":
            Path(name).write_bytes(cv2.imencode(".png", np.uint16(positions))[1])
        elif form == "ffmpeg's text":
            Path(name).write_text("P2\n40 23\n65535\n" + " ".join(map(str, positions.flat)) + "\n")
        else:
            maxval = int(form.split()[1])
            raster = positions.astype(">u2" if maxval > 255 else "u1").tobytes()
            Path(name).write_bytes(b"P5 40 23 %d\n" % maxval + raster)
    got = result_of(warpix, "remap", noise(), "--map-x=x", "--map-y=y")
    assert_same(got, np.pad(noise()[::-1], [(0, 0), (0, 3), (0, 0)]))


@pytest.mark.parametrize("border", BORDERS)
def test_remap_borders(warpix, border):
    got = remap(warpix, noise(), *SCATTERED, "--border", border, "--border-value", 200)
    assert_near(got, sample(noise(), *SCATTERED, BORDERS[border], value=200))


def test_cubic_remap_equals_opencv(warpix, device):
    x, y = np.rint(SCATTERED * 32) / 32  # OpenCV 4 knows no finer positions
    exact = cv2.remap(np.float32(noise()), x, y, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT101)
    options = ["--interpolation=cubic", "--border=reflect101", "--device", device]
    assert_near(remap(warpix, noise(), x, y, *options), exact)


def test_nearest_rounds_and_wild_positions_give_the_border_value(warpix, device):
    pixels = np.arange(8, dtype=np.uint8).reshape(1, 8, 1)
    x = [[2.7, 2.5, 3.5, np.nan, np.inf, -np.inf, 1e30]]
    options = ["--interpolation", "nearest", "--border-value", 99, "--device", device]
    assert remap(warpix, pixels, x, [[0] * 7], *options).ravel().tolist() == [
        3,
        2,
        4,
        99,
        99,
        99,
        99,
    ]


def test_nan_marks_the_outside_of_a_float_picture(warpix, device):
    options = ["--border", "constant", "--border-value", "nan,7,NaN", "--device", device]
    got = remap(warpix, np.ones((2, 2, 3), np.float32), [[1, -5, np.nan]], [[0] * 3], *options)
    np.testing.assert_array_equal(got[0], [[1, 1, 1], [np.nan, 7, np.nan], [np.nan, 7, np.nan]])


@pytest.mark.parametrize(
    ("dtype", "value", "words"),
    [(np.uint8, "nan", "use a whole number from 0 to 255")]
    + [
        (np.float32, value, "or nan for floats") for value in ("inf", "nan,", "nano", "1,2,3,4,nan")
    ],
)
def test_remap_refuses_other_border_values(warpix, dtype, value, words):
    path = write_exactly("map", noise(1, np.float32))
    options = ["--map-x", path, "--map-y", path, "--border-value", value]
    source = write_exactly("in", noise(1, dtype))
    assert words in warpix.refuse("remap", *options, source, "-o", "out.pfm")


def test_remap_33000_pixels_wide(warpix, device):
    pixels = noise(width=33000, height=2)
    y, x = np.mgrid[:2, :33000]
    assert_same(remap(warpix, pixels, x[:, ::-1], y, "--device", device), pixels[:, ::-1])


def test_maps_are_checked_and_protected(warpix):
    source = write_exactly("in", noise())
    write_exactly("x", noise(1, np.float32))
    write_exactly("small", noise(1, np.float32, width=5))
    for map_y, output, words in [
        ("small.pfm", "out.pam", "--map-y is 'small.pfm', which is 5x23: give"),
        (source, "out.pam", "--map-y is 'in.pam', which is u8x3: give a grey picture"),
        ("none.pfm", "out.pam", "--map-y: none.pfm: cannot read"),
        ("x.pfm", "x.pfm", "x.pfm: the output is also the input"),
    ]:
        assert words in warpix.refuse(
            "remap", "--map-x", "x.pfm", "--map-y", map_y, source, "-o", output
        )
