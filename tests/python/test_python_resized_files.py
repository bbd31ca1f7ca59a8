"""A save that is told of a resize keeps the picture's place on the ground."""

import io

import numpy as np
import pytest
import tifffile

import warpix as wpx

SCALE, TIES = 33550, 33922


@pytest.mark.parametrize(
    ("told", "scale", "corner"),
    [
        ({"changes": ["resized"]}, (60, 40), (500, 900)),
        ({"changes": ["resized"], "box": (2, 4, 12, 9)}, (30, 20), (560, 820)),
        ({"box": (2, 4, 12, 9)}, (30, 20), (560, 820)),
    ],
)
def test_georeferencing_follows_a_resize(told, scale, corner):
    source = io.BytesIO()
    tags = [(SCALE, "d", 3, (30, 20, 0)), (TIES, "d", 6, (0, 0, 0, 500, 900, 0))]
    tifffile.imwrite(source, np.zeros((10, 20), np.uint8), extratags=tags)
    pixels, info = wpx.decode_with_info(source.getvalue())
    small = wpx.resize(pixels, width=10, height=5, box=told.get("box"))
    with tifffile.TiffFile(io.BytesIO(wpx.encode(small, "tif", info=info, **told))) as file:
        step, tie = (file.pages.first.tags[code].value for code in (SCALE, TIES))
    assert step[:2] == scale
    assert (tie[3] - tie[0] * step[0], tie[4] + tie[1] * step[1]) == corner


@pytest.mark.parametrize("box", [(1, 2), "whole", (5, 0, 5, 9), 3])
def test_a_box_needs_four_edges(box):
    with pytest.raises(wpx.ArgumentError, match="left, top, right and bottom"):
        wpx.encode(np.zeros((4, 4), np.uint8), "png", box=box)
