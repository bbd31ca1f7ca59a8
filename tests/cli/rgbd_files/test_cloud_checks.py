"""Input that is probably a mistake is refused, until an option or a rig's key vouches for it."""

import json
import shutil

import numpy as np
import pytest
from pictures import write_with_opencv
from rgbd import (
    HEIGHT,
    INTRINSICS,
    PINHOLE,
    WIDTH,
    assert_names,
    assert_points,
    cloud_of,
    depth_of,
    exact_cloud,
    exact_points,
    names,
    pose_of,
    rows_text,
    save,
    tum_row,
    write_frames,
)

TRUSTS = ["intrinsics", "distortion", "depths", "poses", "order"]
ONE = ["--depth", "d0.png", "--intrinsics", INTRINSICS]
SECOND = "--depth d1.png --poses p0.txt p1.txt --intrinsics"


@pytest.fixture(autouse=True)
def files(in_empty_folder):
    write_frames(11)
    save("all.txt", "".join(rows_text(pose_of(i)) for i in range(11)))
    save("map.txt", "500000 5400000 0 0 0 0 1\n")
    save("mm.txt", "0 0 0 0 0 0 1\n500 0 0 0 0 0 1\n")
    save("cm.txt", "0 0 0 0 0 0 1\n1 0 0 0 0 0 1\n30 0 0 0 0 0 1\n60 0 0 0 0 0 1\n")
    save("still.txt", rows_text(pose_of(0)) * 2)
    save("big.json", '{"width": 64, "height": 48, "intrinsic_matrix": [40,0,0,0,40,0,16,12,1]}')


def assert_needs_trust(warpix, arguments, trust, *parts):
    others = [f"--trust-{name}" for name in TRUSTS if name != trust]
    message = warpix.refuse("cloud", *arguments, *others, "-o", "o.ply")
    assert_names(message, f"--trust-{trust}", *parts)
    return cloud_of(warpix, *arguments, f"--trust-{trust}")[0]


@pytest.mark.parametrize(
    ("options", "trust", "parts"),
    [
        ("--depth-unit 1000", "depths", ["d0.png", "implausible", "is 0.001 meant"]),
        ("--depth-unit 1", "depths", ["implausible", "is 0.001 meant"]),
        ("--depth-unit 1e-6", "depths", ["implausible", "is 0.001 meant"]),
        ("--distortion -2,0,0,0", "distortion", ["d0.png", "gave no point", "distortion"]),
        ("--poses map.txt", "poses", ["d0.png", "5.4e+06 m", "steps of 0.5 m"]),
        ("--depth d1.png", "poses", ["2 cameras have no pose", "--poses"]),
        ("--depth d1.png --poses mm.txt", "poses", ["500 m", "unit"]),
        ("--depth d1.png d2.png d3.png --poses cm.txt", "poses", ["29 m", "unit: cm"]),
        ("--depth d1.png --poses still.txt", "poses", ["same pose", "fixed camera"]),
        ("--depth d1.png d2.png --poses p1.txt p0.txt p0.txt", "poses", ["1 (d1.png) and 2"]),
        (f"{SECOND} 80,80,32,24", "intrinsics", ["d1.png", "32x24", "resolution"]),
        (f"{SECOND} big.json", "intrinsics", ["big.json", "64x48", "32x24"]),
        (f"{SECOND} 1,1,16,12", "intrinsics", ["focal", "pixels"]),
    ],
)
def test_options(warpix, options, trust, parts):
    assert len(assert_needs_trust(warpix, [*ONE, *options.split()], trust, *parts)) > 0


@pytest.mark.parametrize(
    ("keys", "trust"),
    [
        ({"intrinsics": "big.json"}, "intrinsics"),
        ({"color": "c0.png", "color_intrinsics": "big.json"}, "intrinsics"),
        ({"distortion": [-2, 0, 0, 0]}, "distortion"),
        ({"depth_unit": 1}, "depths"),
        ({"camera_to_world": None}, "poses"),
        ({"camera_to_world": "p0.txt"}, "poses"),
    ],
)
def test_a_rig_says_the_same_for_each_camera(warpix, keys, trust):
    def rig(first, second, defaults):
        cameras = [{"depth": f"d{i}.png", "camera_to_world": f"p{i}.txt"} for i in range(3)]
        cameras = [cameras[0] | keys | first, cameras[1] | keys | second, cameras[2] | keys]
        content = {"defaults": {"intrinsics": PINHOLE} | defaults, "cameras": cameras}
        return save("rig.json", json.dumps(content))

    key = {f"trust_{trust}": True}
    exact = assert_needs_trust(warpix, [rig(key, {}, {})], trust, f"trust_{trust}: true")
    assert np.array_equal(cloud_of(warpix, rig({}, {}, key))[0], exact)


def test_a_trajectory_may_pause(warpix):
    options = ["--depth", "d1.png", "d2.png", "--poses", "still.txt", "p2.txt"]
    exact = [exact_points(depth_of(i), pose_of(place)) for i, place in enumerate([0, 0, 2])]
    assert_points(cloud_of(warpix, *ONE, *options)[0], np.vstack(exact))


def test_trusted_intrinsics_are_used_as_they_are(warpix):
    points, _ = cloud_of(warpix, *ONE[:3], "big.json", "--trust-intrinsics")
    assert_points(points, exact_points(depth_of(0), pinhole=(40, 40, 16, 12)))


def test_a_far_background_is_plausible_once_it_is_cut_off(warpix):
    depth = np.full((HEIGHT, WIDTH), 1e10, np.float32)
    depth[:4] = 2
    write_with_opencv("sky.pfm", depth)
    options = ["--depth", "sky.pfm", "--intrinsics", INTRINSICS]
    assert "implausible" in warpix.refuse("cloud", *options, "-o", "o.ply")
    assert len(cloud_of(warpix, *options, "--max-depth", 10)[0]) == 4 * WIDTH
    message = warpix.refuse("cloud", *ONE, "--depth-unit", 1, "--max-depth", 10, "-o", "o.ply")
    assert "implausible" in message


def as_a_shell_lists(pattern):
    return sorted(names(pattern, 11))


def copies(source, pattern):
    for old, new in zip(names(source, 11), names(pattern, 11), strict=True):
        shutil.copy(old, new)
    return as_a_shell_lists(pattern)


def test_lists_in_different_orders(warpix):
    shells, numbers = as_a_shell_lists("d%d.png"), names("d%d.png", 11)
    posed = ["--intrinsics", INTRINSICS, "--poses"]
    rig = {"defaults": {"intrinsics": PINHOLE, "camera_to_world": "all.txt"}}
    save("any.json", json.dumps(rig | {"cameras": [{}] * 11}))
    save("own.json", json.dumps(rig | {"cameras": [{"depth": name} for name in shells]}))
    for arguments, pair in [
        ([*posed, "all.txt", "--depth", *shells], "d10.png before d2.png"),
        ([*posed, *copies("p%d.txt", "pose%03d.txt"), "--depth", *shells], "d10.png before d2"),
        ([*posed, *as_a_shell_lists("p%d.txt"), "--depth", *numbers], "p10.txt before p2.txt"),
        ([*posed, "all.txt", "--depth", *numbers, "--color", *as_a_shell_lists("c%d.png")], "c10"),
        (["any.json", "--depth", *shells], "d10.png before d2.png"),
        (["own.json"], "d10.png before d2.png"),
    ]:
        assert_needs_trust(warpix, arguments, "order", pair)
    assert_points(cloud_of(warpix, *posed, "all.txt", "--depth", *numbers)[0], exact_cloud(11))


def test_rows_that_name_their_pictures_may_be_in_a_shells_order(warpix):
    order = sorted(range(11), key=str)
    save("named.txt", "".join(f"d{i}.png " + rows_text([tum_row(pose_of(i))]) for i in order))
    options = ["--depth", *as_a_shell_lists("d%d.png"), "--poses", "named.txt"]
    exact = [exact_points(depth_of(i), pose_of(i)) for i in order]
    assert_points(cloud_of(warpix, *options, "--intrinsics", INTRINSICS)[0], np.vstack(exact))


def test_lists_that_a_shell_sorted_alike_are_right(warpix):
    options = ["--depth", *as_a_shell_lists("d%d.png"), "--poses", *as_a_shell_lists("p%d.txt")]
    exact = [exact_points(depth_of(i), pose_of(i)) for i in sorted(range(11), key=str)]
    assert_points(cloud_of(warpix, *options, "--intrinsics", INTRINSICS)[0], np.vstack(exact))


@pytest.mark.parametrize(
    ("first", "second", "is_in_order"),
    [
        ("1.25.png", "1.5.png", True),
        ("009.png", "10.png", True),
        ("10.25.png", "9.5.png", False),
        ("10_left.png", "9_right.png", False),
    ],
)
def test_the_numbers_in_names(warpix, first, second, is_in_order):
    depths = [shutil.copy("d0.png", first), shutil.copy("d1.png", second)]
    poses = save("two.txt", rows_text(pose_of(0)) + rows_text(pose_of(1)))
    options = ["--depth", *depths, "--intrinsics", INTRINSICS, "--poses", poses]
    warpix.run("cloud", *options, "-o", "o.ply", status=0 if is_in_order else 2)
