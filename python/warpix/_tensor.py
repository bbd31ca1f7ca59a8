"""From pictures or video frames to a model's input."""

from collections import deque
from collections.abc import Iterator, Sequence, ValuesView
from enum import Enum
from typing import Any, NoReturn, Self

import numpy as np

from warpix import _core
from warpix._arrays import (
    CHW,
    DTYPE_OF_SHORT_NAME,
    HWC,
    MOST_CHANNELS,
    HasShape,
    Layout,
    Numbers,
    Operand,
    Pixel,
    axes_of,
    check_image,
    check_together,
    dtype_name,
    given_output,
    named_axes,
    packed,
    run,
    type_of,
)
from warpix._errors import ArgumentError, Error, quoted
from warpix._kinds import NUMPY, ON_THE_CPU, adopt, kind_of, to_numpy
from warpix._lists import count_channels, refuse_mixed_modes, view_sources
from warpix._resize import Filter, Fit, ResizeLike, with_filter_name
from warpix._steps import Arguments, Steps, with_format
from warpix._yuv import Yuv

__all__ = ["to_tensor"]

_NAME = "to_tensor"
_SEVERAL = list, tuple, deque, Iterator, ValuesView


def _refuse(parameter: str, reason: str) -> NoReturn:
    raise ArgumentError(f"{_NAME}: {parameter} {reason}").about(parameter)


def _adopt_table(name: str, given: Any, first: Operand) -> Operand:
    """One on the host is copied, since a GPU would read pinned memory after the call returns."""
    kind = kind_of(given)
    try:
        if not kind or kind.gpu(given) == ON_THE_CPU:
            return NUMPY, np.array(to_numpy(given))
        check_together(first[0], first[0].gpu(first[1]), kind, given)
    except Error as error:
        error.args, error.parameter = (f"{_NAME}: {name}: {error}",), name
        raise
    except (TypeError, ValueError):
        _refuse(name, f"is {quoted(given)}: give one array, or a sequence of plain numbers")
    return kind, given


def _box_table(given: Any, first: Operand) -> Operand:
    kind, boxes = _adopt_table("boxes", given, first)
    shape = tuple(boxes.shape)
    if shape in ((0,), (4,)):
        boxes = boxes.reshape(shape[0] // 4, 4)
    elif shape[1:] != (4,):
        _refuse("boxes", f"has shape {shape}: give N x 4, as left, top, right and bottom edges")
    if kind is NUMPY and boxes.dtype.kind not in "iuf":
        _refuse("boxes", f"is {quoted(given)}: give numbers")
    return kind, kind.to_float32(boxes)


def _flip_table(given: Any, first: Operand, count: int) -> Operand:
    if isinstance(given, str | bytes):
        _refuse("flip", f"is {quoted(given)}: give True or False, or one of those for each image")
    kind, flips = _adopt_table("flip", given, first)
    if tuple(flips.shape) not in ((), (count,)):
        reason = f"has shape {tuple(flips.shape)}: give one bool, or one for each of {count} images"
        _refuse("flip", reason)
    if "bool" not in str(flips.dtype):
        if count and "int" not in str(flips.dtype):
            _refuse("flip", f"holds {flips.dtype}: give bools, such as rng.random(n) < 0.5")
        flips = flips != 0
    if not flips.ndim:
        flips = kind.library.broadcast_to(flips, (count,))
    return kind, flips.view(kind.library.uint8)[:, None]


def _count_results(images: int, boxes: Operand | None) -> int:
    count = images if boxes is None else len(boxes[1])
    if images not in (1, count):
        _refuse("boxes", f"has {count} rows: give one for each of the {images} images")
    return count


def _result_axes(to_layout: Layout | None, out: Any) -> int:
    if to_layout is not None:
        return named_axes(to_layout, "to_layout")
    shape: Sequence[int] = getattr(out, "shape", ())
    return HWC if len(shape) == 4 and shape[1] > MOST_CHANNELS >= shape[3] else CHW


def _type_of_frame(frame: Yuv, arguments: Arguments) -> int:
    """That of the RGB which the library reads it as."""
    return type_of("uint8" if arguments.get("type") == "u8" else frame.planes[0].dtype)


def _own_size(given: Any, array: Any, layout: Layout | None) -> tuple[int, ...]:
    if isinstance(given, Yuv):
        return given.height, given.width
    is_planar = array.ndim == 2 or axes_of(array.shape, layout) >= CHW
    return tuple(array.shape[-2:] if is_planar else array.shape[-3:-1])


def _new_output(
    given: Any, first: Operand, layout: Layout | None, count: int, axes: int, arguments: Arguments
) -> Operand:
    kind, like = first
    if arguments["boxes"] is not None and None in (arguments["width"], arguments["height"]):
        _refuse("boxes", "is given, so the images need one size: give width and height")
    if isinstance(given, Yuv):
        source = (given.height, given.width, 3), _type_of_frame(given, arguments), HWC
    else:
        source = tuple(like.shape[-3:]), type_of(like.dtype), axes_of(like.shape, layout)
    channels, *size = _core.result_size(*source, _NAME, arguments)
    shape = (count, channels, *size) if axes == CHW else (count, *size, channels)
    return kind, kind.empty(like, shape, DTYPE_OF_SHORT_NAME[arguments.get("type", "f32")])


def _given_output(out: Any, dtype: Any, count: int) -> Operand:
    output = given_output(out, None if dtype is None else dtype_name(dtype))
    if output[1].ndim != 4 or len(output[1]) != count:
        shape = tuple(output[1].shape)
        _refuse("out", f"has shape {shape}: give it four axes, with {count} images on the first")
    return output


def _check_channels_of_out(out: Any, axes: int, channels: int | None) -> None:
    shape = list(out.shape)
    axis = 1 if axes == CHW else 3
    if channels and shape[axis] != channels:
        if shape[4 - axis] == channels:
            raise ArgumentError(
                f"{_NAME}: out has shape {tuple(shape)}, which to_layout contradicts: leave one out"
            ).about("to_layout") from None
        shape[axis] = channels
        raise ArgumentError(
            f"{_NAME}: out has shape {tuple(out.shape)}, but the images have {channels} "
            f"channel{'s' * (channels > 1)}: make it {tuple(shape)}, or change the images' "
            "channels with warpix.reorder"
        ).about("out") from None


def _first_of_nothing(items: tuple[Any, ...], out: Any, layout: Layout | None) -> Operand | None:
    """For an empty list or batch, an array that says the kind and the device."""
    if not items:
        if out is None:
            _refuse("images", "is empty, so the result's kind is not known: give an empty out")
        return given_output(out, None)
    shape: Sequence[int] = getattr(items[0], "shape", ())
    if len(items) > 1 or len(shape) != 4 or shape[0]:
        return None
    kind, batch = adopt(items[0])
    check_image(kind.empty(batch, (1, *shape[1:]), None), axes=axes_of(shape, layout))
    return kind, batch


def to_tensor(
    images: Any,
    *,
    width: int | None = None,
    height: int | None = None,
    filter: Filter | Enum | None = None,
    antialias: bool | None = None,
    fit: Fit | None = None,
    shorter: int | None = None,
    like: ResizeLike | None = None,
    pad: Pixel | None = None,
    swap_rb: bool = False,
    divisor: float | None = None,
    mean: Pixel | None = None,
    std: Pixel | None = None,
    dtype: Any = None,
    to_layout: Layout | None = None,
    boxes: Sequence[Numbers] | Numbers | None = None,
    flip: bool | Sequence[bool] | HasShape | None = None,
    return_placements: bool = False,
    out: HasShape | None = None,
    layout: Layout | None = None,
    alpha: bool = False,
) -> Any:
    """Resizes and normalises an image, a batch, a Yuv or a list of any sizes to N x C x H x W.

    The result is (sample / divisor - mean) / std, where `divisor` is white unless told. It is
    float32 unless `dtype` or `out` says otherwise, and N x H x W x C if `to_layout` is "hwc". The
    size and the filter are as in resize, but the default filter is bilinear. Without a size, a fit
    or boxes, anything but a list keeps its own size.

    `boxes` has the left, top, right and bottom edges of each image's crop; one image may have many.
    `flip` mirrors every result, or those for which it is true. Both may be on the images' GPU.

    With `return_placements`, it returns the tensor and N x 4 float32: scale_x, scale_y, offset_x
    and offset_y. The point x of a source is x * scale_x + offset_x in its result.
    """
    arguments = with_format(with_filter_name(locals() | {"layout": None}))
    alpha = _core.as_flag("alpha", alpha)
    return_placements = _core.as_flag("return_placements", return_placements)
    is_list = isinstance(images, _SEVERAL)
    items = tuple(images) if is_list else (images,)
    first, total, listed = _first_of_nothing(items, out, layout), 0, None
    if first is None:
        listed = view_sources(items, layout, alpha)
        first, total = listed.first, listed.total
    box_table = None if boxes is None else _box_table(boxes, first)
    count = _count_results(total, box_table)
    flip_table = None if flip is None else _flip_table(flip, first, count)
    axes = _result_axes(to_layout, out)
    if out is None:
        if not is_list and boxes is None and (width, height, shorter, fit) == (None,) * 4:
            arguments["height"], arguments["width"] = _own_size(images, first[1], layout)
        output = _new_output(items[0], first, layout, count, axes, arguments)
    else:
        output = _given_output(out, dtype, count)
        if shorter is not None and width is None and height is None:
            size = output[1].shape[2:] if axes == CHW else output[1].shape[1:3]
            arguments["height"], arguments["width"] = size
    kind, array = first
    placements = (kind, kind.empty(array, (count, 4), "float32")) if return_placements else None
    if listed and count:
        tables = [
            table and table[0].export(packed(*table))
            for table in (box_table, flip_table, placements)
        ]
        params = listed.views, _NAME, arguments, *tables
        try:
            run(_core.to_tensor, [first], [output], params, (axes_of(array.shape, layout), axes))
        except Error:
            refuse_mixed_modes(items, layout)
            _check_channels_of_out(output[1], axes, count_channels(items[0], layout))
            raise
    result = output[1] if out is None else out
    return (result, placements[1]) if placements else result


def _with_planes_by_default(arguments: Arguments) -> Arguments:
    planar = arguments | {"to_layout": arguments["to_layout"] or "chw"}
    return with_format(with_filter_name(planar))


class TensorSteps(Steps):
    def to_tensor(
        self,
        *,
        width: int | None = None,
        height: int | None = None,
        filter: Filter | Enum | None = None,
        antialias: bool | None = None,
        fit: Fit | None = None,
        shorter: int | None = None,
        like: ResizeLike | None = None,
        pad: Pixel | None = None,
        swap_rb: bool = False,
        divisor: float | None = None,
        mean: Pixel | None = None,
        std: Pixel | None = None,
        dtype: Any = None,
        to_layout: Layout | None = None,
    ) -> Self:
        """Adds warpix.to_tensor, after which an image or a list is one batch."""
        return self._then(_NAME, locals(), _with_planes_by_default)
