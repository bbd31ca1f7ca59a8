"""Hands arrays to the extension: as they are if a view describes them, and otherwise as copies."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, Literal, Protocol, TypeVar, cast

import numpy as np

from warpix import _core
from warpix._errors import ArgumentError, ArrayTypeError
from warpix._kinds import NUMPY, ON_THE_CPU, Kind, adopt, adopt_output, is_lazy


class HasShape(Protocol):
    @property
    def shape(self) -> Any: ...
    @property
    def dtype(self) -> Any: ...


Array = TypeVar("Array", bound=HasShape)
Border = Literal["constant", "replicate", "reflect", "reflect101", "wrap"]
Numbers = Sequence[float] | HasShape
Pixel = float | Numbers
Operand = tuple[Kind, Any]
Operation = Callable[..., Any]

ABSENT: Operand = (NUMPY, None)
_DTYPES = ("uint8", "uint16", "float32")
_MOST_CHANNELS = 4
_NAMES: dict[object, str] = {}  # of the dtypes met so far: NumPy takes long to name one


def dtype_name(dtype: Any, what: str = "dtype", allowed: tuple[str, ...] = _DTYPES) -> str:
    """Of a dtype of any kind, which must be one of those allowed."""
    name = _NAMES.get(dtype)
    if name is None:
        name = str(dtype).removeprefix("torch.")
        if name == str(dtype):
            with suppress(TypeError):
                name = np.dtype(dtype).name
        if name in _DTYPES:
            _NAMES[dtype] = name
    if name not in allowed:
        choices = " or ".join(filter(None, [", ".join(allowed[:-1]), allowed[-1]]))
        raise ArrayTypeError(f"{what} is {name}: use {choices}")
    return name


def check_image(array: Any, name: str = "the array") -> None:
    """Refuses what no copy would make an image."""
    dtype_name(array.dtype, f"{name}'s dtype")
    shape = tuple(array.shape)
    if not 2 <= len(shape) <= 4 or 0 in shape:
        raise ArgumentError(
            f"{name}'s shape is {shape}: give H x W, H x W x C or N x H x W x C, none of them 0"
        )
    if len(shape) > 2 and shape[-1] > _MOST_CHANNELS:
        raise ArgumentError(
            f"{name}'s shape is {shape}, which has {shape[-1]} channels: put 1 to 4 channels "
            "last, and give a stack of grey images as N x H x W x 1"
        )


def _place_name(gpu: int) -> str:
    return "the CPU" if gpu == ON_THE_CPU else f"GPU {gpu}"


def _check_together(first_kind: Kind, gpu: int, kind: Kind, array: Any) -> None:
    if kind.gpu(array) != gpu:
        places = f"{_place_name(gpu)} and {_place_name(kind.gpu(array))}"
        raise ArgumentError(f"the arrays are on {places}: move them to one device")
    if kind is not first_kind and gpu != ON_THE_CPU:
        raise ArrayTypeError(
            "the arrays are PyTorch's and CuPy's, which have a current stream each: "
            "make them one kind with from_dlpack"
        )


def _call(
    operation: Operation, sources: list[Operand], outputs: list[Operand], params: tuple[object, ...]
) -> Any:
    first_kind, first = (sources or outputs)[0]
    gpu = first_kind.gpu(first)
    exported: tuple[list[object], list[object]] = [], []
    for operands, arrays in ((sources, exported[0]), (outputs, exported[1])):
        for kind, array in operands:
            if kind is NUMPY is first_kind or array is None:
                arrays.append(array)
                continue
            if array is not first:
                _check_together(first_kind, gpu, kind, array)
            arrays.append(kind.export(array))
            if operands is outputs:
                kind.mark_written(array)
    stream = 0 if gpu == ON_THE_CPU else first_kind.stream(gpu)
    return operation((gpu, stream, tuple(exported[0]), tuple(exported[1])), *params)


def _is_viewable(kind: Kind, array: Any) -> bool:
    try:
        return array is None or _core.can_view(kind.export(array))
    except BufferError:
        return False


def packed(kind: Kind, array: Any) -> Any:
    """The array if a view describes it, or else a copy that one does."""
    if _is_viewable(kind, array):
        return array
    copy = kind.empty(array, tuple(array.shape), None)
    kind.assign(copy, array)
    return copy


def _call_with_copies(
    operation: Operation, sources: list[Operand], outputs: list[Operand], params: tuple[object, ...]
) -> Any:
    for index, (_, array) in enumerate(sources):
        if array is not None:
            check_image(array, f"input {index}" if len(sources) > 1 else "the array")
    for kind, array in outputs:
        check_image(array, "out")
        if kind is NUMPY and not array.flags.writeable:
            raise ArgumentError("out is read-only: give an array that can be written")
    stand_ins = [(kind, packed(kind, array)) for kind, array in outputs]
    sources = [(kind, packed(kind, array)) for kind, array in sources]
    result = _call(operation, sources, stand_ins, params)
    for (kind, output), (_, stand_in) in zip(outputs, stand_ins, strict=True):
        if stand_in is not output:
            kind.assign(output, stand_in)
    return result


def run(
    operation: Operation, sources: list[Operand], outputs: list[Operand], *params: object
) -> Any:
    try:
        return _call(operation, sources, outputs, params)
    except BufferError:
        pass  # so that a later error does not seem to come from this one
    return _call_with_copies(operation, sources, outputs, params)


def output_for(
    source: Operand, out: Any, shape: tuple[int, ...] | None = None, dtype: Any = None
) -> Operand:
    """The caller's output, or a new one, by default of the source's shape and dtype."""
    kind, array = source
    name = None if dtype is None else dtype_name(dtype)
    if out is None:
        return kind, kind.empty(array, array.shape if shape is None else shape, name)
    output = adopt_output(out)
    if name and name != dtype_name(output[1].dtype, "out's dtype"):
        raise ArgumentError(f"dtype is {name}, but out's is {output[1].dtype}: leave one out")
    return output


def transform(
    operation: Operation,
    image: Array,
    out: Array | None,
    params: tuple[object, ...],
    dtype: Any = None,
    if_lazy: Operation | None = None,
) -> Array:
    """An operation from one image to another of its shape."""
    result: Any = out
    # For a small NumPy array, the general way would take longer than the operation.
    if type(image) is np.ndarray and (dtype is None or out is None):
        if out is None:
            result = np.empty(image.shape, image.dtype if dtype is None else dtype_name(dtype))
        if type(result) is np.ndarray:
            try:
                operation((ON_THE_CPU, 0, (image,), (result,)), *params)
                return result  # type: ignore[return-value]
            except BufferError:
                pass
    if if_lazy and is_lazy(image):
        return cast(Array, if_lazy(operation, image, out, params, dtype))
    source = adopt(image)
    output = output_for(source, out, None, dtype)
    run(operation, [source], [output], *params)
    return cast(Array, output[1]) if out is None else out
