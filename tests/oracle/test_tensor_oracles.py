"""to_tensor against the pipelines that models are trained with, bit for bit."""

import cv2
import numpy as np
import pytest
from PIL import Image
from test_resize_oracles import LIKE_PILLOW, noise, on_x86, pillow_has_fixed_bytes

import warpix as wpx

IMAGENET = {"mean": (0.485, 0.456, 0.406), "std": (0.229, 0.224, 0.225)}
SQUARE = {"width": 56, "height": 56}


def photos(seed, count=24, least=20, most=260):
    rng = np.random.default_rng(seed)
    return [noise(rng, *rng.integers(least, most, 2)) for _ in range(count)]


def assert_same_bits(got, expected):
    expected = np.stack([np.asarray(each) for each in expected])
    assert (got.dtype, got.shape) == (expected.dtype, expected.shape)
    np.testing.assert_array_equal(got.view(f"u{got.itemsize}"), expected.view(f"u{got.itemsize}"))


@pytest.fixture
def torch():
    return pytest.importorskip("torch")


@pytest.fixture
def v1():
    return pytest.importorskip("torchvision.transforms")


@pytest.fixture
def v2():
    return pytest.importorskip("torchvision.transforms.v2")


@pillow_has_fixed_bytes
@pytest.mark.parametrize("name", ["bilinear", "bicubic"])
@pytest.mark.parametrize("shorter", [64, 56, 41])
def test_torchvision_v1s_evaluation(torch, v1, name, shorter):
    resize = v1.Resize(shorter, v1.InterpolationMode(name))
    pipeline = v1.Compose([resize, v1.CenterCrop(56), v1.ToTensor(), v1.Normalize(**IMAGENET)])
    images = [Image.fromarray(a) for a in photos(1)]
    expected = torch.stack([pipeline(image) for image in images])
    options = {"shorter": shorter, "filter": name, **SQUARE, **IMAGENET, **LIKE_PILLOW}
    assert_same_bits(wpx.to_tensor(images, **options), expected)
    for dtype in torch.float16, torch.bfloat16:
        got = wpx.to_tensor(images, **options, out=torch.empty_like(expected, dtype=dtype))
        assert torch.equal(got, expected.to(dtype))


def random_crops(torch, transforms, images):
    """Each one's top, left, height and width, the same as boxes, and flips."""
    torch.manual_seed(2)
    choose = transforms.RandomResizedCrop.get_params
    crops = [choose(image, (0.08, 1), (3 / 4, 4 / 3)) for image in images]
    return crops, [(x, y, x + w, y + h) for y, x, h, w in crops], torch.rand(len(images)) < 0.5


@pillow_has_fixed_bytes
def test_torchvision_v1s_training(torch, v1):
    images, steps = [Image.fromarray(a) for a in photos(2, 60)], v1.functional
    crops, boxes, flips = random_crops(torch, v1, images)
    expected = []
    for image, crop, flip in zip(images, crops, flips, strict=True):
        part = steps.resized_crop(image, *crop, [56, 56])
        tensor = steps.to_tensor(steps.hflip(part) if flip else part)
        expected.append(steps.normalize(tensor, **IMAGENET))
    got = wpx.to_tensor(images, boxes=boxes, flip=flips, **SQUARE, **IMAGENET, **LIKE_PILLOW)
    assert_same_bits(got, expected)


@on_x86
@pytest.mark.parametrize("name", ["bilinear", "bicubic"])
def test_torchvision_v2s_evaluation(torch, v2, name):
    images = [torch.from_numpy(a).permute(2, 0, 1).contiguous() for a in photos(3)]
    resize, scale = v2.Resize(64, v2.InterpolationMode(name)), v2.ToDtype(torch.float32, scale=True)
    pipeline = v2.Compose([resize, v2.CenterCrop(56), scale, v2.Normalize(**IMAGENET)])
    got = wpx.to_tensor(images, shorter=64, filter=name, like="torchvision", **SQUARE, **IMAGENET)
    assert_same_bits(got.numpy(), map(pipeline, images))


@on_x86
def test_torchvision_v2s_training(torch, v2):
    images = [torch.from_numpy(a).permute(2, 0, 1) for a in photos(4, 60)]
    crops, boxes, flips = random_crops(torch, v2, images)
    steps, expected = v2.functional, []
    for image, crop, flip in zip(images, crops, flips, strict=True):
        part = steps.resized_crop(image, *crop, [56, 56])
        tensor = steps.to_dtype(steps.hflip(part) if flip else part, torch.float32, scale=True)
        expected.append(steps.normalize(tensor, **IMAGENET))
    got = wpx.to_tensor(images, boxes=boxes, flip=flips, like="torchvision", **SQUARE, **IMAGENET)
    assert_same_bits(got.numpy(), expected)


def letterbox(bgr, side):
    """The planes of RGB that Ultralytics gives a detector."""
    height, width, _ = bgr.shape
    ratio = min(side / width, side / height)
    inner = round(width * ratio), round(height * ratio)
    (left, right), (top, bottom) = (((side - n) // 2, (side - n + 1) // 2) for n in inner)
    small = cv2.resize(bgr, inner, interpolation=cv2.INTER_LINEAR)
    padded = cv2.copyMakeBorder(
        small, top, bottom, left, right, cv2.BORDER_CONSTANT, value=[114] * 3
    )
    return padded[..., ::-1].transpose(2, 0, 1) / np.float32(255)


@on_x86
@pytest.mark.parametrize("dtype", ["float32", "float16"])
def test_a_detectors_letterbox(dtype):
    images = photos(5)
    got = wpx.to_tensor(images, **SQUARE, fit="letterbox", like="opencv", swap_rb=True, dtype=dtype)
    assert_same_bits(got, [letterbox(a, 56).astype(dtype) for a in images])


@on_x86
def test_a_detectors_letterbox_from_nv12():
    rng = np.random.default_rng(6)
    sizes = [(1920, 1080), (1280, 720), *(2 * rng.integers(20, 400, (6, 2))).tolist()]
    surfaces = [noise(rng, width, height * 3 // 2, "L") for width, height in sizes]
    frames = [wpx.Yuv(a, "nv12", matrix="bt601", range="limited") for a in surfaces]
    got = wpx.to_tensor(frames, width=640, height=640, fit="letterbox", antialias=False)
    assert_same_bits(
        got, [letterbox(cv2.cvtColor(a, cv2.COLOR_YUV2BGR_NV12), 640) for a in surfaces]
    )


@on_x86
def test_opencvs_blob_without_a_scale():
    images, mean = photos(7), (104, 117.5, 123)
    expected = cv2.dnn.blobFromImages(images, 1, (56, 40), mean, swapRB=True)
    got = wpx.to_tensor(
        images, width=56, height=40, like="opencv", swap_rb=True, divisor=1, mean=mean
    )
    assert_same_bits(got, expected)
