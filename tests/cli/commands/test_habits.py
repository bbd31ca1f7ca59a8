"""Suggestions, the manual page and completion."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("bulr", "blur"),
        ("Blur", "blur"),
        ("convolv", "convolve"),
        ("sharpn", "sharpen"),
        ("help", "--help"),
        ("blur --sgima 2", "--sigma"),
        ("blur -sigma=2", "--sigma"),
        ("blur --skip", "--skip-existing"),
        ("convolve --normalise", "--normalize"),
        ("swirl --centre 1,1", "--center"),
        ("cloud --colour a.png", "--color"),
        ("diff --tolerence 1", "--tolerance"),
    ],
)
def test_a_slip_gets_a_suggestion(warpix, typed, meant):
    assert warpix.refuse(*typed.split()).endswith(f"did you mean '{meant}'?\n")


@pytest.mark.parametrize(
    "typed", ["xylophone", "x" * 300, "%n", "blur -x", "blur --radius", "blur ---"]
)
def test_no_suggestion_is_better_than_a_far_one(warpix, typed):
    assert "--help'" in warpix.refuse(*typed.split())


@pytest.fixture(scope="module")
def options_of(warpix):
    overview = warpix.run("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    helps = {
        name: warpix.run(name, "-h").stdout for name in re.findall(r"(?m)^  ([\w-]+)", overview)
    }
    return {
        name: re.findall(r"(?m)^  (?:-\w, )?(--[\w-]+)", text.split("Options:")[1])
        for name, text in helps.items()
    }


def test_the_manual_has_every_command_and_option(warpix, options_of):
    page = warpix.run("man").stdout
    mandoc = ["mandoc", "-Tascii", "-Owidth=200", "-Werror"]
    done = subprocess.run(mandoc, input=page, capture_output=True, text=True, check=True)
    text = re.sub(".\b", "", done.stdout)
    assert "--kernel '1 2 1; 2 4 2; 1 2 1' --normalize" in text
    shared = text.split("OPTIONS OF EVERY OPERATION")[1]
    for name, options in options_of.items():
        section = re.split(r"(?m)^   warpix ", text.split(f"\n   warpix {name}")[1])[0]
        assert [o for o in options if o not in section + shared] == ["--help"]


@pytest.fixture(scope="module")
def complete(warpix):
    script = warpix.run("completion").stdout

    def offered(line):
        words = shlex.join(["warpix", *line.split(" ")])
        call = f"COMP_WORDS=({words}); COMP_CWORD={line.count(' ') + 1}; _warpix"
        command = ["bash", "-c", f'{script}\n{call}; echo "${{COMPREPLY[@]}}"']
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()

    return offered


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("spl", "split"),
        ("--v", "--version"),
        ("blur --sigma-", "--sigma-x --sigma-y"),
        ("blur --border ref", "reflect reflect101"),
        ("blur --border = w", "wrap"),
        ("blur --device =", "auto cpu cuda"),
        ("blur --then sw", "swirl"),
        ("blur --sigma 2 --then swirl --st", "--style --strength"),
        ("blur --then = swirl --sty", "--style"),
        ("blur --sigma -", ""),
        ("blur -o ", ""),
        ("blur pho", ""),
        ("doctor -- ./program --", ""),
        ("$(touch${IFS}x) --", ""),
    ],
)
def test_completion(complete, line, expected):
    assert complete(line) == expected.split()
    assert not Path("x").exists()


def test_completion_has_every_option_and_only_values_that_work(warpix, complete, options_of):
    for name, options in options_of.items():
        assert sorted(complete(f"{name} --")) == sorted(options)
    pairs = {option: name for name, options in options_of.items() for option in options}
    for option, name in pairs.items():
        for value in complete(f"{name} {option} "):
            warpix.run(name, option, value, "--help")


@pytest.mark.parametrize(
    ("arguments", "cure"),
    [
        ("blur --sigma 2 sharpen", "write --then sharpen"),
        ("convert f32", "write --type f32"),
        ("gamma 2.2", "write --gamma 2.2"),
        ("blur --sigma 1 --then reorder bgr", "write --to bgr"),
    ],
)
def test_a_bare_word_is_shown_its_option(warpix, in_empty_folder, arguments, cure):
    Path("in.ppm").write_text("P3 1 1 255 1 2 3\n")
    assert cure in warpix.refuse(*arguments.split(), "in.ppm", "-o", "out.png")


def test_a_file_may_have_an_operations_name(warpix, in_empty_folder):
    Path("sharpen").write_text("P3 1 1 255 1 2 3\n")
    warpix.run("blur", "--sigma=1", "sharpen", "-o", "out.png")
