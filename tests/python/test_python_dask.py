"""Lazy arrays, alone and on a cluster of worker processes."""

import os
import pickle
import re
import signal
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from kinds import assert_same, noise
from random_steps import as_chain, assert_same_bytes, one_by_one, random_case

import warpix as wpx

da = pytest.importorskip("dask.array")
callbacks = pytest.importorskip("dask.callbacks")
distributed = pytest.importorskip("distributed")

FILTERS = {
    "blur": partial(wpx.blur, sigma=1.5),
    "streaks": partial(wpx.blur, sigma=2, size_y=1),
    "wider than the image": partial(wpx.blur, sigma_x=12, sigma_y=3.5),
    "sharpen": partial(wpx.sharpen, amount=2),
    "lopsided": partial(wpx.convolve, kernel=noise(4, 7) / 999, anchor=(6, 0), flip=True),
    "separable": partial(wpx.convolve, kernel_x=[1, -2], kernel_y=noise(5), dtype="float32"),
}


@pytest.mark.parametrize("border", ["constant", "replicate", "reflect", "reflect101", "wrap"])
@pytest.mark.parametrize("name", FILTERS)
def test_chunks_give_the_whole_images_bytes(name, border):
    apply = partial(FILTERS[name], border=border, border_value=9 * (border == "constant"))
    for shape, chunks, dtype in [
        ((31, 37), ((1, 2, 0, 27, 1), 3), "uint8"),
        ((31, 37, 3), (16, -1, 1), "uint16"),
        ((3, 31, 37, 2), ((2, 0, 1), 15, 18, 1), "float32"),
    ]:
        pixels = noise(*shape, dtype=dtype)
        lazy, expected = apply(da.from_array(pixels, chunks)), apply(pixels)
        assert (lazy.shape, lazy.dtype) == (expected.shape, expected.dtype)
        assert lazy.chunks == da.from_array(pixels, chunks).chunks
        assert_same(lazy.compute(scheduler="sync"), expected)


@pytest.mark.parametrize("seed", range(60))
def test_random_chains_give_the_whole_images_bytes(seed):
    pixels, steps, options = random_case(seed, warps=False)
    rng = np.random.default_rng(seed)
    chunks = [int(rng.integers(max(size // 3, 1), size + 1)) for size in pixels.shape]
    chain, source = as_chain(steps), da.from_array(pixels, chunks)
    expected = chain(pixels, **options)
    for lazy in [chain(source, **options), one_by_one(steps, source, **options)]:
        assert (lazy.shape, lazy.dtype) == (expected.shape, expected.dtype)
        assert_same_bytes(lazy.compute(scheduler="sync"), expected)


RESIZES = [
    {"width": 23, "height": 17},
    {"width": 1, "height": 1, "filter": "lanczos"},
    {"width": 150, "height": 20, "filter": "hamming"},
    {"width": 90, "height": 5, "like": "pillow-12"},
    {"width": 70, "height": 61},
    {"width": 35, "filter": "area"},
    {"height": 100, "filter": "nearest"},
    {"width": 9, "filter": "bilinear", "antialias": False},
    {"width": 30, "height": 2500, "fit": "letterbox", "pad": (1, 2, 3)},
    {"width": 20, "height": 40, "fit": "crop", "like": "opencv", "filter": "bicubic"},
    {"width": 40, "height": 40, "shorter": 30},
    {"width": 33, "height": 20, "box": (30.5, 2, 66, 40.25)},
]


@pytest.mark.parametrize("options", RESIZES, ids=str)
def test_a_resize_gives_the_whole_images_bytes(options):
    for shape, chunks, dtype, call in [
        ((61, 70, 3), ((1, 20, 0, 21, 19), 25, 2), "uint8", {}),
        ((61, 70, 4), 30, "uint16", {"alpha": True}),
        ((2, 3, 61, 70), (1, 1, 31, -1), "float32", {}),
    ]:
        pixels = noise(*shape, dtype=dtype)
        lazy = wpx.resize(da.from_array(pixels, chunks), **options, **call)
        expected = wpx.resize(pixels, **options, **call)
        assert (lazy.shape, lazy.dtype) == (expected.shape, expected.dtype)
        assert_same(lazy.compute(scheduler="sync"), expected)


def test_resizes_among_other_steps():
    pixels = noise(61, 70, 3)
    start = wpx.Chain().blur(1).crop(3, 2).reorder("rgb", "bgr")
    chain = start.resize(width=30, height=40, fit="letterbox", pad=(1, 2, 3)).sharpen()
    chain = chain.resize(width=50).convert("float16", to_layout="chw")
    lazy = pickle.loads(pickle.dumps(chain(da.from_array(pixels, 24))))
    assert_same(lazy.compute(scheduler="sync"), chain(pixels))


@pytest.mark.parametrize("side", [40, 400, 4000])
def test_a_resizes_tasks_stay_near_the_size_of_a_chunk(side):
    sizes = []

    def note(key, result, *_):
        sizes.append(getattr(result, "size", 0))

    source = da.full((2000, 2000), 7, dtype="uint8", chunks=500)
    with callbacks.Callback(posttask=note):
        lazy = wpx.resize(source, width=side)
        assert (
            da.map_blocks(np.equal, lazy, 7).all().compute(scheduler="sync", optimize_graph=False)
        )
    assert 500**2 <= max(sizes) <= 1024**2


def test_a_resize_that_no_task_could_hold_is_refused():
    source = da.zeros((40000, 40000, 3), dtype="uint8", chunks=(4000, 4000, 3))
    with pytest.raises(wpx.ArgumentError, match=r"would hold 40000x40000 pixels.*shrink by 100"):
        wpx.resize(source, width=8)
    assert wpx.resize(wpx.resize(source, width=400), width=8).shape == (8, 8, 3)
    assert wpx.resize(source.rechunk(-1), width=8).shape == (8, 8, 3)


def test_a_tensor_is_never_lazy():
    source = da.from_array(noise(30, 40, 3), 10)
    for to_tensor in partial(wpx.to_tensor, width=5), wpx.Chain().to_tensor(width=5):
        with pytest.raises(TypeError, match=r"compute\(\)"):
            to_tensor(source)


def test_alpha_keeps_its_meaning_from_step_to_step():
    pixels = noise(30, 40, 4)
    start = wpx.Chain().blur(1).crop(1, 2).sharpen(border="wrap")
    for chain in [
        start.reorder("rgba", "bgr", background=(1, 0, 0)).blur(1, border="wrap"),
        start.premultiply().blur(1, border="wrap").unpremultiply().crop(1).convert("uint16", 2),
    ]:
        lazy = chain(da.from_array(pixels, 13), alpha=True)
        assert_same(lazy.compute(scheduler="sync"), chain(pixels, alpha=True))


def test_a_mirror_reads_further_than_the_kernels_reach_together():
    pixels = noise(40, 40, dtype="float32")
    chain = wpx.Chain().convolve(noise(6, 6), anchor=(0, 0)).convolve(noise(6, 6), anchor=(5, 5))
    chunks = (1, 1, 18, 18, 1, 1)
    assert_same(chain(da.from_array(pixels, (chunks, chunks))).compute(), chain(pixels))


def test_chunks_follow_a_crop_and_a_change_of_axes():
    chain = wpx.Chain().crop(3, 12).blur(1).reorder("rgb", "bgra").convert(to_layout="chw")
    lazy = chain(da.from_array(noise(30, 20, 3), (10, 10, 1)))
    assert lazy.chunks == ((4,), (8, 10), (7, 10))
    assert_same(wpx.copy(lazy).compute(), chain(noise(30, 20, 3)))


def test_each_task_of_a_store_writes_one_of_the_inputs_chunks():
    """A chunked store loses writes where two tasks share a chunk."""

    class ChunkFiles:
        def __setitem__(self, part, values):
            np.save(str(part), values)

    pixels = noise(103, 70, 3)
    source = da.from_array(pixels, (25, 32, 1))
    wpx.blur(source, 4).store(ChunkFiles(), lock=False, scheduler="sync")
    for part in da.core.slices_from_chunks(source.chunks):
        assert_same(np.load(f"{part}.npy"), wpx.blur(pixels, 4)[part])


def test_parameters_are_read_at_the_call():
    value = [10]
    lazy = wpx.blur(da.from_array(noise(9, 9), 5), 1, border="constant", border_value=value)
    value[0] = 200
    assert_same(lazy.compute(), wpx.blur(noise(9, 9), 1, border="constant", border_value=10))


def test_nothing_is_computed_but_mistakes_are_refused_at_once():
    lazy = da.zeros((40, 40), chunks=10).map_blocks(lambda _: 1 / 0, meta=np.empty((0, 0), "u1"))
    assert len({wpx.blur(lazy, 1).name, wpx.blur(lazy, 1.1).name, wpx.sharpen(lazy).name}) == 3
    for call, error in [
        (lambda: wpx.blur(lazy, -1), "blur: sigma is -1"),
        (lambda: wpx.blur(lazy.astype(float), 1), "use uint8, uint16, float32"),
        (lambda: wpx.blur(lazy, 1, out=lazy), "result is lazy"),
        (lambda: wpx.blur(lazy[lazy[:, 0] > 0], 1), "compute_chunk_sizes"),
        (lambda: wpx.swirl(lazy), "^swirl: a pixel may come from anywhere"),
        (lambda: wpx.Chain().blur(1).swirl()(lazy), "step 2: swirl: a pixel may come"),
        (lambda: wpx.Chain().blur(1).premultiply()(lazy), "step 2: premultiply: the image is u8x1"),
        (lambda: wpx.crop(lazy, 40), "^crop: x is 40"),
        (lambda: wpx.reorder(da.stack([lazy] * 3), "rgb", "bgr"), "stack of grey images"),
        (lambda: wpx.split(lazy), "compute"),
    ]:
        with pytest.raises(wpx.Error, match=error):
            call()


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    folder = str(tmp_path_factory.mktemp("workers"))
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, local_directory=folder, **options
        ) as cluster,
        distributed.Client(cluster) as client,
    ):
        yield client


def test_a_killed_worker_changes_no_byte(client, tmp_path):
    def die_once(chunk, block_id=None):
        if block_id == (2, 1, 0) and not (tmp_path / "killed").exists():
            (tmp_path / "killed").write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGKILL)
        return chunk

    pixels = noise(400, 300, 3)
    lazy = wpx.blur(da.from_array(pixels, (100, 100, 3)), 3, border="wrap")
    lazy = wpx.sharpen(lazy.map_blocks(die_once, meta=pixels[:0]))
    assert_same(lazy.compute(), wpx.sharpen(wpx.blur(pixels, 3, border="wrap")))
    assert int((tmp_path / "killed").read_text()) not in client.run(os.getpid).values()


def test_a_workers_memory_does_not_follow_the_image(client):
    def peak_megabytes():
        return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024

    client.wait_for_workers(2, 60)
    peaks = []
    for megabytes in [40, 400]:
        image = da.full((256 * megabytes, 4096), 7, dtype=np.uint8, chunks=2048)
        assert wpx.blur(image, size=3).min().compute() == 7
        peaks.append(max(client.run(peak_megabytes).values()))
    # Holding its half of the larger image would add 180 MB.
    assert peaks[1] - peaks[0] < 60
