"""warpix split, merge, reorder, convert and fill against NumPy."""

import re
from pathlib import Path

import numpy as np
import pytest
from pictures import (
    assert_near,
    assert_same,
    noise,
    read_pam,
    read_with_opencv,
    result_of,
    saturate,
    write_exactly,
    write_pam,
)


@pytest.mark.parametrize(
    ("channels", "dtype"), [(1, np.uint8), (2, np.uint16), (3, np.uint8), (4, np.uint8)]
)
def test_split_and_merge(warpix, device, channels, dtype):
    pixels = noise(channels, dtype, width=1000, height=600)
    warpix.run("split", "--device", device, write_exactly("in", pixels), "-o", "plane%d.pgm")
    planes = sorted(Path().glob("plane*"))
    assert [plane.name for plane in planes] == [f"plane{c}.pgm" for c in range(channels)]
    assert_same(np.dstack([read_with_opencv(plane) for plane in planes]), pixels)
    warpix.run("merge", "--device", device, *reversed(planes), "-o", "out.pam")
    assert_same(read_pam("out.pam"), pixels[..., ::-1])


def test_split_and_merge_floats(warpix, device):
    pixels = noise(3, np.float32)
    warpix.run("split", "--device", device, write_exactly("in", pixels), "-o", "%d.pfm")
    warpix.run("merge", "--device", device, "2.pfm", "0.pfm", "0.pfm", "-o", "out.pfm")
    assert_same(read_with_opencv("out.pfm"), pixels[..., [2, 0, 0]])


def test_the_pattern_is_not_a_format_string(warpix):
    warpix.run("split", write_exactly("in", noise(2)), "-o", "%s%n%%d%.pgm")
    assert sorted(path.name for path in Path().glob("*.pgm")) == ["%s%n%0%.pgm", "%s%n%1%.pgm"]


def test_split_checks_every_output_before_it_writes_one(warpix):
    write_pam("in2.pam", noise())
    assert "in2.pam: the output is also the input" in warpix.refuse(
        "split", "in2.pam", "-o", "in%d.pam"
    )
    for folder in ["0", "1", "folder2.pgm"]:
        Path(folder).mkdir()
    assert "folder2.pgm: this is a folder" in warpix.refuse(
        "split", "in2.pam", "-o", "folder%d.pgm"
    )
    assert "2/a.pgm: cannot create" in warpix.refuse("split", "in2.pam", "-o", "%d/a.pgm")
    Path("link0.pgm").write_text("kept")
    Path("link2.pgm").symlink_to("link0.pgm")
    assert "are one file" in warpix.refuse("split", "in2.pam", "-o", "link%d.pgm")
    assert Path("link0.pgm").read_text() == "kept"


def test_split_replaces_no_plane_if_a_later_one_cannot_be_written(warpix):
    Path("0.pgm").write_text("kept")
    Path("2.pgm").symlink_to("/dev/full")
    message = warpix.refuse("split", write_exactly("in", noise()), "-o", "%d.pgm")
    assert "2.pgm: cannot write: No space left" in message
    assert Path("0.pgm").read_text() == "kept"


@pytest.mark.parametrize(
    ("second", "words"),
    [
        (noise(3), "b.pam has 3 channels"),
        (noise(1, width=5), "b.pam is 5x23 u8x1, but a.pam is 37x23 u8x1"),
        (noise(1, np.uint16), "b.pam is 37x23 u16x1, but a.pam is 37x23 u8x1"),
    ],
)
def test_merge_names_the_plane_that_does_not_fit(warpix, second, words):
    planes = [write_exactly("a", noise(1)), write_exactly("b", second)]
    assert words in warpix.refuse("merge", *planes, "-o", "out.png")


def test_merge_protects_every_input(warpix):
    planes = [write_exactly(stem, noise(1)) for stem in "abc"]
    assert "--in-place" in warpix.refuse("merge", *planes, "-o", "c.pam")


@pytest.mark.parametrize(
    ("own", "to"),
    [("rgb", "bgr"), ("rgb", "RGBA"), ("rgba", "rgb"), ("rgba", "a"), ("y", "yyy"), ("ya", "y01a")],
)
def test_reorder(warpix, device, own, to):
    pixels = noise(len(own))
    full = np.full(pixels.shape[:2], 255, np.uint8)
    planes = {"0": 0 * full, "1": full, "a": full} | dict(
        zip(own, pixels.transpose(2, 0, 1), strict=True)
    )
    got = result_of(warpix, "reorder", pixels, "--to", to, "--device", device)
    assert_same(got, np.dstack([planes[letter] for letter in to.lower()]))


def test_convert_to_floats(warpix, device):
    options = ["--type", "f32", "--scale", 0.00392, "--offset", -0.5, "--device", device]
    assert_near(
        result_of(warpix, "convert", noise(), *options, dtype=np.float32), noise() * 0.00392 - 0.5
    )


@pytest.mark.parametrize(
    ("options", "scale", "offset", "dtype"),
    [
        ("--type u16 --scale 1", 1, 0, np.uint16),
        ("--type u16 --scale 257", 257, 0, np.uint16),
        ("--scale 2.5 --offset -100", 2.5, -100, np.uint8),
        ("--scale 0 --offset 7", 0, 7, np.uint8),
    ],
)
def test_convert_rounds_and_saturates(warpix, device, options, scale, offset, dtype):
    got = result_of(warpix, "convert", noise(), *options.split(), "--device", device)
    assert_same(got, saturate(noise().astype(float) * scale + offset, dtype))


@pytest.mark.parametrize(
    ("pixels", "white", "dtype", "blank"),
    [
        (noise(), 255, np.uint16, "black"),
        (noise(3, np.uint16), 65535, np.uint8, "white"),
        (noise(3, np.uint16) // 64, 65535, np.uint8, "white"),
        (noise(3, np.float32), 1, np.uint8, "black"),
        (noise(3, np.float32) * 1.2 - 0.1, 1, np.uint16, "black"),
        (np.float32(noise(1) > 99), 1, np.uint8, "black"),
        (np.float32(noise(1)) * 4, 1020, np.uint8, "white"),
    ],
)
def test_a_blank_conversion_is_refused_with_both_cures(warpix, device, pixels, white, dtype, blank):
    options = ["--type", f"u{np.iinfo(dtype).bits}", "--device", device]
    message = warpix.refuse("convert", *options, write_exactly("in", pixels), "-o", "out.pam")
    assert blank in message.split(": add")[0]
    keeps_white, keeps_values = re.findall(r"--scale (\S+)", message)
    got = result_of(warpix, "convert", pixels, *options, "--scale", keeps_white, dtype=dtype)
    assert_near(got, pixels / white * np.iinfo(dtype).max)
    got = result_of(warpix, "convert", pixels, *options, "--scale", keeps_values, dtype=dtype)
    assert_same(got, saturate(np.float64(pixels), dtype))


@pytest.mark.parametrize(
    ("pixels", "dtype"),
    [
        (np.uint16(noise()), np.uint8),
        (noise(3, np.float32) * 300 - 20, np.uint8),
        (noise(1, np.float32) * 4000, np.uint16),
        (np.float32(noise(1) > 9) + (noise(1) > 250), np.uint8),
        (0 * noise(), np.uint16),
        (noise(), np.float32),
    ],
    ids=["8 bits in 16", "overshoot", "heights", "labels", "zeros", "to floats"],
)
def test_values_are_kept_where_there_is_no_doubt(warpix, pixels, dtype):
    name = {np.uint8: "u8", np.uint16: "u16", np.float32: "f32"}[dtype]
    got = result_of(warpix, "convert", pixels, "--type", name, dtype=dtype)
    assert_same(got, np.float32(pixels) if name == "f32" else saturate(np.float64(pixels), dtype))


def test_fill_everything_with_0(warpix, device):
    assert_same(result_of(warpix, "fill", noise(4), "--value", 0, "--device", device), 0 * noise(4))


@pytest.mark.parametrize(("dtype", "value"), [(np.uint8, "255,0,7"), (np.float32, "-1.5,0,1e9")])
def test_fill_a_rectangle_that_starts_on_an_odd_byte(warpix, device, dtype, value):
    pixels = noise(3, dtype)
    got = result_of(
        warpix, "fill", pixels, "--value", value, "--rectangle", "1,2,35,21", "--device", device
    )
    pixels[2:, 1:36] = [float(number) for number in value.split(",")]
    assert_same(got, pixels)


def test_fill_takes_nan_for_floats(warpix):
    assert np.isnan(result_of(warpix, "fill", noise(1, np.float32), "--value", "nan")).all()
