"""Video frames, and their conversions to and from RGB."""

from collections.abc import Sequence
from typing import Any, Literal, NoReturn

from warpix import _core
from warpix._arrays import (
    CHW,
    INTERLEAVED,
    HasShape,
    Layout,
    Operand,
    axes_of,
    check_image,
    dtype_name,
    output_for,
    run,
    type_of,
)
from warpix._errors import ArgumentError, ArrayTypeError, quoted
from warpix._kinds import adopt

__all__ = ["Yuv", "to_yuv"]

YuvKind = Literal["nv12", "nv21", "i420", "p010", "yuyv", "uyvy"]
Matrix = Literal["bt601", "bt709", "bt2020"]
Range = Literal["limited", "full"]
Chroma = Literal["repeated", "left", "center", "top_left"]

# The channels of each plane.
_PLANES = {
    "nv12": (1, 2),
    "nv21": (1, 2),
    "i420": (1, 1, 1),
    "p010": (1, 2),
    "yuyv": (2,),
    "uyvy": (2,),
}
_ORDERS = {"rgb": 1, "bgr": 2}  # wpx_order


def _planes_of(kind: object) -> tuple[int, ...]:
    if not isinstance(kind, str) or kind not in _PLANES:
        message = f"kind is {quoted(kind)}: use one of {', '.join(_PLANES)}"
        raise ArgumentError(message).about("kind")
    return _PLANES[kind]


def _with_channel_axis(array: Any, name: str) -> Any:
    if array.ndim == 2 or (array.ndim == 3 and array.shape[-1] > 4):
        array = array[..., None]
    check_image(array, name)
    return array


def _as_pairs(plane: Any) -> Any:
    """A view in which rows of single samples are rows of two channels."""
    *outer, width, channels = plane.shape
    return plane.reshape(*outer, width // 2, 2) if channels == 1 and width % 2 == 0 else plane


def _cut(source: Operand, kind: str) -> list[Any]:
    """The planes that lie one below another in an array of OpenCV's shape."""
    array = source[1]
    *batch, rows, width, channels = array.shape
    if rows % 3 or width % 2 or channels != 1:
        raise ArgumentError(
            f"the array's shape is {tuple(array.shape)}, but {kind} has H * 3 / 2 rows of W "
            "samples, and needs an even width and height: check the kind, or give the planes"
        )
    height = rows // 3 * 2
    luma, chroma = array[..., :height, :, :], array[..., height:, :, :]
    if kind != "i420":
        return [luma, chroma]
    if not source[0].is_contiguous(array[0] if batch else array):
        raise ArgumentError(
            "the array's rows have gaps, so the half rows of i420's chroma have no one pitch: "
            "give its three planes, or a contiguous array"
        )
    both = chroma.reshape(*batch, 2, height // 2, width // 2, 1)
    return [luma, both[..., 0, :, :, :], both[..., 1, :, :, :]]


class Yuv:
    """A video frame or a batch of them, as a view: it copies no sample.

    `frame` is one array of OpenCV's shape, which is H * 3 / 2 x W, or H x W x 2 for "yuyv" and
    "uyvy". A batch has one more axis before those. Or it is a list of the planes, which may have
    their own pitches. "p010" is uint16, and the others are uint8.

    `matrix` and `range` have no default, and their refusal says how to find them. Chroma is
    repeated, unless `chroma` states the siting at which to interpolate it.
    """

    def __init__(
        self,
        frame: HasShape | Sequence[HasShape],
        kind: YuvKind,
        *,
        matrix: Matrix | None = None,
        range: Range | None = None,
        chroma: Chroma = "repeated",
    ) -> None:
        channels = _planes_of(kind)
        self._array: Any = None
        if isinstance(frame, list | tuple):
            given = [adopt(plane)[1] for plane in frame]
            planes = [_with_channel_axis(each, f"plane {i}") for i, each in enumerate(given)]
        else:
            library, self._array = adopt(frame)
            array = _with_channel_axis(self._array, "the array")
            planes = _cut((library, array), kind) if len(channels) > 1 else [array]
        if len(planes) != len(channels):
            raise ArgumentError(f"{kind} has {len(channels)} planes, but got {len(planes)}")
        pairs = zip(planes, channels, strict=True)
        self.planes = tuple(_as_pairs(plane) if count == 2 else plane for plane, count in pairs)
        self.meaning = (kind, matrix, range, chroma)
        self._check()

    def _check(self) -> None:
        types = [type_of(plane.dtype) for plane in self.planes]
        shapes = [tuple(plane.shape) for plane in self.planes]
        try:
            _core.check_yuv(self.meaning, *zip(shapes, types, strict=True))
        except ArgumentError as error:
            error.args = (str(error).replace("yuv_shape: frame", "Yuv: the frame", 1),)
            raise

    def __repr__(self) -> str:
        size = "x".join(map(str, self.planes[0].shape[:-1]))
        return f"<warpix.Yuv: {size}, {', '.join(map(str, self.meaning))}>"

    def __array__(self, *_: object, **__: object) -> NoReturn:
        raise ArrayTypeError(
            'a Yuv is no array of pixels: color(frame, to="rgb") first, or call a Chain on it; '
            "its own samples are in .array, or in .planes"
        )

    @property
    def array(self) -> Any:
        """The one array that it views, or None if it was given planes."""
        return self._array

    @property
    def width(self) -> int:
        return int(self.planes[0].shape[-2])

    @property
    def height(self) -> int:
        return int(self.planes[0].shape[-3])

    @property
    def operands(self) -> list[Operand]:
        """The planes as a call of the extension takes them."""
        return list(map(adopt, self.planes))


def to_rgb(frame: Yuv, order: str, dtype: Any, out: Any, layout: Layout | None) -> Any:
    """`layout` is the result's."""
    sources = frame.operands
    *batch, height, width, _ = frame.planes[0].shape
    axes = axes_of(tuple(getattr(out, "shape", ())), layout)
    shape = (*batch, 3, height, width) if axes >= CHW else (*batch, height, width, 3)
    output = output_for(sources[0], out, shape, None if dtype is None else dtype_name(dtype))
    run(_core.yuv_to_rgb, sources, [output], (frame.meaning, _ORDERS[order]), (INTERLEAVED, axes))
    return output[1] if out is None else out


def _empty_frame(source: Operand, axes: int, kind: object) -> Any:
    library, image = source
    is_packed = len(_planes_of(kind)) == 1
    check_image(image, axes=axes)
    if image.ndim == 2:
        raise ArgumentError('the array is grey: color(a, to="rgb") it first')
    batch = tuple(image.shape[:-3])
    height, width = image.shape[-2:] if axes >= CHW else image.shape[-3:-1]
    if width % 2 or (height % 2 and not is_packed):
        raise ArgumentError(
            f"the array is {width}x{height}, but {kind} needs an even width"
            f"{'' if is_packed else ' and height'}: crop or pad it by a pixel"
        )
    shape = (height, width, 2) if is_packed else (height * 3 // 2, width, *[1] * len(batch))
    return library.empty(image, (*batch, *shape), "uint16" if kind == "p010" else "uint8")


def to_yuv(
    a: HasShape,
    kind: YuvKind | None = None,
    *,
    matrix: Matrix | None = None,
    range: Range | None = None,
    chroma: Chroma | None = None,
    source: Literal["rgb", "bgr"] = "rgb",
    like: Literal["opencv"] | None = None,
    out: Yuv | None = None,
    layout: Layout | None = None,
) -> Yuv:
    """Converts RGB of any dtype into a new Yuv, or into `out`, which then states the rest.

    Chroma is the mean of the pixels that share it, or is filtered at the siting that `chroma`
    states. `like` gives OpenCV's bytes instead. A fourth channel is ignored.
    """
    image = adopt(a)
    axes = axes_of(image[1].shape, layout)
    if source not in ("rgb", "bgr"):
        raise ArgumentError(f'source is {quoted(source)}: use "rgb" or "bgr"').about("source")
    if out is None:
        array = _empty_frame(image, axes, kind)
        out = Yuv(array, kind or "nv12", matrix=matrix, range=range, chroma=chroma or "repeated")
    elif not isinstance(out, Yuv):
        raise ArrayTypeError(f"out is a {type(out).__name__}: give a Yuv").about("out")
    elif any(
        x not in (None, y) for x, y in zip((kind, matrix, range, chroma), out.meaning, strict=True)
    ):
        message = f"out is {out}, which kind, matrix, range or chroma contradicts: leave them out"
        raise ArgumentError(message).about("out")
    params = out.meaning, _ORDERS[source], like
    run(_core.rgb_to_yuv, [image], out.operands, params, (axes, INTERLEAVED))
    return out
