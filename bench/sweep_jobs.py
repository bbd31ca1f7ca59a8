"""What the two sweeps time. Arrays are NumPy's on the CPU, and PyTorch's on a GPU."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

import warpix

Array = Any
ToDevice = Callable[[Array], Array]

SIZES = {"640x480": (480, 640), "1080p": (1080, 1920), "4K": (2160, 3840), "8K": (4320, 7680)}
FORMATS = [f"{sample}x{count}" for sample in ("u8", "u16", "f32") for count in range(1, 5)]
BORDERS = ["reflect101", "constant", "replicate", "reflect", "wrap"]
INTERPOLATIONS = ["nearest", "linear", "cubic"]
BLUR_SIZES = [3, 7, 15, 31, 63, 127]
KERNELS = {
    size: np.random.default_rng(size).uniform(-1, 3, (size, size)) / size**2
    for size in (3, 5, 9, 15, 31, 63, 127)
}
COLOUR = (10, 20, 30, 40)


class Frame:
    """A packed frame less its first `skip` columns, as pixels and as planes in the same memory."""

    def __init__(self, packed: Array, skip: int = 0) -> None:
        height, width, self.channels = packed.shape
        self.pixels = packed[:, skip:]
        self.planes = list(packed.reshape(self.channels, height, width)[:, :, skip:])
        self.size = height, width - skip


@dataclass
class Job:
    """`run` takes a source, a destination and one of `borders`, of which the first is the usual."""

    name: str
    run: Callable[[Frame, Frame, str], object]
    borders: list[str]


@cache
def swirl_maps(size: tuple[int, int], to_device: ToDevice) -> list[Array]:
    places = np.stack(np.meshgrid(np.arange(size[1]), np.arange(size[0])), -1)
    return list(map(to_device, warpix.split(warpix.swirl(places.astype(np.float32)))))


@cache
def rig_and_points(size: tuple[int, int], to_device: ToDevice) -> tuple[warpix.Rig, Array]:
    height, width = size
    sensor = warpix.Intrinsics(width, height, width, width, width / 2, height / 2)
    rig = warpix.Rig([warpix.Camera(sensor, depth_unit=0.001)])
    return rig, to_device(np.ones((rig.pixels, 4), np.float32))


def filter_job(name: str, operation: Callable[..., object], **options: object) -> Job:
    def run(src: Frame, dst: Frame, border: str) -> object:
        return operation(src.pixels, out=dst.pixels, border=border, **options)

    return Job(name, run, BORDERS)


def remap_job(how: str, to_device: ToDevice) -> Job:
    def run(src: Frame, dst: Frame, border: str) -> object:
        options: dict[str, Any] = {"interpolation": how, "border": border}
        return warpix.remap(src.pixels, *swirl_maps(dst.size, to_device), out=dst.pixels, **options)

    return Job(f"remap {how}", run, BORDERS)


def borderless_job(name: str, run: Callable[[Frame, Frame], object]) -> Job:
    return Job(name, lambda src, dst, _: run(src, dst), BORDERS[:1])


def channel_jobs(channels: int) -> Iterator[Job]:
    orders = ("xy", "yx") if channels == 2 else ("rgba"[:channels], "bgra"[:channels])
    runs: dict[str, Callable[[Frame, Frame], object]] = {
        "copy": lambda a, b: warpix.copy(a.pixels, out=b.pixels),
        "convert": lambda a, b: warpix.convert(a.pixels, scale=0.5, out=b.pixels),
        "fill": lambda _, b: warpix.fill(b.pixels, COLOUR[:channels]),
    }
    if channels > 1:
        runs["split"] = lambda a, b: warpix.split(a.pixels, out=b.planes)
        runs["merge"] = lambda a, b: warpix.merge(a.planes, out=b.pixels)
        runs["reorder"] = lambda a, b: warpix.reorder(a.pixels, *orders, out=b.pixels)
    if channels % 2 == 0:
        runs["premultiply"] = lambda a, b: warpix.premultiply(a.pixels, out=b.pixels)
        runs["unpremultiply"] = lambda a, b: warpix.unpremultiply(a.pixels, out=b.pixels)
    return (borderless_job(name, run) for name, run in runs.items())


def cloud_job(organized: bool, to_device: ToDevice) -> Job:
    def run(depth: Frame, _: Frame) -> object:
        rig, points = rig_and_points(depth.size, to_device)
        return warpix.cloud(rig, [depth.pixels], organized=organized, out=points)

    return borderless_job("cloud organised" if organized else "cloud compact", run)


def jobs(format_name: str, to_device: ToDevice) -> Iterator[Job]:
    for size in BLUR_SIZES:
        yield filter_job(f"blur {size}", warpix.blur, sigma=size / 4, size=size)
    for size, kernel in KERNELS.items():
        yield filter_job(f"convolve {size}", warpix.convolve, kernel=kernel)
    yield filter_job("sharpen", warpix.sharpen)
    for how in INTERPOLATIONS:
        yield filter_job(f"swirl {how}", warpix.swirl, interpolation=how)
        yield remap_job(how, to_device)
    yield from channel_jobs(int(format_name[-1]))
    if format_name in ("u16x1", "f32x1"):
        yield from (cloud_job(organized, to_device) for organized in (True, False))
