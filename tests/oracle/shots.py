"""Cameras with what they saw, and their clouds."""

from dataclasses import dataclass

import numpy as np

import warpix as wpx

POINT = np.dtype([("xyz", "f4", 3), ("rgba", "u1", 4)])


@dataclass
class Shot:
    camera: wpx.Camera
    depth: np.ndarray
    color: np.ndarray | None


def shot_of(lens, depth, color, depth_unit=0.001, camera_to_world=None, **fields):
    pose = np.eye(4) if camera_to_world is None else camera_to_world
    return Shot(wpx.Camera(lens, depth_unit, pose, **fields), depth, color)


def deproject(back_end, shots, organized=False):
    """Each camera's points."""
    cloud = wpx.cloud(
        wpx.Rig(shot.camera for shot in shots),
        [back_end.put(shot.depth) for shot in shots],
        [None if shot.color is None else back_end.put(shot.color) for shot in shots],
        organized=organized,
    )
    points = np.empty(sum(cloud.counts), POINT)
    points["xyz"], points["rgba"] = back_end.fetch(cloud.points), back_end.fetch(cloud.colors)
    return np.split(points, np.cumsum(cloud.counts[:-1], dtype=int))
