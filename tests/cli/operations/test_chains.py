"""Chains of operations, with --then."""

import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from bands import write_bands
from pictures import assert_same, noise, read_pam, write_pam, write_with_opencv

CHAINS = [
    ["blur --sigma 2", "swirl --strength 3"],
    ["copy --crop 3,2,30,17", "blur --size 5", "blur --size 3 --border wrap", "sharpen"],
    ["convert --type f32 --scale 0.00392", "convolve --kernel emboss", "convert --scale 0.5"],
    ["remap --map-x x.pfm --map-y y.pfm", "reorder --to g", "remap --map-x y.pfm --map-y x.pfm"],
    ["fill --value 9 --rectangle 1,1,9,9", "convolve --kernel '-1 2'", "reorder --to bgra"],
    ["blur --sigma 1 --premultiply", "swirl --premultiply"],
    ["reorder --to argb", "blur --sigma 1", "reorder --to rgb", "reorder --to rgba", "sharpen"],
    ["fill --value 9 --rectangle 0,0,20,20", "copy --crop 0,0,20,20", "swirl", "blur --sigma 3"],
    ["convert --type f32", "convolve --kernel sobel-x", "convert --type u16 --scale 9", "swirl"],
]


@pytest.mark.parametrize("steps", CHAINS, ids=" | ".join)
@pytest.mark.parametrize("meaning", [{}, {"alpha": True}, {"nodata": 7}], ids=str)
def test_a_chain_gives_the_bytes_of_separate_runs(warpix, device, steps, meaning):
    write_bands("0.tif", noise(4), **meaning)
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
