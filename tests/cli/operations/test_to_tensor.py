"""warpix to-tensor, against Pillow and NumPy."""

import io
from pathlib import Path

import numpy as np
import pytest
import tifffile
from bands import write_bands
from pictures import noise, write_with_opencv
from PIL import Image

MEAN = np.float32([0.485, 0.456, 0.406])
STD = np.float32([0.229, 0.224, 0.225])
SIZE = ["--width=16", "--height=12"]
LETTERBOX = ["--width=37", "--height=33", "--fit=letterbox"]
MODEL = [*SIZE, "--mean=0.485,0.456,0.406", "--std=0.229,0.224,0.225"]


def resized(path):
    with Image.open(path) as image:
        return np.asarray(image.convert("RGB").resize((16, 12), Image.Resampling.BILINEAR))


def expected(*paths):
    batch = np.float32([resized(path) for path in paths])
    return ((batch / np.float32(255) - MEAN) / STD).transpose(0, 3, 1, 2)


def check(path, wanted):
    np.testing.assert_array_equal(np.load(path), wanted, strict=True)


@pytest.fixture
def photos():
    names = ["RGB.jpg", "L.jpg", "P.png", "RGBA.png", "LA.png", "1.png", "RGB.tif"]
    for index, name in enumerate(names):
        Image.fromarray(noise(width=30 + 9 * index)).convert(Path(name).stem).save(name)
    return names


@pytest.mark.parametrize("threads", [1, 4])
def test_photos_of_every_kind_fill_one_tensor_in_order(warpix, device, photos, threads):
    names = [*photos, *reversed(photos)]
    warpix.run("to-tensor", *MODEL, *names, "-o", "x.npy", "--threads", threads, "--device", device)
    check("x.npy", expected(*names))


def test_a_folder_gets_a_file_for_each(warpix, photos):
    warpix.run("to_tensor", *MODEL, *photos[:4], "-o", "out/")
    for name in photos[:4]:
        check(f"out/{Path(name).stem}.npy", expected(name))


def test_a_pipe_gets_the_same(warpix, photos):
    done = warpix.run("to-tensor", *MODEL, *photos, "-o", "-", "--threads=4", encoding=None)
    check(io.BytesIO(done.stdout), expected(*photos))


@pytest.mark.parametrize(
    ("layout", "axes"), [("planar", (0, 1, 2, 3)), ("interleaved", (0, 2, 3, 1))]
)
def test_types_and_layouts(warpix, device, photos, layout, axes):
    start = ["to-tensor", "--layout", layout, "--device", device, *photos[:2], "-o", "x.npy"]
    warpix.run(*start, *MODEL, "--type=f16")
    check("x.npy", np.float16(expected(*photos[:2])).transpose(axes))
    warpix.run(*start, *SIZE, "--type=u8")
    whole = np.array([resized(name) for name in photos[:2]])
    check("x.npy", whole.transpose(0, 3, 1, 2).transpose(axes))


def test_it_ends_a_chain_and_keeps_the_size(warpix, device, photos):
    steps = ["resize", *SIZE, "--filter=bilinear", "--then", "to-tensor", *MODEL[2:]]
    warpix.run(*steps, photos[0], "-o", "x.npy", "--device", device)
    check("x.npy", expected(photos[0]))


@pytest.mark.parametrize(
    ("steps", "name", "channels"),
    [
        ("to-tensor --keep-channels", "L.jpg", 1),
        ("to-tensor --keep-channels", "RGBA.png", 4),
        ("to-tensor --raw-numbers --type u8 --filter nearest", "P.png", 1),
        ("color --to gray --then to-tensor", "RGBA.png", 1),
        ("reorder --to rgba --then to-tensor", "RGB.jpg", 4),
    ],
)
@pytest.mark.usefixtures("photos")
def test_chosen_channels_stay(warpix, steps, name, channels):
    warpix.run(*steps.split(), *SIZE, name, "-o", "x.npy")
    assert np.load("x.npy").shape == (1, channels, 12, 16)


def test_transparency_needs_a_choice(warpix, device):
    image = Image.fromarray(noise(4))
    image.save("in.png")
    start = ["to-tensor", *MODEL, "in.png", "-o", "x.npy", "--device", device]
    assert "in.png: the picture has transparency: add --background" in warpix.refuse(*start)
    warpix.run(*start, "--no-premultiply")
    check("x.npy", expected("in.png"))
    warpix.run(*start, "--background=black")
    Image.alpha_composite(Image.new("RGBA", image.size, "black"), image).save("flat.png")
    check("x.npy", expected("flat.png"))


def test_each_depth_is_divided_by_its_own_white(warpix):
    write_with_opencv("8.png", noise())
    write_with_opencv("16.png", noise().astype(np.uint16) * 257)
    files = ["8.png", "16.png", "-o", "x.npy"]
    assert "--divisor cannot suit both" in warpix.refuse("to-tensor", "--divisor=1", *files)
    assert "16.png: --type is u8" in warpix.refuse("to-tensor", "--type=u8", *files)
    warpix.run("to-tensor", *files)
    planes = np.array([noise().transpose(2, 0, 1)] * 2)
    check("x.npy", planes / np.float32(255))
    warpix.run("color", "--to=rgb", "--type=u8", "--then", "to-tensor", "--divisor=1", *files)
    check("x.npy", np.float32(planes))


@pytest.mark.parametrize("dtype", ["float32", "uint16", "int16"])
def test_values_need_a_divisor(warpix, device, dtype):
    write_bands("in.tif", noise().astype(dtype))
    files = ["in.tif", "-o", "x.npy", "--device", device]
    message = warpix.refuse("to-tensor", *files)
    assert "in.tif: the samples are values" in message
    assert "add --divisor" in message
    assert "add --divisor" in warpix.refuse("blur", "--sigma=1", "--then", "to-tensor", *files)
    planes = np.float32([noise().transpose(2, 0, 1)])
    for steps, divisor in [
        ("to-tensor --divisor=255", 255),
        ("convert --type=u8 --scale=1 --then to-tensor", 255),
        ("convert --type=f32 --scale=0.5 --then to-tensor", 2),
    ]:
        warpix.run(*steps.split(), *files)
        check("x.npy", planes / np.float32(divisor))


def test_a_dark_frame_of_video_is_no_picture_of_values(warpix):
    np.uint16([[65 << 6] * 2] * 2 + [[512 << 6] * 2]).tofile("in.yuv")
    yuv = ["--yuv-in=p010", "--yuv-size=2x2", "--yuv-matrix=bt709", "--yuv-range=limited"]
    warpix.run("to-tensor", *yuv, "in.yuv", "-o", "x.npy")
    check("x.npy", np.full((1, 3, 2, 2), round(65535 / 876), np.float32) / np.float32(65535))


@pytest.mark.parametrize("dtype", ["uint8", "uint16"])
@pytest.mark.parametrize("option", [[], ["--raw-numbers"]])
def test_a_mask_is_padded_with_its_nodata_or_a_given_label(warpix, device, dtype, option):
    labels = (noise(1) % 4).astype(dtype)
    start = ["to-tensor", *LETTERBOX, "--filter=nearest", "in.tif", "-o", "x.npy", *option]
    start += [f"--type=u{8 * labels.itemsize}", "--device", device]
    planes = np.array([[labels[..., 0]] * (1 if option else 3)])
    padded = np.pad(planes, [(0, 0), (0, 0), (5, 5), (0, 0)], constant_values=255)
    write_bands("in.tif", labels)
    assert "give the label to pad with" in warpix.refuse(*start)
    warpix.run(*start, "--pad=255")
    check("x.npy", padded)
    write_bands("in.tif", labels, nodata=255)
    warpix.run(*start)
    check("x.npy", padded)


@pytest.mark.usefixtures("photos")
def test_padding_of_indices_and_of_alpha(warpix):
    start = ["to-tensor", *LETTERBOX, "--type=u8", "-o", "x.npy"]
    warpix.run(*start, "--raw-numbers", "--filter=nearest", "P.png")
    assert not np.load("x.npy")[:, :, 0].any()
    assert "add --keep-channels" in warpix.refuse(*start, "--pad=1,2,3,0", "RGBA.png")
    warpix.run(*start, "--pad=1,2,3,0", "--keep-channels", "RGBA.png")
    assert np.load("x.npy")[0, :, 0, 0].tolist() == [1, 2, 3, 0]


def test_nan_is_no_padding_for_a_tensor(warpix):
    write_bands("in.tif", noise(1, np.float32), nodata=np.nan)
    assert "finite value as --pad" in warpix.refuse(
        "to-tensor", *LETTERBOX, "in.tif", "-o", "x.npy"
    )


def test_twelve_bits(warpix):
    Path("in.pgm").write_bytes(b"P5 1 1 4095\n\x0f\xff")
    start = ["to-tensor", "in.pgm", "-o", "x.npy"]
    assert "its white is 4095" in warpix.refuse(*start, "--raw-numbers")
    assert "--divisor has two readings" in warpix.refuse(*start, "--divisor=1")
    warpix.run(*start)
    check("x.npy", np.ones((1, 3, 1, 1), np.float32))
    warpix.run(*start, "--raw-numbers", "--divisor=1")
    check("x.npy", np.full((1, 1, 1, 1), 4095, np.float32))


def test_raw_frames_and_pages_are_a_batch(warpix):
    noise(3, width=38, height=33).tofile("in.yuv")
    yuv = ["--yuv-in=nv12", "--yuv-size=38x22", "--yuv-matrix=bt709", "--yuv-range=limited"]
    warpix.run("copy", *yuv, "in.yuv", "-o", "stack.tif")
    for index in range(3):
        Image.fromarray(tifffile.imread("stack.tif", key=index)).save(f"{index}.png")
    for source in ([*yuv, "in.yuv"], ["stack.tif"]):
        warpix.run("to-tensor", *MODEL, *source, "-o", "x.npy")
        check("x.npy", expected("0.png", "1.png", "2.png"))
    message = warpix.refuse("to-tensor", "0.png", "stack.tif", "-o", "x.npy")
    assert "stack.tif: it has 3 pages" in message


def test_a_bad_picture_is_named_and_harms_no_file(warpix, photos):
    Path("bad.jpg").write_bytes(Path(photos[0]).read_bytes()[:700])
    Path("x.npy").write_text("earlier")
    assert "bad.jpg: " in warpix.refuse("to-tensor", *SIZE, *photos, "bad.jpg", "-o", "x.npy")
    assert Path("x.npy").read_text() == "earlier"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("to-tensor --type bf16 RGB.jpg", "NumPy's .npy format does not have"),
        ("to-tensor --threads 1 RGB.jpg L.jpg", "L.jpg: it comes to 39x23, but RGB.jpg to 30x23"),
        ("to-tensor --keep-channels --width 4 --height 4 RGB.jpg L.jpg", "channels"),
        ("to-tensor --keep-channels --mean 0.1,0.2,0.3 L.jpg", "the tensor has 1 channel"),
        ("to-tensor --std 0 RGB.jpg", "--std"),
        ("to-tensor --mean 123,116,103 RGB.jpg", "--divisor"),
        ("to-tensor --then blur RGB.jpg", "put that one last"),
        ("to-tensor --format png RGB.jpg", "leave out --format"),
        ("to-tensor RGB.jpg --output x.png", "name a .npy"),
        ("to-tensor band.tif", "a band, not alpha"),
        ("to-tensor holes.tif", "missing samples"),
        ("convert --type f32 --then to-tensor RGB.jpg", "it takes white as 1"),
    ],
)
@pytest.mark.usefixtures("photos")
def test_mistakes_are_explained(warpix, arguments, words):
    write_bands("band.tif", noise(4))
    write_bands("holes.tif", noise(1), nodata=noise(1)[0, 0, 0])
    command, *rest = arguments.split()
    assert words in warpix.refuse(command, "-o", "x.npy", *rest)


def test_the_help_offers_nothing_that_only_pictures_take(warpix):
    text = warpix.run("to-tensor", "--help").stdout
    assert "a .npy file" in text
    assert not [word for word in [".tif", "--quality", "--yuv-out", "--format"] if word in text]
