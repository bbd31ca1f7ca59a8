"""What the oracle tests of clouds share: deprojection in float64, and OpenCV's lens model."""

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

BARREL = (-0.28, 0.09, 0.0012, -0.0021, -0.011)
PINCUSHION = (0.12, -0.21, -0.003, 0.002, 0.1)
RATIONAL = (0.62, -2.7, 0.0007, -0.0004, 1.55, 0.5, -2.52, 1.48)
WIDE_RATIONAL = (3.1, 1.9, 0.00005, -0.00009, 0.1, 3.43, 2.9, 0.52)


def motion(rotation_vector=(0, 0, 0), translation=(0, 0, 0)):
    matrix = np.eye(4)
    matrix[:3, :3] = Rotation.from_rotvec(rotation_vector).as_matrix()
    matrix[:3, 3] = translation
    return matrix


def move(matrix, points):
    return points @ matrix[:3, :3].T + matrix[:3, 3]


def opencv_lens(lens):
    matrix = np.array([[lens.fx, 0, lens.cx], [0, lens.fy, lens.cy], [0, 0, 1]])
    return matrix, np.pad(np.float64(lens.distortion), (0, 8 - len(lens.distortion)))


def project(lens, points):
    """Columns and rows."""
    flat = np.ascontiguousarray(points).reshape(-1, 1, 3)
    pixels, _ = cv2.projectPoints(flat, np.zeros(3), np.zeros(3), *opencv_lens(lens))
    return pixels.reshape(*points.shape[:-1], 2)


def rays(lens):
    """Each pixel's point at a depth of 1, row after row."""
    pixels = np.float64(np.mgrid[: lens.height, : lens.width][::-1]).reshape(2, -1).T
    if not any(lens.distortion):
        return np.c_[(pixels - (lens.cx, lens.cy)) / (lens.fx, lens.fy), np.ones(len(pixels))]
    # The default is five steps. OpenCV 4 has a function of its own for other criteria.
    undistort = getattr(cv2, "undistortPointsIter", cv2.undistortPoints)
    criteria = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 1000, 1e-10)
    flat = undistort(pixels[:, None].copy(), *opencv_lens(lens), R=None, P=None, criteria=criteria)
    found = np.c_[flat.reshape(-1, 2), np.ones(len(pixels))]
    assert np.abs(project(lens, found) - pixels).max() < 1e-8, "OpenCV has not converged"
    return found


def points_in_camera(shot):
    """A point for each pixel, NaN where there is none."""
    camera = shot.camera
    z = np.float64(shot.depth.ravel()) * camera.depth_unit
    valid = (z > 0) & np.isfinite(z) & (z >= camera.min_depth) & (z <= (camera.max_depth or np.inf))
    if shot.depth.dtype == np.uint16:
        valid &= shot.depth.ravel() != 65535
    return rays(camera.intrinsics) * np.where(valid, z, np.nan)[:, None]


def points_in_world(shot):
    return move(shot.camera.camera_to_world, points_in_camera(shot))


def assert_within_10_microns(got, exact):
    assert got.shape == exact.shape
    np.testing.assert_allclose(got, exact, rtol=0, atol=1e-5, equal_nan=True)
