"""The exceptions. Each is also the built-in one that a caller would expect."""

from typing import NoReturn


class Error(Exception):
    """The base of the package's exceptions. Its text is the library's message."""


class ArgumentError(Error, ValueError):
    """A parameter out of range, or arrays that do not fit each other."""


class ArrayTypeError(Error, TypeError):
    """A dtype or a kind of array that is not supported."""


class DeviceError(Error, RuntimeError):
    """A GPU that is missing, or a failure that CUDA reported."""


class FileError(Error, OSError):
    """A file that cannot be read, understood or written."""


class MissingFileError(FileError, FileNotFoundError):
    """A file to load that does not exist."""


class OutOfMemoryError(Error, MemoryError):
    """On the host or a GPU."""


class FileWarning(UserWarning):
    """Loading or saving changed the picture, or left something out."""


_OF_STATUS: dict[str, type[Error]] = {
    "WPX_ERROR_OUT_OF_MEMORY": OutOfMemoryError,
    "WPX_ERROR_UNAVAILABLE": DeviceError,
    "WPX_ERROR_CAPTURE": DeviceError,
    "WPX_ERROR_CUDA": DeviceError,
    "WPX_ERROR_FILE": FileError,
    "WPX_ERROR_LIMIT": FileError,
}


def raise_status(status: str, message: str) -> NoReturn:
    """The extension modules call this."""
    # An array's shape has its height first.
    message = message.removesuffix("; width comes first")
    raise _OF_STATUS.get(status, ArgumentError)(message)
