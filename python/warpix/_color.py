"""Colour spaces, and colour from a Bayer mosaic."""

from typing import Any, Literal, Self, get_args

from warpix import _core
from warpix._arrays import Array, HasShape, Layout
from warpix._calls import apply
from warpix._errors import ArgumentError
from warpix._steps import Arguments, Steps, with_format
from warpix._yuv import Yuv, YuvKind, to_rgb

__all__ = ["color", "demosaic"]

Space = Literal["rgb", "bgr", "gray", "ycrcb", "hsv", "linear", "srgb"]
Pattern = Literal["rggb", "grbg", "gbrg", "bggr"]


def _with_spaces(arguments: Arguments) -> Arguments:
    for name in ("to", "source"):
        space = arguments[name]
        if isinstance(space, str) and space.lower() in ("yuv", *get_args(YuvKind)):
            cure = "call to_yuv" if name == "to" else "wrap the frame in a Yuv"
            raise ArgumentError(
                f'color: {name} is "{space}": {cure} for video, or give "ycrcb" for three whole '
                "channels"
            ).about(name)
    arguments["from"] = arguments["source"]
    return with_format(arguments)


def color(
    a: HasShape | Yuv,
    to: Space,
    *,
    source: Space | None = None,
    like: Literal["opencv", "pillow"] | None = None,
    dtype: Any = None,
    out: HasShape | None = None,
    layout: Layout | None = None,
    alpha: bool = False,
) -> Any:
    """Converts an image or a Yuv to another colour space. A second or fourth channel is kept.

    An image is taken for RGB or grey unless `source` says otherwise, or for linear light if `to` is
    "srgb". Integer grey, YCrCb, and HSV from uint8 are OpenCV's bytes; `like` gives Pillow's grey.
    White stays white in another `dtype`. For a Yuv, `layout` is the result's.
    """
    if isinstance(a, Yuv):
        if source is not None or _core.as_flag("alpha", alpha):
            raise ArgumentError("a Yuv says what it holds: leave out source and alpha")
        if to in ("rgb", "bgr", "srgb") and like is None:
            return to_rgb(a, "bgr" if to == "bgr" else "rgb", dtype, out, layout)
        a, source = to_rgb(a, "rgb", None, None, layout), "rgb"
    image: HasShape = a
    return apply("color", image, out, layout, alpha, _with_spaces(locals()))


def demosaic(
    a: Array,
    pattern: Pattern,
    *,
    out: Array | None = None,
    layout: Layout | None = None,
    alpha: bool = False,
) -> Array:
    """RGB from a Bayer mosaic of uint8 or uint16, with the bytes of OpenCV's bilinear method.

    `pattern` names the colours of the top left 2x2 pixels, so OpenCV's BayerBG is "rggb".
    """
    return apply("demosaic", a, out, layout, alpha, locals())


class ColorSteps(Steps):
    def color(
        self,
        to: Space,
        *,
        source: Space | None = None,
        like: Literal["opencv", "pillow"] | None = None,
        dtype: Any = None,
    ) -> Self:
        """Adds warpix.color."""
        return self._then("color", locals(), _with_spaces)

    def demosaic(self, pattern: Pattern) -> Self:
        """Adds warpix.demosaic."""
        return self._then("demosaic", locals())
