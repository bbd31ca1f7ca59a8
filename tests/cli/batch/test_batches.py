"""Many inputs, folders and lists."""

import os
import pty
import re
import subprocess
from pathlib import Path

import cv2
import numpy as np
import pytest
from pictures import assert_same, noise, read_pam, read_with_opencv, write_pam, write_with_opencv
from PIL import Image

NAMES = ["a.png", "b c.png", "d%s%n%d.png", "é.PNG", "#e.tif"]


def picture_of(name):
    index = NAMES.index(name)
    return noise([3, 1, 4][index % 3], [np.uint8, np.uint16][index % 2], 30 + index // 2)


@pytest.fixture(autouse=True)
def photos(in_empty_folder):
    Path("in").mkdir()
    for name in NAMES:
        write_with_opencv(f"in/{name}", picture_of(name))


def assert_blurred(folder, names=NAMES):
    assert sorted(os.listdir(folder)) == sorted(names)
    for name in names:
        expected = cv2.GaussianBlur(picture_of(name), (5, 5), 1)
        assert_same(read_with_opencv(f"{folder}/{name}"), expected)


BLUR = ("blur", "--size=5", "--sigma=1", "--no-premultiply")
PATHS = [f"in/{name}" for name in NAMES]


@pytest.mark.parametrize(
    ("inputs", "output"), [(PATHS, "out"), (["in"], "out/"), (["in/"], "new/deep.er/")]
)
@pytest.mark.parametrize("threads", [1, 3])
def test_inputs_go_to_a_folder(warpix, device, inputs, output, threads):
    done = warpix.run(*BLUR, *inputs, "-o", output, "--threads", threads, "--device", device)
    assert done.stderr == ""
    assert_blurred(output)


def test_one_input_goes_to_a_folder(warpix):
    Path("old.png").mkdir()
    for folder in ["new/", "old.png"]:
        warpix.run(*BLUR, "in/a.png", "-o", folder)
        assert_blurred(folder, ["a.png"])


def test_many_pictures_of_one_size_stay_apart(warpix, device):
    Path("many").mkdir()
    for index in range(40):
        write_pam(f"many/{index}.pam", noise() ^ np.uint8(index))
    warpix.run("reorder", "--to=bgr", "--then", "copy", "many", "-o", "out", "--device", device)
    for index in range(40):
        assert_same(read_pam(f"out/{index}.pam"), noise()[..., ::-1] ^ np.uint8(index))


LISTS = {
    "plain": "\n".join(PATHS) + "\n",
    "windows": "\ufeff" + "\r\n".join(f'"{path}"' for path in PATHS),
    "untidy": "# holiday\n\n" + " \t\n  ".join(PATHS) + "\n\n",
    "folder": "in\n",
}


@pytest.mark.parametrize("style", LISTS)
def test_a_list(warpix, style):
    Path("list.txt").write_bytes(LISTS[style].encode())
    warpix.run(*BLUR, "--list", "list.txt", "-o", "out")
    assert_blurred("out")


def test_a_list_on_standard_input_joins_the_other_inputs(warpix, monkeypatch):
    monkeypatch.chdir("in")
    warpix.run(*BLUR, NAMES[0], "--list=-", "-o", "../out", input="\n".join(NAMES[1:]))
    assert_blurred("../out")


def test_a_folder_gives_only_its_pictures(warpix):
    Path("in/notes.txt").write_text("P1 priorities")
    Path("in/._a.png").write_text("a resource fork")
    Path("in/inner.png").mkdir()
    os.mkfifo("in/pipe.png")
    Image.fromarray(noise()).save("in/scan.1", "JPEG")
    log = warpix.run("copy", "in", "-o", "out").stderr
    assert log.splitlines() == [
        "warpix: in: left out 'notes.txt' and 1 more that are no picture files",
        "warpix: in: left out 'inner.png', which is a folder",
    ]
    assert sorted(os.listdir("out")) == sorted([*NAMES, "scan.1"])
    assert Image.open("out/scan.1").format == "JPEG"


UNREADABLE = {
    "phone.HEIC": b"\0\0\0\x18ftypheic",
    "web.webp": b"RIFF\0\0\0\0WEBPVP8 ",
    "download": b"RIFF\0\0\0\0WEBPVP8 ",
    "camera.NEF": cv2.imencode(".tif", noise())[1].tobytes(),
}


def test_pictures_that_cannot_be_read_fail_the_batch(warpix):
    for name, content in UNREADABLE.items():
        Path("in", name).write_bytes(content)
    *lines, summary = warpix.run(*BLUR, "in", "-o", "out", status=2).stderr.splitlines()
    assert [line.split(": ")[1] for line in lines] == [f"in/{name}" for name in sorted(UNREADABLE)]
    assert summary.startswith("warpix: 5 of 9 done, 0 skipped, 4 failed")
    assert_blurred("out")


def test_a_folder_with_nothing_to_do_names_what_it_holds(warpix):
    Path("top/2024").mkdir(parents=True)
    write_with_opencv("top/2024/a.png", noise())
    assert "such as '2024', are not searched" in warpix.refuse(*BLUR, "top", "-o", "out")
    Path("top/b.webp").write_bytes(UNREADABLE["web.webp"])
    assert "top/b.webp: left out" in warpix.run(*BLUR, "top", "-o", "out", status=2).stderr


def test_a_finished_batch_may_run_again_beside_its_outputs(warpix):
    Path("in/notes.txt").write_text("no picture")
    for _ in range(2):
        log = warpix.run(*BLUR, "in", "-o", "in/out", "--skip-existing").stderr
    assert "0 of 5 done, 5 skipped, 0 failed" in log


@pytest.mark.parametrize("end", ["\0", ""])
def test_a_list_from_find_holds_exact_names(warpix, end):
    names = [" lead.png", "two\nlines.png", "'quoted'", "#hash.png", "cr\r.png"]
    for name in names:
        Path(name).write_bytes(Path("in/a.png").read_bytes())
    warpix.run("copy", "--list=-", "-o", "out", input="\0".join(names) + end)
    assert sorted(os.listdir("out")) == sorted(names)


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_utf_16_is_not_taken_for_a_list_from_find(warpix, encoding):
    Path("list.txt").write_text("in/a.png\n", encoding)
    assert "not UTF-8" in warpix.refuse("copy", "--list", "list.txt", "-o", "out")


@pytest.mark.parametrize(
    "arguments",
    [
        "info NAME",
        "info NAME.gone",
        "copy NAME --verbose -o out/",
        "copy NAME --crop 0,0,99,99 -o out/",
        "copy . -o out/",
        "diff NAME NAME.gone",
        "convolve --kernel-file NAME in/a.png -o out.png",
        "doctor --replay NAME",
        "NAME",
    ],
)
def test_names_do_not_reach_the_terminal_raw(warpix, arguments):
    name = "é\x1b[2J\n\x7f\x9b\u202e".encode() + b"\x9b\xc0\x80\xe2\x82"
    Path(os.fsdecode(name)).write_bytes(Path("in/a.png").read_bytes())
    Path(os.fsdecode(name + b".webp")).touch()
    command = [warpix.binary, *(word.encode().replace(b"NAME", name) for word in arguments.split())]
    done = subprocess.run(command, capture_output=True, check=False)
    shown = (done.stdout + done.stderr).decode()
    assert r"é\x1b[2J\x0a\x7f\xc2\x9b\xe2\x80\xae\x9b\xc0\x80\xe2\x82" in shown
    assert shown.replace("\n", "").isprintable()


def test_a_file_that_is_listed_twice_is_processed_once(warpix):
    Path("s").mkdir()
    write_pam("s/a.pam", noise())
    Path("s/link.pam").symlink_to("a.pam")
    warpix.run("copy", "--list", "-", "-o", "out/", input="s\0s/a.pam\0./s/../s/a.pam\0")
    assert sorted(os.listdir("out")) == ["a.pam", "link.pam"]
    warpix.run("convert", "--scale=-1", "--offset=255", "--in-place", "s/a.pam", "./s/a.pam")
    assert_same(read_pam("s/a.pam"), 255 - noise())


def test_a_misnamed_lossless_file_does_not_become_a_jpeg(warpix):
    Image.fromarray(noise()).save("a.jpg", "PNG")
    Path("out").mkdir()
    assert "a.jpg: the content is PNG" in warpix.refuse("copy", "a.jpg", "-o", "out/")
    warpix.run("copy", "a.jpg", "--format=png", "-o", "out/")
    assert_same(read_with_opencv("out/a.png"), noise())
    warpix.run("copy", "a.jpg", "--format=jpg", "-o", "out/")
    assert Path("out/a.jpg").read_bytes().startswith(b"\xff\xd8")


def test_format_and_quality(warpix):
    warpix.run("copy", "in", "-o", "pams", "--format", "pam")
    assert_same(read_pam("pams/é.pam"), picture_of("é.PNG"))
    Image.fromarray(noise()).save("z.JPG")
    warpix.run("copy", "in/a.png", "z.JPG", "-o", "out", "--quality=30")
    warpix.run("copy", "z.JPG", "-o", "alone.jpg", "--quality=30")
    assert Path("out/z.JPG").read_bytes() == Path("alone.jpg").read_bytes()
    assert_same(read_with_opencv("out/a.png"), picture_of("a.png"))


def test_split_numbers_each_inputs_planes(warpix):
    warpix.run("split", "in/a.png", "in/d%s%n%d.png", "-o", "%d/")
    assert len(os.listdir("%d")) == 7
    assert_same(read_with_opencv("%d/a-2.png"), picture_of("a.png")[..., 2])
    assert_same(read_with_opencv("%d/d%s%n%d-3.png"), picture_of("d%s%n%d.png")[..., 3])


def test_bad_files_are_reported_and_the_rest_go_on(warpix):
    Path("in/0 cut.png").write_bytes(Path("in/a.png").read_bytes()[:-40])
    lines = warpix.run(*BLUR, "gone.png", "in", "-o", "out", status=2).stderr.splitlines()
    assert sorted(lines[:-1]) == [
        "warpix: gone.png: cannot read: No such file or directory",
        "warpix: in/0 cut.png: cannot decode PNG: the file is truncated",
    ]
    assert lines[-1].startswith("warpix: 5 of 7 done, 0 skipped, 2 failed")
    assert_blurred("out")


def test_a_picture_that_an_option_does_not_fit_is_named(warpix):
    log = warpix.run("copy", "--crop=0,0,32,5", "in", "-o", "out", status=2).stderr
    assert "warpix: in/b c.png: --crop is '0,0,32,5'" in log
    assert os.listdir("out") == ["#e.tif"]


def test_the_pixel_limit_holds_for_each_file(warpix):
    log = warpix.run(*BLUR, "--max-pixels", 30 * 23, "in", "-o", "out", status=2).stderr
    assert log.count("raise --max-pixels") == 3
    assert_blurred("out", NAMES[:2])


def test_skip_existing_resumes(warpix):
    Path("out").mkdir()
    Path("out/a.png").write_text("kept")
    log = warpix.run(*BLUR, "in", "-o", "out", "--skip-existing").stderr
    assert log.startswith("warpix: 4 of 5 done, 1 skipped, 0 failed")
    assert Path("out/a.png").read_text() == "kept"
    warpix.run(*BLUR, "in", "-o", "out")
    assert_blurred("out")


@pytest.mark.parametrize("output", [[], ["-o", "in"]])
def test_in_place(warpix, output):
    warpix.run(*BLUR, "in", "--in-place", *output)
    assert_blurred("in")


MISTAKES = {
    "in other -o out": "in/a.png and other/a.png would both become out/a.png",
    "in/a.png a.tif -o out --format jpg": "in/a.png and a.tif would both become out/a.jpg",
    "in -o ./in": "the output is also the input",
    "in -o out.png": "--output is 'out.png', one file, but the input",
    "in -o -": "--output is '-', one file",
    "in": "copy needs an output file: add -o FOLDER",
    "in - -o out": "-: standard input has no name",
    "in -o out --quality 80": "--quality is 80, but no output is a JPEG",
    "in -o a.tif/": "a.tif/: cannot write into the folder: Not a directory",
    "in --in-place --skip-existing": "--skip-existing cannot tell",
    "in/a.png a.tif -o links --in-place": "links/a.png: the output of in/a.png is also the input",
    "in -o in/new/../": "in/new/../: cannot make the folder",
    "in/a.png in/é.PNG -o dangling": "dangling/a.png and dangling/é.PNG are one file",
    "a.tif links/a.png --in-place": "a.tif and links/a.png are one file",
    "--list blank.txt --list blank.txt -o out": "--list is 'blank.txt': give one file, once",
    "in -o --skip-existing": "--output needs a value",
    "gone/ -o out/": "gone/: cannot read",
    "empty -o out": "empty: the folder holds no picture",
    "--list blank.txt -o out": "blank.txt: the list names no file",
    "--list a.tif -o out": "a.tif: this is not UTF-8 text",
    "in -o out --device cuda:99": "--device cuda:99: ",
}


@pytest.mark.parametrize("arguments", MISTAKES)
def test_refused_before_any_work(warpix, arguments):
    for folder in ["other", "empty", "links", "dangling"]:
        Path(folder).mkdir()
    write_with_opencv("other/a.png", noise())
    write_with_opencv("a.tif", noise())
    Path("links/a.png").symlink_to("../a.tif")
    os.link("a.tif", "backup.tif")
    for name in ["a.png", "é.PNG"]:
        Path("dangling", name).symlink_to("target.png")
    Path("blank.txt").write_text("\n# nothing\n")
    assert MISTAKES[arguments] in warpix.refuse("copy", *arguments.split())


def test_hard_links_are_not_parted(warpix):
    os.link("in/a.png", "twin.png")
    assert "hard links" in warpix.run(*BLUR, "twin.png", "--in-place", status=2).stderr
    assert Path("twin.png").samefile("in/a.png")


def test_verbose_lines_name_their_file(warpix):
    log = warpix.run(*BLUR, "in", "-o", "out", "--verbose").stderr
    assert sorted(re.findall(r"^warpix: (.*): compute ", log, re.MULTILINE)) == sorted(PATHS)


def test_a_terminal_shows_progress(warpix):
    screen, terminal = pty.openpty()
    command = [warpix.binary, *BLUR, "gone.png", "in", "-o", "out"]
    assert subprocess.run(command, stderr=terminal, check=False).returncode == 2
    shown = os.read(screen, 65536).decode()
    os.close(screen)
    os.close(terminal)
    assert re.search(r"\[ {24}\] 0/6", shown)
    # What stays on the screen, once each line's erasures have happened.
    lines = [line.split("\r\033[K")[-1] for line in shown.split("\r\n")]
    assert lines[0].startswith("warpix: gone.png")
    assert lines[1].startswith("warpix: 5 of 6 done")
    assert lines[2:] == [""]
