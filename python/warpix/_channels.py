"""Operations on each pixel alone."""

from typing import Any, Self

from warpix._arrays import Array, HasShape, Layout, Numbers, Pixel
from warpix._calls import apply
from warpix._errors import ArgumentError
from warpix._kinds import adopt_output
from warpix._steps import Arguments, Steps, with_format

__all__ = [
    "convert",
    "copy",
    "crop",
    "fill",
    "gamma",
    "premultiply",
    "reorder",
    "unpremultiply",
]


def _with_letters(arguments: Arguments) -> Arguments:
    if (arguments["target"] is None) == (arguments["to"] is None):
        message = 'reorder: give the result\'s letters once, as in to="bgr" or "rgb", "bgr"'
        raise ArgumentError(message).about("target")
    if arguments["to"] is None:
        arguments["to"] = arguments["target"]
    arguments["from"] = arguments["source"]
    return arguments


def reorder(
    a: Array,
    source: str | None = None,
    target: str | None = None,
    *,
    to: str | None = None,
    background: Numbers | None = None,
    out: Array | None = None,
    layout: Layout | None = None,
    alpha: bool = False,
) -> Array:
    """Swaps, adds or drops channels, which are named by letters: reorder(a, "bgr", "rgba").

    Each letter of `target` is one of `source`, "0" for zero or "1" for the full value. An "a" that
    the source lacks is opaque. A `source` of None is "y", "ya", "rgb" or "rgba", by the channels.
    `to` is another name for `target`: reorder(a, to="bgr").

    With `alpha`, a target that drops it shows the colours over `background`: a red, a green and a
    blue, each from 0 to 1. That is white by default, and refused where it would not show.
    """
    return apply("reorder", a, out, layout, alpha, _with_letters(locals()))


def convert(
    a: HasShape,
    dtype: Any = None,
    scale: float | None = None,
    offset: float = 0,
    *,
    to_layout: Layout | None = None,
    out: HasShape | None = None,
    layout: Layout | None = None,
    alpha: bool = False,
) -> Any:
    """a * scale + offset as `dtype`. Integers round half to even and saturate; NaN gives 0.

    The default scale is 1, which keeps numbers, not ranges: from uint8 to 0..1, give 1 / 255.
    `to_layout` puts the result's channels last or first, and makes it contiguous that way.
    With `alpha`, the last channel is not scaled, but goes from one dtype's range to the other's.
    """
    # Not locals(), since the library's `layout` is the result's.
    arguments = {"dtype": dtype, "scale": scale, "offset": offset, "to_layout": to_layout}
    return apply("convert", a, out, layout, alpha, with_format(arguments))


def gamma(
    a: Array,
    gamma: float,
    *,
    out: Array | None = None,
    layout: Layout | None = None,
    alpha: bool = False,
) -> Array:
    """white * (a / white) ** gamma, where white is 255, 65535 or 1.0. Above 1 it darkens."""
    return apply("gamma", a, out, layout, alpha, locals())


def copy(
    a: Array, *, out: Array | None = None, layout: Layout | None = None, alpha: bool = False
) -> Array:
    """Copies between any two pitches on one device."""
    return apply(None, a, out, layout, alpha, {})


def crop(
    a: Array,
    x: int = 0,
    y: int = 0,
    *,
    width: int | None = None,
    height: int | None = None,
    out: Array | None = None,
    layout: Layout | None = None,
    alpha: bool = False,
) -> Array:
    """Copies a rectangle that lies wholly inside the image, by default up to its far edges."""
    return apply("crop", a, out, layout, alpha, locals())


def fill(
    out: Array, value: Pixel = 0, *, layout: Layout | None = None, alpha: bool = False
) -> Array:
    """Sets every pixel of `out` to one number, or to one for each channel, and returns it.

    With `alpha`, one number leaves the last channel opaque.
    """
    image = adopt_output(out)[1]
    apply("fill", image, image, layout, alpha, {"value": value})
    return out


def premultiply(
    a: HasShape,
    dtype: Any = None,
    *,
    out: HasShape | None = None,
    layout: Layout | None = None,
    alpha: bool = False,
) -> Any:
    """Weighs the colours by alpha, the last of 2 or 4 channels, so that filters leave no fringe.

    A `dtype` of float32 keeps an integer image's range, and the colours of its faintest pixels.
    """
    return apply("premultiply", a, out, layout, alpha, with_format(locals()))


def unpremultiply(
    a: HasShape,
    dtype: Any = None,
    *,
    out: HasShape | None = None,
    layout: Layout | None = None,
    alpha: bool = False,
) -> Any:
    """Undoes premultiply. For floats in an integer image's range, give that image's `dtype`.

    It refuses `alpha`, which says that the image is straight already.
    """
    return apply("unpremultiply", a, out, layout, alpha, with_format(locals()))


class ChannelSteps(Steps):
    def reorder(
        self,
        source: str | None = None,
        target: str | None = None,
        *,
        to: str | None = None,
        background: Numbers | None = None,
    ) -> Self:
        """Adds warpix.reorder."""
        return self._then("reorder", locals(), _with_letters)

    def convert(
        self,
        dtype: Any = None,
        scale: float | None = None,
        offset: float = 0,
        *,
        to_layout: Layout | None = None,
    ) -> Self:
        """Adds warpix.convert."""
        return self._then("convert", locals(), with_format)

    def gamma(self, gamma: float) -> Self:
        """Adds warpix.gamma."""
        return self._then("gamma", locals())

    def crop(
        self, x: int = 0, y: int = 0, *, width: int | None = None, height: int | None = None
    ) -> Self:
        """Adds warpix.crop. Later steps see the rectangle as their whole image."""
        return self._then("crop", locals())

    def fill(self, value: Pixel = 0) -> Self:
        """Adds warpix.fill, which paints the result and leaves the source alone."""
        return self._then("fill", locals())

    def premultiply(self, dtype: Any = None) -> Self:
        """Adds warpix.premultiply."""
        return self._then("premultiply", locals(), with_format)

    def unpremultiply(self, dtype: Any = None) -> Self:
        """Adds warpix.unpremultiply."""
        return self._then("unpremultiply", locals(), with_format)
