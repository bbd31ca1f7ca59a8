"""What `warpix cloud --preview` shows."""

from pathlib import Path

import numpy as np
import pytest
from pictures import read_with_opencv, write_pam
from scipy import ndimage
from scipy.spatial.transform import Rotation

WIDTH, HEIGHT = 320, 240
BEHIND, ABOVE = np.s_[60:, :998], np.s_[60:578, 1000:]  # without the captions
RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)


def pose(rotation_vector=(0, 0, 0), translation=(0, 0, 0)):
    matrix = np.eye(4)
    matrix[:3, :3] = Rotation.from_rotvec(rotation_vector).as_matrix()
    matrix[:3, 3] = translation
    return matrix


def wall(millimetres=2000):
    return np.full((HEIGHT, WIDTH, 1), millimetres, np.uint16)


def paint(color):
    return np.full((HEIGHT, WIDTH, 3), color, np.uint8)


def quarters():
    picture = paint(WHITE)
    picture[:120, :160], picture[:120, 160:], picture[120:, :160] = RED, GREEN, BLUE
    return picture


def arguments(depths, colors=(), poses=(), fy=300):
    words = ["cloud", "--intrinsics", f"300,{fy},159.5,119.5", "-o", "out.ply"]
    for option, pictures in (("depth", depths), ("color", colors)):
        words += [f"--{option}"] * bool(pictures)
        for i, picture in enumerate(pictures):
            words.append(f"{option}{i}.pam")
            write_pam(words[-1], picture)
    words.append("--poses")
    for i, matrix in enumerate(poses or [pose()] * len(depths)):
        words.append(f"pose{i}.txt")
        np.savetxt(words[-1], matrix)
    return words


def preview(warpix, *scene, options=(), **named):
    warpix.run(*arguments(*scene, **named), *options, "--preview", "view.png")
    picture = read_with_opencv("view.png")
    assert picture.shape == (900, 1600, 3)
    return picture.astype(int)


def shows(panel, color):
    """Where the panel has a shade of a primary colour. The markers' colours are paler."""
    channel = np.argmax(color)
    return (panel[..., channel] > 90) & (np.delete(panel, channel, 2).max(axis=2) < 20)


def grey(panel):
    return (panel.min(axis=2) > 70) & (np.ptp(panel, axis=2) < 10)


@pytest.mark.parametrize("fy", [300, -300])
def test_the_scene_is_neither_upside_down_nor_mirrored(warpix, fy):
    panel = preview(warpix, [wall()], [quarters()], fy=fy)[BEHIND]
    masks = [shows(panel, color) for color in (RED, GREEN, BLUE)]
    assert min(mask.sum() for mask in masks) > 30000
    red, green, blue = (np.array(ndimage.center_of_mass(mask)) for mask in masks)
    assert green[1] > red[1] + 200
    assert blue[0] > red[0] + 150


@pytest.mark.parametrize("turn", [(np.pi / 2, 0, 0), (0, 0, np.pi), (0.7, -2, 1.1)])
def test_the_world_axes_do_not_matter(warpix, turn):
    depth = wall() + np.arange(WIDTH, dtype=np.uint16)[:, None] * 3
    poses = [pose(), pose((0, 0.9, 0), (0.5, 0, 0))]
    world = pose(turn, (30, -20, 10))
    plain, moved = (
        preview(warpix, [depth] * 2, [quarters()] * 2, rig)
        for rig in (poses, [world @ matrix for matrix in poses])
    )
    assert shows(plain, RED).sum() > 10000
    # Rounding moves a few points into the next pixel.
    assert (np.abs(plain - moved).max(axis=2) > 30).mean() < 0.002


@pytest.mark.parametrize("step", [1, -1])
def test_the_nearer_surface_hides_the_farther_in_either_order(warpix, step):
    card = wall(0)
    card[90:150, 120:200] = 1900
    scene = [card, wall()][::step], [paint(RED), paint(GREEN)][::step]
    poses = [pose(), pose(translation=(1e-6, 0, 0))]
    red = shows(preview(warpix, *scene, poses=poses)[BEHIND], RED)
    row, column = map(round, ndimage.center_of_mass(red))
    assert red[row - 40 : row + 40, column - 50 : column + 50].all()


@pytest.mark.parametrize(("error", "lines"), [(0, 1), (0.05, 2)])
def test_a_pose_5_cm_off_doubles_a_wall_seen_from_above(warpix, error, lines):
    poses = [pose(), pose(translation=(0.2, 0, 0.5 + error))]
    panel = preview(warpix, [wall(2000), wall(1500)], poses=poses)[ABOVE]
    assert ndimage.label(grey(panel).sum(axis=1) > 200)[1] == lines


def test_a_wall_seen_from_above_has_no_gaps(warpix):
    line = grey(preview(warpix, [wall()])[ABOVE]).any(axis=0)
    assert ndimage.label(line)[1] == 1
    assert line.sum() > 400


def test_a_few_far_points_do_not_shrink_the_scene(warpix):
    depth = wall()
    clean = shows(preview(warpix, [depth], [paint(RED)]), RED).sum()
    depth[np.random.default_rng(1).random(depth.shape) < 0.005] = 60000
    assert shows(preview(warpix, [depth], [paint(RED)]), RED).sum() > 0.9 * clean > 100000


def test_a_small_camera_far_from_the_others_is_in_view(warpix):
    patch = wall(0)
    patch[110:130, 150:170] = 2000
    poses = [pose(), pose(translation=(8, 0, 0))]
    panel = preview(warpix, [wall(), patch], [paint(RED), paint(GREEN)], poses)[BEHIND]
    assert shows(panel, GREEN).sum() > 50


def test_a_tint_tells_cameras_apart_and_leaves_the_file_alone(warpix):
    scene = [wall()] * 2, [paint(WHITE)] * 2, [pose(), pose(translation=(2.5, 0, 0))]
    warpix.run(*arguments(*scene))
    file = Path("out.ply").read_bytes()
    walls = grey(preview(warpix, *scene)[BEHIND])
    tinted = preview(warpix, *scene, options=["--tint"])[BEHIND]
    assert Path("out.ply").read_bytes() == file
    assert tinted[:, :499][walls[:, :499]].mean(axis=0).argmax() == 0
    assert tinted[:, 499:][walls[:, 499:]].mean(axis=0).argmax() == 1
    assert grey(tinted).sum() < walls.sum() / 100


def test_an_organised_cloud_looks_like_the_compact_one(warpix):
    depth = wall()
    depth[::3, 100:] = 0
    scene = [depth, wall()], [quarters()] * 2, [pose(), pose((0, 1, 0))]
    assert (preview(warpix, *scene) == preview(warpix, *scene, options=["--organized"])).all()


def test_a_ring_of_cameras_that_have_no_common_heading(warpix):
    poses = [pose((0, turn * np.pi / 2, 0)) for turn in range(4)]
    panel = preview(warpix, [wall()] * 4, poses=poses)[ABOVE]
    assert ndimage.label(grey(panel).sum(axis=0) > 200)[1] == 2


def test_opposed_cameras_that_have_no_common_up(warpix):
    picture = preview(warpix, [wall()] * 2, poses=[pose(), pose((np.pi, 0, 0))])
    assert grey(picture[BEHIND]).sum() > 50000


def test_an_empty_cloud_still_shows_its_camera(warpix):
    panel = preview(warpix, [wall(0)], options=["--organized"])[BEHIND]
    assert not grey(panel).any()
    assert (panel[..., 0] == 255).sum() > 1000
