"""Clouds against float64 NumPy and OpenCV's lens model."""

from dataclasses import replace

import numpy as np
import pytest
from cloud_references import (
    BARREL,
    PINCUSHION,
    RATIONAL,
    WIDE_RATIONAL,
    assert_within_10_microns,
    motion,
    points_in_world,
)
from references import noise
from shots import deproject, shot_of

from warpix import Intrinsics


def random_depth(rng, dtype, height, width):
    """Up to 10,000 units, with every kind of hole."""
    depth = rng.uniform(300, 10000, (height, width)).astype(dtype)
    holes = [0, 65535] if dtype == np.uint16 else [0, -0.0, -1500, np.nan, np.inf, -np.inf]
    return np.where(rng.random(depth.shape) < 0.2, rng.choice(holes, depth.shape), depth).astype(
        dtype
    )


def random_shot(rng, width, height, dtype=np.uint16, channels=4, **fields):
    focal = max(width, height) * rng.uniform(0.6, 1.2, 2) * (1, rng.choice([1, -1]))
    center = rng.uniform(0.4, 0.6, 2) * (width, height)
    pose = motion(rng.normal(size=3), rng.uniform(-5, 5, 3))
    pose[:3, :3] += rng.uniform(-5e-4, 5e-4, (3, 3))  # as a tracker leaves it
    return shot_of(
        Intrinsics(width, height, *focal, *center),
        random_depth(rng, dtype, height, width),
        noise(rng, np.uint8, height, width, channels) if channels else None,
        camera_to_world=pose,
        **fields,
    )


def expected_rgba(shot):
    rgba = np.zeros((shot.depth.size, 4), np.uint8)
    if shot.color is not None:
        rgba[:, :3] = shot.color.reshape(len(rgba), -1)[:, :3]
        rgba[:, 3] = 255
    return rgba


def check_rig(back_end, shots, organized):
    blocks = deproject(back_end, shots, organized)
    for shot, points in zip(shots, blocks, strict=True):
        exact = points_in_world(shot)
        valid = ~np.isnan(exact[:, 0])
        assert_within_10_microns(points["xyz"], exact if organized else exact[valid])
        kept = points[valid] if organized else points
        np.testing.assert_array_equal(kept["rgba"], expected_rgba(shot)[valid])
    return blocks


@pytest.mark.parametrize("organized", [False, True])
def test_a_rig_of_unlike_cameras(back_end, organized):
    rng = np.random.default_rng(1)
    shots = [
        random_shot(
            rng,
            *rng.integers(1, 150, 2),
            dtype=(np.uint16, np.float32)[i % 2],
            channels=(0, 1, 3, 4)[i // 2 % 4],
            depth_unit=(0.001, 0.0002, 0.00025)[i % 3],
            min_depth=0.50003 * (i % 5 == 1),
            max_depth=1.70003 * (i % 5 < 2),
        )
        for i in range(64)
    ]
    check_rig(back_end, shots, organized)


@pytest.mark.parametrize("organized", [False, True])
def test_three_720p_cameras_fill_every_slot(back_end, organized):
    rng = np.random.default_rng(2)
    shots = [random_shot(rng, 1280, 720) for _ in range(3)]
    for shot in shots:
        shot.depth = shot.depth.clip(1, 10000)
    points = np.concatenate(check_rig(back_end, shots, organized))
    assert np.isfinite(points["xyz"]).all(axis=1).sum() == 2_764_800


def test_float_depth_has_a_unit_and_alpha_is_not_blue(back_end):
    depth, color = np.float32([[12345]]), np.uint8([[[10, 20, 30, 255]]])
    shot = shot_of(Intrinsics(1, 1, 500, 500, 0, 0), depth, color, depth_unit=0.0001)
    [[point]] = deproject(back_end, [shot])
    assert_within_10_microns(point["xyz"], np.array([0, 0, 1.2345]))
    assert point["rgba"].tolist() == [10, 20, 30, 255]


@pytest.mark.parametrize(
    "lens",
    [
        Intrinsics(321, 243, 260, 258, 163.2, 118.7, BARREL),
        Intrinsics(321, 243, 260, -258, 163.2, 118.7, BARREL),
        Intrinsics(320, 240, 262, 262, 159.5, 119.5, PINCUSHION),
        Intrinsics(320, 180, 190, 190, 158.9, 91.4, RATIONAL),
        Intrinsics(320, 288, 252, 252, 164.1, 169.3, WIDE_RATIONAL),
        Intrinsics(97, 61, 80, 80, 48, 30, (0, 0, 0.01, -0.02)),
    ],
    ids=["barrel", "negative fy", "pincushion", "rational", "wide rational", "tangential"],
)
@pytest.mark.parametrize("organized", [False, True])
def test_distortion_agrees_with_opencv(back_end, lens, organized):
    shot = random_shot(np.random.default_rng(3), lens.width, lens.height)
    shot.camera = replace(shot.camera, intrinsics=lens)
    check_rig(back_end, [shot], organized)
