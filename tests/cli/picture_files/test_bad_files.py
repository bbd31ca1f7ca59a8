"""Truncated, corrupt and oversized files are refused with a message."""

import io
import re
import resource
import struct
import zlib
from pathlib import Path

import pytest
from pictures import assert_same, noise, read_with_opencv, read_with_warpix
from PIL import Image
from tiffs import Tag, build_tiff


def encode(image_format, mode="RGB", **options):
    stream = io.BytesIO()
    Image.fromarray(noise()).convert(mode).save(stream, image_format, **options)
    return stream.getvalue()


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def grey_png(width, height, *compressed_parts):
    header = chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0))
    pixels = b"".join(chunk(b"IDAT", part) for part in compressed_parts)
    return b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND", b"")


def jpeg_claiming(width, height):
    data = encode("JPEG")
    at = data.index(b"\xff\xc0") + 5
    return data[:at] + struct.pack(">HH", height, width) + data[at + 4 :]


def flip_byte(data, at):
    changed = bytearray(data)
    changed[at] ^= 0xFF
    return bytes(changed)


def refusal(warpix, data, **options):
    Path("bad").write_bytes(data)
    message = warpix.refuse("copy", "bad", "-o", "out.png", **options)
    assert message.startswith("warpix: bad: ")
    return message


SOUND = {
    "png": encode("PNG"),
    "jpeg": encode("JPEG"),
    "progressive": encode("JPEG", progressive=True),
    "tiff": encode("TIFF"),
    "tiff, directory last": encode("TIFF", compression="tiff_lzw"),
    "tiff, palette last": encode("TIFF", "P", compression="packbits"),
    "tiff, tables last": encode("TIFF", compression="jpeg"),
    "pbm": encode("PPM", "1"),
    "ppm": encode("PPM"),
    "pfm": encode("PPM", "F"),
    "pam": b"P7\nWIDTH 8\nHEIGHT 8\nDEPTH 2\nMAXVAL 65535\nENDHDR\n" + bytes(256),
    "plain pbm": b"P1\n8 8\n" + b" 1" * 64,
    "plain pgm": b"P2\n8 8\n255\n" + b"   7" * 64,
}


@pytest.mark.parametrize("kind", SOUND)
def test_truncated(warpix, kind):
    data = SOUND[kind]
    Path("whole").write_bytes(data)
    warpix.run("info", "whole")
    end = len(data.removesuffix(b"\xff\xd9"))  # a JPEG is whole without its end marker
    for length in [4, 9, 30, end // 2, end - 2, end - 1]:
        assert "truncated" in refusal(warpix, data[:length])


ONE_PIXEL = zlib.compress(b"\0\0")
PAM = b"P7\nWIDTH 1\nHEIGHT 1\nMAXVAL 255\n"

REFUSED = {
    "empty": (b"", "empty"),
    "text": (b"hello, world", "not PNG, JPEG, TIFF, Netpbm or PFM"),
    "png pixels": (flip_byte(SOUND["png"], 500), "cannot decode PNG"),
    "png crc": (flip_byte(SOUND["png"], -13), "CRC"),
    "png adler": (grey_png(1, 1, ONE_PIXEL[:-4], b"\0\0\0\0"), "incorrect data check"),
    "png short": (grey_png(1, 2, ONE_PIXEL), "Not enough image data"),
    "png adler, spare": (grey_png(1, 1, ONE_PIXEL[:-4] + bytes(20)), "incorrect data check"),
    "png short, spare": (grey_png(1, 2, ONE_PIXEL + bytes(16)), "cannot decode PNG"),
    "png huge": (grey_png(32769, 32768, ONE_PIXEL), "32769x32768 pixels, and the limit"),
    "png hollow": (grey_png(30000, 30000, ONE_PIXEL), "cannot hold 30000x30000"),
    "jpeg gap": (SOUND["jpeg"][:-200] + b"\xff\xd9", "premature end"),
    "jpeg wiped": (SOUND["jpeg"][:-200] + bytes(4000) + b"\xff\xd9", "extraneous bytes"),
    "jpeg left over": (jpeg_claiming(37, 8), "extraneous bytes"),
    "jpeg padded, no end": (SOUND["jpeg"][:-2] + bytes(16), "truncated"),
    "jpeg short": (jpeg_claiming(37, 500), "premature end"),
    "jpeg huge": (jpeg_claiming(60000, 60000), "60000x60000 pixels, and the limit"),
    "pgm huge": (b"P5 4294967295 4294967295 255\n", "limit"),
    "pgm overflow": (b"P5 18446744073709551617 1 255\n\0", "the width is '1844"),
    "ppm hollow": (b"P6 30000 30000 65535\n\0", "need 5400000000 bytes"),
    "plain hollow": (b"P3 30000 30000 255\n0", "need 5399999999 bytes"),
    "zero width": (b"P5 0 1 255\n", "0x1"),
    "negative": (b"P5 1 -1 255\n\0", "the height is '-1'"),
    "maxval 0": (b"P5 1 1 0\n\0", "maxval is 0"),
    "maxval large": (b"P5 1 1 65536\n\0\0", "maxval is 65536"),
    "above maxval": (b"P5 1 1 9\n\x0a", "10, above the maxval 9"),
    "binary sample": (b"P2 1 1 9\n\x1b\xff", "a sample is '??'"),
    "bit": (b"P1 1 1\n2", "not 0 or 1"),
    "scale 0": (b"Pf 1 1 0.0\n\0\0\0\0", "the scale is '0.0'"),
    "scale word": (b"Pf 1 1 1x\n\0\0\0\0", "the scale is '1x'"),
    "pam depth": (PAM + b"DEPTH 5\nENDHDR\n\0\0\0\0\0", "depth is 5"),
    "pam key": (PAM + b"DEEP 1\nENDHDR\n\0", "'DEEP'"),
    "pam cmyk": (PAM + b"DEPTH 4\nTUPLTYPE CMYK\nENDHDR\n\0\0\0\0", "CMYK is not supported"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_refused(warpix, case):
    data, words = REFUSED[case]
    assert words in refusal(warpix, data)


def vast_tiff(chunks, tags=None):
    """Within the default limit, and 5.4 GB."""
    return build_tiff(
        30000, 30000, chunks, {Tag.BITS: 16, Tag.SAMPLES: 3, Tag.PHOTOMETRIC: 2, **(tags or {})}
    )


ROW = bytes(30000 * 6)
VAST = {
    "png": REFUSED["png hollow"],
    "jpeg": REFUSED["jpeg huge"],
    "ppm": REFUSED["ppm hollow"],
    "tiff over the limit": (build_tiff(40000, 40000, [b"\0"]), "40000x40000 pixels, and the limit"),
    "tiff": (vast_tiff([ROW]), "truncated"),
    "tiff, one row for all": (
        vast_tiff(
            [ROW],
            {Tag.ROWS: 1, Tag.STRIP_OFFSETS: [8] * 30000, Tag.STRIP_BYTES: [len(ROW)] * 30000},
        ),
        "truncated",
    ),
    "tiff, lzw": (vast_tiff([ROW], {Tag.COMPRESSION: 5}), "too short for its pixels"),
    "tiff, deflate": (vast_tiff([ROW], {Tag.COMPRESSION: 8}), "too short for its pixels"),
    "tiff, packbits": (vast_tiff([ROW], {Tag.COMPRESSION: 32773}), "too short for its pixels"),
    "tiff tile": (
        build_tiff(
            8, 8, [ROW], {Tag.COMPRESSION: 7, Tag.TILE_WIDTH: 1 << 16, Tag.TILE_HEIGHT: 1 << 16}
        ),
        "tiles of 65536x65536 to a picture of 8x8",
    ),
    "tiff that may be sound": (
        vast_tiff([zlib.compress(ROW, 9)] * 30000, {Tag.COMPRESSION: 8, Tag.ROWS: 1}),
        "memory for 30000x30000 u16x3",
    ),
}


@pytest.mark.parametrize("case", VAST)
def test_vast_picture_in_2_gb(warpix, case):
    if b"__asan_init" in warpix.binary.read_bytes():
        pytest.skip("AddressSanitizer needs terabytes of address space")

    def cap():
        resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))

    data, words = VAST[case]
    assert words in refusal(warpix, data, preexec_fn=cap)


@pytest.mark.parametrize("kind", ["jpeg", "progressive"])
@pytest.mark.parametrize("zeros", [1, 16, 5000])
def test_zeros_before_a_jpegs_end_are_no_damage(warpix, kind, zeros):
    Path("clean.jpg").write_bytes(SOUND[kind])
    Path("padded.jpg").write_bytes(SOUND[kind][:-2] + bytes(zeros) + b"\xff\xd9")
    assert_same(read_with_warpix(warpix, "padded.jpg"), read_with_opencv("clean.jpg"))


RESTARTS = {
    "baseline": encode("JPEG", restart_marker_blocks=1),
    "progressive": encode("JPEG", restart_marker_blocks=2, progressive=True),
}
RESTART = rb"(?=\xff[\xd0-\xd7])"


@pytest.mark.parametrize("kind", RESTARTS)
@pytest.mark.parametrize("zeros", [1, 3, 7, 9, 500])
def test_zeros_before_a_jpegs_restarts_are_no_damage(warpix, kind, zeros):
    Path("clean.jpg").write_bytes(RESTARTS[kind])
    padded, count = re.subn(RESTART, bytes(zeros), RESTARTS[kind])
    assert count > 1
    Path("padded.jpg").write_bytes(padded)
    assert_same(read_with_warpix(warpix, "padded.jpg"), read_with_opencv("clean.jpg"))


def test_damage_before_a_restart_is_no_padding(warpix):
    data = RESTARTS["baseline"]
    at = data.index(b"\xff\xd1")
    assert "extraneous" in refusal(warpix, data[:at] + b"other bytes" * 2 + data[at:])
    assert "extraneous" in refusal(warpix, data[: at - 60] + bytes(900) + data[at:])


@pytest.mark.parametrize("kind", ["jpeg", "progressive"])
@pytest.mark.parametrize("cut", [1, 2])
def test_a_whole_jpeg_needs_no_end_marker(warpix, kind, cut):
    data = SOUND[kind]
    Path("clean.jpg").write_bytes(data)
    Path("open.jpg").write_bytes(data[:-cut])
    assert_same(read_with_warpix(warpix, "open.jpg"), read_with_opencv("clean.jpg"))


def test_a_jpeg_that_ends_between_scans_or_restarts_is_truncated(warpix):
    for data, marker in [(SOUND["progressive"], b"\xff\xc4"), (RESTARTS["baseline"], b"\xff\xd4")]:
        assert "truncated" in refusal(warpix, data[: data.rindex(marker)])


@pytest.mark.parametrize("spare", [b"\0", b"spare" * 4000], ids=["one", "many"])
@pytest.mark.parametrize("in_own_chunk", [False, True])
def test_bytes_after_a_pngs_pixels_are_no_damage(warpix, spare, in_own_chunk):
    pixels = noise(1)
    stream = zlib.compress(b"".join(b"\0" + row.tobytes() for row in pixels))
    parts = [stream, spare] if in_own_chunk else [stream + spare]
    Path("spare.png").write_bytes(grey_png(37, 23, *parts))
    assert_same(read_with_warpix(warpix, "spare.png"), pixels)
