"""Resize against Pillow, OpenCV and torchvision themselves."""

import platform

import cv2
import numpy as np
import PIL
import pytest
from PIL import Image, ImageOps

import warpix as wpx

PILLOW_FILTERS = ["nearest", "box", "bilinear", "hamming", "bicubic", "lanczos"]
PILLOW_VERSION = tuple(map(int, PIL.__version__.split(".")[:2]))
LIKE_PILLOW = {} if PILLOW_VERSION >= (13,) else {"like": "pillow-12"}

pillow_has_fixed_bytes = pytest.mark.skipif(
    PILLOW_VERSION < (12, 3), reason="older Pillows order the passes and clip u16 differently"
)
on_x86 = pytest.mark.skipif(platform.machine() != "x86_64", reason="Arm builds round differently")


def noise(rng, width, height, mode="RGB"):
    if mode == "F":
        return rng.normal(size=(height, width)).astype(np.float32)
    if mode == "I;16":
        return rng.integers(0, 65536, (height, width), np.uint16)
    shape = (height, width, len(mode))
    return rng.integers(0, 256, shape[: 2 + (len(mode) > 1)], np.uint8)


def random_sizes(rng, count):
    """Among them whole ratios, unchanged axes, and sources that Pillow takes down first."""
    for i in range(count):
        width, height, *size = rng.integers(1, 100, 4).tolist()
        if i % 4 == 0:
            width, height = (np.array(size) * rng.integers(1, 5, 2)).tolist()
        if i % 9 == 0:
            width, height = 2 * size[0], 2 * size[1]
        if i % 7 == 0:
            width, height = int(rng.integers(2, 5)), int(rng.integers(300, 700))
        if i % 11 == 0:
            size[i % 2] = (width, height)[i % 2]
        yield width, height, tuple(size)


def resize(back_end, a, size, **options):
    return back_end.run(wpx.resize, a, width=size[0], height=size[1], layout="hwc", **options)


@pillow_has_fixed_bytes
@pytest.mark.parametrize("name", PILLOW_FILTERS)
@pytest.mark.parametrize(
    "mode",
    ["L", "LA", "RGB", "RGBA", pytest.param("I;16", marks=on_x86), pytest.param("F", marks=on_x86)],
)
def test_pillows_bytes(back_end, mode, name):
    rng = np.random.default_rng(1)
    for i, (width, height, size) in enumerate(random_sizes(rng, 45)):
        a = noise(rng, width, height, mode)
        if i % 6 == 5:  # edges, at which sums of u16 tie
            a = np.where(a > np.median(a), a.max(), 0).astype(a.dtype)
        box = None
        if i % 5 < 2:
            box = np.r_[rng.uniform(0, 0.4, 2), rng.uniform(0.6, 1, 2)] * ((width, height) * 2)
            box = tuple(np.r_[np.floor(box[:2]), np.ceil(box[2:])] if i % 5 else box)
        expected = Image.fromarray(a).resize(size, Image.Resampling[name.upper()], box)
        got = resize(back_end, a, size, filter=name, box=box, alpha="A" in mode, **LIKE_PILLOW)
        np.testing.assert_array_equal(got, expected, f"{width}x{height} to {size}, box {box}")


@pillow_has_fixed_bytes
@pytest.mark.parametrize("name", PILLOW_FILTERS)
def test_pillows_bytes_for_frames(fast_back_end, name):
    rng = np.random.default_rng(2)
    for source, size in (
        ((1920, 1080), (224, 224)),
        ((480, 640), (448, 448)),
        ((97, 61), (1001, 603)),
    ):
        a = noise(rng, *source)
        expected = Image.fromarray(a).resize(size, Image.Resampling[name.upper()])
        np.testing.assert_array_equal(
            resize(fast_back_end, a, size, filter=name, **LIKE_PILLOW), expected
        )


@pillow_has_fixed_bytes
def test_pillow_12_goes_along_first_unless_the_source_is_very_tall(back_end):
    rng = np.random.default_rng(3)
    for width, height in (48, 200), (3, 300), (3, 301):
        picture = Image.fromarray(noise(rng, width, height))
        between = (width, 40) if height > 100 * width else (44, height)
        expected = picture.resize(between).resize((44, 40))
        got = resize(back_end, np.asarray(picture), (44, 40), like="pillow-12")
        np.testing.assert_array_equal(got, expected)


@pillow_has_fixed_bytes
def test_inside_is_pillows_contain(back_end):
    rng = np.random.default_rng(4)
    for _ in range(40):
        width, height, *size = rng.integers(20, 120, 4).tolist()
        a = noise(rng, width, height)
        got = resize(back_end, a, size, fit="inside", **LIKE_PILLOW)
        np.testing.assert_array_equal(got, ImageOps.contain(Image.fromarray(a), size))


OPENCV_FILTERS = {
    "nearest": cv2.INTER_NEAREST,
    "bilinear": cv2.INTER_LINEAR,
    "area": cv2.INTER_AREA,
    "bicubic": cv2.INTER_CUBIC,
    "lanczos": cv2.INTER_LANCZOS4,
}


@on_x86
@pytest.mark.parametrize("name", OPENCV_FILTERS)
@pytest.mark.parametrize("mode", ["L", "LA", "RGB", "RGBA", "I;16", "F"])
def test_opencvs_bytes(back_end, mode, name):
    """Its other results change with its build, and so are only close."""
    is_exact = name == "nearest" or (name in ("bilinear", "area") and mode not in ("I;16", "F"))
    tolerance = 0 if is_exact else 1e-4 if mode == "F" else 1
    rng = np.random.default_rng(5)
    for width, height, size in random_sizes(rng, 60):
        a = noise(rng, width, height, mode)
        cv2.ipp.setUseIPP(is_exact)
        expected = cv2.resize(a, size, interpolation=OPENCV_FILTERS[name])
        cv2.ipp.setUseIPP(True)
        got = resize(back_end, a, size, filter=name, like="opencv")
        np.testing.assert_allclose(
            got.astype(float), expected, 0, tolerance, err_msg=f"{width}x{height} to {size}"
        )


@on_x86
def test_a_letterbox_is_ultralytics(back_end):
    rng = np.random.default_rng(6)
    for width, height, size in [(1280, 721, (640, 640)), *random_sizes(rng, 40)]:
        a = noise(rng, width, height)
        ratio = min(size[0] / width, size[1] / height)
        inner = [max(round(side * ratio), 1) for side in (width, height)]
        across, down = ((spare // 2, spare - spare // 2) for spare in np.subtract(size, inner))
        expected = np.pad(cv2.resize(a, inner), (down, across, (0, 0)), constant_values=114)
        got = resize(back_end, a, size, fit="letterbox", filter="bilinear", antialias=False)
        np.testing.assert_array_equal(got, expected)


@pytest.fixture(scope="module")
def on_tensor():
    torch = pytest.importorskip("torch")
    functional = pytest.importorskip("torchvision.transforms.v2.functional")

    def run(name, a, *arguments, **options):
        tensor = torch.from_numpy(np.atleast_3d(a)).permute(2, 0, 1)
        result = getattr(functional, name)(tensor, *arguments, **options).permute(1, 2, 0).numpy()
        return result if a.ndim == 3 else result[..., 0]

    return run


@on_x86
@pytest.mark.parametrize(
    ("name", "antialias"),
    [
        ("nearest", True),
        ("bilinear", True),
        ("bilinear", False),
        ("bicubic", True),
        ("bicubic", False),
        ("lanczos", True),
    ],
)
def test_torchvisions_bytes(back_end, on_tensor, name, antialias):
    mode = getattr(pytest.importorskip("torchvision.transforms").InterpolationMode, name.upper())
    try:
        on_tensor("resize", np.zeros((4, 4), np.uint8), (2, 2), mode, antialias=antialias)
    except NotImplementedError:
        pytest.skip(f"this PyTorch has no {name} filter for tensors")
    rng = np.random.default_rng(7)
    for i, (width, height, size) in enumerate(random_sizes(rng, 80)):
        a = noise(rng, width, height, ["L", "LA", "RGB", "RGBA"][i // 3 % 4])
        expected = on_tensor("resize", a, size[::-1], mode, antialias=antialias)
        got = resize(back_end, a, size, filter=name, antialias=antialias, like="torchvision")
        np.testing.assert_array_equal(got, expected, f"{width}x{height} to {size}")


@on_x86
def test_a_crop_with_shorter_is_torchvisions(back_end, on_tensor):
    rng = np.random.default_rng(8)
    for _ in range(60):
        width, height, shorter, *size = rng.integers(8, 90, 5).tolist()
        a = noise(rng, width, height)
        expected = on_tensor("center_crop", on_tensor("resize", a, [shorter]), size[::-1])
        np.testing.assert_array_equal(
            resize(back_end, a, size, shorter=shorter, like="torchvision"), expected
        )
