"""Missing samples are left out and stay marked, and valid ones stay valid."""

import numpy as np
import pytest
from bands import REMAP, read_bands, run_on_bands, write_bands, write_shifting_maps
from pictures import assert_near, assert_same, noise
from scipy import ndimage

FLT_MAX = float(np.finfo(np.float32).max)

# A type, its stated mark, and what its holes hold.
KINDS = {
    "u8": (np.uint8, 0, 0),
    "u16": (np.uint16, 65535, 65535),
    "f32": (np.float32, -9999, -9999),
    "least float": (np.float32, -FLT_MAX, -FLT_MAX),
    "stated nan": (np.float32, "nan", np.nan),
    "bare nan": (np.float32, None, np.nan),
    "nan beside a mark": (np.float32, -9999, np.nan),
}


def holes():
    """Each of three bands has its own."""
    missing = np.zeros((23, 37, 3), bool)
    missing[8:12, 8:12, 0] = missing[5, 20, 1] = missing[:3, 30:, 2] = True
    return missing


def terrain(kind):
    dtype, nodata, hole = KINDS[kind]
    return np.where(holes(), hole, noise() // 4 + 100.0).astype(dtype), nodata


def missing_in(bands):
    return np.isnan(bands.pixels) | (bands.pixels == bands.nodata)


def valid_mean(pixels, mix):
    return mix(np.where(holes(), 0, pixels).astype(float)) / mix(1.0 - holes()).clip(1e-300)


def assert_near_but_for(got, exact, missing):
    np.testing.assert_array_equal(missing_in(got), missing)
    assert_near(np.where(missing, 0, got.pixels), np.where(missing, 0, exact))


def gaussian(pixels):
    return ndimage.gaussian_filter(pixels, (2, 2, 0), mode="mirror")


@pytest.mark.parametrize("kind", KINDS)
def test_filters_take_the_mean_of_the_valid_samples(warpix, device, kind):
    pixels, nodata = terrain(kind)
    mean = valid_mean(pixels, gaussian)
    box = valid_mean(pixels, lambda p: ndimage.uniform_filter(p, (3, 3, 1), mode="constant"))
    for arguments, exact in {
        "blur --sigma 2": mean,
        "sharpen --sigma 2 --amount 0.5": 1.5 * np.where(holes(), 0, pixels) - 0.5 * mean,
        "convolve --kernel-x '1 1 1' --kernel-y '0.1 0.1 0.1' --bias 5 --border constant": 0.9 * box
        + 5,
    }.items():
        got = run_on_bands(warpix, arguments, pixels, device, nodata=nodata)
        assert_near_but_for(got, exact, holes())
        np.testing.assert_array_equal(got.pixels[holes()], pixels[holes()])


@pytest.mark.parametrize(
    "arguments",
    [
        "blur --sigma 2",
        "sharpen --amount 1000",
        "swirl --interpolation cubic",
        "convolve --kernel box",
    ],
)
def test_flat_ground_stays_flat(warpix, device, arguments):
    pixels = np.where(holes()[..., :1], -32768, 310).astype(np.int16)
    got = run_on_bands(warpix, arguments, pixels, device, nodata=-32768)
    assert got.nodata == -32768
    assert np.unique(got.pixels).tolist() == [-32768, 310]


@pytest.mark.parametrize("kind", KINDS)
def test_a_derivative_spreads_the_mark(warpix, device, kind):
    pixels, nodata = terrain(kind)
    got = run_on_bands(
        warpix, "convolve --kernel laplacian --type f32 --bias 0.5", pixels, device, nodata=nodata
    )
    filled = np.where(holes(), 0, pixels).astype(float)
    exact = np.dstack([ndimage.laplace(filled[..., c], mode="mirror") for c in range(3)]) + 0.5
    assert_near_but_for(got, exact, ndimage.maximum_filter(holes(), (3, 3, 1)))


@pytest.mark.parametrize(
    ("options", "marked"),
    [("", [3, 4, 5]), ("--flip", [5, 6, 7]), ("--border constant", [3, 4, 5, 8, 9])],
)
def test_the_mark_spreads_as_far_as_the_kernel_reaches(warpix, options, marked):
    pixels = np.full((1, 10, 1), 9, np.uint8)
    pixels[0, 5] = 255
    got = run_on_bands(
        warpix, f"convolve --kernel '1 -2 1' --anchor 0,0 {options}", pixels, nodata=255
    )
    assert np.flatnonzero(missing_in(got)).tolist() == marked


@pytest.mark.parametrize("kind", KINDS)
def test_a_warp_moves_the_holes_and_marks_the_outside(warpix, device, kind):
    pixels, nodata = terrain(kind)
    x, y = write_shifting_maps(3.25, -1.75)

    def shift(bands, order=1, outside=0):
        options = {"order": order, "mode": "grid-constant", "cval": outside}
        return np.dstack(
            [ndimage.map_coordinates(bands[..., c], [y, x], **options) for c in range(3)]
        )

    got = run_on_bands(warpix, REMAP, pixels, device, nodata=nodata)
    assert_near_but_for(got, valid_mean(pixels, shift), shift(holes(), 0, 1))
    got = run_on_bands(
        warpix, f"{REMAP} --border constant --border-value 7", pixels, device, nodata=nodata
    )
    np.testing.assert_array_equal(missing_in(got), shift(holes(), 0, 0))
    assert (got.pixels[:, -1] == 7).all()


@pytest.mark.parametrize(
    ("options", "corner"), [("", 0), ("--style hyperbolic", 0), ("--border wrap", 50)]
)
def test_a_swirl_mirrors_no_ground_unless_told(warpix, options, corner):
    turn = "" if "style" in options else "--rotation 0.7"
    got = run_on_bands(
        warpix, f"swirl {turn} {options}", np.full((40, 40, 1), 50, np.uint8), nodata=0
    )
    assert got.pixels[0, 0, 0] == corner
    assert set(np.unique(got.pixels)) == {corner, 50}


@pytest.mark.parametrize("has_hole", [False, True])
@pytest.mark.parametrize(
    ("dtype", "nodata", "row", "arguments"),
    [
        (np.uint8, 100, [99, 101], "convolve --kernel '1 1' --normalize"),
        (np.uint8, 0, [1, 200], "sharpen --amount 5"),
        (np.uint8, 255, [9, 200], "convert --scale 2"),
        (np.uint16, 0, [5, 5], "convolve --kernel '1 -1'"),
        (np.float32, 0, [-1, 1], "convolve --kernel '1 1'"),
        (np.float32, 0, [5, 5], "convolve --kernel '1 -1'"),
        (np.float32, -9999, [-9998, 5], "convert --offset -1"),
    ],
)
def test_a_valid_result_never_becomes_the_mark(
    warpix, device, has_hole, dtype, nodata, row, arguments
):
    pixels = np.tile(np.array(row, dtype), (20, 4))[..., None]
    if has_hole:
        pixels[-1, -1] = nodata
    got = run_on_bands(warpix, arguments, pixels, device, nodata=nodata)
    assert got.nodata == nodata
    assert not missing_in(got)[:-1].any()
    assert missing_in(got)[-1, -1, 0] == has_hole


@pytest.mark.parametrize(
    ("dtype", "nodata", "row", "options", "mark", "expected"),
    [
        (np.uint8, 0, [0, 1, 255], "--scale -1 --offset 255", 0, [0, 254, 1]),
        (np.uint8, 255, [255, 1, 2], "--type f32 --scale 0.5", 255, [255, 0.5, 1]),
        (np.uint16, 65535, [65535, 65534, 257], "--type u8 --scale 0.00389105", 255, [255, 254, 1]),
        (np.float32, -9999, [-9999, 0, 310], "--type u16", 0, [0, 1, 310]),
        (np.float32, None, [np.nan, 0, 1.5], "--type u16 --scale 1000", 0, [0, 1, 1500]),
        (np.float32, None, [1, 0, 1.5], "--type u16 --scale 1000", None, [1000, 0, 1500]),
    ],
)
def test_convert_keeps_the_mark(warpix, device, dtype, nodata, row, options, mark, expected):
    pixels = np.array(row, dtype).reshape(1, -1, 1)
    got = run_on_bands(warpix, f"convert {options}", pixels, device, nodata=nodata)
    assert (got.nodata, got.pixels.ravel().tolist()) == (mark, expected)


def test_alpha_is_never_missing_and_still_weighs(warpix, device):
    pixels = np.full((23, 37, 2), [90, 255], np.uint8)
    pixels[:, :9] = [7, 0]
    pixels[9:12, 9:12, 0] = 255
    got = run_on_bands(warpix, "blur --sigma 2", pixels, device, alpha=True, nodata=255).pixels
    assert_near(got[..., 1:], gaussian(pixels.astype(float))[..., 1:])
    np.testing.assert_array_equal(got[..., 0] == 255, pixels[..., 0] == 255)
    assert np.unique(got[got[..., 1] > 0, 0]).tolist() == [90, 255]


def test_planes_keep_their_holes(warpix, device):
    pixels, _ = terrain("u8")
    write_bands("in.tif", np.dstack([pixels, noise(1)]), alpha=True, nodata=0)
    warpix.run("split", "in.tif", "-o", "%d.tif", "--device", device)
    assert [read_bands(f"{c}.tif").nodata for c in range(4)] == [0, 0, 0, None]
    write_bands("1.tif", np.where(holes(), 255, pixels).astype(np.uint8)[..., 1:2], nodata=255)
    warpix.run("merge", "0.tif", "1.tif", "2.tif", "3.tif", "-o", "out.tif", "--device", device)
    got = read_bands("out.tif")
    assert (got.alpha, got.nodata) == (True, 0)
    assert_same(got.pixels, np.dstack([pixels, noise(1)]))
    warpix.run("merge", "0.tif", "1.tif", "2.tif", "2.tif", "-o", "out.tif")
    assert not read_bands("out.tif").alpha


def test_a_reorder_marks_only_what_was_missing(warpix, device):
    pixels, _ = terrain("u8")
    got = run_on_bands(warpix, "reorder --to b0r", pixels, device, nodata=0)
    np.testing.assert_array_equal(missing_in(got), holes()[..., ::-1] & [True, False, True])
    assert run_on_bands(warpix, "reorder --to a", noise(2), alpha=True, nodata=0).nodata is None
