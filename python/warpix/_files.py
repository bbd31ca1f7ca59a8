"""Picture files: PNG, JPEG, TIFF, Netpbm and PFM."""

import importlib
import os
import warnings
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from warpix._arrays import check_image, packed
from warpix._errors import ArgumentError, ArrayTypeError, FileError, FileWarning, MissingFileError
from warpix._kinds import NUMPY, to_numpy

Path = str | os.PathLike[str]
Order = Literal["rgb", "bgr"]


@dataclass(frozen=True)
class FileInfo:
    """What a file holds besides its pixels. `profile` is its ICC profile, for save."""

    format: str
    page_count: int
    profile: bytes | None
    has_unread_pictures: bool


def _codecs() -> Any:
    try:
        return importlib.import_module("warpix._codecs")
    except ImportError as error:
        raise FileError(f"picture files need libpng, libjpeg and libtiff: {error}") from None


def _encode_path(path: Path) -> bytes:
    if not isinstance(path, str | os.PathLike):
        raise ArrayTypeError(
            f"the path is a {type(path).__name__}: write save(array, path) or load(path), "
            "and use decode for a file's bytes"
        )
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise ArgumentError(f"the path {path!r} holds a NUL character")
    return encoded


def _warn(path: Path | None, notice: str) -> None:
    if notice:
        message = notice if path is None else f"{os.fspath(path)}: {notice}"
        warnings.warn(message, FileWarning, stacklevel=4)


def _load(
    path: Path | None, data: Any, page: int | None, max_pixels: int, *flags: bool
) -> tuple[np.ndarray, FileInfo]:
    source = data if path is None else _encode_path(path)
    try:
        loaded = _codecs().load(source, path is not None, page or 0, int(max_pixels), *flags)
    except FileError as error:
        if path is not None and source != b"-" and not os.path.exists(path):
            raise MissingFileError(str(error)) from None
        raise
    pixels, dtype, shape, facts, notice = loaded
    info = FileInfo(facts[0], facts[1], facts[2], bool(facts[3]))
    _warn(path, notice)
    if page is None and info.page_count > 1:
        _warn(path, f"only page 0 of {info.page_count} was read: choose another with page=")
    return np.frombuffer(pixels, dtype).reshape(shape if shape[2] > 1 else shape[:2]), info


def load(
    path: Path,
    *,
    page: int | None = None,
    max_pixels: int = 0,
    raw_numbers: bool = False,
    ignore_orientation: bool = False,
) -> np.ndarray:
    """Reads a file, known by its content, as H x W or as H x W x C in RGB order.

    `page` counts from 0. A header that promises over `max_pixels` (0: 2**30) is refused.
    `raw_numbers` keeps a depth map's numbers, which are otherwise scaled to the dtype's range.
    Whatever is left out gives a FileWarning.
    """
    return _load(path, None, page, max_pixels, raw_numbers, ignore_orientation)[0]


def load_with_info(
    path: Path,
    *,
    page: int | None = None,
    max_pixels: int = 0,
    raw_numbers: bool = False,
    ignore_orientation: bool = False,
) -> tuple[np.ndarray, FileInfo]:
    """As load, with the file's format, number of pages and colour profile."""
    return _load(path, None, page, max_pixels, raw_numbers, ignore_orientation)


def decode(
    data: bytes | bytearray | memoryview,
    *,
    page: int | None = None,
    max_pixels: int = 0,
    raw_numbers: bool = False,
    ignore_orientation: bool = False,
) -> np.ndarray:
    """As load, from a file's bytes."""
    return _load(None, data, page, max_pixels, raw_numbers, ignore_orientation)[0]


def _save(
    a: Any, path: Path | None, format: str | None, quality: int, profile: bytes | None, order: Order
) -> Any:
    name = None if path is None else _encode_path(path)
    if order not in ("rgb", "bgr"):
        raise ArgumentError(f"order is {order!r}: use one of rgb, bgr")
    image = to_numpy(a)
    check_image(image)
    params = (format, quality, profile or None, order == "bgr")
    data, notice = _codecs().save(packed(NUMPY, image), name, *params)
    _warn(path, notice)
    return data


def save(
    a: Any,
    path: Path,
    *,
    format: str | None = None,
    quality: int = 0,
    profile: bytes | None = None,
    order: Order = "rgb",
) -> None:
    """Writes one image, from any device, in the format that the extension or `format` names.

    The file appears whole or not at all. `quality` is for JPEG, from 1 to 100 (0: 95). What the
    format cannot hold is converted, with a FileWarning. For OpenCV's arrays, give order="bgr".
    """
    _encode_path(path)
    _save(a, path, format, quality, profile, order)


def encode(
    a: Any, format: str, *, quality: int = 0, profile: bytes | None = None, order: Order = "rgb"
) -> bytes:
    """As save, into bytes. `format` is an extension, such as "png"."""
    return bytes(_save(a, None, format, quality, profile, order))
