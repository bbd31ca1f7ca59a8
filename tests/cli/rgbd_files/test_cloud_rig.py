"""The rig file. What these rigs mean must never change."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from pictures import write_with_opencv
from rgbd import (
    DISTORTION,
    HEIGHT,
    PINHOLE,
    WIDTH,
    assert_names,
    assert_points,
    camera_matrix,
    cloud_of,
    color_of,
    depth_of,
    exact_cloud,
    exact_points,
    open3d_intrinsic,
    open3d_parameters,
    open3d_text,
    pose_of,
    read_ply,
    rows_text,
    save,
    tum_row,
    write_frames,
)

ROOT = Path(__file__).parents[3]
RIG = f"""version: 1
defaults:
  intrinsics: {list(PINHOLE)}
cameras:
  - depth: d0.png
    camera_to_world: p0.txt
  - depth: d1.png
    camera_to_world: p1.txt
"""
POSE = pose_of(1)
INVERSE = np.linalg.inv(POSE)


@pytest.fixture(autouse=True)
def files(in_empty_folder):
    write_frames(2)
    save("k.txt", rows_text(camera_matrix()))
    save("inverse.txt", rows_text(INVERSE))
    save("w2c.txt", "# world to camera\n" + rows_text(INVERSE))
    save("both.txt", rows_text(pose_of(0)) + rows_text(POSE))
    save("lost.txt", "inf inf inf inf\n" * 4 + rows_text(POSE) * 2)
    save("open3d.json", open3d_text(open3d_parameters(POSE)))


def rig_with(*lines):
    """The second camera has these lines from line 8 on, in place of its pose."""
    text = RIG.removesuffix("    camera_to_world: p1.txt\n")
    return text + "".join(f"    {line}\n" for line in lines)


def points_of(warpix, text, *options):
    return cloud_of(warpix, save("rig.yaml", text), *options)[0]


@pytest.mark.parametrize(
    "text",
    [
        RIG,
        RIG.removeprefix("version: 1\n"),
        "\ufeff%YAML 1.2\r\n---\r\n" + RIG.replace("\n", " # note\r\n"),
        RIG.replace("  ", "\t"),
        RIG.replace("\n  ", "\n\t"),
        RIG.replace("\n    ", "\n\t\t").replace("\n  ", "\n\t").replace("- ", "-\t"),
        re.sub(r"(?m)^  ", "", RIG).replace("\nintrinsics", "\n intrinsics"),
        json.dumps(
            {
                "defaults": {"intrinsics": "k.txt", "camera_to_world": "both.txt"},
                "cameras": [{"depth": "d0.png", "color": None}, {"depth": "d1.png"}],
            },
            indent="\t",
        ),
    ],
)
def test_ways_to_save_a_rig(warpix, text):
    assert_points(points_of(warpix, text), exact_cloud(2))


@pytest.mark.parametrize(
    "line",
    [
        f"camera_to_world: {POSE.tolist()}",
        f"camera_to_world: {POSE.ravel().tolist()}",
        f"camera_to_world: {POSE[:3].tolist()}",
        f"camera_to_world: {{translation: {tum_row(POSE)[:3]}, "
        f"quaternion_xyzw: {tum_row(POSE)[3:]}}}",
        "camera_to_world: {file: both.txt, index: 1}",
        "camera_to_world: {file: lost.txt, index: 2}",
        "camera_to_world: open3d.json",
        "world_to_camera: open3d.json",
        "world_to_camera: inverse.txt",
        "world_to_camera: w2c.txt",
        f"world_to_camera: {INVERSE.tolist()}",
    ],
)
def test_ways_to_give_a_pose(warpix, line):
    text = rig_with(line).replace("defaults:\n", "defaults:\n  camera_to_world: p0.txt\n")
    assert_points(points_of(warpix, text), exact_cloud(2))


@pytest.mark.parametrize(
    "value",
    [
        "k.txt",
        "{file: open3d.json}",
        str(camera_matrix().tolist()),
        "{{fx: {}, fy: {}, cx: {}, cy: {}, width: 32, height: 24}}".format(*PINHOLE),
    ],
)
def test_ways_to_give_intrinsics(warpix, value):
    assert_points(points_of(warpix, RIG.replace(str(list(PINHOLE)), value)), exact_cloud(2))


@pytest.mark.parametrize(
    "text",
    [
        """cameras:
          - &first {depth: d0.png, intrinsics: k.txt, camera_to_world: p0.txt}
          - {depth: d1.png, <<: *first, camera_to_world: p1.txt}""",
        """parts:
          lens: &lens {intrinsics: k.txt}
          nested: &nested {<<: *lens, camera_to_world: p1.txt}
          wrong: &wrong {intrinsics: gone.txt, depth: d1.png}
        \rcameras:
          - {<<: *nested, depth: d0.png, camera_to_world: p0.txt}
          - <<: [*nested, *wrong]""",
        """defaults:
          <<: {<<: {intrinsics: k.txt}, camera_to_world: both.txt}
        \rcameras: [depth: d0.png, depth: d1.png]""",
    ],
)
def test_merged_keys_yield_to_a_mappings_own_and_to_earlier_ones(warpix, text):
    assert_points(points_of(warpix, text), exact_cloud(2))


def test_json_may_escape_any_character(warpix):
    depth = shutil.copy("d0.png", "\\ud83d\U0001f4f7\u00e9.png")
    rig = {"cameras": [{"name": "cam \U0001f4f7", "depth": depth, "intrinsics": "k.txt"}]}
    done = warpix.run("cloud", save("rig.json", json.dumps(rig)), "-o", "out.ply")
    assert "(cam \U0001f4f7)" in done.stdout
    assert_points(read_ply()[0], exact_points(depth_of(0)))


def test_paths_start_from_the_rigs_folder(warpix):
    text = RIG.replace("d0.png", str(Path("d0.png").resolve()))
    name = save("100% rigs/rig.yaml", re.sub(r" (?=d1|p\d)", " ../", text))
    assert_points(cloud_of(warpix, name)[0], exact_cloud(2))


def test_a_camera_replaces_or_cancels_defaults(warpix):
    shared = f"defaults:\n  max_depth: 2.0005\n  depth_unit: 0.001\n  distortion: {DISTORTION}\n"
    own = ["max_depth: null", "min_depth: 1.0001", "depth_unit: 5e-4", "distortion: []"]
    near, far = depth_of(0), depth_of(1)
    exact = [
        exact_points(near * (near <= 2000), pose_of(0), distortion=DISTORTION),
        exact_points(far * (far > 2000), unit=0.0005),
    ]
    assert_points(
        points_of(warpix, rig_with(*own).replace("defaults:\n", shared)), np.vstack(exact)
    )


def test_a_default_distortion_does_not_override_a_cameras_own_file(warpix):
    save("lens.yaml", f"K: {camera_matrix().ravel().tolist()}\nD: {DISTORTION}\n")

    def rig(default, *own):
        text = rig_with("intrinsics: lens.yaml", *own)
        return text.replace("defaults:\n", f"defaults:\n  distortion: {default}\n")

    def last_camera(text):
        return points_of(warpix, text)[-np.count_nonzero(depth_of(1)) :]

    other = [0.1, 0, 0, 0]
    message = warpix.refuse("cloud", save("rig.yaml", rig(other)), "-o", "o.ply")
    assert_names(message, "rig.yaml", "line 9", "lens.yaml", "defaults", "null")
    exact = exact_points(depth_of(1), distortion=DISTORTION)
    assert_points(last_camera(rig(other, "distortion: null")), exact)
    assert_points(last_camera(rig([])), exact_points(depth_of(1)))


def test_keep_65535(warpix):
    write_with_opencv("d1.png", np.full((HEIGHT, WIDTH), 65535, np.uint16))
    assert points_of(warpix, rig_with("keep_65535: true"))[-1, 2] == pytest.approx(65.535)


def test_options_give_a_fixed_rig_its_frames_and_replace_its_values(warpix):
    text = re.sub(r"depth: d\d.png", "depth_unit: 1", RIG)
    options = ["--depth", "d0.png", "d1.png", "--color", "c1.png", "c0.png", "--depth-unit", 0.001]
    assert_points(points_of(warpix, text, *options), exact_cloud(2))
    assert np.array_equal(read_ply()[1][0], color_of(1)[depth_of(0) > 0][0])


@pytest.mark.parametrize(
    "offset",
    ["depth_to_color: {translation: [0.1, 0, 0]}", "color_to_depth: {translation: [-0.1, 0, 0]}"],
)
def test_colour_from_a_second_sensor(warpix, device, offset):
    """At 1 m the offset is 4 pixels, and the wider picture's centre adds 2."""
    write_with_opencv("d0.png", np.full((HEIGHT, WIDTH), 1000, np.uint16))
    picture = color_of(0, WIDTH + 4, HEIGHT)
    write_with_opencv("c0.png", picture)
    text = f"""cameras:
      - {{depth: d0.png, color: c0.png, intrinsics: [40, 40, 16, 12],
         color_intrinsics: [40, 40, 18, 12], {offset}}}"""
    done = warpix.run("cloud", save("rig.yaml", text), "--device", device, "-o", "out.ply")
    assert f"{2 * HEIGHT} without colour" in done.stdout
    colors = read_ply()[1].reshape(HEIGHT, WIDTH, 3)
    assert np.array_equal(colors[:, :-2], picture[:, 6:])
    assert not colors[:, -2:].any()

    save("rig.yaml", text.replace("0.1", "100"))
    message = warpix.refuse("cloud", "rig.yaml", "-o", "out.ply")
    assert_names(message, "c0.png", "in metres", "--trust-poses")


def test_the_example_puts_every_camera_on_one_point(warpix):
    shutil.copytree(ROOT / "examples" / "rig", "rig")
    for name, size in [("front", (720, 1280)), ("left", (720, 1280)), ("right", (1080, 1920))]:
        depth = np.zeros((720, 1280), np.uint16)
        depth[360, 640] = 1500
        Path("rig", name).mkdir()
        write_with_opencv(f"rig/{name}/depth.png", depth)
        write_with_opencv(f"rig/{name}/color.png", np.full((*size, 3), len(name), np.uint8))
    points, colors = cloud_of(warpix, "rig/rig.yaml", "--preview", "view.png", "--tint")
    assert np.abs(points - [0, 0, 1.5]).max() < 0.01
    assert colors[:, 0].tolist() == [5, 4, 5]


def test_the_manuals_rig(warpix):
    manual = (ROOT / "docs" / "rgbd-files.md").read_text()
    save("camera.json", open3d_text(open3d_intrinsic()))
    for i, name in enumerate(["left", "right"]):
        save(f"{name}/pose.txt", rows_text(pose_of(i)))
        write_with_opencv(f"{name}/depth.png", depth_of(i))
        write_with_opencv(f"{name}/color.jpg", color_of(i))
    points = points_of(warpix, manual.split("```yaml")[1].split("```")[0])
    moved = np.add(exact_points(depth_of(1)), [0.5, 0, 0])
    assert_points(points, np.vstack([exact_cloud(1), moved]))


BAD_RIGS = {
    "later-version": (RIG.replace("1\n", "2\nnew: 1\n", 1), ["line 1", "version is 2", "newer"]),
    "calibration": (open3d_text(open3d_intrinsic()), ["'height'", "cameras"]),
    "numbers": ("1 2 3\n", ["no keys"]),
    "no-cameras": ("version: 1\n", ["no cameras"]),
    "empty-list": ("cameras: []\n", ["line 1", "1 to 64"]),
    "65": (RIG + "  - depth: d0.png\n" * 63, ["65", "1 to 64"]),
    "no-dash": ("cameras:\n  depth: d0.png\n", ["line 2", "'- '"]),
    "unknown": (rig_with("colour: c1.png"), ["line 8", "'colour'", "color"]),
    "unknown-default": (RIG.replace("intrinsics", "depth"), ["line 3", "'depth'", "defaults"]),
    "unused-template": ("default: &d {max_depth: 1}\n" + RIG, ["line 1", "'default'"]),
    "merged-unknown": (rig_with("<<: {colour: c1.png}"), ["line 8", "'colour'"]),
    "merged-word": (rig_with("<<: left"), ["line 8", "'left'", "alias"]),
    "merged-twice": (rig_with("<<: {name: a}", "<<: {name: b}"), ["line 9", "twice"]),
    "merged-into-itself": ("cameras:\n  - &a {<<: *a}\n", ["line 2", "itself"]),
    "half-a-pair": (rig_with('name: "\\ud83d"'), ["line 8", "Unicode"]),
    "said-inverse": (rig_with("camera_to_world: w2c.txt"), ["w2c.txt", "world_to_camera"]),
    "repeated": (rig_with("depth: d0.png"), ["line 8", "also on line 7"]),
    "indent": (rig_with("  color: c1.png"), ["line 8", "not valid YAML"]),
    "no-intrinsics": ("cameras:\n  - depth: d0.png\n", ["line 2", "no intrinsics"]),
    "no-depth": (RIG.replace("depth: d1.png", "name: b"), ["line 7", "no depth"]),
    "empty-value": (rig_with("color:"), ["line 8", "color", "file's name"]),
    "comma": (rig_with("depth_unit: 0,001"), ["line 8", "'0,001'", "point"]),
    "unit": (rig_with("max_depth: 4 m"), ["line 8", "'4 m'"]),
    "zero-unit": (rig_with("depth_unit: 0"), ["line 8", "above 0"]),
    "range": (rig_with("min_depth: 3", "max_depth: 2"), ["min_depth is 3", "max_depth of 2"]),
    "switch": (rig_with("keep_65535: maybe"), ["line 8", "true or false"]),
    "no-cy": (rig_with("intrinsics: {fx: 1, fy: 1, cx: 1}"), ["line 8", "no cy"]),
    "three": (rig_with("intrinsics: [1, 2, 3]"), ["line 8", "[fx, fy, cx, cy]"]),
    "split-decimals": (rig_with("distortion: [0,1, 0,05, 0,001, 0,002]"), ["line 8", "point"]),
    "missing-file": (rig_with("intrinsics: gone.json"), ["line 8", "gone.json", "No such"]),
    "both-ways": (rig_with("camera_to_world: p1.txt", "world_to_camera: p1.txt"), ["line 9"]),
    "quaternion": (rig_with("camera_to_world: {quaternion: [1, 0, 0, 0]}"), ["quaternion_xyzw"]),
    "scaled": (rig_with(f"camera_to_world: {np.diag([2, 2, 2, 1]).tolist()}"), ["line 8", "rigid"]),
    "lost": (rig_with("camera_to_world: {file: lost.txt, index: 0}"), ["lost.txt: line 1", "inf"]),
    "which": (rig_with("camera_to_world: both.txt"), ["line 8", "both.txt has 2", "index"]),
    "index": (rig_with("camera_to_world: {file: both.txt, index: 2}"), ["index is 2", "0 to 1"]),
    "count": (
        rig_with().replace("defaults:\n", "defaults:\n  camera_to_world: lost.txt\n"),
        ["line 3", "3 entries", "2 cameras"],
    ),
    "offset-alone": (rig_with("depth_to_color: p1.txt"), ["line 8", "color_intrinsics"]),
    "open3d-offset": (
        rig_with("color_intrinsics: k.txt", "depth_to_color: open3d.json"),
        ["line 9", "world-to-camera"],
    ),
}


@pytest.mark.parametrize("case", BAD_RIGS)
def test_bad_rigs(warpix, case):
    text, parts = BAD_RIGS[case]
    assert_names(warpix.refuse("cloud", save("rig.yaml", text), "-o", "o.ply"), "rig.yaml", *parts)


@pytest.mark.parametrize(
    "options",
    [
        "--poses p0.txt",
        "--intrinsics k.txt",
        "--distortion none",
        "--invert-poses",
        "--rectified",
        "--color c0.png",
    ],
)
def test_options_that_do_not_fit_a_rig(warpix, options):
    message = warpix.refuse("cloud", save("rig.yaml", RIG), *options.split(), "-o", "o.ply")
    assert_names(message, "rig.yaml", options.split()[0])


@pytest.mark.parametrize("victim", ["rig.yaml", "d1.png", "p0.txt"])
def test_no_output_replaces_a_file_of_the_rig(warpix, victim):
    Path("link.ply").symlink_to(victim)
    assert "also an input" in warpix.refuse("cloud", save("rig.yaml", RIG), "-o", "link.ply")
