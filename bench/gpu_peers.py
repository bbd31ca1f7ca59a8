"""Times warpix beside PyTorch and CuPy on a 4K frame, each from and to interleaved pixels."""

import importlib
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

import warpix
from gpu_timing import Call, copy_microseconds, frame_pairs, microseconds, torch

cupy: Any = importlib.import_module("cupy")
ndimage: Any = importlib.import_module("cupyx.scipy.ndimage")
functional = torch.nn.functional

HEIGHT, WIDTH = 2160, 3840
MARGIN = 64  # where the peers' borders differ


@dataclass
class Job:
    name: str
    warpix: Call
    torch: list[Call]  # the fastest counts
    cupy: Call


def store(result: Any, target: Any) -> None:
    """Takes 1 x C x H x W."""
    if target.dtype == torch.uint8:
        result = result.round_().clamp_(0, 255)
    target.copy_(result[0].permute(1, 2, 0))


def torch_filters(kernels: list[np.ndarray], sample: str) -> list[Call]:
    """Depthwise convolutions with a border of zeros, which is its fastest."""

    def apply(weights: list[Any], layout: Any, source: Any, target: Any) -> None:
        planes = source.permute(2, 0, 1)[None].to(weights[0].dtype, memory_format=layout)
        for kernel in weights:
            planes = functional.conv2d(planes, kernel, padding="same", groups=3)
        store(planes, target)

    on_gpu = [torch.tensor(kernel, device="cuda").repeat(3, 1, 1, 1) for kernel in kernels]
    dtypes = [torch.float32, torch.float16] if sample == "u8" else [torch.float32]
    layouts = [torch.contiguous_format, torch.channels_last]
    return [
        partial(apply, [w.to(dtype) for w in on_gpu], layout)
        for dtype in dtypes
        for layout in layouts
    ]


def cupy_filter(kernels: list[np.ndarray]) -> Call:
    weights = [cupy.asarray(kernel[..., None], cupy.float32) for kernel in kernels]

    def apply(source: Any, target: Any) -> None:
        pixels = cupy.asarray(source)
        for kernel in weights[:-1]:
            pixels = ndimage.correlate(pixels, kernel, cupy.float32, "constant")
        ndimage.correlate(pixels, weights[-1], cupy.asarray(target), "constant")

    return apply


def blur_job(size: int, sample: str) -> Job:
    taps = np.exp(-0.5 * ((np.arange(size) - size // 2) / (size / 4)) ** 2)
    kernels = [taps[None] / taps.sum(), taps[:, None] / taps.sum()]

    def ours(source: Any, target: Any) -> None:
        warpix.blur(source, size / 4, size, out=target)

    return Job(f"blur {size}", ours, torch_filters(kernels, sample), cupy_filter(kernels))


def convolve_job(size: int, sample: str) -> Job:
    kernel = np.random.default_rng(size).uniform(0, 2, (size, size)) / size**2 * 0.7

    def ours(source: Any, target: Any) -> None:
        warpix.convolve(source, kernel, out=target)

    return Job(f"convolve {size}", ours, torch_filters([kernel], sample), cupy_filter([kernel]))


def remap_job() -> Job:
    places = torch.stack(
        torch.meshgrid(torch.arange(WIDTH), torch.arange(HEIGHT), indexing="xy"), -1
    )
    maps = warpix.swirl(places.float().cuda(), strength=4, radius=1080)
    grid = (maps / torch.tensor([WIDTH - 1, HEIGHT - 1], device="cuda") * 2 - 1)[None]
    rows_and_columns = cupy.asarray(maps.permute(2, 0, 1).flip(0).contiguous())

    def with_torch(source: Any, target: Any) -> None:
        planes = source.permute(2, 0, 1)[None].float()
        store(functional.grid_sample(planes, grid, align_corners=True), target)

    def with_cupy(source: Any, target: Any) -> None:
        pixels, result = cupy.asarray(source), cupy.asarray(target)
        for c in range(3):
            ndimage.map_coordinates(pixels[..., c], rows_and_columns, result[..., c], order=1)

    return Job(
        "remap linear", lambda src, dst: warpix.remap(src, maps, out=dst), [with_torch], with_cupy
    )


def inner_result(call: Call, source: Any, target: Any) -> Any:
    call(source, target)
    return target[MARGIN:-MARGIN, MARGIN:-MARGIN].to(torch.float32, copy=True)


def main() -> None:
    torch.backends.cudnn.benchmark = True
    print(f"{warpix.describe(0)}, PyTorch {torch.__version__}, CuPy {cupy.__version__}\n")
    print(
        "| operation | format | warpix / copy | PyTorch / copy | differs | CuPy / copy | differs |"
    )
    print("|---" * 7 + "|")
    for sample in ["u8", "f32"]:
        jobs = [blur_job(size, sample) for size in [3, 5, 9, 15, 31]]
        jobs += [*(convolve_job(size, sample) for size in [3, 5, 9, 15]), remap_job()]
        pairs = frame_pairs(sample, (HEIGHT, WIDTH, 3))
        copy = copy_microseconds(pairs)
        for job in jobs:
            ours = inner_result(job.warpix, *pairs[0])
            cells = [f"{microseconds(job.warpix, pairs) / copy:.2f}"]
            for calls in [job.torch, [job.cupy]]:
                cells.append(f"{min(microseconds(call, pairs) for call in calls) / copy:.1f}")
                cells.append(f"{(inner_result(calls[0], *pairs[0]) - ours).abs().max():.2g}")
            print(f"| {job.name} | {sample}x3 |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
