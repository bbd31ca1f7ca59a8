"""Operations on each pixel alone."""

from collections.abc import Iterable
from typing import Any, cast

from warpix import _core
from warpix._arrays import Array, HasShape, Pixel, check_image, output_for, run, transform
from warpix._errors import ArgumentError
from warpix._kinds import adopt, adopt_output


def _with_channels(image: Any, channels: int) -> tuple[int, ...]:
    """One channel has no axis of its own, except in a batch, which would then look like colour."""
    if not 2 <= image.ndim <= 4 or (image.ndim > 2 and image.shape[-1] > 4):
        check_image(image)
    if image.ndim == 4:
        return (*image.shape[:3], channels)
    return (*image.shape[:2], channels) if channels > 1 else tuple(image.shape[:2])


def split(a: Array, *, out: Iterable[Array] | None = None) -> tuple[Array, ...]:
    """Each channel as an H x W image, or for a batch as N x H x W x 1."""
    source = adopt(a)
    shape = _with_channels(source[1], 1)
    channels = source[1].shape[-1] if source[1].ndim > 2 else 1
    kind, image = source
    planes = [kind.empty(image, shape, None) for _ in range(channels)] if out is None else list(out)
    run(_core.split, [source], [(kind, p) if out is None else adopt_output(p) for p in planes])
    return tuple(planes)


def merge(planes: Iterable[Array], *, out: Array | None = None) -> Array:
    """Joins up to four planes as channels. Three into an `out` of four get an opaque alpha."""
    sources = [adopt(plane) for plane in planes]
    if not 1 <= len(sources) <= 4:
        raise ArgumentError(f"merge: there are {len(sources)} planes: give 1 to 4")
    output = output_for(sources[0], out, _with_channels(sources[0][1], len(sources)))
    run(_core.merge, sources, [output])
    return cast(Array, output[1]) if out is None else out


def reorder(a: Array, source: str, target: str, *, out: Array | None = None) -> Array:
    """Swaps, adds or drops channels, which are named by letters: reorder(a, "bgr", "rgba").

    Each letter of `target` is one of `source`, "0" for zero or "1" for the full value. An "a" that
    the source lacks is opaque.
    """
    if not 1 <= len(target) <= 4:
        raise ArgumentError(f"reorder: target is {target!r}: give 1 to 4 letters")
    image = adopt(a)
    output = output_for(image, out, _with_channels(image[1], len(target)))
    run(_core.reorder, [image], [output], source, target)
    return cast(Array, output[1]) if out is None else out


def convert(
    a: HasShape,
    dtype: Any = None,
    scale: float = 1,
    offset: float = 0,
    *,
    out: HasShape | None = None,
) -> Any:
    """a * scale + offset as `dtype`. Integers round half to even and saturate; NaN gives 0."""
    return transform(_core.convert, a, out, (scale, offset), dtype)


def copy(a: Array, *, out: Array | None = None) -> Array:
    """Copies between any two pitches on one device."""
    return transform(_core.copy, a, out, ())


def fill(out: Array, value: Pixel) -> Array:
    """Sets every pixel of `out` to one number, or to one for each channel, and returns it."""
    run(_core.fill, [], [adopt_output(out)], value)
    return out


def premultiply(a: HasShape, dtype: Any = None, *, out: HasShape | None = None) -> Any:
    """Weighs the colours by alpha, the last of 2 or 4 channels, so that filters leave no fringe.

    A `dtype` of float32 keeps an integer image's range, and the colours of its faintest pixels.
    """
    return transform(_core.premultiply, a, out, (), dtype)


def unpremultiply(a: HasShape, dtype: Any = None, *, out: HasShape | None = None) -> Any:
    """Undoes premultiply. For floats in an integer image's range, give that image's `dtype`."""
    return transform(_core.unpremultiply, a, out, (), dtype)
