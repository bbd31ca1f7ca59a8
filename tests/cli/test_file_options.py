"""Standard streams, --format, --page, --max-pixels and colour profiles."""

import io
import os
import pty
import subprocess
from pathlib import Path

import numpy as np
import pytest
import tifffile
from pictures import assert_same, noise, read_pam, read_with_opencv, write_pam, write_with_opencv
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


def test_pages(warpix):
    pages = [Image.fromarray(noise() ^ np.uint8(page)) for page in range(3)]
    pages[0].save("in.tif", save_all=True, append_images=pages[1:])
    notice = warpix.run("copy", "in.tif", "-o", "out.pam").stderr
    assert notice == "warpix: in.tif: only page 0 of 3 was read: choose another with --page\n"
    for page in range(3):
        assert warpix.run("copy", "--page", page, "in.tif", "-o", "out.pam").stderr == ""
        assert_same(read_pam("out.pam"), np.asarray(pages[page]))
    assert "from 0 to 2" in warpix.refuse("copy", "--page=3", "in.tif", "-o", "out.pam")
    assert "lose its other pictures" in warpix.refuse("copy", "--page=0", "in.tif", "--in-place")


@pytest.mark.parametrize("name", ["in0.png", "in0.jpg", "in0.tif"])
def test_pictures_that_cannot_be_read_are_not_lost(warpix, name):
    frames = [Image.fromarray(noise() ^ np.uint8(frame)) for frame in range(3)]
    if name == "in0.tif":
        tifffile.imwrite(name, np.zeros((5, 16, 16), np.uint8), imagej=True, truncate=True)
    else:
        kind = "MPO" if name == "in0.jpg" else None
        frames[0].save(name, kind, save_all=True, append_images=frames[1:])
    original = Path(name).read_bytes()
    assert "only the" in warpix.run("copy", name, "-o", "out.pam").stderr
    for command in [["copy"], ["split", "-o", name.replace("0", "%d")]]:
        assert (
            "lose its other pictures" in warpix.run(*command, name, "--in-place", status=2).stderr
        )
    assert Path(name).read_bytes() == original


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
