"""warpix cloud from options: its points, what it prints, and what it refuses."""

import os
from pathlib import Path

import numpy as np
import pytest
from pictures import read_with_opencv, write_pam, write_with_opencv
from PIL import Image
from rgbd import (
    DISTORTION,
    HEIGHT,
    INTRINSICS,
    WIDTH,
    assert_names,
    assert_points,
    cloud_of,
    color_of,
    depth_of,
    exact_cloud,
    exact_points,
    names,
    pose_of,
    read_ply,
    rows_text,
    save,
    write_frames,
)

ONE = ["--depth", "d0.png", "--intrinsics", INTRINSICS]
THREE = [
    *["--depth", *names("d%d.png", 3), "--color", *names("c%d.png", 3)],
    *["--intrinsics", INTRINSICS, "--poses", *names("p%d.txt", 3)],
]


@pytest.fixture(autouse=True)
def frames(in_empty_folder):
    write_frames(3)


def test_every_camera_is_in_the_cloud_in_order(warpix, device):
    points, colors = cloud_of(warpix, *THREE, "--device", device)
    assert_points(points, exact_cloud(3))
    assert np.array_equal(colors, np.vstack([color_of(i)[depth_of(i) > 0] for i in range(3)]))
    first = Path("out.ply").read_bytes()
    cloud_of(warpix, *THREE, "--threads", 1)
    assert Path("out.ply").read_bytes() == first


def test_an_organized_cloud_has_a_slot_for_each_pixel(warpix, device):
    points, _ = cloud_of(warpix, *THREE, "--organized", "--device", device)
    valid = np.concatenate([depth_of(i).ravel() > 0 for i in range(3)])
    assert_points(points[valid], exact_cloud(3))
    assert np.isnan(points[~valid]).all()


@pytest.mark.parametrize("organized", [False, True])
def test_counts_and_ranges_are_printed(warpix, organized):
    options = ["--min-depth", 1.0005, "--max-depth", 2.0005, *["--organized"] * organized]
    lines = warpix.run("cloud", *THREE, *options, "-o", "out.ply").stdout.splitlines()
    kept = [depth[(depth > 1000) & (depth <= 2000)] / 1000 for depth in map(depth_of, range(3))]
    assert lines[:3] == [
        f"camera {i} (d{i}.png): {len(z)} points, depth {z.min():g} to {z.max():g} m"
        for i, z in enumerate(kept)
    ]
    total = sum(map(len, kept))
    assert lines[3:] == [f"out.ply: {total} points" + f" in {3 * WIDTH * HEIGHT} slots" * organized]
    assert np.isfinite(read_ply()[0][:, 0]).sum() == total


def test_cameras_may_differ_in_size_and_intrinsics(warpix):
    other = (-30, -31, 9.5, 8)
    write_with_opencv("d1.png", depth_of(1, 20, 17))
    options = ["--depth=d0.png", "d1.png", "--poses", "p0.txt", "--poses", "p1.txt"]
    points, colors = cloud_of(warpix, *options, "--intrinsics", INTRINSICS, "-30,-31,9.5,8")
    second = exact_points(depth_of(1, 20, 17), pose_of(1), other)
    assert_points(points, np.vstack([exact_cloud(1), second]))
    assert colors is None


def test_64_cameras_work_and_more_are_refused(warpix):
    save("all.txt", rows_text(pose_of(0)) * 64)
    options = ["--intrinsics", INTRINSICS, "--poses", "all.txt", "--depth", *["d0.png"] * 64]
    assert_points(cloud_of(warpix, *options, "--trust-poses")[0], np.tile(exact_cloud(1), (64, 1)))
    assert_names(warpix.refuse("cloud", *options, "d0.png", "-o", "x.ply"), "--depth", "65", "64")


def test_inverted_poses(warpix):
    save("inverse.txt", rows_text(np.linalg.inv(pose_of(0))))
    points, _ = cloud_of(warpix, *ONE, "--poses", "inverse.txt", "--invert-poses")
    assert_points(points, exact_cloud(1))


def test_distortion(warpix):
    points, _ = cloud_of(warpix, *ONE, "--distortion", ",".join(map(str, DISTORTION)))
    assert_points(points, exact_points(depth_of(0), distortion=DISTORTION))


@pytest.mark.parametrize(
    ("raw", "options"), [(1.2345, []), (12345, ["--depth-unit", "0.0001"])], ids=["metres", "unit"]
)
def test_float_depth(warpix, raw, options):
    depth = np.full((HEIGHT, WIDTH), raw, np.float32)
    depth[0, :4] = [0, -1, np.nan, np.inf]
    write_with_opencv("d.pfm", depth)
    points, _ = cloud_of(warpix, "--depth", "d.pfm", "--intrinsics", INTRINSICS, *options)
    assert_points(points[:, 2], np.full(WIDTH * HEIGHT - 4, 1.2345))


def test_65535_is_no_measurement_unless_kept(warpix):
    depth = depth_of(0)
    depth[0] = 65535
    write_with_opencv("d0.png", depth)
    assert len(cloud_of(warpix, *ONE)[0]) == np.count_nonzero(depth[1:])
    assert cloud_of(warpix, *ONE, "--keep-65535")[0][0, 2] == pytest.approx(65.535)


def test_depth_keeps_its_numbers_and_colour_its_brightness_whatever_the_maxval(warpix):
    save("d0.png", f"P5 {WIDTH} {HEIGHT} 4095\n".encode() + depth_of(0).astype(">u2").tobytes())
    save("c.pgm", f"P2 {WIDTH} {HEIGHT} 15\n" + "15 " * WIDTH * HEIGHT)
    points, colors = cloud_of(warpix, *ONE, "--color", "c.pgm")
    assert_points(points, exact_points(depth_of(0)))
    assert (colors == 255).all()


@pytest.mark.parametrize(
    ("pixel", "color"),
    [([10, 20, 30, 255], [10, 20, 30]), ([10], [10, 10, 10]), ([10, 0], [10, 10, 10])],
)
def test_alpha_and_grey(warpix, pixel, color):
    write_pam("c.pam", np.full((HEIGHT, WIDTH, len(pixel)), pixel, np.uint8))
    assert (cloud_of(warpix, *ONE, "--color", "c.pam")[1] == color).all()


def test_exif_does_not_turn_the_colour_away_from_the_depth(warpix):
    exif = Image.Exif()
    exif[0x0112] = 3
    Image.fromarray(color_of(0)).save("turned.jpg", exif=exif)
    Image.fromarray(color_of(0)).save("plain.jpg")
    turned, plain = (cloud_of(warpix, *ONE, "--color", f)[1] for f in ["turned.jpg", "plain.jpg"])
    assert np.array_equal(turned, plain)


def test_colours_survive_ascii_pcd(warpix):
    points, colors = cloud_of(warpix, *THREE)
    warpix.run("cloud", *THREE, "--ascii", "-o", "out.pcd")
    rows = np.loadtxt(Path("out.pcd").read_text().split("DATA ascii\n")[1].splitlines())
    assert np.array_equal(rows[:, :3].astype(np.float32), points)
    assert np.array_equal(rows[:, 3].astype("<u4").view("4u1")[:, 2::-1], colors)


def test_the_tint_changes_only_the_preview(warpix):
    plain = cloud_of(warpix, *THREE, "--preview", "plain.png")
    tinted = cloud_of(warpix, *THREE, "--preview", "tinted.png", "--tint")
    assert np.array_equal(plain, tinted)
    assert not np.array_equal(read_with_opencv("plain.png"), read_with_opencv("tinted.png"))


def test_the_counts_stay_out_of_a_cloud_on_standard_output(warpix):
    cloud_of(warpix, *THREE)
    done = warpix.run("cloud", *THREE, "-o", "/dev/stdout", encoding=None)
    assert done.stdout == Path("out.ply").read_bytes()
    assert b"camera 2" in done.stderr


def test_verbose_names_the_device_and_the_kernel(warpix):
    assert_names(warpix.run("cloud", *ONE, "--verbose", "-o", "o.ply").stderr, "CPU", "compute")


@pytest.mark.parametrize(
    ("options", "parts"),
    [
        ("--max-depth 0.1", ["d0.png", "no points", "depth limits"]),
        ("--depth empty.png --poses p0.txt p1.txt", ["camera 1", "empty.png", "no points"]),
    ],
)
def test_a_camera_that_gives_no_points_is_named(warpix, options, parts):
    write_with_opencv("empty.png", np.zeros((HEIGHT, WIDTH), np.uint16))
    warning = warpix.run("cloud", *ONE, *options.split(), "-o", "out.ply").stderr
    assert warning.count("\n") == 1
    assert_names(warning, "warpix: warning: ", *parts)
    assert Path("out.ply").exists()


def test_depths_that_the_lens_did_not_drop_are_not_blamed_on_it(warpix):
    depth = np.full((HEIGHT, WIDTH), 1.1, np.float32)
    depth[0, 0] = np.finfo(np.float32).max
    write_with_opencv("far.pfm", depth)
    for limit in [], ["--min-depth", "1.1"], ["--max-depth", "1.1"]:
        options = ["--depth", "far.pfm", "--intrinsics", INTRINSICS, *limit]
        done = warpix.run("cloud", *options, "--distortion", "0.01,0,0,0", "-o", "out.ply")
        assert "lens" not in done.stderr


@pytest.mark.parametrize(
    ("options", "parts"),
    [
        ("--depth c1.png", ["c1.png", "8-bit", "16-bit"]),
        ("--depth wide.png", ["wide.png", "3 channels"]),
        ("--depth %s%n.png", ["%s%n.png", "No such file"]),
        ("--color d1.png", ["d1.png", "u16", "8-bit"]),
        ("--color small.png", ["small.png", "8x6", "d0.png", "32x24", "color_intrinsics"]),
        ("--color c0.png c1.png", ["--color has 2", "c1.png", "--depth has 1"]),
        ("--color --ascii", ["--color needs a value"]),
        ("--poses p0.txt p1.txt", ["2 poses", "p1.txt", "1 file"]),
        ("--depth d1.png --poses p0.txt", ["1 pose,", "p0.txt", "2 files"]),
        ("--intrinsics 1,1,1,1", ["2 calibrations", "one for each"]),
        ("--intrinsics 525,525,320", ["'525,525,320'", "FX,FY,CX,CY"]),
        ("--intrinsics 0,525,320,240", ["--intrinsics", "fx is 0"]),
        ("--distortion 0.1,0.2", ["--distortion", "'0.1,0.2'", "K1,K2,P1,P2"]),
        ("--depth-unit 0", ["--depth-unit", "'0'", "0.001"]),
        ("--depth-unit 0,001", ["--depth-unit", "'0,001'"]),
        ("--max-depth -1", ["--max-depth", "'-1'"]),
        ("--min-depth 3 --max-depth 2", ["--min-depth is 3", "--max-depth of 2"]),
        ("--invert-poses", ["--invert-poses", "--poses"]),
        ("--tint", ["--tint", "--preview"]),
        ("-o out.xyz", ["out.xyz", ".ply"]),
        ("--preview view.gif", ["view.gif", ".png"]),
        ("--preview missing/view.png", ["missing/view.png"]),
        ("--preview /dev/full", ["/dev/full", "No space"]),
        ("--preview out.ply", ["out.ply", "also the output"]),
        ("--ascii a.yaml b.yaml", ["one rig file", "b.yaml"]),
        ("--device cuda:99", ["--device cuda:99"]),
    ],
)
def test_refusals(warpix, options, parts):
    write_with_opencv("small.png", color_of(0, 8, 6))
    write_with_opencv("wide.png", color_of(0).astype(np.uint16))
    assert_names(warpix.refuse("cloud", "-o", "out.ply", *ONE, *options.split()), *parts)


@pytest.mark.parametrize(
    ("options", "missing"),
    [
        ("-o out.ply", "--depth"),
        ("--depth d0.png -o out.ply", "--intrinsics"),
        (" ".join(ONE), "-o"),
    ],
)
def test_missing_options_are_named(warpix, options, missing):
    assert missing in warpix.refuse("cloud", *options.split())


@pytest.mark.parametrize("victim", ["d1.png", "c2.png", "p0.txt"])
def test_no_output_replaces_an_input(warpix, victim):
    before = Path(victim).read_bytes()
    os.symlink(victim, "link.ply")
    assert "also an input" in warpix.refuse("cloud", *THREE, "-o", "link.ply")
    assert "also an input" in warpix.refuse("cloud", *THREE, "--preview", victim, "-o", "out.ply")
    assert Path(victim).read_bytes() == before
