"""Makes files with metadata in every place where it hides, and reads it back without warpix."""

import io
import struct
import zlib
from xml.etree import ElementTree

import numpy as np
import tifffile
from kinds import noise
from PIL import Image, ImageCms

import warpix as wpx

EXIF, GPS = 0x8769, 0x8825
ORIENTATION, ARTIST, COPYRIGHT, TAKEN = 274, 315, 33432, 0x9003
DATE = "2021:05:06 07:08:09"
PIXELS = noise(24, 32, 3)
PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()

# What must go by default says SECRET, and what must always go says THUMB.
THUMBNAIL = b"\xff\xd8THUMB\xff\xd9"
XMP = b"""<?xpacket begin="" id="W5M0MpCehiHzreSzNTczkc9d"?>
<x:xmpmeta xmlns:x="adobe:ns:meta/"><r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#">
<r:Description r:about="SECRET-id" xmlns:d="http://purl.org/dc/elements/1.1/"
  xmlns:e="http://ns.adobe.com/exif/1.0/" xmlns:t="http://ns.adobe.com/tiff/1.0/"
  xmlns:a="http://ns.adobe.com/xap/1.0/" xmlns:g="http://ns.adobe.com/xap/1.0/g/img/"
  e:GPSLatitude="SECRET-latitude" t:Orientation="6" a:CreateDate="2021-05-06">
<!-- SECRET-remark -->
<d:creator><r:Seq><r:li e:Note="SECRET-nested">Ada &amp; Bo</r:li></r:Seq></d:creator>
<e:GPSLongitude>SECRET-longitude</e:GPSLongitude>
<a:Thumbnails><r:Alt><r:li><g:image>THUMB</g:image></r:li></r:Alt></a:Thumbnails>
</r:Description></r:RDF></x:xmpmeta><?xpacket end="w"?>"""


def dataset(number, value):
    return struct.pack(">BBBH", 0x1C, 2, number, len(value)) + value


def resource(number, value):
    return b"8BIM" + struct.pack(">HHI", number, 0, len(value)) + value + bytes(len(value) % 2)


IPTC = dataset(80, b"By-line") + dataset(90, b"SECRET-city") + dataset(202, b"THUMB")
PHOTOSHOP = resource(0x404, IPTC) + resource(0x40C, THUMBNAIL) + resource(0x40B, b"SECRET-url")


def exif_block(orientation=6, order="<"):
    """From the TIFF header on, with a thumbnail's directory, which Pillow does not write."""
    exif = Image.Exif()
    exif.endian = order
    exif.update({ORIENTATION: orientation, ARTIST: "Ada", COPYRIGHT: "(c) Ada", 271: "SECRET-make"})
    exif.update({282: 300.0, 283: 150.0, 296: 2})
    exif[EXIF] = {TAKEN: DATE, 0xA431: "SECRET-serial", 0x927C: b"SECRET-note", 0xA002: 32}
    exif[GPS] = {1: "N", 2: (48.0, 51.0, 29.5), 18: "SECRET-datum"}
    block = bytearray(exif.tobytes()[6:])
    block += bytes(len(block) % 2)
    (count,) = struct.unpack_from(order + "H", block, 8)
    struct.pack_into(order + "I", block, 10 + 12 * count, len(block))
    entries = (2, 513, 4, 1, len(block) + 30, 514, 4, 1, len(THUMBNAIL), 0)
    return bytes(block) + struct.pack(order + "H" + "HHII" * 2 + "I", *entries) + THUMBNAIL


def saved(image, image_format, **options):
    stream = io.BytesIO()
    image = Image.fromarray(image) if isinstance(image, np.ndarray) else image
    image.save(stream, image_format, **options)
    return stream.getvalue()


def marker(code, data):
    return struct.pack(">BBH", 0xFF, code, len(data) + 2) + data


def jpeg_with(*markers, **options):
    data = saved(PIXELS, "JPEG", **options)
    return data[:20] + b"".join(markers) + data[20:]


def chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png_with(*chunks, late=b"", pixels=PIXELS, **options):
    data = saved(pixels, "PNG", **options)
    return data[:33] + b"".join(chunks) + data[33:-12] + late + data[-12:]


def chunks_of(data):
    found, at = [], 8
    while at < len(data):
        size, kind = struct.unpack_from(">I4s", data, at)
        found.append((kind, data[at + 8 : at + 8 + size]))
        at += size + 12
    return found


def raw_profile(name, block):
    text = b"\n%s\n%8d\n%s\n" % (name, len(block), block.hex("\n", -36).encode())
    return chunk(b"zTXt", b"Raw profile type " + name + b"\0\0" + zlib.compress(text))


def tiff_of(pixels, *tags, **options):
    """Each tag is its number, a type as tifffile names it, and its values."""
    stream = io.BytesIO()
    extra = [(number, kind, len(values), values, False) for number, kind, values in tags]
    tifffile.imwrite(stream, pixels, extratags=extra, **{"metadata": None, **options})
    return stream.getvalue()


def page_of(data):
    return tifffile.TiffFile(io.BytesIO(data)).pages.first


def tagged(image_format):
    """PIXELS, on their side, with every kind of metadata that the format holds."""
    if image_format == "jpg":
        return jpeg_with(
            marker(0xE1, b"Exif\0\0" + exif_block()),
            marker(0xE1, b"http://ns.adobe.com/xap/1.0/\0" + XMP),
            marker(0xED, b"Photoshop 3.0\0" + PHOTOSHOP),
            marker(0xE0, b"JFXX\0\x10" + THUMBNAIL),
            icc_profile=PROFILE,
        )
    if image_format == "png":
        xmp = chunk(b"iTXt", b"XML:com.adobe.xmp\0\1\0\0\0" + zlib.compress(XMP))
        late = chunk(b"eXIf", exif_block(order=">"))
        return png_with(xmp, raw_profile(b"8bim", PHOTOSHOP), late=late, icc_profile=PROFILE)
    exif = Image.Exif()
    exif.load(exif_block())
    tags = {**exif, EXIF: exif.get_ifd(EXIF), GPS: exif.get_ifd(GPS), 700: XMP, 34377: PHOTOSHOP}
    return saved(PIXELS, "TIFF", tiffinfo=tags, icc_profile=PROFILE)


def copy(data, image_format, raw_numbers=False, **options):
    pixels, info = wpx.decode_with_info(data, raw_numbers=raw_numbers)
    return wpx.encode(pixels, image_format, info=info, **options)


def opened(data):
    return Image.open(io.BytesIO(data))


def readable(data):
    """The file's bytes, followed by those that a PNG spells in hexadecimal."""
    texts = opened(data).info.items()
    spelled = [text.split("\n", 3)[3] for key, text in texts if key.startswith("Raw profile")]
    return data + b"".join(map(bytes.fromhex, spelled))


def xmp_of(data):
    start, end = data.index(b"<x:xmpmeta"), data.index(b"</x:xmpmeta>")
    return ElementTree.fromstring(data[start:end] + b"</x:xmpmeta>")
