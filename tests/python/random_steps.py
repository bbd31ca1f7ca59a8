"""Seeded images, each with steps that suit it."""

import numpy as np
from kinds import fetch, noise

import warpix as wpx

BORDERS = ["constant", "replicate", "reflect", "reflect101", "wrap"]
DTYPES = ["uint8", "uint16", "float32", "float16"]


def random_step(rng, height, width, channels, warps):
    def pick(*choices):
        return choices[rng.integers(len(choices))]

    pixel = rng.integers(0, 200, channels).tolist()
    edge = {"border": pick(*BORDERS)}
    if edge["border"] == "constant":
        edge["border_value"] = pick(7, pixel)
    kernel = rng.random(rng.integers(1, 6, 2)) + 0.1
    anchor = [rng.integers(size) for size in kernel.shape[::-1]]
    letters = "rgba"[:channels]
    x, y = rng.integers(width // 4 + 1), rng.integers(height // 4 + 1)
    steps = [
        ("blur", {"sigma_x": pick(0.6, 1.5), "sigma_y": pick(0.6, 1), **edge}),
        ("sharpen", {"size": 3, "amount": 0.7, **edge}),
        ("convolve", {"kernel": kernel, "anchor": anchor, "normalize": True, **edge}),
        ("convert", {"dtype": pick(*DTYPES), "scale": 0.9, "offset": 3}),
        ("convert", {"to_layout": pick("hwc", "chw")}),
        ("reorder", {"source": letters, "target": pick(letters[::-1], "r", "rr1", "r0ra")}),
        ("crop", {"x": x, "y": y, "width": max(width - x - 2, 1)}),
    ]
    if channels % 2 == 0:
        steps.append((pick("premultiply", "unpremultiply"), {}))
    if warps:
        positions = (rng.random((height + 1, width + 2, 2)) * width).astype(np.float32)
        steps += [("swirl", {"strength": 2, **edge}), ("remap", {"map_x": positions, **edge})]
    return ("fill", {"value": pixel}) if rng.random() < 0.03 else pick(*steps)


def random_case(seed, warps=True):
    """An array, its steps, and the keywords for a chain's call."""
    rng = np.random.default_rng(seed)
    height, width, channels = *rng.integers(20, 45, 2), int(rng.integers(1, 5))
    layout = ["hwc", "chw"][rng.integers(2)]
    shape = (height, width, channels) if layout == "hwc" else (channels, height, width)
    shape = [(height, width), shape, shape, (2, *shape)][rng.integers(4)]
    channels = channels if len(shape) > 2 else 1
    pixels = noise(*shape, seed=seed).astype(DTYPES[rng.integers(4)])
    steps = []
    for _ in range(rng.integers(1, 6)):
        name, arguments = random_step(rng, height, width, channels, warps)
        steps.append((name, arguments))
        if name == "reorder":
            channels = len(arguments["target"])
        elif name == "crop":
            height, width = height - arguments["y"], arguments["width"]
        elif name == "remap":
            height, width = arguments["map_x"].shape[:2]
    return pixels, steps, {"layout": layout}


def as_chain(steps):
    chain = wpx.Chain()
    for name, arguments in steps:
        chain = getattr(chain, name)(**arguments)
    return chain


def one_by_one(steps, array, layout):
    for name, arguments in steps:
        if name == "fill":  # its function paints its argument
            array = wpx.Chain().fill(**arguments)(array, layout=layout)
        else:
            array = getattr(wpx, name)(array, layout=layout, **arguments)
        layout = arguments.get("to_layout", layout)
    return array


def assert_same_bytes(got, expected):
    got = fetch(got)
    assert (got.shape, got.dtype) == (expected.shape, expected.dtype)
    np.testing.assert_array_equal(*(np.frombuffer(a.tobytes(), "u1") for a in (got, expected)))
