"""Makes TIFF files that no library writes, and says what any TIFF should decode to."""

import re
import struct
from enum import IntEnum

import numpy as np
import tifffile
from pictures import read_with_opencv
from PIL import Image


class Tag(IntEnum):
    KIND = 254
    WIDTH = 256
    HEIGHT = 257
    BITS = 258
    COMPRESSION = 259
    PHOTOMETRIC = 262
    FILL_ORDER = 266
    STRIP_OFFSETS = 273
    ORIENTATION = 274
    SAMPLES = 277
    ROWS = 278
    STRIP_BYTES = 279
    PLANAR = 284
    PREDICTOR = 317
    COLOUR_MAP = 320
    TILE_WIDTH = 322
    TILE_HEIGHT = 323
    TILE_OFFSETS = 324
    TILE_BYTES = 325
    SUBDIRECTORIES = 330
    INK_SET = 332
    EXTRA_SAMPLES = 338
    SAMPLE_FORMAT = 339
    SUBSAMPLING = 530
    DEPTH = 32997


def build_tiff(width, height, chunks, tags=None, order="<", next_directory=0):
    """8-bit grey, unless `tags` say otherwise: each is whole numbers, text, or None for absent.

    The chunks come first, from byte 8, and then the directory."""
    tags = tags or {}
    tiled = Tag.TILE_WIDTH in tags
    sizes = [len(chunk) for chunk in chunks]
    tags = {
        Tag.WIDTH: width,
        Tag.HEIGHT: height,
        Tag.BITS: 8,
        Tag.PHOTOMETRIC: 1,
        Tag.TILE_OFFSETS if tiled else Tag.STRIP_OFFSETS: np.cumsum([8, *sizes[:-1]]),
        Tag.TILE_BYTES if tiled else Tag.STRIP_BYTES: sizes,
        **tags,
    }
    tags = {tag: value for tag, value in sorted(tags.items()) if value is not None}
    start = 8 + sum(sizes)
    directory = struct.pack(f"{order}H", len(tags))
    values = b""
    for tag, value in tags.items():
        if isinstance(value, bytes):
            kind, count, data = 2, len(value), value
        else:
            numbers = np.ravel(value)
            kind, dtype = (3, "u2") if numbers.max() < 65536 else (4, "u4")
            count, data = numbers.size, numbers.astype(order + dtype).tobytes()
        if len(data) > 4:
            offset = start + 6 + 12 * len(tags) + len(values)
            values += data
            data = struct.pack(f"{order}I", offset)
        directory += struct.pack(f"{order}HHI4s", tag, kind, count, data)
    header = (b"II" if order == "<" else b"MM") + struct.pack(f"{order}HI", 42, start)
    return header + b"".join(chunks) + directory + struct.pack(f"{order}I", next_directory) + values


def decode(warpix, path):
    """The first page as warpix decodes it, and its notice.

    A copy would store the samples as their source did, and a conversion to their own type does not.
    """
    sample_type = re.search(r"\b(u8|u16|f32)x\d", warpix.run("info", path).stdout)[1]
    options = ["--type", sample_type, "--page", 0, "--full-range"]
    notice = warpix.run("convert", *options, path, "-o", "decoded.tif").stderr
    with tifffile.TiffFile("decoded.tif") as file:
        page = file.pages.first
        pixels = np.moveaxis(page.asarray(), 0, -1) if page.axes == "SYX" else page.asarray()
    return np.atleast_3d(pixels), notice


def straightened(pixels):
    white = np.iinfo(pixels.dtype).max
    alpha = pixels[..., -1:].astype(float)
    colours = np.floor(pixels[..., :-1] * float(white) / np.maximum(alpha, 1) + 0.5) * (alpha > 0)
    return np.dstack([colours.clip(0, white), alpha]).astype(pixels.dtype)


def inks_to_rgb(inks):
    white = np.iinfo(inks.dtype).max
    light = 1 - inks / white
    rgb = np.rint(light[..., :3] * light[..., 3:4] * white).astype(inks.dtype)
    return np.dstack([rgb, inks[..., 4:]])


def expected_tiff(path):
    """From the samples that tifffile gives, or OpenCV where tifffile lacks the codec."""
    with tifffile.TiffFile(path) as file:
        page = file.pages.first
        colour_map = page.colormap
        if 32996 in page.tags:  # the obsolete DataType, which OpenCV refuses
            with Image.open(path) as image:
                pixels = np.asarray(image)
        elif page.compression not in (1, 8, 32773):
            pixels = read_with_opencv(path)
        elif page.bitspersample == 4:
            file.filehandle.seek(page.dataoffsets[0])
            data = np.frombuffer(file.filehandle.read(sum(page.databytecounts)), np.uint8)
            nibbles = np.stack([data >> 4, data & 15], -1).reshape(page.imagelength, -1)
            pixels = nibbles[:, : page.imagewidth, None]
        else:
            pixels = page.asarray()
            is_planar = page.axes == "SYX"
            pixels = np.atleast_3d(np.moveaxis(pixels, 0, -1) if is_planar else pixels)
            pixels = ~pixels if page.photometric == 0 else pixels
    if page.photometric == 3:
        is_8_bit = ((colour_map % 257 == 0) | np.isin(colour_map % 256, [0, 255])).all()
        colours = (colour_map >> 8).astype(np.uint8) if is_8_bit else colour_map
        return colours.T[pixels[..., 0].astype(int)]
    if pixels.dtype == bool:
        return pixels * np.uint8(255)
    if page.photometric == 5:
        return inks_to_rgb(pixels)
    if page.extrasamples == (1,):
        return straightened(pixels)
    return pixels if pixels.dtype in (np.uint8, np.uint16) else pixels.astype(np.float32)
