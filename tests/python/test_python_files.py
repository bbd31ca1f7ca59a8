"""Loading and saving."""

import gc
from pathlib import Path

import cv2
import numpy as np
import pytest
from kinds import KINDS, assert_same, noise, put
from PIL import Image, ImageCms

import warpix as wpx

pytestmark = pytest.mark.filterwarnings("error::warpix.FileWarning")


@pytest.mark.parametrize("kind", KINDS)
def test_save_from_any_device_and_layout(kind):
    wpx.save(put(kind, noise(9, 11, 3)).swapaxes(0, 1), Path("é %s.png"))
    assert_same(Image.open("é %s.png"), noise(9, 11, 3).swapaxes(0, 1))


@pytest.mark.parametrize("dtype", ["uint8", "uint16", "float32"])
@pytest.mark.parametrize("shape", [(9, 11), (9, 11, 2), (9, 11, 4)])
def test_through_memory(dtype, shape):
    pixels = noise(*shape, dtype=dtype)
    assert_same(wpx.decode(wpx.encode(pixels, "tif")), pixels)


def test_opencvs_order():
    wpx.save(noise(9, 11, 3), "out.png", order="bgr")
    assert_same(cv2.imread("out.png"), noise(9, 11, 3))


def test_a_loaded_array_owns_its_pixels():
    Image.fromarray(noise(90, 110, 3)).save("in.png")
    crop = wpx.load("in.png")[1:]
    gc.collect()
    crop += 1
    assert_same(crop, noise(90, 110, 3)[1:] + 1)


def test_pages_and_profiles():
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    pages = [Image.fromarray(noise(9, 11, 3, seed=page)) for page in range(2)]
    pages[0].save("in.tif", save_all=True, append_images=pages[1:], icc_profile=profile)
    with pytest.warns(wpx.FileWarning, match="only page 0 of 2") as warned:
        pixels, info = wpx.load_with_info("in.tif")
    assert warned[0].filename == __file__
    assert (info.format, info.page_count, info.profile) == ("TIFF", 2, profile)
    assert_same(wpx.load("in.tif", page=1, metadata="none"), np.asarray(pages[1]))
    wpx.save(pixels, "out.jpg", quality=50, profile=info.profile)
    assert Image.open("out.jpg").info["icc_profile"] == profile


def test_raw_numbers():
    assert wpx.decode(b"P2 1 1 1000 500", raw_numbers=True).tolist() == [[500]]
    assert wpx.decode(b"P2 1 1 1000 500").tolist() == [[32768]]


def test_a_conversion_warns():
    with pytest.warns(wpx.FileWarning, match="out.jpg: to fit JPEG, alpha was flattened"):
        wpx.save(noise(9, 11, 4), "out.jpg")


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: wpx.load("gone.png"), FileNotFoundError, "gone.png: cannot read: No such file"),
        (lambda: wpx.load("gone\udcff"), OSError, "gone\udcff: cannot read"),
        (lambda: wpx.decode(b"P5 2 2 255 a"), OSError, "truncated"),
        (lambda: wpx.decode(b"P5 2 2 255 abcd", max_pixels=3), OSError, "the limit is 3"),
        (lambda: wpx.load(b"P5"), TypeError, "use decode"),
        (lambda: wpx.save("out.png", noise(2, 2)), TypeError, "save(array, path)"),
        (lambda: wpx.save(noise(2, 2), "out.png\0.txt"), ValueError, "NUL"),
        (lambda: wpx.save(noise(2, 2, 2, 1), "out.png"), ValueError, "batch"),
        (lambda: wpx.save(np.zeros((2, 2)), "out.png"), TypeError, "float64"),
        (lambda: wpx.encode(noise(2, 2), "gif"), ValueError, "the format is 'gif'"),
    ],
)
def test_refusals(call, error, message):
    with pytest.raises(error) as raised:
        call()
    assert isinstance(raised.value, wpx.Error)
    assert message in str(raised.value)
    assert not list(Path().iterdir())


def test_grey_on_a_coloured_background():
    pixels = np.uint8([[[9, 0], [9, 255]]])
    with pytest.warns(wpx.FileWarning, match="grey became RGB"):
        data = wpx.encode(pixels, "pnm", background="red")
    assert wpx.decode(data).tolist() == [[[255, 0, 0], [9, 9, 9]]]
    with pytest.warns(wpx.FileWarning, match="the background became grey"):
        assert wpx.decode(wpx.encode(pixels, "pgm", background="red")).tolist() == [[76, 9]]


@pytest.mark.parametrize(
    ("start", "name"),
    [(b"RIFF\0\0\0\0WEBP", "WebP"), (b"GIF89a", "GIF"), (b"\0\0\0\x18ftypheic", "HEIC")],
)
def test_another_format_is_named(tmp_path, start, name):
    (tmp_path / "a.jpg").write_bytes(start + bytes(20))
    with pytest.raises(wpx.FileError, match=f"but {name}"):
        wpx.load(tmp_path / "a.jpg")
