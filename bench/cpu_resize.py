"""Times resize on one CPU thread, beside Pillow, Pillow-SIMD, fast_image_resize and OpenCV."""

import importlib
import importlib.util
import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import PIL
from PIL import Image

import warpix
from timing import FRAME_PAIRS, HEIGHT, WIDTH, Array, cv2, frame_pairs, median_milliseconds
from warpix._resize import Filter, ResizeLike

Size = tuple[int, int]
Runs = dict[str, Callable[[int], object]]

HAS_RUST = importlib.util.find_spec("cykooz_resizer")
rust: Any = importlib.import_module("cykooz_resizer") if HAS_RUST else None
PEERS = ["Pillow", "Pillow-SIMD", "fast_image_resize", "OpenCV"]
FULL_HD = (1920, 1080)
LEAST_TIMED_PIXELS = 4_000_000  # a small job is repeated, as it is over a folder

ANTIALIASED: list[tuple[str, Size, Size, Filter]] = [
    *(
        ("u8x3", (WIDTH, HEIGHT), size, name)
        for size in (FULL_HD, (224, 224))
        for name in ("bilinear", "lanczos")
    ),
    ("u8x3", FULL_HD, (WIDTH, HEIGHT), "bicubic"),
    ("u8x3", (500, 375), (341, 256), "bilinear"),
    ("u8x1", (WIDTH, HEIGHT), FULL_HD, "bicubic"),
    ("u16x1", (WIDTH, HEIGHT), FULL_HD, "bicubic"),
    ("f32x1", (WIDTH, HEIGHT), FULL_HD, "bicubic"),
]
LIKE_OPENCV: list[tuple[str, Size, Size, Filter]] = [
    *(("u8x3", (WIDTH, HEIGHT), size, "bilinear") for size in (FULL_HD, (1600, 900), (224, 224))),
    ("u8x3", FULL_HD, (640, 360), "bilinear"),
    ("u8x3", FULL_HD, (WIDTH, HEIGHT), "bilinear"),
    ("u16x3", FULL_HD, (1280, 720), "bilinear"),
    ("f32x3", FULL_HD, (1280, 720), "bilinear"),
    ("u8x3", FULL_HD, (1280, 720), "bicubic"),
    ("u8x3", (WIDTH, HEIGHT), (1280, 720), "area"),
    ("u8x3", (WIDTH, HEIGHT), (1600, 900), "area"),
    ("u8x3", (WIDTH, HEIGHT), FULL_HD, "nearest"),
]


def load_pillow_simd() -> ModuleType | None:
    """Its extension alone, from the folder that PILLOW_SIMD names: its package is PIL too."""
    for path in Path(os.environ.get("PILLOW_SIMD", "/nonexistent")).glob("PIL/_imaging.*.so"):
        spec = importlib.util.spec_from_file_location("pillow_simd._imaging", path)
        if spec and spec.loader:
            module = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(module)
            return module
    return None


pillow_simd: Any = load_pillow_simd()


def pillow_simd_picture(frame: Array) -> object:
    """RGB takes four bytes for a pixel, as in any Pillow image."""
    pixels, mode = (np.dstack([frame, frame[..., 0]]), "RGBX") if frame.ndim == 3 else (frame, "L")
    return pillow_simd.map_buffer(pixels, frame.shape[1::-1], "raw", 0, (mode, 0, 1))


def sources(format_name: str, size: Size) -> list[Array]:
    frames = (src[: size[1], : size[0]].squeeze() for src, _ in frame_pairs(format_name, WIDTH))
    return [np.ascontiguousarray(frame) for frame in frames]


def antialiasing_peers(frames: list[Array], size: Size, name: str) -> Runs:
    pictures = [Image.fromarray(frame) for frame in frames]
    runs: Runs = {"Pillow": lambda i: pictures[i].resize(size, Image.Resampling[name.upper()])}
    if pillow_simd and frames[0].dtype == np.uint8:
        cores: list[Any] = [pillow_simd_picture(frame) for frame in frames]
        runs["Pillow-SIMD"] = lambda i: cores[i].resize(size, Image.Resampling[name.upper()])
    if rust and frames[0].dtype == np.uint8:
        pixel = rust.PixelType.U8x3 if frames[0].ndim == 3 else rust.PixelType.U8
        images = [rust.ImageData(*pictures[0].size, pixel, frame.tobytes()) for frame in frames]
        result, resizer = rust.ImageData(*size, pixel), rust.Resizer()
        kind = getattr(
            rust.FilterType, {"bicubic": "catmull_rom", "lanczos": "lanczos3"}.get(name, name)
        )
        options = rust.ResizeOptions(rust.ResizeAlg.convolution(kind))
        runs["fast_image_resize"] = lambda i: resizer.resize(images[i], result, options)
    return runs


def repeat(run: Callable[[int], object], calls: int, frame: int) -> None:
    for call in range(calls):
        run((frame + call) % FRAME_PAIRS)


def row(format_name: str, source: Size, size: Size, name: Filter, like_opencv: bool) -> str:
    frames = sources(format_name, source)
    outs = [np.ones((size[1], size[0], *frame.shape[2:]), frame.dtype) for frame in frames]
    like: ResizeLike | None = "opencv" if like_opencv else None
    runs: Runs = {"warpix": lambda i: warpix.resize(frames[i], filter=name, like=like, out=outs[i])}
    if not like_opencv:
        runs |= antialiasing_peers(frames, size, name)
    elif cv2:
        mode = getattr(cv2, f"INTER_{name.removeprefix('bi').upper()}")
        runs["OpenCV"] = lambda i: cv2.resize(frames[i], size, outs[i], interpolation=mode)
    calls = max(LEAST_TIMED_PIXELS // (source[0] * source[1] + size[0] * size[1]), 1)
    total = median_milliseconds({who: partial(repeat, run, calls) for who, run in runs.items()})
    ms = {who: time / calls for who, time in total.items()}
    ratios = [f"{ms[peer] / ms['warpix']:.2f}" if peer in ms else "" for peer in PEERS]
    job = f"{source[0]}x{source[1]} to {size[0]}x{size[1]}, {name}{', like OpenCV' * like_opencv}"
    return "| " + " | ".join([job, format_name, f"{ms['warpix']:.2f}", *ratios]) + " |"


def table() -> Iterator[str]:
    warpix.set_threads(1)
    if cv2:
        cv2.setNumThreads(1)
    simd_version = pillow_simd.PILLOW_VERSION if pillow_simd else "not found"
    yield f"Pillow {PIL.__version__}, Pillow-SIMD {simd_version}\n"
    yield (
        "| resize | format | warpix, ms | "
        + " | ".join(f"{peer} / warpix" for peer in PEERS)
        + " |"
    )
    yield "|---" * (3 + len(PEERS)) + "|"
    yield from (row(*job, like_opencv=False) for job in ANTIALIASED)
    yield from (row(*job, like_opencv=True) for job in LIKE_OPENCV)
