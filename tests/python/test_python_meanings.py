"""Alpha and white keep their meanings from step to step, or the step is refused."""

import numpy as np
import pytest
from kinds import KINDS, assert_same, fetch, noise, put

import warpix as wpx

every_kind = pytest.mark.parametrize("kind", KINDS)
START = wpx.Chain()
RGBA = noise(9, 37, 4)


@pytest.mark.parametrize(
    ("pixels", "to", "alpha", "cure"),
    [
        (RGBA, "rgb", False, "set alpha=True"),
        (RGBA, "bgra", True, "drop alpha"),
        (RGBA, "a", True, "keep a colour"),
        (RGBA[..., :3], "bgr", False, "has no alpha"),
    ],
)
def test_a_background_that_would_not_show_is_refused(pixels, to, alpha, cure):
    with pytest.raises(wpx.ArgumentError, match=cure) as raised:
        wpx.reorder(pixels, to=to, background=(0, 0, 0), alpha=alpha)
    assert raised.value.parameter == "background"


@every_kind
@pytest.mark.parametrize("background", [None, (1, 0.2, 0)])
@pytest.mark.parametrize(("dtype", "white", "slack"), [("uint8", 255, 1), ("float32", 1, 1e-6)])
def test_premultiplied_colours_are_laid_over_the_background(kind, background, dtype, white, slack):
    pixels = (RGBA / 255 * white + (white > 1) / 2).astype(dtype)
    pixels[0, :2, 3] = 0, white
    opacity = pixels[..., 3:] / white
    exact = pixels[..., :3] * opacity + (1 - opacity) * white * np.array(background or (1, 1, 1))
    chain = START.premultiply().reorder(to="rgb", background=background)
    got = fetch(chain(put(kind, pixels), alpha=True))
    assert np.abs(got - exact).max() <= slack
    assert_same(got, chain(pixels, alpha=True))


@pytest.mark.parametrize("source", ["argb", "xrgb", "ABGR"])
def test_letters_may_not_contradict_alpha(source):
    with pytest.raises(wpx.ArgumentError, match="last channel is said to be alpha") as raised:
        wpx.reorder(RGBA, source, "rgb", alpha=True)
    assert raised.value.parameter == "source"


def test_moved_alpha_is_not_taken_for_a_colour():
    moved = START.reorder(to="argb")
    later = [moved.blur(2), moved.swirl(), moved.gamma(2), moved.convert("float32")]
    for chain in [*later, moved.reorder("argb", "rgb")]:
        with pytest.raises(wpx.ArgumentError, match=r"step 1 moved alpha.*reorder last") as raised:
            chain(RGBA, alpha=True)
        assert raised.value.step == 2
    planes = moved.crop(1).convert(to_layout="chw")(RGBA, alpha=True)
    assert_same(planes, RGBA[:, 1:, [3, 0, 1, 2]].transpose(2, 0, 1))
    assert_same(moved.blur(2)(RGBA), wpx.blur(RGBA[..., [3, 0, 1, 2]], 2))


@pytest.mark.parametrize("dtype", ["uint16", "float32", "float16"])
@pytest.mark.parametrize(
    ("name", "arguments", "alpha"),
    [
        ("gamma", {"gamma": 2}, False),
        ("reorder", {"to": "rgb"}, True),
        ("reorder", {"to": "r1b"}, False),
        ("premultiply", {}, False),
        ("unpremultiply", {}, False),
    ],
)
def test_white_is_not_guessed_after_widening(dtype, name, arguments, alpha):
    def run(start):
        return getattr(start.crop(), name)(**arguments)(RGBA, alpha=alpha)

    with pytest.raises(wpx.ArgumentError, match=r"step 1 kept numbers that go up to 255.*scale"):
        run(START.convert(dtype))
    wide = wpx.convert(RGBA, dtype, alpha=alpha)
    assert_same(run(START.convert(dtype, 1)), getattr(wpx, name)(wide, alpha=alpha, **arguments))
    assert_same(run(START.convert(dtype).convert("uint8")), run(START))


def test_other_steps_widen_too():
    for start in START.convolve("box", dtype="float32"), START.premultiply("float32"):
        with pytest.raises(wpx.ArgumentError, match="convert them first"):
            start.reorder(to="rgb")(RGBA, alpha=True)
    assert START.premultiply("float32").blur(1).unpremultiply("uint8")(RGBA).dtype == np.uint8


@every_kind
def test_one_value_leaves_alpha_opaque(kind):
    images = [put(kind, RGBA), put(kind, RGBA.astype(np.uint16))]
    for got, opaque in zip(START.fill(128)(images, alpha=True), [255, 65535], strict=True):
        assert (fetch(got) == [128, 128, 128, opaque]).all()
    assert (fetch(START.fill(128)(images[0])) == 128).all()

    def blur(value):
        return fetch(wpx.blur(images[0], 2, border="constant", border_value=value, alpha=True))

    assert_same(blur(128), blur([128, 128, 128, 255]))
    assert_same(blur(0), blur([0, 0, 0, 255]))
    assert_same(blur(None), blur([0, 0, 0, 0]))
