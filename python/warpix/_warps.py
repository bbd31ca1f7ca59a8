"""Swirl and remap."""

from typing import Any, Literal, Self

from warpix._arrays import Array, Border, Layout, Numbers, Pixel, dtype_name
from warpix._calls import apply
from warpix._kinds import adopt
from warpix._steps import Arguments, Steps

__all__ = ["remap", "swirl"]

Interpolation = Literal["nearest", "linear", "cubic"]
SwirlStyle = Literal["exponential", "quadratic", "hyperbolic"]


def swirl(
    a: Array,
    strength: float | None = None,
    radius: float | None = None,
    *,
    style: SwirlStyle = "exponential",
    rotation: float = 0,
    factor: float | None = None,
    center: Numbers | None = None,
    interpolation: Interpolation | None = None,
    border: Border | None = None,
    border_value: Pixel | None = None,
    layout: Layout | None = None,
    alpha: bool = False,
    out: Array | None = None,
) -> Array:
    """Twists the image about `center`, an x and a y that default to the middle.

    Exponential is scikit-image's swirl, with `strength` (default 1) and `rotation` in radians and
    `radius` in pixels (default: half the shorter side). Quadratic is ImageMagick's, with `strength`
    alone. Both default to linear and reflect101. Hyperbolic has `factor` (default 0.005), and
    defaults to nearest and replicate.
    """
    return apply("swirl", a, out, layout, alpha, locals())


def _with_maps(arguments: Arguments) -> Arguments:
    arguments = arguments.copy()
    for name in ("map_x",) if arguments["map_y"] is None else ("map_x", "map_y"):
        arguments[name] = adopt(arguments[name])[1]
        dtype_name(arguments[name].dtype, f"{name}'s dtype", ("float32",))
    return arguments


def remap(
    a: Array,
    map_x: Any,
    map_y: Any = None,
    interpolation: Interpolation = "linear",
    border: Border = "constant",
    *,
    out: Array | None = None,
    border_value: Pixel | None = None,
    layout: Layout | None = None,
    alpha: bool = False,
) -> Array:
    """Samples each pixel from the position that the maps hold for it, as cv2.remap does.

    The maps are float32, on the image's device, and give the result's height and width. Without
    `map_y`, `map_x` has two channels, x and y, which are last in any `layout`. A batch takes one
    map, or a batch of them.
    `border_value` is what lies outside the image, and under any `border` it is the result wherever
    a position is NaN or infinite.
    """
    return apply("remap", a, out, layout, alpha, _with_maps(locals()))


class WarpSteps(Steps):
    def swirl(
        self,
        strength: float | None = None,
        radius: float | None = None,
        *,
        style: SwirlStyle = "exponential",
        rotation: float = 0,
        factor: float | None = None,
        center: Numbers | None = None,
        interpolation: Interpolation | None = None,
        border: Border | None = None,
        border_value: Pixel | None = None,
    ) -> Self:
        """Adds warpix.swirl."""
        return self._then("swirl", locals())

    def remap(
        self,
        map_x: Any,
        map_y: Any = None,
        interpolation: Interpolation = "linear",
        border: Border = "constant",
        *,
        border_value: Pixel | None = None,
    ) -> Self:
        """Adds warpix.remap. The maps stay the caller's, and are read at each call."""
        return self._then("remap", locals(), _with_maps)
