"""PLY and PCD files, as Open3D reads them and byte by byte."""

import json
import resource
from pathlib import Path

import numpy as np
import pytest
from pictures import noise, write_pam
from scipy.spatial.transform import Rotation

WIDTH, HEIGHT = 64, 48
FOCAL, CENTER = np.array([60, 61]), np.array([31.5, 23.25])


@pytest.fixture(scope="module")
def o3d():
    return pytest.importorskip("open3d")


@pytest.fixture(params=["out.ply", "out.ply --ascii", "out.pcd", "out.pcd --ascii"])
def output(request):
    """The file's name, then its options."""
    return request.param.split()


def write_rig(colored=(True, True), widths=(WIDTH, WIDTH), holes=0.2):
    """Writes rig.yaml, and returns the point and the RGBA of each slot."""
    rng = np.random.default_rng(1)
    cameras, points, colors = [], [], []
    for i, (has_color, width) in enumerate(zip(colored, widths, strict=True)):
        depth = rng.integers(500, 9000, (HEIGHT, width), np.uint16)
        depth[rng.random(depth.shape) < holes] = 0
        write_pam(f"depth{i}.pam", depth[..., None])
        Path(f"pose{i}.txt").write_text(f"0 0 1 {i}\n1 0 0 -2\n0 1 0 0.5\n0 0 0 1\n")
        lens = [*FOCAL.tolist(), *CENTER.tolist()]
        cameras.append(
            {"depth": f"depth{i}.pam", "intrinsics": lens, "camera_to_world": f"pose{i}.txt"}
        )

        rays = (np.dstack(np.meshgrid(range(width), range(HEIGHT))) - CENTER) / FOCAL
        z = np.where(depth, depth / 1000, np.nan)[..., None]
        points.append(np.dstack([z, rays * z]).reshape(-1, 3) + np.array([i, -2, 0.5]))

        rgba = np.zeros((HEIGHT, width, 4), np.uint8)
        if has_color:
            rgba = noise(4, width=width, height=HEIGHT)
            write_pam(f"color{i}.pam", rgba)
            cameras[-1]["color"] = f"color{i}.pam"
            rgba[..., 3] = 255
        colors.append(rgba.reshape(-1, 4))
    Path("rig.yaml").write_text(json.dumps({"defaults": {"depth_unit": 0.001}, "cameras": cameras}))
    return np.concatenate(points), np.concatenate(colors)


def header_and_body(path):
    data = Path(path).read_bytes()
    end = data.index(b"\n", data.index(b"end_header" if data[:3] == b"ply" else b"\nDATA") + 1) + 1
    return data[:end].decode().splitlines(), data[end:]


def read_legacy(o3d, path):
    cloud = o3d.io.read_point_cloud(path)
    return np.array(cloud.points), np.rint(255 * np.array(cloud.colors))


def read_tensor(o3d, path):
    fields = o3d.t.io.read_point_cloud(path).point
    return fields.positions.numpy(), fields.colors.numpy() if "colors" in fields else []


@pytest.mark.parametrize("read", [read_legacy, read_tensor])
@pytest.mark.parametrize("organized", [False, True])
@pytest.mark.parametrize("colored", [(True, True), (False, True), (False, False)], ids=str)
def test_open3d_finds_the_points_and_colours(warpix, o3d, output, colored, organized, read):
    exact, rgba = write_rig(colored)
    warpix.run("cloud", "rig.yaml", "-o", *output, *["--organized"] * organized)
    points, colors = read(o3d, output[0])
    if not organized:
        exact, rgba = (slots[~np.isnan(exact[:, 0])] for slots in (exact, rgba))
    np.testing.assert_allclose(points, exact, rtol=0, atol=1e-5, equal_nan=True)
    valid = ~np.isnan(exact[:, 0])
    if any(colored):
        np.testing.assert_array_equal(colors[valid], rgba[valid, :3])
    else:
        assert len(colors) == 0


@pytest.mark.parametrize("colored", [(True, True), (False, True), (False, False)], ids=str)
def test_a_ply_has_alpha_only_if_some_points_lack_colour(warpix, colored):
    exact, rgba = write_rig(colored)
    warpix.run("cloud", "rig.yaml", "--organized", "-o", "out.ply")
    header, body = header_and_body("out.ply")
    channels = ["red", "green", "blue", "alpha"][: (0, 4, 3)[sum(colored)]]
    assert header == [
        "ply",
        "format binary_little_endian 1.0",
        f"element vertex {len(exact)}",
        *(f"property float {axis}" for axis in "xyz"),
        *(f"property uchar {channel}" for channel in channels),
        "end_header",
    ]
    valid = ~np.isnan(exact[:, 0])
    records = np.frombuffer(body, np.uint8).reshape(len(exact), 12 + len(channels))
    np.testing.assert_array_equal(records[valid, 12:], rgba[valid, : len(channels)])


@pytest.mark.parametrize("options", [[], ["--organized"]])
@pytest.mark.parametrize("widths", [(WIDTH, WIDTH), (WIDTH, 60)])
def test_a_pcd_of_several_cameras_is_one_row(warpix, widths, options):
    _, rgba = write_rig((False, True), widths, holes=0)
    warpix.run("cloud", "rig.yaml", *options, "-o", "OUT.PCD")
    header, body = header_and_body("OUT.PCD")
    assert header[1:] == [
        "VERSION 0.7",
        "FIELDS x y z rgba",
        "SIZE 4 4 4 4",
        "TYPE F F F U",
        "COUNT 1 1 1 1",
        f"WIDTH {len(rgba)}",
        "HEIGHT 1",
        "VIEWPOINT 0 0 0 1 0 0 0",
        f"POINTS {len(rgba)}",
        "DATA binary",
    ]
    records = np.frombuffer(body, np.uint8).reshape(-1, 16)
    np.testing.assert_array_equal(records[:, 12:], rgba[:, [2, 1, 0, 3]])


ONE_CAMERA = ["cloud", "--depth", "depth0.pam", "--intrinsics", "60,61,31.5,23.25"]


@pytest.mark.parametrize(
    ("options", "is_grid"),
    [
        ("--organized", True),
        ("--organized --poses pose0.txt", True),
        ("--organized --distortion -0.2,0,0,0", False),
        ("", False),
    ],
)
def test_only_one_pinhole_cameras_slots_are_a_grid(warpix, options, is_grid):
    write_rig(holes=0)
    for name in ["out.pcd", "out.ply"]:
        warpix.run(*ONE_CAMERA, *options.split(), "-o", name)
    columns, rows = (WIDTH, HEIGHT) if is_grid else (WIDTH * HEIGHT, 1)
    assert {f"WIDTH {columns}", f"HEIGHT {rows}"} <= set(header_and_body("out.pcd")[0])
    grid = [line for line in header_and_body("out.ply")[0] if line.startswith("obj_info")]
    assert grid == [f"obj_info num_cols {columns}", f"obj_info num_rows {rows}"] * is_grid


@pytest.mark.parametrize("turn", [(0, 0, 0), (0.3, -0.5, 1), *(np.pi * np.eye(3))], ids=str)
def test_the_viewpoint_of_one_camera_is_its_pose(warpix, turn):
    write_rig()
    rotation = Rotation.from_rotvec(turn).as_matrix()
    np.savetxt("pose.txt", np.column_stack([rotation, [1, -2, 0.5]]))
    warpix.run(*ONE_CAMERA, "--poses", "pose.txt", "-o", "out.pcd")
    [line] = [line for line in header_and_body("out.pcd")[0] if line.startswith("VIEWPOINT")]
    x, y, z, w, *vector = map(float, line.split()[1:])
    assert (x, y, z) == (1, -2, 0.5)
    assert np.linalg.norm([w, *vector]) == pytest.approx(1)
    np.testing.assert_allclose(Rotation.from_quat([*vector, w]).as_matrix(), rotation, atol=1e-8)


@pytest.mark.parametrize(("name", "color"), [("out.ply", ("u1", 4)), ("out.pcd", ("<u4", (1,)))])
def test_text_reads_back_as_the_binary_values(warpix, name, color):
    write_rig((False, True))
    warpix.run("cloud", "rig.yaml", "--organized", "-o", name)
    records = np.frombuffer(header_and_body(name)[1], [("xyz", "<f4", 3), ("color", *color)])
    warpix.run("cloud", "rig.yaml", "--organized", "--ascii", "-o", name)
    words = np.array([line.split(" ") for line in header_and_body(name)[1].decode().splitlines()])
    np.testing.assert_array_equal(words[:, :3].astype(np.float32), records["xyz"])
    np.testing.assert_array_equal(words[:, 3:].astype(np.uint32), records["color"])
    assert set(words[np.isnan(records["xyz"][:, 0]), :3].flat) == {"nan"}


def test_an_empty_cloud_is_a_header_alone(warpix, output):
    write_rig(holes=1)
    warpix.run("cloud", "rig.yaml", "-o", *output)
    header, body = header_and_body(output[0])
    assert "element vertex 0" in header or {"WIDTH 0", "HEIGHT 1", "POINTS 0"} <= set(header)
    assert body == b""


def test_a_pipe_gets_ply(warpix):
    write_rig()
    warpix.run("cloud", "rig.yaml", "-o", "out.ply")
    piped = warpix.run("cloud", "rig.yaml", "-o", "/dev/stdout", encoding=None).stdout
    assert piped == Path("out.ply").read_bytes()


def limit_file_size():
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))


# The small cloud fails when the stream is closed, the large one among its points.
@pytest.mark.parametrize("holes", [0.995, 0])
def test_a_failed_write_leaves_the_old_file(warpix, output, holes):
    write_rig(holes=holes)
    Path(output[0]).write_text("old")
    message = warpix.refuse("cloud", "rig.yaml", "-o", *output, preexec_fn=limit_file_size)
    assert message == f"warpix: {output[0]}: cannot write: File too large\n"
    assert Path(output[0]).read_text() == "old"


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("out.png", "end it with .ply or .pcd"),
        ("out", "end it with .ply or .pcd"),
        ("folder.ply", "this is a folder"),
        ("missing/out.ply", "No such file or directory"),
    ],
)
def test_names_that_cannot_be_written(warpix, name, reason):
    write_rig()
    Path("folder.ply").mkdir()
    message = warpix.refuse("cloud", "rig.yaml", "-o", name)
    assert message.startswith(f"warpix: {name}: ")
    assert reason in message
