"""Three 1280x720 cameras into one cloud, beside the faster of Open3D's two APIs.

Open3D is handed RGB ready-made, since it cannot take RGBA, and its images are wrapped beforehand.
"""

import importlib
import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

import warpix
from timing import FRAME_PAIRS, Array, median_milliseconds

try:
    o3d: Any = importlib.import_module("open3d")
except ImportError:  # also if a system library that it needs is missing
    o3d = None

CAMERAS, WIDTH, HEIGHT = 3, 1280, 720
LENS = warpix.Intrinsics(WIDTH, HEIGHT, 640, 640, 639.5, 359.5)
MATRIX = np.array([[LENS.fx, 0, LENS.cx], [0, LENS.fy, LENS.cy], [0, 0, 1]])
UNITS_IN_METRE, MAX_METRES = 1000.0, 100.0
HOLE_SIZE, HOLE_SHARE = 5, 0.15

Job = Callable[[], object]


@dataclass
class Shot:
    """What a camera saw, and from where."""

    depth: Array
    color: Array
    camera_to_world: Array


def random_shot(rng: np.random.Generator, turn: float) -> Shot:
    depth = rng.integers(500, 5000, (HEIGHT, WIDTH), np.uint16)
    holes = rng.random((HEIGHT // HOLE_SIZE, WIDTH // HOLE_SIZE)) < HOLE_SHARE
    depth[holes.repeat(HOLE_SIZE, 0).repeat(HOLE_SIZE, 1)] = 0
    cos, sin = np.cos(turn), np.sin(turn)
    pose = np.array([[cos, 0, sin, -sin], [0, 1, 0, 0], [-sin, 0, cos, -cos], [0, 0, 0, 1]])
    color = rng.integers(0, 256, (HEIGHT, WIDTH, 4), np.uint8)
    return Shot(depth, color, pose)


def rgb_of(shot: Shot) -> Array:
    return shot.color[..., :3].copy()


def legacy_job(shot: Shot, organized: bool) -> Job:
    color, depth = o3d.geometry.Image(rgb_of(shot)), o3d.geometry.Image(shot.depth)
    lens = o3d.camera.PinholeCameraIntrinsic(WIDTH, HEIGHT, MATRIX)
    extrinsic = np.linalg.inv(shot.camera_to_world)

    def job() -> object:
        frame = o3d.geometry.RGBDImage.create_from_color_and_depth(
            color, depth, UNITS_IN_METRE, MAX_METRES, convert_rgb_to_intensity=False
        )
        return o3d.geometry.PointCloud.create_from_rgbd_image(frame, lens, extrinsic, not organized)

    return job


def tensor_job(shot: Shot, organized: bool) -> Job:
    geometry, tensor = o3d.t.geometry, o3d.core.Tensor
    color, depth = geometry.Image(tensor(rgb_of(shot))), geometry.Image(tensor(shot.depth))
    frame, lens = geometry.RGBDImage(color, depth), tensor(MATRIX)
    pose, extrinsic = tensor(shot.camera_to_world), tensor(np.linalg.inv(shot.camera_to_world))

    def compact() -> object:
        return geometry.PointCloud.create_from_rgbd_image(
            frame, lens, extrinsic, UNITS_IN_METRE, MAX_METRES
        )

    def vertex_map() -> object:
        metres = depth.clip_transform(UNITS_IN_METRE, 0, MAX_METRES, np.nan)
        vertices = metres.create_vertex_map(lens, np.nan).as_tensor()
        cloud = geometry.PointCloud(vertices.reshape((-1, 3))).transform(pose)
        cloud.point.colors = color.as_tensor().reshape((-1, 3))
        return cloud

    return vertex_map if organized else compact


def join_legacy(clouds: list[Any]) -> Array:
    return np.asarray(reduce(operator.iadd, clouds).points)


def join_tensors(clouds: list[Any]) -> Array:
    """In one pass, where PointCloud.append would copy the first cameras again and again."""
    o3d.core.concatenate([cloud.point.colors for cloud in clouds])
    return np.asarray(o3d.core.concatenate([cloud.point.positions for cloud in clouds]).numpy())


APIS = {"legacy": (legacy_job, join_legacy), "tensor": (tensor_job, join_tensors)}


def open3d_runs(
    api: str, frames: list[list[Shot]], organized: bool, expected: Array
) -> dict[str, Callable[[int], object]]:
    job_of, join = APIS[api]
    jobs = [[job_of(shot, organized) for shot in shots] for shots in frames]

    def apart(frame: int) -> list[Any]:
        return [job() for job in jobs[frame]]

    # Sorted, since the tensor API's order changes from run to run.
    np.testing.assert_allclose(np.sort(join(apart(0)), 0), np.sort(expected, 0), atol=1e-4)
    return {f"{api} apart": apart, api: lambda frame: join(apart(frame))}


def measure(frames: list[list[Shot]], organized: bool, threads: int) -> list[str]:
    warpix.set_threads(threads)
    rig = warpix.Rig(
        warpix.Camera(LENS, 1 / UNITS_IN_METRE, shot.camera_to_world) for shot in frames[0]
    )
    depths = [[shot.depth for shot in shots] for shots in frames]
    colors = [[shot.color for shot in shots] for shots in frames]
    slots = np.empty((rig.pixels, 4), np.float32)

    def cloud(frame: int) -> warpix.Cloud:
        return warpix.cloud(rig, depths[frame], colors[frame], organized=organized, out=slots)

    runs: dict[str, Callable[[int], object]] = {"warpix": cloud}
    if o3d:
        o3d.utility.set_max_threads(threads)
        for api in APIS:
            runs |= open3d_runs(api, frames, organized, cloud(0).points)
    ms = median_milliseconds(runs)
    peer = ["", "", ""]
    if o3d:
        best = min(APIS, key=ms.__getitem__)
        apart = min(ms[f"{api} apart"] for api in APIS)
        peer = [f"{ms[best]:.0f}, {best}", *(f"{t / ms['warpix']:.1f}" for t in (ms[best], apart))]
    kind = "organised" if organized else "compact"
    return [kind, str(threads), f"{ms['warpix']:.1f}", *peer]


def table(thread_counts: list[int]) -> Iterator[str]:
    version = o3d.__version__ if o3d else "not found"
    yield f"Open3D {version}, {CAMERAS} cameras of {WIDTH}x{HEIGHT}\n"
    yield "| cloud | threads | warpix, ms | Open3D, ms | Open3D / warpix | if not joined |"
    yield "|---|---|---|---|---|---|"
    rng = np.random.default_rng(1)
    frames = [[random_shot(rng, turn) for turn in range(CAMERAS)] for _ in range(FRAME_PAIRS)]
    for organized in (True, False):
        for threads in thread_counts:
            yield f"| {' | '.join(measure(frames, organized, threads))} |"
