"""What a save keeps of its source's metadata, and what it refuses to lose."""

import os
import pickle
import struct
import warnings
import zlib
from pathlib import Path

import numpy as np
import pytest
import tifffile
from kinds import assert_same, noise
from PIL import Image, JpegImagePlugin
from tagged import (
    ARTIST,
    COPYRIGHT,
    DATE,
    EXIF,
    GPS,
    ORIENTATION,
    PIXELS,
    PROFILE,
    TAKEN,
    XMP,
    chunk,
    chunks_of,
    copy,
    exif_block,
    jpeg_with,
    marker,
    opened,
    page_of,
    png_with,
    raw_profile,
    readable,
    saved,
    tagged,
    tiff_of,
    xmp_of,
)

import warpix as wpx

pytestmark = pytest.mark.filterwarnings("error::warpix.FileWarning")

FORMATS = ["jpg", "png", "tif"]
between_formats = pytest.mark.parametrize(
    ("source", "target"), [(source, target) for source in FORMATS for target in FORMATS]
)


def check_upright_and_credited(data):
    image = opened(data)
    exif = image.getexif()
    assert image.size == (24, 32)
    assert exif.get(ORIENTATION, 1) == 1
    assert b"Orientation" not in data
    assert image.info["dpi"] == pytest.approx((150, 300), abs=0.02)
    assert image.info["icc_profile"] == PROFILE
    assert (exif[ARTIST], exif[COPYRIGHT], exif.get_ifd(EXIF)[TAKEN]) == ("Ada", "(c) Ada", DATE)
    assert "Ada & Bo" in xmp_of(data).itertext()
    assert b'CreateDate="2021-05-06"' in data
    assert b"By-line" in readable(data)
    assert b"THUMB" not in readable(data)


@between_formats
def test_the_default_keeps_credits_and_drops_the_rest(source, target):
    data = copy(tagged(source), target)
    check_upright_and_credited(data)
    assert b"SECRET" not in readable(data)
    assert GPS not in opened(data).getexif()


@between_formats
def test_all_drops_only_thumbnails(source, target):
    data = copy(tagged(source), target, metadata="all")
    check_upright_and_credited(data)
    for secret in ["make", "serial", "note", "datum", "latitude", "longitude", "city", "url"]:
        assert f"SECRET-{secret}".encode() in readable(data)
    exif = opened(data).getexif()
    assert exif.get_ifd(GPS)[2] == (48, 51, 29.5)
    assert exif.get_ifd(EXIF)[0xA002] == 24


@between_formats
def test_none_keeps_nothing(source, target):
    pixels, info = wpx.decode_with_info(tagged(source))
    options = {"quality": 90} if target == "jpg" else {}
    bare = wpx.encode(pixels, target, **options)
    assert wpx.encode(pixels, target, info=info, metadata="none", **options) == bare


@pytest.mark.parametrize("target", FORMATS)
def test_an_ignored_orientation_is_passed_on(target):
    pixels, info = wpx.decode_with_info(tagged("jpg"), ignore_orientation=True)
    data = wpx.encode(pixels, target, info=info)
    assert wpx.decode(data, metadata="none").shape == (32, 24, 3)
    assert opened(data).info["dpi"] == pytest.approx((300, 150), abs=0.02)


@pytest.mark.parametrize("orientation", range(1, 9))
def test_png_is_turned_as_tiff_is(orientation):
    expected = wpx.decode(tiff_of(PIXELS, (ORIENTATION, "H", [orientation])))
    block = exif_block(orientation)
    for holder in [chunk(b"eXIf", block), raw_profile(b"exif", b"Exif\0\0" + block)]:
        assert_same(wpx.decode(png_with(holder)), expected)
    assert_same(wpx.decode(png_with(holder), ignore_orientation=True), PIXELS)


def test_a_maker_note_stays_where_its_offsets_expect_it():
    source = tagged("jpg")
    data = copy(source, "jpg", metadata="all")
    places = [file.index(b"SECRET-note") - file.index(b"Exif\0\0") for file in (source, data)]
    assert places[0] == places[1]


PREVIEW = saved(noise(16, 16, 3, seed=7), "JPEG")


@pytest.mark.parametrize("target", FORMATS)
@pytest.mark.parametrize("first_byte", [b"\xff", b"\0"])
def test_all_erases_the_previews_in_a_maker_note(target, first_byte):
    exif = Image.Exif()
    exif[0x8769] = {0x927C: b"before" + first_byte + PREVIEW[1:] + b"between" + PREVIEW + b"after"}
    data = copy(saved(PIXELS, "JPEG", exif=exif), target, metadata="all")
    assert PREVIEW[-50:] not in data
    gap = b"\xff" + bytes(len(PREVIEW) - 1)
    assert b"before" + first_byte + gap[1:] + b"between" + gap + b"after" in data


def test_all_carries_no_picture_in_a_private_block():
    parts = PREVIEW[:-60], PREVIEW[-60:]
    sources = {
        "jpg": jpeg_with(
            *(marker(0xE2, b"FPXR\0" + part) for part in parts), marker(0xE7, b"KEPT")
        ),
        "png": png_with(chunk(b"prVw", PREVIEW), chunk(b"prVt", b"KEPT")),
        "tif": tiff_of(PIXELS, (65000, "B", b"KEPT" + PREVIEW)),
    }
    for image_format, source in sources.items():
        data = copy(source, image_format, metadata="all")
        assert b"KEPT" in data
        assert PREVIEW[-50:] not in data


def test_a_cut_exif_block_does_not_turn_the_picture_twice():
    cut = b"MM\0*" + struct.pack(">IHHHIHH", 8, 9, ORIENTATION, 3, 1, 6, 0) + bytes(6)
    with pytest.warns(wpx.FileWarning, match="damaged"):
        data = copy(jpeg_with(marker(0xE1, b"Exif\0\0" + cut)), "jpg", metadata="all")
    assert wpx.decode(data).shape == (32, 24, 3)


def test_xmp_that_cannot_be_read_is_not_trusted():
    source = jpeg_with(marker(0xE1, b"http://ns.adobe.com/xap/1.0/\0" + XMP[:-200]))
    assert b"SECRET" not in copy(source, "jpg")


def test_private_markers_chunks_tags_and_comments():
    sources = {
        "jpg": jpeg_with(marker(0xE7, b"SECRET-1"), marker(0xFE, b"SECRET-2")),
        "png": png_with(chunk(b"prVt", b"SECRET-1"), late=chunk(b"tEXt", b"Place\0SECRET-2")),
        "tif": tiff_of(PIXELS, (65000, "B", b"SECRET-1"), description="SECRET-2"),
        "pgm": b"P5\n# SECRET-1\n1 1 # SECRET-2\n255\n\7",
    }
    for image_format, source in sources.items():
        assert b"SECRET" not in copy(source, image_format)
        data = copy(source, image_format, metadata="all")
        assert b"SECRET-1" in data
        assert b"SECRET-2" in data
    with pytest.warns(wpx.FileWarning, match="metadata that the output has no place for"):
        assert b"SECRET-2" in copy(sources["jpg"], "tif", metadata="all")


def test_png_credits_become_tags():
    credits = [
        chunk(b"tEXt", b"Author\0Zo\xeb"),
        chunk(b"zTXt", b"Copyright\0\0" + zlib.compress(b"Ours")),
        chunk(b"tEXt", b"Creation Time\0Thu, 06 May 2021 07:08:09 +0000"),
    ]
    assert b"".join(credits) in copy(png_with(*credits), "png")
    for target in ["jpg", "tif"]:
        data = copy(png_with(*credits), target)
        exif = opened(data).getexif()
        assert "Zoë".encode() in data
        assert (exif[COPYRIGHT], exif.get_ifd(EXIF)[TAKEN]) == ("Ours", DATE)


COLOUR_CHUNKS = [
    chunk(b"gAMA", struct.pack(">I", 100000)),
    chunk(b"cHRM", struct.pack(">8I", 31270, 32900, 70800, 29200, 17000, 79700, 13100, 4600)),
    chunk(b"cICP", bytes([9, 16, 0, 1])),
    chunk(b"cLLI", bytes(range(8))),
]


@pytest.mark.parametrize("colours", COLOUR_CHUNKS)
def test_colour_chunks_are_kept_or_missed(colours):
    assert colours in copy(png_with(colours), "png")
    assert colours not in copy(png_with(colours), "png", profile=PROFILE)
    with pytest.warns(wpx.FileWarning, match="lacks the source's colour space"):
        copy(png_with(colours), "jpg")
    with pytest.warns(wpx.FileWarning, match="load_with_info"):
        wpx.decode(png_with(colours))


def test_srgb_needs_no_notice():
    source = png_with(chunk(b"sRGB", b"\0"), chunk(b"gAMA", struct.pack(">I", 45455)))
    assert chunks_of(copy(source, "png"))[1:3] == chunks_of(source)[1:3]
    assert opened(copy(source, "jpg")).getexif().get_ifd(EXIF)[0xA001] == 1


@pytest.mark.parametrize("dpi", [(72, 72), (300, 600), (96.5, 96.5), (100000, 100000)])
@pytest.mark.parametrize("target", FORMATS)
def test_resolution(dpi, target):
    source = tiff_of(PIXELS, resolution=dpi)
    back = copy(copy(source, target), "tif")
    assert opened(back).info["dpi"] == pytest.approx(dpi, abs=0.02)


def test_a_profile_is_not_left_behind_without_a_word():
    for name in ["a.png", "b.png"]:
        Path(name).write_bytes(png_with(icc_profile=PROFILE))
    with warnings.catch_warnings(record=True) as warned:
        warnings.simplefilter("default")
        for name in ["a.png", "b.png"]:
            wpx.load(name)
    assert [warning.filename for warning in warned] == [__file__]
    assert_same(wpx.load("a.png", metadata="none"), PIXELS)


def test_an_info_can_be_pickled():
    pixels, info = wpx.decode_with_info(tagged("jpg"))
    again = pickle.loads(pickle.dumps(info))
    assert wpx.encode(pixels, "jpg", info=again) == wpx.encode(pixels, "jpg", info=info)


@pytest.mark.parametrize("subsampling", [0, 1, 2])
def test_jpeg_keeps_its_tables_and_subsampling(subsampling):
    source = jpeg_with(quality=60, subsampling=subsampling)
    same, better = opened(copy(source, "jpg")), opened(copy(source, "jpg", quality=90))
    assert same.quantization == opened(source).quantization
    assert better.quantization == opened(jpeg_with(quality=90)).quantization
    assert JpegImagePlugin.get_sampling(same) == JpegImagePlugin.get_sampling(better) == subsampling


def test_jpeg_tables_turn_with_the_picture():
    source = jpeg_with(marker(0xE1, b"Exif\0\0" + exif_block()), quality=60, subsampling=1)
    turned = opened(copy(source, "jpg"))
    assert turned.layer[0][1:3] == (1, 2)
    for slot, table in opened(source).quantization.items():
        assert turned.quantization[slot] == np.reshape(table, (8, 8)).T.ravel().tolist()


def pyramid(kind, step=2):
    with tifffile.TiffWriter("made.tif") as file:
        file.write(PIXELS)
        file.write(
            PIXELS[::step, ::step, 0] > 99, subfiletype=kind, photometric=kind if kind == 4 else 1
        )
    return Path("made.tif").read_bytes()


def two_pictures(image_format):
    return saved(PIXELS, image_format, save_all=True, append_images=[Image.fromarray(~PIXELS)])


LOSSES = {
    "pyramid levels": lambda: pyramid(1),
    "mask": lambda: pyramid(4, step=1),
    "CMYK": lambda: saved(Image.fromarray(PIXELS).convert("CMYK"), "JPEG"),
    "CMYK inks": lambda: saved(Image.fromarray(PIXELS).convert("CMYK"), "TIFF"),
    "YCbCr": lambda: saved(Image.fromarray(PIXELS).convert("YCbCr"), "TIFF"),
    "premultiplied": lambda: tiff_of(noise(4, 4, 4), photometric="rgb", extrasamples=[1]),
    "layers": lambda: tiff_of(PIXELS, (37724, "B", b"layers")),
    "private tags": lambda: tiff_of(PIXELS, (33560, "I", [8])),
    "or chunks": lambda: png_with(chunk(b"prVT", b"unsafe to copy")),
    "animation frames": lambda: two_pictures("PNG"),
    "gain map": lambda: two_pictures("MPO"),
    "other pictures": lambda: jpeg_with(marker(0xE2, b"FPXR\0" + PREVIEW)),
    "pages": lambda: two_pictures("TIFF"),
    "motion photo": lambda: jpeg_with() + b"\0\0\0\x18ftypmp42",
    "trailer": lambda: png_with() + b"more",
    "after the picture": lambda: b"P5 1 1 255\n\7more",
    "colour profile": lambda: jpeg_with(icc_profile=b"not a profile"),
    "palette": lambda: saved(Image.fromarray(PIXELS).convert("P"), "PNG"),
    "precision": lambda: tiff_of(np.full((4, 4), 0.1)),
    "sample type": lambda: tiff_of(np.full((4, 4), -3, np.int16)),
}


@pytest.mark.parametrize("loss", LOSSES)
def test_in_place_names_what_would_go(loss):
    source = LOSSES[loss]()
    Path("picture").write_bytes(source)
    with warnings.catch_warnings(action="ignore"):
        pixels, info = wpx.load_with_info("picture")
    with pytest.raises(wpx.FileError, match=f"replacing it would lose its .*{loss}"):
        wpx.save(
            pixels, "picture", format=info.format, info=info, changes=["filtered"], in_place=True
        )
    assert Path("picture").read_bytes() == source
    assert not list(Path().glob(".warpix*"))


@pytest.mark.parametrize("name", ["a.jpg", "a.png"])
def test_in_place_keeps_all(name):
    source = tagged(name[2:])
    Path(name).write_bytes(source + bytes(9))
    pixels, info = wpx.load_with_info(name)
    wpx.save(pixels, name, info=info, in_place=True)
    assert Path(name).read_bytes() == copy(source, name[2:], metadata="all")


def test_a_replaced_file_keeps_its_attributes():
    wpx.save(PIXELS, "a.png")
    try:
        os.setxattr("a.png", "user.xdg.tags", b"holiday")
    except OSError:
        pytest.skip("the file system has no attributes")
    wpx.save(PIXELS, "a.png")
    assert os.getxattr("a.png", "user.xdg.tags") == b"holiday"


def test_a_gain_map_is_no_second_picture():
    xmp = marker(0xE1, b"http://ns.adobe.com/xap/1.0/\0http://ns.adobe.com/hdr-gain-map/1.0/")
    source = two_pictures("MPO")
    second = source.rindex(b"\xff\xd8\xff") + 2
    with pytest.warns(wpx.FileWarning, match="gain map"):
        _, info = wpx.decode_with_info(source[:second] + xmp + source[second:])
    assert not info.has_unread_pictures


def test_private_tags_keep_their_bytes_and_order():
    tags = [(65000, "B", b"\1\2\3\4\5"), (65001, "d", [0.1, 0.2]), (65002, "h", [-2])]
    page = page_of(copy(tiff_of(PIXELS, *tags, byteorder=">"), "tif", metadata="all"))
    assert page.parent.byteorder == ">"
    assert [page.tags[tag[0]].value for tag in tags] == [b"\1\2\3\4\5", (0.1, 0.2), -2]
    assert_same(page.asarray(), PIXELS)


def jpeg_saying(space, name):
    rdf = "http://www.w3.org/1999/02/22-rdf-syntax-ns#"
    xmp = f'<RDF xmlns="{rdf}"><Description xmlns:a="{space}" a:{name}="VALUE"/></RDF>'
    return jpeg_with(marker(0xE1, b"http://ns.adobe.com/xap/1.0/\0" + xmp.encode()))


def test_a_panorama_keeps_its_projection_unless_it_moved():
    source = jpeg_saying("http://ns.google.com/photos/1.0/panorama/", "ProjectionType")
    assert b'ProjectionType="VALUE"' in copy(source, "jpg")
    with pytest.warns(wpx.FileWarning, match="panorama projection"):
        assert b"VALUE" not in copy(source, "jpg", changes=["warped"])


def test_regions_do_not_outlive_their_places():
    source = jpeg_saying("http://www.metadataworkinggroup.com/schemas/regions/", "Regions")
    assert b"VALUE" in copy(source, "jpg", metadata="all", changes=["filtered"])
    pixels, info = wpx.decode_with_info(source)
    with pytest.warns(wpx.FileWarning, match="regions"):
        assert b"VALUE" not in wpx.encode(pixels[1:], "jpg", info=info, crop=(0, 1), metadata="all")
    with pytest.raises(wpx.FileError, match="would lose its regions"):
        wpx.save(pixels[1:], "a.jpg", info=info, crop=(0, 1), in_place=True)
