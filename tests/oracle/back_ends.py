"""Runs the package's functions on a chosen back end, from NumPy arrays to NumPy arrays."""

import importlib.util
import os
import subprocess
import sys
from contextlib import contextmanager
from functools import cache

import numpy as np
import pytest

import warpix as wpx


class BackEnd:
    """`put` copies an array to the device, and `fetch` brings one back."""

    def __init__(self, put=np.array, fetch=np.asarray):
        self.put, self.fetch = put, fetch

    def run(self, operation, *images, **options):
        return self.fetch(operation(*map(self.put, images), **options))


def lacking(reason):
    (pytest.fail if os.environ.get("WARPIX_REQUIRE_GPU") == "1" else pytest.skip)(reason)


def open_gpu():
    try:
        wpx.describe(0)
    except wpx.DeviceError as error:
        lacking(str(error))
    if importlib.util.find_spec("cupy"):
        cupy = importlib.import_module("cupy")
        return BackEnd(cupy.array, cupy.asnumpy)
    if not importlib.util.find_spec("torch"):
        lacking("neither CuPy nor PyTorch is installed")
    torch = importlib.import_module("torch")
    return BackEnd(lambda a: torch.from_numpy(a.copy()).cuda(), lambda a: a.cpu().numpy())


@cache
def description_in_a_new_process(cap):
    command = [sys.executable, "-c", "import warpix; print(warpix.describe(), end='')"]
    return subprocess.check_output(command, env={**os.environ, "WARPIX_MAX_PATH": cap}, text=True)


def renew_cpu_context():
    """WARPIX_MAX_PATH is read when a context is made, and another count of threads makes one."""
    for threads in (1, 0):
        wpx.set_threads(threads)
        wpx.describe()


@contextmanager
def path_capped_at(cap):
    """An empty cap is none."""
    expected = description_in_a_new_process(cap)
    assert cap in expected
    try:
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("WARPIX_MAX_PATH", cap)
            renew_cpu_context()
            assert wpx.describe() == expected
            yield
            assert wpx.describe() == expected
    finally:
        renew_cpu_context()
