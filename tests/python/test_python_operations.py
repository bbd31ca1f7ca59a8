"""Each parameter reaches the library: the results are those of the command."""

import multiprocessing
import pickle
import shlex
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import cv2
import numpy as np
import pytest
from kinds import KINDS, assert_same, fetch, noise, put

import warpix as wpx

SAME_AS_THE_COMMAND = {
    "blur --sigma 2": partial(wpx.blur, sigma=2),
    "blur --sigma-x 3 --size-x 7 --sigma-y 1 --size-y 9 --precise --border wrap": partial(
        wpx.blur, sigma_x=3, size_x=7, sigma_y=1, size_y=9, precise=True, border="wrap"
    ),
    "blur --size 5 --border constant --border-value 1,90,200,30": partial(
        wpx.blur, size=5, border="constant", border_value=np.array([1, 90, 200, 30])
    ),
    "sharpen": wpx.sharpen,
    "sharpen --size 9 --amount 2 --precise --border constant --border-value 80": partial(
        wpx.sharpen, size=9, amount=2, precise=True, border="constant", border_value=np.array(80)
    ),
    "convolve --kernel '1 2 3; 4 5 9' --normalize --flip --anchor 2,0 --bias 3": partial(
        wpx.convolve,
        kernel=np.array([[1, 4], [2, 5], [3, 9]]).T,
        normalize=True,
        flip=True,
        anchor=(2, 0),
        bias=3,
    ),
    "convolve --kernel '-1 2' --border reflect": partial(
        wpx.convolve, kernel=[-1, 2], border="reflect"
    ),
    "convolve --kernel-x '.5 .2' --kernel-y '1 0 .3'": partial(
        wpx.convolve, kernel_x=[0.5, 0.2], kernel_y=[[1], [0], [0.3]]
    ),
    "convolve --kernel box --size 5,2": partial(wpx.convolve, kernel="box", size=(5, 2)),
    "convolve --kernel sobel-y --type f32": partial(
        wpx.convolve, kernel="sobel-y", dtype=np.float32
    ),
    "convolve --kernel sharpen": partial(wpx.convolve, kernel="sharpen"),
    "swirl --strength 3 --radius 9 --rotation .2 --center 0,7 --interpolation cubic": partial(
        wpx.swirl, strength=3, radius=9, rotation=0.2, center=(0, 7), interpolation="cubic"
    ),
    "swirl --style quadratic --strength 0": partial(wpx.swirl, style="quadratic", strength=0),
    "swirl --style hyperbolic --factor .1": partial(wpx.swirl, style="hyperbolic", factor=0.1),
    "reorder --to bg1": partial(wpx.reorder, source="rgba", target="bg1"),
    "reorder --to g": partial(wpx.reorder, source="rgba", target="g"),
    "convert --type u16 --scale 250 --offset 5": partial(
        wpx.convert, dtype="uint16", scale=250, offset=5
    ),
    "copy": wpx.copy,
    "fill --value 1,2,3,4": lambda a: wpx.fill(a, [1, 2, 3, 4]),
    "blur --sigma 2 --premultiply": lambda a: wpx.unpremultiply(
        wpx.blur(wpx.premultiply(a, "float32"), 2), "uint8"
    ),
}
every_kind = pytest.mark.parametrize("kind", KINDS)


@every_kind
@pytest.mark.parametrize("command", SAME_AS_THE_COMMAND)
def test_the_commands_bytes(warpix, kind, command):
    result = SAME_AS_THE_COMMAND[command](put(kind, noise(19, 23, 4)))
    wpx.save(noise(19, 23, 4), "in.tif", last_channel="band")  # as an array's is
    warpix.run(*shlex.split(command), "in.tif", "-o", "out.tif")
    assert_same(result, wpx.load("out.tif", metadata="none"))


@every_kind
@pytest.mark.parametrize("shape", [(19, 23), (19, 23, 3), (2, 19, 23, 2)])
def test_remap(kind, shape):
    pixels = noise(*shape)
    positions = (noise(5, 7, 2) % 19).astype(np.float32)
    x, y = positions.astype(int).transpose(2, 0, 1)
    expected = pixels[:, y, x] if len(shape) == 4 else pixels[y, x]
    source, maps = put(kind, pixels), put(kind, positions)
    assert_same(wpx.remap(source, maps), expected)
    assert_same(wpx.remap(source, put(kind, positions + 23)), expected * 0)
    assert_same(wpx.remap(source, maps[..., 0], maps[..., 1], "nearest"), expected)


@every_kind
def test_a_wide_blur_gives_opencvs_bytes_when_asked(kind):
    stripes = np.tile(np.array([0, 255], np.uint8), (9, 120))
    assert set(np.unique(fetch(wpx.blur(put(kind, stripes), 35)))) <= {127, 128}
    like_opencv = wpx.blur(put(kind, stripes), 35, like="opencv")
    assert_same(like_opencv, cv2.GaussianBlur(stripes, (0, 0), 35))


@every_kind
@pytest.mark.parametrize("shape", [(9, 11, 3), (2, 9, 11, 4), (9, 11)])
def test_split_and_merge(kind, shape):
    pixels = noise(*shape, dtype="float32")
    planes = wpx.split(put(kind, pixels))
    assert len(planes) == np.atleast_3d(pixels).shape[-1]
    for channel, plane in enumerate(planes):
        expected = np.atleast_3d(pixels)[..., channel]
        assert_same(plane, expected[..., None] if len(shape) == 4 else expected)
    assert_same(wpx.merge(planes), pixels)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (wpx.blur, "blur: sigma and size are both 0"),
        (partial(wpx.blur, sigma=float("nan")), "blur: sigma is nan"),
        (partial(wpx.blur, sigma=1, border="%s"), "border is '%s': give constant, replicate"),
        (partial(wpx.blur, sigma=1, like="pillow"), "like is 'pillow': give opencv"),
        (partial(wpx.blur, sigma=1, border=4), "border is 4: give 'constant', "),
        (
            partial(wpx.blur, sigma=1, border="constant", border_value=(1, 2)),
            "one for each of the 3 channels",
        ),
        (partial(wpx.convolve, kernel="sobel"), "kernel is 'sobel': give box, sobel-x"),
        (partial(wpx.convolve, kernel=np.ones((2, 2, 2))), "give a row or rows of numbers"),
        (partial(wpx.convolve, kernel=[1j]), "kernel is complex128"),
        (partial(wpx.convolve, kernel=[1], kernel_x=[1]), "give either kernel"),
        (partial(wpx.convolve, kernel=[1], size=3), "only kernel='box'"),
        (partial(wpx.convolve, kernel_x=np.ones((2, 2))), "give one row"),
        (partial(wpx.swirl, radius=0), "swirl: radius is 0"),
        (partial(wpx.remap, map_x=np.zeros((2, 2, 3), np.float32)), "remap: map_x"),
        (partial(wpx.convert, dtype="uint16", out=noise(9, 11, 3)), "dtype is uint16, but out's"),
        (partial(wpx.blur, sigma=(5, 5)), "sigma is (5, 5): give one number"),
        (partial(wpx.blur, size=5.0), "size is 5.0: give one integer"),
        (partial(wpx.blur, size=2**40), "size is 1099511627776: give one integer"),
        (partial(wpx.swirl, center=(1, 2, 3)), "center is (1, 2, 3): give an x and a y"),
        (partial(wpx.convolve, kernel="box", size=(3, 3, 3)), "size is (3, 3, 3)"),
        (wpx.merge, "there are 9 planes"),
        (lambda a: wpx.split(a, out=[noise(9, 11, 1, seed=n) for n in range(5)]), "split: count"),
        (lambda _: wpx.set_threads(-1), "threads is -1"),
    ],
)
def test_refusals_carry_the_message(call, message):
    with pytest.raises(wpx.ArgumentError) as raised:
        call(noise(9, 11, 3))
    assert message in str(pickle.loads(pickle.dumps(raised.value)))


def test_a_missing_gpu_is_a_device_error():
    with pytest.raises(wpx.DeviceError):
        wpx.describe(99)


def test_no_reference_is_kept():
    source, out = noise(9, 11), noise(9, 11)
    before = sys.getrefcount(source), sys.getrefcount(out)
    wpx.blur(source, 1, out=out)
    for options in [{"sigma": "wide"}, {"sigma": -1}, {"sigma": 1, "border": "none"}]:
        with pytest.raises((TypeError, ValueError)):
            wpx.blur(source, out=out, **options)
    assert (sys.getrefcount(source), sys.getrefcount(out)) == before


def test_set_threads():
    wpx.set_threads(3)
    assert wpx.describe().endswith(", 3 threads")
    wpx.set_threads(1)
    assert wpx.describe().endswith(", 1 thread")
    wpx.set_threads(0)


def test_another_thread_runs_during_a_call():
    """Without a switch by time, this thread can only see the call's middle if it lets go."""
    source, out = np.ones((1000, 1000), np.uint8), np.zeros((1000, 1000), np.uint8)
    seen = threading.Event()

    def work():
        for _ in range(200):
            if not seen.is_set():
                wpx.blur(source, 20, out=out)

    interval = sys.getswitchinterval()
    sys.setswitchinterval(100)
    thread = threading.Thread(target=work)
    thread.start()
    was_working = thread.is_alive()
    seen.set()
    thread.join()
    sys.setswitchinterval(interval)
    assert was_working


def blur_is_right(kind, seed):
    pixels = noise(300, 400, 3, seed=seed)
    size = 3 + 2 * (seed % 5)
    got = fetch(wpx.blur(put(kind, pixels), size=size))
    return np.array_equal(got, cv2.GaussianBlur(pixels, (size, size), 0))


@every_kind
def test_from_threads(kind):
    assert blur_is_right(kind, 0)
    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(partial(blur_is_right, kind), range(20)))


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_after_a_fork():
    pixels = noise(600, 600, 3)
    expected = wpx.blur(pixels, 3)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert_same(pool.apply_async(wpx.blur, (pixels, 3)).get(60), expected)
