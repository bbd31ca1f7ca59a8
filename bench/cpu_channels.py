from collections.abc import Iterator

import numpy as np

import warpix
from timing import Array, Row, cv2

COLOUR = (10, 20, 30, 40)


def planes_over(frame: Array) -> list[Array]:
    height, width, channels = frame.shape
    return list(frame.reshape(channels, height, width))


def bytes_over(frame: Array) -> Array:
    """A u8 frame of the same shape, at the start of this one's memory."""
    return frame.reshape(-1).view(np.uint8)[: frame.size].reshape(frame.shape)


def split(src: Array, dst: Array) -> None:
    warpix.split(src, out=planes_over(dst))


def merge(src: Array, dst: Array) -> None:
    warpix.merge(planes_over(src), out=dst)


def reorder(src: Array, dst: Array) -> None:
    channels = src.shape[2]
    warpix.reorder(src, "rgba"[:channels], "bgra"[:channels], out=dst)


def opencv_reorder(src: Array, dst: Array) -> None:
    cv2.cvtColor(src, cv2.COLOR_RGB2BGR if src.shape[2] == 3 else cv2.COLOR_RGBA2BGRA, dst)


def to_u8(src: Array, dst: Array) -> None:
    warpix.convert(src, scale=0.75, offset=3, out=bytes_over(dst))


def opencv_to_u8(src: Array, dst: Array) -> None:
    """Python has no convertTo; this is the same work for results that are not negative."""
    cv2.convertScaleAbs(src, bytes_over(dst), 0.75, 3)


def fill(_: Array, dst: Array) -> None:
    warpix.fill(dst, COLOUR[: dst.shape[2]])


def opencv_fill(_: Array, dst: Array) -> None:
    cv2.rectangle(dst, (0, 0), dst.shape[1::-1], COLOUR, cv2.FILLED)


def copy_crop(src: Array, dst: Array) -> None:
    warpix.copy(src[:, :-1], out=dst[:, :-1])


def opencv_copy_crop(src: Array, dst: Array) -> None:
    cv2.copyTo(src[:, :-1], None, dst[:, :-1])


def rows() -> Iterator[Row]:
    yield Row("pitched copy", "u8x3", copy_crop, opencv_copy_crop)
    for name in ("u8x3", "u8x4", "f32x3"):
        yield Row("split", name, split, lambda src, dst: cv2.split(src, planes_over(dst)))
        yield Row("merge", name, merge, lambda src, dst: cv2.merge(planes_over(src), dst))
        yield Row("reorder", name, reorder, opencv_reorder)
        yield Row("convert to u8", name, to_u8, opencv_to_u8)
        yield Row("fill", name, fill, opencv_fill)
