"""to_tensor and resize on each kind of array. tests/oracle compares their bytes with the peers'."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from kinds import GPU_KINDS, KINDS, assert_same, fetch, library_for, noise, put
from PIL import Image

import warpix as wpx

SIZE = {"width": 20, "height": 12}
NORMAL = {"mean": (0.485, 0.456, 0.406), "std": (0.229, 0.224, 0.225)}
VIDEO = {"matrix": "bt709", "range": "limited"}
PHOTOS = [noise(h, w, 3, seed=h) for h, w in [(31, 47), (60, 25), (12, 20), (9, 14)]]
BOXES = np.float32([[1, 2, 30, 20], [0, 0, 47, 31], [40.4, 9.6, 45, 30]])
FLIPS = np.array([True, False, True])
every_kind = pytest.mark.parametrize("kind", KINDS)
every_gpu_kind = pytest.mark.parametrize("kind", GPU_KINDS)


def by_steps(images, mean=0, std=1, **options):
    resized = np.stack([wpx.resize(a, filter="bilinear", **SIZE, **options) for a in images])
    normalised = (resized / np.float32(255) - np.float32(mean)) / np.float32(std)
    return normalised.transpose(0, 3, 1, 2)


def crops(photo=PHOTOS[0], boxes=BOXES, flips=FLIPS):
    tensor = by_steps([photo[t:b, x:r] for x, t, r, b in np.rint(boxes).astype(int)])
    return np.where(flips[:, None, None, None], tensor[..., ::-1], tensor)


@every_kind
def test_an_image_a_batch_and_a_list_give_a_batch_of_their_kind(kind):
    batch = noise(2, 30, 40, 3)
    for given, images in [
        (put(kind, PHOTOS[0]), PHOTOS[:1]),
        (put(kind, batch), batch),
        ([put(kind, a) for a in PHOTOS], PHOTOS),
        ((put(kind, batch), put(kind, PHOTOS[1])), [*batch, PHOTOS[1]]),
    ]:
        got = wpx.to_tensor(given, **SIZE, **NORMAL)
        assert type(got) is type(put(kind, batch))
        assert_same(got, by_steps(images, **NORMAL))


@every_kind
@pytest.mark.parametrize("dtype", ["uint8", "float32"])
def test_a_list_may_mix_pitches_and_layouts(kind, dtype):
    a, b = (photo.astype(dtype) for photo in PHOTOS[:2])
    views = [put(kind, a)[3:, 5:30], put(kind, b.transpose(2, 0, 1))]
    expected = [a[3:, 5:30], b, a[:, ::2]]
    for count, given in (2, views), (3, [*views, put(kind, a)[:, ::2]]):
        alone = [wpx.to_tensor(image.copy(), **SIZE) for image in expected[:count]]
        assert_same(wpx.to_tensor(given, **SIZE), np.concatenate(alone))


@every_kind
def test_types_layouts_and_out(kind):
    images, expected = [put(kind, a) for a in PHOTOS], by_steps(PHOTOS)
    last = expected.transpose(0, 2, 3, 1)
    assert_same(wpx.to_tensor(images, **SIZE, dtype="float16"), expected.astype("float16"))
    assert_same(wpx.to_tensor(images, **SIZE, to_layout="hwc"), last)
    assert_same(wpx.to_tensor(images, **SIZE, swap_rb=True), expected[:, ::-1])
    assert_same(wpx.to_tensor(images, **SIZE, dtype="uint8"), np.rint(expected * 255).astype("u1"))
    assert_same(wpx.to_tensor(images, **SIZE, divisor=1), np.rint(expected * 255))
    for wanted in expected.astype("float16"), last:
        out = put(kind, np.zeros_like(wanted))
        assert wpx.to_tensor(images, out=out) is out
        assert_same(out, wanted)
    gapped = put(kind, np.zeros((4, 3, 12, 40), "float32"))[..., ::2]
    assert_same(wpx.to_tensor(images, out=gapped), expected)


@pytest.mark.parametrize("kind", ["torch", "torch-cuda"])
def test_bfloat16_and_channels_last(kind):
    torch = library_for(kind)
    images, expected = [put(kind, a) for a in PHOTOS], put(kind, by_steps(PHOTOS))
    assert torch.equal(wpx.to_tensor(images, **SIZE, dtype=torch.bfloat16), expected.bfloat16())
    out = torch.empty_like(expected, memory_format=torch.channels_last)
    assert torch.equal(wpx.to_tensor(images, out=out), expected)
    small = wpx.resize(out, width=7, height=5)
    assert small.is_contiguous(memory_format=torch.channels_last)
    assert torch.equal(small, wpx.resize(expected, width=7, height=5))
    with pytest.raises(ValueError, match=r"images\[1\].*detach"):
        wpx.to_tensor([expected[0], expected[1].clone().requires_grad_()], **SIZE)


@every_kind
def test_frames(kind):
    nv12, yuyv = noise(2, 36, 40, 1), noise(10, 16, 2)
    frames = [wpx.Yuv(put(kind, nv12), "nv12", **VIDEO), wpx.Yuv(put(kind, yuyv), "yuyv", **VIDEO)]
    first, second = (fetch(wpx.color(frame, to="rgb")) for frame in frames)
    expected = by_steps([*first, second], fit="letterbox")
    assert_same(wpx.to_tensor(frames[0], **SIZE, fit="letterbox"), expected[:2])
    assert_same(wpx.to_tensor(frames, **SIZE, fit="letterbox"), expected)
    chain = wpx.Chain().to_tensor(**SIZE, fit="letterbox")
    assert_same(chain(frames[1]), expected[2:])
    assert_same(chain(frames), expected)
    assert_same(wpx.Chain().resize(width=9)(frames[0]), wpx.resize(first, width=9))


@every_kind
def test_boxes_and_flips_on_the_host_or_beside_the_images(kind):
    photo, detections = put(kind, PHOTOS[0]), np.c_[BOXES, BOXES]
    for boxes, flip in [
        (BOXES.tolist(), FLIPS.tolist()),
        (detections[:, :4], FLIPS.astype(int)),
        (put(kind, detections.astype("float32"))[:, :4], put(kind, FLIPS)),
        (put(kind, np.rint(BOXES).astype("int64")), put(kind, FLIPS * 256)),
        (put(kind, BOXES.T).T, FLIPS),
    ]:
        assert_same(wpx.to_tensor(photo, **SIZE, boxes=boxes, flip=flip), crops())
        assert_same(wpx.to_tensor([photo] * 3, **SIZE, boxes=boxes, flip=flip), crops())
    for flip in True, False:
        expected = crops(flips=np.full(3, flip))
        assert_same(wpx.to_tensor(photo, **SIZE, boxes=BOXES, flip=flip), expected)


@every_kind
def test_placements_map_the_result_back(kind):
    photo = put(kind, noise(40, 100, 3))
    options = {"width": 50, "height": 50, "fit": "letterbox", "return_placements": True}
    _, placements = wpx.to_tensor(photo, **options)
    assert type(placements) is type(photo)
    assert_same(placements, np.float32([[0.5, 0.5, 0, 15]]))
    boxes = put(kind, np.float32([[10, 5, 35, 30]] * 2))
    _, placements = wpx.to_tensor(photo, boxes=boxes, flip=[False, True], **options)
    assert_same(placements, np.float32([[2, 2, -20, -10], [-2, 2, 70, -10]]))


@every_kind
def test_nothing_gives_an_empty_tensor(kind):
    photo, empty = put(kind, PHOTOS[0]), np.zeros((0, 3, 12, 20), "float32")
    for boxes in [], put(kind, BOXES)[:0]:
        tensor, placements = wpx.to_tensor(photo, **SIZE, boxes=boxes, return_placements=True)
        assert (type(tensor), tuple(placements.shape)) == (type(photo), (0, 4))
        assert_same(tensor, empty)
    assert_same(wpx.to_tensor(photo[None][:0], **SIZE, flip=[]), empty)
    out = put(kind, empty)
    assert wpx.to_tensor([], out=out) is out


@every_kind
def test_a_chain_gives_the_functions_batch(kind):
    images = [put(kind, a) for a in PHOTOS]
    chain = pickle.loads(pickle.dumps(wpx.Chain().blur(1).to_tensor(**SIZE, **NORMAL)))
    expected = by_steps([wpx.blur(a, 1) for a in PHOTOS], **NORMAL)
    assert_same(chain(images[0]), expected[:1])
    assert_same(chain(put(kind, PHOTOS[0].transpose(2, 0, 1)), layout="chw"), expected[:1])
    assert_same(chain(images), expected)
    out = put(kind, np.zeros(expected.shape, "float16"))
    assert chain(images, out=out) is out
    assert_same(out, expected.astype("float16"))
    last = wpx.Chain().to_tensor(**SIZE, to_layout="hwc")
    assert_same(last(images[0]), by_steps(PHOTOS[:1]).transpose(0, 2, 3, 1))
    grey = PHOTOS[0][..., 0]
    assert_same(wpx.Chain().to_tensor(**SIZE)(put(kind, grey)), by_steps([grey[..., None]]))


@every_kind
def test_resize_takes_its_size_from_out_in_any_layout(kind):
    batch = noise(2, 30, 40, 3)
    expected = wpx.resize(batch, **SIZE)
    for turn in (
        lambda a: a,
        lambda a: a[0],
        lambda a: a[0, ..., 0],
        lambda a: a.transpose(0, 3, 1, 2),
        lambda a: a[0].transpose(2, 0, 1),
    ):
        source = put(kind, turn(batch))
        assert_same(wpx.resize(source, **SIZE), turn(expected))
        for resize in wpx.resize, wpx.Chain().resize():
            assert_same(resize(source, out=put(kind, turn(expected) * 0)), turn(expected))
    results = wpx.Chain().resize(width=10)([put(kind, a) for a in PHOTOS])
    for got, photo in zip(results, PHOTOS, strict=True):
        assert_same(got, wpx.resize(photo, width=10))


@pytest.mark.parametrize("channels", [2, 4])
def test_a_pillow_image_says_that_it_has_alpha(channels):
    pixels = noise(30, 40, channels)
    image, expected = Image.fromarray(pixels), wpx.resize(pixels, **SIZE, alpha=True)
    assert not np.array_equal(expected, wpx.resize(pixels, **SIZE))
    assert_same(wpx.resize(image, **SIZE), expected)
    with_alpha, without = wpx.Chain().resize(**SIZE)([image, Image.fromarray(PHOTOS[0])])
    assert_same(with_alpha, expected)
    assert_same(without, wpx.resize(PHOTOS[0], **SIZE))
    assert_same(wpx.to_tensor([image], **SIZE), by_steps([pixels], alpha=True))


FRAME = wpx.Yuv(noise(36, 40), "nv12", **VIDEO)


@pytest.mark.parametrize(
    ("images", "options", "message"),
    [
        ([], {}, "images is empty"),
        ([PHOTOS[0], PHOTOS[1][:0]], {}, r"images\[1\]: the array's shape"),
        ([PHOTOS[0], PHOTOS[1] / 2], {}, r"images\[1\]: the array's dtype is float64"),
        ([PHOTOS[0], PHOTOS[1][..., 0]], {}, r'images\[1\] is grey, but .* is RGB.*to="yyy"'),
        ([noise(9, 9, 4), PHOTOS[0]], {"alpha": True}, r'images\[0\] is RGBA.*to="rgb"'),
        ([Image.new(m, (9, 9)) for m in ("RGB", "RGBA")], {}, r"images\[1\] is RGBA.*convert"),
        (PHOTOS, {"out": np.zeros((4, 4, 12, 20), "f4")}, r"make it \(4, 3, 12, 20\)"),
        (PHOTOS[0], {"layout": "chw"}, 'give to_layout="chw", the default'),
        ("photo.jpg", {}, "call warpix.load"),
        ([PHOTOS[0], Path("photo.jpg")], {}, r"images\[1\]: a path .* warpix.load"),
        (PHOTOS, {"mean": "imagenet"}, "one for each channel"),
        (PHOTOS, {"fit": "letterbox", "pad": "grey"}, "a red, a green and a blue"),
        (PHOTOS, {"fit": "letterbox", "filter": "nearest"}, "give the label to pad with"),
        (PHOTOS, {"fit": "letterbox", "pad": (0, 0, 0, 0)}, "pad has an alpha"),
        (noise(9, 9, 4, dtype="float32"), {"fit": "letterbox", "pad": (0, 0, 0, 255)}, "has 255"),
        ([PHOTOS[0], Image.new("P", (9, 9))], {}, r"images\[1\]: .* palette"),
        ([PHOTOS[0], FRAME], {}, r"images\[1\] is a Yuv"),
        ([FRAME, PHOTOS[0]], {}, r"images\[1\] is a ndarray"),
        ([noise(3, 9, 9), noise(3, 9, 3)], {}, r"images\[1\] could have its channels first"),
        (PHOTOS, {"fit": "inside"}, r"the result for images\[1\]"),
        (PHOTOS, {"boxes": BOXES}, "boxes has 3 rows: give one for each of the 4"),
        (PHOTOS[0], {"boxes": [[0, 0, 5, 5], [3, 3, 3, 9]]}, r"boxes\[1\] is 3, 3, 3, 9"),
        (PHOTOS[0], {"boxes": [[0, 0, 48, 5]]}, r"boxes\[0\] .* leaves its 47x31 image"),
        (PHOTOS[0], {"boxes": np.zeros((2, 6))}, r"boxes has shape \(2, 6\)"),
        (PHOTOS[0], {"boxes": [[1, 2, 3, 4], [1]]}, "boxes is"),
        (PHOTOS[0], {"boxes": BOXES, "height": None}, "give width and height"),
        (PHOTOS, {"flip": [True]}, "one for each of 4 images"),
        (PHOTOS, {"flip": 0.5}, "flip holds float64"),
        (PHOTOS, {"std": (1, 0, 1)}, "std"),
        (PHOTOS, {"mean": (0.5, 0.5)}, "mean"),
        (PHOTOS[0][..., 0], NORMAL, "mean"),
        (PHOTOS, {"dtype": "uint8", "mean": 0.5}, "cannot hold"),
        (PHOTOS, {"out": np.zeros((3, 3, 12, 20), "f4")}, "with 4 images on the first"),
        (PHOTOS, {"out": np.zeros((4, 3, 12, 21), "f4")}, "21x12"),
        (FRAME, {"alpha": True}, "leave out alpha"),
    ],
)
def test_a_refusal_names_the_item(images, options, message):
    with pytest.raises(wpx.Error, match=message):
        wpx.to_tensor(images, **SIZE | options)


@every_gpu_kind
def test_a_list_on_two_devices_is_refused(kind):
    on_gpu, on_host = put(kind, PHOTOS[0]), put("torch", PHOTOS[0]).pin_memory()
    with pytest.raises(ValueError, match=r"images\[2\]: the arrays are on GPU 0 and the CPU"):
        wpx.to_tensor([on_gpu, on_gpu, on_host], **SIZE)
    with pytest.raises(ValueError, match=r"images\[1\]: the arrays are on the CPU and GPU 0"):
        wpx.to_tensor([on_host, on_gpu], **SIZE)
    with pytest.raises(ValueError, match="boxes: the arrays are on the CPU and GPU 0"):
        wpx.to_tensor(on_host, **SIZE, boxes=put(kind, BOXES))


@every_gpu_kind
def test_a_bad_box_on_the_gpu_gives_padding(kind):
    boxes = np.float32([BOXES[0], [5, 5, 5, 9], [0, 0, 1e9, 9], [np.nan, 0, 9, 9]])
    tensor, placements = wpx.to_tensor(
        put(kind, PHOTOS[0]), **SIZE, boxes=put(kind, boxes), return_placements=True
    )
    assert_same(tensor[0], crops(flips=np.zeros(3, bool))[0])
    assert not fetch(tensor[1:]).any()
    assert not fetch(placements[1:]).any()


def test_a_call_keeps_its_streams_order_and_does_not_wait():
    torch = library_for("torch-cuda")
    fresh = [put("torch-cuda", a) for a in (PHOTOS[0], BOXES, FLIPS)]
    photo, boxes, flips = map(torch.zeros_like, fresh)
    pinned = torch.from_numpy(BOXES).pin_memory()

    def both():
        on_gpu = wpx.to_tensor([photo] * 3, **SIZE, boxes=boxes, flip=flips)
        return on_gpu, wpx.to_tensor(photo, **SIZE, boxes=pinned, flip=FLIPS)

    stream = torch.cuda.Stream()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        both()
        torch.cuda._sleep(400_000_000)
        for target, source in zip((photo, boxes, flips), fresh, strict=True):
            target.copy_(source)
        results = both()
        pinned.zero_()
        assert not stream.query()
    stream.synchronize()
    for result in results:
        assert_same(result, crops())


def test_cupys_current_stream_is_used():
    cupy = library_for("cupy")
    photo, out = put("cupy", PHOTOS[0]), put("cupy", crops() * 0)
    wpx.to_tensor(photo, boxes=BOXES, flip=FLIPS, out=out)
    out.fill(0)
    cupy.cuda.Device().synchronize()
    with cupy.cuda.Stream(non_blocking=True) as stream:
        stream.begin_capture()
        wpx.to_tensor(photo, boxes=BOXES, flip=FLIPS, out=out)
        graph = stream.end_capture()
    assert not fetch(out).any()
    graph.launch(stream)
    stream.synchronize()
    assert_same(out, crops())


def test_a_graph_reads_new_pixels_boxes_and_flips():
    torch = library_for("torch-cuda")
    photo, boxes, flips = (put("torch-cuda", a) for a in (PHOTOS[0], BOXES, FLIPS))
    others = [put("torch-cuda", a) for a in PHOTOS[1:]]

    def both():
        cut, _ = wpx.to_tensor(photo, **SIZE, boxes=boxes, flip=flips, return_placements=True)
        return cut, wpx.to_tensor([photo, *others], **SIZE, **NORMAL)

    both()
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        cut, listed = both()
    new = noise(31, 47, 3, seed=9), BOXES[::-1].copy(), ~FLIPS
    for target, source in zip((photo, boxes, flips), new, strict=True):
        target.copy_(torch.from_numpy(source))
    graph.replay()
    assert_same(cut, crops(*new))
    assert_same(listed, by_steps([new[0], *PHOTOS[1:]], **NORMAL))


@pytest.mark.parametrize(("pixels", "key"), [(PHOTOS[0], (0, 0, 0)), (PHOTOS[0][..., 0], 0)])
def test_a_resize_ignores_a_transparent_colour_as_pillow_does(pixels, key):
    image = Image.fromarray(pixels)
    image.info["transparency"] = key
    resized, tensor = np.asarray(image.resize((20, 12))), wpx.to_tensor(pixels, **SIZE)
    assert_same(wpx.resize(image, **SIZE), resized)
    assert_same(wpx.Chain().resize(**SIZE)(image), resized)
    assert_same(wpx.to_tensor(image, **SIZE), tensor)
    assert_same(wpx.Chain().to_tensor(**SIZE)([image]), tensor)


def test_the_recipe_for_mixed_modes_gives_pillows_rgb():
    images = [Image.fromarray(noise(9, 11, 4)).convert(m) for m in ("L", "LA", "RGB", "RGBA")]
    arrays = [np.atleast_3d(image) for image in images]
    rgb = [wpx.reorder(a, to="rgb" if a.shape[2] > 2 else "yyy") for a in arrays]
    expected = wpx.to_tensor([image.convert("RGB") for image in images], **SIZE)
    assert_same(wpx.to_tensor(rgb, **SIZE), expected)


@pytest.mark.parametrize("dtype", [None, "float16", "uint16"])
def test_p010_keeps_its_depth(dtype):
    frame = wpx.Yuv(noise(48, 40, dtype="uint16") & 0xFFC0, "p010", **VIDEO)
    options = SIZE | {"dtype": dtype, "fit": "letterbox", "pad": 29000}
    expected = wpx.to_tensor(wpx.color(frame, "rgb"), **options)
    assert_same(wpx.to_tensor(frame, **options), expected)
    assert_same(wpx.Chain().to_tensor(**options)(frame), expected)


def test_p010_gives_bytes_if_asked():
    frame = wpx.Yuv(noise(48, 40, dtype="uint16") & 0xFFC0, "p010", **VIDEO)
    expected = wpx.to_tensor(wpx.color(frame, "rgb", dtype="uint8"), **SIZE, dtype="uint8")
    assert_same(wpx.to_tensor(frame, **SIZE, dtype="uint8"), expected)
    assert_same(wpx.to_tensor(frame, out=np.empty_like(expected)), expected)


def test_an_iterator_is_a_list():
    for images in iter(PHOTOS), (a for a in PHOTOS), dict(enumerate(PHOTOS)).values():
        assert_same(wpx.to_tensor(images, **SIZE), by_steps(PHOTOS))
    with pytest.raises(TypeError, match=r"images\[0\]: a path is no image: call warpix.load"):
        wpx.to_tensor(map(Path, ["a.jpg"]), **SIZE)


@pytest.mark.parametrize("to_layout", ["chw", "hwc"])
def test_out_gives_the_crop_after_shorter(to_layout):
    expected = wpx.to_tensor(PHOTOS, shorter=24, to_layout=to_layout, **SIZE)
    assert_same(wpx.to_tensor(PHOTOS, shorter=24, out=np.empty_like(expected)), expected)


@pytest.mark.parametrize("filter", list(map(Image.Resampling, range(6))))
def test_pillows_enum_names_a_filter(filter):
    expected = np.asarray(Image.fromarray(PHOTOS[0]).resize((20, 12), filter))
    options = SIZE | {"filter": filter}
    assert_same(wpx.resize(PHOTOS[0], **options), expected)
    assert_same(wpx.Chain().resize(**options)(PHOTOS[0]), expected)
    options |= {"dtype": "uint8", "to_layout": "hwc"}
    assert_same(wpx.to_tensor(PHOTOS[0], **options)[0], expected)
    assert_same(wpx.Chain().to_tensor(**options)(PHOTOS[0])[0], expected)


def test_torchvisions_enum_names_a_filter():
    transforms = pytest.importorskip("torchvision.transforms")
    for filter in transforms.InterpolationMode:
        expected = transforms.Resize((12, 20), filter)(Image.fromarray(PHOTOS[0]))
        assert_same(wpx.resize(PHOTOS[0], filter=filter, **SIZE), np.asarray(expected))
    with pytest.raises(wpx.ArgumentError, match="NEAREST_EXACT"):
        exact = transforms.InterpolationMode.NEAREST_EXACT
        wpx.resize(PHOTOS[0], filter=exact, like="torchvision", **SIZE)


@every_kind
def test_all_but_a_list_keep_their_own_size(kind):
    photo = PHOTOS[0]
    planes = photo.transpose(2, 0, 1)[None]
    for given, options, expected in [
        (photo, {}, planes),
        (photo[..., 0].copy(), {}, planes[:, :1]),
        (planes[0].copy(), {}, planes),
        (np.stack([photo] * 2), {}, planes.repeat(2, 0)),
        (planes[..., :4].copy(), {"layout": "chw"}, planes[..., :4]),
    ]:
        assert_same(wpx.to_tensor(put(kind, given), **options), expected / np.float32(255))
    for given, options in [([photo], {}), (PHOTOS, {}), (photo, {"boxes": BOXES})]:
        with pytest.raises(wpx.ArgumentError, match="width and height"):
            wpx.to_tensor(given, **options)


def test_a_frame_keeps_its_own_size():
    assert_same(wpx.to_tensor(FRAME, dtype="uint8", to_layout="hwc")[0], wpx.color(FRAME, "rgb"))


@every_kind
@pytest.mark.parametrize("pad", [(0, 0, 0, 0), (1, 2, 3, 4), (9, 0)])
@pytest.mark.parametrize("dtype", ["uint8", "uint16", "float32"])
@pytest.mark.parametrize("alpha", [False, True])
def test_padding_has_a_value_for_each_channel(kind, pad, dtype, alpha):
    sprite = put(kind, noise(10, 30, len(pad), dtype=dtype))
    options = {"width": 15, "height": 9, "fit": "letterbox", "pad": pad, "alpha": alpha}
    expected = np.full((9, 15, len(pad)), pad, dtype)
    expected[2:7] = fetch(wpx.resize(sprite, width=15, filter="bilinear", alpha=alpha))
    assert_same(wpx.resize(sprite, filter="bilinear", **options), expected)
    tensor = wpx.to_tensor(sprite, divisor=1, to_layout="hwc", **options)
    assert_same(tensor[0], np.float32(expected))
