"""Image operations that give the same bytes on the CPU and on an NVIDIA GPU.

An image is an H x W, H x W x C or N x H x W x C array of uint8, uint16 or float32, with 1 to 4
channels. A result is of its input's kind, on its device, and ordered on the current stream.
"""

from warpix import _core
from warpix._arrays import Border as Border
from warpix._arrays import Pixel as Pixel
from warpix._channels import convert, copy, fill, merge, premultiply, reorder, split, unpremultiply
from warpix._errors import (
    ArgumentError,
    ArrayTypeError,
    DeviceError,
    Error,
    FileError,
    FileWarning,
    MissingFileError,
    OutOfMemoryError,
)
from warpix._files import (
    FileInfo,
    decode,
    decode_with_info,
    encode,
    load,
    load_stack,
    load_with_info,
    save,
    save_stack,
)
from warpix._filters import blur, convolve, sharpen
from warpix._rgbd import Camera, Cloud, Intrinsics, Rig, cloud
from warpix._warps import Interpolation as Interpolation
from warpix._warps import remap, swirl

__version__: str = _core.version

__all__ = [
    "ArgumentError",
    "ArrayTypeError",
    "Camera",
    "Cloud",
    "DeviceError",
    "Error",
    "FileError",
    "FileInfo",
    "FileWarning",
    "Intrinsics",
    "MissingFileError",
    "OutOfMemoryError",
    "Rig",
    "blur",
    "cloud",
    "convert",
    "convolve",
    "copy",
    "decode",
    "decode_with_info",
    "describe",
    "encode",
    "fill",
    "load",
    "load_stack",
    "load_with_info",
    "merge",
    "premultiply",
    "remap",
    "reorder",
    "save",
    "save_stack",
    "set_threads",
    "sharpen",
    "split",
    "swirl",
    "unpremultiply",
]


def set_threads(threads: int) -> None:
    """Limits the CPU threads of each later call in this process. 0, the default, is every core."""
    _core.set_threads(threads)


def describe(gpu: int | None = None) -> str:
    """Names the CPU's code path and threads, or a GPU. Raises DeviceError if it cannot be used."""
    return _core.describe(-1 if gpu is None else gpu)


# Pickles and tracebacks then hold the public names.
for _name in __all__:
    globals()[_name].__module__ = __name__
