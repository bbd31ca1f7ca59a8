"""Makes and reads pictures without warpix. Arrays are height x width x channels, in RGB order."""

import re
from pathlib import Path

import cv2
import numpy as np


def noise(channels=3, dtype=np.uint8, width=37, height=23):
    generator = np.random.default_rng(channels)
    shape = (height, width, channels)
    if dtype == np.float32:
        return generator.random(shape, dtype)
    return generator.integers(0, np.iinfo(dtype).max, shape, dtype, endpoint=True)


def assert_same(got, expected):
    np.testing.assert_array_equal(got, np.atleast_3d(expected), strict=True)


def swap_red_and_blue(pixels):
    pixels = np.atleast_3d(pixels)
    channels = pixels.shape[2]
    return pixels[..., [2, 1, 0, 3][:channels]] if channels >= 3 else pixels


def read_with_opencv(path, flags=cv2.IMREAD_UNCHANGED):
    pixels = cv2.imread(str(path), flags)
    assert pixels is not None, f"OpenCV cannot read {path}"
    return swap_red_and_blue(pixels)


def write_with_opencv(path, pixels, *parameters):
    assert cv2.imwrite(str(path), swap_red_and_blue(pixels), parameters)


def write_pam(path, pixels):
    height, width, channels = pixels.shape
    maxval = np.iinfo(pixels.dtype).max
    header = f"P7\nWIDTH {width}\nHEIGHT {height}\nDEPTH {channels}\nMAXVAL {maxval}\nENDHDR\n"
    Path(path).write_bytes(header.encode() + pixels.astype(f">u{pixels.itemsize}").tobytes())


def read_pam(path):
    header, raster = Path(path).read_bytes().split(b"ENDHDR\n", 1)
    fields = {key.decode(): int(value) for key, value in re.findall(rb"(\w+) (\d+)\n", header)}
    dtype = np.dtype({255: np.uint8, 65535: np.uint16}[fields["MAXVAL"]])
    samples = np.frombuffer(raster, dtype.newbyteorder(">")).astype(dtype)
    return samples.reshape(fields["HEIGHT"], fields["WIDTH"], fields["DEPTH"])


def read_with_warpix(warpix, path):
    """The pixels as warpix decodes them, passed on through a format that holds them unchanged."""
    is_float = str(path).endswith(".pfm")
    output = "decoded.pfm" if is_float else "decoded.pam"
    assert warpix.run("copy", path, "-o", output).stderr == ""
    return read_with_opencv(output) if is_float else read_pam(output)
