"""Order on the caller's stream, and CUDA graphs."""

from functools import partial

import numpy as np
import pytest
from kinds import assert_same, fetch, library_for, noise, put

import warpix as wpx

OPERATIONS = {
    "blur": partial(wpx.blur, sigma=2),
    "wide blur": partial(wpx.blur, sigma=40),
    "sharpen": wpx.sharpen,
    "convolve": partial(wpx.convolve, kernel=np.arange(9).reshape(3, 3), normalize=True),
    "large convolve": partial(wpx.convolve, kernel=noise(41, 41), normalize=True),
    "swirl": partial(wpx.swirl, strength=3),
    "convert": partial(wpx.convert, scale=0.5),
    "copy": wpx.copy,
}
every_operation = pytest.mark.parametrize("operation", OPERATIONS.values(), ids=OPERATIONS)
PIXELS = noise(120, 150, 3)
SPIN = 'extern "C" __global__ void spin() { for (auto t = clock64(); clock64() - t < 2e8;); }'


@every_operation
def test_torch_keeps_its_streams_order(operation):
    torch = library_for("torch-cuda")
    fresh, source = put("torch-cuda", PIXELS), put("torch-cuda", PIXELS * 0)
    stream = torch.cuda.Stream()
    stream.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(stream):
        operation(source).clone()
        torch.cuda._sleep(200_000_000)
        source.copy_(fresh)
        result = operation(source).clone()
        assert not stream.query()
    stream.synchronize()
    assert_same(result, operation(PIXELS))


@every_operation
def test_cupy_keeps_its_streams_order(operation):
    cupy = library_for("cupy")
    fresh, source = put("cupy", PIXELS), put("cupy", PIXELS * 0)
    cupy.cuda.Device().synchronize()
    with cupy.cuda.Stream(non_blocking=True) as stream:
        operation(source).copy()
        cupy.RawKernel(SPIN, "spin")((1,), (1,), ())
        source[...] = fresh
        result = operation(source).copy()
        assert not stream.done
    stream.synchronize()
    assert_same(result, operation(PIXELS))


@every_operation
def test_a_warm_call_is_captured(operation):
    torch = library_for("torch-cuda")
    source, out = put("torch-cuda", PIXELS * 0), put("torch-cuda", PIXELS * 0)
    operation(source[1:, 2:], out=out[1:, 2:])
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        operation(source[1:, 2:], out=out[1:, 2:])
    for seed in [2, 3]:
        pixels = noise(120, 150, 3, seed=seed)
        source.copy_(torch.from_numpy(pixels))
        graph.replay()
        assert_same(out[1:, 2:], operation(pixels[1:, 2:]))


def test_a_cloud_is_captured_and_its_rig_still_moves():
    torch = library_for("torch-cuda")
    rig = wpx.Rig([wpx.Camera(wpx.Intrinsics(16, 12, 20, 20, 8, 6), 0.001)])
    depths = put("torch-cuda", noise(1, 12, 16, dtype="uint16"))
    out = torch.empty(rig.pixels, 4, device="cuda")
    wpx.cloud(rig, depths, organized=True, out=out)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        cloud = wpx.cloud(rig, depths, organized=True, out=out)
    moved = np.eye(4)
    moved[:3, 3] = 1, 2, 3
    rig.set_poses([moved])
    graph.replay()
    assert_same(cloud.points, wpx.cloud(rig, fetch(depths), organized=True).points)


def test_a_crop_on_a_gpu_is_not_copied():
    torch = library_for("torch-cuda")
    source, out = put("torch-cuda", PIXELS), put("torch-cuda", PIXELS)
    torch.cuda.reset_peak_memory_stats()
    wpx.blur(source[1:, 1:], 2, out=out[:-1, :-1])
    assert torch.cuda.max_memory_allocated() == torch.cuda.memory_allocated()


def test_pinned_and_managed_memory():
    torch, cupy = library_for("torch-cuda"), library_for("cupy")
    assert_same(wpx.blur(torch.from_numpy(PIXELS).pin_memory(), 2), wpx.blur(PIXELS, 2))
    managed = cupy.ndarray(PIXELS.shape, PIXELS.dtype, cupy.cuda.malloc_managed(PIXELS.nbytes))
    managed.set(PIXELS)
    assert_same(wpx.blur(managed, 2), wpx.blur(PIXELS, 2))


def test_devices_and_libraries_do_not_mix():
    tensor = put("torch-cuda", PIXELS)
    with pytest.raises(ValueError, match="on GPU 0 and the CPU"):
        wpx.blur(tensor, 1, out=PIXELS.copy())
    with pytest.raises(ValueError, match="on the CPU and GPU 0"):
        wpx.blur(PIXELS, 1, out=tensor)
    with pytest.raises(TypeError, match="from_dlpack"):
        wpx.blur(tensor, 1, out=put("cupy", PIXELS))
