"""The Python package's cost for each call, and a Dask worker's memory as an image grows."""

import importlib
import re
import time
import timeit
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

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


def host_microseconds(call: Callable[[], object], wait: Callable[[], object]) -> float:
    """The median, with nothing queued before each call."""
    times = []
    for _ in range(200):
        wait()
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return float(np.median(times)) * 1e6


def has_gpu() -> bool:
    try:
        return bool(warpix.describe(0))
    except warpix.DeviceError:
        return False


def print_list_costs() -> None:
    """On the CPU the pictures are tiny, since the call's time includes their pixels'."""
    rng = np.random.default_rng(1)
    sizes = zip(rng.integers(300, 700, 128), rng.integers(400, 900, 128), strict=True)
    photos = [rng.integers(0, 256, (*size, 3), np.uint8) for size in sizes]
    pixels = [photo[:1, :1].copy() for photo in photos]
    lists: dict[str, tuple[list[Any], int, Callable[[], object]]] = {"NumPy": (pixels, 1, int)}
    if find_spec("torch"):
        torch = importlib.import_module("torch")
        lists["PyTorch, CPU"] = list(map(torch.from_numpy, pixels)), 1, int
        if has_gpu():
            tensors = [torch.from_numpy(photo).cuda() for photo in photos]
            lists["PyTorch, GPU"] = tensors, 224, torch.cuda.synchronize
    if find_spec("cupy") and has_gpu():
        cupy = importlib.import_module("cupy")
        lists["CuPy"] = list(map(cupy.asarray, photos)), 224, cupy.cuda.Device().synchronize
    print("| to_tensor of a list of 128 | to | the host's microseconds | with boxes and flips |")
    print("|---|---|---|---|")
    for name, (images, side, wait) in lists.items():
        call = partial(warpix.to_tensor, images, width=side, height=side, mean=0.45, std=0.22)
        boxes = np.array([(0, 0, image.shape[1], image.shape[0]) for image in images])
        augment = partial(call, boxes=boxes, flip=rng.random(128) < 0.5)
        plain, augmented = (host_microseconds(each, wait) for each in (call, augment))
        print(f"| {name} | {side}x{side} | {plain:.0f} | {augmented:.0f} |", flush=True)


def peak_megabytes() -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def print_worker_memory() -> None:
    import dask.array as da
    from distributed import Client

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
    print_list_costs()
    if find_spec("distributed"):
        print()
        print_worker_memory()
