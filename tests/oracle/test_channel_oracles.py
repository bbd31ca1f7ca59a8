"""Split, merge, reorder, convert and fill against NumPy and OpenCV."""

import cv2
import numpy as np
import pytest

import warpix as wpx

DTYPES = ["uint8", "uint16", "float32"]
OPAQUE = {"uint8": 255, "uint16": 65535, "float32": 1}
SIZE = (37, 601)


def noise(dtype, channels):
    rng = np.random.default_rng(1)
    if dtype == "float32":
        return rng.uniform(-100, 400, (*SIZE, channels)).astype(dtype)
    return rng.integers(0, OPAQUE[dtype], (*SIZE, channels), dtype, endpoint=True)


def convert(back_end, src, dtype, scale=1, offset=0):
    return back_end.run(wpx.convert, src, dtype=dtype, scale=scale, offset=offset)


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize(("channels", "count"), [(1, 1), (2, 2), (3, 3), (4, 4), (4, 3)])
def test_split_and_merge_match_numpy(back_end, dtype, channels, count):
    src = noise(dtype, channels)
    planes = [back_end.put(np.zeros(SIZE, dtype)) for _ in range(count)]
    wpx.split(back_end.put(src), out=planes)
    merged = back_end.fetch(wpx.merge(planes, out=back_end.put(np.zeros_like(src))))
    np.testing.assert_array_equal(list(map(back_end.fetch, planes)), np.moveaxis(src, 2, 0)[:count])
    src[..., count:] = OPAQUE[dtype]
    np.testing.assert_array_equal(merged, src)


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize(
    ("source", "to", "code"),
    [
        ("bgr", "rgb", cv2.COLOR_BGR2RGB),
        ("bgr", "rgba", cv2.COLOR_BGR2RGBA),
        ("rgba", "bgr", cv2.COLOR_RGBA2BGR),
        ("rgba", "rgb", cv2.COLOR_RGBA2RGB),
        ("rgba", "bgra", cv2.COLOR_RGBA2BGRA),
        ("y", "yyy", cv2.COLOR_GRAY2RGB),
        ("y", "yyya", cv2.COLOR_GRAY2RGBA),
    ],
)
def test_reorder_matches_opencv(back_end, dtype, source, to, code):
    src = noise(dtype, len(source))
    dst = back_end.run(wpx.reorder, src, source=source, target=to)
    np.testing.assert_array_equal(dst, cv2.cvtColor(src, code))


@pytest.mark.parametrize("source", DTYPES)
@pytest.mark.parametrize("to", DTYPES)
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (0.5, 0), (-1.7, 300.25), (1 / 255, -0.5)])
def test_convert_matches_float64(back_end, source, to, scale, offset):
    src = noise(source, 3)
    exact = src.astype("float64") * float(np.float32(scale)) + float(np.float32(offset))
    expected = exact.astype("float32")
    if to != "float32":
        expected = np.clip(np.rint(expected), 0, OPAQUE[to])
    np.testing.assert_array_equal(convert(back_end, src, to, scale, offset), expected)


def test_convert_to_u8_matches_opencv(back_end):
    src = noise("uint16", 3)
    expected = cv2.convertScaleAbs(src, alpha=1 / 128, beta=3)
    np.testing.assert_array_equal(convert(back_end, src, "uint8", 1 / 128, 3), expected)


def every_value(dtype):
    return np.arange(OPAQUE[dtype] + 1).astype(dtype).reshape(2, -1)


@pytest.mark.parametrize("dtype", ["uint8", "uint16"])
def test_every_integer_survives_the_unit_range(back_end, dtype):
    src = every_value(dtype)
    unit = convert(back_end, src, "float32", 1 / OPAQUE[dtype])
    assert (unit.min(), unit.max()) == (0, 1)
    np.testing.assert_array_equal(convert(back_end, unit, dtype, OPAQUE[dtype]), src)


def test_scaling_by_257_is_exact_both_ways(back_end):
    narrow, wide = every_value("uint8"), every_value("uint16")
    np.testing.assert_array_equal(convert(back_end, narrow, "uint16", 257), narrow * np.uint16(257))
    np.testing.assert_array_equal(convert(back_end, wide, "uint8", 1 / 257), np.rint(wide / 257))


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("values", [9, [0, 255, 17]])
def test_fill_matches_numpy(back_end, dtype, values):
    dst = back_end.run(wpx.fill, noise(dtype, 3), value=values)
    np.testing.assert_array_equal(dst, np.broadcast_to(values, dst.shape))
