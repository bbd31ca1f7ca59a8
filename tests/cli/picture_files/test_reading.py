"""Sound files give the pixels of an independent decoder."""

import re
from pathlib import Path

import cv2
import numpy as np
import pytest
from pictures import (
    assert_same,
    noise,
    read_pam,
    read_with_opencv,
    read_with_warpix,
    write_pam,
    write_with_opencv,
)
from PIL import Image
from tiffs import decode, expected_tiff

ORIENTATION = 0x0112


def expected_jpeg(path):
    return read_with_opencv(path, cv2.IMREAD_ANYCOLOR)


def expected_png(path):
    """OpenCV's pixels, except that it widens grey with alpha and ignores grey's tRNS."""
    data = Path(path).read_bytes()
    depth, colour_type = data[24:26]
    pixels = read_with_opencv(path)
    if colour_type == 4:
        return pixels[..., [0, 3]]
    key = re.search(rb"\0\0\0\x02tRNS(..)", data, re.DOTALL)
    if colour_type == 0 and key:
        white = np.iinfo(pixels.dtype).max
        grey = pixels[..., 0]
        clear = int.from_bytes(key[1], "big") * white // (2**depth - 1)
        return np.dstack([grey, np.where(grey == clear, 0, white).astype(pixels.dtype)])
    return pixels


def expected_netpbm(path):
    kind = path.read_bytes()[:2]
    if kind == b"P7":
        return read_pam(path)
    if kind == b"PF":
        return read_with_opencv(path)
    with Image.open(path) as image:
        if image.mode == "RGB" and read_with_opencv(path).dtype == np.uint16:
            return read_with_opencv(path)  # Pillow has no 16-bit RGB
        pixels = np.asarray(image.convert("L") if image.mode == "1" else image)
        return pixels.astype(np.uint16) if image.mode == "I" else pixels


ORACLES = {
    ".png": expected_png,
    ".jpg": expected_jpeg,
    ".tif": expected_tiff,
    ".tiff": expected_tiff,
}


@pytest.mark.parametrize("folder", ["png", "jpeg", "tiff", "pnm", "photos"])
def test_real_files(warpix, real_images, folder):
    paths = sorted((real_images / folder).glob("*"))
    if not paths:
        pytest.skip(f"WARPIX_TEST_DATA has no images/{folder}")
    for path in paths:
        expected = ORACLES.get(path.suffix, expected_netpbm)
        try:
            assert_same(decode(warpix, path)[0], expected(path))
        except AssertionError as error:
            pytest.fail(f"{path.name}: {error}")


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize("channels", [1, 3, 4])
def test_png(warpix, dtype, channels):
    write_with_opencv("in.png", noise(channels, dtype))
    assert_same(read_with_warpix(warpix, "in.png"), noise(channels, dtype))


@pytest.mark.parametrize(
    ("mode", "options", "decoded_mode"),
    [
        ("1", {}, "L"),
        ("LA", {}, "LA"),
        ("P", {}, "RGB"),
        ("P", {"transparency": bytes(range(0, 200))}, "RGBA"),
        ("L", {"transparency": 100}, "LA"),
    ],
)
def test_png_is_expanded(warpix, mode, options, decoded_mode):
    Image.fromarray(noise()).convert(mode).save("in.png", **options)
    with Image.open("in.png") as image:
        assert_same(read_with_warpix(warpix, "in.png"), np.asarray(image.convert(decoded_mode)))


@pytest.mark.parametrize("progressive", [False, True])
@pytest.mark.parametrize("mode", ["L", "RGB", "CMYK"])
def test_jpeg(warpix, mode, progressive):
    samples = noise(len(mode)).tobytes()
    Image.frombytes(mode, (37, 23), samples).save("in.jpg", progressive=progressive)
    assert_same(read_with_warpix(warpix, "in.jpg"), expected_jpeg("in.jpg"))


@pytest.mark.parametrize("orientation", range(10))
def test_jpeg_is_turned_upright(warpix, orientation):
    exif = Image.Exif()
    exif.endian = "<>"[orientation % 2]
    exif[ORIENTATION] = orientation
    Image.fromarray(noise(width=150, height=70)).save("in.jpg", exif=exif)
    got = read_with_warpix(warpix, "in.jpg")
    assert got.shape[:2] == ((150, 70) if 5 <= orientation <= 8 else (70, 150))
    assert_same(got, expected_jpeg("in.jpg"))


@pytest.mark.parametrize("tiff", [b"", b"MM\0*\xff\xff\xff\xff", b"II*\0\x08\0\0\0\xff\xff\x12"])
def test_damaged_exif_is_ignored(warpix, tiff):
    Image.fromarray(noise()).save("plain.jpg")
    Image.fromarray(noise()).save("in.jpg", exif=b"Exif\0\0" + tiff)
    assert_same(read_with_warpix(warpix, "in.jpg"), expected_jpeg("plain.jpg"))


def test_padding_in_a_jpeg_header_is_ignored(warpix):
    write_with_opencv("plain.jpg", noise())
    padded = Path("plain.jpg").read_bytes().replace(b"\xff\xdb", b"\0\0\xff\xdb", 1)
    Path("in.jpg").write_bytes(padded)
    assert_same(read_with_warpix(warpix, "in.jpg"), expected_jpeg("plain.jpg"))


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (b"P1 3 2 01 0#comment\n110", np.uint8([[255, 0, 255], [0, 0, 255]])),
        (b"P2\r\n# a\r\n2 # b\r\n1#c\r\n15\r\n1 15", np.uint8([[17, 255]])),
        (b"P2 3 1 1000 0 1 1000\n", np.uint16([[0, 66, 65535]])),
        (b"P3 1 1 255 1 2 3\n", np.uint8([[[1, 2, 3]]])),
        (b"P4 3 2\n\x5f\xc0", np.uint8([[255, 0, 255], [0, 0, 255]])),
        (b"P5 3 1 255\n\n #", np.uint8([[10, 32, 35]])),
        (b"P5 1 1 255#comment\n\x07", np.uint8([[7]])),
        (b"P5 2 1 256\n\x00\x01\x01\x00", np.uint16([[256, 65535]])),
        (b"P6 1 1 3\n\0\1\3", np.uint8([[[0, 85, 255]]])),
        (b"P6 1 1 65535\n\1\2\3\4\5\6", np.uint16([[[0x102, 0x304, 0x506]]])),
        (
            b"P7\n# a\nHEIGHT 1\nWIDTH 2\nMAXVAL 1\nDEPTH 1\nTUPLTYPE BLACKANDWHITE\nENDHDR\n\0\1",
            np.uint8([[0, 255]]),
        ),
    ],
)
def test_netpbm(warpix, data, expected):
    Path("in.pnm").write_bytes(data)
    assert_same(decode(warpix, "in.pnm")[0], expected)


@pytest.mark.parametrize(("scale", "dtype"), [(b"-1.0", "<f4"), (b"2.5", ">f4")])
@pytest.mark.parametrize(("kind", "channels"), [(b"Pf", 1), (b"PF", 3)])
def test_pfm(warpix, scale, dtype, kind, channels):
    pixels = noise(channels, np.float32) * 100 - 50
    raster = pixels[::-1].astype(dtype).tobytes()
    Path("in.pfm").write_bytes(kind + b"\n37 23\n" + scale + b"\n" + raster)
    assert_same(decode(warpix, "in.pfm")[0], pixels)
    assert_same(read_with_warpix(warpix, "in.pfm"), read_with_opencv("in.pfm"))


def test_content_decides_the_format(warpix):
    Image.fromarray(noise()).save("in.jpg", format="PNG")
    assert_same(read_with_warpix(warpix, "in.jpg"), noise())


def test_input_from_a_pipe(warpix):
    pixels = noise(width=400, height=300)
    write_pam("in.pam", pixels)
    data = Path("in.pam").read_bytes()
    warpix.run("copy", "/dev/stdin", "-o", "out.pam", input=data, encoding=None)
    assert_same(read_pam("out.pam"), pixels)
