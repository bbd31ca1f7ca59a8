"""TIFF files that say what their samples mean. Arrays are height x width x channels."""

import shlex
from dataclasses import dataclass

import numpy as np
import tifffile

NODATA_TAG = 42113


def write_bands(path, pixels, *, alpha=False, nodata=None, tags=()):
    channels = pixels.shape[2]
    marks = [] if nodata is None else [(NODATA_TAG, "s", 0, str(nodata), True)]
    tifffile.imwrite(
        path,
        pixels[..., 0] if channels == 1 else pixels,
        photometric="rgb" if channels >= 3 else "minisblack",
        planarconfig="contig" if channels > 1 else None,
        extrasamples=[2 if alpha else 0] * (1 - channels % 2),
        extratags=[*marks, *tags],
        metadata=None,
    )


@dataclass
class Bands:
    pixels: np.ndarray
    alpha: bool
    nodata: float | None


def read_bands(path):
    with tifffile.TiffFile(path) as file:
        page = file.pages.first
        mark = page.tags.valueof(NODATA_TAG)
        nodata = None if mark is None else float(mark)
        return Bands(np.atleast_3d(page.asarray()), page.extrasamples == (2,), nodata)


def run_on_bands(warpix, arguments, pixels, device="cpu", **meaning):
    """Returns the result, once a GPU has given the very file that the CPU gives."""
    write_bands("in.tif", pixels, **meaning)
    files = set()
    for each in {"cpu", device}:
        warpix.run(*shlex.split(arguments), "in.tif", "-o", "out.tif", "--device", each)
        with open("out.tif", "rb") as file:
            files.add(file.read())
    assert len(files) == 1
    return read_bands("out.tif")


def write_shifting_maps(dx, dy, width=37, height=23):
    """Writes x.tif and y.tif, and returns their positions."""
    y, x = np.mgrid[:height, :width].astype(np.float32)
    tifffile.imwrite("x.tif", x + dx)
    tifffile.imwrite("y.tif", y + dy)
    return x + dx, y + dy


REMAP = "remap --map-x x.tif --map-y y.tif"
