"""Hidden colour stays hidden, opaque stays opaque, and a band that is not alpha is left as one."""

from pathlib import Path

import cv2
import numpy as np
import pytest
from bands import REMAP, read_bands, run_on_bands, write_bands, write_shifting_maps
from pictures import assert_near, assert_same, noise, read_with_opencv, saturate
from PIL import Image
from scipy import ndimage

WHITE = {np.uint8: 255, np.uint16: 65535, np.float32: 1}

AVERAGES = [
    "blur --sigma 2",
    "blur --sigma 1 --border constant",
    "sharpen --amount 2",
    "convolve --kernel box --size 5,2",
    "convolve --kernel-x '1 4 1' --normalize",
    "swirl --strength 3",
    "swirl --rotation 1 --border constant --interpolation cubic",
    f"{REMAP} --border constant",
]
OTHER_FILTERS = [
    "convolve --kernel sobel-x",
    "convolve --kernel laplacian --bias 128 --border constant",
    "convolve --kernel emboss",
    "convolve --kernel box --bias -60",
    "convolve --kernel '0.1 0.2; 0.1 0.1'",
    "convolve --kernel -1 --bias 255",
    "convolve --kernel 0",
    "convolve --kernel sobel-y --type f32",
    "convolve --kernel box --type f32",
]


@pytest.fixture(autouse=True)
def maps(in_empty_folder):
    write_shifting_maps(3.25, -1.5)


def sprite(dtype=np.uint8, channels=4):
    """A block of one colour, among hidden noise."""
    pixels = noise(channels, dtype)
    pixels[..., -1] = 0
    pixels[6:18, 8:30] = (np.array([0.2, 0.8, 0.4, 1])[-channels:] * WHITE[dtype]).astype(dtype)
    return pixels


@pytest.mark.parametrize("arguments", AVERAGES)
@pytest.mark.parametrize(("dtype", "channels"), [(np.uint8, 4), (np.uint16, 2), (np.float32, 4)])
def test_an_edge_keeps_its_colour(warpix, device, arguments, dtype, channels):
    pixels = sprite(dtype, channels)
    got = run_on_bands(warpix, arguments, pixels, device, alpha=True)
    alpha = got.pixels[..., -1] / WHITE[dtype]
    assert got.alpha
    assert (alpha.min().round(4), alpha.max().round(2)) == (0, 1)
    assert np.abs(got.pixels[alpha > 0.003][:, :-1] - pixels[9, 9, :-1].astype(float)).max() < 1e-4
    assert not got.pixels[alpha == 0].any()


@pytest.mark.parametrize(
    "arguments",
    [*AVERAGES, *OTHER_FILTERS, "reorder --to rgb", "reorder --to g", "reorder --to bgr1"],
)
@pytest.mark.parametrize("nodata", [None, 204])
def test_hidden_colour_changes_nothing(warpix, device, arguments, nodata):
    pixels = sprite()
    pixels[6:18, 8:20, 1] = 99
    results = []
    for hidden in [7, 250]:
        pixels[pixels[..., 3] == 0, :3] = hidden
        results.append(run_on_bands(warpix, arguments, pixels, device, alpha=True, nodata=nodata))
    assert_same(results[0].pixels, results[1].pixels)


@pytest.mark.parametrize(
    "arguments",
    [
        *AVERAGES,
        *OTHER_FILTERS,
        "blur --sigma 9 --border constant --border-value 40",
        "convert --scale -1 --offset 255",
        "convert --type u16 --scale 1",
        "convert --type f32",
        "fill --value 0",
        "fill --value 9 --rectangle 1,2,3,4",
        "convolve --kernel box --type f32 --then sharpen --then convert --type u8",
    ],
)
def test_opaque_stays_opaque_with_the_colours_of_rgb(warpix, device, arguments):
    twin = run_on_bands(warpix, arguments, noise()).pixels
    opaque = np.dstack([noise(), np.full((23, 37), 255, np.uint8)])
    got = run_on_bands(warpix, arguments, opaque, device, alpha=True)
    assert got.alpha
    assert_same(got.pixels[..., :3], twin)
    assert (got.pixels[..., 3] == WHITE[twin.dtype.type]).all()


@pytest.mark.parametrize("channels", [2, 4])
@pytest.mark.parametrize(("weight", "bias"), [(1 / 9, 0), (1 / 18, 30), (-1 / 9, 255)])
def test_an_average_weighs_the_pixels_and_the_border(warpix, device, channels, weight, bias):
    pixels = noise(channels)
    outside = [200, 30, 90, 100][-channels:]
    padded = np.full((25, 39, channels), outside, float)
    padded[1:-1, 1:-1] = pixels
    padded[..., :-1] *= padded[..., -1:]
    exact = ndimage.uniform_filter(padded, (3, 3, 1))[1:-1, 1:-1]
    exact[..., :-1] = exact[..., :-1] / exact[..., -1:] * 9 * weight + bias
    kernel = ";".join([f"{weight} {weight} {weight}"] * 3)
    border = f"--border constant --border-value {','.join(map(str, outside))}"
    arguments = f"convolve --kernel '{kernel}' --bias {bias} {border}"
    assert_near(run_on_bands(warpix, arguments, pixels, device, alpha=True).pixels, exact)


def test_a_derivative_keeps_alpha_and_sees_no_edge_at_the_outline(warpix, device):
    pixels = sprite()
    pixels[6:18, 8:30, 3] = noise(1)[6:18, 8:30, 0] | 1
    pixels[6:18, 20:30, 0] += 10
    got = run_on_bands(warpix, "convolve --kernel sobel-x --bias 100", pixels, device, alpha=True)
    assert_same(got.pixels[..., 3:], pixels[..., 3])
    assert (got.pixels[6:18, 8:30, 1:3] == 100).all()
    assert got.pixels[9, 8:30, 0].tolist() == [100] * 11 + [140] * 2 + [100] * 9


@pytest.mark.parametrize(("alpha", "option"), [(True, "--no-premultiply"), (False, "")])
def test_channels_alone(warpix, alpha, option):
    got = run_on_bands(warpix, f"blur --size 5 --border constant {option}", noise(4), alpha=alpha)
    assert got.alpha == alpha
    assert_same(got.pixels, cv2.GaussianBlur(noise(4), (5, 5), 0, borderType=cv2.BORDER_CONSTANT))
    got = run_on_bands(warpix, f"reorder --to rgb {option}", noise(4), alpha=alpha)
    assert_same(got.pixels, noise(4)[..., :3])


def test_alpha_filtered_alone_into_floats_has_their_range(warpix):
    arguments = "convolve --kernel 1 --type f32 --no-premultiply"
    got = run_on_bands(warpix, arguments, noise(2), alpha=True).pixels
    assert_same(got, np.float32(noise(2) / [1, 255]))


def test_a_band_is_converted_and_filled_like_a_colour(warpix):
    got = run_on_bands(warpix, "convert --scale -1 --offset 255", noise(4))
    assert_same(got.pixels, 255 - noise(4))
    assert not run_on_bands(warpix, "fill --value 0", noise(4)).pixels.any()


def test_premultiply_takes_a_band_as_alpha(warpix):
    expected = run_on_bands(warpix, "blur --sigma 2", noise(4), alpha=True)
    got = run_on_bands(warpix, "blur --sigma 2 --premultiply", noise(4))
    assert got.alpha
    assert_same(got.pixels, expected.pixels)
    assert_same(
        run_on_bands(warpix, "blur --size 5 --premultiply", noise()).pixels,
        cv2.GaussianBlur(noise(), (5, 5), 0),
    )


def test_alpha_follows_only_the_range_in_a_conversion(warpix, device):
    got = run_on_bands(warpix, "convert --type u16 --scale 2", noise(4), device, alpha=True)
    assert_same(got.pixels, np.uint16(noise(4) * [2, 2, 2, 257]))


def test_a_sigma_that_suits_8_bits_suits_their_transparency(warpix):
    for command in ["blur", "sharpen"]:
        got = run_on_bands(warpix, f"{command} --sigma 600", sprite(), alpha=True).pixels
        assert_same(got[9:10, 9:10, :3], sprite()[9:10, 9:10, :3])


@pytest.mark.parametrize(
    ("option", "colour"),
    [
        ("", [255, 255, 255]),
        ("--background black", [0, 0, 0]),
        ("--background #ff8000", [255, 128, 0]),
        ("--background 1,2,3", [1, 2, 3]),
        ("--background 77", [77, 77, 77]),
    ],
)
def test_an_output_without_alpha_shows_the_background(warpix, device, option, colour):
    write_bands("in.tif", noise(4), alpha=True)
    opacity = noise(4)[..., 3:] / 255
    exact = saturate(noise(4)[..., :3] * opacity + np.array(colour) * (1 - opacity))
    for arguments in ["copy -o out.ppm", "reorder --to rgb -o out.png"]:
        warpix.run(*arguments.split(), *option.split(), "in.tif", "--device", device)
        assert_same(read_with_opencv(arguments.split()[-1]), exact)


@pytest.mark.parametrize(
    ("to", "source_alpha", "alpha"),
    [
        ("bgra", True, True),
        ("argb", True, False),
        ("ga", True, True),
        ("rg", True, False),
        ("rgb1", False, True),
        ("bgra", False, False),
    ],
)
def test_a_reorder_knows_where_alpha_went(warpix, to, source_alpha, alpha):
    assert run_on_bands(warpix, f"reorder --to {to}", noise(4), alpha=source_alpha).alpha == alpha


@pytest.mark.parametrize(("to", "order"), [("argb", [3, 0, 1, 2]), ("rg", [0, 1]), ("rgb0", None)])
def test_a_band_becomes_a_pngs_alpha_only_on_request(warpix, to, order):
    opaque = np.dstack([noise(), np.full((23, 37), 255, np.uint8)])
    write_bands("in.tif", opaque, alpha=True)
    command = ["reorder", "--to", to, "in.tif", "-o", "out.png"]
    assert "--premultiply" in warpix.refuse(*command)
    warpix.run(*command, "--premultiply")
    with Image.open("out.png") as got:
        assert_same(
            np.asarray(got), opaque[..., order] if order else opaque * np.uint8([1, 1, 1, 0])
        )


@pytest.mark.parametrize(
    "arguments",
    [
        "fill --value",
        "blur --sigma 2 --border constant --border-value",
        "blur --sigma 2 --no-premultiply --border constant --border-value",
        f"{REMAP} --border-value",
    ],
)
def test_three_values_are_an_opaque_colour(warpix, device, arguments):
    expected = run_on_bands(warpix, f"{arguments} 255,9,0,255", sprite(), alpha=True).pixels
    got = run_on_bands(warpix, f"{arguments} 255,9,0", sprite(), device, alpha=True).pixels
    assert_same(got, expected)
    write_bands("in.tif", noise(4))
    assert "not alpha" in warpix.refuse(*arguments.split(), "255,9,0", "in.tif", "-o", "out.tif")


@pytest.mark.parametrize("output", ["out.jpg", "out.ppm"])
def test_moving_alpha_does_not_uncover_colour(warpix, output):
    write_bands("in.tif", sprite(), alpha=True)
    assert "not alpha" in warpix.refuse("reorder", "--to=argb", "in.tif", "-o", output)


def test_a_pipe_does_not_make_alpha_of_a_band(warpix):
    write_bands("in.tif", noise(4), alpha=True)
    piped = warpix.run("reorder", "--to=argb", "in.tif", "-o", "-", encoding=None).stdout
    warpix.run("blur", "--size=5", "-", "-o", "out.tif", input=piped, encoding=None)
    expected = cv2.GaussianBlur(noise(4), (5, 5), 0)[..., [3, 0, 1, 2]]
    assert_same(read_bands("out.tif").pixels, expected)


def test_split_and_merge_restore_a_transparent_picture(warpix):
    write_bands("in.tif", sprite(), alpha=True)
    warpix.run("split", "in.tif", "-o", "%d.png")
    planes = [f"{c}.png" for c in range(4)]
    warpix.run("merge", *planes, "-o", "out.tif")
    assert_same(read_bands("out.tif").pixels, sprite())
    warpix.run("merge", *planes, "--then", "blur", "--sigma=2", "-o", "chain.tif")
    warpix.run("blur", "--sigma=2", "in.tif", "-o", "direct.tif")
    assert read_bands("chain.tif").alpha
    assert_same(read_bands("chain.tif").pixels, read_bands("direct.tif").pixels)


@pytest.mark.parametrize(
    ("plane", "option", "alpha"),
    [
        (noise(1), "--no-alpha", False),
        (noise(1, np.float32), "", True),
        (noise(1, np.float32) - 0.5, "", False),
    ],
)
def test_merge_makes_no_alpha_of_data(warpix, device, plane, option, alpha):
    write_bands("in.tif", plane)
    warpix.run("merge", *option.split(), "in.tif", "in.tif", "-o", "out.tif", "--device", device)
    assert read_bands("out.tif").alpha == alpha


def test_diff_draws_no_hidden_colour(warpix):
    drawings = set()
    for hidden in [7, 250]:
        pixels = sprite()
        pixels[pixels[..., 3] == 0, :3] = hidden
        write_bands("in.tif", pixels, alpha=True)
        warpix.run("diff", "in.tif", "in.tif", "-o", "where.png")
        drawings.add(Path("where.png").read_bytes())
    assert len(drawings) == 1


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("copy --premultiply --no-premultiply", "contradict"),
        ("copy --background 1,2", "--background is '1,2': give"),
        ("copy --metadata some", "--metadata is 'some': give all or none"),
        ("sharpen --amount 2000", "--amount is 2000"),
        ("sharpen --sigma 2000", "--sigma is 2000"),
    ],
)
def test_mistakes(warpix, arguments, words):
    write_bands("in.tif", sprite(), alpha=True, nodata=204)
    assert words in warpix.refuse(*arguments.split(), "in.tif", "-o", "out.tif")
