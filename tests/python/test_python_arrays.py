"""Arrays of each kind and layout, in and out."""

import tracemalloc
from functools import partial

import cv2
import numpy as np
import pytest
from kinds import KINDS, assert_same, fetch, library_for, noise, put
from PIL import Image

import warpix as wpx

every_kind = pytest.mark.parametrize("kind", KINDS)


def blurred(array):
    if array.ndim == 4:
        return np.stack([blurred(image) for image in array])
    return cv2.GaussianBlur(np.ascontiguousarray(array), (5, 5), 1.3).reshape(array.shape)


def blur(array, **options):
    return wpx.blur(array, 1.3, 5, **options)


@every_kind
@pytest.mark.parametrize("dtype", ["uint8", "uint16"])
def test_the_result_is_of_the_inputs_kind(kind, dtype):
    for shape in [
        (9, 11),
        (9, 11, 1),
        (9, 11, 2),
        (9, 4, 3),
        (1, 1, 4),
        (3, 9, 11, 3),
        (1, 9, 1, 1),
    ]:
        source = put(kind, noise(*shape, dtype=dtype))
        result = blur(source)
        assert type(result) is type(source)
        assert result.device == source.device
        assert_same(result, blurred(noise(*shape, dtype=dtype)))


LAYOUTS = {
    "crop": lambda a: a[0, 3:14, 1:9],
    "cropped batch": lambda a: a[1:, 3:14, 1:9],
    "every other row": lambda a: a[0, ::2],
    "every other column": lambda a: a[0, :, ::2],
    "one column": lambda a: a[0, :, 5::99],
    "one channel": lambda a: a[0, :, :, 1],
    "three channels of four": lambda a: a[0, :, :, :3],
    "transposed": lambda a: a[0].swapaxes(0, 1),
    "images interleaved": lambda a: a.swapaxes(0, 1),
    "channels first": lambda a: a[:, :, :, 0].swapaxes(0, 2),
    "upside down": lambda a: a[0, ::-1],
    "mirrored": lambda a: a[0, :, ::-1],
    "bgr": lambda a: a[0, :, :, ::-1],
    "batch backwards": lambda a: a[::-1],
}


@every_kind
@pytest.mark.parametrize("dtype", ["uint8", "uint16"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_is_read_and_written_rightly(kind, dtype, layout):
    view = LAYOUTS[layout]
    pixels = noise(3, 16, 13, 4, dtype=dtype)
    if kind.startswith("torch") and min(view(pixels).strides) < 0:
        pytest.skip("PyTorch has no negative strides")
    canvas = put(kind, np.full_like(pixels, 7))
    out = view(canvas)
    assert blur(view(put(kind, pixels)), out=out) is out
    expected = np.full_like(pixels, 7)
    view(expected)[...] = blurred(view(pixels))
    assert_same(canvas, expected)


def test_layouts_that_only_numpy_has():
    pixels = noise(9, 11, 3, dtype="uint16")
    unaligned = np.frombuffer(b"x" + pixels.tobytes(), np.uint16, offset=1).reshape(pixels.shape)
    records = np.zeros(pixels.shape, [("value", "u2"), ("flag", "u1")])
    records["value"] = pixels
    for array in [pixels.astype(">u2"), unaligned, records["value"], np.asfortranarray(pixels)]:
        assert_same(blur(array), blurred(pixels))
    assert_same(blur(pixels, out=np.empty(pixels.shape, ">u2")).astype("u2"), blurred(pixels))
    repeated = np.broadcast_to(pixels[:1], pixels.shape)
    assert_same(blur(repeated), blurred(repeated))


def test_other_objects_become_numpy(tmp_path):
    class OnlyDLPack:
        __dlpack__ = noise(9, 11).__dlpack__
        __dlpack_device__ = noise(9, 11).__dlpack_device__

    mapped = np.memmap(tmp_path / "pixels", mode="w+", shape=(9, 11))
    for source in [memoryview(noise(9, 11)), OnlyDLPack()]:
        assert blur(source, out=mapped) is mapped
        assert_same(mapped, blurred(noise(9, 11)))


def test_a_crop_is_not_copied():
    source, canvas = noise(300, 300, 3), noise(300, 300, 3)
    tracemalloc.start()
    blur(source[1:, 1:], out=canvas[:-1, :-1])
    wpx.split(source[1:, 1:, :], out=[plane[1:, 1:] for plane in canvas.reshape(3, 300, 300)])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 20_000


@every_kind
@pytest.mark.parametrize("dtype", ["float64", "int8", "int16", "int32", "bool"])
def test_an_unsupported_dtype_names_those_that_work(kind, dtype):
    with pytest.raises(
        TypeError, match=f"dtype is {dtype}: use uint8, uint16, float32, float16 or"
    ):
        blur(put(kind, noise(4, 4, dtype=dtype)))


@every_kind
def test_shapes_that_are_no_image(kind):
    for shape in [(), (5,), (0, 4), (0, 4, 4, 3), (2, 2, 2, 2, 2)]:
        with pytest.raises(ValueError, match="give H x W, H x W x C or N x H x W x C"):
            blur(put(kind, np.zeros(shape, np.uint8)))
    with pytest.raises(ValueError, match="30 channels if they come last, or 5 if they come first"):
        blur(put(kind, noise(5, 20, 30)))


@every_kind
def test_an_output_that_does_not_fit_is_left_alone(kind):
    source = put(kind, noise(9, 11))
    for out, words in [
        (put(kind, noise(11, 9)), r"give it shape \(9, 11\)"),
        (put(kind, noise(9, 11, dtype="uint16")), "dtype uint16: give it .* dtype uint8"),
        (put(kind, noise(2, 9, 11, 1)), r"out has shape \(2, 9, 11, 1\)"),
        (source, "same|overlap|share"),
    ]:
        before = fetch(out).copy()
        with pytest.raises(wpx.ArgumentError, match=words):
            blur(source, out=out)
        assert_same(out, before)


def test_an_output_that_cannot_be_written_is_refused():
    frozen = noise(9, 11)
    frozen.flags.writeable = False
    assert_same(blur(frozen), blurred(frozen))
    for out in [frozen, frozen[::-1], memoryview(frozen)]:
        with pytest.raises(ValueError, match="out is read-only"):
            blur(noise(9, 11, seed=2), out=out)
    assert_same(frozen, noise(9, 11))
    with pytest.raises(TypeError, match="out is a list"):
        blur(frozen, out=frozen.tolist())


def test_a_gradient_is_never_dropped_silently():
    torch = library_for("torch")
    tensor = torch.ones(4, 4, requires_grad=True)
    with pytest.raises(ValueError, match="detach"):
        blur(tensor)
    with torch.no_grad():
        assert_same(wpx.copy(tensor), np.ones((4, 4), np.float32))


def test_a_tensors_sign_bit_is_applied():
    torch = library_for("torch")
    assert_same(wpx.copy(torch.ones(4, 4)._neg_view()), -np.ones((4, 4), np.float32))


def test_autograd_sees_that_a_tensor_was_written():
    torch = library_for("torch")
    pixels, weights = torch.ones(4, 4, 3), torch.ones(4, 4, 3, requires_grad=True)
    loss = (weights * pixels).sum()
    assert_same(wpx.fill(pixels, torch.tensor([1, 2, 3]))[0, 0], np.float32([1, 2, 3]))
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()
    with torch.inference_mode():
        assert_same(wpx.copy(torch.ones(4, 4)), np.ones((4, 4), np.float32))


@pytest.mark.parametrize(
    ("mode", "cure"),
    [
        *((mode, "RGB") for mode in ("CMYK", "YCbCr", "HSV", "LAB", "RGBX", "P")),
        *(("RGBa", "RGBA"), ("PA", "RGBA"), ("La", "LA"), ("1", "L")),
    ],
)
def test_pillow_modes_that_are_not_grey_or_rgb_are_refused(mode, cure):
    image = Image.new(mode, (11, 9))
    for call in (blur, wpx.split, partial(wpx.encode, format="png")):
        with pytest.raises(wpx.ArrayTypeError, match=rf"convert\('{cure}'\)"):
            call(image)
    assert wpx.copy(image.convert(cure)).shape[:2] == (9, 11)


@pytest.mark.parametrize("mode", ["L", "LA", "RGB", "RGBA", "I;16", "I;16B", "F"])
def test_plain_pillow_modes_are_taken(mode):
    image = Image.new(mode, (11, 9), 7)
    np.testing.assert_array_equal(wpx.copy(image), np.asarray(image))


def test_a_pillow_images_transparent_colour_is_not_dropped():
    image = Image.new("RGB", (11, 9))
    image.info["transparency"] = (0, 0, 0)
    with pytest.raises(wpx.ArrayTypeError, match=r"transparent.*convert\('RGBA'\)"):
        blur(image)


def test_numbers_that_mean_something_else_are_refused():
    with pytest.raises(TypeError, match="filled"):
        blur(np.ma.masked_equal(noise(9, 11), 7))
    with pytest.raises(TypeError, match="palette"):
        blur(Image.fromarray(noise(9, 11, 3)).convert("P"))
    with pytest.raises(TypeError, match=r"map_x's dtype is float64: use float32$"):
        wpx.remap(noise(9, 11), np.zeros((9, 11, 2)))
