"""Photos of every mode become one batch."""

import numpy as np
import pytest
from kinds import assert_same, noise
from PIL import Image

import warpix as wpx

SIZE = {"width": 20, "height": 12}
RGB, RGBA = noise(30, 40, 3), noise(30, 40, 4)
CURE = r'load\(path, mode="rgb"\)'


@pytest.mark.parametrize(
    ("mode", "name"),
    [(mode, "a.png") for mode in ["1", "L", "P", "RGB"]] + [("L", "a.jpg"), ("RGB", "a.jpg")],
)
def test_an_opaque_photo_has_pillows_bytes(mode, name):
    Image.fromarray(RGB).convert(mode).save(name)
    with Image.open(name) as image:
        assert_same(wpx.load(name, mode="rgb"), np.asarray(image.convert("RGB")))


@pytest.mark.parametrize("dtype", ["uint8", "uint16"])
@pytest.mark.parametrize("channels", [1, 2, 3, 4])
@pytest.mark.parametrize(("background", "behind"), [(None, 255), ((9, 0, 200), (9, 0, 200))])
def test_depths_are_scaled_and_alpha_is_laid_over_the_background(
    dtype, channels, background, behind
):
    pixels = noise(30, 40, channels, dtype=dtype)
    shares = pixels / np.iinfo(dtype).max
    alpha = 1 if channels % 2 else shares[..., -1:]
    colours = shares[..., :3] if channels > 2 else shares[..., [0, 0, 0]]
    exact = colours * 255 * alpha + np.array(behind) * (1 - alpha)
    found = wpx.decode(wpx.encode(pixels, "png"), mode="RGB", background=background)
    assert_same(found, np.rint(exact).astype(np.uint8))


def test_alpha_is_flattened_as_reorder_does():
    found = wpx.decode(wpx.encode(RGBA, "png"), mode="rgb")
    assert_same(found, wpx.reorder(RGBA, to="rgb", alpha=True))


def test_floats_are_clipped_with_a_warning():
    data = wpx.encode(np.float32([[0, 0.2, 1, 1.05]]), "tif")
    with pytest.warns(wpx.FileWarning, match="clipped"):
        assert wpx.decode(data, mode="rgb").tolist() == [[[x] * 3 for x in (0, 51, 255, 255)]]


@pytest.mark.parametrize(
    ("pixels", "options", "words"),
    [
        (RGBA, {"last_channel": "band"}, "a band, not alpha"),
        (np.float32(RGB), {}, "would be blank"),
        (np.uint16(RGB), {}, "would be blank"),
    ],
)
def test_what_is_no_photo_is_refused_by_name(pixels, options, words):
    wpx.save(pixels, "src.tif", **options)
    with pytest.raises(wpx.ArgumentError, match=f"^src.tif: .*{words}"):
        wpx.load("src.tif", mode="rgb")


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"mode": "L"}, 'give "rgb"'),
        ({"mode": "rgb", "raw_numbers": True}, "leave one out"),
        ({"background": "black"}, "would not show"),
        ({"mode": "rgb", "background": "mauve"}, "give white, black"),
    ],
)
def test_options_that_cannot_hold_are_refused(options, words):
    with pytest.raises(wpx.ArgumentError, match=words):
        wpx.decode(wpx.encode(RGB, "png"), **options)


@pytest.mark.parametrize(
    ("odd", "words"),
    [
        (RGB[..., 0], "grey, but images.1. is RGB"),
        (RGBA, "RGBA, but images.1. is RGB"),
        (Image.fromarray(RGBA), "RGBA, but images.1. is RGB"),
        (np.uint16(RGB), "uint16, but images.1. is uint8"),
    ],
)
def test_a_mixed_list_is_told_the_cure(odd, words):
    for usual in RGB, Image.fromarray(RGB):
        with pytest.raises(wpx.ArgumentError, match=rf"images\[0\] is {words}.*{CURE}"):
            wpx.to_tensor([odd, usual], **SIZE)


@pytest.mark.parametrize("odd", [RGB[..., 0], RGBA])
def test_three_means_for_other_channels_are_told_the_cure(odd):
    options = SIZE | {"mean": (0.4, 0.5, 0.6)}
    for call in [
        lambda: wpx.to_tensor(odd, **options),
        lambda: wpx.Chain().to_tensor(**options)([RGB, odd]),
        lambda: wpx.Chain().to_tensor(**SIZE)([RGB, odd]),
    ]:
        with pytest.raises(wpx.ArgumentError, match=CURE):
            call()
