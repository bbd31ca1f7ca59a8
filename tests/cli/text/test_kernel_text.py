"""Kernels as people type and save them give the clean one's weights, or a message with the line."""

import io
import os
import subprocess
from pathlib import Path

import numpy as np
import pytest
from pictures import noise, read_with_opencv, write_exactly

WEIGHTS = np.array([[-0.5, 0.25, 1], [2, 0, -1.5]])
CLEAN = "-0.5 0.25 1\n2 0 -1.5\n"
CSV = CLEAN.replace(" ", ",")
EUROPEAN = CLEAN.replace(" ", ";").replace(".", ",")


def weights_read(warpix, shape, *options, **run_options):
    """The kernel as warpix read it, with a margin of zeros: its response to one bright pixel."""
    impulse = np.zeros((shape[0] + 2, shape[1] + 2), np.float32)
    impulse[1, 1] = 1
    fixed = ["--flip", "--anchor", "0,0", "--border", "constant", write_exactly("in", impulse)]
    warpix.run("convolve", *options, *fixed, "-o", "out.pfm", **run_options)
    return read_with_opencv("out.pfm")[..., 0]


def assert_reads_as(warpix, text, expected):
    expected = np.array(expected, np.float32)
    Path("k.txt").write_bytes(text.encode())
    for options in [("--kernel-file", "k.txt"), ("--kernel", text)]:
        np.testing.assert_array_equal(
            weights_read(warpix, expected.shape, *options), np.pad(expected, 1)
        )


def saved_by_numpy():
    stream = io.StringIO()
    np.savetxt(stream, WEIGHTS, header="2 rows, 3 columns")
    return stream.getvalue()


SPELLINGS = {
    "clean": CLEAN,
    "one line": "-0.5 0.25 1; 2 0 -1.5",
    "one line, commas": "-0.5,0.25,1;2,0,-1.5;\n",
    "one line, decimal commas": "-0,5 0,25 1; 2 0 -1,5",
    "one line under a comment": "# edges\n\n-0.5 0.25 1; 2 0 -1.5\n",
    "aligned": "  -0.5  +.25   1\n     2     0  -1.5  ",
    "tabs": CLEAN.replace(" ", "\t"),
    "tabs that align": "-0.5\t0.25\t1\n2\t\t0\t\t-1.5\n",
    "tabs, unused cells": "\t\t\t\t\n\t-0.5\t0.25\t1\t\n\t2\t0\t-1.5\t\n",
    "tabs, decimal commas": EUROPEAN.replace(";", "\t"),
    "commas": CSV,
    "commas and spaces": CSV.replace(",", ", "),
    "semicolons": CSV.replace(",", ";"),
    "semicolons, decimal commas": EUROPEAN,
    "bom and crlf": "\ufeff" + EUROPEAN.replace("\n", "\r\n"),
    "cr": CSV.replace("\n", "\r"),
    "blank lines": "\n" + CLEAN.replace("\n", "\n \n"),
    "unused cells": ",,,,\n,-0.5,0.25,1,\n,,,,\n,2,0,-1.5,\n",
    "comments": "# 1 2 3\n% 4 5 6\n-0.5 0.25 1 # top\n// 7 8 9\n2 0 -1.5 // [end\n",
    "titles": "Größe 3 x 2 [draft], sigma = 1.5\nKernel 1\n-------\n" + CLEAN,
    "header": "sep=;\nx0;x1;x2\n" + EUROPEAN,
    "quoted": '"-0.5","0.25","1"\n"2","0","-1.5"\n',
    "quoted decimal commas": '"-0,5","0,25",1\n2,0,"-1,5"\n',
    "typeset": CLEAN.replace("-", "\u2212").replace(" ", "\u00a0"),
    "word processor": CLEAN.replace("-", "\u2013"),
    "fractions": "-1/2 1/4 9/9\n4/2 0/7 -3/2\n",
    "numpy print": str(WEIGHTS),
    "numpy repr": repr(WEIGHTS.astype(np.float32)),
    "numpy wrapped": np.array2string(WEIGHTS, max_line_width=16),
    "numpy savetxt": saved_by_numpy(),
    "python": f"kernel = np.array({WEIGHTS.tolist()})",
    "json": "[\n [\n  -0.5,\n  0.25,\n  1\n ],\n [\n  2,\n  0,\n  -1.5\n ]\n]\n",
    "pytorch": f"tensor([[{WEIGHTS.tolist()}]])",
    "matlab": "k = [-0.5 0.25 1;\n     2 0 -1.5];\n",
    "markdown": f"```text\n{CLEAN}```\n",
    "braces": "{{-0.5, 0.25, 1}, {2, 0, -1.5}}",
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_spellings(warpix, spelling):
    assert_reads_as(warpix, SPELLINGS[spelling], WEIGHTS)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("7", [[7]]),
        ("1/9", [[1 / 9]]),
        ("1,2,3", [[1, 2, 3]]),
        ("[1;2;3]", [[1], [2], [3]]),
        ("1;2\n3;4", [[1, 2], [3, 4]]),
        ("1, 2;3, 4", [[1, 2], [3, 4]]),
        ("1 5\n2 6", [[1, 5], [2, 6]]),
        ("# edges\n1 5\n2 6", [[1, 5], [2, 6]]),
        ("0,1\n-1,0", [[0, 1], [-1, 0]]),
        ("0,1,0\n0,1,0", [[0, 1, 0], [0, 1, 0]]),
        ("0.0,1,2\n1,2,1", [[0, 1, 2], [1, 2, 1]]),
        ("1.000;2.500\n3.000;4.000", [[1, 2.5], [3, 4]]),
        ("1.1250;2\n3;4", [[1.125, 2], [3, 4]]),
        ("#NOTE 1\n1 2 #TOP\n3 4", [[1, 2], [3, 4]]),
        ("0,25 0,5 0,25", [[0.25, 0.5, 0.25]]),
        ("0,25;0,5\n0,5;0,25", [[0.25, 0.5], [0.5, 0.25]]),
        ("0,125;1,500\n1;2", [[0.125, 1.5], [1, 2]]),
    ],
)
def test_shapes(warpix, text, expected):
    assert_reads_as(warpix, text, expected)


@pytest.mark.parametrize(
    ("text", "expected"), [("1;2;3", [[1], [2], [3]]), ("1,2;3,4", [[1, 2], [3, 4]])]
)
def test_in_an_option_a_semicolon_always_ends_a_lone_lines_row(warpix, text, expected):
    got = weights_read(warpix, np.shape(expected), "--kernel", text)
    np.testing.assert_array_equal(got, np.pad(expected, 1))


SQUARE = np.array([[1, 2, 1], [2, 4, 2], [1, 2, 1]])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("3 2 4 0\n" + CLEAN, WEIGHTS / 4),
        ("3 2 \n" + CLEAN, WEIGHTS),
        ("3,2,-0.5,0\r\n" + CSV.replace("\n", ",\r\n"), WEIGHTS * -2),
        ("3\t2\t\n" + CLEAN.replace(" ", "\t"), WEIGHTS),
        ("# edges\n3;2;0,5;0\n" + EUROPEAN, WEIGHTS * 2),
        ("1 2 2\n1\n3\n", [[0.5], [1.5]]),
        ("5 1 8\n1 2 2 2 1\n", [[0.125, 0.25, 0.25, 0.25, 0.125]]),
        ("3 3 16\n1 2 1\n2 4 2\n1 2 1\n", SQUARE / 16),
        ("4 4 16 0\n" + "1 1 1 1\n" * 4, np.full((4, 4), 1 / 16)),
        # These have no header.
        ("3.0 2 1\n" + CLEAN, [[3, 2, 1], *WEIGHTS]),
        ("3 2 0\n" + CLEAN, [[3, 2, 0], *WEIGHTS]),
        ("3 3 1\n" + CLEAN, [[3, 3, 1], *WEIGHTS]),
        (f"[3 2 1\n{CLEAN}]", [[3, 2, 1], *WEIGHTS]),
        ("2 1; 1 2", [[2, 1], [1, 2]]),
    ],
)
def test_libvips_matrices(warpix, text, expected):
    assert_reads_as(warpix, text, expected)


@pytest.mark.parametrize("name", ["edges.mat", "EDGES.CON"])
def test_a_libvips_name_tells_a_header_from_a_row(warpix, name):
    Path(name).write_text("3 2 2\n" + CLEAN)
    got = weights_read(warpix, WEIGHTS.shape, "--kernel-file", name)
    np.testing.assert_array_equal(got, np.pad(WEIGHTS / 2, 1))


def test_a_libvips_offset_adds_to_the_bias(warpix):
    Path("k.mat").write_text("3 2 2 128\n" + CLEAN)
    got = weights_read(warpix, WEIGHTS.shape, "--kernel-file", "k.mat", "--bias", 3)
    np.testing.assert_array_equal(got, np.pad(WEIGHTS / 2, 1) + 131)


def test_standard_input(warpix):
    got = weights_read(warpix, WEIGHTS.shape, "--kernel-file", "-", input=EUROPEAN)
    np.testing.assert_array_equal(got, np.pad(WEIGHTS, 1))


def test_a_title_as_wide_as_a_row_is_skipped_aloud(warpix):
    source = write_exactly("in", noise())
    done = warpix.run("convolve", "--kernel", "n/a\n1\n2", source, "-o", "out.pam")
    assert done.stderr == "warpix: --kernel: line 1: skipped as a title\n"


BINOMIAL = "1 2 1\n2 4 2\n1 2 1"
FACTORS = [
    "1/16 *",
    "1/16*",
    "0.0625 *",
    "1/16 x",
    "0.0625 x",
    "k = 1/16 * ...",
    "k = scale .* ...",
    "scale 1/16",
    "k = 1.0 / 16",
    "(1/16) \u00d7",
    "\u00bc \u00b7",
    r"\frac{1}{16} \times",
]


@pytest.mark.parametrize(
    "text",
    [f"{factor}\n{BINOMIAL}" for factor in FACTORS]
    + [f"1/16 *\nGaussian\n{BINOMIAL}", f"k = 1/16 * [{BINOMIAL}]", "1/4*[1 2 1]"],
    ids=lambda text: ascii(text[:16]),
)
def test_a_factor_is_no_title(warpix, text):
    source = write_exactly("in", noise())
    message = warpix.refuse("convolve", "--kernel", text, source, "-o", "out.pam")
    assert message.startswith("warpix: --kernel: line 1: ")
    assert "looks like a factor" in message
    assert "--normalize" in message


@pytest.mark.parametrize(
    ("title", "notice"),
    [
        ("divisor=16", "line 1: skipped as a title, so its numbers are not used"),
        ("divide by 16", "line 1: skipped as a title, so its numbers are not used"),
        ("Gaussian 3*3\nweights", "line 1: skipped as a title, so its numbers are not used"),
        (
            "**Blur 2**\nmade on 1/2/2024",
            "lines 1 to 2: skipped as titles, so their numbers are not used",
        ),
        ("Sobel x", None),
        ("kernel_v2", None),
        ("# 1/16 *", None),
    ],
)
def test_a_title_with_a_number_is_skipped_aloud(warpix, title, notice):
    source = write_exactly("in", noise())
    done = warpix.run("convolve", "--kernel", f"{title}\n{BINOMIAL}", source, "-o", "out.pam")
    assert done.stderr == (f"warpix: --kernel: {notice}\n" if notice else "")


def test_the_locale_changes_nothing(warpix):
    if not Path("/usr/share/i18n/locales/de_DE").exists():
        pytest.skip("the locales' sources are not installed")
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", "./comma"], check=True)
    german = {**os.environ, "LOCPATH": str(Path.cwd()), "LC_ALL": "comma"}
    assert subprocess.check_output(["locale", "decimal_point"], env=german) == b",\n"
    for text in [CSV, EUROPEAN]:
        got = weights_read(warpix, WEIGHTS.shape, "--kernel", text, env=german)
        np.testing.assert_array_equal(got, np.pad(WEIGHTS, 1))


REFUSED = {
    "1 2 1\r\n\r\n2 4\r\n": "line 3: row 2 has 2 weights, but row 1 has 3",
    "3 2 1\n1 2 1\n2 4 2\n": "line 1: '3 2 1' could be weights, or libvips's header of a 3x2",
    "2 2\n1 -1\n-1 1\n": "line 1: '2 2' could be weights",
    "3 3 10 0\n1 2 1\n2 4 2\n": "if row 1 is libvips's header, give 3 rows below it",
    "3 2 10 0\n1 2 1\n2 4\n": "line 3: row 2 has 2 weights, but row 1 has 3",
    "1 1 1e-30\n1e30\n": "line 1: a scale of 1e-30 makes a weight too large",
    "1 2; 3": "line 1: row 2 has 1 weight, but row 1 has 2",
    "1 2 l\n2 4 2\n": "line 1: 'l' is not a weight",
    "1 2 1 the top row here\n2 4 2\n": "line 1: 'the' is not a weight",
    "1 x\n2 4\n": "line 1: this is a title or a mistyped row",
    "nan nan\n2 4\n": "line 1: 'nan' is not a weight",
    "1 2\x1b[0m\n2 4]\n": "line 1: '2?' is not a weight",
    "1 2\n3 4\nTotal\n": "line 3: 'Total' is not a weight",
    "1,#N/A\n1,#N/A\n": "line 1: '#N/A' is not a weight",
    "#DIV/0!,2\n3,4\n": "line 1: '#DIV/0!' is not a weight",
    "1\t#REF!\n3\t#REF!\n": "line 1: '#REF!' is not a weight",
    "about 0.5,1,2\n3,4,5\n": "line 1: 'about' is not a weight",
    "about 0.25\n0.5\n0.25\n": "line 1: this is a title or a mistyped row",
    "0,1,2\n1,2,1\n": "line 1: '0,1,2' could be column numbers",
    ",0,1,2\n0,1,2,1\n": "line 1: ',0,1,2' could be column numbers",
    '1,2,1\n2,"4,000",2\n': "line 2: the comma in '4,000' can be read in two ways",
    "1;2\n4.000;2\n": "line 2: the point in '4.000' can be read in two ways",
    "1 1e39\n": "line 1: '1e39' is not a weight",
    "1 10%\n": "line 1: '10%' is not a weight",
    "1 1/0\n": "line 1: '1/0' is not a weight",
    "1 1e999\n": "line 1: '1e999' is not a weight",
    "[[1 2]] / 3": "line 1: '/' is not a weight",
    "1,2,3\n1,,3\n": "line 2: a cell is empty",
    "1,2\n,1,2\n": "line 2: a cell is empty",
    "1 2; 3 4\n5 6; 7 8\n": "line 1: both blanks and ';'",
    "0,25\n0,5\n0,25\n": "line 1: the comma in '0,25' can be read in two ways",
    "0,25;0,5;0,25\n": "line 1: ';' could part columns or rows",
    "# k\n1;2;1\r\n": "line 2: ';' could part columns or rows",
    '"1,5";"2,5"\n': "line 1: ';' could part columns or rows",
    "1\t\t\n\t1\t\n\t\t1\n": "line 2: a cell is empty",
    "-1\t\t1\n-2\t\t2\n": "line 1: a cell is empty",
    "0;1;2\n1;2;1\n": "line 1: '0;1;2' could be column numbers",
    "0\t1\t2\n1\t2\t1\n": "line 1: '0?1?2' could be column numbers",
    ",a,b\n0,5,6\n1,7,8\n": "line 1: the first column has no name and could be row numbers",
    '"","V1","V2"\n"1",5,6\n"2",7,8\n': "line 1: the first column has no name",
    "1 2\n1,000 2,000\n": "line 2: the comma in '1,000' can be read in two ways",
    "1.000;2\n0,5;1\n": "line 2: the comma in '0,5' can be read in two ways",
    "# k\n[[1 2]\n [3 4]\n": "line 2: a bracket is never closed",
    "[[[1 2]\n  [3 4]]\n\n [[5 6]\n  [7 8]]]": "line 4: '[' starts a second matrix",
    "1\u00a0200,5\t2\n": "line 1: both spaces and tabs",
    "1 2]\n": "line 1: ']' closes no bracket",
    "": "the file is empty",
    "only a title\n": "there are no weights",
    "1 " * 256: "the kernel's width is 256: use 1 to 255",
    "1\0 \x002\0": "is not UTF-8 text",
}


@pytest.mark.parametrize("text", REFUSED, ids=lambda text: ascii(text[:24]))
def test_refused(warpix, text):
    Path("k.csv").write_bytes(text.encode())
    message = warpix.refuse(
        "convolve", "--kernel-file", "k.csv", write_exactly("in", noise()), "-o", "out.pam"
    )
    assert message.startswith("warpix: k.csv")
    assert REFUSED[text] in message
