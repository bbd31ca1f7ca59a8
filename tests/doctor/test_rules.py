"""Correct programs that resemble mistakes, and mistakes in disguise."""

import json
from pathlib import Path

import pytest
from modelled import HOST, Program, Rows

WIDTH, HEIGHT, PIXELS = 1000, 600, 600_000
GRID, SHORT_GRID = (63, 38), (62, 37)
VGA = 640 * 480


@pytest.fixture
def program():
    return Program()


@pytest.fixture
def errors(warpix, program):
    """Checks the kinds of the program's errors, and returns their messages."""

    def check(*kinds):
        Path("a.trace").write_text(program.trace())
        warpix.run("doctor", "--replay", "a.trace", "--json", "a.json", status=int(bool(kinds)))
        findings = json.loads(Path("a.json").read_text())["findings"]
        found = [each for each in findings if each["severity"] == "error"]
        assert tuple(each["kind"] for each in found) == kinds
        return [each["message"] for each in found]

    return check


def filter_whole(program, source, target):
    program.launch(
        GRID, [source, target, WIDTH, HEIGHT], Rows(source, PIXELS), Rows(target, PIXELS)
    )


@pytest.mark.parametrize(("sizes", "rows"), [([640, 480], 480), ([1280, 720, 640], 384)])
def test_a_letterbox_is_no_exchanged_grid(program, errors, sizes, rows):
    given = sizes[0] * sizes[1] * 3
    source, square = program.uploaded(given), program.cleared(640 * 640 * 3)
    written = Rows(square, 640 * rows * 3)
    program.launch((40, rows // 16), [source, square, *sizes], Rows(source, given), written)
    program.download(square, 640 * 640 * 3)
    errors()


def test_flat_padding_is_no_short_grid(program, errors):
    source, square = program.uploaded(VGA), program.cleared(640 * 640)
    arguments = [source, square, 640, 480]
    program.launch((1200, 1), arguments, Rows(source, VGA), Rows(square, VGA), block=(256, 1))
    program.download(square, 640 * 640)
    errors()


def test_a_canvas_may_be_drawn_in_part(program, errors):
    canvas = program.cleared(PIXELS)
    program.launch((16, 16), [canvas, WIDTH, HEIGHT], written=Rows(canvas, 256, 256, WIDTH))
    program.download(canvas, PIXELS)
    errors()


def test_a_radius_is_no_count_of_planes(program, errors):
    source, target = (program.allocate(4 * VGA, managed=1) for _ in range(2))
    program.launch((40, 30), [source, target, 640, 480, 4], Rows(source, VGA), Rows(target, VGA))
    errors()


def test_one_plane_may_be_changed_in_place(program, errors):
    planes = program.uploaded(3 * VGA)
    program.launch((40, 30), [planes, 640, 480], Rows(planes, VGA), Rows(planes, VGA))
    program.download(planes, 3 * VGA)
    errors()


def test_managed_work_may_be_seen_and_reset(program, errors):
    image = program.uploaded(PIXELS, managed=1)
    filter_whole(program, image, image)
    program.copy(HOST, image, PIXELS)
    errors()


def test_a_copy_of_real_data_is_no_reversed_read_back(program, errors):
    current, previous = program.uploaded(PIXELS), program.allocate(PIXELS)
    program.launch(GRID, [previous, WIDTH, HEIGHT], written=Rows(previous, PIXELS))
    program.copy(current, previous, PIXELS)
    errors()


def test_a_timed_run_may_be_thrown_away(program, errors):
    source, target = program.uploaded(PIXELS), program.allocate(PIXELS)
    filter_whole(program, source, target)
    program.download(target, PIXELS)
    filter_whole(program, source, target)
    program.copy(HOST, target, PIXELS)
    errors()


def test_both_stages_of_a_short_grid_are_named_in_order(program, errors):
    buffers = [program.uploaded(PIXELS), program.allocate(PIXELS), program.allocate(PIXELS)]
    for pair in (buffers[:2], buffers[1:]):
        program.launch(
            SHORT_GRID, [*pair, WIDTH, HEIGHT], *(Rows(b, 992, 592, WIDTH) for b in pair)
        )
    program.download(buffers[2], PIXELS)
    first, second = errors("output-not-covered", "output-not-covered")
    assert (first[:13], second[:13]) == ("f (main.cu:5)", "f (main.cu:6)")


@pytest.mark.parametrize(
    ("scale", "rows"),
    [(1, (592, 992, HEIGHT)), (1, (992, 592, WIDTH, 8 * WIDTH)), (4, (1984, 1184, 2 * WIDTH))],
    ids=["transpose", "flip", "enlarge"],
)
def test_a_short_grid_shows_in_the_reads_of_moved_pixels(program, errors, scale, rows):
    source, target = program.uploaded(PIXELS), program.allocate(scale * PIXELS)
    read = Rows(source, 992, 592, WIDTH)
    program.launch(SHORT_GRID, [source, target, WIDTH, HEIGHT], read, Rows(target, *rows))
    program.download(target, scale * PIXELS)
    assert "8 columns and 8 rows of a 1000x600 input" in errors("output-not-covered")[0]


@pytest.mark.parametrize("managed_input", [0, 1])
def test_exchanged_managed_buffers(program, errors, managed_input):
    source = program.uploaded(PIXELS, managed=managed_input)
    target = program.allocate(PIXELS, managed=1)
    filter_whole(program, target, source)
    if managed_input:
        program.download(target, PIXELS)
    errors("swapped-buffers")


def test_exchanged_buffers_before_a_second_stage(program, errors):
    source, middle, last = (
        program.uploaded(PIXELS),
        program.cleared(PIXELS),
        program.cleared(PIXELS),
    )
    filter_whole(program, middle, source)
    filter_whole(program, middle, last)
    program.download(last, PIXELS)
    errors("swapped-buffers")


def test_exchanged_buffers_of_two_sizes_are_no_wrong_sizeof(program, errors):
    colour, grey = program.uploaded(3 * PIXELS), program.allocate(PIXELS)
    stray = f"{grey:#x}:{grey + 3 * PIXELS:#x}:1:0:0"
    arguments = [grey, colour, WIDTH, HEIGHT]
    program.launch(GRID, arguments, Rows(grey, PIXELS), Rows(colour, PIXELS), strays=stray)
    program.download(grey, PIXELS)
    errors("swapped-buffers")


def test_a_colour_read_back_without_sizeof(program, errors):
    source, target = program.uploaded(12 * PIXELS), program.allocate(12 * PIXELS)
    read, written = (Rows(each, 12 * PIXELS, size=4) for each in (source, target))
    program.launch(GRID, [source, target, WIDTH, HEIGHT], read, written)
    program.download(target, 3 * PIXELS)
    assert "sizeof" in errors("short-copy")[0]


@pytest.mark.parametrize("beyond", range(0, 4 * WIDTH, WIDTH))
def test_a_crash_without_a_pitch_is_out_of_bounds(program, errors, beyond):
    source, target = program.uploaded(PIXELS), program.allocate(PIXELS)
    wild = target + 2 * PIXELS + beyond
    stray = f"{wild:#x}:{wild + 4:#x}:4:1:0"
    program.launch(GRID, [source, target, WIDTH, HEIGHT], faulted=1, strays=stray)
    errors("out-of-bounds")


@pytest.mark.parametrize(("size", "given"), [(1024, 36), (16 * 24, 3 * 24)])
def test_a_table_with_spare_room_is_not_blamed_for_a_crash(program, errors, size, given):
    table = program.uploaded(size, given)
    program.launch(GRID, [table, WIDTH, HEIGHT], faulted=1, strays="0x10:0x11:1:1:0")
    errors("out-of-bounds")
