"""Each format keeps what it can hold, and says what it cannot."""

from pathlib import Path

import cv2
import numpy as np
import pytest
from pictures import assert_same, noise, read_pam, read_with_opencv, write_pam, write_with_opencv
from PIL import Image


def on_white(pixels):
    """In the samples' own units, and not rounded."""
    white = np.iinfo(pixels.dtype).max
    alpha = pixels[..., -1:] / white
    return pixels[..., :-1] * alpha + white * (1 - alpha)


def write(warpix, pixels, output, *options):
    """Returns the notice."""
    is_float = pixels.dtype == np.float32
    source = "in.pfm" if is_float else "in.pam"
    (write_with_opencv if is_float else write_pam)(source, pixels)
    return warpix.run("copy", *options, source, "-o", output).stderr


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize(
    ("name", "channels"),
    [("a.png", 1), ("a.PNG", 3), ("a.png", 4), ("a.pgm", 1), ("a.Ppm", 3), ("a.pnm", 1)],
)
def test_lossless(warpix, name, channels, dtype):
    assert write(warpix, noise(channels, dtype), name) == ""
    assert_same(read_with_opencv(name), noise(channels, dtype))


def test_png_keeps_grey_with_alpha(warpix):
    assert write(warpix, noise(2), "out.png") == ""
    with Image.open("out.png") as image:
        assert_same(np.asarray(image), noise(2))


def test_png_may_be_over_a_million_pixels_wide(warpix):
    pixels = noise(1, width=1_000_001, height=1)
    write(warpix, pixels, "out.png")
    warpix.run("copy", "out.png", "-o", "back.pam")
    assert_same(read_pam("back.pam"), pixels)


@pytest.mark.parametrize(
    ("channels", "name"), [(1, "GRAYSCALE"), (2, "GRAYSCALE_ALPHA"), (3, "RGB"), (4, "RGB_ALPHA")]
)
def test_pam_names_its_channels(warpix, channels, name):
    assert write(warpix, noise(channels), "out.pam") == ""
    assert f"\nTUPLTYPE {name}\n".encode() in Path("out.pam").read_bytes()


@pytest.mark.parametrize("channels", [1, 3])
@pytest.mark.parametrize(("options", "quality"), [([], 95), (["--quality", 40], 40)])
def test_jpeg_equals_opencvs(warpix, channels, options, quality):
    assert write(warpix, noise(channels), "out.JPEG", *options) == ""
    write_with_opencv("expected.jpg", noise(channels), cv2.IMWRITE_JPEG_QUALITY, quality)
    assert_same(read_with_opencv("out.JPEG"), read_with_opencv("expected.jpg"))


def test_jpeg_loses_depth_and_alpha(warpix):
    pixels = noise(4, np.uint16)
    notice = write(warpix, pixels, "out.jpg")
    assert notice == (
        "warpix: out.jpg: to fit JPEG, alpha was flattened onto the background; "
        "16-bit samples became 8-bit\n"
    )
    write_with_opencv("expected.jpg", np.rint(on_white(pixels) / 257).astype(np.uint8))
    assert_same(read_with_opencv("out.jpg"), read_with_opencv("expected.jpg"))


def test_too_wide_for_jpeg(warpix):
    write_pam("in.pam", noise(1, width=65501, height=1))
    assert "65500" in warpix.refuse("copy", "in.pam", "-o", "out.jpg")


def test_colour_to_pgm(warpix):
    pixels = np.uint8([[[255, 0, 0], [0, 255, 0], [0, 0, 255], [255, 255, 255]]])
    assert "colour became grey" in write(warpix, pixels, "out.pgm")
    assert_same(read_with_opencv("out.pgm"), np.uint8([[76, 150, 29, 255]]))


def test_grey_and_alpha_to_ppm(warpix):
    pixels = noise(2, np.uint16)
    assert "onto the background; grey became RGB" in write(warpix, pixels, "out.ppm")
    assert_same(read_with_opencv("out.ppm"), np.rint(on_white(pixels)).astype("u2").repeat(3, 2))


def test_pbm(warpix):
    black_and_white = np.where(noise(1) < 128, 0, 255).astype(np.uint8)
    assert write(warpix, black_and_white, "exact.pbm") == ""
    assert "greys became black or white" in write(warpix, noise(1), "cut.pbm")
    assert_same(read_with_opencv("exact.pbm"), black_and_white)
    assert_same(read_with_opencv("cut.pbm"), black_and_white)


def test_integers_to_pfm(warpix):
    assert "floats from 0 to 1" in write(warpix, noise(), "out.pfm")
    assert_same(read_with_opencv("out.pfm"), (noise() / 255).astype(np.float32))


def test_floats_to_png(warpix):
    pixels = np.float32([[[0], [0.25], [1], [-1], [2], [np.inf], [np.nan]]])
    notice = write(warpix, pixels, "out.png")
    assert "16-bit samples; 4 outside that range were clipped" in notice
    assert_same(read_with_opencv("out.png"), np.uint16([[0, 16384, 65535, 0, 65535, 65535, 0]]))
