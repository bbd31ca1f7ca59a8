"""Puts NumPy arrays into each library and device, and fetches them back."""

import importlib.util
import os

import numpy as np
import pytest

import warpix as wpx
from warpix import _kinds


class ByCapsule(np.ndarray):
    """Reaches the extension through DLPack, as PyTorch's and CuPy's arrays do, without either."""


class CapsuleKind(_kinds.Kind):
    def export(self, array):
        return array.__dlpack__()

    def empty(self, like, shape, dtype):
        return super().empty(like, shape, dtype).view(ByCapsule)


_kinds._OF_TYPE[ByCapsule] = CapsuleKind(np)
GPU_KINDS = ["torch-cuda", "cupy"]
KINDS = ["numpy", "capsule", "torch", *GPU_KINDS]


def library_for(kind):
    name = {"torch-cuda": "torch", "capsule": "numpy"}.get(kind, kind)
    skip = pytest.fail if os.environ.get("WARPIX_REQUIRE_GPU") == "1" else pytest.skip
    if not importlib.util.find_spec(name):
        skip(f"{name} is not installed")
    if kind in GPU_KINDS:
        try:
            wpx.describe(0)
        except wpx.DeviceError as error:
            skip(str(error))
    return importlib.import_module(name)


def put(kind, array):
    library = library_for(kind)
    if kind.startswith("torch"):
        return library.from_numpy(array.copy()).to("cuda" if kind in GPU_KINDS else "cpu")
    return array.copy().view(ByCapsule) if kind == "capsule" else library.array(array)


def fetch(array):
    if hasattr(array, "get"):
        return array.get()
    return array.cpu().numpy() if hasattr(array, "cpu") else np.asarray(array)


def noise(*shape, dtype="uint8", seed=1):
    return np.random.default_rng(seed).integers(0, 65536, shape, np.uint16).astype(dtype)


def assert_same(got, expected):
    np.testing.assert_array_equal(fetch(got), expected, strict=True)
