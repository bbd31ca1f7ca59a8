"""The fields of a calibration, beyond its matrix and lens, that change the geometry."""

import json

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
    depth_of,
    exact_points,
    open3d_intrinsic,
    open3d_parameters,
    pose_of,
    rows_text,
    save,
    write_frames,
)

FX, FY, CX, CY = PINHOLE
RECTIFIED = (35.5, 36, 16.25, 12)
PLAIN = {"K": camera_matrix().ravel().tolist()}
LIDAR = open3d_intrinsic() | {"depth_format": "Z16", "depth_scale": 3999.999755859375}


@pytest.fixture(autouse=True)
def frames(in_empty_folder):
    write_frames(2)


def calibrated_by(content, depth="d0.png"):
    text = content if isinstance(content, str) else json.dumps(content)
    return ["--depth", depth, "--intrinsics", save("lens.json", text)]


def rig_of(camera, defaults=None):
    rig = {"defaults": defaults, "cameras": [{"depth": "d0.png", **camera}]}
    return save("rig.json", json.dumps(rig))


def camera_info(raw=PINHOLE, rectified=PINHOLE, size=(WIDTH, HEIGHT), **more):
    return {
        "width": size[0],
        "height": size[1],
        "distortion_model": "plumb_bob",
        "D": DISTORTION,
        "K": camera_matrix(raw).ravel().tolist(),
        "R": np.eye(3).ravel().tolist(),
        "P": np.pad(camera_matrix(rectified), [(0, 0), (0, 1)]).ravel().tolist(),
        **more,
    }


def region(x, y, width, height, do_rectify=False):
    return {
        "x_offset": x,
        "y_offset": y,
        "width": width,
        "height": height,
        "do_rectify": do_rectify,
    }


@pytest.mark.parametrize(
    "content",
    [
        LIDAR,
        open3d_parameters(np.eye(4)) | {"depth_scale": 4000},
        {"parameters": [open3d_parameters(np.eye(4))], "depth_scale": 4000},
        PLAIN | {"depth_scale": 0.00025},
        PLAIN | {"DepthMapFactor": 4000},
        PLAIN | {"depth_units": 0.00025},
    ],
)
def test_a_file_gives_the_depth_unit(warpix, content):
    exact = exact_points(depth_of(0), unit=0.00025)
    assert_points(cloud_of(warpix, *calibrated_by(content))[0], exact)
    assert_points(cloud_of(warpix, rig_of({"intrinsics": "lens.json"}))[0], exact)


def test_each_camera_has_its_own_files_unit(warpix):
    options = [*calibrated_by(LIDAR), save("plain.json", json.dumps(PLAIN))]
    points, _ = cloud_of(warpix, *options, "--depth", "d1.png", "--poses", "p0.txt", "p1.txt")
    exact = [exact_points(depth_of(i), pose_of(i), unit=[0.00025, 0.001][i]) for i in range(2)]
    assert_points(points, np.vstack(exact))


def test_only_a_unit_given_for_that_camera_replaces_its_files(warpix):
    own, unit = {"intrinsics": "lens.json"}, {"depth_unit": 0.002}
    exact = exact_points(depth_of(0), unit=0.002)
    assert_points(cloud_of(warpix, *calibrated_by(LIDAR), "--depth-unit", 0.002)[0], exact)
    assert_points(cloud_of(warpix, rig_of(own | unit))[0], exact)
    assert_points(cloud_of(warpix, rig_of(unit, own))[0], exact)
    for camera, defaults in [(own, unit), ({}, own | unit)]:
        rig = rig_of(camera, defaults)
        assert_points(cloud_of(warpix, rig, "--depth-unit", 0.002)[0], exact)
        message = warpix.refuse("cloud", rig, "-o", "o.ply")
        assert_names(message, "lens.json", "0.00025", "defaults", "0.002", "null")
    exact = exact_points(depth_of(0), unit=0.00025)
    assert_points(cloud_of(warpix, rig_of(own | {"depth_unit": None}, unit))[0], exact)
    assert_points(cloud_of(warpix, rig_of(own, {"depth_unit": 0.00025}))[0], exact)


@pytest.mark.parametrize(
    ("across", "down", "offset"), [(0, 0, None), (2, 2, None), (1, 1, (20, 6)), (2, 3, (20, 6))]
)
def test_binning_and_region_of_interest(warpix, across, down, offset):
    x, y = offset or (0, 0)
    bin_x, bin_y = max(across, 1), max(down, 1)

    def unbinned(fx, fy, cx, cy):
        return fx * bin_x, fy * bin_y, cx * bin_x + x, cy * bin_y + y

    seen = (WIDTH * bin_x, HEIGHT * bin_y)
    info = camera_info(
        unbinned(*PINHOLE),
        unbinned(*RECTIFIED),
        (200, 100) if offset else seen,
        binning_x=across,
        binning_y=down,
        roi=region(x, y, *seen) if offset else region(0, 0, 0, 0),
    )
    raw, _ = cloud_of(warpix, *calibrated_by(info))
    assert_points(raw, exact_points(depth_of(0), distortion=DISTORTION))
    rectified, _ = cloud_of(warpix, *calibrated_by(info), "--rectified")
    assert_points(rectified, exact_points(depth_of(0), pinhole=RECTIFIED))


def test_opencvs_roi_of_an_undistorted_picture_is_not_the_sensors(warpix):
    content = PLAIN | {"new_camera_matrix": PLAIN["K"], "roi": [1, 1, 30, 22]}
    assert_points(cloud_of(warpix, *calibrated_by(content))[0], exact_points(depth_of(0)))


@pytest.mark.parametrize("name", ["image_rect_raw_1.png", "rectified/1.png"])
def test_a_picture_named_as_rectified_is_not_taken_for_raw(warpix, name):
    save("rectified/notes", "")
    write_with_opencv(name, depth_of(0))
    options = calibrated_by(camera_info(rectified=RECTIFIED), name)
    assert_names(warpix.refuse("cloud", *options, "-o", "o.ply"), name, "--rectified")
    raw, _ = cloud_of(warpix, *options, "--trust-distortion")
    assert_points(raw, exact_points(depth_of(0), distortion=DISTORTION))
    rig = rig_of({"depth": name, "intrinsics": "lens.json", "rectified": True})
    assert_points(cloud_of(warpix, rig)[0], exact_points(depth_of(0), pinhole=RECTIFIED))
    alike, _ = cloud_of(warpix, *calibrated_by(camera_info(D=[0] * 5), name))
    assert_points(alike, exact_points(depth_of(0)))


@pytest.mark.parametrize(
    "size", [{"width": 64, "height": 72}, {"image_size": [64, 72]}, {"resolution": [72, 64]}]
)
def test_intrinsics_are_scaled_about_the_pictures_corner(warpix, size):
    larger = (2 * FX, 3 * FY, 2 * CX + 0.5, 3 * CY + 1)
    options = calibrated_by({"K": camera_matrix(larger).ravel().tolist(), **size})
    assert_names(warpix.refuse("cloud", *options, "-o", "o.ply"), "64x72", "--scale-intrinsics")
    exact = exact_points(depth_of(0))
    assert_points(cloud_of(warpix, *options, "--scale-intrinsics")[0], exact)
    rig = rig_of({"intrinsics": "lens.json", "scale_intrinsics": True})
    assert_points(cloud_of(warpix, rig)[0], exact)


MATRIX = rows_text(camera_matrix())
TERMS = dict(zip(["k1", "k2", "p1", "p2", "k3"], DISTORTION, strict=True))
NAMED = {"fx": FX, "fy": FY, "cx": CX, "cy": CY}
LISTED = ",".join(map(str, DISTORTION))


@pytest.mark.parametrize(
    "content",
    [
        "depth_scale 4000\n" + MATRIX,
        "# DepthMapFactor=4000\n" + MATRIX,
        "# depth camera, 640x480, scale 1/4000\n" + MATRIX,
        MATRIX + "depth_scale: 4000\n",
        MATRIX + "// depth unit: 0.25 mm\n",
        MATRIX.rstrip() + " # depth: 4000 per metre\n",
        MATRIX + "factor = 4000\n",
        PLAIN | {"scale": 4000},
        PLAIN | {"camera": {"depth_scale": 4000}},
        PLAIN | {"depth": {"unit": 0.00025}, "preview": {"depth_unit": "mm"}},
        PLAIN | {"streams": [{"depth": {"format": {"scale": 4000}}}]},
        open3d_intrinsic() | {"depth": {"scale": 4000}},
    ],
)
def test_a_depth_unit_that_is_not_read_must_be_given(warpix, content):
    options = calibrated_by(content)
    own, unit = {"intrinsics": "lens.json"}, {"depth_unit": 0.00025}
    for arguments in [options, [rig_of(own, {"depth_unit": 0.001})]]:
        message = warpix.refuse("cloud", *arguments, "-o", "o.ply")
        assert_names(message, "lens.json: line", "--depth-unit", "is 0.00025 meant")
    exact = exact_points(depth_of(0), unit=0.00025)
    assert_points(cloud_of(warpix, *options, "--depth-unit", 0.00025)[0], exact)
    assert_points(cloud_of(warpix, rig_of(own, unit))[0], exact)


@pytest.mark.parametrize(
    "content",
    [
        MATRIX + f"# distortion: {LISTED}\n",
        MATRIX + f"# distortion coefficients\n# {LISTED}\n",
        "k1=-0.2 k2=0.05\n" + MATRIX,
        f"Camera matrix:\n{camera_matrix()}\ndist:\n{np.array([DISTORTION])}\n",
        f"K:\n{camera_matrix()}\ndist:\n[[-2.0e-01  5.0e-02  1.0e-03 -2.0e-03\n   1.0e-02]]\n",
        PLAIN | {"lens": TERMS},
        PLAIN | {"lens": {"distortion_coefficients": DISTORTION}},
        open3d_parameters(np.eye(4)) | {"lenses": [{"D": {"rows": 1, "data": DISTORTION}}]},
    ],
)
def test_a_distortion_that_is_not_read_must_be_given(warpix, content):
    options = calibrated_by(content)
    for arguments in [options, [rig_of({"intrinsics": "lens.json"})]]:
        message = warpix.refuse("cloud", *arguments, "-o", "o.ply")
        assert_names(message, "lens.json: line", "--distortion")
    exact = exact_points(depth_of(0), distortion=DISTORTION)
    assert_points(cloud_of(warpix, *options, "--distortion", LISTED)[0], exact)
    assert_points(cloud_of(warpix, *options, "--distortion", "none")[0], exact_points(depth_of(0)))


@pytest.mark.parametrize(
    "content",
    [
        "# depth scale 1000\n# depth in mm\n# binning 1\n" + MATRIX,
        "# depth camera, units: pixels, 32x24, range 0.5 to 4 m\n" + MATRIX,
        "# no distortion, rms 0.3\n# distortion removed\n" + MATRIX,
        MATRIX + "distortion: 0 0 0 0 0\n",
        f"K:\n{camera_matrix()}\n",
        PLAIN | {"depth": {"unit": "mm", "max": 4}, "lens": {"D": {"rows": 1, "data": [0] * 5}}},
        PLAIN | {"board": {"unit": "cm", "distance": 1.5}, "scale": 1},
        NAMED | {"width": WIDTH, "height": HEIGHT},
        "".join(f"{key}: {value}\n" for key, value in NAMED.items()),
    ],
)
def test_what_changes_nothing_is_no_obstacle(warpix, content):
    assert_points(cloud_of(warpix, *calibrated_by(content))[0], exact_points(depth_of(0)))


@pytest.mark.parametrize(("camera", "rgbd"), [("", ""), ("Camera.", ""), ("Camera1.", "RGBD.")])
def test_a_key_for_each_number_as_in_orb_slam(warpix, camera, rgbd):
    keys = "".join(f"{camera}{key}: {value}\n" for key, value in (NAMED | TERMS).items())
    text = f'%YAML:1.0\nCamera.type: "PinHole"\n{keys}ThDepth: 40.0\n{rgbd}DepthMapFactor: 5000.0\n'
    exact = exact_points(depth_of(0), unit=0.0002, distortion=DISTORTION)
    assert_points(cloud_of(warpix, *calibrated_by(text))[0], exact)


def test_an_extrinsic_is_not_dropped(warpix):
    options = calibrated_by(open3d_parameters(pose_of(0)))
    assert_names(warpix.refuse("cloud", *options, "-o", "o.ply"), "extrinsic", "--poses")
    rig = rig_of({"intrinsics": "lens.json"})
    assert_names(warpix.refuse("cloud", rig, "-o", "o.ply"), "extrinsic", "camera_to_world")
    rig = rig_of({"intrinsics": PINHOLE, "color": "c0.png", "color_intrinsics": "lens.json"})
    assert_names(warpix.refuse("cloud", rig, "-o", "o.ply"), "extrinsic", "depth_to_color")
    posed, _ = cloud_of(warpix, *options, "--poses", "lens.json")
    assert_points(posed, exact_points(depth_of(0), pose_of(0)))
    assert_points(cloud_of(warpix, *options, "--trust-poses")[0], exact_points(depth_of(0)))


SECOND_OF_A_PAIR = [FX, 0, CX, -2.5, 0, FY, CY, 0, 0, 0, 1, 0]
REFUSED = {
    "zero-scale": (LIDAR | {"depth_scale": 0}, "", ["depth_scale", "units in a metre"]),
    "scale-to-mm": (LIDAR | {"depth_scale": 0.1}, "", ["depth_scale", "'0.1'"]),
    "micrometres": (PLAIN | {"depthUnits": 1000}, "", ["depthUnits", "metres in one unit"]),
    "two-scales": (LIDAR | {"depth_unit": 0.001}, "", ["depth_unit", "depth_scale"]),
    "other-name": (PLAIN | {"depth_offset": 5}, "", ["'depth_offset'", "depth_scale"]),
    "binning": (camera_info(binning_x=-2), "", ["binning_x", "'-2'"]),
    "binned-away": (camera_info(binning_y=25), "", ["binning of 25"]),
    "unbinned-picture": (camera_info(binning_x=2), "", ["16x24", "32x24"]),
    "roi-outside": (camera_info(roi=region(8, 0, 32, 24)), "", ["32x24 at 8,0"]),
    "roi-as-list": (PLAIN | {"roi": [1, 1, 30, 22]}, "", ["roi", "x_offset"]),
    "omni": (PLAIN | {"camera_model": "omni"}, "", ["'omni'", "pinhole"]),
    "xi": (PLAIN | {"xi": 0.9}, "", ["xi", "pinhole"]),
    "skew": (PLAIN | {"skew": 0.2}, "", ["skew"]),
    "short-name": (PLAIN | {"DC": DISTORTION}, "", ["'DC'", "distortion"]),
    "nested-model": (PLAIN | {"lens": {"model": "fisheye"}}, "", ["'fisheye'"]),
    "nested-binning": (PLAIN | {"sensor": {"binning_x": 2}}, "", ["'binning_x'"]),
    "nested-roi": (PLAIN | {"sensor": {"roi": region(2, 0, 8, 8)}}, "", ["'x_offset'"]),
    "nested-offset": (PLAIN | {"depth": {"offset": -5}}, "--depth-unit 0.001", ["'offset'"]),
    "nested-matrix": (PLAIN | {"depth": NAMED}, "", ["'fx'", "depth sensor's"]),
    "endless": (f"K: {PLAIN['K']}\na: &a [*a, *a]\n", "", ["aliases"]),
    "binning-in-comment": ("# binning: 2\n" + MATRIX, "", ["line 1", "binning"]),
    "named-fisheye": (NAMED | {"k1": 0.1, "k2": 0, "k3": 0, "k4": 0.1}, "", ["fisheye"]),
    "named-twice": (NAMED | TERMS | {"D": DISTORTION}, "", ["either"]),
    "named-stereo": (NAMED | {"Camera2.fx": FX}, "", ["one camera's"]),
    "other-keys": ({"intrinsics": PINHOLE}, "", ["--intrinsics FX,FY,CX,CY"]),
    "no-size": (PLAIN, "--scale-intrinsics", ["no size"]),
    "no-projection": (PLAIN | {"D": DISTORTION}, "--rectified", ["no projection matrix"]),
    "zero-projection": (camera_info(P=[0] * 12), "--rectified", ["projection matrix"]),
    "baseline": (camera_info(P=SECOND_OF_A_PAIR), "--rectified", ["stereo"]),
    "do-rectify": (camera_info(roi=region(2, 2, 20, 20, True)), "--rectified", ["do_rectify"]),
    "both": (camera_info(), "--rectified --distortion 0.1,0,0,0", ["rectified", "distortion"]),
}


@pytest.mark.parametrize("case", REFUSED)
def test_refused(warpix, case):
    content, options, parts = REFUSED[case]
    message = warpix.refuse("cloud", *calibrated_by(content), *options.split(), "-o", "o.ply")
    assert_names(message, "lens.json", *parts)
