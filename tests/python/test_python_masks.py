"""What a TIFF, or a file beside a picture, says is transparent or missing reaches the caller."""

import io
import os
import warnings
from pathlib import Path

import numpy as np
import pytest
import tifffile
from kinds import assert_same, noise
from PIL import Image
from tagged import copy, opened, page_of, saved, tiff_of

import warpix as wpx

pytestmark = pytest.mark.filterwarnings("error::warpix.FileWarning")

BANDS, NODATA = 42112, 42113
ON_A_MAP = (33922, "d", [0, 0, 0, 500, 400, 0])
RGB = noise(6, 9, 3) | 1
VALID = noise(6, 9, seed=2) > 80
LABELS = noise(6, 9) % 4
COLOURS = np.zeros((3, 256), np.uint16)
COLOURS[0, 1] = COLOURS[1, 2] = 65535  # and 3 is as black as 0


def masked(pixels, mask, **options):
    stream = io.BytesIO()
    with tifffile.TiffWriter(stream) as file:
        file.write(pixels, metadata=None, **options)
        file.write(mask, metadata=None, photometric="mask", subfiletype=4)
    return stream.getvalue()


def test_a_palettes_nodata_is_alpha():
    source = tiff_of(LABELS, (NODATA, "s", "3"), colormap=COLOURS)
    pixels, info = wpx.decode_with_info(source)
    assert (info.has_alpha, info.nodata) == (True, None)
    assert_same(pixels[..., 3] > 0, LABELS != 3)
    assert wpx.decode_with_info(source, raw_numbers=True)[1].nodata == 3
    for metadata in [None, "none"]:
        page = page_of(wpx.encode(pixels[1:], "tif", info=info, crop=(0, 1), metadata=metadata))
        assert_same(page.asarray(), LABELS[1:])
        assert_same(page.colormap, COLOURS)
        assert page.tags[NODATA].value == "3"
    for raw_numbers in [False, True]:
        image = opened(copy(source, "png", raw_numbers))
        assert_same(np.asarray(image), LABELS)
        assert image.info["transparency"] == 3


def test_the_nodata_of_inks_is_alpha():
    inks = np.where(VALID[..., None], noise(6, 9, 4) | 1, np.uint8(0))
    pixels, _ = wpx.decode_with_info(tiff_of(inks, (NODATA, "s", "0"), photometric="separated"))
    assert_same(pixels[..., 3] > 0, VALID)


@pytest.mark.parametrize(
    ("dtype", "opaque"),
    [("f4", 255), ("f8", 255), ("f4", 65535), ("i2", 32767), ("i2", 255), ("u4", 2**32 - 1)],
)
def test_one_is_opaque_in_floats(dtype, opaque):
    warnings.filterwarnings("ignore", ".*rounded to the nearest")
    alpha = np.linspace(0, opaque, 54).round().reshape(6, 9)
    samples = np.dstack([RGB[..., 0], alpha]).astype(dtype)
    source = tiff_of(samples, ON_A_MAP, photometric="minisblack", extrasamples=[2])
    pixels, info = wpx.decode_with_info(source)
    np.testing.assert_allclose(pixels[..., 1], alpha / opaque, atol=2e-7)
    assert_same(page_of(copy(source, "tif")).asarray(), samples)
    filtered = page_of(wpx.encode(pixels, "tif", info=info, changes=["filtered"])).asarray()
    assert filtered[-1, -1, 1] == (opaque if dtype[0] == "f" else 255)


@pytest.mark.parametrize(("dtype", "opaque"), [("u1", 255), ("u2", 65535), ("i2", 1), ("f4", 1)])
def test_an_inner_mask_is_alpha(dtype, opaque):
    with pytest.warns(wpx.FileWarning, match="the mask became alpha"):
        pixels, info = wpx.decode_with_info(masked(RGB.astype(dtype), VALID, photometric="rgb"))
    assert (info.has_alpha, info.page_count) == (True, 1)
    assert (pixels == np.dstack([RGB, VALID * opaque])).all()


def test_a_mask_that_cannot_be_alpha():
    with pytest.raises(wpx.FileError, match=r"no channel for alpha.*dstnodata"):
        wpx.decode(masked(noise(6, 9, 4), VALID, photometric="rgb", extrasamples=[0]))
    with pytest.raises(wpx.FileError, match="not one band of the picture's size"):
        wpx.decode(masked(RGB, VALID[::2]))


@pytest.mark.parametrize("dtype", ["u1", "f4"])
def test_a_nodata_colour_is_alpha(dtype):
    samples = np.where(VALID[..., None], RGB, [2, 4, 6]).astype(dtype)
    xml = '<GDALMetadata><Item name="NODATA_VALUES">2 4 6</Item></GDALMetadata>'
    source = tiff_of(samples, (BANDS, "s", xml), photometric="rgb")
    assert_same(wpx.decode(source)[..., 3] > 0, VALID)
    data = copy(source, "tif")
    assert_same(wpx.decode(data), wpx.decode(source))
    assert page_of(data).samplesperpixel == (3 if dtype == "u1" else 4)


@pytest.mark.parametrize(
    ("dtype", "nodata"), [("f4", -9999), ("i2", -32768), ("i4", 2**31 - 1), ("u2", 7), ("u1", None)]
)
def test_sparse_tiles(dtype, nodata):
    tags = [] if nodata is None else [(NODATA, "s", str(nodata))]
    tiles = iter([np.ones((16, 16), dtype), None])
    source = tiff_of(tiles, *tags, shape=(16, 32), dtype=dtype, tile=(16, 16))
    with pytest.warns(wpx.FileWarning, match="nodata value was left|1 of its 2 tiles"):
        warnings.filterwarnings("ignore", ".*rounded to the nearest")
        wpx.decode(source)
        data = copy(source, "tif")
    assert_same(page_of(data).asarray()[0], np.array([1, nodata or 0], dtype).repeat(16))


def test_an_outer_mask_is_alpha():
    tifffile.imwrite("a.tif", RGB)
    tifffile.imwrite("a.tif.msk", VALID * np.uint8(255))
    with pytest.warns(wpx.FileWarning, match="the mask became alpha"):
        assert_same(wpx.load("a.tif"), np.dstack([RGB, VALID * np.uint8(255)]))
    Path("a.tif.msk").write_text("damaged")
    with pytest.raises(wpx.FileError, match=r"a.tif.msk"):
        wpx.load("a.tif")


def test_nodata_in_a_sidecar():
    Path("a.tif").write_bytes(tiff_of(LABELS, (NODATA, "s", "1")))
    Path("a.tif.aux.xml").write_text("<NoDataValue>3.0E+00</NoDataValue>" * 2)
    pixels, info = wpx.load_with_info("a.tif")
    with pytest.warns(wpx.FileWarning, match="lacks what the source's .tif.aux.xml"):
        assert wpx.decode_with_info(wpx.encode(pixels, "tif", info=info))[1].nodata == 3
    Path("a.tif.aux.xml").write_text("<NoDataValue>3</NoDataValue><NoDataValue>2</NoDataValue>")
    with pytest.raises(wpx.FileError, match="different nodata values"):
        wpx.load("a.tif")


@pytest.mark.parametrize(
    ("name", "text", "harmless", "harmful"),
    [
        ("a.pgw", "", "filtered", "warped"),
        ("a.PGW", "", "filtered", "warped"),
        ("a.pngw", "", "filtered", "warped"),
        ("a.wld", "", "filtered", "warped"),
        ("a.prj", "", "warped", None),
        ("a.png.aux.xml", "<GeoTransform>", "filtered", "warped"),
        ("a.png.aux.xml", "<Scale>", "warped", "converted"),
        ("a.png.aux.xml", '<MDI key="STATISTICS_MEAN">', None, "filtered"),
        ("a.png.ovr", "", None, "filtered"),
    ],
)
def test_no_sidecar_is_made_false(name, text, harmless, harmful):
    source = saved(RGB, "PNG")
    Path("a.png").write_bytes(source)
    Path(name).write_text(text)
    pixels, info = wpx.load_with_info("a.png")
    if harmful:
        with pytest.raises(wpx.FileError, match=f"would make {name} false"):
            wpx.save(~pixels, "a.png", info=info, in_place=True, changes=[harmful])
        assert Path("a.png").read_bytes() == source
    if harmless:
        wpx.save(pixels, "a.png", info=info, in_place=True, changes=[harmless])
        with pytest.warns(wpx.FileWarning, match=f"lacks what the source's {name[1:]} file says"):
            wpx.save(pixels, "b.png", info=info)


def test_the_sidecars_of_another_output():
    Path("b.tfw").touch()
    with pytest.warns(wpx.FileWarning, match=".tfw was not changed"):
        wpx.save(RGB, "b.tif")
    Path("b.tif.ovr").touch()
    with pytest.raises(wpx.FileError, match=r"b.tif.ovr"):
        wpx.save(RGB, "b.tif")


def test_hard_links_are_not_parted():
    Image.fromarray(RGB).save("a.png")
    os.link("a.png", "b.png")
    with pytest.raises(wpx.FileError, match="hard links"):
        wpx.save(~RGB, "a.png", info=wpx.load_with_info("a.png")[1], in_place=True)
    assert Path("a.png").samefile("b.png")


@pytest.mark.parametrize(("tag", "word"), [((NODATA, "s", "3"), "nodata"), (ON_A_MAP, "georef")])
def test_a_plain_load_says_what_it_leaves(tag, word):
    with pytest.warns(wpx.FileWarning, match=word):
        wpx.decode(tiff_of(LABELS, tag))
    wpx.decode(tiff_of(LABELS, tag), metadata="none")
