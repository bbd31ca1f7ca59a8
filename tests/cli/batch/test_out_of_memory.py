"""Each allocation fails in turn. The command must say so, or else give the right files."""

import itertools
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from pictures import noise, write_pam, write_with_opencv
from PIL import Image, ImageCms

# For a sanitized build. libtiff drops a few kilobytes when it is refused memory.
LEAK_OPTIONS = "suppressions=leaks.txt:print_suppressions=0:fast_unwind_on_malloc=0"


@pytest.fixture(autouse=True)
def sources(in_empty_folder):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    turned = Image.Exif()
    turned[0x0112] = 6
    Path("in").mkdir()
    Image.fromarray(noise()).save("in/a.jpg", icc_profile=profile, exif=turned, progressive=True)
    Image.fromarray(noise(4)).save("in/b.png", icc_profile=profile)
    write_pam("d.pam", noise(2, np.uint16))
    write_with_opencv("map.pfm", noise(1, np.float32) * 20)
    write_with_opencv("nan.pfm", np.where(noise(1) > 9, noise(1, np.float32), np.nan))
    Path("stack.pgm").write_bytes(b"P5 1 1 255 aP5 1 1 255 b")
    Path("leaks.txt").write_text("leak:libtiff.so\n")
    Path("list.txt").write_text("d.pam\n")
    Path("kernel.csv").write_text("1,2\n3,4\n")


def run_starved(warpix, arguments, variable, number):
    shutil.rmtree("out", ignore_errors=True)
    Path("out").mkdir()
    command = [warpix.binary.with_name("warpix_starved"), *arguments.split()]
    environment = {**os.environ, variable: str(number), "LSAN_OPTIONS": LEAK_OPTIONS}
    done = subprocess.run(
        command, env=environment, capture_output=True, text=True, timeout=120, check=False
    )
    return done, {path.name: path.read_bytes() for path in Path("out").iterdir()}


def refuse_each_in_turn(warpix, arguments, variable):
    done, expected = run_starved(warpix, arguments, variable, 0)
    assert done.returncode == 0, done.stderr
    failures = 0
    for number in itertools.count(1):
        done, files = run_starved(warpix, arguments, variable, number)
        if done.returncode == 0:
            assert files == expected, (number, done.stderr)
        else:
            failures += 1
            assert done.returncode == 2, (number, done.stderr)
            assert "memory" in done.stderr, (number, done.stderr)
            assert files.items() < expected.items(), (number, done.stderr)
        if "refused" not in done.stdout:
            break
    assert failures > 0


@pytest.mark.parametrize(
    "arguments",
    [
        "blur --sigma 1 --premultiply --then swirl in --list list.txt -o out --threads 2",
        "convolve --kernel-file kernel.csv in/a.jpg -o out/c.tif --threads 1",
        "sharpen in/b.png -o out/b.jpg --threads 1",
        "remap --map-x map.pfm --map-y map.pfm --then split d.pam -o out/%d.png --threads 1",
        "swirl --then convolve --kernel emboss nan.pfm -o out/ --threads 1",
        "convolve --kernel emboss --then reorder --to g in/b.png -o out/ --threads 1",
        "split stack.pgm -o out/%d.tif --threads 1",
        "diff in/b.png in/b.png -o out/where.png",
    ],
)
def test_on_the_host(warpix, arguments):
    refuse_each_in_turn(warpix, arguments, "WARPIX_REFUSE_HOST")


@pytest.mark.parametrize("device", ["cuda"], indirect=True)
def test_on_a_gpu(warpix, device):
    chain = "remap --map-x map.pfm --map-y map.pfm --then blur --sigma 30 --then split"
    arguments = f"{chain} d.pam -o out/%d.png --device {device}"
    refuse_each_in_turn(warpix, arguments, "WARPIX_REFUSE_GPU")
