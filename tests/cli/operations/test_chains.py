"""Chains of operations, with --then."""

import random
import re
import shlex
from pathlib import Path

import numpy as np
import pytest
from bands import read_bands, write_bands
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


STEPS = [
    "blur --sigma 1.5",
    "blur --size 3 --border wrap",
    "blur --size 5 --border constant",
    "blur --size 5 --border constant --border-value 1",
    "blur --sigma 2 --like opencv",
    "sharpen --amount 2",
    "convolve --kernel box",
    "convolve --kernel sobel-x --bias 9",
    "convolve --kernel emboss --type f32",
    "swirl --strength 2",
    "swirl --rotation 1 --border constant --interpolation cubic",
    "remap --map-x x.pfm --map-y y.pfm",
    "copy --crop 0,0,16,12",
    "fill --value 1",
    "fill --value 0 --rectangle 1,1,5,5",
    "convert --type f32 --scale 0.01",
    "convert --type u8 --scale 0.9",
    "convert --type u16 --scale 3 --offset 1",
    "convert --type f32 --scale 3e38",
    "reorder --to bgra",
    "reorder --to bgr",
    "reorder --to rgb1",
    "reorder --to gbrr",
]
SOURCES = ["plain", "opaque", "nearly opaque", "transparent", "band", "nodata", "both", "nan"]


def write_source(path, kind, dtype):
    """What is special lies outside the crop of STEPS, or is faint, so that a step can remove it."""
    dtype = np.float32 if kind == "nan" else dtype
    pixels = noise(3 if kind in ("plain", "nodata", "nan") else 4, dtype)
    has_alpha = kind in ("opaque", "nearly opaque", "transparent", "both")
    if kind.endswith("opaque"):
        pixels[..., 3] = 1 if dtype == np.float32 else np.iinfo(dtype).max
        pixels[20, 30, 3] -= kind == "nearly opaque"
    if kind in ("nodata", "both", "nan"):
        pixels[18:, 28:32, :3] = np.nan if kind == "nan" else 7
    write_bands(path, pixels, alpha=has_alpha, nodata=7 if kind in ("nodata", "both") else None)


@pytest.mark.parametrize("seed", range(96))
def test_a_random_chain_gives_the_bytes_of_separate_runs(warpix, device, seed):
    chance = random.Random(seed)
    write_source("0.tif", SOURCES[seed % 8], chance.choice([np.uint8, np.uint16, np.float32]))
    write_with_opencv("x.pfm", noise(1, np.float32, 21, 19) * 20)
    write_with_opencv("y.pfm", noise(2, np.float32, 21, 19)[..., :1] * 20)
    common = chance.choice(
        ["", "", "--background=red", "--premultiply", "--no-premultiply"]
    ).split()
    steps = chance.choices(STEPS, k=chance.randint(2, 6))
    for index, step in enumerate(steps):
        files = [f"{index}.tif", "-o", f"{index + 1}.tif"]
        warpix.run(*step.split(), *common, *files, "--device=cpu")
    chain = " --then ".join(steps).split()
    warpix.run(*chain, *common, "0.tif", "-o", "out.tif", "--device", device)
    got, expected = read_bands("out.tif"), read_bands(f"{len(steps)}.tif")
    assert got.pixels.tobytes() == expected.pixels.tobytes(), chain
    assert (got.alpha, got.nodata) == (expected.alpha, expected.nodata), chain


def passes_of(log):
    """The steps of each pass, for each stage that computes."""
    stages = re.findall(r"compute .* ms  (.*)", log)
    return [[part.split(":")[0] for part in stage.split(" | ")] for stage in stages]


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        ("plain", [["blur + sharpen + convert"]]),
        ("opaque", [["blur + reorder + sharpen + reorder"], ["convert"]]),
        ("transparent", [["blur"], ["sharpen + convert"]]),
        ("nodata", [["blur"], ["sharpen"], ["convert"]]),
    ],
)
def test_verbose_says_what_was_fused(warpix, kind, expected):
    write_source("in.tif", kind, np.uint8)
    arguments = "blur --sigma 2 --then sharpen --then convert --type f32 in.tif -o out.tif"
    assert passes_of(warpix.run(*arguments.split(), "--verbose", "--device=cpu").stderr) == expected


def test_a_batch_does_not_give_one_picture_the_chain_of_another(warpix, device):
    Path("in").mkdir()
    for index, kind in enumerate(SOURCES * 3):
        write_source(f"in/{index:02}.tif", kind, np.uint16 if index >= 16 else np.uint8)
    chain = shlex.split("blur --size 5 --border constant --then swirl --then reorder --to bgr")
    warpix.run(*chain, "in", "-o", "out/", "--threads=1", "--device", device)
    for path in Path("in").iterdir():
        warpix.run(*chain, path, "-o", "alone.tif", "--device=cpu")
        assert Path("out", path.name).read_bytes() == Path("alone.tif").read_bytes()


def test_the_picture_stays_on_the_device(warpix, device):
    write_pam("in.pam", noise())
    arguments = "blur --sigma 1 --verbose --then swirl --then=sharpen in.pam -o out.pam"
    log = warpix.run(*arguments.split(), "--device", device).stderr
    stages = [name for name in re.findall(r"warpix: (\w+)", log) if name != "device"]
    middle = ["upload", "compute", "download"] if device == "cuda" else ["compute"]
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
    "copy --then blur": "step 2 (blur): --sigma and --size are both 0",
    "copy --crop 0,0,5,5 --then copy --crop 0,0,6,6": "step 2 (copy): --crop is '0,0,6,6', which",
    "copy --then swirl --radius 0": "step 2 (swirl): --radius is 0",
    "blur --sigma x --then swirl": "step 1 (blur): --sigma is 'x'",
    "copy --then copy --then sharpen --sigma 999": "step 3 (sharpen): --sigma is 999",
    "copy --then convert --type u16": "in.pam: step 2 (convert): these u8 values would make",
}


@pytest.mark.parametrize("arguments", MISTAKES)
def test_mistakes(warpix, arguments):
    write_pam("in.pam", noise(4))
    command, *rest = arguments.split()
    message = warpix.refuse(command, "in.pam", "-o", "out.png", *rest)
    assert message.startswith(f"warpix: {MISTAKES[arguments]}")


def test_every_step_is_checked_before_a_file_is_read(warpix):
    arguments = "remap --map-x none.pfm --map-y none.pfm --then sharpen --size 4 none.pam -o a.png"
    assert warpix.refuse(*arguments.split()).startswith("warpix: step 2 (sharpen): --size is 4")


def test_a_later_step_has_its_own_help(warpix):
    assert warpix.run("copy", "--then", "swirl", "--help").stdout.startswith("Usage: warpix swirl")


def test_a_later_steps_file_is_not_replaced(warpix):
    write_pam("in.pam", noise())
    Path("k.png").write_text("1 2 1")
    arguments = "copy in.pam --then convolve --kernel-file k.png -o k.png"
    assert "the output is also the input" in warpix.refuse(*arguments.split())
