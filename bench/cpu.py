"""Times warpix on the CPU beside OpenCV, with equal threads, taking turns call by call."""

import argparse
import os
import statistics
import time
from collections.abc import Callable
from functools import partial

import numpy as np
from warpix_ctypes import Array, Context, blur_params, call, wrap

try:
    import cv2

    HAS_OPENCV = True
except ImportError:
    HAS_OPENCV = False

WIDTH, HEIGHT = 3840, 2160
FRAME_PAIRS = 4
ROUNDS = 11
TAPS = (3, 5, 9, 15, 31)
FORMATS = {
    "u8x3": ("uint8", 3),
    "u8x1": ("uint8", 1),
    "u8x4": ("uint8", 4),
    "u16x3": ("uint16", 3),
    "f32x1": ("float32", 1),
    "f32x3": ("float32", 3),
}

Pair = tuple[Array, Array]


def make_pairs(format_name: str, width: int) -> list[Pair]:
    dtype, channels = FORMATS[format_name]
    rng = np.random.default_rng(1)
    shape = (HEIGHT, width, channels)
    sources = [rng.integers(0, 65536, shape, np.uint16).astype(dtype) for _ in range(FRAME_PAIRS)]
    return [(src, src.copy()) for src in sources]


def median_milliseconds(runs: dict[str, Callable[[int], object]]) -> dict[str, float]:
    """Gives each run a frame number that its neighbours in time do not use."""
    times: dict[str, list[float]] = {name: [] for name in runs}
    turn = 0
    for _ in range(ROUNDS):
        for name, run in runs.items():
            turn += 1
            # The other library's idle threads spin for a while after its call.
            time.sleep(0.02)
            start = time.perf_counter()
            run(turn % FRAME_PAIRS)
            times[name].append(1000 * (time.perf_counter() - start))
    return {name: statistics.median(samples) for name, samples in times.items()}


def time_blur(context: Context, pairs: list[Pair], odd: list[Pair], taps: int) -> dict[str, float]:
    sigma = taps / 4  # wide enough that no tap is 0
    params = blur_params(size=taps, sigma=sigma)

    def blur(frames: list[Pair], i: int) -> None:
        call("blur", context.handle, *map(wrap, frames[i]), params)

    runs: dict[str, Callable[[int], object]] = {
        "copy": lambda i: call("copy", context.handle, *map(wrap, pairs[i])),
        "blur": partial(blur, pairs),
        "odd": partial(blur, odd),
    }
    if HAS_OPENCV:
        runs["opencv"] = lambda i: cv2.GaussianBlur(pairs[i][0], (taps, taps), sigma, pairs[i][1])
    return median_milliseconds(runs)


def processor_name() -> str:
    with open("/proc/cpuinfo", encoding="utf-8") as lines:
        names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return names[0] if names else os.uname().machine


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("formats", nargs="*", default=list(FORMATS), help=" ".join(FORMATS))
    formats = parser.parse_args().formats
    if unknown := set(formats) - set(FORMATS):
        parser.error(f"unknown format {min(unknown)}: choose from {', '.join(FORMATS)}")

    peer = f"OpenCV {cv2.__version__}" if HAS_OPENCV else "OpenCV not found"
    print(f"{processor_name()}, {peer}, {WIDTH}x{HEIGHT}\n")
    print(
        "| format | threads | taps | copy, ms | blur, ms | odd width / blur | OpenCV / blur ",
        end="",
    )
    print("| kernel |\n|---|---|---|---|---|---|---|---|")
    for name in formats:
        pairs, odd = make_pairs(name, WIDTH), make_pairs(name, WIDTH - 1)
        for threads in sorted({1, len(os.sched_getaffinity(0))}):
            context = Context(threads=threads)
            if HAS_OPENCV:
                cv2.setNumThreads(threads)
            for taps in TAPS:
                ms = time_blur(context, pairs, odd, taps)
                cells = [name, threads, taps, f"{ms['copy']:.1f}", f"{ms['blur']:.1f}"]
                cells += [f"{ms.get(run, np.nan) / ms['blur']:.2f}" for run in ("odd", "opencv")]
                print("|", " | ".join(map(str, [*cells, context.last_kernel()])), "|", flush=True)


if __name__ == "__main__":
    main()
