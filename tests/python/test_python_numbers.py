"""Stored numbers, bands, georeferencing and stacks come through a load and a save."""

import io
import struct
import warnings
import zlib
from pathlib import Path

import numpy as np
import pytest
import tifffile
from kinds import assert_same, noise
from PIL import Image
from tagged import ORIENTATION, chunk, chunks_of, copy, opened, page_of, saved, tiff_of

import warpix as wpx

pytestmark = pytest.mark.filterwarnings("error::warpix.FileWarning")

SCALE, TIE_POINTS, MATRIX, GEO_KEYS, BANDS, NODATA = 33550, 33922, 34264, 34735, 42112, 42113
GREY = noise(6, 9)


def packed_rows(samples, bits):
    digits = samples[..., None] >> np.arange(bits)[::-1] & 1
    return np.packbits(digits.reshape(len(samples), -1).astype(np.uint8), axis=1)


def packed_tiff(samples, bits, *tags, **options):
    """tifffile packs bits only with another package, so its tags are changed afterwards."""
    stream = io.BytesIO(tiff_of(packed_rows(samples, bits), *tags, **options))
    with tifffile.TiffFile(stream) as file:
        file.pages.first.tags[256].overwrite(samples.shape[1])
        file.pages.first.tags[258].overwrite(bits)
    return stream.getvalue()


@pytest.mark.parametrize("raw_numbers", [False, True])
@pytest.mark.parametrize("photometric", [0, 1])
@pytest.mark.parametrize("bits", [1, 2, 4, 7, 8, 10, 12, 14])
def test_a_tiff_keeps_its_depth(bits, photometric, raw_numbers):
    samples = noise(6, 9, dtype="uint16") >> 16 - bits
    source = packed_tiff(samples, bits, photometric=photometric)
    data = copy(source, "tif", raw_numbers)
    page = page_of(data)
    assert (page.bitspersample, page.photometric) == (bits, photometric)
    strip = np.frombuffer(zlib.decompress(data[page.dataoffsets[0] :]), np.uint8).reshape(6, -1)
    assert_same(strip.cumsum(1, np.uint8) if bits == 8 else strip, packed_rows(samples, bits))


@pytest.mark.parametrize("raw_numbers", [False, True])
@pytest.mark.parametrize("maxval", [1, 100, 256, 4095, 65534])
def test_netpbm_keeps_its_maxval(maxval, raw_numbers):
    samples = np.arange(maxval + 1).astype(">u2" if maxval > 255 else "u1")
    source = b"P5\n%d 1\n%d\n" % (maxval + 1, maxval) + samples.tobytes()
    assert wpx.decode_with_info(source)[1].maxval == maxval
    assert copy(source, "pgm", raw_numbers) == copy(source, "pnm", raw_numbers) == source


def test_computed_samples_keep_a_fine_depth_and_leave_a_coarse_one():
    pixels, info = wpx.decode_with_info(b"P2 2 1 4095 0 4095")
    half = pixels // 2 + 1
    assert wpx.encode(half, "pgm", info=info, changes=["filtered"]).endswith(b"4095\n\0\0\x08\0")
    assert b"65535" in wpx.encode(half, "pgm", info=info, changes=["converted"])
    pixels, info = wpx.decode_with_info(b"P2 2 1 1 0 1")
    assert wpx.encode(pixels // 2, "pgm", info=info).endswith(b"255\n\0\x7f")
    assert wpx.encode(pixels, "pgm", info=info, changes=["filtered"]).endswith(b"255\n\0\xff")


def test_a_scan_stays_a_fax():
    data = copy(saved(GREY > 99, "TIFF", compression="group4"), "tif")
    assert opened(data).info["compression"] == "group4"
    assert_same(np.asarray(opened(data)), GREY > 99)


@pytest.mark.parametrize("planar", ["contig", "separate"])
@pytest.mark.parametrize("dtype", ["i1", "i2", "i4", "i8", "u4", "u8", "f2", "f8"])
def test_wide_and_signed_samples_are_copied_exactly(dtype, planar):
    warnings.filterwarnings("ignore", ".*rounded to the nearest")
    bits = np.random.default_rng(1).bytes(6 * 9 * 3 * int(dtype[1]))
    samples = np.frombuffer(bits, dtype).reshape(6, 9, 3)
    stored = samples if planar == "contig" else np.moveaxis(samples, 2, 0)
    turned = (ORIENTATION, "H", [6])
    pixels, info = wpx.decode_with_info(
        tiff_of(stored, turned, photometric="rgb", planarconfig=planar)
    )
    data = wpx.encode(pixels[2:7, 1:4], "tif", info=info, crop=(1, 2))
    axis = 2 if planar == "contig" else 0
    assert_same(np.moveaxis(page_of(data).asarray(), axis, 2), np.rot90(samples, -1)[2:7, 1:4])
    changed = np.full_like(pixels, 1e-9)
    expected = np.moveaxis(changed.astype(np.float32), 2, axis)
    assert_same(page_of(wpx.encode(changed, "tif", info=info)).asarray(), expected)


@pytest.mark.parametrize("image_format", ["png", "tiff"])
def test_a_palette_mask_keeps_its_indices(image_format):
    labels = GREY % 5
    mask = Image.fromarray(labels).convert("P")
    mask.putpalette([0, 0, 0, 128, 0, 0, 0, 0, 0, 0, 128, 0, 128, 0, 0])  # two pairs are alike
    source = saved(mask, image_format, transparency=3)
    assert_same(wpx.decode(source, raw_numbers=True), labels)
    for raw_numbers in [False, True]:
        image = opened(copy(source, image_format, raw_numbers))
        assert_same(np.asarray(image), labels)
        assert image.getpalette() == opened(source).getpalette()
        assert image.info.get("transparency") == opened(source).info.get("transparency")
    pixels, info = wpx.decode_with_info(source)
    cropped = wpx.encode(pixels[1:, 2:], image_format, info=info, crop=(2, 1))
    assert_same(np.asarray(opened(cropped)), labels[1:, 2:])
    with pytest.warns(wpx.FileWarning, match="indices became colours"):
        assert_same(np.asarray(opened(wpx.encode(~pixels, image_format, info=info))), ~pixels)


@pytest.mark.parametrize("pixels", [GREY, GREY.astype(np.uint16) * 200, noise(6, 9, 3), GREY > 99])
def test_a_png_keeps_its_transparent_colour(pixels):
    key = tuple(map(int, pixels[0, 0])) if pixels.ndim == 3 else int(pixels[0, 0])
    source = saved(pixels, "png", transparency=key)
    data = copy(source, "png")
    assert chunks_of(data)[:2] == chunks_of(source)[:2]
    assert_same(np.asarray(opened(data)), pixels)
    loaded, info = wpx.decode_with_info(source)
    assert_same(wpx.decode(wpx.encode(~loaded, "png", info=info)), ~loaded)


@pytest.mark.parametrize("bits", [1, 2, 4])
def test_a_png_keeps_a_low_depth(bits):
    samples = GREY >> 8 - bits
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", 9, 6, bits, 0, 0, 0, 0))
    rows = zlib.compress(np.pad(packed_rows(samples, bits), ((0, 0), (1, 0))).tobytes())
    source = b"\x89PNG\r\n\x1a\n" + header + chunk(b"IDAT", rows) + chunk(b"IEND", b"")
    assert_same(wpx.decode(source, raw_numbers=True), samples)
    data = copy(source, "png")
    assert chunks_of(data)[0] == chunks_of(source)[0]
    assert_same(np.asarray(opened(data)), np.asarray(opened(source)))


@pytest.mark.parametrize(
    ("source", "loaded", "text"),
    [
        (lambda tag: tiff_of(GREY.astype("i2"), tag), -32768, "-32768"),
        (lambda tag: tiff_of(GREY.astype("f4"), tag), np.float32(-3.4e38), "-3.4e+38"),
        (lambda tag: tiff_of(GREY.astype("f4"), tag), np.nan, "nan"),
        (lambda tag: tiff_of(GREY, tag, photometric=0), 252, "3"),
        (lambda tag: packed_tiff(GREY, 12, tag), 65535, "4095"),
    ],
)
def test_nodata_is_in_the_units_of_the_pixels(source, loaded, text):
    pixels, info = wpx.decode_with_info(source((NODATA, "s", text)))
    np.testing.assert_equal(info.nodata, float(loaded))
    assert page_of(wpx.encode(pixels, "tif", info=info)).tags[NODATA].value == text
    converted = page_of(wpx.encode(pixels, "tif", info=info, changes=["converted"]))
    np.testing.assert_equal(float(converted.tags[NODATA].value), float(loaded))
    assert NODATA not in page_of(wpx.encode(pixels, "tif", info=info, changes=["unmarked"])).tags
    with pytest.warns(wpx.FileWarning, match="lacks the source's nodata"):
        wpx.encode(pixels, "pfm", info=info)


def test_data_is_not_rounded_onto_the_mark():
    _, info = wpx.decode_with_info(packed_tiff(GREY, 12, (NODATA, "s", "0")))
    data = wpx.encode(np.uint16([[0, 1, 16]]), "tif", info=info)
    assert wpx.decode(data, raw_numbers=True, metadata="none").tolist() == [[0, 1, 1]]


def test_scale_and_offset():
    items = '<Item name="SCALE" sample="0" role="scale">0.1</Item><Item name="SITE">SECRET</Item>'
    source = tiff_of(GREY, (BANDS, "s", f"<GDALMetadata>{items}</GDALMetadata>"))
    kept = page_of(copy(source, "tif")).tags[BANDS].value
    assert 'role="scale">0.1<' in kept
    assert "SECRET" not in kept
    with pytest.warns(wpx.FileWarning, match="scale and offset"):
        assert BANDS not in page_of(copy(source, "tif", changes=["converted"])).tags


def on_earth(page, column, row):
    """Where a raster point is, by any of GeoTIFF's three ways."""
    if MATRIX in page.tags:
        return (np.reshape(page.tags[MATRIX].value, (4, 4)) @ [column, row, 0, 1])[:2]
    ties = np.reshape(page.tags[TIE_POINTS].value, (-1, 6))
    if SCALE in page.tags:
        steps = np.array(page.tags[SCALE].value[:2]) * [1, -1]
        return ties[0, 3:5] + ([column, row] - ties[0, :2]) * steps
    return [column, row, 1] @ np.linalg.solve(np.c_[ties[:, :2], np.ones(3)], ties[:, 3:5])


PLACES = {
    "grid": [(SCALE, "d", [30, 20, 0]), (TIE_POINTS, "d", [1, 2, 0, 5e5, 4e6, 0])],
    "matrix": [(MATRIX, "d", [30, 4, 0, 5e5, 5, -20, 0, 4e6, 0, 0, 0, 0, 0, 0, 0, 1])],
    "points": [(TIE_POINTS, "d", [0, 0, 0, 7, 9, 0, 9, 0, 0, 90, 12, 0, 0, 6, 0, 3, -50, 0])],
}


@pytest.mark.parametrize("centre", [0.5, 0])
@pytest.mark.parametrize("place", PLACES)
def test_georeferencing_follows_a_crop_and_an_orientation(place, centre):
    keys = (GEO_KEYS, "H", [1, 1, 0, 1, 1025, 0, 1, 1 if centre else 2])
    numbered = np.arange(54, dtype=np.uint8).reshape(6, 9)
    for orientation in range(1, 9):
        source = tiff_of(numbered, keys, (ORIENTATION, "H", [orientation]), *PLACES[place])
        pixels, info = wpx.decode_with_info(source)
        page = page_of(wpx.encode(pixels[3:, 2:], "tif", info=info, crop=(2, 3)))
        assert page.tags[GEO_KEYS].value == tuple(keys[2])
        for x, y in [(0, 0), (2, 0), (1, 2)]:
            row, column = divmod(int(page.asarray()[y, x]), 9)
            expected = on_earth(page_of(source), column + centre, row + centre)
            assert on_earth(page, x + centre, y + centre) == pytest.approx(expected, abs=1e-6)


def test_georeferencing_that_cannot_follow_is_dropped():
    pixels, info = wpx.decode_with_info(tiff_of(GREY, *PLACES["grid"]))
    for image, options in [(pixels, {"changes": ["warped"]}), (pixels[1:], {})]:
        with pytest.warns(wpx.FileWarning, match="georeferencing"):
            assert TIE_POINTS not in page_of(wpx.encode(image, "tif", info=info, **options)).tags
    with pytest.warns(wpx.FileWarning, match="georeferencing"):
        wpx.encode(pixels, "png", info=info)
    with pytest.raises(wpx.ArgumentError, match="not inside the 9x6 source"):
        wpx.encode(pixels, "tif", info=info, crop=(1, 0))


@pytest.mark.parametrize(
    ("photometric", "extras"), [(2, (0,)), (1, (0,)), (1, (0, 0, 0)), (1, (0, 0)), (1, (0, 0, 2))]
)
def test_bands_keep_their_meaning(photometric, extras):
    pixels = noise(6, 9, len(extras) + (3 if photometric == 2 else 1))
    source = tiff_of(pixels, photometric=photometric, extrasamples=extras, planarconfig="contig")
    assert wpx.decode_with_info(source)[1].has_alpha == (2 in extras)
    page = page_of(copy(source, "tif"))
    assert (page.photometric, page.extrasamples) == (photometric, extras)
    assert_same(page.asarray(), pixels)


def test_grey_bands_are_not_silently_colours():
    source = tiff_of(noise(6, 9, 3), photometric="minisblack", planarconfig="contig")
    with pytest.warns(wpx.FileWarning, match="three grey bands were taken as RGB"):
        copy(source, "png")


def test_a_band_never_becomes_alpha():
    pixels = noise(6, 9, 4)
    source = tiff_of(pixels, photometric="rgb", extrasamples=[0])
    with pytest.warns(wpx.FileWarning, match="the last channel is not alpha"):
        wpx.decode(source)
    assert page_of(copy(copy(source, "pam"), "tif")).extrasamples == (0,)
    for target in ["png", "ppm"]:
        with pytest.warns(wpx.FileWarning, match="the last band, which is not alpha, was dropped"):
            assert_same(wpx.decode(copy(source, target)), pixels[..., :3])
    assert_same(wpx.decode(copy(source, "png", last_channel="alpha")), pixels)


@pytest.mark.parametrize(
    ("background", "rgb"),
    [
        (None, [255] * 3),
        ("Black", [0] * 3),
        ("#ff8000", [255, 128, 0]),
        ((1, 2, 3), [1, 2, 3]),
        (9, [9] * 3),
    ],
)
def test_alpha_is_flattened(background, rgb):
    warnings.filterwarnings("ignore", ".*flattened")
    pixels = np.uint8([[[10, 20, 30, 0], [10, 20, 30, 255], [10, 20, 30, 51]]])
    expected = np.rint([[rgb, [10, 20, 30], np.average([rgb, [10, 20, 30]], 0, [4, 1])]]).astype(
        "u1"
    )
    assert_same(wpx.decode(wpx.encode(pixels, "ppm", background=background)), expected)
    flipped = wpx.encode(pixels[..., [2, 1, 0, 3]], "ppm", background=background, order="bgr")
    assert_same(wpx.decode(flipped), expected)


UNIT = noise(30, 40).astype(np.float32) / 255
DOTS = (UNIT > 0.97).astype(np.float32)


@pytest.mark.parametrize(
    ("pixels", "image_format"),
    [
        (UNIT * 255, "png"),
        (UNIT * 255 * DOTS, "jpg"),
        (UNIT * 300 - 20, "ppm"),
        (UNIT * 0 + 128, "png"),
        (UNIT / 2 + 1.2, "png"),
        (UNIT * 70 - 80, "png"),
        (np.floor(UNIT * 2.9), "png"),
        (noise(6, 9).astype(np.uint16), "jpg"),
        (noise(6, 9).astype(np.uint16), "pbm"),
        (DOTS.astype(np.uint8), "pbm"),
    ],
)
def test_a_blank_picture_is_refused(pixels, image_format):
    with pytest.raises(
        wpx.ArgumentError, match=r"would be bla(nk|ck).*scale .*; to keep the range"
    ):
        wpx.encode(pixels, image_format)


@pytest.mark.parametrize(
    "pixels",
    [
        UNIT,
        UNIT * 0,
        UNIT * 0 + 1,
        UNIT * 1e-5 + 1,
        DOTS * 255,
        UNIT + DOTS * 40,
        wpx.sharpen(UNIT, sigma=1, amount=5),
        wpx.sharpen(DOTS, sigma=1, amount=5),
        np.zeros((3, 3), np.uint16),
        noise(6, 9, dtype="uint16"),
    ],
)
def test_overshoot_and_plain_pictures_are_saved(pixels):
    warnings.filterwarnings("ignore", "to fit PBM")
    white = 65535 if pixels.dtype == np.uint16 else 1
    assert_same(
        wpx.decode(wpx.encode(pixels, "pbm")), np.where(pixels / white >= 0.5, 255, 0).astype("u1")
    )


STACK = noise(6, 7, 9, dtype="uint16")


@pytest.mark.parametrize("name", ["a.tif", "a.pgm", "a.pam"])
def test_stacks(name):
    wpx.save_stack(STACK, name)
    pages, infos = wpx.load_stack(name)
    assert_same(np.stack(pages), STACK)
    assert [info.page_count for info in infos] == [6] * 6
    if name == "a.tif":
        assert_same(tifffile.imread(name), STACK)


def test_a_stack_is_whole_or_absent():
    with pytest.raises(wpx.ArgumentError, match="PNG holds one picture, and there are 6 pages"):
        wpx.save_stack(STACK, "a.png")
    with pytest.raises(TypeError):
        wpx.save_stack([STACK[0], np.zeros((2, 2))], "a.tif")
    assert not list(Path().iterdir())


@pytest.mark.parametrize("dtype", ["uint16", "float32"])
@pytest.mark.parametrize("kind", ["imagej", "one directory", "ome", "shaped"])
def test_a_stack_keeps_its_dimensions_and_calibration(kind, dtype):
    stack = STACK.reshape(2, 3, 7, 9).astype(dtype)
    calibration = {"PhysicalSizeZ": 0.5} if kind == "ome" else {"spacing": 0.5, "unit": "um"}
    tifffile.imwrite(
        "in.tif",
        stack,
        imagej=kind in ("imagej", "one directory"),
        truncate=kind == "one directory",
        ome=kind == "ome",
        photometric="minisblack",
        metadata={"axes": "TZYX", "Description": "SECRET", **calibration},
    )
    pages, infos = wpx.load_stack("in.tif")
    wpx.save_stack([page[1:, 2:] for page in pages], "out.tif", info=infos, crop=(2, 1))
    with tifffile.TiffFile("out.tif") as file:
        assert file.series[0].axes == "TZYX"
        assert_same(file.asarray(), stack[..., 1:, 2:])
        description = file.pages.first.description
        assert file.pages.first.compression != 1 or not file.is_imagej
    assert "SECRET" not in description
    assert kind == "shaped" or "0.5" in description


def test_one_page_keeps_the_unit_but_not_the_dimensions():
    tifffile.imwrite("in.tif", STACK, imagej=True, metadata={"axes": "ZYX", "unit": "um"})
    pixels, info = wpx.load_with_info("in.tif", page=4)
    description = page_of(wpx.encode(pixels, "tif", info=info)).description
    assert "unit=um" in description
    assert "images=" not in description


def test_pages_stay_of_one_type():
    tifffile.imwrite("in.tif", STACK.astype("i2"))
    pages, infos = wpx.load_stack("in.tif")
    pages[3] += 0.5
    with pytest.raises(wpx.ArgumentError, match="page 3 does not fit"):
        wpx.save_stack(pages, "out.tif", info=infos)
    wpx.save_stack(pages, "out.tif", info=infos, changes=["converted"])
    assert_same(tifffile.imread("out.tif"), np.stack(pages))


@pytest.mark.parametrize("bits", [2, 4, 10, 12])
def test_a_depth_passes_between_formats(bits):
    samples = noise(6, 9, dtype="uint16") >> 16 - bits
    grey = copy(packed_tiff(samples, bits), "pgm")
    assert grey.split()[3] == str(2**bits - 1).encode()
    for data in [grey, copy(grey, "tif"), *([copy(grey, "png")] if bits < 8 else [])]:
        assert (wpx.decode(data, raw_numbers=True) == samples).all()
    if bits > 8:
        with pytest.warns(wpx.FileWarning, match=f"0 to {2**bits - 1} were scaled"):
            assert chunk(b"sBIT", bytes([bits])) in copy(grey, "png")


def test_a_maxval_that_is_no_depth():
    with pytest.warns(wpx.FileWarning, match="0 to 1000 were scaled.*raw_numbers"):
        assert page_of(copy(b"P2 1 1 1000 1000\n", "tif")).asarray() == 65535


@pytest.mark.parametrize("raw_numbers", [False, True])
def test_a_palette_passes_between_png_and_tiff(raw_numbers):
    mask = Image.fromarray(GREY % 20).convert("P")
    mask.putpalette([7, 8, 9] * 19 + [1, 2, 3])
    tiff = copy(saved(mask, "PNG"), "tif", raw_numbers)
    for image in map(opened, [tiff, copy(tiff, "png", raw_numbers)]):
        assert_same(np.asarray(image), GREY % 20)
        assert image.getpalette()[:60] == mask.getpalette()


def test_planes_and_compression_stay():
    samples = noise(2, 3, 300, 260, dtype="float32") // 4096
    options = {"photometric": "rgb", "planarconfig": "separate", "compression": "zlib"}
    tifffile.imwrite("a.tif", samples, **options)
    pages, infos = wpx.load_stack("a.tif")
    wpx.save_stack(pages, "a.tif", info=infos, in_place=True, changes=["filtered"])
    assert_same(tifffile.imread("a.tif"), samples)
    assert Path("a.tif").stat().st_size < samples.nbytes / 2


@pytest.mark.parametrize("image_format", ["PNG", "JPEG"])
def test_pictures_in_a_row_are_pages(image_format):
    frames = [saved(noise(24, 32, 3, seed=seed), image_format) for seed in range(3)]
    Path("frames").write_bytes(frames[0] + frames[1] + bytes(5) + frames[2])
    assert_same(np.stack(wpx.load_stack("frames")[0]), np.stack([wpx.decode(f) for f in frames]))
    with pytest.raises(wpx.FileError):
        wpx.decode(frames[0] + frames[1][:40], page=1)


def test_a_preview_is_no_page():
    _, info = wpx.decode_with_info(saved(noise(24, 32), "JPEG") + saved(GREY, "JPEG"))
    assert (info.page_count, info.has_unread_pictures) == (1, False)


@pytest.mark.parametrize("order", "<>")
def test_imagejs_luts_and_ranges(order):
    luts = [noise(3, 256), noise(3, 256, seed=2)]
    metadata = {"axes": "CYX", "Info": "SECRET", "Ranges": (0, 9, 1, 8), "LUTs": luts}
    samples = noise(2, 6, 9, dtype="uint16")
    tifffile.imwrite("a.tif", samples, imagej=True, metadata=metadata, byteorder=order)
    pages, infos = wpx.load_stack("a.tif")
    wpx.save_stack([page[1:] for page in pages], "b.tif", info=infos, crop=(0, 1))
    with tifffile.TiffFile("b.tif") as file:
        assert file.imagej_metadata["Ranges"] == (0, 9, 1, 8)
        assert_same(np.array(file.imagej_metadata["LUTs"]), np.array(luts))
    assert b"SECRET" not in Path("b.tif").read_bytes()
    with pytest.warns(wpx.FileWarning, match="display ranges and LUTs"):
        wpx.encode(pages[0], "tif", info=infos[0])


def test_imagejs_lut_for_16_bits():
    samples, lut = noise(6, 9, dtype="uint16"), noise(3, 256, dtype="uint16")
    page = page_of(copy(tiff_of(samples, imagej=True, colormap=lut, metadata={}), "tif"))
    assert_same(page.asarray(), samples)
    assert_same(page.colormap, lut)


def test_a_later_ome_page_tells_of_its_pixel_size():
    source = tiff_of(noise(2, 6, 9), ome=True, metadata={"PhysicalSizeX": 0.5})
    pixels, info = wpx.decode_with_info(source, page=1)
    with pytest.warns(wpx.FileWarning, match="calibration"):
        wpx.encode(pixels, "tif", info=info)


def test_stale_statistics_go():
    items = '<Item name="STATISTICS_MEAN" sample="0">3</Item><Item name="SITE">x</Item>'
    source = tiff_of(GREY, (BANDS, "s", f"<GDALMetadata>{items}</GDALMetadata>"))
    assert b"STATISTICS" in copy(source, "tif", metadata="all")
    data = copy(source, "tif", metadata="all", changes=["filtered"])
    assert (b"STATISTICS" in data, b"SITE" in data) == (False, True)
