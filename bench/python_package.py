"""The Python package's cost for each call, and a Dask worker's memory as an image grows."""

import re
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path

import dask.array as da
import numpy as np
from distributed import Client

import warpix
from timing import processor_name

CALLS = 1000


def print_call_costs() -> None:
    pixel = np.zeros((1, 1, 3), np.uint8)
    calls: dict[str, Callable[[], object]] = {
        "copy": partial(warpix.copy, pixel),
        "blur": partial(warpix.blur, pixel, sigma=1),
        "blur, out=": partial(warpix.blur, pixel, sigma=1, out=pixel.copy()),
        "convolve": partial(warpix.convolve, pixel, np.ones((3, 3))),
        "swirl": partial(warpix.swirl, pixel),
        "remap": partial(warpix.remap, pixel, np.zeros((1, 1, 2), np.float32)),
        "convert": partial(warpix.convert, pixel, np.float32),
        "merge": partial(warpix.merge, warpix.split(pixel)),
        "split": partial(warpix.split, pixel),
        "chain of blur and convert": partial(warpix.Chain().blur(1).convert(np.float32), pixel),
    }
    print("| call on one pixel | microseconds |\n|---|---|")
    for name, call in calls.items():
        print(f"| {name} | {min(timeit.repeat(call, number=CALLS, repeat=20)) / CALLS * 1e6:.1f} |")


def peak_megabytes() -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def print_worker_memory() -> None:
    print("| image | MB | a worker's peak, MB |\n|---|---|---|")
    for height, width in [(8192, 8192), (81920, 8192), (25600, 25600)]:
        with Client(n_workers=2, threads_per_worker=1, dashboard_address=None) as client:
            image = da.full((height, width, 3), 7, dtype=np.uint8, chunks=(2048, 2048, 3))
            warpix.blur(image, sigma=2).min().compute()
            peak = max(client.run(peak_megabytes).values())
        print(f"| {width}x{height} | {image.nbytes / 2**20:.0f} | {peak:.0f} |", flush=True)


if __name__ == "__main__":
    print(processor_name(), end="\n\n")
    print_call_costs()
    print()
    print_worker_memory()
