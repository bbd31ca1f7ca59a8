"""warpix resize: Pillow's pixels, and the rules for alpha, nodata and stored numbers."""

import shlex
from pathlib import Path

import cv2
import numpy as np
import pytest
import tifffile
from bands import run_on_bands, write_bands
from pictures import assert_same, noise, read_pam, write_pam
from PIL import Image, ImageOps

FILTERS = ["nearest", "box", "bilinear", "hamming", "bicubic", "lanczos"]
LETTERBOX = "resize --width 37 --height 33 --fit letterbox"


def pillow(pixels, size, name="bicubic", box=None):
    image = Image.fromarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels)
    return np.atleast_3d(image.resize(size, Image.Resampling[name.upper()], box))


@pytest.mark.parametrize("name", FILTERS)
@pytest.mark.parametrize(
    ("channels", "dtype"),
    [(1, np.uint8), (2, np.uint8), (3, np.uint8), (4, np.uint8), (1, np.uint16), (1, np.float32)],
)
def test_pixels_are_pillows(warpix, device, name, channels, dtype):
    pixels = noise(channels, dtype)
    arguments = f"resize --width 16 --height 40 --filter {name} --box 1.5,2,30,20.25"
    result = run_on_bands(warpix, arguments, pixels, device, alpha=channels % 2 == 0)
    assert_same(result.pixels, pillow(pixels, (16, 40), name, (1.5, 2, 30, 20.25)))


def test_the_last_of_a_switchs_two_forms_counts(warpix):
    start = "resize --width 10 --height 7 --filter bilinear"
    plain = run_on_bands(warpix, f"{start} --antialias --no-antialias", noise())
    assert_same(plain.pixels, cv2.resize(noise(), (10, 7)))
    widened = run_on_bands(warpix, f"{start} --no-antialias --antialias", noise())
    assert_same(widened.pixels, pillow(noise(), (10, 7), "bilinear"))


@pytest.mark.parametrize("nodata", [None, -1])
@pytest.mark.parametrize(("dtype", "white"), [(np.uint8, 255), (np.float32, 1)])
def test_an_opaque_picture_stays_opaque(warpix, device, dtype, white, nodata):
    pixels = noise(4, dtype)
    pixels[..., 3] = white
    nodata = nodata and (7 if dtype == np.uint8 else nodata)
    arguments = "resize --width 20 --height 20 --fit letterbox --filter lanczos"
    result = run_on_bands(warpix, arguments, pixels, device, alpha=True, nodata=nodata).pixels
    assert (result[..., 3] == white).all()
    alone = run_on_bands(warpix, arguments, pixels[..., :3], nodata=nodata)
    assert_same(result[..., :3], alone.pixels)


@pytest.mark.parametrize(
    ("options", "padding"),
    [
        ("", [114, 114, 114, 255]),
        ("--pad 9", [9, 9, 9, 255]),
        ("--pad 1,2,3", [1, 2, 3, 255]),
        ("--pad 1,2,3 --no-premultiply", [1, 2, 3, 255]),
        ("--pad 0,0,0,0", [0, 0, 0, 0]),
        ("--pad 1,2,3,4", [1, 2, 3, 4]),
        ("--pad 1,2,3,4 --no-premultiply", [1, 2, 3, 4]),
    ],
)
def test_padding(warpix, device, options, padding):
    result = run_on_bands(warpix, f"{LETTERBOX} {options}", noise(4), device, alpha=True).pixels
    assert_same(result[5:28], noise(4))
    assert (result[:5] == padding).all()
    assert (result[28:] == padding).all()


@pytest.mark.parametrize("padding", [[7, 0], [1, 2, 3, 0]])
@pytest.mark.parametrize("alpha", [False, True])
def test_an_opaque_picture_or_a_band_takes_the_last_value(warpix, device, padding, alpha):
    pixels = noise(len(padding))
    pixels[..., -1] = 255
    arguments = f"{LETTERBOX} --pad {','.join(map(str, padding))} --then copy"
    result = run_on_bands(warpix, arguments, pixels, device, alpha=alpha).pixels
    assert_same(result[5:28], pixels)
    assert (result[:5] == padding).all()


@pytest.mark.parametrize("dtype", ["uint8", "uint16", "int16", "int32", "uint32", "float32"])
def test_a_letterbox_invents_no_label(warpix, device, dtype):
    labels = (noise(1) % 4).astype(dtype)
    arguments = f"{LETTERBOX} --filter nearest"
    write_bands("in.tif", labels)
    message = warpix.refuse(*arguments.split(), "in.tif", "-o", "out.tif")
    assert "--pad" in message
    assert "give the label" in message
    expected = np.pad(labels, [(5, 5), (0, 0), (0, 0)], constant_values=9)
    assert_same(run_on_bands(warpix, f"{arguments} --pad 9", labels, device).pixels, expected)
    assert_same(run_on_bands(warpix, arguments, labels, device, nodata=9).pixels, expected)


def test_wide_integers_have_no_grey_until_they_are_scaled(warpix):
    heights = np.full((23, 37, 1), 64, np.int16)
    write_bands("in.tif", heights)
    assert "have no white" in warpix.refuse(*LETTERBOX.split(), "in.tif", "-o", "out.tif")
    scaled = run_on_bands(warpix, f"convert --type u8 --scale 2 --then {LETTERBOX}", heights).pixels
    assert scaled[4:6, 0, 0].tolist() == [114, 128]


def test_nan_is_a_nearest_letterboxs_padding(warpix, device):
    heights = np.where(holes(), np.float32("nan"), noise(1, np.float32))
    result = run_on_bands(warpix, f"{LETTERBOX} --filter nearest", heights, device).pixels
    expected = np.pad(heights, [(5, 5), (0, 0), (0, 0)], constant_values=np.nan)
    np.testing.assert_array_equal(result, expected)


def test_a_chain_equals_its_steps(warpix, device):
    steps = ["copy --crop 1,2,30,20", "resize --width 19", "sharpen", "resize --shorter 30"]
    for pixels in (noise(3), noise(4)):
        whole = run_on_bands(warpix, " --then ".join(steps), pixels, device, alpha=True).pixels
        apart = pixels
        for step in steps:
            apart = run_on_bands(warpix, step, apart, alpha=True).pixels
        assert_same(whole, apart)


def test_batches_stacks_and_orientation(warpix):
    pages = [noise(), noise(width=20, height=30)]
    with tifffile.TiffWriter("stack.tif") as file:
        for page in pages:
            file.write(page, metadata=None)
    exif = Image.Exif()
    exif[274] = 6
    Image.fromarray(noise()).save("turned.png", exif=exif)
    warpix.run("resize", "--width=10", "stack.tif", "turned.png", "-o", "out/")
    for index, height in enumerate([6, 15]):
        assert_same(tifffile.imread("out/stack.tif", key=index), pillow(pages[index], (10, height)))
    with Image.open("turned.png") as source, Image.open("out/turned.png") as result:
        upright = np.asarray(ImageOps.exif_transpose(source))
        assert_same(np.asarray(ImageOps.exif_transpose(result)), pillow(upright, (10, 16)))


def holes():
    missing = np.zeros((23, 37, 1), bool)
    missing[4:16, 8:20] = missing[20, 30] = missing[:, 33:] = True
    return missing


@pytest.mark.parametrize("name", FILTERS)
@pytest.mark.parametrize("size", [(11, 9), (80, 51)])
@pytest.mark.parametrize("mark", [-9999, None])
def test_missing_samples_are_left_out(warpix, device, name, size, mark):
    heights = noise(1, np.float32) + 100
    marked = np.where(holes(), np.float32(mark or np.nan), heights)
    arguments = f"resize --width {size[0]} --height {size[1]} --filter {name}"
    result = run_on_bands(warpix, arguments, marked, device, nodata=mark)
    assert result.nodata == mark
    share = pillow(np.float32(~holes()), size, name)
    valid = share >= 0.4999
    assert valid.any()
    assert not valid.all()
    np.testing.assert_array_equal(result.pixels[~valid], mark or np.nan)
    sums = pillow(heights * ~holes(), size, name)
    np.testing.assert_allclose(result.pixels[valid], sums[valid] / share[valid], rtol=1e-6)
    assert np.abs(result.pixels[valid] - 100.5).max() < 1.5


def test_flat_ground_stays_flat_and_hidden_colour_stays_hidden(warpix, device):
    pixels = np.full((23, 37, 2), [1234, 65535], np.uint16)
    pixels[:, :6] = [60000, 0]
    pixels[..., :1][holes()] = 7
    pixels[22, 20, 0] = 1235
    arguments = "resize --width 50 --filter lanczos"
    result = run_on_bands(warpix, arguments, pixels, device, alpha=True, nodata=7).pixels
    assert set(np.unique(result[:20, :, 0])) == {0, 7, 1234}
    assert (result[..., 1][result[..., 0] == 0] == 0).all()


def test_a_valid_result_is_never_the_mark(warpix, device):
    pixels = np.where(noise(1) > 128, 255, 1).astype(np.uint8)
    plain = pillow(pixels, (74, 46), "lanczos")
    assert (plain == 0).any()
    result = run_on_bands(warpix, "resize --width 74 --filter lanczos", pixels, device, nodata=0)
    assert_same(result.pixels, np.maximum(plain, 1))


@pytest.mark.parametrize("has_holes", [False, True])
@pytest.mark.parametrize("name", ["nearest", "bicubic"])
@pytest.mark.parametrize(("option", "padding"), [("", 255), ("--pad 3", 3), ("--pad 255", 255)])
def test_padding_is_nodata_unless_told(warpix, device, has_holes, name, option, padding):
    pixels = np.where(holes() & has_holes, 255, noise(1) // 2).astype(np.uint8)
    arguments = f"{LETTERBOX} --filter {name} {option}"
    result = run_on_bands(warpix, arguments, pixels, device, nodata=255).pixels
    assert_same(result, np.pad(pixels, [(5, 5), (0, 0), (0, 0)], constant_values=padding))


@pytest.mark.parametrize("option", [[], ["--raw-numbers"]])
def test_nearest_keeps_a_palette(warpix, option):
    indices = noise(1) % 4
    image = Image.fromarray(indices[..., 0])
    image.putpalette([0, 0, 0, 9, 9, 9, 9, 9, 9, 255, 0, 0])
    image.save("in.png")
    arguments = shlex.split("resize --width 74 --height 50 --fit letterbox --filter nearest")
    assert not warpix.run(*arguments, *option, "in.png", "-o", "out.png").stderr
    with Image.open("out.png") as result:
        assert result.getpalette() == image.getpalette()
        expected = np.pad(pillow(indices, (74, 46), "nearest"), [(2, 2), (0, 0), (0, 0)])
        assert_same(np.atleast_3d(result), expected)


def test_padding_of_twelve_bits(warpix):
    Path("in.pgm").write_bytes(b"P5 1 1 4095\n\x0f\xff")
    start = shlex.split("resize --width 1 --height 2 --fit letterbox in.pgm -o out.pgm")
    assert "--pad has two readings" in warpix.refuse(*start, "--pad=100")
    assert "its white is 4095" in warpix.refuse(*start, "--raw-numbers")
    for options, padding in [
        ([], round(4095 * 114 / 255)),
        (["--pad=100", "--raw-numbers"], 100),
        (["--pad=1600", "--full-range"], 100),
    ]:
        warpix.run(*start, *options)
        assert Path("out.pgm").read_bytes().endswith(b"4095\n\x0f\xff" + padding.to_bytes(2, "big"))


def test_a_band_takes_one_value_of_padding(warpix):
    write_pam("in.pam", noise(4), "BANDS")
    start = [*LETTERBOX.split(), "in.pam", "-o", "out.pam"]
    assert "give one value" in warpix.refuse(*start, "--pad=1,2,3")
    warpix.run(*start, "--pad=5")
    assert (read_pam("out.pam")[0] == 5).all()


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("", "--width and --height are left out"),
        ("640", "write --width 640"),
        ("--width 9 --box 1,2,3", "--box has 3 numbers"),
        ("--width 9 --box 0,0,38,9", "37x23"),
        ("--width 9 --pad 0", "--pad is given, but the stretch fit"),
        ("--width 9 --height 9 --fit letterbox --pad 256", "--pad has 256"),
        ("--width 9 --no-antialias --like pillow", "--antialias is off"),
        ("--width 9 --antialias=no", "takes no value"),
        ("--width 64000", "raise --max-pixels"),
    ],
)
def test_mistakes_are_explained(warpix, options, words):
    write_pam("in.pam", noise())
    assert words in warpix.refuse("resize", *options.split(), "in.pam", "-o", "out.png")
