"""Files of several pages, and pictures that no page reaches."""

import os
import subprocess
from pathlib import Path

import cv2
import numpy as np
import pytest
import tifffile
from pictures import assert_same, noise, read_pam, read_with_opencv
from PIL import Image

PAGES = [noise() ^ np.uint8(page) for page in range(3)]


def write_stack(path, pages):
    with tifffile.TiffWriter(path) as file:
        for page in pages:
            is_grey = page.shape[2] == 1
            file.write(
                page[..., 0] if is_grey else page,
                photometric="minisblack" if is_grey else "rgb",
                metadata=None,
            )


def assert_stack(path, expected):
    with tifffile.TiffFile(path) as file:
        for page, pixels in zip(file.pages, expected, strict=True):
            assert_same(np.atleast_3d(page.asarray()), pixels)


@pytest.fixture(autouse=True)
def stack(in_empty_folder):
    write_stack("in.tif", PAGES)


def test_every_page_is_processed(warpix, device):
    pages = [*PAGES, noise(1, np.uint16, 9, 5)]
    write_stack("in.tif", pages)
    done = warpix.run("blur", "--size=3", "in.tif", "-o", "out.tif", "--device", device)
    assert done.stderr == ""
    assert_stack("out.tif", [cv2.GaussianBlur(page, (3, 3), 0) for page in pages])


def test_frames_pass_through_a_pipe(warpix):
    frames = b"".join(b"P6\n37 23\n255\n" + page.tobytes() for page in PAGES)
    done = warpix.run("copy", "-", "-o", "-", "--format=ppm", input=frames, encoding=None)
    assert done.stdout == frames
    Path("piped").write_bytes(
        warpix.run("copy", "-", "-o", "-", input=frames, encoding=None).stdout
    )
    assert_stack("piped", PAGES)


def test_page_picks_one(warpix):
    for page in range(3):
        assert warpix.run("copy", "--page", page, "in.tif", "-o", "out.png").stderr == ""
        assert_same(read_with_opencv("out.png"), PAGES[page])
    assert "from 0 to 2" in warpix.refuse("copy", "--page=3", "in.tif", "-o", "out.pam")


@pytest.mark.parametrize(
    "arguments", ["copy -o out.png", "copy -o out.jpg", "split -o %d.png", "diff in.tif -o out.png"]
)
def test_a_format_of_one_page_is_refused(warpix, arguments):
    assert "--page" in warpix.refuse(*arguments.split(), "in.tif")


def test_in_place_keeps_every_page(warpix):
    assert "would lose" in warpix.refuse("copy", "--page=0", "in.tif", "--in-place")
    warpix.run("reorder", "--to=bgr", "in.tif", "--in-place")
    assert_stack("in.tif", [page[..., ::-1] for page in PAGES])


def test_a_page_that_fails_leaves_no_output(warpix):
    write_stack("in.tif", [*PAGES, noise(1, width=5)])
    assert "--crop" in warpix.refuse("copy", "--crop=0,0,9,9", "in.tif", "-o", "out.tif")
    assert "3 and 1 channels" in warpix.refuse("split", "in.tif", "-o", "%d.tif")


def test_a_notice_is_not_repeated_for_each_page(warpix):
    assert warpix.run("copy", "in.tif", "-o", "out.pgm").stderr.count("\n") == 1


def test_split_and_merge(warpix):
    warpix.run("split", "in.tif", "-o", "%d.tif")
    assert_stack("1.tif", [page[..., 1] for page in PAGES])
    warpix.run("merge", "2.tif", "1.tif", "0.tif", "-o", "out.tif")
    assert_stack("out.tif", [page[..., ::-1] for page in PAGES])
    write_stack("1.tif", [noise(1)])
    assert "3 and 1 pages" in warpix.refuse("merge", "0.tif", "1.tif", "-o", "bad.tif")


def test_diff_compares_every_page(warpix):
    assert warpix.run("diff", "in.tif", "in.tif").stdout.count("equal") == 3
    write_stack("got.tif", [*PAGES[:2], PAGES[0]])
    text = warpix.run("diff", "in.tif", "got.tif", "-o", "where.tif", status=1).stdout
    assert "page 1: equal: 37x23 u8x3\npage 2: different" in text
    assert tifffile.imread("where.tif", key=range(3)).shape == (3, 23, 37, 3)
    assert warpix.run("diff", "in.tif", "got.tif", "--page=1").stdout == "equal: 37x23 u8x3\n"
    write_stack("got.tif", PAGES[:1])
    text = warpix.run("diff", "in.tif", "got.tif", status=1).stdout
    assert text.startswith("different: expected has 3 pages, but got has 1\n")


def test_info_reads_every_page(warpix):
    write_stack("in.tif", [*PAGES, noise(1, width=5)])
    assert warpix.run("info", "in.tif").stdout.splitlines() == [
        "in.tif: TIFF, 37x23, u8x3, 4 pages",
        "in.tif: from page 3: TIFF, 5x23, u8x1",
    ]
    Path("cut.tif").write_bytes(Path("in.tif").read_bytes()[:-20])
    warpix.run("info", "cut.tif", status=2)


def test_a_map_is_one_picture(warpix):
    write_stack("map.tif", [noise(1)] * 2)
    arguments = "remap --map-x map.tif --map-y map.tif in.tif -o out.tif"
    assert "holds several pictures" in warpix.refuse(*arguments.split())


@pytest.mark.parametrize("name", ["in0.png", "in0.jpg"])
def test_pictures_that_cannot_be_read_are_not_lost(warpix, name):
    frames = [Image.fromarray(page) for page in PAGES]
    frames[0].save(
        name, "MPO" if name == "in0.jpg" else None, save_all=True, append_images=frames[1:]
    )
    original = Path(name).read_bytes()
    assert "add --page 0" in warpix.refuse("copy", name, "-o", "out.pam")
    assert "add --page 0" in warpix.refuse("diff", name, name)
    assert "further pictures" in warpix.run("info", name).stdout
    warpix.run("copy", "--page=0", name, "-o", "out.pam")
    assert_same(read_pam("out.pam"), np.asarray(Image.open(name)))
    for command in [["copy"], ["split", "-o", name.replace("0", "%d")]]:
        assert "would lose" in warpix.run(*command, name, "--page=0", "--in-place", status=2).stderr
    assert Path(name).read_bytes() == original


def test_memory_does_not_grow_with_the_pages(warpix):
    def peak_kilobytes(pages):
        blank = np.zeros((pages, 1000, 1000), np.uint8)
        tifffile.imwrite("in.tif", blank, photometric="minisblack", compression="zlib")
        command = [warpix.binary, "copy", "in.tif", "-o", "/dev/stdout", "--format=pgm"]
        environment = {**os.environ, "ASAN_OPTIONS": "quarantine_size_mb=0"}
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=environment) as process:
            # It cannot end while the pipe holds back its last page.
            process.stdout.read((pages - 1) * 1000 * 1000)
            status = Path(f"/proc/{process.pid}/status").read_text()
            process.stdout.read()
        assert process.returncode == 0
        return int(status.split("VmHWM:")[1].split()[0])

    assert peak_kilobytes(60) < peak_kilobytes(5) + 15_000
