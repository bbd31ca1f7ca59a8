"""Views the sources of to_tensor: in the extension alone where it can, since a list may be long."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from warpix import _core
from warpix._arrays import (
    BY_SHAPE,
    CHW,
    DTYPES,
    INTERLEAVED,
    Layout,
    Operand,
    axes_of,
    check_image,
    check_together,
    named_axes,
    packed,
)
from warpix._errors import RGB_CURE, ArgumentError, ArrayTypeError, Error
from warpix._kinds import adopt, has_alpha, kind_of, without_colour_key
from warpix._yuv import Yuv

_MODES = {1: "grey", 2: "grey with alpha", 3: "RGB", 4: "RGBA"}
_REORDERS = {
    "grey": 'to="yyy"',
    "grey with alpha": 'to="yyy", alpha=True',
    "RGBA": 'to="rgb", alpha=True',
}
_PILLOW_DTYPES = dict.fromkeys(["L", "LA", "RGB", "RGBA"], "uint8") | {
    "I;16": "uint16",
    "F": "float32",
}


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


def _mode_of(item: Any, layout: Layout | None) -> tuple[str, str] | None:
    """Its channels and its dtype, in words."""
    channels = count_channels(item, layout)
    dtype = _PILLOW_DTYPES.get(item.mode, "") if hasattr(item, "getbands") else ""
    if hasattr(item, "dtype"):
        dtype = str(getattr(item.dtype, "name", item.dtype)).removeprefix("torch.")
    return (_MODES[channels], dtype) if channels and dtype in DTYPES else None


def refuse_mixed_modes(items: Sequence[Any], layout: Layout | None) -> None:
    modes = [mode for item in items if (mode := _mode_of(item, layout))]
    if len(modes) < len(items) or len(set(modes)) < 2:
        return
    usual = modes.index(("RGB", "uint8")) if ("RGB", "uint8") in modes else 0
    odd = next(index for index, mode in enumerate(modes) if mode != modes[usual])
    part = int(modes[odd][0] == modes[usual][0])
    cure = RGB_CURE
    if not part and hasattr(items[odd], "dtype") and modes[odd][0] in _REORDERS:
        cure += f", and warpix.reorder(image, {_REORDERS[modes[odd][0]]}) makes this array RGB"
    raise ArgumentError(
        f"to_tensor: images[{odd}] is {modes[odd][part]}, but images[{usual}] is "
        f"{modes[usual][part]}: give them all the same channels and dtype; {cure}"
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
    refuse_mixed_modes(items, layout)
    named = [(f"images[{index}]", without_colour_key(item)) for index, item in enumerate(items)]
    return _view_one_by_one(named, axes, alpha or any(map(has_alpha, items)), ())
