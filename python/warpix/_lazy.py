"""Runs steps on a Dask array chunk by chunk, with exactly the bytes of the whole image."""

import importlib
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

import numpy as np

from warpix import _core
from warpix._arrays import CHW, DTYPE_OF_TYPE, Layout, axes_of, check_image, type_of
from warpix._descriptors import DESCRIPTORS, OperationKind
from warpix._errors import ArgumentError, ArrayTypeError, Error
from warpix._kinds import adopt, numpy_dtype, refuse_mask
from warpix._runner import Runner
from warpix._steps import Step, needs_of
from warpix._tiles import resize_in_tiles


class _Survey(NamedTuple):
    """What the library says of a step."""

    region: tuple[int, int, int, int]  # the x, y, width and height of what it reads
    height: int
    width: int
    channels: int
    type: int
    source_alpha: int
    source_order: int
    ndim: int

    def halo(self) -> tuple[int, int]:
        """Along y and x. A mirrored border reads as far inwards as the kernel reaches outwards."""
        x, y, width, height = self.region
        return max(-y, y + height - self.height), max(-x, x + width - self.width)


_Surveyed = tuple[Step, _Survey]


def _survey(steps: Sequence[Step], image: Any, axes: int, alpha: int) -> list[_Surveyed]:
    """Has the library check the steps against the image."""
    for index, (name, _) in enumerate(steps):
        if DESCRIPTORS[name].kind == OperationKind.WARP or DESCRIPTORS[name].operands:
            raise ArrayTypeError(
                f"chain: step {index + 1}: {name}: a pixel may come from anywhere, so no chunk of "
                "a Dask array can be made from its neighbours alone: compute() the array first"
            ).about(None, index + 1)
        if name == "to_tensor":
            raise ArrayTypeError(
                f"chain: step {index + 1}: to_tensor: a model's input is not lazy: resize the Dask "
                "array, and compute() that first"
            ).about(None, index + 1)
    type = type_of(image.dtype)
    surveys = _core.survey_chain(Runner(steps).create(), image.shape, type, axes, alpha)
    return [(step, _Survey(*fields)) for step, fields in zip(steps, surveys, strict=True)]


def _is_crop(step: Step) -> bool:
    return DESCRIPTORS[step[0]].kind == OperationKind.COPY


def _is_resize(step: Step) -> bool:
    return DESCRIPTORS[step[0]].kind == OperationKind.RESIZE


def _wraps(step: Step) -> bool:
    return step[1].get("border") == "wrap"


def _stretches(surveyed: list[_Surveyed]) -> Iterator[list[_Surveyed]]:
    """The runs of steps that share one exchange of halos.

    A chunk at the image's edge lets the library make up the border. A wrap needs pixels from the
    far edge instead, and a crop or a resize moves the edges, so each of those stands alone.
    """
    stretch: list[_Surveyed] = []
    for each in surveyed:
        if _is_crop(each[0]) or _is_resize(each[0]) or _wraps(each[0]):
            yield from filter(None, [stretch, [each]])
            stretch = []
        else:
            stretch.append(each)
    yield from filter(None, [stretch])


def _run_chunk(chunk: Any, runner: Runner, alpha: int) -> Any:
    return runner.run([adopt(chunk)], None, "hwc", alpha)[0]


def _in_even_chunks(sizes: Sequence[int], least: int) -> tuple[int, ...]:
    """Moves the cuts to even places, so that no chunk is shorter than `least`."""
    cuts = [0]
    for end in accumulate(sizes[:-1]):
        if cuts[-1] + least <= end - end % 2 <= sum(sizes) - least:
            cuts.append(end - end % 2)
    return tuple(end - start for start, end in pairwise([*cuts, sum(sizes)]))


def _run_stretch(image: Any, stretch: list[_Surveyed]) -> Any:
    overlap = importlib.import_module("dask.array.overlap")
    first, last = stretch[0][1], stretch[-1][1]
    reach = {axis: sum(survey.halo()[axis - 1] for _, survey in stretch) for axis in (1, 2)}
    # Each chunk of a mosaic, with its halo, must start on the same colour.
    if any(name == "demosaic" for (name, _), _ in stretch):
        reach = {axis: halo + halo % 2 for axis, halo in reach.items()}
        image = image.rechunk({a: _in_even_chunks(image.chunks[a], reach[a]) for a in reach})
    # A halo comes from the next chunk alone, so an axis that is short beside it stays whole.
    whole = [axis for axis in reach if image.shape[axis] <= 2 * reach[axis]]
    image = image.rechunk(dict.fromkeys([*whole, 3], -1))
    halo = {axis: reach.get(axis, 0) * (image.numblocks[axis] > 1) for axis in range(4)}
    boundary = "periodic" if _wraps(stretch[0][0]) else "none"
    has_halo = any(halo.values())
    if has_halo:
        image = overlap.overlap(image, halo, boundary)
    # The axes are turned once, at the end.
    steps = [(name, given | {"layout": None, "to_layout": None}) for (name, given), _ in stretch]
    dtype = numpy_dtype(DTYPE_OF_TYPE[last.type])
    image = image.map_blocks(
        _run_chunk,
        Runner(steps),
        first.source_alpha,
        chunks=(*image.chunks[:3], (last.channels,)),
        dtype=dtype,
        meta=image._meta.astype(dtype),
    )
    return overlap.trim_internal(image, halo, boundary) if has_halo else image


def _without_empty_chunks(image: Any) -> Any:
    return image.rechunk(tuple(tuple(filter(None, sizes)) for sizes in image.chunks))


def _run_batch(image: Any, surveyed: list[_Surveyed]) -> Any:
    """From and to N x H x W x C."""
    chunks = list(image.chunks)
    image = _without_empty_chunks(image)
    for stretch in _stretches(surveyed):
        step, survey = stretch[0]
        if _is_crop(step):
            x, y, width, height = survey.region
            part = np.s_[:, y : y + height, x : x + width]
            chunks[:3] = image.rechunk((*chunks[:3], image.chunks[3]))[part].chunks[:3]
            image = _without_empty_chunks(image[part])
        elif _is_resize(step):
            size, meaning = (
                (survey.height, survey.width),
                (survey.source_alpha, survey.source_order),
            )
            image = resize_in_tiles(image, step, size, meaning)
            chunks[1:3] = image.chunks[1:3]
        else:
            image = _run_stretch(image, stretch)
    if sum(chunks[3]) != image.shape[3]:
        chunks[3] = -1
    # A store without a lock is safe only if the chunks still line up with the target's.
    return image.rechunk(tuple(chunks))


def run_lazily(
    steps: Sequence[Step], image: Any, out: Any, layout: Layout | None, alpha: int, is_chain: bool
) -> Any:
    if out is not None:
        message = "a Dask array's result is lazy: leave out `out`, and store() it"
        raise ArgumentError(message).about("out")
    if np.isnan(image.shape).any():
        raise ArgumentError("the Dask array's shape is not known: call compute_chunk_sizes()")
    axes = axes_of(image.shape, layout)
    check_image(image, axes=axes)
    refuse_mask(image._meta)
    try:
        surveyed = _survey(steps, image, axes, alpha)
    except Error as error:
        if not is_chain:
            error.args, error.step = (str(error).removeprefix("chain: step 1: "),), None
        raise
    if not surveyed:
        return image.copy()

    if image.ndim == 2:
        batch = image[None, :, :, None]
    else:
        batch = image if image.ndim == 4 else image[None]
        batch = batch.transpose(0, 2, 3, 1) if axes >= CHW else batch
    result = _run_batch(batch, surveyed)
    ndim = surveyed[-1][1].ndim
    if ndim == 2:
        return result[0, :, :, 0]
    result = result.transpose(0, 3, 1, 2) if (needs_of(steps)[1] or axes) >= CHW else result
    return result if ndim == 4 else result[0]
