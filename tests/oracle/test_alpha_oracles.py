"""Premultiplying and its reverse against NumPy in float64, and what they do for a filter."""

import numpy as np
import pytest

import warpix as wpx

OPAQUE = {"uint8": 255, "uint16": 65535, "float32": 1}
PAIRS = [(name, name) for name in OPAQUE] + [("uint8", "float32"), ("uint16", "float32")]


def noise(dtype, opaque, channels):
    rng = np.random.default_rng(1)
    shape = (37, 601, channels)
    if dtype == "float32":
        return rng.uniform(-0.1 * opaque, 1.2 * opaque, shape).astype(dtype)
    return rng.integers(0, opaque, shape, dtype, endpoint=True)


def assert_near(got, exact):
    """Three roundings to float at most, then one to a whole number for an integer type."""
    slack = 0
    if got.dtype != "float32":
        exact, slack = np.clip(exact, 0, OPAQUE[got.dtype.name]), 0.5
    np.testing.assert_allclose(got, exact, rtol=3 * 2.0**-24, atol=slack)


@pytest.mark.parametrize("channels", [2, 4])
@pytest.mark.parametrize(("straight", "weighted"), PAIRS)
def test_premultiply_matches_float64(back_end, straight, weighted, channels):
    src = noise(straight, OPAQUE[straight], channels)
    exact = src.astype("float64")
    exact[..., :-1] *= np.clip(exact[..., -1:] / OPAQUE[straight], 0, 1)
    got = back_end.run(wpx.premultiply, src, dtype=weighted)
    assert_near(got, exact)
    np.testing.assert_array_equal(got[..., -1], src[..., -1])


@pytest.mark.parametrize("channels", [2, 4])
@pytest.mark.parametrize(("straight", "weighted"), PAIRS)
def test_unpremultiply_matches_float64(back_end, straight, weighted, channels):
    src = noise(weighted, OPAQUE[straight], channels)
    exact = src.astype("float64")
    alpha = exact[..., -1]
    seen = (alpha if straight == "float32" else np.rint(alpha)) > 0
    exact[seen, :-1] /= np.minimum(exact[seen, -1:] / OPAQUE[straight], 1)
    exact[~seen, :-1] = 0
    assert_near(back_end.run(wpx.unpremultiply, src, dtype=straight), exact)


def test_a_blurred_shape_keeps_its_colour(back_end):
    src = np.full((40, 40, 4), (0, 255, 0, 0), "uint8")
    src[15:25, 15:25] = (250, 10, 128, 255)
    blurred = back_end.run(wpx.blur, back_end.run(wpx.premultiply, src, dtype="float32"), sigma=3)
    got = back_end.run(wpx.unpremultiply, blurred, dtype="uint8")
    seen = got[..., 3] > 0
    assert seen.sum() > 400
    assert (got[seen, :3] == (250, 10, 128)).all()
    assert not got[~seen].any()


@pytest.mark.parametrize("dtype", ["uint8", "uint16"])
def test_an_opaque_picture_is_only_converted(back_end, dtype):
    src = noise(dtype, OPAQUE[dtype], 4)
    src[..., 3] = OPAQUE[dtype]
    reals = back_end.run(wpx.premultiply, src, dtype="float32")
    np.testing.assert_array_equal(reals, src)
    overshot = reals * np.float32(1.5)
    expected = np.clip(np.rint(overshot), 0, OPAQUE[dtype])
    np.testing.assert_array_equal(back_end.run(wpx.unpremultiply, overshot, dtype=dtype), expected)
