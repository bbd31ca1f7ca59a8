"""The shapes that a Yuv takes, its place in chains, and mosaics in chunks."""

import pickle

import numpy as np
import pytest
from kinds import KINDS, assert_same, fetch, noise, put

import warpix as wpx

HD = {"matrix": "bt709", "range": "limited"}


def rgb_of(frame, kind="nv12"):
    return wpx.color(wpx.Yuv(frame, kind, **HD), "rgb")


def test_a_known_colour():
    frame = np.array([[120, 120], [120, 120], [90, 170]], np.uint8)
    assert rgb_of(frame).tolist() == [[[196, 107, 41]] * 2] * 2


@pytest.mark.parametrize("library", KINDS)
@pytest.mark.parametrize("kind", ["nv12", "i420", "yuyv"])
def test_a_batch_is_its_frames(library, kind):
    batch = noise(3, 18, 40, 2 if kind == "yuyv" else 1)
    expected = np.stack([rgb_of(frame, kind) for frame in batch])
    assert_same(rgb_of(put(library, batch), kind), expected)
    frames = wpx.to_yuv(put(library, expected), kind, **HD)
    singles = [wpx.to_yuv(image, kind, **HD).array for image in expected]
    assert_same(frames.array, np.stack(singles).reshape(batch.shape))


@pytest.mark.parametrize("library", KINDS)
def test_planes_of_a_surface_are_viewed_and_written(library):
    packed, surface = noise(15, 40), put(library, np.zeros((24, 64), np.uint8))
    frame = wpx.Yuv([surface[:10, :40], surface[16:21, :40]], "nv12", **HD)
    assert (frame.width, frame.height, frame.array) == (40, 10, None)
    assert wpx.to_yuv(put(library, rgb_of(packed)), out=frame) is frame
    written = wpx.to_yuv(rgb_of(packed), "nv12", **HD).array
    expected = np.zeros((24, 64), np.uint8)
    expected[:10, :40], expected[16:21, :40] = written[:10], written[10:]
    assert_same(surface, expected)
    assert_same(wpx.color(frame, "rgb"), rgb_of(written))


@pytest.mark.parametrize("library", KINDS)
@pytest.mark.parametrize("shape", [(36, 50), (2, 36, 50, 1)])
def test_a_chain_starts_from_a_frame(library, shape):
    array = noise(*shape)
    frame, rgb = wpx.Yuv(put(library, array), "nv12", **HD), rgb_of(array)
    for chain in [
        wpx.Chain(),
        wpx.Chain().resize(width=17),
        wpx.Chain().color("rgb").blur(1).color("bgr").color("gray"),
        wpx.Chain().crop(1, 3).convert("float32", 1 / 255, to_layout="chw"),
    ]:
        expected = chain(rgb)
        assert_same(chain(frame), expected)
        out = put(library, np.zeros_like(expected))
        assert chain(frame, out) is out
        assert_same(out, expected)
    assert_same(wpx.Chain()(frame, layout="chw"), np.moveaxis(rgb, -1, -3))
    assert_same(wpx.color(frame, "bgr", layout="chw"), np.moveaxis(rgb[..., ::-1], -1, -3))
    assert_same(wpx.color(frame, "hsv"), wpx.color(rgb, "hsv"))
    with_alpha = fetch(wpx.color(frame, "rgb", out=put(library, noise(*rgb.shape[:-1], 4))))
    assert_same(with_alpha, wpx.reorder(rgb, "rgb", "rgba"))


def test_a_frame_can_be_pickled():
    frame = wpx.Yuv(noise(6, 8), "i420", **HD)
    assert_same(wpx.color(pickle.loads(pickle.dumps(frame)), "rgb"), wpx.color(frame, "rgb"))


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: wpx.Yuv(noise(6, 8), "nv12", range="full"), "needs a matrix.*ffprobe"),
        (lambda: wpx.Yuv(noise(6, 8), "nv12", matrix="bt709"), "needs a range.*color_range"),
        (lambda: wpx.Yuv(noise(6, 8), "nv12", matrix="709", range="full"), "bt601, bt709"),
        (lambda: rgb_of(noise(6, 8), "yv12"), "kind is 'yv12'"),
        (lambda: rgb_of(noise(6, 7)), "even width"),
        (lambda: rgb_of(noise(7, 8)), r"H \* 3 / 2"),
        (lambda: rgb_of([noise(5, 8), noise(2, 8)]), "8x5.*even"),
        (lambda: rgb_of([noise(4, 8), noise(3, 8)]), "plane 1 is 4x3"),
        (lambda: rgb_of([noise(4, 8)]), "2 planes"),
        (lambda: rgb_of(noise(6, 8), "p010"), "u16"),
        (lambda: rgb_of(noise(6, 16)[:, :8], "i420"), "three planes"),
        (lambda: wpx.blur(wpx.Yuv(noise(6, 8), "nv12", **HD), 1), "call a Chain"),
        (lambda: wpx.Chain().crop(9)(wpx.Yuv(noise(6, 8), "nv12", **HD)), "step 1: crop"),
        (lambda: wpx.to_yuv(noise(5, 8, 3), "nv12", **HD), "even width and height"),
        (
            lambda: wpx.to_yuv(noise(4, 8, 3), "nv21", out=wpx.Yuv(noise(6, 8), "nv12", **HD)),
            "contradicts",
        ),
        (lambda: wpx.color(noise(4, 8), "rgb", source="hsv"), "source is hsv"),
        (lambda: wpx.Chain().convert("float32").color("hsv")(noise(4, 8, 3)), "takes white as 1"),
    ],
)
def test_refusals(call, words):
    with pytest.raises(wpx.Error, match=words):
        call()


@pytest.mark.parametrize("chunks", [(7, 9), (1, 50), (16, 3)])
def test_a_mosaic_keeps_its_phase_in_chunks(chunks):
    dask = pytest.importorskip("dask.array")
    mosaic = noise(33, 41)
    chain = wpx.Chain().crop(1, 3).demosaic("grbg").blur(size=3).color("gray")
    expected = wpx.color(wpx.blur(wpx.demosaic(mosaic[3:, 1:], "grbg"), size=3), "gray")
    assert_same(chain(mosaic), expected)
    assert_same(chain(dask.from_array(mosaic, chunks)).compute(scheduler="sync"), expected)


@pytest.mark.parametrize("space", ["yuv", "nv12"])
def test_color_points_to_the_call_for_video(space):
    with pytest.raises(wpx.ArgumentError, match="call to_yuv"):
        wpx.color(np.zeros((4, 4, 3), np.uint8), to=space)
