"""Swirl and remap."""

from typing import Any, Literal, cast

from warpix import _core
from warpix._arrays import (
    ABSENT,
    Array,
    Border,
    Numbers,
    Pixel,
    check_image,
    dtype_name,
    output_for,
    run,
    transform,
)
from warpix._kinds import adopt

Interpolation = Literal["nearest", "linear", "cubic"]


def swirl(
    a: Array,
    strength: float | None = None,
    radius: float | None = None,
    *,
    style: Literal["exponential", "quadratic", "hyperbolic"] = "exponential",
    rotation: float = 0,
    factor: float | None = None,
    center: Numbers | None = None,
    interpolation: Interpolation | None = None,
    border: Border | None = None,
    border_value: Pixel = 0,
    out: Array | None = None,
) -> Array:
    """Twists the image about `center`, an x and a y that default to the middle.

    Exponential is scikit-image's swirl, with `strength` (default 1) and `rotation` in radians and
    `radius` in pixels (default: half the shorter side). Quadratic is ImageMagick's, with `strength`
    alone. Both default to linear and reflect101. Hyperbolic has `factor` (default 0.005), and
    defaults to nearest and replicate.
    """
    field = (style, strength, radius, rotation, factor, center)
    return transform(_core.swirl, a, out, (*field, interpolation, border, border_value))


def remap(
    a: Array,
    map_x: Any,
    map_y: Any = None,
    interpolation: Interpolation = "linear",
    border: Border = "constant",
    *,
    out: Array | None = None,
    border_value: Pixel = 0,
) -> Array:
    """Samples each pixel from the position that the maps hold for it, as cv2.remap does.

    The maps are float32, on the image's device, and give the result's height and width. Without
    `map_y`, `map_x` has two channels, x and y. A batch takes one map, or a batch of them.
    `border_value` is what lies outside the image, and under any `border` it is the result wherever
    a position is NaN or infinite.
    """
    sources = [adopt(a), adopt(map_x), ABSENT if map_y is None else adopt(map_y)]
    image, first_map = sources[0][1], sources[1][1]
    for name, (_, given) in zip(("map_x's dtype", "map_y's dtype"), sources[1:], strict=True):
        if given is not None:
            dtype_name(given.dtype, name, ("float32",))
    if not (2 <= image.ndim <= 4 and 2 <= first_map.ndim <= 4):
        check_image(image)
        check_image(first_map, "map_x")
    size = first_map.shape[1:3] if first_map.ndim == 4 else first_map.shape[:2]
    shape = (*image.shape[:-3], *size, *image.shape[2:][-1:])
    output = output_for(sources[0], out, shape)
    run(_core.remap, sources, [output], interpolation, border, border_value)
    return cast(Array, output[1]) if out is None else out
