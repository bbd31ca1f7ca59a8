"""Looks for cliffs on one thread, and for any case in which OpenCV is faster."""

import math
import statistics
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import Any, Literal

import numpy as np
from warpix_ctypes import Array

import warpix
from timing import DTYPES, cv2, processor_name

ARENA_BYTES = 512 << 20  # holds the largest frame
MOST_CALLS = 9
ENOUGH_SECONDS = 0.05
SIZES = {"640x480": (480, 640), "1080p": (1080, 1920), "4K": (2160, 3840), "8K": (4320, 7680)}
BORDERS = ["constant", "replicate", "reflect", "wrap", "reflect101"]


@dataclass
class Job:
    """Each function takes a source, a destination and a border."""

    name: str
    warpix: Callable[[Array, Array, Any], object]
    opencv: Callable[[Array, Array, int], object]


def blur_job(size: int) -> Job:
    return Job(
        f"blur {size}",
        lambda a, out, border: warpix.blur(a, size / 4, size, border, out),
        lambda a, out, border: cv2.GaussianBlur(a, (size, size), size / 4, out, 0, border),
    )


def convolve_job(size: int) -> Job:
    kernel = np.random.default_rng(size).uniform(-1, 3, (size, size)) / size**2
    return Job(
        f"convolve {size}",
        lambda a, out, border: warpix.convolve(a, kernel, border, out=out),
        lambda a, out, border: cv2.filter2D(a, -1, kernel, out, borderType=border),
    )


@cache
def swirl_maps(height: int, width: int) -> tuple[Array, ...]:
    places = np.stack(np.meshgrid(np.arange(width), np.arange(height)), -1)
    return warpix.split(warpix.swirl(places.astype(np.float32)))


def swirl_job(interpolation: Literal["nearest", "linear", "cubic"]) -> Job:
    mode = getattr(cv2, f"INTER_{interpolation.upper()}")
    return Job(
        f"swirl {interpolation}",
        lambda a, out, border: warpix.swirl(a, interpolation=interpolation, border=border, out=out),
        lambda a, out, border: cv2.remap(a, *swirl_maps(*a.shape[:2]), mode, out, border),
    )


def jobs() -> Iterator[Job]:
    yield from map(blur_job, [3, 7, 15, 31, 63, 127])
    yield from map(convolve_job, [3, 5, 9, 15, 31])
    yield from (swirl_job("nearest"), swirl_job("linear"), swirl_job("cubic"))


def make_arenas(sample: str) -> tuple[Array, Array]:
    noise = np.random.default_rng(1).integers(0, 65536, 1 << 20).astype(DTYPES[sample])
    source = np.tile(noise, ARENA_BYTES // noise.nbytes)
    return source, source.copy()


def seconds(
    call: Callable[..., object], border: object, arenas: tuple[Array, Array], shape: list[int]
) -> float:
    """The median of a few calls, each on the next frame. `shape` ends with the columns to skip."""
    size = math.prod(shape[:3])
    times: list[float] = []
    while len(times) < MOST_CALLS and sum(times) < ENOUGH_SECONDS:
        at = len(times) % (len(arenas[0]) // size) * size
        views = [arena[at : at + size].reshape(shape[:3])[:, shape[3] :] for arena in arenas]
        start = time.perf_counter()
        call(*views, border)
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def measure(job: Job, arenas: tuple[Array, Array], channels: int) -> list[float]:
    def ours(size: tuple[int, int], skip: int = 0, border: str = "reflect101") -> float:
        return seconds(job.warpix, border, arenas, [*size, channels, skip])

    def theirs(size: tuple[int, int]) -> float:
        swirl_maps(*size)
        return seconds(job.opencv, cv2.BORDER_REFLECT_101, arenas, [*size, channels, 0])

    times = {name: ours(size) for name, size in SIZES.items()}
    whole = SIZES["1080p"]
    others = [
        max(map(partial(ours, whole, 0), BORDERS)),
        ours((whole[0], whole[1] - 1)),
        ours(whole, skip=1),
        times["8K"] / 16,
    ]
    return [
        *(theirs(size) / times[name] for name, size in SIZES.items()),
        *(other / times["1080p"] for other in others),
    ]


def main() -> None:
    warpix.set_threads(1)
    cv2.setNumThreads(1)
    print(f"{processor_name()}, {warpix.describe()}, OpenCV {cv2.__version__}")
    print("OpenCV / warpix at each size; then warpix's time per pixel, over that at 1080p.\n")
    columns = ["operation", "format", *SIZES, "worst border", "odd width", "crop", "8K"]
    print("|", " | ".join(columns), "|\n" + "|---" * len(columns) + "|")
    formats = [f"{sample}x{channels}" for sample in DTYPES for channels in range(1, 5)]
    for format_name in sys.argv[1:] or formats:
        sample, channels = format_name.split("x")
        arenas = make_arenas(sample)
        for job in jobs():
            figures = " | ".join(f"{x:.2f}" for x in measure(job, arenas, int(channels)))
            print(f"| {job.name} | {format_name} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
