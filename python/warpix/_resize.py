"""Resizing."""

from dataclasses import replace
from enum import Enum
from numbers import Integral
from typing import Any, Literal, Self, get_args

import numpy as np

from warpix import _core
from warpix._arrays import HWC, Array, Layout, Numbers, Pixel, check_image, type_of
from warpix._calls import apply
from warpix._errors import ArgumentError, refuse_parameter
from warpix._files import FileInfo, check_info
from warpix._kinds import adopt, has_alpha, without_colour_key
from warpix._steps import Arguments, Steps

__all__ = ["resize", "resize_with_info"]

Filter = Literal["nearest", "box", "bilinear", "hamming", "bicubic", "lanczos", "area"]
Fit = Literal["stretch", "inside", "crop", "letterbox"]
ResizeLike = Literal["opencv", "pillow", "pillow-12", "torchvision"]

# Pillow's constants, such as Image.BICUBIC, are plain integers, and so are OpenCV's.
_PILLOW_FILTERS = dict(enumerate(["nearest", "lanczos", "bilinear", "bicubic", "box", "hamming"]))
_OPENCV_FILTERS = dict(enumerate(["nearest", "bilinear", "bicubic", "area", "lanczos"]))


def with_filter_name(arguments: Arguments) -> Arguments:
    """Names the filter that Pillow's Resampling or torchvision's InterpolationMode stands for."""
    given = arguments["filter"]
    if given is None or type(given) is str:
        return arguments
    if isinstance(given, Enum):
        name = given.name.lower()
        if name == "nearest_exact" and arguments["like"] not in ("torchvision", "opencv"):
            name = "nearest"
        if name in get_args(Filter):
            arguments["filter"] = name
    elif isinstance(given, Integral) and (number := int(given)) in _OPENCV_FILTERS:
        raise ArgumentError(
            f'filter is {number}: give "{_PILLOW_FILTERS[number]}" if that is Pillow\'s number, '
            f'or "{_OPENCV_FILTERS[number]}" with like="opencv" if it is OpenCV\'s'
        ).about("filter")
    return arguments


def resize(
    a: Array,
    *,
    width: int | None = None,
    height: int | None = None,
    filter: Filter | Enum | None = None,
    antialias: bool | None = None,
    fit: Fit | None = None,
    shorter: int | None = None,
    box: Numbers | None = None,
    like: ResizeLike | None = None,
    pad: Pixel | None = None,
    out: Array | None = None,
    layout: Layout | None = None,
    alpha: bool = False,
) -> Array:
    """Changes the size, with the bytes of Pillow 13, or of the library that `like` names.

    Leaving out `width` or `height` keeps the aspect. The default filter is bicubic, or bilinear
    like OpenCV or torchvision. Bilinear without `antialias`, and area, are OpenCV's. `box` is the
    left, top, right and bottom edges of the part to resize. Without a size, `out` gives it.
    `pad` is one value, a colour, or a value for each channel; a nearest letterbox needs it.
    """
    a = without_colour_key(a)
    alpha = _core.as_flag("alpha", alpha) or has_alpha(a)
    return apply("resize", a, out, layout, alpha, with_filter_name(locals()))


def _bands(pixels: Any, info: FileInfo) -> tuple[slice, ...]:
    """What follows the rows and columns in an index that leaves out alpha."""
    return (slice(-1),) if info.has_alpha and pixels.ndim == 3 else ()


def _has_nodata(pixels: Any, info: FileInfo) -> bool:
    if info.nodata is None:
        return False
    samples = pixels[:, :, *_bands(pixels, info)]
    return bool((samples != samples if np.isnan(info.nodata) else samples == info.nodata).any())


def _refuse_mixing(what: str) -> None:
    cure = 'give "nearest", or use the command warpix resize, which leaves out missing samples'
    refuse_parameter("resize", "filter", f"would {what}: {cure}")


def _letterbox_padding(info: FileInfo, has_indices: bool) -> int | None:
    """None leaves it to the library. Nodata, which may be NaN, is painted over this afterwards."""
    if has_indices or info.nodata is not None:
        return 0
    if info.has_integers_as_floats:
        reason = "the file stores signed or wide integers, which have no white and so no grey"
        cure = "give the label or value to pad with"
        refuse_parameter("resize", "pad", f"is left out, but {reason}: {cure}")
    return None


def resize_with_info(
    a: Array,
    info: FileInfo,
    *,
    width: int | None = None,
    height: int | None = None,
    filter: Filter | Enum | None = None,
    antialias: bool | None = None,
    fit: Fit | None = None,
    shorter: int | None = None,
    box: Numbers | None = None,
    like: ResizeLike | None = None,
    pad: Pixel | None = None,
) -> tuple[Array, FileInfo]:
    """As resize, for what load_with_info gave. It also returns the info to save the result with.

    Georeferencing and the resolution then follow any size, fit and box. The info says whether there
    is alpha, and padding is its nodata. Missing samples and a palette's indices need "nearest".
    """
    options = with_filter_name({k: v for k, v in locals().items() if k not in ("a", "info")})
    check_info(info)
    pixels = adopt(a)[1]
    check_image(pixels, axes=HWC)
    if pixels.ndim > 3 or tuple(pixels.shape[:2]) != info.size[::-1]:
        raise ArgumentError(
            f"resize: the array's shape is {tuple(pixels.shape)}, but info is of a picture of "
            f"{info.size[::-1]}: give that whole picture, and any part of it as box"
        ).about("info")
    channels = pixels.shape[2] if pixels.ndim == 3 else 1
    has_indices = info.has_palette and channels == 1 and not info.has_lut
    mixes = options["filter"] != "nearest"
    if mixes and has_indices:
        refuse_parameter("resize", "filter", 'would mix a palette\'s indices: give "nearest"')
    if mixes and _has_nodata(pixels, info):
        _refuse_mixing("mix missing samples (nodata) into the data")
    if pad is None and fit == "letterbox":
        options["pad"] = _letterbox_padding(info, has_indices)
    edges, (x, y, across, down) = _core.resize_extent(
        tuple(pixels.shape), type_of(pixels.dtype), "resize", options
    )
    result: Any = resize(a, **options, layout="hwc", alpha=info.has_alpha and channels % 2 == 0)
    if mixes and _has_nodata(result[y : y + down, x : x + across], info):
        _refuse_mixing("give samples that equal nodata, and so pass for missing")
    if pad is None and info.nodata is not None:
        for padding in np.s_[:y, :], np.s_[y + down :, :], np.s_[:, :x], np.s_[:, x + across :]:
            result[padding + _bands(result, info)] = info.nodata
    size = result.shape[1], result.shape[0]
    is_filtered = info.is_filtered or mixes
    return result, replace(info, size=size, box=info.in_source(edges), is_filtered=is_filtered)


class ResizeSteps(Steps):
    def resize(
        self,
        *,
        width: int | None = None,
        height: int | None = None,
        filter: Filter | Enum | None = None,
        antialias: bool | None = None,
        fit: Fit | None = None,
        shorter: int | None = None,
        box: Numbers | None = None,
        like: ResizeLike | None = None,
        pad: Pixel | None = None,
    ) -> Self:
        """Adds warpix.resize."""
        return self._then("resize", locals(), with_filter_name)
