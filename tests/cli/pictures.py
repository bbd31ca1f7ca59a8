"""Makes and reads pictures without warpix. Arrays are height x width x channels, in RGB order."""

import re
from pathlib import Path

import cv2
import numpy as np

# SciPy's name for each border.
BORDERS = {
    "constant": "grid-constant",
    "replicate": "nearest",
    "reflect": "reflect",
    "reflect101": "mirror",
    "wrap": "grid-wrap",
}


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


def write_pam(path, pixels, tuple_type=None):
    """The last of 2 or 4 channels is alpha, unless a `tuple_type` without ALPHA is given."""
    height, width, channels = pixels.shape
    maxval = np.iinfo(pixels.dtype).max
    header = f"P7\nWIDTH {width}\nHEIGHT {height}\nDEPTH {channels}\nMAXVAL {maxval}\n"
    header += f"TUPLTYPE {tuple_type}\nENDHDR\n" if tuple_type else "ENDHDR\n"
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
    notice = warpix.run("copy", path, "-o", output).stderr
    assert notice == "" or "indices became colours" in notice
    return read_with_opencv(output) if is_float else read_pam(output)


def write_exactly(stem, pixels, alpha=False):
    """Writes a file that holds the pixels unchanged, and returns its name."""
    if pixels.dtype == np.float32:
        write_with_opencv(f"{stem}.pfm", pixels)
        return f"{stem}.pfm"
    write_pam(f"{stem}.pam", pixels, None if alpha else "BANDS")
    return f"{stem}.pam"


def result_of(warpix, command, pixels, *options, dtype=None, alpha=False):
    """Runs a command on the pixels, and returns its result, whose type is `dtype` or theirs."""
    is_float = (dtype or pixels.dtype) == np.float32
    output = "out.pfm" if is_float else "out.pam"
    source = write_exactly("in", pixels, alpha)
    assert warpix.run(command, *options, source, "-o", output).stderr == ""
    return read_with_opencv(output) if is_float else read_pam(output)


def saturate(exact, dtype=np.uint8):
    return np.rint(exact).clip(0, np.iinfo(dtype).max).astype(dtype)


def assert_near(got, exact):
    """Integers within 1 of the float64 result, and floats within 1e-5 of its largest magnitude."""
    exact = np.atleast_3d(exact)
    assert got.shape == exact.shape
    if got.dtype == np.float32:
        assert np.abs(got - exact).max() <= 1e-5 * np.abs(exact).max()
    else:
        assert np.abs(got - exact.clip(0, np.iinfo(got.dtype).max)).max() <= 1
