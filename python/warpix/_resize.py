"""Resizing."""

from typing import Literal, Self

from warpix._arrays import Array, Layout, Numbers, Pixel
from warpix._calls import apply
from warpix._kinds import has_alpha, without_colour_key
from warpix._steps import Steps

__all__ = ["resize"]

Filter = Literal["nearest", "box", "bilinear", "hamming", "bicubic", "lanczos", "area"]
Fit = Literal["stretch", "inside", "crop", "letterbox"]
ResizeLike = Literal["opencv", "pillow", "pillow-12", "torchvision"]


def resize(
    a: Array,
    *,
    width: int | None = None,
    height: int | None = None,
    filter: Filter | None = None,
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
    """
    a = without_colour_key(a)
    return apply("resize", a, out, layout, alpha or has_alpha(a), locals())


class ResizeSteps(Steps):
    def resize(
        self,
        *,
        width: int | None = None,
        height: int | None = None,
        filter: Filter | None = None,
        antialias: bool | None = None,
        fit: Fit | None = None,
        shorter: int | None = None,
        box: Numbers | None = None,
        like: ResizeLike | None = None,
        pad: Pixel | None = None,
    ) -> Self:
        """Adds warpix.resize."""
        return self._then("resize", locals())
