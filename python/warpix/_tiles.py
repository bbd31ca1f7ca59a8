"""Resizes a Dask array: each tile of the result is made from the region that its taps reach."""

import importlib
import math
from typing import Any, NamedTuple

from warpix import _core
from warpix._arrays import HWC, run, type_of
from warpix._errors import ArgumentError
from warpix._kinds import adopt
from warpix._runner import Runner
from warpix._steps import Step

_ROWS, _COLUMNS = 1, 2  # of N x H x W x C
_LEAST_ENLARGED_TILE = 1024  # so that a small source does not make a multitude of tasks
# A task may read the greater of these.
_MOST_BYTES, _MOST_CHUNKS = 512 << 20, 16


class _Span(NamedTuple):
    """A tile along one axis: what it makes of the result, and what it reads of the source."""

    made: range
    read: range


def _cut_axis(image: Any, chain: object, size: tuple[int, int], axis: int) -> list[_Span]:
    """Equal tiles, none of which reads much more than a chunk and the filter's width."""
    length, chunk = size[axis - 1], max(image.chunks[axis])

    def span(start: int, count: int) -> _Span:
        count = min(count, length - start)
        part = (0, start, size[1], count) if axis == _ROWS else (start, 0, count, size[0])
        x, y, width, height = _core.source_region(chain, image.shape, type_of(image.dtype), part)
        first, extent = (y, height) if axis == _ROWS else (x, width)
        read = range(max(first, 0), min(first + extent, image.shape[axis]))
        # Padding reads nothing, but no view is empty.
        return _Span(range(start, start + count), read or range(1))

    most = chunk + 2 * len(span(length // 2, 1).read)
    count = min(length, max(chunk, _LEAST_ENLARGED_TILE))
    while True:
        spans = [span(start, count) for start in range(0, length, count)]
        longest = max(len(each.read) for each in spans)
        if longest <= most or count == 1:
            return spans
        count = max(min(count * chunk // longest, count - 1), 1)


def _check_regions(image: Any, rows: list[_Span], columns: list[_Span]) -> None:
    """A pixel's sums cannot be split among tasks without changing its bytes."""
    height, width = (max(len(span.read) for span in spans) for spans in (rows, columns))
    pixel = image.chunksize[0] * image.shape[3] * image.dtype.itemsize
    most = max(_MOST_BYTES, _MOST_CHUNKS * math.prod(image.chunksize[1:3]) * pixel)
    if height * width * pixel > most:
        raise ArgumentError(
            f"resize: it shrinks so much that one task would hold {width}x{height} pixels, or "
            f"{height * width * pixel >> 20} MiB, and the limit is {_MOST_BYTES >> 20} MiB or "
            f"{_MOST_CHUNKS} chunks: shrink by 100 times first and then to the size; or, if "
            "memory allows, rechunk to larger chunks"
        )


def _gathered(image: Any, spans: list[_Span], axis: int) -> Any:
    """A chunk for each span along that axis, which holds what it reads."""
    before = (slice(None),) * axis
    parts = [
        image[(*before, slice(read.start, read.stop))].rechunk({axis: -1}) for _, read in spans
    ]
    return importlib.import_module("dask.array").concatenate(parts, axis)


class _Tiles(NamedTuple):
    step: Step
    meaning: tuple[int, int]
    whole: tuple[int, int]  # the source's width and height
    rows: list[_Span]
    columns: list[_Span]

    def resize(self, region: Any, block_id: tuple[int, ...]) -> Any:
        row, column = self.rows[block_id[_ROWS]], self.columns[block_id[_COLUMNS]]
        kind, source = adopt(region)
        shape = (len(source), len(row.made), len(column.made), source.shape[3])
        result = kind.empty(source, shape, None)
        tile = (*self.whole, column.read.start, row.read.start, column.made.start, row.made.start)
        params = (*self.meaning, *self.step, tile)
        run(_core.resize_part, [(kind, source)], [(kind, result)], params, (HWC, HWC))
        return result


def resize_in_tiles(image: Any, step: Step, size: tuple[int, int], meaning: tuple[int, int]) -> Any:
    """Of N x H x W x C, to a height and width. `meaning` is its wpx_alpha and wpx_order."""
    chain = Runner([step]).create()
    rows, columns = (_cut_axis(image, chain, size, axis) for axis in (_ROWS, _COLUMNS))
    _check_regions(image, rows, columns)
    regions = _gathered(_gathered(image.rechunk({3: -1}), rows, _ROWS), columns, _COLUMNS)
    tiles = _Tiles(step, meaning, (image.shape[_COLUMNS], image.shape[_ROWS]), rows, columns)
    lengths = [tuple(len(span.made) for span in spans) for spans in (rows, columns)]
    dtype = image.dtype.newbyteorder("=")
    return regions.map_blocks(
        tiles.resize,
        chunks=(regions.chunks[0], *lengths, regions.chunks[3]),
        dtype=dtype,
        meta=image._meta.astype(dtype),
    )
