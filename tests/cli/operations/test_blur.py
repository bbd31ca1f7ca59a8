"""warpix blur against OpenCV, and the choice of device."""

import os
import platform
import re
from pathlib import Path

import cv2
import numpy as np
import pytest
from pictures import (
    assert_same,
    noise,
    read_pam,
    read_with_opencv,
    result_of,
    write_pam,
    write_with_opencv,
)

NO_GPU = {**os.environ, "CUDA_VISIBLE_DEVICES": ""}


def blur(warpix, pixels, *options):
    return result_of(warpix, "blur", pixels, *options)


def blur_padded(pixels, sigma, radius, border, value=0):
    padded = cv2.copyMakeBorder(pixels, *[radius] * 4, border, value=value)
    size = (2 * radius + 1,) * 2
    return cv2.GaussianBlur(padded, size, sigma)[radius:-radius, radius:-radius]


def timed_stages(stderr):
    return re.findall(r"^warpix: (\w+) +\d+\.\d+ ms", stderr, re.MULTILINE)


def best_cpu_kernel():
    if platform.machine() == "aarch64":
        return "blur_u8_neon"
    flags = set(Path("/proc/cpuinfo").read_text().split())
    if {"avx512f", "avx512bw", "avx512dq", "avx512vl"} <= flags:
        return "blur_u8_avx512"
    return "blur_u8_avx2" if {"avx2", "fma"} <= flags else "blur_u8_reference"


def check_sigma_2_on_the_quickest_kernel(warpix, device, photo):
    done = warpix.run("blur", "--sigma", 2, "--device", device, "--verbose", photo, "-o", "out.png")
    assert_same(read_with_opencv("out.png"), cv2.GaussianBlur(read_with_opencv(photo), (0, 0), 2))
    if device == "cuda":
        assert "blur_u8_cuda_tensor" in done.stderr.split()
        assert "GPU 0" in done.stderr
        # A GPU that was asked for opens first, so that its absence is refused before any work.
        stages = ["device", "load", "upload", "compute", "download", "save"]
    else:
        assert best_cpu_kernel() in done.stderr.split()
        assert "CPU" in done.stderr
        stages = ["load", "device", "compute", "save"]
    assert timed_stages(done.stderr) == stages


def test_flower_equals_opencv(warpix, device, real_images):
    photo = real_images / "photos" / "flower.png.im_q85_444.jpg"
    check_sigma_2_on_the_quickest_kernel(warpix, device, photo)


def test_generated_jpeg_equals_opencv(warpix, device):
    write_with_opencv("in.jpg", noise(width=333, height=201))
    check_sigma_2_on_the_quickest_kernel(warpix, device, "in.jpg")


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_every_integer_format(warpix, dtype, channels):
    pixels = noise(channels, dtype)
    assert_same(blur(warpix, pixels, "--sigma", 1.5), cv2.GaussianBlur(pixels, (0, 0), 1.5))


def test_floats(warpix, device):
    pixels = noise(3, np.float32)
    write_with_opencv("in.pfm", pixels)
    warpix.run("blur", "--sigma", 2, "--device", device, "in.pfm", "-o", "out.pfm")
    exact = cv2.GaussianBlur(pixels.astype(np.float64), (17, 17), 2)
    assert np.abs(read_with_opencv("out.pfm") - exact).max() <= 1e-5


@pytest.mark.parametrize(
    ("options", "size", "sigma_x", "sigma_y"),
    [
        ("--size 5", (5, 5), 0, 0),
        ("--size 7 --sigma 3", (7, 7), 3, 3),
        ("--size 0 --sigma 3", (0, 0), 3, 3),
        ("--size 11 --sigma 0", (11, 11), 0, 0),
        ("--sigma-x 1 --sigma-y 3", (0, 0), 1, 3),
        ("--sigma-y 1 --sigma 3", (0, 0), 3, 1),
        ("--size-x 9 --size 3", (9, 3), 0, 0),
        ("--sigma 2 --size-y 1", (13, 1), 2, 2),
        ("--sigma=+2e0 --threads=3", (0, 0), 2, 2),
        ("--sigma 9 --sigma .5", (0, 0), 0.5, 0.5),
    ],
)
def test_sigma_and_size(warpix, options, size, sigma_x, sigma_y):
    expected = cv2.GaussianBlur(noise(), size, sigmaX=sigma_x, sigmaY=sigma_y)
    assert_same(blur(warpix, noise(), *options.split()), expected)


@pytest.mark.parametrize("border", ["constant", "replicate", "reflect", "reflect101", "wrap"])
def test_borders(warpix, border):
    expected = blur_padded(noise(), 2, 6, getattr(cv2, f"BORDER_{border.upper()}"))
    assert_same(blur(warpix, noise(), "--sigma", 2, "--border", border), expected)


@pytest.mark.parametrize(("text", "value"), [("200", (200,) * 3), ("255,128,7", (255, 128, 7))])
def test_border_value(warpix, text, value):
    got = blur(warpix, noise(), "--sigma", 2, "--border", "constant", "--border-value", text)
    assert_same(got, blur_padded(noise(), 2, 6, cv2.BORDER_CONSTANT, value))


def test_border_value_may_start_with_a_dash(warpix):
    pixels = noise(1, np.float32)
    write_with_opencv("in.pfm", pixels)
    options = ["--size", 9, "--sigma", 1, "--border", "constant", "--border-value", "-0.1"]
    warpix.run("blur", *options, "in.pfm", "-o", "out.pfm")
    exact = blur_padded(pixels.astype(np.float64), 1, 4, cv2.BORDER_CONSTANT, -0.1)
    assert np.abs(read_with_opencv("out.pfm")[..., 0] - exact).max() <= 1e-5


def test_a_long_blur_is_within_one_unless_like_opencv(warpix, device):
    stripes = np.zeros((1, 900, 1), np.uint8)
    stripes[:, ::2] = 255
    options = ["--sigma-x", 50, "--size-x", 301, "--size-y", 1, "--device", device]
    exact = cv2.GaussianBlur(stripes.astype(np.float64), (301, 1), 50)[..., None]
    assert np.abs(blur(warpix, stripes, *options) - exact).max() <= 1
    assert np.abs(blur(warpix, stripes, *options, "--precise") - exact).max() <= 1
    coarse = blur(warpix, stripes, *options, "--like", "opencv")
    assert_same(coarse, cv2.GaussianBlur(stripes, (301, 1), 50))
    assert np.abs(coarse - exact).max() > 1


def test_like_opencv_blurs_alpha_as_opencv_does(warpix):
    write_with_opencv("in.png", noise(4))
    arguments = ["blur", "--sigma=9", "--like=opencv", "in.png", "-o", "out.png"]
    assert "--precise" in warpix.refuse(*arguments, "--precise")
    warpix.run(*arguments)
    assert_same(read_with_opencv("out.png"), cv2.GaussianBlur(noise(4), (0, 0), 9))


@pytest.mark.parametrize(("dtype", "largest"), [(np.uint8, 682), (np.uint16, 511)])
def test_the_largest_sigma_is_the_one_that_the_refusal_names(warpix, dtype, largest):
    flat = np.full((3, 3, 1), 99, dtype)
    assert_same(blur(warpix, flat, "--sigma", largest), flat)
    message = warpix.refuse("blur", "--sigma", largest + 1, "in.pam", "-o", "x.pam")
    assert f"--sigma is {largest + 1}" in message
    assert f"at most {largest}" in message


def test_auto_keeps_an_ordinary_picture_on_the_cpu(warpix):
    write_pam("in.pam", noise(width=1920, height=1080))
    done = warpix.run("blur", "--sigma", 2, "--threads", 1, "--verbose", "in.pam", "-o", "out.pam")
    assert "CPU" in done.stderr
    assert "GPU" not in done.stderr


def test_auto_takes_heavy_work_to_a_gpu_if_there_is_one(warpix, device):
    flat = np.full((1024, 1024, 1), 1234, np.uint16)
    write_pam("in.pam", flat)
    options = ["--size", 4095, "--precise", "--threads", 1, "--verbose"]
    environment = NO_GPU if device == "cpu" else None
    done = warpix.run("blur", *options, "in.pam", "-o", "out.pam", env=environment)
    assert ("upload" in timed_stages(done.stderr)) == (device == "cuda")
    assert ("using the CPU" in done.stderr) == (device == "cpu")
    assert_same(read_pam("out.pam"), flat)


@pytest.mark.parametrize(("name", "environment"), [("cuda", NO_GPU), ("cuda:99", None)])
def test_cuda_never_falls_back(warpix, name, environment):
    write_pam("in.pam", noise())
    arguments = ["blur", "--sigma", 2, "--device", name, "in.pam", "-o", "out.pam"]
    assert f"--device {name}" in warpix.refuse(*arguments, env=environment)
