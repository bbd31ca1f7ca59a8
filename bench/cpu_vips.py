"""libvips' best call for a job: its integer, vectorised path, into memory that exists already."""

import importlib
import math
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from timing import Array

pyvips: Any = None
with suppress(ImportError, OSError):
    pyvips = importlib.import_module("pyvips")
    pyvips.cache_set_max(0)

FORMATS = {"uint8": "uchar", "uint16": "ushort", "float32": "float"}
Peer = Callable[[Array, Array], object]


def version() -> str:
    return ".".join(str(pyvips.version(part)) for part in range(3)) if pyvips else "not found"


def applying(operation: Callable[..., Any]) -> Peer:
    """`operation` takes an image, and the precision that suits it."""

    def apply(src: Array, dst: Array) -> None:
        height, width, bands = src.shape
        name = FORMATS[src.dtype.name]
        source, target = (
            pyvips.Image.new_from_memory(array.data, width, height, bands, name)
            for array in (src, dst)
        )
        operation(source, "float" if name == "float" else "integer").write(target)

    return apply


def blur(taps: int, sigma: float) -> Peer:
    # It ends the kernel where the weights fall below this.
    least = math.exp(-0.5 * ((taps // 2 + 0.5) / sigma) ** 2)
    return applying(lambda image, how: image.gaussblur(sigma, min_ampl=least, precision=how))


def convolve(kernel: Array) -> Peer:
    def operation(image: object, how: str) -> object:
        scale = 4096
        mask = pyvips.Image.new_from_list(np.rint(kernel * scale).tolist(), scale=scale)
        return pyvips.Operation.call("conv", image, mask, precision=how)

    return applying(operation)
