"""warpix color, warpix demosaic, and raw YUV frames."""

from pathlib import Path

import cv2
import numpy as np
import pytest
import tifffile
from bands import read_bands, run_on_bands, write_bands
from pictures import assert_same, noise, read_pam, write_pam
from PIL import Image, ImageCms
from PIL.PngImagePlugin import PngInfo

SD = ["--yuv-matrix=bt601", "--yuv-range=limited"]
NV12 = ["--yuv-in=nv12", "--yuv-size=38x22", *SD]
GDAL_TAG = 42112


@pytest.mark.parametrize(
    ("steps", "channels", "code"),
    [
        ("color --to gray", 3, cv2.COLOR_RGB2GRAY),
        ("color --from ycrcb --to bgr", 3, cv2.COLOR_YCrCb2BGR),
        ("demosaic --pattern rggb", 1, cv2.COLOR_BayerBG2RGB),
        ("color --to bgr --then color --from bgr --to ycrcb", 3, cv2.COLOR_RGB2YCrCb),
    ],
)
def test_results_are_opencvs(warpix, device, steps, channels, code):
    pixels = noise(channels)
    assert_same(run_on_bands(warpix, steps, pixels, device).pixels, cv2.cvtColor(pixels, code))


def test_grey_keeps_alpha(warpix):
    result = run_on_bands(warpix, "color --to gray", noise(4), alpha=True)
    assert result.alpha
    assert_same(result.pixels[..., 1:], noise(4)[..., 3])


@pytest.mark.parametrize("to", ["gray", "bgr", "hsv", "linear", "srgb", "rgb"])
def test_a_profile_stays_only_where_it_is_true(warpix, to):
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    exif = Image.Exif()
    exif[0x8769] = {0xA001: 1}
    Image.fromarray(noise()).save("in.png", icc_profile=profile, exif=exif)
    notice = warpix.run("color", "--to", to, "in.png", "-o", "out.png").stderr
    with Image.open("out.png") as result:
        assert ("icc_profile" in result.info) == (to == "rgb") == ("profile" not in notice)
        assert (0xA001 in result.getexif().get_ifd(0x8769)) == (to in ("rgb", "gray"))


def test_a_gamma_chunk_does_not_follow_into_linear_light(warpix):
    chunks = PngInfo()
    chunks.add(b"gAMA", (45455).to_bytes(4))
    Image.fromarray(noise()).save("in.png", pnginfo=chunks)
    for to, is_kept in [("gray", True), ("linear", False)]:
        warpix.run("color", "--to", to, "in.png", "-o", "out.png")
        assert (b"gAMA" in Path("out.png").read_bytes()) == is_kept


@pytest.mark.parametrize(("to", "is_kept"), [("hsv", False), ("gray", False), ("linear", True)])
def test_band_names_stay_only_where_they_are_true(warpix, to, is_kept):
    item = '<Item name="DESCRIPTION" sample="0" role="description">red</Item>'
    tag = (GDAL_TAG, "s", 0, f"<GDALMetadata>{item}</GDALMetadata>", True)
    write_bands("in.tif", noise(), tags=[tag])
    warpix.run("color", "--to", to, "in.tif", "-o", "out.tif")
    assert (b">red<" in Path("out.tif").read_bytes()) == is_kept


@pytest.mark.parametrize(
    ("steps", "channels"), [("color --to hsv", 3), ("demosaic --pattern rggb", 1)]
)
def test_nodata_is_not_mixed_into_other_channels(warpix, steps, channels):
    write_bands("in.tif", noise(channels), nodata=0)
    assert "missing samples" in warpix.refuse(*steps.split(), "in.tif", "-o", "out.tif")


@pytest.fixture
def frames():
    both = noise(1, width=38, height=66).reshape(2, 33, 38)
    Path("in.yuv").write_bytes(both.tobytes())
    return [cv2.cvtColor(frame, cv2.COLOR_YUV2RGB_NV12) for frame in both]


def test_frames_are_pages(warpix, device, frames):
    warpix.run("color", "--to=gray", *NV12, "in.yuv", "-o", "out.tif", "--device", device)
    expected = [cv2.cvtColor(frame, cv2.COLOR_RGB2GRAY) for frame in frames]
    assert np.array_equal(tifffile.imread("out.tif", key=[0, 1]), expected)
    warpix.run("copy", *NV12, "--page=1", "--format=pam", "in.yuv", "-o", "folder/")
    assert_same(read_pam("folder/in.pam"), frames[1])


def test_frames_go_through_pipes(warpix, frames):
    options = [*NV12, "--yuv-out=i420", "--yuv-like=opencv"]
    given = Path("in.yuv").read_bytes()
    done = warpix.run("copy", *options, "-", "-o", "-", input=given, encoding=None)
    expected = [cv2.cvtColor(frame, cv2.COLOR_RGB2YUV_I420) for frame in frames]
    assert done.stdout == np.array(expected).tobytes()


def test_p010_keeps_its_bits_and_alpha_meets_the_background(warpix):
    pixels = np.full((2, 4, 2), [30000, 65535], np.uint16)
    pixels[:, 2:, 1] = 0
    write_pam("in.pam", pixels)
    options = ["--yuv-matrix=bt2020", "--yuv-range=full"]
    warpix.run("copy", "--yuv-out=p010", *options, "--background=black", "in.pam", "-o", "out.yuv")
    assert (np.fromfile("out.yuv", "<u2") / 64).tolist() == [468, 468, 0, 0] * 2 + [512] * 4
    warpix.run("copy", "--yuv-in=p010", "--yuv-size=4x2", *options, "out.yuv", "-o", "out.tif")
    assert read_bands("out.tif").pixels[0, 0].tolist() == [round(468 * 65535 / 1023)] * 3


@pytest.mark.usefixtures("frames")
@pytest.mark.parametrize(
    ("options", "words"),
    [
        ([*NV12, "--yuv-size=38x20"], "2508 bytes, but each 38x20 frame of nv12 takes 1140"),
        ([*NV12, "--yuv-size=37x22"], "even width"),
        ([*NV12, "--page=2"], "no frame 2"),
        (NV12[:2], "needs a --yuv-matrix"),
        (NV12[:3], "color_range"),
        ([NV12[0], *SD], "--yuv-size"),
        (SD, "add --yuv-in"),
        ([*NV12, "--yuv-out=nv12"], "name a .yuv"),
        ([*NV12, "--in-place"], "--in-place"),
    ],
)
def test_refusals(warpix, options, words):
    assert words in warpix.refuse("copy", *options, "in.yuv", "-o", "out.tif")


def test_an_odd_picture_leaves_no_frames(warpix):
    write_pam("in.pam", noise())
    assert "37x23" in warpix.refuse("copy", "--yuv-out=nv12", *SD, "in.pam", "-o", "out.yuv")
