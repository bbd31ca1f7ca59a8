"""Colour from a second sensor, against OpenCV's projection and a ray-traced scene."""

from dataclasses import replace

import numpy as np
import pytest
from cloud_references import (
    BARREL,
    PINCUSHION,
    RATIONAL,
    assert_within_10_microns,
    motion,
    move,
    points_in_camera,
    points_in_world,
    project,
    rays,
)
from shots import deproject, shot_of

from warpix import Intrinsics

DEPTH_SENSORS = {
    "pinhole": Intrinsics(160, 120, 130, 130, 79.5, 59.5),
    "distorted": Intrinsics(160, 120, 135, 134, 81.2, 58.1, PINCUSHION),
}
COLOR_SENSORS = {
    "alike": Intrinsics(160, 120, 150, 150, 80.3, 59.1),
    "coarse": Intrinsics(80, 50, 75, 75, 39.5, 24.5),
    "fine barrel": Intrinsics(480, 270, 470, 468, 243.6, 131.9, BARREL),
    "rational": Intrinsics(320, 180, 300, 300, 158.9, 91.4, RATIONAL),
    "negative fy": Intrinsics(320, 240, 300, -300, 160.2, 119.4),
}
OFFSETS = {
    "beside": motion((0.01, -0.03, 0.02), (0.15, 0.004, -0.003)),
    "askew": motion((-0.04, 0.02, -0.1), (-0.1, 0.12, 0.03)),
}
ROUNDING = 1e-3  # pixels: how far float arithmetic may move a projection

WALL_DEPTH, CARD_DEPTH, CARD_HALF_SIZE = 3, 1, (0.2, 0.15)
WALL, CARD = (20, 200, 40), (250, 10, 90)


def size_of(lens):
    return np.array([lens.width, lens.height])


def numbered_picture(lens):
    """Each pixel's colour is its index."""
    index = np.arange(lens.width * lens.height, dtype="<u4")
    return index.view(np.uint8).reshape(lens.height, lens.width, 4)


def picture_of(lens, samples, dtype):
    return np.ascontiguousarray(samples, dtype).reshape(lens.height, lens.width, -1)


def margin_in_view(lens, pixels):
    """How far inside the picture, in pixels; negative outside."""
    return np.minimum(pixels + 0.5, size_of(lens) - 0.5 - pixels).min(axis=1)


def colors_of(back_end, shot):
    """Each pixel's, from an organised cloud that the compact one must agree with."""
    [slots], [compact] = (deproject(back_end, [shot], organized) for organized in (True, False))
    assert_within_10_microns(slots["xyz"], points_in_world(shot))
    assert compact.tobytes() == slots[~np.isnan(slots["xyz"][:, 0])].tobytes()
    return slots["rgba"]


@pytest.fixture(params=DEPTH_SENSORS)
def depth_sensor(request):
    return DEPTH_SENSORS[request.param]


@pytest.fixture(params=COLOR_SENSORS)
def color_sensor(request):
    return COLOR_SENSORS[request.param]


@pytest.fixture(params=OFFSETS)
def offset(request):
    return OFFSETS[request.param]


def test_a_sloping_wall_takes_the_pixel_that_opencv_projects_to(
    back_end, depth_sensor, color_sensor, offset
):
    depth = 2000 / (rays(depth_sensor) @ (0.4, -0.3, 1))
    shot = shot_of(
        depth_sensor,
        picture_of(depth_sensor, depth, np.uint16),
        numbered_picture(color_sensor),
        camera_to_world=motion((1, 2, 3), (4, 5, 6)),
        color_intrinsics=color_sensor,
        depth_to_color=offset,
    )
    rgba = colors_of(back_end, shot)
    pixels = project(color_sensor, move(offset, points_in_camera(shot)))
    margin = margin_in_view(color_sensor, pixels)
    inside, outside = margin > ROUNDING, margin < -ROUNDING
    assert min(inside.sum(), outside.sum()) > 1000
    assert not rgba[outside].any()
    assert (rgba[inside, 3] == 255).all()
    row, column = np.divmod(rgba[inside, :3] @ (1, 1 << 8, 1 << 16), color_sensor.width)
    assert np.abs(np.c_[column, row] - pixels[inside]).max() <= 0.5 + ROUNDING


def clearance(origin, directions):
    """How far rays pass from the card's edge, in metres; negative if they hit the card."""
    crossing = origin + directions * (CARD_DEPTH - origin[2]) / directions[:, 2:]
    return (np.abs(crossing[:, :2]) - CARD_HALF_SIZE).max(axis=1)


def traced_shot(depth_sensor, color_sensor, offset, **fields):
    """A card in front of a wall, as each sensor sees it."""
    sees_card = clearance(np.zeros(3), rays(depth_sensor)) < 0
    depth = 1000 * np.where(sees_card, CARD_DEPTH, WALL_DEPTH)
    to_depth = np.linalg.inv(offset)
    sees_card = clearance(to_depth[:3, 3], rays(color_sensor) @ to_depth[:3, :3].T) < 0
    return shot_of(
        depth_sensor,
        picture_of(depth_sensor, depth, np.uint16),
        picture_of(color_sensor, np.where(sees_card[:, None], CARD, WALL), np.uint8),
        color_intrinsics=color_sensor,
        depth_to_color=offset,
        **fields,
    )


@pytest.mark.parametrize("min_depth", [0, 2], ids=["card kept", "card out of range"])
def test_a_wall_never_takes_the_colour_of_the_card_that_hides_it(
    back_end, depth_sensor, color_sensor, offset, min_depth
):
    shot = traced_shot(depth_sensor, color_sensor, offset, min_depth=min_depth)
    rgba = colors_of(back_end, shot)
    shot.camera = replace(shot.camera, min_depth=0)
    points = points_in_camera(shot)
    on_wall = points[:, 2] == WALL_DEPTH
    in_view = margin_in_view(color_sensor, project(color_sensor, move(offset, points))) > ROUNDING
    eye = np.linalg.inv(offset)[:3, 3]
    gap = clearance(eye, points - eye)
    # Neither sensor knows the card's edge to better than half of its pixel.
    blur = CARD_DEPTH * (1 / depth_sensor.fx + 1 / color_sensor.fx) / 2

    hidden = on_wall & (gap < -blur)
    assert hidden.sum() > 200
    assert not rgba[hidden].any()
    assert (rgba[on_wall & in_view & (gap > 2 * blur)] == (*WALL, 255)).all()
    if not min_depth:
        assert (rgba[~on_wall & in_view, 3] == 255).all()
        assert (rgba[~on_wall & in_view & (gap < -blur)] == (*CARD, 255)).all()
    stained = on_wall & (rgba[:, :3] == CARD).all(axis=1)
    assert not stained.any()


@pytest.mark.parametrize(("wall", "is_hidden"), [(1025, False), (1035, True)])
def test_a_surface_hides_what_is_over_3_percent_behind_it(back_end, wall, is_hidden):
    lens = Intrinsics(200, 9, 2000, 2000, 0, 4)
    depth = np.full((9, 200), wall, np.uint16)
    depth[:, :100] = 1000
    wide = Intrinsics(600, 9, 2000, 2000, 0, 4)
    offset = motion(translation=(0.15, 0, 0))
    shot = shot_of(
        lens, depth, numbered_picture(wide), color_intrinsics=wide, depth_to_color=offset
    )
    alpha = colors_of(back_end, shot)[:, 3].reshape(depth.shape)
    # The step's parallax is 7 to 10 columns.
    assert (alpha[:, 100:106] == (0 if is_hidden else 255)).all()
    assert alpha[:, :100].all()
    assert alpha[:, 112:].all()


@pytest.mark.parametrize(
    ("lens", "turn"),
    [
        (COLOR_SENSORS["alike"], np.pi),
        (Intrinsics(160, 120, 200, 200, 80, 60, (-0.3, 0, 0, 0)), 1.07),
    ],
    ids=["behind the sensor", "where the lens model folds back"],
)
def test_points_that_only_the_formula_puts_in_view_have_no_colour(back_end, lens, turn):
    narrow = Intrinsics(40, 30, 400, 400, 19.5, 14.5)
    depth = np.full((30, 40), 2000, np.uint16)
    offset = motion((0, turn, 0))
    shot = shot_of(
        narrow, depth, numbered_picture(lens), color_intrinsics=lens, depth_to_color=offset
    )
    pixels = project(lens, move(offset, points_in_camera(shot)))
    assert (margin_in_view(lens, pixels) > 0).sum() > 500
    assert not colors_of(back_end, shot).any()
