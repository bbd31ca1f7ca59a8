"""Numbers that do not fill their type, and a palette's indices, never change without a word."""

import shlex
from pathlib import Path

import numpy as np
import pytest
import tifffile
from bands import REMAP, read_bands, write_bands, write_shifting_maps
from pictures import assert_near, assert_same, noise, read_with_opencv
from PIL import Image

NUMBERS = noise(1, np.uint16) // 32
LABELS = noise(1)[..., 0] % 5


def write_pgm(path, numbers, maxval):
    Path(path).write_bytes(b"P5 37 23 %d\n" % maxval + numbers.astype(">u2").tobytes())


def write_mask(path, **options):
    """Classes 1 and 2 share a colour."""
    mask = Image.fromarray(LABELS)
    mask.putpalette([5, 5, 5, 200, 0, 0, 200, 0, 0, 0, 99, 0, 0, 0, 99])
    mask.save(path, **options)


@pytest.fixture(autouse=True)
def inputs(in_empty_folder):
    write_pgm("in.pgm", NUMBERS, 4095)
    write_mask("mask.png")


@pytest.mark.parametrize(
    ("arguments", "compute"),
    [
        ("convert --type f32", lambda n: n),
        ("convolve --kernel 2 --type f32", lambda n: 2 * n),
        ("convolve --kernel 1 --bias 100 --then convert --type f32", lambda n: n + 100),
        ("fill --value 1000 --then convert --type f32", lambda n: 0 * n + 1000),
    ],
)
def test_either_reading_can_be_chosen(warpix, arguments, compute):
    command = [*arguments.split(), "in.pgm", "-o", "out.tif"]
    message = warpix.refuse(*command)
    assert all(words in message for words in ["4095", "--raw-numbers", "--full-range"])
    for option, numbers in ("--raw-numbers", NUMBERS), ("--full-range", NUMBERS / 4095 * 65535):
        warpix.run(*command, option)
        assert_same(read_bands("out.tif").pixels, np.float32(compute(np.rint(numbers))))


@pytest.mark.parametrize(
    "arguments",
    [
        "fill --value 1000",
        "convert --scale 2",
        "convolve --kernel sobel-x --bias 2048",
        "copy --then blur --sigma 1 --border constant --border-value 9",
        "swirl --border constant --border-value 5000",
        "merge full.pgm full.pgm",
    ],
)
def test_a_number_with_two_readings_is_refused(warpix, arguments):
    write_pgm("full.pgm", NUMBERS, 65535)
    assert "two readings" in warpix.refuse(*arguments.split(), "in.pgm", "-o", "out.pam")
    warpix.run(*arguments.split(), "full.pgm", "-o", "out.pam")


@pytest.mark.parametrize(
    ("arguments", "stored"),
    [
        ("fill --value 0", 0),
        ("fill --value 65535", 4095),
        ("fill --value 1000 --raw-numbers", 1000),
        ("convolve --kernel 2", 2 * NUMBERS),
        ("convolve --kernel 1 --bias 7 --raw-numbers", NUMBERS + 7),
    ],
)
def test_the_depth_stays(warpix, arguments, stored):
    warpix.run(*arguments.split(), "in.pgm", "-o", "out.pgm")
    file = Path("out.pgm").read_bytes()
    assert file.split()[3] == b"4095"
    assert (np.frombuffer(file[-NUMBERS.nbytes :], ">u2").reshape(NUMBERS.shape) == stored).all()


def test_one_bit_is_black_and_white(warpix):
    Path("in.pbm").write_text("P1 2 1 0 1")
    warpix.run("convert", "--scale=-1", "--offset=255", "in.pbm", "-o", "out.png")
    assert read_with_opencv("out.png").ravel().tolist() == [0, 255]
    assert "two readings" in warpix.refuse("fill", "--value=1", "in.pbm", "-o", "out.png")


def test_a_later_page_that_outgrows_the_depth_has_a_cure(warpix):
    Path("in.pgm").write_bytes(b"P5 1 1 100 \x01P5 1 1 100 \x60")
    command = ["convolve", "--kernel=2", "--raw-numbers", "in.pgm", "-o", "out.tif"]
    message = warpix.refuse(*command[:-1], "out.pgm")
    assert "the result on page 1 does not fit that: add --then convert" in message
    warpix.run(*command, "--then", "convert")
    assert tifffile.imread("out.tif").ravel().tolist() == [2, 192]


def test_a_stretch_names_its_cure(warpix):
    assert "--raw-numbers" in warpix.run("copy", "in.pgm", "-o", "out.png").stderr
    assert not warpix.run("copy", "--raw-numbers", "in.pgm", "-o", "out.png").stderr
    assert_same(read_with_opencv("out.png"), NUMBERS)
    warpix.run("diff", "--raw-numbers", "in.pgm", "out.png")
    warpix.run("diff", "in.pgm", "out.png", status=1)


def test_raw_numbers_do_not_fade_alpha(warpix):
    header = b"P7\nWIDTH 1\nHEIGHT 1\nDEPTH 2\nMAXVAL 100\nTUPLTYPE GRAYSCALE_ALPHA\nENDHDR\n"
    Path("in.pam").write_bytes(header + bytes([7, 100]))
    assert "alpha ends at 100" in warpix.refuse("copy", "--raw-numbers", "in.pam", "-o", "out.png")
    assert "contradict" in warpix.refuse("copy", "--raw-numbers", "--full-range", "in.pam")


def test_info_shows_the_storage(warpix):
    write_pgm("odd.pgm", NUMBERS, 3000)
    write_bands("plain.tif", NUMBERS)
    assert warpix.run("info", "in.pgm", "odd.pgm", "mask.png", "plain.tif").stdout.splitlines() == [
        "in.pgm: PGM, 37x23, u16x1, 12-bit",
        "odd.pgm: PGM, 37x23, u16x1, maxval 3000",
        "mask.png: PNG, 37x23, u8x3, palette",
        "plain.tif: TIFF, 37x23, u16x1",
    ]


@pytest.mark.parametrize(
    ("output", "clear"), [("out.png", None), ("out.tif", None), ("out.png", 3)]
)
def test_a_nearest_warp_moves_the_indices(warpix, device, output, clear):
    write_mask("mask.png", **({} if clear is None else {"transparency": clear}))
    write_shifting_maps(2, 0)
    arguments = f"{REMAP} --interpolation nearest --then copy --crop 0,1,37,20 --device {device}"
    assert not warpix.run(*arguments.split(), "mask.png", "-o", output).stderr
    expected = np.pad(LABELS[1:21, 2:], ((0, 0), (0, 2)), constant_values=clear or 0)
    with Image.open(output) as got, Image.open("mask.png") as source:
        np.testing.assert_array_equal(got, expected)
        assert got.getpalette()[:15] == source.getpalette()[:15]
        assert got.info.get("transparency") == clear


@pytest.mark.parametrize("options", ["-o out.ppm", "--border-value 1,2,3 -o out.png"])
def test_a_warp_gives_colours_where_indices_will_not_do(warpix, options):
    write_shifting_maps(0, 0)
    warpix.run(*f"{REMAP} --interpolation nearest mask.png {options}".split())
    with Image.open("mask.png") as source:
        assert_same(read_with_opencv(options.split()[-1]), np.asarray(source.convert("RGB")))


def test_a_stack_with_a_lut_is_filtered_as_numbers(warpix):
    stack = noise(3).transpose(2, 0, 1)
    lut = np.arange(256, dtype=np.uint16) * np.array([[257], [0], [0]], np.uint16)
    tifffile.imwrite("in.tif", stack, imagej=True, colormap=lut, metadata={"axes": "ZYX"})
    arguments = "convolve --kernel '1 1' --normalize --border wrap --raw-numbers"
    warpix.run(*shlex.split(arguments), "in.tif", "-o", "out.tif")
    with tifffile.TiffFile("out.tif") as file:
        assert file.series[0].axes == "ZYX"
        assert_near(file.asarray(), stack / 2 + np.roll(stack, 1, 2) / 2)
        np.testing.assert_array_equal(file.pages.first.colormap, lut)


@pytest.mark.parametrize("mask", ["mask.png", "mask.tif"])
@pytest.mark.parametrize(
    ("arguments", "cure"),
    [
        ("resize --width 133 -o out.png", "--filter nearest"),
        ("to-tensor --width 9 --height 9 --type u8 -o out.npy", "--filter nearest"),
        ("swirl -o out.png", "--interpolation nearest"),
        ("copy --then blur --sigma 2 -o out.png", "leave out --raw-numbers"),
    ],
)
def test_indices_are_never_mixed(warpix, mask, arguments, cure):
    write_mask(mask)
    command = [*arguments.split(), "--raw-numbers", mask]
    assert cure in warpix.refuse(*command)
    if "nearest" in cure:
        warpix.run(*command, *cure.split())


def test_the_notice_of_a_resized_palette_names_nearest(warpix):
    notice = warpix.run("resize", "--width=133", "mask.png", "-o", "out.png").stderr
    assert "--raw-numbers with --filter nearest keeps them" in notice
