"""Split, merge, reorder, convert and fill against NumPy and OpenCV."""

import cv2
import numpy as np
import pytest
from channels_ctypes import convert_params, counted_images, counted_values
from warpix_ctypes import call

DTYPES = ["uint8", "uint16", "float32"]
OPAQUE = {"uint8": 255, "uint16": 65535, "float32": 1}
SIZE = (37, 601)


def noise(dtype, channels):
    rng = np.random.default_rng(1)
    if dtype == "float32":
        return rng.uniform(-100, 400, (*SIZE, channels)).astype(dtype)
    return rng.integers(0, OPAQUE[dtype], (*SIZE, channels), dtype, endpoint=True)


def convert(context, src, dtype, scale=1, offset=0):
    return context.run("convert", src, convert_params(scale, offset), dtype)


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize(("channels", "count"), [(1, 1), (2, 2), (3, 3), (4, 4), (4, 3)])
def test_split_and_merge_match_numpy(context, dtype, channels, count):
    src = noise(dtype, channels)
    planes = np.zeros((count, *SIZE), dtype)
    merged = np.zeros_like(src)
    with context.staged(src, merged, *planes) as (whole, again, *parts):
        call("split", context.handle, whole, *counted_images(parts))
        call("merge", context.handle, *counted_images(parts), again)
    np.testing.assert_array_equal(planes, np.moveaxis(src, 2, 0)[:count])
    src[..., count:] = OPAQUE[dtype]
    np.testing.assert_array_equal(merged, src)


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize(
    ("source", "to", "code"),
    [
        (b"bgr", b"rgb", cv2.COLOR_BGR2RGB),
        (b"bgr", b"rgba", cv2.COLOR_BGR2RGBA),
        (b"rgba", b"bgr", cv2.COLOR_RGBA2BGR),
        (b"rgba", b"rgb", cv2.COLOR_RGBA2RGB),
        (b"rgba", b"bgra", cv2.COLOR_RGBA2BGRA),
        (b"y", b"yyy", cv2.COLOR_GRAY2RGB),
        (b"y", b"yyya", cv2.COLOR_GRAY2RGBA),
    ],
)
def test_reorder_matches_opencv(context, dtype, source, to, code):
    src = noise(dtype, len(source))
    dst = np.zeros((*SIZE, len(to)), dtype)
    with context.staged(src, dst) as images:
        call("reorder", context.handle, *images, source, to)
    np.testing.assert_array_equal(dst, cv2.cvtColor(src, code))


@pytest.mark.parametrize("source", DTYPES)
@pytest.mark.parametrize("to", DTYPES)
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (0.5, 0), (-1.7, 300.25), (1 / 255, -0.5)])
def test_convert_matches_float64(context, source, to, scale, offset):
    src = noise(source, 3)
    exact = src.astype("float64") * float(np.float32(scale)) + float(np.float32(offset))
    expected = exact.astype("float32")
    if to != "float32":
        expected = np.clip(np.rint(expected), 0, OPAQUE[to])
    np.testing.assert_array_equal(convert(context, src, to, scale, offset), expected)


def test_convert_to_u8_matches_opencv(context):
    src = noise("uint16", 3)
    expected = cv2.convertScaleAbs(src, alpha=1 / 128, beta=3)
    np.testing.assert_array_equal(convert(context, src, "uint8", 1 / 128, 3), expected)


def every_value(dtype):
    return np.arange(OPAQUE[dtype] + 1).astype(dtype).reshape(2, -1)


@pytest.mark.parametrize("dtype", ["uint8", "uint16"])
def test_every_integer_survives_the_unit_range(context, dtype):
    src = every_value(dtype)
    unit = convert(context, src, "float32", 1 / OPAQUE[dtype])
    assert (unit.min(), unit.max()) == (0, 1)
    np.testing.assert_array_equal(convert(context, unit, dtype, OPAQUE[dtype]), src)


def test_scaling_by_257_is_exact_both_ways(context):
    narrow, wide = every_value("uint8"), every_value("uint16")
    np.testing.assert_array_equal(convert(context, narrow, "uint16", 257), narrow * np.uint16(257))
    np.testing.assert_array_equal(convert(context, wide, "uint8", 1 / 257), np.rint(wide / 257))


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("values", [[9], [0, 255, 17]])
def test_fill_matches_numpy(context, dtype, values):
    dst = noise(dtype, 3)
    with context.staged(dst) as (image,):
        call("fill", context.handle, image, *counted_values(values))
    np.testing.assert_array_equal(dst, np.broadcast_to(values, dst.shape))
