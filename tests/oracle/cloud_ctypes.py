"""Rigs and point clouds for NumPy arrays."""

import ctypes
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from ctypes import POINTER, c_double, c_int32, c_uint32, c_uint64, c_void_p
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from warpix_ctypes import Array, Context, Image, Params, call, library

HOST_MEMORY = 1
MAX_CAMERAS = 64
LAYOUTS = {"rgba": 1, "floats": 2, "pcl": 3}
POINT_DTYPES = {
    "rgba": np.dtype([("xyz", "f4", 3), ("rgba", "u1", 4)]),
    "floats": np.dtype([("xyz", "f4", 3), ("rgb", "f4", 3)]),
    "pcl": np.dtype([("xyz", "f4", 3), ("one", "f4"), ("bgra", "u1", 4), ("zero", "u4", 3)]),
}


class Intrinsics(ctypes.Structure):
    _fields_ = (
        ("width", c_int32),
        ("height", c_int32),
        ("fx", c_double),
        ("fy", c_double),
        ("cx", c_double),
        ("cy", c_double),
        ("distortion", c_double * 8),
        ("reserved", c_uint64 * 7),
    )


class CameraParams(Params):
    _fields_ = (
        ("struct_size", c_uint32),
        ("keep_65535", c_int32),
        ("intrinsics", Intrinsics),
        ("depth_unit", c_double),
        ("min_depth", c_double),
        ("max_depth", c_double),
        ("camera_to_world", c_double * 16),
        ("color_intrinsics", Intrinsics),
        ("depth_to_color", c_double * 16),
    )


class CloudParams(Params):
    _fields_ = (
        ("struct_size", c_uint32),
        ("layout", c_int32),
        ("organized", c_int32),
        ("source_pixels", c_int32),
        ("memory", c_int32),
        ("reserved", c_int32),
        ("points", c_void_p),
        ("points_bytes", c_uint64),
    )


class Counts(ctypes.Structure):
    _fields_ = (("total", c_int32), ("cameras", c_int32), ("of_camera", c_int32 * MAX_CAMERAS))


class Rgbd(ctypes.Structure):
    _fields_ = (("depth", POINTER(Image)), ("color", POINTER(Image)))


@dataclass
class Camera:
    """A camera and what it saw."""

    intrinsics: Intrinsics
    depth: Array
    color: Array | None = None
    depth_unit: float = 0.001
    min_depth: float = 0
    max_depth: float = 0
    camera_to_world: Array = field(default_factory=lambda: np.eye(4))
    color_intrinsics: Intrinsics | None = None
    depth_to_color: Array = field(default_factory=lambda: np.eye(4))

    def params(self) -> CameraParams:
        params = CameraParams(
            intrinsics=self.intrinsics,
            depth_unit=self.depth_unit,
            min_depth=self.min_depth,
            max_depth=self.max_depth,
            camera_to_world=tuple(self.camera_to_world.flat),
        )
        if self.color_intrinsics:
            params.color_intrinsics = self.color_intrinsics
            params.depth_to_color = tuple(self.depth_to_color.flat)
        return params


@contextmanager
def owned(kind: str, *arguments: object) -> Iterator[c_void_p]:
    """From wpx_KIND_create to wpx_KIND_destroy."""
    handle = c_void_p()
    call(f"{kind}_create", *arguments, ctypes.byref(handle))
    try:
        yield handle
    finally:
        getattr(library(), f"wpx_{kind}_destroy")(handle)


def camera_array(cameras: Sequence[Camera]) -> Any:
    return (CameraParams * len(cameras))(*(camera.params() for camera in cameras))


def pictures_of(cameras: Sequence[Camera]) -> list[Array]:
    return [a for camera in cameras for a in (camera.depth, camera.color) if a is not None]


def frame_array(cameras: Sequence[Camera], views: Sequence[Image]) -> Any:
    """`views` are those of pictures_of(cameras)."""
    pointers = map(ctypes.pointer, views)
    frames = [Rgbd(next(pointers), None if c.color is None else next(pointers)) for c in cameras]
    return (Rgbd * len(frames))(*frames)


def deproject(
    context: Context, cameras: Sequence[Camera], organized: bool = False, layout: str = "rgba"
) -> list[Array]:
    """Each camera's points."""
    points = np.zeros(sum(camera.depth.size for camera in cameras), POINT_DTYPES[layout])
    shape = {"layout": LAYOUTS[layout], "organized": organized}
    buffer = {"memory": HOST_MEMORY, "points": points.ctypes.data, "points_bytes": points.nbytes}
    counts = Counts()
    with (
        context.staged(*pictures_of(cameras)) as views,
        owned("rig", context.handle, camera_array(cameras), len(cameras)) as rig,
        owned("cloud", context.handle, rig, CloudParams(**shape)) as cloud,
        owned("cloud", context.handle, rig, CloudParams(**shape, **buffer)) as on_host,
    ):
        call("deproject", context.handle, rig, frame_array(cameras, views), len(cameras), cloud)
        call("cloud_copy", context.handle, cloud, on_host)
        call("cloud_read_counts", context.handle, cloud, counts)
    return np.split(
        points[: counts.total], np.cumsum(counts.of_camera[: counts.cameras - 1], dtype=int)
    )
