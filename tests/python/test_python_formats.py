"""Halves, channels first, and alpha."""

import importlib.util
import tracemalloc
from functools import partial

import numpy as np
import pytest
from kinds import KINDS, assert_same, fetch, library_for, noise, put

import warpix as wpx

every_kind = pytest.mark.parametrize("kind", KINDS)
torch_kinds = pytest.mark.parametrize("kind", ["torch", "torch-cuda"])
POSITIONS = noise(7, 8, 2).astype(np.float32) / 23
OPERATIONS = {
    "blur": partial(wpx.blur, sigma=1.5),
    "sharpen": partial(wpx.sharpen, border="constant", border_value=(1, 0.5, 0.25, 0)),
    "convolve": partial(wpx.convolve, kernel=noise(3, 4), normalize=True),
    "swirl": partial(wpx.swirl, strength=2),
    "remap": wpx.remap,
    "reorder": partial(wpx.reorder, source="rgba", target="bg1"),
    "convert": partial(wpx.convert, scale=0.3, offset=0.1),
    "premultiply": wpx.premultiply,
    "unpremultiply": wpx.unpremultiply,
    "crop": partial(wpx.crop, x=1, y=2, width=6),
    "copy": wpx.copy,
    "fill": lambda a, **options: wpx.fill(wpx.copy(a, **options), (0.1, 0.2, 0.3, 1), **options),
    "split and merge": lambda a, **options: wpx.merge(wpx.split(a, **options)[::-1], **options),
}
UNIT = (noise(2, 9, 11, 4).astype(np.float32) + 1) / 256


def operations_for(kind):
    return (OPERATIONS | {"remap": partial(wpx.remap, map_x=put(kind, POSITIONS))}).items()


def reference(name, pixels):
    return dict(operations_for("numpy"))[name](pixels)


@every_kind
def test_float16_is_float32_rounded_once(kind):
    halves = (UNIT * 0.77).astype(np.float16)
    for name, operation in operations_for(kind):
        expected = reference(name, halves.astype(np.float32)).astype(np.float16)
        assert_same(operation(put(kind, halves)), expected)


@torch_kinds
def test_bfloat16_is_float32_rounded_once(kind):
    torch = library_for(kind)
    halves = put(kind, UNIT * 0.77).bfloat16()
    for name, operation in operations_for(kind):
        expected = torch.from_numpy(reference(name, halves.float().cpu().numpy())).bfloat16()
        result = operation(halves)
        assert result.dtype == torch.bfloat16
        assert torch.equal(result.cpu(), expected), name
    assert torch.equal(wpx.convert(put(kind, UNIT * 0.77), torch.bfloat16), halves)


def test_numpys_bfloat16_comes_from_ml_dtypes():
    if not importlib.util.find_spec("ml_dtypes"):
        with pytest.raises(wpx.ArrayTypeError, match="install ml_dtypes"):
            wpx.convert(UNIT, "bfloat16")
        return
    halves = wpx.convert(UNIT * 0.77, "bfloat16")
    assert_same(halves, (UNIT * 0.77).astype("bfloat16"))
    for name, operation in operations_for("numpy"):
        for array in [halves, halves[:, ::-1]]:
            expected = reference(name, array.astype(np.float32)).astype("bfloat16")
            assert_same(operation(array), expected)
    assert_same(wpx.decode(wpx.encode(halves[0], "tif")), halves[0].astype(np.float32))


def channels_first(array):
    return np.ascontiguousarray(np.moveaxis(array, -1, -3))


@every_kind
def test_planes_give_what_interleaved_channels_give(kind):
    for name, operation in operations_for(kind):
        expected = channels_first(reference(name, UNIT))
        assert_same(operation(put(kind, channels_first(UNIT))), expected)
        assert_same(operation(put(kind, channels_first(UNIT[0])), layout="chw"), expected[0])


@torch_kinds
@pytest.mark.parametrize("memory", ["contiguous_format", "channels_last"])
def test_a_tensor_keeps_its_memory_format(kind, memory):
    memory_format = getattr(library_for(kind), memory)
    source = put(kind, channels_first(UNIT)).contiguous(memory_format=memory_format)
    for name, operation in operations_for(kind):
        result = operation(source)
        assert_same(result, channels_first(reference(name, UNIT)))
        assert name == "split and merge" or result.is_contiguous(memory_format=memory_format)


@every_kind
def test_channels_first_are_not_copied(kind, monkeypatch):
    pixels = noise(2, 20, 30, 3)
    planar = put(kind, channels_first(pixels))
    interleaved = library_for(kind).moveaxis(put(kind, pixels), -1, 1)
    outs = [put(kind, channels_first(pixels)), library_for(kind).moveaxis(put(kind, pixels), -1, 1)]
    monkeypatch.setattr(wpx._arrays, "packed", lambda *_: pytest.fail("an array was copied"))
    for source in [planar, interleaved]:
        for out in outs:
            wpx.blur(source[:, :, 1:, 2:], 1, out=out[:, :, 1:, 2:])
            assert_same(out[:, :, 1:, 2:], channels_first(wpx.blur(pixels[:, 1:, 2:], 1)))
            assert_same(wpx.copy(source, out=out), channels_first(pixels))


def test_planes_need_no_array_but_the_result():
    planes = noise(2, 3, 200, 200)
    tracemalloc.start()
    wpx.blur(planes, 1)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < planes.nbytes + 20_000


@every_kind
def test_convert_gives_the_other_layout(kind):
    pixels = noise(2, 9, 11, 3)
    planes = wpx.convert(put(kind, pixels), "float16", to_layout="nchw")
    assert_same(planes, channels_first(pixels).astype(np.float16))
    back = wpx.convert(planes, "uint8", to_layout="hwc")
    assert_same(back, pixels)
    for result in [planes, back]:
        assert wpx._kinds.kind_of(result).is_contiguous(result)


def test_one_channel_keeps_its_axis_where_channels_come_first():
    planes = noise(3, 9, 11)
    assert_same(wpx.reorder(planes, "rgb", "g", layout="chw"), planes[1:2])
    assert_same(wpx.reorder(planes[:1], "y", "yyy"), planes[[0, 0, 0]])
    assert_same(wpx.convert(planes[0], to_layout="chw"), planes[:1])
    assert wpx.split(planes[None])[0].shape == (1, 1, 9, 11)


@pytest.mark.parametrize("shape", [(3, 9, 4), (3, 3, 3), (2, 3, 9, 2)])
def test_a_last_axis_of_up_to_4_is_the_channels_unless_told(shape):
    pixels = noise(*shape)
    assert_same(wpx.blur(pixels, 1), wpx.blur(pixels, 1, layout="hwc"))
    assert_same(wpx.reorder(pixels, "rgba"[: shape[-1]], "gr"), pixels[..., [1, 0]])
    assert_same(wpx.reorder(pixels, "rgb", "gr", layout="chw"), pixels[..., [1, 0], :, :])


def test_a_stack_of_grey_images_is_never_taken_for_colour():
    stack = noise(4, 9, 11)
    for call in [
        partial(wpx.blur, sigma=1, border="constant", border_value=9),
        partial(wpx.convert, dtype="float32"),
        wpx.Chain().swirl().crop(1, 1),
    ]:
        assert_same(call(stack), call(stack[..., None])[..., 0])
    for call in [
        partial(wpx.reorder, source="rgba", target="bgra"),
        partial(wpx.blur, sigma=1, border="constant", border_value=[1, 2, 3, 4]),
        partial(wpx.convert, scale=0.5, alpha=True),
        partial(wpx.convert, to_layout="hwc"),
        partial(wpx.fill, value=[1, 2, 3, 4]),
        partial(wpx.premultiply, out=stack.copy()),
        partial(wpx.encode, format="png"),
        wpx.Chain().blur(1).unpremultiply(),
    ]:
        with pytest.raises(wpx.ArgumentError, match="stack of grey images") as raised:
            call(stack)
        assert raised.value.parameter == "layout"
        call(stack.copy(), layout="chw")


def test_a_layout_that_does_not_fit_is_refused():
    for shape, layout, words in [
        ((9, 11, 3), "chw", 'has 9 channels: .* give "hwc"'),
        ((9, 11, 5), "chw", "has 9 channels: put 1 to 4 channels before the height"),
        ((3, 9, 11), "hwc", "has 11 channels"),
        ((9, 11), "whc", "layout is 'whc'"),
    ]:
        with pytest.raises(wpx.ArgumentError, match=words):
            wpx.blur(noise(*shape), 1, layout=layout)


@pytest.mark.parametrize("kind", ["numpy", "torch"])
def test_planes_and_halves_are_saved(kind):
    halves = UNIT[0, ..., :3].astype(np.float16)
    data = wpx.encode(put(kind, channels_first(halves)), "tif", layout="chw")
    assert_same(wpx.decode(data), halves.astype(np.float32))


@every_kind
def test_alpha_follows_its_own_range_through_a_conversion(kind):
    pixels = noise(9, 11, 4)
    expected = np.concatenate([pixels[..., :3] * np.uint16(2), pixels[..., 3:] * np.uint16(257)], 2)
    assert_same(wpx.convert(put(kind, pixels), "uint16", 2, alpha=True), expected)
    assert_same(wpx.Chain().convert("uint16", 2)(put(kind, pixels), alpha=True), expected)


@every_kind
def test_alpha_keeps_hidden_colour_from_showing(kind):
    pixels = np.full((9, 11, 4), [255, 0, 0, 255], np.uint8)
    pixels[:, 5:] = 0, 255, 0, 0
    positions = put(kind, POSITIONS)
    for call in [
        partial(wpx.blur, sigma=1),
        partial(wpx.convolve, kernel="box"),
        partial(wpx.swirl, strength=2),
        partial(wpx.remap, map_x=positions),
        wpx.Chain().blur(1).swirl(),
    ]:
        plain, weighed = (fetch(call(put(kind, pixels), alpha=alpha)) for alpha in [False, True])
        assert plain[plain[..., 3] > 0, 1].any()
        assert not weighed[weighed[..., 3] > 0, 1].any()
        planes = call(put(kind, channels_first(pixels)), layout="chw", alpha=True)
        assert_same(planes, channels_first(weighed))


def test_dropped_alpha_shows_the_background():
    pixels = np.uint8([[[10, 20, 30, 255], [10, 20, 30, 0]]])
    flatten = partial(wpx.reorder, pixels, "rgba", "bgr", alpha=True)
    assert flatten().tolist() == [[[30, 20, 10], [255, 255, 255]]]
    assert flatten(background=(1, 0.2, 0)).tolist() == [[[30, 20, 10], [0, 51, 255]]]
    for background in [(255, 0, 0), "black"]:
        with pytest.raises(wpx.ArgumentError, match="0 to 1") as raised:
            flatten(background=background)
        assert raised.value.parameter == "background"
