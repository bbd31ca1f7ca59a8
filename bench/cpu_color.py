from collections.abc import Callable, Iterator
from typing import Any, Literal

import warpix
from timing import Array, Row, cv2

SD: Any = {"matrix": "bt601", "range": "limited"}
Space = Literal["rgb", "gray", "ycrcb", "hsv"]
View = Callable[[Array], Array]


def laid_over(frame: Array, *shape: int) -> Array:
    """A packed array of that shape, at the start of the frame's memory."""
    count = shape[0] * shape[1] * (shape[2] if shape[2:] else 1)
    return frame.reshape(-1)[:count].reshape(shape)


def whole(frame: Array) -> Array:
    return frame


def grey(frame: Array) -> Array:
    return laid_over(frame, *frame.shape[:2])


def even(frame: Array) -> Array:
    return frame[:, : frame.shape[1] & ~1]


def planes_420(frame: Array) -> Array:
    return laid_over(frame, frame.shape[0] * 3 // 2, frame.shape[1] & ~1)


def packed_422(frame: Array) -> Array:
    return laid_over(frame, frame.shape[0], frame.shape[1] & ~1, 2)


def opencv(code: str, source: View, result: View) -> Callable[[Array, Array], object]:
    return lambda src, dst: cv2.cvtColor(source(src), getattr(cv2, f"COLOR_{code}"), result(dst))


def space_row(format_name: str, source: Space, to: Space, code: str) -> Row:
    result = grey if to == "gray" else whole
    return Row(
        f"{source} to {to}",
        format_name,
        lambda src, dst: warpix.color(src, to, source=source, out=result(dst)),
        opencv(code, whole, result),
    )


def yuv_rows(kind: Literal["nv12", "i420", "yuyv"], view: View) -> Iterator[Row]:
    yield Row(
        f"{kind} to rgb",
        "u8x3",
        lambda src, dst: warpix.color(warpix.Yuv(view(src), kind, **SD), "rgb", out=even(dst)),
        opencv(f"YUV2RGB_{kind.upper()}", view, even),
    )
    yield Row(
        f"rgb to {kind}",
        "u8x3",
        lambda src, dst: warpix.to_yuv(even(src), out=warpix.Yuv(view(dst), kind, **SD)),
        None if kind == "nv12" else opencv(f"RGB2YUV_{kind.upper()}", even, view),
    )


def rows() -> Iterator[Row]:
    for name in ("u8x3", "f32x3"):
        yield space_row(name, "rgb", "gray", "RGB2GRAY")
        yield space_row(name, "rgb", "ycrcb", "RGB2YCrCb")
        yield space_row(name, "ycrcb", "rgb", "YCrCb2RGB")
        yield space_row(name, "rgb", "hsv", "RGB2HSV")
        yield space_row(name, "hsv", "rgb", "HSV2RGB")
    yield from yuv_rows("nv12", planes_420)
    yield from yuv_rows("i420", planes_420)
    yield from yuv_rows("yuyv", packed_422)
    for name in ("u8x3", "u16x3"):
        yield Row(
            "demosaic",
            name,
            lambda src, dst: warpix.demosaic(grey(src), "rggb", out=dst),
            opencv("BayerRGGB2RGB", grey, whole),
        )
