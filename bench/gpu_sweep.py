"""Looks for cliffs, over operations, formats, kernel sizes, borders, layouts and frame sizes."""

import sys
from functools import partial
from typing import Any

import numpy as np

import warpix
from gpu_timing import DTYPES, Shape, copy_microseconds, frame_pairs, microseconds

SIZES = {"640x480": (480, 640), "1080p": (1080, 1920), "8K": (4320, 7680)}
WHOLE = (2160, 3840)
INTERPOLATIONS: list[Any] = ["nearest", "linear", "cubic"]
OTHER_BORDERS = ["constant", "replicate", "reflect", "wrap"]


def weights(size: int) -> np.ndarray:
    return np.random.default_rng(size).uniform(-0.5, 1, (size, size)) / size**2


OPERATIONS: dict[str, Any] = {
    **{f"blur {n}": partial(warpix.blur, sigma=n / 4, size=n) for n in [3, 7, 15, 31, 63, 127]},
    **{f"convolve {n}": partial(warpix.convolve, kernel=weights(n)) for n in [3, 5, 9, 15, 31]},
    "sharpen": warpix.sharpen,
    **{
        f"swirl {how}": partial(warpix.swirl, strength=4, interpolation=how)
        for how in INTERPOLATIONS
    },
    "convert": partial(warpix.convert, scale=0.5),
    "copy": warpix.copy,
}


def time_of(operation: Any, sample: str, shape: Shape, skip: int = 0, **options: str) -> float:
    pairs = [(src[:, skip:], dst[:, skip:]) for src, dst in frame_pairs(sample, shape)]
    return microseconds(lambda src, dst: operation(src, out=dst, **options), pairs)


def measure(name: str, sample: str, channels: int, copy: float) -> list[float]:
    operation = OPERATIONS[name]
    shape = (*WHOLE, channels)
    whole = time_of(operation, sample, shape)
    borders = [] if name in ("convert", "copy") else OTHER_BORDERS
    others = [
        max([whole, *(time_of(operation, sample, shape, border=border) for border in borders)]),
        time_of(operation, sample, (WHOLE[0], WHOLE[1] - 1, channels)),
        time_of(operation, sample, shape, skip=1),
        *(time_of(operation, sample, (*size, channels)) for size in SIZES.values()),
    ]
    return [whole / copy, *(time / whole for time in others)]


def main() -> None:
    print(warpix.describe(0))
    print("Beside 4K's pixels, 640x480 has 0.04 times as many, 1080p 0.25 and 8K 4.\n")
    columns = ["worst border", "odd width", "crop", *SIZES]
    print("| operation | format | 4K / copy |", " | ".join(f"{name} / 4K" for name in columns), "|")
    print("|---" * (len(columns) + 3) + "|")
    formats = [f"{sample}x{channels}" for sample in DTYPES for channels in range(1, 5)]
    for format_name in sys.argv[1:] or formats:
        sample, channels = format_name.split("x")
        copy = copy_microseconds(frame_pairs(sample, (*WHOLE, int(channels))))
        for name in OPERATIONS:
            figures = " | ".join(f"{x:.2f}" for x in measure(name, sample, int(channels), copy))
            print(f"| {name} | {format_name} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
