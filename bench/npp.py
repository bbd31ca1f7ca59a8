"""NPP's calls for the jobs of the GPU's sweep. Its filters have only the replicate border."""

import ctypes
import ctypes.util
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

from gpu_timing import to_gpu, torch
from sweep_jobs import BLUR_SIZES, COLOUR, KERNELS, Array, Frame, swirl_maps

Call = Callable[[Frame, Frame], object]

SAMPLES = {"u8": "8u", "u16": "16u", "f32": "32f"}
C_TYPES: dict[str, Any] = {"8u": ctypes.c_uint8, "16u": ctypes.c_uint16, "32f": ctypes.c_float}
MASKS = {3: 200, 7: 400, 15: 800}
MODES = {"nearest": 1, "linear": 2, "cubic": 4}
REPLICATE = 2


class UnsupportedError(Exception):
    """NPP has no function for this job and format."""


class Pair(ctypes.Structure):
    _fields_ = (("x", ctypes.c_int), ("y", ctypes.c_int))


class Rect(ctypes.Structure):
    _fields_ = (("corner", Pair), ("size", Pair))


class StreamContext(ctypes.Structure):
    _fields_ = (
        ("stream", ctypes.c_void_p),
        ("device", ctypes.c_int),
        ("multiprocessors", ctypes.c_int),
        ("threads_per_multiprocessor", ctypes.c_int),
        ("threads_per_block", ctypes.c_int),
        ("shared_bytes", ctypes.c_size_t),
        ("capability", Pair),
        ("flags_and_reserved", Pair),
    )


@cache
def stream_context() -> StreamContext:
    gpu = torch.cuda.get_device_properties(0)
    limits = gpu.multi_processor_count, gpu.max_threads_per_multi_processor, 1024, 48 * 1024
    return StreamContext(None, 0, *limits, Pair(gpu.major, gpu.minor))


@cache
def function(name: str) -> Callable[..., int]:
    for part in ("nppial", "nppidei", "nppif", "nppig"):
        library = ctypes.CDLL(ctypes.util.find_library(part))
        if hasattr(library, name):
            found: Callable[..., int] = getattr(library, name)
            return found
    raise UnsupportedError(name)


def run(name: str, *arguments: object) -> None:
    status = function(f"nppi{name}_Ctx")(*arguments, stream_context())
    if status < 0:
        raise RuntimeError(f"nppi{name} failed with {status}")


def address(array: Array) -> ctypes.c_void_p:
    return ctypes.c_void_p(array.data_ptr())


def rows(array: Array) -> tuple[ctypes.c_void_p, int]:
    return address(array), array.stride(0) * array.element_size()


def planes(frame: Frame) -> tuple[object, int]:
    starts = (ctypes.c_void_p * frame.channels)(*map(address, frame.planes))
    return starts, rows(frame.planes[0])[1]


def size(frame: Frame) -> Pair:
    return Pair(*reversed(frame.size))


def filter_call(name: str, *kernel: object) -> Call:
    return lambda a, b: run(
        name, *rows(a.pixels), size(a), Pair(), *rows(b.pixels), size(b), *kernel, REPLICATE
    )


def remap(name: str, mode: int, src: Frame, dst: Frame) -> None:
    xs, ys = swirl_maps(dst.size, to_gpu)
    source = address(src.pixels), size(src), rows(src.pixels)[1], Rect(Pair(), size(src))
    run(name, *source, *rows(xs), *rows(ys), *rows(dst.pixels), size(dst), mode)


def pointwise_call(name: str, *rest: object) -> Call:
    return lambda a, b: run(name, *rows(a.pixels), *rows(b.pixels), size(b), *rest)


@cache
def weights(count: int) -> Array:
    """NPP's time does not depend on their values."""
    return to_gpu(np.full(count, 1 / count, np.float32))


def calls(format_name: str) -> dict[str, list[Call]]:
    """By the job's name, every call that could do it."""
    sample, count = SAMPLES[format_name.split("x")[0]], int(format_name[-1])
    kind = f"{sample}_C{count}R"
    colour = C_TYPES[sample](COLOUR[0]) if count == 1 else (C_TYPES[sample] * 4)(*COLOUR)
    split, merge = f"Copy_{sample}_C{count}P{count}R", f"Copy_{sample}_P{count}C{count}R"
    found: dict[str, list[Call]] = {
        "copy": [pointwise_call(f"Copy_{kind}")],
        "fill": [lambda _, b: run(f"Set_{kind}", colour, *rows(b.pixels), size(b))],
        "split": [lambda a, b: run(split, *rows(a.pixels), *planes(b), size(b))],
        "merge": [lambda a, b: run(merge, *planes(a), *rows(b.pixels), size(b))],
        "reorder": [pointwise_call(f"SwapChannels_{kind}", (ctypes.c_int * 4)(2, 1, 0, 3))],
        "premultiply": [pointwise_call(f"AlphaPremul_{sample}_AC{count}R")],
    }
    for taps in BLUR_SIZES:
        own_taps = filter_call(f"FilterGaussAdvancedBorder_{kind}", taps, address(weights(taps)))
        masks = [filter_call(f"FilterGaussBorder_{kind}", MASKS[taps])] if taps in MASKS else []
        found[f"blur {taps}"] = [own_taps, *masks]
    for side in KERNELS:
        name = f"FilterBorder{'' if sample == '32f' else '32f'}_{kind}"
        kernel = address(weights(side**2)), Pair(side, side), Pair(side // 2, side // 2)
        found[f"convolve {side}"] = [filter_call(name, *kernel)]
    for how, mode in MODES.items():
        found[f"swirl {how}"] = found[f"remap {how}"] = [partial(remap, f"Remap_{kind}", mode)]
    return found
