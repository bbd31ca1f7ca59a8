"""A chain gives what its steps give, and says which of them is at fault."""

import pickle
import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from kinds import GPU_KINDS, KINDS, assert_same, noise, put
from random_steps import as_chain, assert_same_bytes, one_by_one, random_case

import warpix as wpx

every_kind = pytest.mark.parametrize("kind", KINDS)
TO_FLOATS = wpx.Chain().blur(sigma=2).convert(dtype="float32", scale=1 / 255)


def to_floats(pixels):
    return wpx.convert(wpx.blur(pixels, sigma=2), "float32", scale=1 / 255)


@every_kind
def test_random_chains_equal_their_steps(kind):
    for seed in range(25 if kind in GPU_KINDS else 200):
        pixels, steps, options = random_case(seed)
        expected = one_by_one(steps, pixels, options["layout"])
        placed = [
            (
                name,
                {
                    key: put(kind, value) if key == "map_x" else value
                    for key, value in given.items()
                },
            )
            for name, given in steps
        ]
        chain, source = as_chain(placed), put(kind, pixels)
        result = chain(source, **options)
        assert type(result) is type(source)
        assert_same_bytes(result, expected)
        out = put(kind, np.zeros(expected.shape, expected.dtype))
        assert chain(source, out, **options) is out
        assert_same_bytes(out, expected)


def test_a_shared_start_is_extended_safely():
    value, kernel = [1, 2, 3], np.ones((3, 3))
    start = wpx.Chain().convolve(kernel, "constant", border_value=value, normalize=True)
    pixels = noise(9, 11, 3)
    expected = wpx.convolve(pixels, kernel, "constant", border_value=value, normalize=True)
    value[0], kernel[0] = 200, 9
    grey, sharp = start.reorder("rgb", "g"), start.sharpen()
    with pytest.raises(wpx.ArgumentError):
        start.blur(-1)
    assert_same(start(pixels), expected)
    assert_same(grey(pixels), expected[..., 1])
    assert_same(sharp(pixels), wpx.sharpen(expected))
    assert_same(wpx.Chain()(pixels), pixels)


@every_kind
def test_a_list_of_any_sizes(kind):
    images = [noise(9, 11, 3), noise(30, 7, dtype="uint16"), noise(2, 5, 6, 4)]
    sources = [put(kind, image) for image in images]
    outs = [put(kind, np.zeros(image.shape, np.float32)) for image in images]
    for results in [TO_FLOATS(sources), TO_FLOATS(tuple(sources), out=outs), outs]:
        assert type(results) is list
        for result, image in zip(results, images, strict=True):
            assert_same(result, to_floats(image))


def test_a_list_that_does_not_suit_is_refused_whole():
    assert TO_FLOATS([]) == []
    images = [noise(9, 11, 4), noise(9, 11, 3)]
    outs = [np.zeros_like(image) for image in images]
    for out in [None, outs]:
        with pytest.raises(wpx.ArgumentError, match="image 1: chain: step 2: premult") as raised:
            wpx.Chain().blur(1).premultiply()(images, out)
        assert raised.value.step == 2
    assert not outs[0].any()
    with pytest.raises(wpx.ArgumentError, match="out has 1 items"):
        TO_FLOATS(images, outs[:1])
    with pytest.raises(wpx.ArgumentError, match="channels first and some last"):
        TO_FLOATS([noise(3, 9, 11), noise(3, 9, 4)])


@pytest.mark.parametrize("flips", [False, True])
def test_maps_are_read_at_each_call(flips):
    pixels, positions = noise(9, 11), np.zeros((5, 6, 2), np.float32)[:: -1 if flips else 1]
    chain = wpx.Chain().remap(positions)
    for place in [2, 3]:
        positions[...] = place
        assert_same(chain(pixels), np.full((5, 6), pixels[place, place]))


def test_a_pickled_chain_is_the_same_chain():
    for seed in range(20):
        pixels, steps, options = random_case(seed)
        chain = as_chain(steps)
        expected = chain(pixels, **options)
        assert_same_bytes(pickle.loads(pickle.dumps(chain))(pixels, **options), expected)


def test_one_chain_serves_several_threads():
    images = [noise(200 + seed % 11, 300, 3, seed=seed) for seed in range(40)]
    with ThreadPoolExecutor(4) as pool:
        for result, image in zip(pool.map(TO_FLOATS, images), images, strict=True):
            assert_same(result, to_floats(image))


def test_a_warm_chain_makes_no_array_but_its_result():
    pixels = noise(300, 300, 3)
    out = TO_FLOATS(pixels)
    tracemalloc.start()
    TO_FLOATS(pixels, out)
    with_out = tracemalloc.get_traced_memory()[1]
    TO_FLOATS(pixels)
    without = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert with_out < 10_000
    assert without < out.nbytes + 10_000


def test_describe_says_what_is_fused():
    chain = wpx.Chain().reorder("bgr", "rgb").convert("float16", 1 / 255, to_layout="chw")
    [line] = chain.describe(noise(20, 30, 3)).splitlines()
    assert line.startswith("reorder + convert: ")
    assert len(wpx.Chain().blur(1).swirl().describe(noise(20, 30, 3)).splitlines()) == 2


@pytest.mark.parametrize(
    ("name", "arguments", "parameter", "words"),
    [
        ("blur", {"sigma": -1}, "sigma", "blur: sigma is -1"),
        ("blur", {"sigma": "wide"}, "sigma", "blur: sigma is 'wide'"),
        ("blur", {"sigma": 1, "border": "wrap\0"}, "border", "give 'constant', "),
        ("sharpen", {"sigma": 0}, "sigma", "sharpen: sigma is 0"),
        ("convolve", {"kernel": "sobel"}, "kernel", "kernel is 'sobel'"),
        ("convolve", {"kernel_y": [np.inf]}, "kernel_y", "kernel_y[0] is inf"),
        ("convolve", {"kernel": [1j]}, "kernel", "kernel is complex128"),
        ("convolve", {"kernel": "emboss", "size": 5}, "size", "size is 5"),
        ("convert", {"dtype": "int8"}, "dtype", "dtype is int8"),
        ("convert", {"to_layout": "planar"}, "to_layout", "to_layout is 'planar'"),
        ("reorder", {"source": "rrb", "target": "b"}, "source", 'source is "rrb"'),
        ("crop", {"width": 0}, "width", "width is 0"),
        ("remap", {"map_x": np.zeros((2, 2, 2))}, "map_x", "map_x's dtype is float64"),
    ],
)
def test_a_bad_parameter_is_refused_when_its_step_is_added(name, arguments, parameter, words):
    with pytest.raises(wpx.Error, match=r"^chain: step 3: ") as in_chain:
        getattr(TO_FLOATS, name)(**arguments)
    with pytest.raises(wpx.Error) as alone:
        getattr(wpx, name)(noise(9, 11, 3), **arguments)
    for raised, step in [(in_chain, 3), (alone, None)]:
        error = pickle.loads(pickle.dumps(raised.value))
        assert (error.parameter, error.step) == (parameter, step)
        assert words in str(error)


@pytest.mark.parametrize(
    ("chain", "parameter", "words"),
    [
        (TO_FLOATS.premultiply(), None, "premultiply: the image is f32x3"),
        (TO_FLOATS.reorder(to="yyy"), "target", 'reorder: target is "yyy"'),
        (TO_FLOATS.crop(width=12), "width", "crop: width is 12"),
        (TO_FLOATS.fill([1, 2]), "value", "fill: value has 2 numbers"),
        (TO_FLOATS.convolve("box", dtype="uint8"), "dtype", "convolve: the result's dtype is u8"),
    ],
)
def test_a_step_that_does_not_suit_the_image_is_named(chain, parameter, words):
    with pytest.raises(wpx.ArgumentError, match=f"^chain: step 3: {words}") as raised:
        chain(noise(9, 11, 3))
    assert (raised.value.parameter, raised.value.step) == (parameter, 3)
    out = np.zeros((9, 11, 3), np.float32)
    with pytest.raises(wpx.ArgumentError, match=f"^chain: step 3: {words}"):
        chain.convert("float32")(noise(9, 11, 3), out)
    assert not out.any()


def test_a_size_or_a_sigma_of_0_follows_from_the_other():
    pixels = noise(9, 11)
    for operation in [wpx.blur, wpx.sharpen]:
        assert_same(operation(pixels, sigma=0, size=5), operation(pixels, size=5))
        assert_same(operation(pixels, sigma=2, size=0), operation(pixels, sigma=2))
    assert_same(wpx.convolve(pixels, "box", size=0), wpx.convolve(pixels, "box", size=3))
