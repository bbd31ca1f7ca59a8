"""Filters a Dask array chunk by chunk, with exactly the bytes of the whole image."""

import importlib
from copy import deepcopy
from typing import Any

import numpy as np

from warpix._arrays import Operation, check_image, output_for, run, transform
from warpix._errors import ArgumentError
from warpix._kinds import NUMPY, refuse_mask


def _filter_chunk(chunk: Any, operation: Operation, params: Any, result_dtype: Any) -> Any:
    return transform(operation, chunk, None, params, result_dtype)


def _measure(operation: Operation, image: Any, params: Any, dtype: Any) -> tuple[int, int, Any]:
    """Has the library check the parameters. Gives their reach along y and x, and the dtype."""
    sample = NUMPY, np.zeros((1, 1, image.shape[-1] if image.ndim > 2 else 1), image.dtype)
    output = output_for(sample, None, None, dtype)
    left, right, up, down = run(operation, [sample], [output], *params, True)
    return max(up, down), max(left, right), output[1].dtype


def filter_chunks(operation: Operation, image: Any, out: Any, params: Any, dtype: Any) -> Any:
    """`params` ends with the border and its value."""
    if out is not None:
        raise ArgumentError("a Dask array's result is lazy: leave out `out`, and store() it")
    if np.isnan(image.shape).any():
        raise ArgumentError("the Dask array's shape is not known: call compute_chunk_sizes()")
    check_image(image)
    refuse_mask(image._meta)
    params = deepcopy(params)  # the caller may change its border value before the chunks are made
    chunks = image.chunks
    image = image.rechunk(tuple(tuple(filter(None, sizes)) for sizes in image.chunks))
    reach_y, reach_x, result_dtype = _measure(operation, image, params, dtype)
    rows = 1 if image.ndim == 4 else 0
    reach = {rows: reach_y, rows + 1: reach_x}

    # A halo comes from the next chunk alone, so an axis that is short beside it stays whole.
    whole = [axis for axis in reach if image.shape[axis] <= 2 * reach[axis]]
    image = image.rechunk(dict.fromkeys([*whole, *range(rows + 2, image.ndim)], -1))
    halo = {axis: reach.get(axis, 0) * (image.numblocks[axis] > 1) for axis in range(image.ndim)}

    # A chunk's outer edge is the image's, where the library makes up the border. Only a wrap needs
    # pixels from elsewhere.
    result = importlib.import_module("dask.array").map_overlap(
        _filter_chunk,
        image,
        depth=halo,
        boundary="periodic" if params[-2] == "wrap" else "none",
        dtype=result_dtype,
        meta=image._meta.astype(result_dtype),
        operation=operation,
        params=params,
        result_dtype=result_dtype,
    )
    # A store without a lock is safe only if the chunks still line up with the target's.
    return result.rechunk(chunks)
