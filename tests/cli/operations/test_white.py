"""A step that depends on white gets the right one, or is refused."""

from pathlib import Path

import numpy as np
import pytest
from bands import read_bands, write_bands
from pictures import noise


@pytest.fixture(autouse=True)
def inputs(in_empty_folder):
    write_bands("in.tif", noise(4), alpha=True)
    Path("in.pgm").write_bytes(b"P2 3 1 4095 0 2048 4095\n")


def test_gamma_takes_the_files_own_white(warpix):
    command = ["gamma", "--gamma=2", "in.pgm", "-o", "out.pgm"]
    assert "its white is 4095" in warpix.refuse(*command, "--raw-numbers")
    warpix.run(*command)
    file = Path("out.pgm").read_bytes()
    assert file.split()[3] == b"4095"
    assert np.frombuffer(file[-6:], ">u2").tolist() == [0, 1024, 4095]


def test_raw_numbers_that_were_scaled_may_meet_a_gamma(warpix):
    steps = f"convert --type f32 --scale {1 / 4096} --then gamma --gamma 2"
    warpix.run(*steps.split(), "--raw-numbers", "in.pgm", "-o", "out.tif")
    assert read_bands("out.tif").pixels.ravel()[1] == pytest.approx(0.25, rel=1e-5)


@pytest.mark.parametrize("widen", ["convert --type f32", "convolve --kernel box --type f32"])
@pytest.mark.parametrize("between", ["", "--then fill --value 9 --rectangle 1,1,2,2"])
@pytest.mark.parametrize("last", ["gamma --gamma 2.2", "reorder --to rgb"])
def test_white_is_not_guessed_after_widening(warpix, widen, between, last):
    rest = f"{between} --then {last} in.tif -o out.tif".split()
    message = warpix.refuse(*widen.split(), *rest)
    assert all(words in message for words in ["step 1", "up to 255", "--scale 0.00392156"])
    scale = ["--scale=1"] if "convert" in widen else ["--then", "convert", "--scale=1"]
    warpix.run(*widen.split(), *scale, *rest)
