"""Each kind of TIFF gives the right pixels or a clear error, and others read what warpix writes."""

import io
import zlib
from pathlib import Path

import numpy as np
import pytest
import tifffile
from pictures import assert_same, noise, read_with_opencv, write_pam
from PIL import Image, ImageOps
from tiffs import Tag, build_tiff, decode, inks_to_rgb, straightened

RGB = {Tag.SAMPLES: 3, Tag.PHOTOMETRIC: 2}
YCBCR = {Tag.SAMPLES: 3, Tag.PHOTOMETRIC: 6}


def with_tifffile(pixels, planar=False, **options):
    channels = pixels.shape[2]
    options = {
        "photometric": "rgb" if channels >= 3 else "minisblack",
        "extrasamples": ["unassalpha"] * (1 - channels % 2),
        "planarconfig": None if channels == 1 else "separate" if planar else "contig",
        **options,
    }
    samples = pixels[..., 0] if channels == 1 else np.moveaxis(pixels, -1, 0) if planar else pixels
    stream = io.BytesIO()
    tifffile.imwrite(stream, samples, **options)
    return stream.getvalue()


def with_pillow(mode, **options):
    stream = io.BytesIO()
    Image.fromarray(noise()).convert(mode).save(stream, "TIFF", **options)
    return stream.getvalue()


def check(warpix, data, expected, words=None):
    Path("in.tif").write_bytes(data)
    pixels, notice = decode(warpix, "in.tif")
    assert_same(pixels, expected)
    assert words in notice if words else notice == ""


def refusal(warpix, data):
    Path("bad.tif").write_bytes(data)
    return warpix.refuse("copy", "bad.tif", "-o", "out.tif")


def pack(samples, bits):
    """Rows of samples, highest bit first, each filled up to a byte."""
    digits = samples.reshape(len(samples), -1, 1) >> np.arange(bits)[::-1] & 1
    return np.packbits(digits.reshape(len(samples), -1).astype(np.uint8), axis=1).tobytes()


LAYOUTS = {
    "strips": {"rowsperstrip": 5},
    "big-endian tiles": {"tile": (16, 16), "byteorder": ">"},
    "planar BigTIFF": {"planar": True, "rowsperstrip": 7, "bigtiff": True, "compression": "zlib"},
    "planar tiles": {"planar": True, "tile": (16, 48), "bigtiff": True, "byteorder": ">"},
}


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.float32])
def test_layouts(warpix, layout, dtype):
    for channels in range(1, 5):
        pixels = noise(channels, dtype)
        check(warpix, with_tifffile(pixels, **LAYOUTS[layout]), pixels)


@pytest.mark.parametrize("dtype", ["i1", "i2", "i4", "i8", "u4", "u8", "f2", "f8"])
@pytest.mark.parametrize("layout", ["strips", "planar tiles"])
def test_other_samples_keep_their_values_as_floats(warpix, dtype, layout):
    is_float = dtype[0] == "f"
    bits = np.random.default_rng(1).bytes(23 * 37 * 3 * int(dtype[1]))
    samples = np.frombuffer(bits, dtype).reshape(23, 37, 3).copy()
    limits = np.finfo(dtype) if is_float else np.iinfo(dtype)
    samples[0, 0] = limits.min, limits.max, np.inf if is_float else 0
    with np.errstate(over="ignore", invalid="ignore"):
        expected = samples.astype(np.float32)
    words = "rounded to the nearest 32-bit float" if samples.itemsize >= 4 else None
    check(warpix, with_tifffile(samples, **LAYOUTS[layout]), expected, words)


@pytest.mark.parametrize("dtype", ["i4", "u8", "f8"])
def test_wide_samples_that_fit_need_no_notice(warpix, dtype):
    check(warpix, with_tifffile(noise().astype(dtype)), noise().astype(np.float32))


@pytest.mark.parametrize(("order", "data"), [("<", b"\3\2\1"), (">", b"\1\2\3")])
def test_24_bits(warpix, order, data):
    check(warpix, build_tiff(1, 1, [data], {Tag.BITS: 24}, order), np.float32([[0x010203]]))


@pytest.mark.parametrize("bits", [1, 2, 4, 5, 10, 12, 14])
@pytest.mark.parametrize(("photometric", "channels"), [(0, 1), (1, 1), (2, 3)])
def test_depths_are_scaled(warpix, bits, photometric, channels):
    samples = noise(channels, np.uint16) >> (16 - bits)
    dtype = np.uint8 if bits <= 8 else np.uint16
    light = samples / (2**bits - 1)
    expected = np.rint((light if photometric else 1 - light) * np.iinfo(dtype).max).astype(dtype)
    tags = {Tag.BITS: bits, Tag.PHOTOMETRIC: photometric, Tag.SAMPLES: channels, Tag.ROWS: 20}
    strips = [pack(samples[:20], bits), pack(samples[20:], bits)]
    check(warpix, build_tiff(37, 23, strips, tags, "<>"[photometric % 2]), expected)


def test_lowest_bit_first(warpix):
    data = build_tiff(3, 1, [b"\3"], {Tag.BITS: 1, Tag.FILL_ORDER: 2})
    check(warpix, data, np.uint8([[255, 255, 0]]))


def test_deflate_with_the_lowest_bit_first(warpix):
    pixels = noise(1, width=200, height=90)
    bits = np.unpackbits(np.frombuffer(zlib.compress(pixels.tobytes()), np.uint8))
    strip = np.packbits(bits, bitorder="little").tobytes()
    check(warpix, build_tiff(200, 90, [strip], {Tag.COMPRESSION: 8, Tag.FILL_ORDER: 2}), pixels)


def test_min_is_white_leaves_alpha(warpix):
    pixels = noise(2, np.uint16)
    expected = np.dstack([~pixels[..., 0], pixels[..., 1]])
    check(warpix, with_tifffile(pixels, photometric="miniswhite"), expected)


@pytest.mark.parametrize("bits", [1, 4, 8, 16])
@pytest.mark.parametrize(("factor", "padding"), [(257, 0), (256, 0), (256, 255), (1, 0), (0, 0)])
def test_palette(warpix, bits, factor, padding):
    """A factor of 0 stands for a map of true 16-bit colours."""
    colours = noise(3, np.uint8 if factor else np.uint16, width=2**bits, height=1)[0]
    indices = noise(1, np.uint16)[..., 0] >> (16 - bits)
    colour_map = colours.T.astype(int) * (factor or 1) + padding
    tags = {Tag.BITS: bits, Tag.PHOTOMETRIC: 3, Tag.COLOUR_MAP: colour_map}
    check(warpix, build_tiff(37, 23, [pack(indices, bits)], tags, ">"), colours[indices])


@pytest.mark.parametrize(
    ("mode", "compression", "decoded_mode"),
    [
        ("RGB", "tiff_lzw", "RGB"),
        ("RGBA", "packbits", "RGBA"),
        ("PA", "tiff_lzw", "RGBA"),
        ("CMYK", "tiff_adobe_deflate", "RGB"),
        ("1", "group3", "L"),
        ("1", "group4", "L"),
        ("L", "jpeg", "L"),
        ("RGB", "jpeg", "RGB"),
        ("YCbCr", "jpeg", "RGB"),
        ("CMYK", "jpeg", "RGB"),
    ],
)
def test_compressions(warpix, mode, compression, decoded_mode):
    data = with_pillow(mode, compression=compression, strip_size=1000)
    check(warpix, data, np.asarray(Image.open(io.BytesIO(data)).convert(decoded_mode)))


def jpeg_of(pixels):
    stream = io.BytesIO()
    Image.fromarray(pixels).save(stream, "JPEG", subsampling="4:2:0")
    return stream.getvalue()


def test_subsampled_jpeg(warpix):
    jpeg = jpeg_of(noise())
    data = build_tiff(37, 23, [jpeg], {**YCBCR, Tag.COMPRESSION: 7})
    check(warpix, data, np.asarray(Image.open(io.BytesIO(jpeg))))


@pytest.mark.parametrize(("across", "down"), [(1, 1), (2, 1), (2, 2), (4, 2), (4, 4)])
@pytest.mark.parametrize("tiled", [False, True])
def test_plain_ycbcr(warpix, across, down, tiled):
    luma = noise(1, width=48, height=32)[..., 0]
    chroma = noise(2, width=48 // across, height=32 // down)
    lumas = luma.reshape(32 // down, down, 48 // across, across).swapaxes(1, 2)
    blocks = np.dstack([lumas.reshape(*chroma.shape[:2], -1), chroma])
    tags = {**YCBCR, Tag.SUBSAMPLING: [across, down]}
    if tiled:
        tags |= {Tag.TILE_WIDTH: 16, Tag.TILE_HEIGHT: 32}
        chunks = np.split(blocks, 3, axis=1)
    else:
        tags |= {Tag.ROWS: 16}
        chunks = np.split(blocks[: -(-23 // down), : -(-37 // across)], [16 // down])
    Path("in.tif").write_bytes(build_tiff(37, 23, [chunk.tobytes() for chunk in chunks], tags))
    blue, red = np.moveaxis(chroma.repeat(down, 0).repeat(across, 1) - 128.0, -1, 0)
    exact = luma[..., None] + np.dstack(
        [1.402 * red, -0.344136 * blue - 0.714136 * red, 1.772 * blue]
    )
    error = decode(warpix, "in.tif")[0] - exact[:23, :37].clip(0, 255)
    assert np.abs(error).max() < 0.51


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize("extras", [[], ["unassalpha"]])
def test_cmyk(warpix, dtype, extras):
    inks = noise(4 + len(extras), dtype)
    data = with_tifffile(inks, photometric="separated", extrasamples=extras)
    check(warpix, data, inks_to_rgb(inks))


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.float32])
@pytest.mark.parametrize("channels", [2, 4])
def test_premultiplied_alpha(warpix, dtype, channels):
    pixels = noise(channels, dtype)
    pixels[0, 0] = 0
    if dtype == np.float32:
        alpha = pixels[..., -1:]
        expected = np.dstack([pixels[..., :-1] / np.where(alpha > 0, alpha, 1), alpha])
    else:
        expected = straightened(pixels)
    check(warpix, with_tifffile(pixels, extrasamples=["assocalpha"]), expected, "became straight")


@pytest.mark.parametrize(
    ("channels", "tags", "words"),
    [
        (2, {Tag.EXTRA_SAMPLES: 0}, None),
        (4, {Tag.PHOTOMETRIC: 2, Tag.EXTRA_SAMPLES: 0}, None),
        (4, {Tag.PHOTOMETRIC: 2}, "taken as alpha"),
        (3, {Tag.EXTRA_SAMPLES: [0, 0]}, None),
        (4, {Tag.EXTRA_SAMPLES: [0, 0, 2]}, None),
        (3, {Tag.PHOTOMETRIC: None}, None),
        (1, {Tag.PHOTOMETRIC: None}, None),
        (1, {Tag.KIND: 1}, None),
        (1, {Tag.ORIENTATION: 0}, None),
        (1, {Tag.STRIP_BYTES: None}, None),
        (1, {Tag.STRIP_BYTES: 5000}, None),
        (1, {65000: b"private\0", 282: b"a resolution in words\0"}, None),
    ],
)
def test_vague_or_sloppy_tags(warpix, channels, tags, words):
    pixels = noise(channels)
    data = build_tiff(37, 23, [pixels.tobytes()], {Tag.SAMPLES: channels, **tags})
    check(warpix, data, pixels, words)


def test_last_strip_that_is_padded(warpix):
    pixels = noise(1, height=32)
    strips = [zlib.compress(half.tobytes()) for half in np.split(pixels, 2)]
    check(warpix, build_tiff(37, 23, strips, {Tag.COMPRESSION: 8, Tag.ROWS: 16}), pixels[:23])


@pytest.mark.parametrize("orientation", range(1, 9))
def test_orientation(warpix, orientation):
    image = Image.fromarray(noise())
    image.getexif()[Tag.ORIENTATION] = orientation
    data = build_tiff(37, 23, [noise().tobytes()], {**RGB, Tag.ORIENTATION: orientation})
    check(warpix, data, np.asarray(ImageOps.exif_transpose(image)))


@pytest.mark.parametrize("pages", [1, 3])
def test_thumbnails_are_no_pages(warpix, pages):
    stream = io.BytesIO()
    with tifffile.TiffWriter(stream) as file:
        for page in range(pages):
            file.write(noise()[::4, ::4], subfiletype=1)
            file.write(noise() + page)
    check(warpix, stream.getvalue(), noise())
    warpix.run("copy", "in.tif", "-o", "all.tif")
    assert len(tifffile.TiffFile("all.tif").pages) == pages


def small(tags, chunk=bytes(64), **options):
    return build_tiff(2, 2, [chunk], tags, **options)


def first_strip(data):
    page = tifffile.TiffFile(io.BytesIO(data)).pages.first
    return data[page.dataoffsets[0] :][: page.databytecounts[0]]


def halved(mode, compression, tags, filler=b""):
    strip = first_strip(with_pillow(mode, compression=compression))
    return build_tiff(37, 23, [strip[: len(strip) // 2] + filler], tags)


def wrong_checksum(data):
    return zlib.compress(data)[:-4] + bytes(4)


JPEG = jpeg_of(noise())
IN_JPEG = {**YCBCR, Tag.COMPRESSION: 7}
DEFLATE = {Tag.COMPRESSION: 8}
DAMAGED = "cannot decode TIFF"
REFUSED = {
    "lab": (small({Tag.SAMPLES: 3, Tag.PHOTOMETRIC: 8}), "in Lab is not supported"),
    "mosaic": (small({Tag.PHOTOMETRIC: 32803}), "mosaic"),
    "unknown colours": (small({Tag.PHOTOMETRIC: 99}), "interpretation 99"),
    "inks": (small({Tag.SAMPLES: 4, Tag.PHOTOMETRIC: 5, Tag.INK_SET: 2}), "other than CMYK"),
    "5 channels": (small({**RGB, Tag.SAMPLES: 5, Tag.EXTRA_SAMPLES: [2, 0]}), "with 5 channels"),
    "7 bands": (small({Tag.SAMPLES: 7}), "with 7 channels"),
    "two masks": (small({Tag.SAMPLES: 3, Tag.EXTRA_SAMPLES: [2, 0]}), "with 3 channels"),
    "RGB of 2": (small({**RGB, Tag.SAMPLES: 2}), "too few colour samples"),
    "complex": (small({Tag.BITS: 64, Tag.SAMPLE_FORMAT: 6}), "complex"),
    "24-bit float": (small({Tag.BITS: 24, Tag.SAMPLE_FORMAT: 3}), "24-bit floats"),
    "signed 12 bits": (small({Tag.BITS: 12, Tag.SAMPLE_FORMAT: 2}), "12-bit integers"),
    "5-6-5": (small({**RGB, Tag.BITS: [5, 6, 5]}), "different values per sample"),
    "white floats": (small({Tag.BITS: 32, Tag.SAMPLE_FORMAT: 3, Tag.PHOTOMETRIC: 0}), "unsigned"),
    "16-bit YCbCr": (small({**YCBCR, Tag.BITS: 16}), "three 8-bit samples"),
    "planar YCbCr": (build_tiff(2, 2, [bytes(4)] * 3, {**YCBCR, Tag.PLANAR: 2}), "subsampled by"),
    "volume": (small({Tag.DEPTH: 2}), "volume"),
    "old JPEG": (small({Tag.COMPRESSION: 6}), "old-style JPEG"),
    "JPEG 2000": (small({Tag.COMPRESSION: 34712}), "compression 34712"),
    "camera raw": (small({Tag.KIND: 1, Tag.SUBDIRECTORIES: 70000}), "thumbnail"),
    "no width": (small({Tag.WIDTH: 0}), DAMAGED),
    "no tile width": (small({Tag.TILE_WIDTH: 0, Tag.TILE_HEIGHT: 16}), DAMAGED),
    "loop": (small({}, next_directory=72), "loop"),
    "empty directory": (small({}, next_directory=8), "is empty"),
    "lost page": (small({}, next_directory=5000), "truncated"),
    "lost strip": (small({Tag.ROWS: 1}), "strip 1 is missing"),
    "short strip": (build_tiff(2, 2, [b"12", b"3"], {Tag.ROWS: 1}), "strip 1 is too short"),
    "short palette": (small({Tag.PHOTOMETRIC: 3, Tag.COLOUR_MAP: [1, 2, 3]}), "ColorMap"),
    "bad predictor": (small({**DEFLATE, Tag.PREDICTOR: b"2"}, zlib.compress(b"1234")), "Predictor"),
    "deflate, short": (small(DEFLATE, zlib.compress(b"123")), DAMAGED),
    "deflate, checksum": (small(DEFLATE, wrong_checksum(b"1234")), "strip 0 is damaged"),
    "deflate, long": (small(DEFLATE, wrong_checksum(b"123456")), "strip 0 is damaged"),
    "packbits, short": (halved("L", "packbits", {Tag.COMPRESSION: 32773}), DAMAGED),
    "packbits, long": (small({Tag.COMPRESSION: 32773}, b"\xf0x"), DAMAGED),
    "lzw": (halved("L", "tiff_lzw", {Tag.COMPRESSION: 5}), DAMAGED),
    "group 3": (halved("1", "group3", {Tag.BITS: 1, Tag.COMPRESSION: 3}), DAMAGED),
    "group 4": (halved("1", "group4", {Tag.BITS: 1, Tag.COMPRESSION: 4}), DAMAGED),
    "group 4, wiped": (
        halved("1", "group4", {Tag.BITS: 1, Tag.COMPRESSION: 4}, bytes(99)),
        DAMAGED,
    ),
    "group 4, too few rows": (
        build_tiff(
            37,
            24,
            [first_strip(with_pillow("1", compression="group4"))],
            {Tag.BITS: 1, Tag.COMPRESSION: 4},
        ),
        DAMAGED,
    ),
    "jpeg, cut": (build_tiff(37, 23, [JPEG[:-200]], IN_JPEG), "Premature end"),
    "jpeg, gap": (build_tiff(37, 23, [JPEG[:-200] + b"\xff\xd9"], IN_JPEG), "premature end"),
    "jpeg, too few rows": (build_tiff(37, 40, [JPEG], IN_JPEG), "Improper JPEG"),
    "jpeg, too narrow": (build_tiff(50, 23, [JPEG], IN_JPEG), "Improper JPEG"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_refused(warpix, case):
    data, words = REFUSED[case]
    assert words in refusal(warpix, data)


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.float32])
@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_others_read_what_is_written(warpix, dtype, channels):
    pixels = noise(channels, dtype, width=700, height=400)
    check(warpix, with_tifffile(pixels), pixels)
    with tifffile.TiffFile("decoded.tif") as file:
        assert not file.is_bigtiff
        assert len(file.pages.first.dataoffsets) > 1
        assert file.pages.first.extrasamples == (2,) * (1 - channels % 2)
    # OpenCV has no grey with alpha, and multiplies 8-bit colours by theirs.
    if channels % 2 or (channels == 4 and dtype != np.uint8):
        assert_same(read_with_opencv("decoded.tif"), pixels)
    if dtype == np.uint8 or channels == 1:
        with Image.open("decoded.tif") as image:
            assert_same(np.atleast_3d(image), pixels)


@pytest.mark.parametrize(
    ("channels", "tags"),
    [(2, {Tag.EXTRA_SAMPLES: 0}), (1, {42113: b"7\0"}), (1, {34737: b"UTM|\0"})],
)
def test_a_pipe_gets_tiff_for_bands_nodata_and_maps(warpix, channels, tags):
    data = build_tiff(37, 23, [noise(channels).tobytes()], {Tag.SAMPLES: channels, **tags})
    done = warpix.run("copy", "-", "-o", "-", input=data, encoding=None)
    assert not done.stderr
    assert all(tag in tifffile.TiffFile(io.BytesIO(done.stdout)).pages.first.tags for tag in tags)


def test_writing_to_a_pipe(warpix):
    write_pam("in.pam", noise())
    warpix.run("copy", "in.pam", "-o", "file.tif")
    Path("pipe.TIFF").symlink_to("/dev/stdout")
    done = warpix.run("copy", "in.pam", "-o", "pipe.TIFF", encoding=None)
    assert done.stdout == Path("file.tif").read_bytes()
