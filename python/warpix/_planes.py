"""Split and merge, which have several images on one side, and so are no steps of a chain."""

from collections.abc import Iterable
from typing import Any

from warpix import _core
from warpix._arrays import CHW, Array, Layout, axes_of, check_image, dtype_name, output_for, run
from warpix._errors import ArgumentError
from warpix._kinds import adopt, adopt_output

__all__ = ["merge", "split"]


def _read(image: Any, layout: Layout | None) -> tuple[int, tuple[int, ...], int]:
    """Its axes, its shape without the channels, and their count."""
    shape = image.shape
    axes = axes_of(shape, layout)
    if len(shape) == 2:
        return axes, shape, 1
    if not 3 <= len(shape) <= 4 or shape[-3 if axes >= CHW else -1] > 4:
        check_image(image, axes=axes)
    if axes >= CHW:
        return axes, shape[:-3] + shape[-2:], shape[-3]
    return axes, shape[:-1], shape[-1]


def _with_channels(size: tuple[int, ...], channels: int, axes: int) -> tuple[int, ...]:
    """One channel has no axis of its own, except in a batch, which would then look like colour."""
    if channels == 1 and len(size) == 2:
        return size
    return (*size[:-2], channels, *size[-2:]) if axes >= CHW else (*size, channels)


def _check_out(operation: str, out: Any, shape: tuple[int, ...], like: Any) -> None:
    """Puts the library's refusal in the terms of arrays, if `out` is its cause."""
    given, dtype = tuple(out.shape), dtype_name(like.dtype)
    if given not in {shape, (*shape, 1), (1, *shape)} or dtype_name(out.dtype) != dtype:
        raise ArgumentError(
            f"{operation}: out has shape {given} and dtype {dtype_name(out.dtype)}: "
            f"give it shape {shape} and dtype {dtype}"
        ).about("out") from None


def split(
    a: Array, *, out: Iterable[Array] | None = None, layout: Layout | None = None
) -> tuple[Array, ...]:
    """Each channel as an H x W image, or for a batch as N x H x W x 1 or N x 1 x H x W."""
    kind, image = source = adopt(a)
    axes, size, channels = _read(image, layout)
    if out is None:
        shape = _with_channels(size, 1, axes)
        planes, outputs = [], []
        for _ in range(channels):
            planes.append(kind.empty(image, shape, None))
            outputs.append((kind, planes[-1]))
    else:
        planes = list(out)
        outputs = list(map(adopt_output, planes))
    try:
        run(_core.split, [source], outputs, (), (axes, axes))
    except ArgumentError:
        for _, plane in outputs:
            _check_out("split", plane, _with_channels(tuple(size), 1, axes), image)
        raise
    return tuple(planes)


def merge(
    planes: Iterable[Array], *, out: Array | None = None, layout: Layout | None = None
) -> Array:
    """Joins up to four planes as channels. Three into an `out` of four get an opaque alpha."""
    sources = list(map(adopt, planes))
    if not 1 <= len(sources) <= 4:
        message = f"merge: there are {len(sources)} planes: give 1 to 4"
        raise ArgumentError(message).about("planes")
    axes, size, _ = _read(sources[0][1], layout)
    shape = _with_channels(size, len(sources), axes)
    output = output_for(sources[0], out, shape)
    try:
        run(_core.merge, sources, [output], (), (axes, axes))
    except ArgumentError:
        with_alpha = _with_channels(size, 4, axes)
        if len(sources) == 3 and output[1].shape == with_alpha:
            shape = with_alpha
        _check_out("merge", output[1], tuple(shape), sources[0][1])
        raise
    result: Array = output[1] if out is None else out
    return result
