"""Standard streams, --format, --max-pixels, and the metadata that follows a picture."""

import io
import os
import pty
import subprocess
from pathlib import Path

import numpy as np
import pytest
import tifffile
from bands import write_bands, write_shifting_maps
from pictures import assert_same, noise, read_with_opencv, write_pam, write_with_opencv
from PIL import Image, ImageCms


@pytest.fixture(autouse=True)
def source(in_empty_folder):
    write_pam("in.pam", noise())


@pytest.mark.parametrize(
    ("options", "name"), [([], "PNG"), (["--format=PPM"], "PPM"), (["--format", ".tif"], "TIFF")]
)
def test_from_a_pipe_to_a_pipe(warpix, options, name):
    data = Path("in.pam").read_bytes()
    done = warpix.run("copy", "-", "-o", "-", "--verbose", *options, input=data, encoding=None)
    picture = Image.open(io.BytesIO(done.stdout))
    assert picture.format == name
    assert_same(np.asarray(picture), noise())


def test_floats_pass_through_a_pipe_whole(warpix):
    pixels = noise(3, np.float32) * 1000 - 500
    write_with_opencv("in.pfm", pixels)
    piped = warpix.run("copy", "in.pfm", "-o", "-", encoding=None).stdout
    warpix.run("copy", "-", "-o", "out.pfm", input=piped, encoding=None)
    assert_same(read_with_opencv("out.pfm"), pixels)


@pytest.mark.parametrize("name", ["-", "/dev/stdout", "/dev/fd/1"])
def test_standard_output_is_appended_to(warpix, name):
    for _ in range(2):
        with open("frames", "ab") as frames:
            warpix.run("copy", "in.pam", "--format=ppm", "-o", name, stdout=frames)
    assert warpix.run("info", "frames").stdout == "frames: PPM, 37x23, u8x3, 2 pages\n"


def test_a_terminal_gets_no_picture(warpix):
    screen, terminal = pty.openpty()
    assert "is a terminal" in warpix.refuse("copy", "in.pam", "-o", "-", stdout=terminal)
    os.close(screen)
    os.close(terminal)


def test_redirected_input_is_not_replaced(warpix):
    with open("in.pam", "rb") as redirected:
        assert "--in-place" in warpix.refuse("copy", "-", "-o", "in.pam", stdin=redirected)


def test_empty_standard_input(warpix):
    message = warpix.refuse("copy", "-", "-o", "out.png", stdin=subprocess.DEVNULL)
    assert message == "warpix: -: the file is empty\n"


def test_format_names_what_an_extension_does_not(warpix):
    warpix.run("copy", "in.pam", "-o", "out.dat", "--format", "jpeg")
    assert Image.open("out.dat").format == "JPEG"
    assert "that of PNG" in warpix.refuse("copy", "in.pam", "-o", "out.png", "--format", "jpg")


@pytest.mark.parametrize("command", ["copy -o out.png", "info", "diff in.pam"])
def test_max_pixels(warpix, command):
    message = warpix.refuse(*command.split(), "in.pam", "--max-pixels", 37 * 23 - 1)
    assert "37x23" in message
    assert "--max-pixels" in message
    warpix.run(*command.split(), "in.pam", "--max-pixels", 37 * 23)


def test_the_profile_follows_the_picture(warpix):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    Image.fromarray(noise()).save("in.jpg", icc_profile=profile)
    for name in ["out.png", "out.jpg", "out.tif"]:
        assert warpix.run("blur", "--sigma=1", "in.jpg", "-o", name).stderr == ""
        assert Image.open(name).info["icc_profile"] == profile
        assert warpix.run("info", name).stdout.endswith(", ICC profile\n")
    assert "profile was dropped" in warpix.run("copy", "in.jpg", "-o", "out.ppm").stderr
    assert "not one for grey" in warpix.run("reorder", "--to=g", "in.jpg", "-o", "out.png").stderr
    assert "icc_profile" not in Image.open("out.png").info


ARTIST, GPS = 0x013B, 0x8825


def write_photo(path, **options):
    exif = Image.Exif()
    exif[ARTIST] = "Ada"
    exif[GPS] = {1: "N"}
    Image.fromarray(noise()).save(path, exif=exif, dpi=(300, 300), **options)


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ("-o out.jpg", {ARTIST}),
        ("-o out.jpg --metadata all", {ARTIST, GPS}),
        ("-o out.jpg --metadata none", set()),
        ("-o out.jpg --in-place", {ARTIST}),
        ("--in-place", {ARTIST, GPS}),
        ("--in-place --metadata none", set()),
    ],
)
def test_the_location_stays_only_in_place_or_when_asked_for(warpix, options, kept):
    write_photo("in.jpg")
    warpix.run("blur", "--sigma=1", "in.jpg", *options.split())
    result = Image.open("out.jpg" if "-o" in options else "in.jpg")
    assert {ARTIST, GPS} & set(result.getexif()) == kept


def test_jpeg_keeps_its_subsampling_and_tables(warpix):
    write_photo("in.jpg", quality=60, subsampling=0)
    warpix.run("sharpen", "in.jpg", "-o", "out/")
    source, result = Image.open("in.jpg"), Image.open("out/in.jpg")
    assert (result.layer, result.quantization) == (source.layer, source.quantization)


SCALE, TIE_POINT = 33550, 33922


@pytest.mark.parametrize(
    ("steps", "corner"),
    [
        ("blur --sigma 1", (500, 900)),
        ("copy --crop 2,3,20,9 --then sharpen --then copy --crop 1,1,4,4", (530, 820)),
        ("swirl", None),
        ("remap --map-x x.tif --map-y y.tif --then copy --crop 1,1,4,4", None),
    ],
)
def test_georeferencing_follows_a_crop_but_no_warp(warpix, steps, corner):
    tags = [(SCALE, "d", 3, (10, 20, 0), True), (TIE_POINT, "d", 6, (0, 0, 0, 500, 900, 0), True)]
    write_bands("in.tif", noise(), tags=tags)
    write_shifting_maps(1, 1)
    log = warpix.run(*steps.split(), "in.tif", "-o", "out.tif").stderr
    with tifffile.TiffFile("out.tif") as file:
        tie = file.pages.first.tags.valueof(TIE_POINT)
    assert corner == (tie and (tie[3] - 10 * tie[0], tie[4] + 20 * tie[1]))
    assert ("georeferencing" in log) == (corner is None)


def test_in_place_refuses_to_lose_a_palette(warpix):
    Image.fromarray(noise()).quantize(16).save("in.png")
    original = Path("in.png").read_bytes()
    assert "palette" in warpix.refuse("blur", "--sigma=1", "in.png", "--in-place")
    assert Path("in.png").read_bytes() == original


def test_a_refused_run_prints_no_notice(warpix):
    tifffile.imwrite("in.tif", noise(4), photometric="rgb", extrasamples=[1])
    assert "became straight" in warpix.run("copy", "in.tif", "-o", "out.tif").stderr
    assert "would lose" in warpix.refuse("copy", "--in-place", "in.tif")
    with tifffile.TiffWriter("in.tif") as stack:
        stack.write(noise(3, np.uint16))
        stack.write(noise(3, np.uint16, width=5))
    assert "--crop" in warpix.refuse("copy", "--crop=0,0,9,9", "in.tif", "-o", "out.pgm")


def test_info_says_what_samples_mean(warpix):
    write_bands("in.tif", noise(4), nodata=7)
    text = warpix.run("info", "in.tif").stdout
    assert text == "in.tif: TIFF, 37x23, u8x4, last channel not alpha, nodata 7\n"
