"""What describes a map's bands follows them, and stays true."""

import shlex
from xml.etree import ElementTree

import pytest
import tifffile
from bands import read_bands, write_bands
from pictures import assert_same, noise

TIE_POINTS = 33922
GDAL_METADATA = 42112


def details_of(name):
    return {"description": name, "scale": f"0.{len(name)}", "offset": f"-{len(name)}"}


def write_map(path, names, east=500.0):
    items = "".join(
        f'<Item name="{role.upper()}" sample="{band}" role="{role}">{value}</Item>'
        for band, name in enumerate(names)
        for role, value in details_of(name).items()
    )
    tags = [
        (33550, "d", 3, (30.0, 30.0, 0.0), True),
        (TIE_POINTS, "d", 6, (0.0, 0.0, 0.0, east, 900.0, 0.0), True),
        (GDAL_METADATA, "s", 0, f"<GDALMetadata>{items}</GDALMetadata>", True),
    ]
    write_bands(path, noise(len(names)), tags=tags)


def read_tag(path, code):
    with tifffile.TiffFile(path) as file:
        return file.pages.first.tags.valueof(code)


def read_details(path):
    bands = {}
    for item in ElementTree.fromstring(read_tag(path, GDAL_METADATA) or "<none/>"):
        bands.setdefault(int(item.get("sample")), {})[item.get("role")] = item.text
    return bands


def test_split_and_merge_restore_a_map(warpix):
    names = ["red", "green", "blue", "infrared"]
    write_map("in.tif", names)
    assert not warpix.run("split", "in.tif", "-o", "%d.tif").stderr
    assert read_details("3.tif") == {0: details_of("infrared")}
    planes = [f"{c}.tif" for c in range(4)]
    assert not warpix.run("merge", *planes, "-o", "out.tif").stderr
    assert read_details("out.tif") == read_details("in.tif")
    assert_same(read_bands("out.tif").pixels, noise(4))
    assert not read_bands("out.tif").alpha
    warpix.run("merge", "--premultiply", *planes, "-o", "out.tif")
    assert read_bands("out.tif").alpha


def test_details_follow_a_chain_of_reorders(warpix):
    write_map("in.tif", ["red", "green", "blue", "infrared"])
    arguments = "reorder --to agr --then blur --sigma 1 --then reorder --to b0r"
    warpix.run(*arguments.split(), "in.tif", "-o", "out.tif")
    assert read_details("out.tif") == {0: details_of("red"), 2: details_of("infrared")}


def test_merge_needs_one_grid(warpix):
    write_bands("plain.tif", noise(1))
    write_map("here.tif", ["red"])
    write_map("there.tif", ["green"], east=620.0)
    planes = ["plain.tif", "here.tif", "there.tif"]
    message = warpix.refuse("merge", *planes, "-o", "out.tif")
    assert "here.tif and there.tif are georeferenced differently" in message
    warpix.run("merge", "--metadata=none", *planes, "-o", "out.tif")
    assert read_tag("out.tif", TIE_POINTS) is None
    warpix.run("merge", *planes[:2], "-o", "out.tif")
    assert read_tag("out.tif", TIE_POINTS)[3] == 500
    assert read_details("out.tif") == {1: details_of("red")}
    assert "scale" in warpix.run("merge", "plain.tif", *planes[:2], "-o", "out.png").stderr


@pytest.mark.parametrize(
    ("arguments", "keeps_scale"),
    [
        ("convolve --kernel sobel-x", False),
        ("convolve --kernel box --bias 5", False),
        ("convolve --kernel-x '1 1' --kernel-y '0.5 0.5'", False),
        ("convert --scale 2", False),
        ("convolve --kernel box", True),
        ("convolve --kernel sharpen", True),
        ("convolve --kernel '1 2 1' --normalize", True),
        ("convolve --kernel '0.333333 0.333333 0.333333'", True),
        ("sharpen", True),
    ],
)
def test_a_scale_stays_only_where_it_is_true(warpix, arguments, keeps_scale):
    write_map("in.tif", ["red"])
    notice = warpix.run(*shlex.split(arguments), "in.tif", "-o", "out.tif").stderr
    assert ("scale and offset" not in notice) == keeps_scale
    assert read_details("out.tif")[0] == (
        details_of("red") if keeps_scale else {"description": "red"}
    )
