"""warpix in a process that other libraries set up. Each case needs a process of its own."""

import importlib.util
import os
import subprocess
import sys

import pytest


def run_script(script, **environment):
    subprocess.run(
        [sys.executable, "-c", script],
        env={**os.environ, **environment},
        timeout=300,
        check=True,
    )


def test_loaded_in_a_child_whose_parent_used_openmp():
    run_script("""
import ctypes, os, signal
import numpy as np

idle = ctypes.cast(ctypes.CDLL(None).getpid, ctypes.c_void_p)
ctypes.CDLL("libgomp.so.1").GOMP_parallel(idle, None, 4, 0)
if os.fork() == 0:
    signal.alarm(30)
    import warpix
    warpix.set_threads(4)
    blurred = warpix.blur(np.full((1000, 1000, 3), 9, np.uint8), sigma=2)
    os._exit(0 if (blurred == 9).all() else 1)
assert os.wait()[1] == 0
""")


@pytest.mark.parametrize("expandable", [False, True])
def test_pytorch_tensors(gpu, expandable):
    if not importlib.util.find_spec("torch"):
        pytest.skip("PyTorch is not installed")
    script = """
import torch
import warpix

stream = torch.cuda.Stream()
with torch.cuda.stream(stream):
    src = torch.randint(0, 256, (4000, 6000, 3), dtype=torch.uint8, device="cuda")
    dst = warpix.blur(src, sigma=2)
    assert (dst.cpu().numpy() == warpix.blur(src.cpu().numpy(), sigma=2)).all()
"""
    run_script(script, PYTORCH_CUDA_ALLOC_CONF=f"expandable_segments:{expandable}")
