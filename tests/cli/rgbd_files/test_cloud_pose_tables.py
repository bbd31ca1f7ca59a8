"""Poses as text are read by what their headings and comments say, or refused."""

import numpy as np
import pytest
from rgbd import (
    INTRINSICS,
    assert_names,
    assert_points,
    cloud_of,
    exact_cloud,
    pose_of,
    rows_text,
    save,
    tum_row,
    write_frames,
)

POSES = [pose_of(0), pose_of(1)]
INVERSES = [np.linalg.inv(pose) for pose in POSES]
TUM = "{x} {y} {z} {qx} {qy} {qz} {qw}"
W_FIRST = "{x} {y} {z} {qw} {qx} {qy} {qz}"
IN_MM = "{x_mm} {y_mm} {z_mm} {qx} {qy} {qz} {qw}"
ROTATION = " ".join(f"{{m[{i}]}}" for i in [0, 1, 2, 4, 5, 6, 8, 9, 10])
TWELVE = " ".join(f"{{m[{i}]}}" for i in range(12))
SIXTEEN = " ".join(f"{{m[{i}]}}" for i in range(16))


@pytest.fixture(autouse=True)
def frames(in_empty_folder):
    write_frames(2)


def rows(pattern, poses=POSES):
    """A line for each pose, with its numbers in place of their names."""
    text = ""
    for i, pose in enumerate(poses):
        values = dict(zip(["x", "y", "z", "qx", "qy", "qz", "qw"], tum_row(pose), strict=True))
        values |= {f"{axis}_mm": 1000 * values[axis] for axis in "xyz"}
        text += pattern.format(i=i, t=10.5 + i, m=pose.ravel().tolist(), **values) + "\n"
    return text


def csv(pattern):
    return rows(pattern.replace(" ", ",").replace("~", " "))


def posed_by(text):
    depth = ["--depth", "d0.png", "d1.png"]
    return [*depth, "--intrinsics", INTRINSICS, "--poses", save("poses", text)]


ROS_NAMES = [f"field.pose.pose.position.{axis}" for axis in "xyz"]
ROS_NAMES += [f"field.pose.pose.orientation.{axis}" for axis in "xyzw"]
ROS_NAMES += [f"field.pose.covariance{i}" for i in range(36)]
ROS_NAMES += [
    f"field.twist.twist.{part}.{axis}" for part in ["linear", "angular"] for axis in "xyz"
]
TABLES = {
    "tum": "# ground truth\n# timestamp tx ty tz qx qy qz qw\n" + rows("{t} " + TUM),
    "time-fourth": "tx,ty,tz,time,qx,qy,qz,qw\n" + csv("{x} {y} {z} {t} {qx} {qy} {qz} {qw}"),
    "time-last": "tx ty tz qx qy qz qw t\n" + rows(TUM + " {t}"),
    "wijk": "time,x,y,z,w,i,j,k\n" + csv("{t} " + W_FIRST),
    "index-i": "i,x,y,z,qw,qx,qy,qz\n" + csv("{i} " + W_FIRST),
    "comment": "# tx ty tz qw qx qy qz\n" + rows(W_FIRST),
    "comment-with-label": "// Columns of this file: x y z qw qx qy qz\n" + rows(W_FIRST),
    "comment-with-remark": "% x y z qw qx qy qz where x is right\n" + rows(W_FIRST),
    "comment-over-csv": "# x y z qw qx qy qz\n" + csv(W_FIRST),
    "groups": "# time, position [x,y,z], orientation [w,x,y,z]\n" + rows("{t} " + W_FIRST),
    "runs": "# position xyz, quaternion wxyz\n" + rows(W_FIRST),
    "shuffled": "qz,Y,QW,x,qy,z,qx\n" + csv("{qz} {y} {qw} {x} {qy} {z} {qx}"),
    "bare": "x,y,z,x,y,z,w\n" + csv(TUM),
    "bare-w-first": "w,x,y,z,x,y,z\n" + csv("{qw} {qx} {qy} {qz} {x} {y} {z}"),
    "scipy": "x,y,z,w,tx,ty,tz\n" + csv("{qx} {qy} {qz} {qw} {x} {y} {z}"),
    "pandas": ",px,py,pz,rw,rx,ry,rz\n" + csv("{i} " + W_FIRST),
    "pandas-unnamed": "0,1,2,3,4,5,6\n" + csv(TUM),
    "camel-case": "posX;posY;posZ;rotW;rotX;rotY;rotZ\n"
    + rows(W_FIRST.replace(" ", ";")).replace(".", ","),
    "spaced-names": "Time (s)\tPosition X\tPosition Y\tPosition Z\tQuat W\tQuat X\tQuat Y\tQuat Z\n"
    + rows(("{t} " + W_FIRST).replace(" ", "\t")),
    "euroc": "#timestamp [ns], p_RS_R_x [m], p_RS_R_y [m], p_RS_R_z [m], q_RS_w [], q_RS_x [], "
    "q_RS_y [], q_RS_z [], v_RS_R_x [m s^-1], b_w_RS_S_x [rad s^-1]\n"
    + csv("{t} " + W_FIRST + " 5 6"),
    "rostopic": f"%time,field.header.frame_id,{','.join(ROS_NAMES)}\n"
    + csv("{t} map " + TUM + " 0.0" * 42),
    "aria": "graph_uid,tracking_timestamp_us,"
    + "".join(f"{name}_world_device," for name in ["tx", "ty", "tz", "qx", "qy", "qz", "qw"])
    + "gravity_x_world\n"
    + csv("31eb-fcac {i} " + TUM + " 9.8"),
    "stray": "timestamp, frame, x, y, z, qx, qy, qz, qw, fx, distortion_center_x\n"
    + rows("{t}, 00000{i}, " + TUM.replace(" ", ", ") + ", 1400, "),
    "motive": "Format Version,1.23,Frame Rate,120,Length Units,Millimeters,Space,Global\n\n"
    ",,Rotation,Rotation,Rotation,Rotation,Position,Position,Position\n"
    "Frame,Time (Seconds),X,Y,Z,W,X,Y,Z\n"
    + csv("{i} {t} {qx} {qy} {qz} {qw} {x_mm} {y_mm} {z_mm}"),
    "vicon": "Objects\n100\n,,Global Angle (Quaternion) rig:rig,,,,,,\n"
    "Frame,Sub Frame,RX,RY,RZ,RW,TX,TY,TZ\n,,,,,,mm,mm,mm\n"
    + csv("{i} 0 {qx} {qy} {qz} {qw} {x_mm} {y_mm} {z_mm}"),
    "unit-in-brackets": "Run: 2\ntx [mm] ty [mm] tz [mm] qx qy qz qw\n" + rows(IN_MM),
    "unit-as-suffix": "x_mm,y_m,z_mm,qx,qy,qz,qw\n" + csv(IN_MM.replace("y_mm", "y")),
    "unit-once": "# x y z (mm) qx qy qz qw\n" + rows(IN_MM),
    "unit-after-names": "# tx ty tz qx qy qz qw in mm\n" + rows("{t} " + IN_MM),
    "unit-in-comment": "# Positions are in millimetres\n" + rows(IN_MM),
    "unit-in-title": "Run: 2\nTranslation in mm:\n# x [mm] y z qx qy qz qw\n" + rows(IN_MM),
    "unit-before-colon": "Units mm/deg, positions in mm:\n" + rows(IN_MM),
    "unit-column": "x,y,z,qx,qy,qz,qw,unit,scale\n" + csv(IN_MM + " mm 1.0"),
    "units-of-other-things": "# depth in mm, 35 mm lens, dates as YYYY-MM-DD\n" + rows(TUM),
    "unit-settled": "# errors in cm\n# unit: m\n" + rows(TUM),
    "prose": "# x right, y down, z forward; quaternion xyzw\n" + rows("{t} " + TUM),
    "axes-settled": "# made from OpenGL poses\n# OpenCV axes\n" + rows(TUM),
    "sentence": "# the poses that the tracker found on Monday\n" + rows("{t} " + TUM),
    "notes": "x,y,z,qw,qx,qy,qz,notes\n" + csv(W_FIRST + ' "by~the~door;~""2"",\n3~#4"'),
    "notes-first": "note,x,y,z,qw,qx,qy,qz\n" + csv("take~#2~at~50% " + W_FIRST),
    "notes-empty": "x,y,z,note,qw,qx,qy,qz,more\n" + csv("{x} {y} {z}  {qw} {qx} {qy} {qz} "),
    "notes-spaced": "x y z qw qx qy qz note\n" + rows(W_FIRST + " seen from 2 sides"),
    "notes-unnamed": csv("{t} " + TUM + " " + "a~long~note~" * 9),
    "named": rows("d{i}.png " + TUM),
    "open3d": "# TUM trajectory, format: <t> <x> <y> <z> <qx> <qy> <qz> <qw>" + rows("{i} " + TUM),
    "nanoseconds": rows("140363658083855564{i} " + TUM),
    "nanoseconds-with-remark": "# quaternion xyzw\n" + csv("140363658083855564{i} " + TUM),
    "extrinsics-settled": "# extrinsics, camera to world\n" + rows(TUM),
    "labels": rows("frames/{i}.png " + TUM),
    "dates": csv("2024-05-01T10:00:0{i} " + TUM),
    "joined": "# x y z qx qy qz qw\n"
    + rows(TUM, POSES[:1])
    + "# x y z qw qx qy qz\n"
    + rows(W_FIRST, POSES[1:]),
    "16": rows(SIXTEEN),
    "17": csv("{t} " + SIXTEEN),
    "kitti": rows(TWELVE),
    "13": rows("{i} " + TWELVE),
    "3x4": "".join(rows_text(pose[:3]) for pose in POSES),
    "4x4-with-notes": "".join(rows_text(pose).replace("\n", " checked\n") for pose in POSES),
    "4x4-in-mm": "# unit: mm\n"
    + "".join(rows_text(pose * ([[1, 1, 1, 1000]] * 3 + [[1] * 4])) for pose in POSES),
    "named-rotation": "t1,t2,t3,r11,r12,r13,r21,r22,r23,r31,r32,r33\n"
    + csv("{x} {y} {z} " + ROTATION),
    "named-by-columns": ",".join(f"m{row}{across}" for across in range(4) for row in range(4))
    + "\n"
    + csv(" ".join(f"{{m[{4 * row + across}]}}" for across in range(4) for row in range(4))),
}


@pytest.mark.parametrize("table", TABLES)
def test_tables(warpix, table):
    for text in [TABLES[table], "\ufeff" + TABLES[table].replace("\n", "\r\n")]:
        assert_points(cloud_of(warpix, *posed_by(text))[0], exact_cloud(2))


def test_twelve_rows_are_four_3x4s_unless_they_are_transposed_4x4s(warpix):
    rig = f"""cameras:
      - {{depth: d0.png, intrinsics: [{INTRINSICS}], camera_to_world: {{file: poses, index: 0}}}}"""
    save("poses", "".join(rows_text(pose_of(i)[:3]) for i in range(4)))
    assert_points(cloud_of(warpix, save("rig.yaml", rig))[0], exact_cloud(1))
    save("poses", "".join(rows_text(pose_of(i).T) for i in range(3)))
    assert "last row" in warpix.refuse("cloud", "rig.yaml", "-o", "o.ply")


def test_a_lost_frame_keeps_its_place(warpix):
    save("poses", "frame,x,y,z,qx,qy,qz,qw\n7,,,,,,,\n" + csv("{i} " + TUM))
    rig = f"""cameras:
      - {{depth: d0.png, intrinsics: [{INTRINSICS}], camera_to_world: {{file: poses, index: 1}}}}"""
    assert_points(cloud_of(warpix, save("rig.yaml", rig))[0], exact_cloud(1))
    save("rig.yaml", rig.replace("index: 1", "index: 0"))
    assert_names(warpix.refuse("cloud", "rig.yaml", "-o", "o.ply"), "poses: line 2", "finite")


COLMAP_ROW = "{i} {qw} {qx} {qy} {qz} {x} {y} {z} 1 "
INVERTED = {
    "comment": "# World-to-camera\n" + rows(SIXTEEN, INVERSES),
    "extrinsics": "# extrinsics\n" + rows(TUM, INVERSES),
    "short": "# w2c\n" + rows(TUM, INVERSES),
    "names": "tx_cw ty_cw tz_cw qx_cw qy_cw qz_cw qw_cw\n" + rows(TUM, INVERSES),
    "colmap": "#   IMAGE_ID, QW, QX, QY, QZ, TX, TY, TZ, CAMERA_ID, NAME\n"
    "#   POINTS2D[] as (X, Y, POINT3D_ID)\n"
    + rows(COLMAP_ROW + "10.png\n" + "1.5 2.5 -1 " * 200, INVERSES[1:])
    + rows(COLMAP_ROW + "9.png\n", INVERSES[:1]),
}


@pytest.mark.parametrize("table", INVERTED)
def test_poses_said_to_be_world_to_camera_are_not_taken_for_the_opposite(warpix, table):
    options = posed_by(INVERTED[table])
    message = warpix.refuse("cloud", *options, "-o", "o.ply")
    assert_names(message, "poses: line 1", "world-to-camera", "--invert-poses")
    assert_points(cloud_of(warpix, *options, "--invert-poses")[0], exact_cloud(2))


DIRECTIONS = [
    "{a} -> {b}",
    "pose ({a}->{b})",
    "{a}\u2192{b}",
    "{b} <- {a}",
    "{a}2{b}",
    "{a}_2_{b}",
    "{b}_T_{a}",
    "{b}T{a}",
    "T_{b}_{a}",
    "T_{b}2_{a}",
    "{b}_from_{a}",
]


@pytest.mark.parametrize("pattern", DIRECTIONS)
def test_a_stated_direction_is_not_contradicted(warpix, pattern):
    for a, b, poses, right, wrong in [
        ("world", "cam", INVERSES, ["--invert-poses"], []),
        ("c", "w", POSES, [], ["--invert-poses"]),
    ]:
        options = posed_by(f"# {pattern.format(a=a, b=b)}\n" + rows(TUM, poses))
        message = warpix.refuse("cloud", *options, *wrong, "-o", "o.ply")
        assert_names(message, "poses: line 1", "--invert-poses")
        assert_points(cloud_of(warpix, *options, *right)[0], exact_cloud(2))


def test_a_rigs_key_does_not_contradict_the_file(warpix):
    save("poses", "# camera-to-world\n" + rows(TUM, POSES[:1]))
    rig = f"cameras: [{{depth: d0.png, intrinsics: [{INTRINSICS}], world_to_camera: poses}}]"
    assert "as camera_to_world" in warpix.refuse("cloud", save("rig.yaml", rig), "-o", "o.ply")


def test_a_line_of_its_own_settles_the_direction(warpix):
    both = "# T_cw, the inverse of T_wc\n"
    for direction, poses, option in [
        ("camera-to-world", POSES, []),
        ("world-to-camera", INVERSES, ["--invert-poses"]),
    ]:
        text = both + rows(TUM, poses)
        message = warpix.refuse("cloud", *posed_by(text), *option, "-o", "o.ply")
        assert f"'# {direction}'" in message
        points, _ = cloud_of(warpix, *posed_by(f"# {direction}\n{text}"), *option)
        assert_points(points, exact_cloud(2))


NAMED = {
    "heading": "x,y,z,qx,qy,qz,qw,image\n" + csv(TUM + " d{i}.png"),
    "label": rows("d{i}.png " + TUM),
    "stem": rows("d{i} " + TUM),
    "note": rows(TUM + " C:\\" + "scans\\" * 30 + "d{i}.color.jpg"),
    "colour": rows("rgb/c{i}.png " + SIXTEEN),
    "titles": "".join(f"# d{i}.png\n" + rows_text(pose) for i, pose in enumerate(POSES)),
}


@pytest.mark.parametrize("table", NAMED)
def test_a_pose_does_not_go_to_another_picture_than_it_names(warpix, table):
    options = posed_by(NAMED[table])
    points, _ = cloud_of(warpix, *options, "--color", "c0.png", "c1.png")
    assert_points(points, exact_cloud(2))
    swapped = [*options[3:], "--depth", "./d1.png", "./d0.png", "--color", "c1.png", "c0.png"]
    message = warpix.refuse("cloud", *swapped, "-o", "o.ply")
    assert_names(message, "poses: line", "would go to ./d1.png", "--trust-order")
    assert len(cloud_of(warpix, *swapped, "--trust-order")[0]) == len(points)


# The rows would pass for a time, a position and a quaternion.
EIGHT = "1,2,3,1,0,0,0,0\n" * 2
SEVEN = "1 2 3 1 0 0 0\n" * 2
UNNAMED = ["line 1", "heading", "tx ty tz qx qy qz qw"]
REFUSED = {
    "unknown-names": ("a,b,c,d,e,f,g,h\n" + EIGHT, UNNAMED),
    "unknown-spaced-names": ("east north up real one two three\n" + SEVEN, UNNAMED),
    "unknown-comment": ("# e n u a b c d\n" + SEVEN, UNNAMED),
    "numbered": ("# x y z q0 q1 q2 q3\n" + SEVEN, UNNAMED),
    "euler": ("# time x y z roll pitch yaw\n" + SEVEN, [*UNNAMED, "angles"]),
    "rotation-vector": ("# the columns are time tx ty tz rx ry rz\n" + SEVEN, UNNAMED),
    "w-first": ("# position, then the quaternion as wxyz\n" + SEVEN, UNNAMED),
    "scalar-first": ("# quaternions are scalar-first\n" + SEVEN, UNNAMED),
    "spread": ("# qx qy qz qw\n# tx ty tz\n" + SEVEN, ["line 2", "heading"]),
    "cambridge": (
        "ImageFile, Camera Position [X Y Z W P Q R]\n" + "a.png 1 2 3 1 0 0 0\n",
        UNNAMED,
    ),
    "whose-w": ("x,y,z,w,x,y,z\n" + SEVEN, ["line 1", "w could belong"]),
    "two-poses": ("gt_tx,tx,ty,tz,qx,qy,qz,qw\n" + EIGHT, ["'gt_tx'", "'tx'"]),
    "two-orders": ("# x y z qw qx qy qz\nx y z qx qy qz qw\n" + SEVEN, ["line 2", "another order"]),
    "heading-below": (SEVEN + "# x y z qw qx qy qz\n", ["line 3", "below"]),
    "a-book": ("call me later\n" * 10001, ["no rows", "first 10000 lines"]),
    "indexed": ("p[0],p[1],p[2],q[0],q[1],q[2],q[3]\n" + SEVEN, UNNAMED),
    "inches": ("tx_in,ty_in,tz_in,qx,qy,qz,qw\n" + SEVEN, ["'tx_in'", "unit"]),
    "opengl": ("# OpenGL cameras\n" + rows(SIXTEEN), ["line 1", "y down", "# OpenCV axes"]),
    "arkit": ("# ARKit poses, not OpenCV's\n" + SEVEN, ["line 1", "y down"]),
    "blender": ("# Blender camera\n" + SEVEN, ["line 1", "y down"]),
    "nerf": ("# NeRF transforms\n" + SEVEN, ["line 1", "y down"]),
    "minus-z": ("# -z forward\n" + SEVEN, ["line 1", "y down"]),
    "scale-in-comment": ("# scale: 0.01\n" + SEVEN, ["line 1", "scale", "# unit: m"]),
    "euroc": (csv("140363658083855564{i} " + W_FIRST), ["line 1", "w first", "heading"]),
    "euroc-whole": (csv("140363658083855564{i} " + W_FIRST + " 0.1" * 9), ["w first", "heading"]),
    "left-handed": ("# left-handed\n" + SEVEN, ["line 1", "y down"]),
    "heading-alone": ("x,y,z,qx,qy,qz,qw\n", ["no rows"]),
    "more-cells": ("x,y,z,qx,qy,qz,qw\n" + EIGHT, ["line 2", "8 cells", "names 7"]),
    "fewer-cells": ("t,x,y,z,qx,qy,qz,qw\n9,1,2,0,0,0,1\n", ["line 2", "7 cells", "names 8"]),
    "hole": ("x,y,z,qw,qx,qy,qz,n\n1,,0,1,0,0,0,0\n", ["line 2", "cell 2 is empty"]),
    "word": ("x,y,z,qw,qx,qy,qz\n1,2,3,1,0,0,0\n1,2,n/a,1,0,0,0\n", ["line 3", "'n/a'"]),
    "thousands": ("x;y;z;qw;qx;qy;qz\n1,050;2;3;1;0;0;0\n", ["'1,050'", "two ways"]),
    "unknown-unit": ("x [px],y [px],z [px],qx,qy,qz,qw\n" + SEVEN, ["'x [px]'", "unit"]),
    "vague-unit": ("# measured in cm\n" + SEVEN, ["line 1", "# unit: m"]),
    "unit-after-a-number": ("# camera 2 in mm\n" + SEVEN, ["line 1", "# unit: m"]),
    "failed-cell": ("x,y,z,qw,qx,qy,qz\n#DIV/0!,2,3,1,0,0,0\n", ["line 2", "'#DIV/0!'"]),
    "two-units": ("# positions in mm, converted to m\n" + SEVEN, ["line 1", "two units"]),
    "unit-as-note": ("1 2 3 0 0 0 1 mm\n", ["line 1", "'mm'"]),
    "scaled": ("x,y,z,qw,qx,qy,qz,scale\n1,2,3,1,0,0,0,2\n", ["line 2", "scale is 2"]),
    "by-columns": (rows_text([pose.T.ravel() for pose in POSES]), ["line 1", "last row"]),
    "rotation-then-position": (rows(ROTATION + " {x} {y} {z}"), ["line 1", "rigid"]),
}


@pytest.mark.parametrize("case", REFUSED)
def test_refused(warpix, case):
    text, parts = REFUSED[case]
    assert_names(warpix.refuse("cloud", *posed_by(text), "-o", "o.ply"), "poses: ", *parts)
