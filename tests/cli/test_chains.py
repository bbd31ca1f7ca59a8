"""--then and --premultiply."""

import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from pictures import (
    assert_near,
    assert_same,
    noise,
    read_pam,
    read_with_opencv,
    result_of,
    write_pam,
    write_with_opencv,
)
from scipy import ndimage

CHAINS = [
    ["blur --sigma 2", "swirl --strength 3"],
    ["copy --crop 3,2,30,17", "blur --size 5", "blur --size 3 --border wrap", "sharpen"],
    ["convert --type f32 --scale 0.00392", "convolve --kernel emboss", "convert --scale 0.5"],
    ["remap --map-x x.pfm --map-y y.pfm", "reorder --to g", "remap --map-x y.pfm --map-y x.pfm"],
    ["fill --value 9 --rectangle 1,1,9,9", "convolve --kernel '-1 2'", "reorder --to bgra"],
    ["blur --sigma 1 --premultiply", "swirl --premultiply"],
]


@pytest.mark.parametrize("steps", CHAINS, ids=" | ".join)
def test_a_chain_gives_the_bytes_of_separate_runs(warpix, device, steps):
    write_pam("0.tif", noise(4))
    write_with_opencv("x.pfm", noise(1, np.float32, 21, 19) * 20)
    write_with_opencv("y.pfm", noise(2, np.float32, 21, 19)[..., :1] * 20)
    for index, step in enumerate(steps):
        warpix.run(*shlex.split(step), f"{index}.tif", "-o", f"{index + 1}.tif", "--device=cpu")
    chain = shlex.split(" --then ".join(steps))
    warpix.run(*chain, "0.tif", "-o", "out.tif", "--device", device)
    assert Path("out.tif").read_bytes() == Path(f"{len(steps)}.tif").read_bytes()


def test_the_picture_stays_on_the_device(warpix, device):
    write_pam("in.pam", noise())
    arguments = "blur --sigma 1 --verbose --then swirl --then=sharpen in.pam -o out.pam"
    log = warpix.run(*arguments.split(), "--device", device).stderr
    stages = [name for name in re.findall(r"warpix: (\w+)", log) if name != "device"]
    middle = ["compute"] * 3
    middle = ["upload", *middle, "download"] if device == "cuda" else middle
    assert stages == ["load", *middle, "save"]


def test_files_and_common_options_stand_in_any_step(warpix):
    write_pam("--then", noise())
    warpix.run("copy", "-o", "out.pam", "--then", "reorder", "--to", "bgr", "--", "--then")
    assert_same(read_pam("out.pam"), noise()[..., ::-1])


def test_merge_starts_and_split_ends_a_chain(warpix, device):
    for index in range(3):
        write_pam(f"in{index}.pam", noise()[..., index : index + 1])
    arguments = "merge in0.pam in1.pam in2.pam --then reorder --to bgr --then split -o out%d.pam"
    warpix.run(*arguments.split(), "--device", device)
    for index in range(3):
        assert_same(read_pam(f"out{index}.pam"), noise()[..., 2 - index])


MISTAKES = {
    "copy --then": "--then needs a value",
    "copy --then swril": "'swril' is not a command: did you mean 'swirl'?",
    "copy --then info": "--then is 'info', which makes no picture",
    "copy --then merge": "--then is 'merge', which takes several pictures",
    "split --then copy": "--then is 'copy', but the step before it gives several",
    "blur --sigma 1 --then swirl --sigma 2": "swirl has no option '--sigma'",
    "copy --then blur": "blur needs a --sigma",
    "copy --crop 0,0,5,5 --then copy --crop 0,0,6,6": "--crop is '0,0,6,6', which leaves",
    "copy --then swirl --radius 0": "--radius is 0",
    "convolve --kernel box --type f32 --premultiply": "--premultiply needs convolve to keep",
}


@pytest.mark.parametrize("arguments", MISTAKES)
def test_mistakes(warpix, arguments):
    write_pam("in.pam", noise(4))
    command, *rest = arguments.split()
    message = warpix.refuse(command, "in.pam", "-o", "out.png", *rest)
    assert message.startswith(f"warpix: {MISTAKES[arguments]}")


def test_a_later_step_has_its_own_help(warpix):
    assert warpix.run("copy", "--then", "swirl", "--help").stdout.startswith("Usage: warpix swirl")


def test_a_later_steps_file_is_not_replaced(warpix):
    write_pam("in.pam", noise())
    Path("k.png").write_text("1 2 1")
    arguments = "copy in.pam --then convolve --kernel-file k.png -o k.png"
    assert "the output is also the input" in warpix.refuse(*arguments.split())


@pytest.mark.parametrize("command", ["blur --sigma 2", "swirl", "convolve --kernel box"])
@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_premultiply_leaves_no_dark_fringe(warpix, device, command, dtype):
    white = np.iinfo(dtype).max
    colour = np.array([white, white // 3, 7])
    pixels = np.zeros((24, 24, 4), dtype)
    pixels[6:18, 6:18] = [*colour, white]
    name, *options = command.split()
    options += ["--device", device]
    plain = result_of(warpix, name, pixels, *options)
    assert (plain[plain[..., 3] > 0][:, :3] != colour).any()
    got = result_of(warpix, name, pixels, *options, "--premultiply")
    assert (got[got[..., 3] > 0][:, :3] == colour).all()
    assert ((got[..., 3] > 0) & (got[..., 3] < white)).any()


@pytest.mark.parametrize("channels", [2, 4])
def test_premultiply_weighs_the_pixels_and_the_border(warpix, device, channels):
    pixels = noise(channels)
    outside = [200, 30, 90, 100][-channels:]
    padded = np.full((25, 39, channels), outside, float)
    padded[1:-1, 1:-1] = pixels
    padded[..., :-1] *= padded[..., -1:]
    exact = ndimage.uniform_filter(padded, (3, 3, 1))[1:-1, 1:-1]
    exact[..., :-1] /= exact[..., -1:]
    border = ["--border=constant", "--border-value", ",".join(map(str, outside))]
    options = ["--kernel=box", "--premultiply", "--device", device, *border]
    assert_near(result_of(warpix, "convolve", pixels, *options), exact)


def test_premultiply_changes_nothing_without_alpha(warpix):
    write_pam("in.pam", noise())
    warpix.run("blur", "--sigma=2", "in.pam", "-o", "plain.png")
    warpix.run("blur", "--sigma=2", "--premultiply", "in.pam", "-o", "out.png")
    assert_same(read_with_opencv("out.png"), read_with_opencv("plain.png"))
