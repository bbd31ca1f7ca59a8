"""Picture files: PNG, JPEG, TIFF, Netpbm and PFM."""

import importlib
import os
import warnings
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, cast

import numpy as np

from warpix._arrays import CHW, GUESSED_CHW, Layout, axes_of, check_image, packed
from warpix._errors import (
    ArgumentError,
    ArrayTypeError,
    FileError,
    FileWarning,
    MissingFileError,
    quoted,
)
from warpix._kinds import NUMPY, to_numpy

__all__ = [
    "FileInfo",
    "decode",
    "decode_with_info",
    "encode",
    "load",
    "load_stack",
    "load_with_info",
    "save",
    "save_stack",
]

Path = str | os.PathLike[str]
Order = Literal["rgb", "bgr"]
Metadata = Literal["all", "none"] | None
LastChannel = Literal["alpha", "band"] | None
Mode = Literal["rgb", "RGB"] | None
Colour = str | int | Sequence[int] | None
Change = Literal[
    "warped", "converted", "reordered", "filtered", "unmarked", "rescaled", "recolored", "resized"
]

# The flags of wpx_change.
_CROPPED = 1
_CHANGES = {
    "warped": 2,
    "converted": 4,
    "reordered": 8,
    "filtered": 16,
    "unmarked": 32,
    "rescaled": 64,
    "recolored": 128,
    "resized": 256,
}
_MOVED = _CHANGES["warped"] | _CHANGES["resized"]

# What a plain load leaves behind names no path, so that Python shows it once for a line that loads.
_CURE = 'use load_with_info or decode_with_info, and save with info=; or load with metadata="none"'


@dataclass(frozen=True)
class FileInfo:
    """What a file holds besides its pixels. Give it to save as `info`, to keep all of that.

    `profile` is its ICC profile. Without `has_alpha`, the last of 2 or 4 channels is a band of no
    stated meaning. `nodata` is the sample that marks missing data. `maxval` is the largest number
    that the file could store, or 0 for floats. `alpha_divisor` is what the file stores for opaque,
    if its alpha was divided by that. `has_lut` says that the palette is ImageJ's, which only
    displays measurements, and `has_integers_as_floats` that the file stores signed or wide
    integers. `record` holds everything, and is what save reads.

    `size` is the width and height of the pixels that came with it. After resize_with_info, `box` is
    their edges in the file's pixels, and `is_filtered` says whether samples were computed.
    """

    format: str
    page_count: int
    profile: bytes | None
    has_unread_pictures: bool
    has_alpha: bool = False
    nodata: float | None = None
    maxval: int = 0
    record: bytes = field(default=b"", repr=False)
    has_palette: bool = False
    is_georeferenced: bool = False
    alpha_divisor: float = 0
    has_lut: bool = False
    has_integers_as_floats: bool = False
    size: tuple[int, int] = (0, 0)
    box: tuple[float, ...] | None = None
    is_filtered: bool = False

    def in_source(self, edges: Sequence[float]) -> tuple[float, ...]:
        """Takes a left, top, right and bottom edge from these pixels to the file's."""
        if self.box is None:
            return tuple(edges)
        starts = self.box[:2]
        steps = [(self.box[2 + axis] - starts[axis]) / self.size[axis] for axis in (0, 1)]
        return tuple(starts[i % 2] + edge * steps[i % 2] for i, edge in enumerate(edges))


def check_info(info: object) -> None:
    if not isinstance(info, FileInfo):
        raise ArrayTypeError(f"info is a {type(info).__name__}: give load_with_info's FileInfo")


def _codecs() -> Any:
    try:
        return importlib.import_module("warpix._codecs")
    except ImportError as error:
        libraries = "libpng, libjpeg, libtiff, libexif and Expat"
        raise FileError(f"picture files need {libraries}: {error}") from None


def _encode_path(path: Path) -> bytes:
    if not isinstance(path, str | os.PathLike):
        raise ArrayTypeError(
            f"the path is a {type(path).__name__}: write save(array, path) or load(path), "
            "and use decode for a file's bytes"
        )
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise ArgumentError(f"the path {quoted(path)} holds a NUL character")
    return encoded


def _warn(path: Path | None, notices: list[str], stacklevel: int = 4) -> None:
    for notice in filter(None, dict.fromkeys(notices)):
        message = notice if path is None else f"{os.fspath(path)}: {notice}"
        warnings.warn(message, FileWarning, stacklevel=stacklevel)


def _read(path: Path | None, read: Callable[[], Any], makes_rgb: bool = False) -> Any:
    try:
        return read()
    except FileError as error:
        if path is not None and os.fspath(path) != "-" and not os.path.exists(path):
            raise MissingFileError(str(error)) from None
        raise
    except ArgumentError as error:
        # The library makes RGB of an image, and does not know its file.
        if makes_rgb and path is not None and not str(error).startswith(os.fspath(path)):
            error.args = (f"{os.fspath(path)}: {error}",)
        raise


def _unpack(loaded: Any) -> tuple[np.ndarray, FileInfo]:
    pixels, dtype, shape, facts = loaded[:4]
    array = np.frombuffer(pixels, dtype).reshape(shape if shape[2] > 1 else shape[:2])
    return array, replace(FileInfo(*facts), size=(shape[1], shape[0]))


def _colour_text(colour: Colour) -> str | None:
    return None if colour is None else ",".join(map(str, np.ravel(colour)))


def _wanted_rgb(mode: Mode, background: Colour, raw_numbers: bool) -> tuple[bool, str | None]:
    if mode not in (None, "rgb", "RGB"):
        raise ArgumentError(f'mode is {quoted(mode)}: give "rgb", or leave it out').about("mode")
    if mode and raw_numbers:
        raise ArgumentError("mode would change the raw_numbers: leave one out").about("mode")
    if background is not None and not mode:
        raise ArgumentError('background would not show: give mode="rgb"').about("background")
    return bool(mode), _colour_text(background)


def _load(
    path: Path | None,
    data: Any,
    with_info: bool,
    page: int | None,
    max_pixels: int,
    *options: Any,
    rgb: tuple[bool, str | None] = (False, None),
) -> tuple[np.ndarray, FileInfo]:
    source = data if path is None else _encode_path(path)
    params = (page or 0, int(max_pixels), *options)
    loaded = _read(
        path, lambda: _codecs().load(source, path is not None, with_info, params, *rgb), rgb[0]
    )
    array, info = _unpack(loaded)
    has_colour_space, notice = loaded[4:]
    _warn(path, [notice])
    if page is None and info.page_count > 1:
        cure = "choose another with page=, or read them all with load_stack"
        _warn(path, [f"only page 0 of {info.page_count} was read: {cure}"])
    if not with_info and options[-1] != "none":
        has_band = array.ndim == 3 and array.shape[2] % 2 == 0 and not info.has_alpha
        has_scaled_alpha = bool(info.alpha_divisor) and not rgb[0]
        left_behind = {
            "the colour profile was left behind, and a save would lack it": has_colour_space,
            "the nodata value was left behind, so it passes for data": info.nodata is not None,
            "the georeferencing was left behind, and a save would lack it": info.is_georeferenced,
            "the last channel is not alpha, but a save would take it for that": has_band,
            "alpha was scaled so that 1 is opaque, and a save would keep that": has_scaled_alpha,
        }
        _warn(None, [f"{what}: {_CURE}" for what, is_so in left_behind.items() if is_so])
    return array, info


def load(
    path: Path,
    *,
    mode: Mode = None,
    background: Colour = None,
    page: int | None = None,
    max_pixels: int = 0,
    raw_numbers: bool = False,
    ignore_orientation: bool = False,
    metadata: Metadata = None,
) -> np.ndarray:
    """Reads a file, known by its content, as H x W or as H x W x C in RGB order.

    With mode="rgb", any photo becomes H x W x 3 of uint8: grey is repeated, other depths are
    scaled, and alpha is laid over `background`, which is white unless told as in save.

    `page` counts from 0. A header that promises over `max_pixels` (0: 2**30) is refused.
    `raw_numbers` keeps a depth map's numbers, which are otherwise scaled to the dtype's range, and
    gives a palette picture's indices. Further pages give a FileWarning. So do a colour profile,
    nodata, georeferencing and a last channel that is not alpha, which load_with_info keeps, unless
    `metadata` is "none".
    """
    rgb = _wanted_rgb(mode, background, raw_numbers)
    options = raw_numbers, ignore_orientation, metadata
    return _load(path, None, False, page, max_pixels, *options, rgb=rgb)[0]


def load_with_info(
    path: Path,
    *,
    page: int | None = None,
    max_pixels: int = 0,
    raw_numbers: bool = False,
    ignore_orientation: bool = False,
) -> tuple[np.ndarray, FileInfo]:
    """As load, with what the file holds besides its pixels."""
    return _load(path, None, True, page, max_pixels, raw_numbers, ignore_orientation, None)


def decode(
    data: bytes | bytearray | memoryview,
    *,
    mode: Mode = None,
    background: Colour = None,
    page: int | None = None,
    max_pixels: int = 0,
    raw_numbers: bool = False,
    ignore_orientation: bool = False,
    metadata: Metadata = None,
) -> np.ndarray:
    """As load, from a file's bytes."""
    rgb = _wanted_rgb(mode, background, raw_numbers)
    options = raw_numbers, ignore_orientation, metadata
    return _load(None, data, False, page, max_pixels, *options, rgb=rgb)[0]


def decode_with_info(
    data: bytes | bytearray | memoryview,
    *,
    page: int | None = None,
    max_pixels: int = 0,
    raw_numbers: bool = False,
    ignore_orientation: bool = False,
) -> tuple[np.ndarray, FileInfo]:
    """As load_with_info, from a file's bytes."""
    return _load(None, data, True, page, max_pixels, raw_numbers, ignore_orientation, None)


def load_stack(
    path: Path, *, max_pixels: int = 0, raw_numbers: bool = False, ignore_orientation: bool = False
) -> tuple[list[np.ndarray], list[FileInfo]]:
    """As load_with_info, for every page. The file is read once."""
    name = _encode_path(path)
    params = (0, int(max_pixels), raw_numbers, ignore_orientation, None)
    loaded = _read(path, lambda: _codecs().load_stack(name, params))
    _warn(path, [page[-1] for page in loaded], stacklevel=3)
    pages = [_unpack(page) for page in loaded]
    return [array for array, _ in pages], [info for _, info in pages]


def _picture(a: Any, layout: Layout | None) -> np.ndarray:
    """With interleaved channels, and halves as float32, which holds them exactly."""
    image = to_numpy(a)
    axes = axes_of(image.shape, layout)
    check_image(image, axes=axes)
    if axes == GUESSED_CHW and image.ndim == 3 and len(image) > 1:
        raise ArgumentError(
            f"layout is left out, but an array of shape {image.shape} could be colour planes or a "
            'stack of grey images: give layout="chw" for planes, or use save_stack'
        ).about("layout")
    if axes >= CHW and image.ndim > 2:
        image = np.moveaxis(image, -3, -1)
    if image.dtype.name == "float16":
        image = image.astype(np.float32, order="C")
    return cast(np.ndarray, packed(NUMPY, image))


@dataclass(frozen=True)
class _SaveOptions:
    """The options that save, save_stack and encode share."""

    quality: int
    profile: bytes | None
    order: Order
    metadata: Metadata
    background: Colour
    changes: Collection[Change]
    crop: tuple[int, int] | None
    box: Sequence[float] | None
    last_channel: LastChannel
    nodata: float | None
    layout: Layout | None
    in_place: bool = False

    def flags(self) -> int:
        names = {self.changes} if isinstance(self.changes, str) else set(self.changes)
        for name in names - _CHANGES.keys():
            raise ArgumentError(f"a change is {quoted(name)}: use any of {', '.join(_CHANGES)}")
        if self.box is not None:
            names.add("resized")
        return sum(_CHANGES[name] for name in names) | (0 if self.crop is None else _CROPPED)

    def edges(self) -> tuple[float, ...]:
        if self.box is None:
            return 0, 0, 0, 0
        try:
            left, top, right, bottom = map(float, self.box)
        except (TypeError, ValueError):
            left = top = right = bottom = 0
        if not (left < right and top < bottom):
            raise ArgumentError(
                f"box is {quoted(self.box)}: give the left, top, right and bottom edges"
            ).about("box")
        return left, top, right, bottom

    def after_resize(self, picture: np.ndarray, info: FileInfo) -> "_SaveOptions":
        """The same, with any crop or box of the resized pixels as one box of the file's."""
        height, width = picture.shape[-3:-1] if picture.ndim > 2 else picture.shape
        edges: Sequence[float] = (0, 0, *info.size)
        if self.box is not None:
            edges = self.edges()
        elif self.crop is not None:
            edges = (*self.crop, self.crop[0] + width, self.crop[1] + height)
        elif (width, height) != info.size and not self.flags() & _MOVED:
            raise ArgumentError(
                f"the image is {width}x{height}, but info is of one of {info.size[0]}x"
                f"{info.size[1]}: give the info that came with it, or tell of the crop or resize"
            ).about("info")
        # The library refuses a crop together with a further resize.
        crop = self.crop if self.flags() & _CHANGES["resized"] else None
        return replace(self, crop=crop, box=info.in_source(edges))

    def page(self, a: Any, info: FileInfo | None) -> tuple[Any, ...]:
        """What the extension takes for one picture."""
        if self.order not in ("rgb", "bgr"):
            raise ArgumentError(f"order is {quoted(self.order)}: use one of rgb, bgr")
        if info is not None:
            check_info(info)
        if self.crop is not None and np.shape(self.crop) != (2,):
            raise ArgumentError(
                f"crop is {quoted(self.crop)}: give the x and y of its top left pixel"
            )
        picture = _picture(a, self.layout)
        told = self.after_resize(picture, info) if info and info.box else self
        return (
            picture,
            self.quality,
            self.profile or None,
            self.order == "bgr",
            None if info is None else info.record,
            self.metadata,
            _colour_text(self.background),
            self.in_place,
            told.flags() | (_CHANGES["filtered"] if info and info.is_filtered else 0),
            self.last_channel,
            *((0, 0) if told.crop is None else told.crop),
            self.nodata,
            told.edges(),
        )


def save(
    a: Any,
    path: Path,
    *,
    format: str | None = None,
    quality: int = 0,
    profile: bytes | None = None,
    order: Order = "rgb",
    info: FileInfo | None = None,
    metadata: Metadata = None,
    background: Colour = None,
    changes: Collection[Change] = (),
    crop: tuple[int, int] | None = None,
    box: Sequence[float] | None = None,
    last_channel: LastChannel = None,
    nodata: float | None = None,
    layout: Layout | None = None,
    in_place: bool = False,
) -> None:
    """Writes one image, from any device, in the format that the extension or `format` names.

    The file appears whole or not at all. What the format cannot hold is converted, with a
    FileWarning; alpha is flattened onto `background`, such as "black" or (255, 128, 0), which is
    white by default. For OpenCV's arrays, give order="bgr". `quality` is for JPEG, from 1 to 100
    (0: the tables of a JPEG source, or else 95). Planes need layout="chw". float16 and bfloat16
    are saved as float32 is.

    With the source's `info`, the file keeps its depth, what says how to read the pixels, and the
    date, author and copyright. `metadata` may be "all" or "none" instead. So that these stay true,
    give the x and y of a `crop`, and list any other `changes`, above all "warped". The info of
    resize_with_info tells of its resize. If another "resized" took a part or added padding, `box`
    is the image's edges in the source's pixels. `profile`, `last_channel` and `nodata` take the
    place of the source's. `in_place` keeps everything or refuses, for a file that replaces its
    source.
    """
    name = _encode_path(path)
    options = _SaveOptions(
        quality,
        profile,
        order,
        metadata,
        background,
        changes,
        crop,
        box,
        last_channel,
        nodata,
        layout,
        in_place,
    )
    page = options.page(a, info)
    _warn(path, _codecs().save(lambda _: page, 1, name, format), stacklevel=3)


def save_stack(
    pages: Any,
    path: Path,
    *,
    format: str | None = None,
    profile: bytes | None = None,
    order: Order = "rgb",
    info: FileInfo | Sequence[FileInfo] | None = None,
    metadata: Metadata = None,
    background: Colour = None,
    changes: Collection[Change] = (),
    crop: tuple[int, int] | None = None,
    box: Sequence[float] | None = None,
    last_channel: LastChannel = None,
    nodata: float | None = None,
    layout: Layout | None = None,
    in_place: bool = False,
) -> None:
    """As save, for the pages of a TIFF or Netpbm file.

    `pages` is a list of images, or an array whose first axis counts them. `info` is load_stack's
    list, or one FileInfo for all.
    """
    name = _encode_path(path)
    infos = list(info) if isinstance(info, Sequence) else [info] * len(pages)
    if len(infos) != len(pages):
        raise ArgumentError(f"there are {len(pages)} pages and {len(infos)} infos: give one each")
    options = _SaveOptions(
        0,
        profile,
        order,
        metadata,
        background,
        changes,
        crop,
        box,
        last_channel,
        nodata,
        layout,
        in_place,
    )
    notices = _codecs().save(lambda i: options.page(pages[i], infos[i]), len(pages), name, format)
    _warn(path, notices, stacklevel=3)


def encode(
    a: Any,
    format: str,
    *,
    quality: int = 0,
    profile: bytes | None = None,
    order: Order = "rgb",
    info: FileInfo | None = None,
    metadata: Metadata = None,
    background: Colour = None,
    changes: Collection[Change] = (),
    crop: tuple[int, int] | None = None,
    box: Sequence[float] | None = None,
    last_channel: LastChannel = None,
    nodata: float | None = None,
    layout: Layout | None = None,
) -> bytes:
    """As save, into bytes. `format` is an extension, such as "png"."""
    options = _SaveOptions(
        quality,
        profile,
        order,
        metadata,
        background,
        changes,
        crop,
        box,
        last_channel,
        nodata,
        layout,
    )
    data, notice = _codecs().encode(options.page(a, info), format)
    _warn(None, [notice], stacklevel=3)
    return bytes(data)
