"""Views the sources of to_tensor: in the extension alone where it can, since a list may be long."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from warpix import _core
from warpix._arrays import (
    BY_SHAPE,
    CHW,
    INTERLEAVED,
    Layout,
    Operand,
    axes_of,
    check_image,
    check_together,
    named_axes,
    packed,
)
from warpix._errors import ArgumentError, ArrayTypeError, Error
from warpix._kinds import adopt, has_alpha, kind_of, without_colour_key
from warpix._yuv import Yuv

_MODES = {1: "grey", 2: "grey with alpha", 3: "RGB", 4: "RGBA"}


class Listed(NamedTuple):
    views: object
    total: int  # of the images, with every one of a batch
    first: Operand  # an image, or a frame's first plane
    held: Sequence[Any]  # the arrays that the views point into


def _view_at_once(
    arrays: tuple[Any, ...], axes: int, alpha: bool, frames: tuple[object, ...]
) -> Listed | None:
    """None unless the arrays are of one type, on one device, and need no copy."""
    kind = kind_of(arrays[0])
    if not kind or len(set(map(type, arrays))) > 1:
        return None
    try:
        exported, exchange = kind.export_all(arrays)
        views, total = _core.view_list(exported, exchange, kind.gpu(arrays[0]), axes, alpha, frames)
    except (BufferError, Error):
        return None
    return Listed(views, total, (kind, arrays[0]), arrays)


def _view_one_by_one(
    named: Sequence[tuple[str, Any]], axes: int, alpha: bool, frames: tuple[object, ...]
) -> Listed:
    sources: list[Operand] = []
    exported = []
    for name, given in named:
        try:
            kind, array = adopt(given)
            first_kind, first = sources[0] if sources else (kind, array)
            check_together(first_kind, first_kind.gpu(first), kind, array)
            own_axes = axes_of(array.shape, None) if axes == BY_SHAPE else axes
            check_image(array, axes=own_axes, for_planes='give to_layout="chw", the default')
            sources.append((kind, packed(kind, array, own_axes)))
            exported.append(kind.export(sources[-1][1]))
        except Error as error:
            error.args = (f"to_tensor: {name}: {error}",)
            raise
    views, total = _core.view_list(tuple(exported), None, None, axes, alpha, frames)
    return Listed(views, total, sources[0], sources)


def _refuse_mixture(items: Sequence[Any]) -> None:
    for index, item in enumerate(items):
        if isinstance(item, Yuv) != isinstance(items[0], Yuv):
            raise ArrayTypeError(
                f"to_tensor: images[{index}] is a {type(item).__name__}, but the first is a "
                f"{type(items[0]).__name__}: give only Yuvs, or none"
            )


def count_channels(item: Any, layout: Layout | None) -> int | None:
    """None for what is no image."""
    if isinstance(item, Yuv):
        return 3
    if hasattr(item, "getbands"):
        return len(item.getbands())
    shape = tuple(getattr(item, "shape", ()))
    if len(shape) not in (3, 4):
        return 1 if len(shape) == 2 else None
    channels: int = shape[-3 if axes_of(shape, layout) >= CHW else -1]
    return channels if channels in _MODES else None


def refuse_mixed_channels(items: Sequence[Any], layout: Layout | None) -> None:
    counts = [count_channels(item, layout) for item in items]
    known = [count for count in counts if count]
    if len(known) < len(counts) or len(set(known)) < 2:
        return
    usual = 3 if 3 in known else known[0]
    odd = next(index for index, count in enumerate(known) if count != usual)
    cure = f'warpix.reorder(image, to="{"rgb" if known[odd] > 2 else "yyy"}")'
    if hasattr(items[odd], "getbands"):
        cure = 'image.convert("RGB")'
    raise ArgumentError(
        f"to_tensor: images[{odd}] is {_MODES[known[odd]]}, but images[{known.index(usual)}] is "
        f"{_MODES[usual]}: give them all the same channels; {cure} makes it RGB"
    ).about("images") from None


def _view_frames(frames: Sequence[Yuv]) -> Listed:
    _refuse_mixture(frames)
    meanings = tuple((frame.meaning, len(frame.planes)) for frame in frames)
    planes = tuple(plane for frame in frames for plane in frame.planes)
    return _view_at_once(planes, INTERLEAVED, False, meanings) or _view_one_by_one(
        [(f"images[{i}]", plane) for i, frame in enumerate(frames) for plane in frame.planes],
        INTERLEAVED,
        False,
        meanings,
    )


def view_sources(items: tuple[Any, ...], layout: Layout | None, alpha: bool) -> Listed:
    """Without a layout, each array's shape decides its own."""
    if isinstance(items[0], Yuv):
        if alpha or layout:
            raise ArgumentError(
                "to_tensor: a Yuv says what it holds: leave out alpha and layout, and give "
                "to_layout for the result's"
            ).about("alpha" if alpha else "layout")
        return _view_frames(items)
    axes = BY_SHAPE if layout is None else named_axes(layout)
    if listed := _view_at_once(items, axes, alpha, ()):
        return listed
    _refuse_mixture(items)
    if not any(getattr(item, "mode", None) in ("P", "PA", "CMYK") for item in items):
        refuse_mixed_channels(items, layout)
    named = [(f"images[{index}]", without_colour_key(item)) for index, item in enumerate(items)]
    return _view_one_by_one(named, axes, alpha or any(map(has_alpha, items)), ())
