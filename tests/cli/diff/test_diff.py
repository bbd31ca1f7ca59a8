"""diff: its numbers, the shapes that it names and must not name, and its picture."""

import re
import shlex
from pathlib import Path

import cv2
import numpy as np
import pytest
from pictures import read_pam, read_with_opencv, write_exactly

NONE = "none of the usual shapes fits"
FORMATS = [(np.uint8, 1), (np.uint8, 3), (np.uint8, 4), (np.uint16, 2), (np.float32, 3)]


def white(dtype):
    return 1 if dtype == np.float32 else np.iinfo(dtype).max


def picture(kind="smooth", dtype=np.uint8, channels=3, width=150, height=101, seed=1):
    generator = np.random.default_rng(seed)
    if kind == "smooth":
        coarse = generator.uniform(0.15, 0.85, (7, 9, channels))
        values = np.atleast_3d(cv2.resize(coarse, (width, height), interpolation=cv2.INTER_CUBIC))
    else:
        values = generator.random((height, width, channels))
    return (values.clip(0, 1) * white(dtype)).astype(dtype)


def rounded_otherwise(pixels):
    steps = np.random.default_rng(7).integers(-1, 2, pixels.shape)
    if pixels.dtype == np.float32:
        return (pixels * (1 + steps * 1e-6)).astype(np.float32)
    return (pixels + steps).clip(0, white(pixels.dtype)).astype(pixels.dtype)


def leftovers(count, garbage):
    return np.random.default_rng(9).integers(0, 256 if garbage else 1, count, np.uint8)


def bytes_of(pixels):
    return np.frombuffer(pixels.tobytes(), np.uint8)


def like(pixels, data):
    return np.frombuffer(data.tobytes()[: pixels.nbytes], pixels.dtype).reshape(pixels.shape)


def written_with_pitch(pixels, pitch, garbage):
    rows = leftovers((len(pixels), pitch), garbage)
    rows[:, : pixels[0].nbytes] = bytes_of(pixels).reshape(len(pixels), -1)
    return like(pixels, rows)


def read_with_pitch(pixels, pitch, garbage):
    data = leftovers(len(pixels) * pitch, garbage)
    data[: pixels.nbytes] = bytes_of(pixels)
    return like(pixels, data.reshape(-1, pitch)[:, : pixels[0].nbytes])


def cut_short(pixels, count, garbage=False):
    data = leftovers(pixels.nbytes, garbage)
    data[:count] = bytes_of(pixels)[:count]
    return like(pixels, data)


def only_corner(pixels, width, height, garbage=False):
    result = cut_short(pixels, 0, garbage).copy()
    result[:height, :width] = pixels[:height, :width]
    return result


@pytest.fixture
def diff(warpix):
    def run(expected, got, *options, status=1):
        names = write_exactly("expected", expected), write_exactly("got", got)
        done = warpix.run("diff", *names, *options, status=status)
        assert done.stderr == ""
        return done.stdout

    return run


@pytest.fixture
def shape(diff):
    def run(expected, got, *options):
        text = diff(expected, got, *options)
        [title] = re.findall(r"^shape: (.*)", text, re.MULTILINE)
        if title != NONE and not title.startswith("undecided"):
            assert re.search(r"shape: .*\n  cause: \w.*\n  fix:   \w", text)
        return title

    return run


@pytest.fixture(
    params=[(kind, *form) for kind in ["smooth", "noise"] for form in FORMATS],
    ids=lambda param: f"{param[0]}-{param[1].__name__}x{param[2]}",
)
def source(request):
    return picture(*request.param)


@pytest.fixture(params=["exact", "rounded"])
def reference(request, source):
    """What the mistake's result is compared with."""
    return source if request.param == "exact" else rounded_otherwise(source)


def test_equal(diff, source):
    assert re.fullmatch(r"equal: 150x101 \w+\n", diff(source, source, status=0))


def test_numbers(diff):
    expected = np.full((20, 30, 3), 100, np.uint8)
    got = expected.copy()
    got[4, 25] = 100, 103, 99
    got[17, 6, 2] = 60
    assert diff(expected, got) == (
        "different: 30x20 u8x3\n"
        "  pixels:  2 of 600 differ (0.333%)\n"
        "  samples: 3 of 1800 differ (0.167%)\n"
        "  largest: 40 at x = 6, y = 17, channel 2 (expected 100, got 60)\n"
        "  box:     x = 6 to 25, y = 4 to 17 (20x14)\n"
        f"shape: {NONE}\n"
    )
    assert "samples: 1 of 1800" in diff(expected, got, "--tolerance", "3")
    assert "largest: 40, within" in diff(expected, got, "--tolerance=40", status=0)


def test_nan_equals_only_nan(diff, shape):
    expected = picture(dtype=np.float32)
    expected[3, 4] = np.nan, np.inf, 0
    got = expected.copy()
    got[3, 4] = -np.nan, np.inf, -0.0
    diff(expected, got, status=0)
    assert shape(expected, got[::-1]).startswith("flipped vertically")
    assert shape(expected, got * np.nan) == "one constant: every pixel is NaN"
    got[3, 4] = 0.5, -np.inf, np.nan
    text = diff(expected, got, "--tolerance", "1e30")
    assert "samples: 3 of" in text
    assert "NaN:     2 samples" in text


def test_zero_constant_and_rounding(shape, source):
    assert shape(source, np.zeros_like(source)) == "all zero"
    assert shape(source, np.full_like(source, 205)) == "one constant: every pixel is 205"
    assert shape(source, rounded_otherwise(source)).startswith("rounding noise only")


@pytest.mark.parametrize("garbage", [False, True])
def test_shear(shape, source, reference, garbage):
    row = source[0].nbytes
    for pitch in [-(-row // 512) * 512, row + source.itemsize, row + 1, 4 * row]:
        text = shape(reference, written_with_pitch(source, pitch, garbage))
        assert f"rows of {row} bytes were written with a pitch of {pitch} bytes" in text
        text = shape(reference, read_with_pitch(source, pitch, garbage))
        assert f"read with a pitch of {pitch} bytes" in text


def test_width_in_pixels_for_the_pitch(shape):
    pixels = picture()
    got = np.array([pixels.ravel()[y * 150 :][:450] for y in range(101)]).reshape(pixels.shape)
    assert "read with a pitch of 150 bytes" in shape(pixels, got)


@pytest.mark.parametrize("garbage", [False, True])
def test_missing_parts(shape, source, reference, garbage):
    for (width, height), words in {
        (144, 101): "strip: the right 6 columns; 144x101",
        (150, 96): "strip: the bottom 5 rows;",
        (144, 96): "strip: the right 6 columns and the bottom 5 rows;",
        (16, 101): "strip: the right 134 columns;",
        (150, 1): "only the first row",
    }.items():
        text = shape(reference, only_corner(source, width, height, garbage))
        assert words in text
        assert text.endswith("unrelated values" if garbage else "the rest is 0")
    total = source.nbytes
    text = shape(reference, cut_short(source, total // 4, garbage))
    assert f"tail: only the first {total // 4} of {total} bytes arrived (1/4)" in text
    assert f"first 10000 of {total} bytes" in shape(reference, cut_short(source, 10000, garbage))


def test_missing_sizeof(diff):
    pixels = picture(dtype=np.float32, channels=1)
    assert "sizeof is missing" in diff(pixels, cut_short(pixels, pixels.size))


def test_flips_and_shifts(shape, source, reference):
    assert shape(reference, source[::-1]).startswith("flipped vertically")
    assert shape(reference, source[:, ::-1]).startswith("flipped horizontally")
    assert shape(reference, source[::-1, ::-1]).startswith("flipped on both axes")
    transposed = source.transpose(1, 0, 2)
    assert shape(reference, transposed).startswith("transposed: ")
    assert shape(reference[:, :101], transposed[:101]).startswith("transposed: ")
    assert shape(reference, like(source, transposed)).startswith("transposed in memory: written")
    assert shape(reference, np.rot90(source)) == "turned 90 degrees anticlockwise"
    for dx, dy in [(1, 0), (0, -1), (-3, 2), (60, 40)]:
        got = np.roll(source, (dy, dx), (0, 1))
        assert shape(reference, got).startswith(f"shifted by dx = {dx}, dy = {dy}:")
    got = np.pad(source, ((2, 0), (5, 0), (0, 0)))[:-2, :-5]
    assert shape(reference, got).endswith("dx = 5, dy = 2: got lies 5 right and 2 down")


@pytest.mark.parametrize("kind", ["smooth", "noise"])
@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.float32])
def test_channels_and_layouts(shape, kind, dtype):
    pixels = picture(kind, dtype)
    expected = rounded_otherwise(pixels)
    assert shape(expected, pixels[..., ::-1]).startswith("channels exchanged: got is BGR")
    assert shape(expected, pixels[..., [1, 2, 0]]).startswith("channels exchanged: got is GBR")
    assert shape(expected, pixels[::-1, :, ::-1]).endswith(
        "down), with red and blue exchanged (BGR)"
    )
    planes = like(pixels, pixels.transpose(2, 0, 1))
    assert shape(expected, planes) == "planar data taken for interleaved"
    got = pixels.reshape(3, 101, 150).transpose(1, 2, 0)
    assert shape(expected, got) == "interleaved data taken for planar"
    got = like(pixels, np.dstack([pixels, pixels[..., 0]]))
    assert shape(expected, got).endswith("pixels of 3 channels were written 4 samples apart")
    assert shape(expected, pixels * np.array([1, 0, 0], dtype)).endswith("0 and B is always 0")


def test_alpha_first(shape):
    pixels = picture(channels=4)
    assert "got is ARGB" in shape(pixels, pixels[..., [3, 0, 1, 2]])


@pytest.mark.parametrize("kind", ["smooth", "noise"])
def test_scales(shape, kind):
    floats = picture(kind, np.float32)
    assert shape(floats, rounded_otherwise(floats * 255)) == "scaled by 255"
    assert shape(floats * 255, rounded_otherwise(floats)) == "scaled by 1/255"
    narrow = picture(kind)
    wide = narrow.astype(np.uint16)
    for factor in [255, 256, 257]:
        assert shape(rounded_otherwise(wide), wide * factor) == f"scaled by {factor}"
    assert shape(wide * 257, wide) == "scaled by 1/257"
    assert shape(wide * 256, wide) == "scaled by 1/256"
    assert shape(narrow, np.rint(narrow / 255).astype(np.uint8)) == "scaled by 1/255"
    assert shape(narrow, narrow * np.uint8(255)).startswith("scaled by 255 and wrapped")
    mask = (narrow > 128).astype(np.uint8)
    assert shape(mask, mask * 255) == "scaled by 255"
    assert shape(mask, mask[::-1]).startswith("flipped vertically")


def test_other_changes_of_value(shape):
    pixels = picture(dtype=np.uint16)
    assert shape(rounded_otherwise(pixels), pixels.byteswap()).startswith("byte order")
    assert shape(pixels, ~pixels) == "inverted: got is 65535 - expected"
    assert shape(pixels // 2, pixels // 2 + 128) == "offset: every value is 128 too high"


@pytest.mark.parametrize("kind", ["smooth", "noise"])
@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize(("gain", "bias"), [(1.5, 0), (1, -0.3), (3, -1)])
def test_wrapped(shape, kind, dtype, gain, bias):
    exact = np.rint(picture(kind, dtype) * float(gain) + bias * white(dtype)).astype(np.int64)
    expected = rounded_otherwise(exact.clip(0, white(dtype)).astype(dtype))
    assert shape(expected, exact.astype(dtype)).startswith("wrapped instead of saturated")


def test_borders(shape, source, reference):
    got = np.pad(source[3:-3, 3:-3], ((3, 3), (3, 3), (0, 0)))
    assert shape(reference, got) == "borders only: 3 pixels wide"
    got = np.pad(source[:, 2:-2], ((0, 0), (2, 2), (0, 0)))
    assert shape(reference, got).endswith("(left 2, right 2, top 0, bottom 0)")


@pytest.mark.parametrize("kind", ["smooth", "noise"])
@pytest.mark.parametrize("border", [cv2.BORDER_CONSTANT, cv2.BORDER_REPLICATE])
def test_another_border_rule(shape, kind, border):
    pixels = picture(kind)
    got = cv2.blur(pixels, (9, 9), borderType=border)
    assert shape(cv2.blur(pixels, (9, 9)), got) == "borders only: 4 pixels wide"


def test_no_shape_without_evidence(shape, source):
    dtype, channels = source.dtype, source.shape[2]
    noisy = (source * 0.9 + picture("noise", dtype, channels, seed=5) * 0.1).astype(dtype)
    blurred = np.atleast_3d(cv2.GaussianBlur(source, (0, 0), 3))
    others = [picture(kind, dtype, channels, seed=2) for kind in ["smooth", "noise"]]
    others += [noisy, blurred, (source * 0.5).astype(dtype)]
    others += [np.vstack([source[:50], other[50:]]) for other in (noisy, blurred)]
    for area in [np.s_[-1, -1], np.s_[0, 0], np.s_[40, -1], np.s_[30:60, 40:90]]:
        others.append(source.copy())
        others[-1][area] = 0
    almost_flipped = source[::-1].copy()
    almost_flipped[50:53, 70:73] = 0
    for index, other in enumerate([*others, almost_flipped]):
        assert shape(source, other) == NONE, index


def test_a_shared_black_bar_is_no_evidence(shape):
    for padding in [((10, 0), (0, 0), (0, 0)), ((0, 0), (10, 0), (0, 0))]:
        pair = [np.pad(picture("noise", seed=seed), padding) for seed in (1, 2)]
        assert shape(*pair) == NONE


def test_huge_markers_do_not_pass_for_the_range(shape):
    depth = picture(dtype=np.float32, channels=1)
    depth[:70] = np.finfo(np.float32).max
    assert shape(depth, depth[:, ::-1]).startswith("flipped horizontally")


def test_plain_pictures_get_no_verdict(shape):
    flat = np.full((64, 64, 3), (10, 20, 30), np.uint8)
    assert shape(flat, flat[..., ::-1]) == NONE
    assert shape(flat, picture(width=64, height=64)) == NONE
    ramp = np.tile(np.arange(256, dtype=np.uint8), (40, 1))[..., None]
    assert shape(ramp, ramp[:, ::-1]).startswith("undecided")
    assert shape(ramp[:, :200], ramp[:, 10:210]).startswith("undecided")
    board = (np.indices((64, 64)) // 8).sum(0)[..., None].astype(np.uint8) % 2 * 255
    assert shape(board, board[::-1]).startswith("undecided")
    assert shape(board, picture("noise", channels=1, width=64, height=64)) == NONE
    page = np.full((101, 150, 3), 255, np.uint8)
    page[:30] = picture()[:30]
    stained = page.copy()
    stained[50:70, 40:90] = 20
    assert shape(page, stained) == NONE


def test_symmetry_leaves_the_simplest_flip(shape):
    half = picture()
    pixels = np.hstack([half, half[:, ::-1]])
    assert shape(pixels, pixels[::-1]) == "flipped vertically (upside down)"


@pytest.mark.parametrize(("width", "height"), [(1, 1), (1, 40), (40, 1), (2, 2), (3, 5)])
def test_tiny_pictures(shape, width, height):
    expected = picture("noise", width=width, height=height)
    got = picture("noise", width=width, height=height, seed=2)
    assert shape(expected, got, "-o", "where.png") == NONE
    assert shape(picture(), got, "-o", "where.png") == NONE


def test_tolerance_lets_a_shape_through_more_noise(shape):
    pixels = picture()
    got = pixels[::-1] + picture("noise", seed=3) % 5
    assert shape(pixels, got) == NONE
    assert shape(pixels, got, "--tolerance", "4").startswith("flipped vertically")


def test_other_sizes(diff, shape, source, reference):
    padded = np.pad(source, ((0, 0), (0, 42), (0, 0)))
    assert re.match(r"different: expected is 150x101 \w+, but got is 192x101", diff(source, padded))
    text = shape(reference, padded)
    assert text.startswith("the pitch taken for the width")
    assert f"pitch of {padded[0].nbytes} bytes" in text
    assert shape(reference, source.reshape(150, 101, -1)).startswith("width and height exchanged")
    assert shape(reference, source[:96, :144]).endswith("the top left 144x96 pixels match")
    assert shape(reference, source[2:-2, 2:-2]).endswith("the middle 146x97 pixels match")
    assert shape(reference, source[::2, ::2]) == NONE


def test_other_formats(diff, shape):
    pixels = picture()
    floats = (pixels / 255).astype(np.float32)
    grey = pixels[..., :1]
    with_alpha = np.dstack([pixels, np.full_like(grey, 255)])
    for expected, got, words in [
        (pixels, with_alpha, "alpha added"),
        (with_alpha, pixels, "alpha dropped"),
        (grey, grey.repeat(3, 2), "got is RGB where expected is Y"),
        (pixels, floats, "scaled by 1/255 (floats of 0 to 1)"),
        (floats, pixels, "scaled by 255"),
        (pixels, pixels.astype(np.float32), "f32 where expected is u8, and is compared as it is"),
        (pixels, pixels.astype(np.uint16) * 257, "scaled by 257"),
        (pixels, pixels.astype(np.uint16) * 256, "scaled by 256"),
    ]:
        text = diff(expected, got)
        assert words in text
        assert text.endswith("apart from that:\n  no pixel differs\n")
    assert shape(with_alpha, floats[::-1]).startswith("flipped vertically")


def test_floats_against_their_own_8_bit_copy(diff, shape):
    floats = picture(dtype=np.float32)
    narrow = (floats * 255).astype(np.uint8)
    assert shape(floats, narrow).startswith("rounding noise only")
    assert shape(floats, narrow[::-1]).startswith("flipped vertically")
    assert "within the tolerance" in diff(floats, narrow, "--tolerance", "0.004")


def test_the_picture_marks_exactly_the_differences(diff):
    expected = picture()
    got = expected.copy()
    got[10:40, 20:90, 1] ^= 128
    got[70:, :, 2] ^= 1
    diff(expected, got[:, :140], "-o", "where.pam")
    where = read_pam("where.pam")
    distance = np.abs(expected.astype(int) - got).max(2)[:, :140]
    np.testing.assert_array_equal((where[:, :140] == (255, 0, 0)).all(2), distance > 1)
    np.testing.assert_array_equal((where[:, :140] == (255, 210, 0)).all(2), distance == 1)
    assert (where[:, 140:] == (40, 90, 255)).all()
    diff(expected, expected, "-o", "where.pam", status=0)
    assert np.ptp(read_pam("where.pam"), axis=2).max() == 0


def test_one_pixel_shows_in_a_thumbnail(diff):
    expected = picture(width=3840, height=2160)
    got = expected.copy()
    got[1000, 3000, 0] ^= 1
    diff(expected, got, "-o", "where.pam")
    small = cv2.resize(read_pam("where.pam"), (384, 216), interpolation=cv2.INTER_AREA)
    rows, columns = np.nonzero(np.ptp(small, axis=2) > 128)
    assert len(rows) > 30
    assert np.hypot(rows.mean() - 100, columns.mean() - 300) < 2


def test_a_picture_on_standard_output_stays_clean(warpix):
    name = write_exactly("a", picture())
    done = warpix.run("diff", name, name, "-o", "/dev/stdout", encoding=None)
    assert done.stderr.startswith(b"equal")
    assert done.stdout.startswith(b"\x89PNG")
    assert done.stdout[-8:-4] == b"IEND"


def test_refusals(warpix):
    first, second = write_exactly("a", picture()), write_exactly("b", picture(seed=2))
    before = Path(second).read_bytes()
    Path("link.pam").symlink_to(second)
    for output in [first, f"./{second}", "link.pam"]:
        assert "also an input" in warpix.refuse("diff", first, second, "-o", output)
    assert Path(second).read_bytes() == before
    assert "two pictures" in warpix.refuse("diff", first)
    assert "'c.png' follows" in warpix.refuse("diff", first, second, "c.png")
    assert "%n.png: cannot read" in warpix.refuse("diff", first, "%n.png", "-o", "where.png")
    assert "where.txt" in warpix.refuse("diff", first, second, "-o", "where.txt")
    assert "no/where.png" in warpix.refuse("diff", first, second, "-o", "no/where.png")
    for value in ["-1", "nan", "1x"]:
        assert f"--tolerance is '{value}'" in warpix.refuse("diff", "--tolerance", value)


def test_help_and_manual(warpix):
    text = warpix.run("diff", "--help").stdout
    assert max(map(len, text.splitlines())) <= 80
    manual = (Path(__file__).parents[3] / "docs" / "diff.md").read_text()
    assert set(re.findall(r"--[a-z]+", text)) - {"--help"} <= set(re.findall(r"--[a-z]+", manual))
    for name in ["expected.png", "got.png"]:
        cv2.imwrite(name, picture())
    warpix.run(*shlex.split(text.split("Example:")[1])[1:])
    assert read_with_opencv("where.png").shape == (101, 150, 3)


@pytest.mark.parametrize("name", ["astronaut.png", "coffee.png", "rocket.jpg"])
def test_real_photos(shape, real_images, name):
    pixels = read_with_opencv(real_images / "photos" / name)
    height, width = pixels.shape[:2]
    expected = rounded_otherwise(pixels)
    blurred = cv2.GaussianBlur(pixels, (0, 0), 1.5)
    for got, words in [
        (written_with_pitch(pixels, 2048, False), "written with a pitch of 2048 bytes"),
        (read_with_pitch(pixels, 2048, True), "read with a pitch of 2048 bytes"),
        (only_corner(pixels, width - 8, height - 8), "right 8 columns and the bottom 8 rows"),
        (cut_short(pixels, pixels.size // 3), "(1/3)"),
        (np.roll(pixels, (1, -2), (0, 1)), "dx = -2, dy = 1"),
        (pixels[..., ::-1], "got is BGR"),
        (blurred, NONE),
    ]:
        assert words in shape(expected, got)
    sharp = 3 * pixels.astype(int) - 2 * blurred.astype(int)
    assert "wrapped" in shape(sharp.clip(0, 255).astype(np.uint8), sharp.astype(np.uint8))
