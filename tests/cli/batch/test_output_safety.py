"""An output appears whole or not at all, and never harms another file."""

import os
import resource
import signal
import stat
import subprocess
import time
from pathlib import Path

import pytest
from pictures import assert_same, noise, read_pam, read_with_opencv, write_pam


@pytest.fixture(autouse=True)
def source(in_empty_folder):
    write_pam("in.pam", noise())


def limit_file_size():
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))


# The small picture fails when the stream is closed, the large one inside the encoder.
@pytest.mark.parametrize("side", [20, 300])
@pytest.mark.parametrize("name", ["out.png", "out.jpg", "out.ppm"])
def test_a_failed_write_leaves_the_old_file(warpix, name, side):
    write_pam("in.pam", noise(width=side, height=side))
    Path(name).write_text("old")
    message = warpix.refuse("copy", "in.pam", "-o", name, preexec_fn=limit_file_size)
    assert message == f"warpix: {name}: cannot write: File too large\n"
    assert Path(name).read_text() == "old"


def test_a_full_device_is_reported(warpix):
    with open("/dev/full", "wb") as full:
        assert "No space left" in warpix.refuse("copy", "in.pam", "-o", "/dev/stdout", stdout=full)
        assert "No space left" in warpix.refuse("info", "in.pam", stdout=full)


def test_a_closed_pipe_is_reported(warpix):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        assert "Broken pipe" in warpix.refuse("copy", "in.pam", "-o", "/dev/stdout", stdout=pipe)


def test_a_named_pipe_is_written_through(warpix):
    os.mkfifo("pipe.pam")
    with open(os.open("pipe.pam", os.O_RDONLY | os.O_NONBLOCK), "rb") as pipe:
        warpix.run("copy", "in.pam", "-o", "pipe.pam")
        Path("received.pam").write_bytes(pipe.read())
    assert Path("pipe.pam").is_fifo()
    assert_same(read_pam("received.pam"), noise())


def test_redirected_standard_output_gets_png(warpix):
    with open("received", "wb") as received:
        warpix.run("copy", "in.pam", "-o", "/dev/stdout", stdout=received)
    assert Path("received").read_bytes().startswith(b"\x89PNG")
    assert_same(read_with_opencv("received"), noise())


@pytest.mark.parametrize("target_exists", [False, True])
def test_links_are_followed(warpix, target_exists):
    Path("folder").mkdir()
    if target_exists:
        Path("folder/target").write_text("old")
    Path("folder/link").symlink_to("target")
    Path("out.pam").symlink_to(Path("folder/link").absolute())
    warpix.run("copy", "in.pam", "-o", "out.pam")
    assert Path("out.pam").is_symlink()
    assert sorted(os.listdir("folder")) == ["link", "target"]
    assert_same(read_pam("folder/target"), noise())


def test_a_loop_of_links_is_refused(warpix):
    Path("out.pam").symlink_to("out.pam")
    assert "symbolic links" in warpix.refuse("copy", "in.pam", "-o", "out.pam")


def test_long_names(warpix):
    longest = "x" * 251 + ".pam"
    warpix.run("copy", "in.pam", "-o", longest)
    assert_same(read_pam(longest), noise())
    assert "too long" in warpix.refuse("copy", "in.pam", "-o", "x" + longest)


def test_a_new_file_follows_the_umask_and_a_replaced_one_keeps_its_mode(warpix):
    output = Path("out.png")
    warpix.run("copy", "in.pam", "-o", output, umask=0o027)
    assert stat.S_IMODE(output.stat().st_mode) == 0o640
    output.chmod(0o604)
    warpix.run("copy", "in.pam", "-o", output)
    assert stat.S_IMODE(output.stat().st_mode) == 0o604


@pytest.mark.skipif(os.geteuid() == 0, reason="root may write any file")
def test_a_read_only_file_is_not_replaced(warpix):
    Path("out.png").touch(0o444)
    assert "Permission denied" in warpix.refuse("copy", "in.pam", "-o", "out.png")


@pytest.mark.parametrize("output", ["in.pam", "./in.pam", "soft.pam", "hard.pam"])
def test_replacing_the_input_needs_in_place(warpix, output):
    os.symlink("in.pam", "soft.pam")
    os.link("in.pam", "hard.pam")
    arguments = ["copy", "--crop", "0,0,4,4", "in.pam", "-o", output]
    assert "--in-place" in warpix.refuse(*arguments)
    assert_same(read_pam("in.pam"), noise())
    assert "hard links" in warpix.refuse(*arguments, "--in-place")
    if output != "hard.pam":
        os.unlink("hard.pam")
        warpix.run(*arguments, "--in-place")
        assert_same(read_pam(output), noise()[:4, :4])


def start_and_await_writing(warpix, *arguments, **options):
    """The second plane is a pipe that nobody reads, so the first stays unfinished."""
    Path("out0.pam").write_text("old")
    os.mkfifo("out1.pam")
    process = subprocess.Popen([warpix.binary, *arguments], **options)
    while not list(Path().glob(".warpix-*")):
        assert process.poll() is None
        time.sleep(0.005)
    return process


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_an_interrupted_write_leaves_the_old_file(warpix, number):
    def listen():
        for ignored in [signal.SIGINT, signal.SIGHUP]:
            signal.signal(ignored, signal.SIG_DFL)

    process = start_and_await_writing(warpix, "split", "in.pam", "-o=out%d.pam", preexec_fn=listen)
    process.send_signal(number)
    assert process.wait(30) == -number
    assert Path("out0.pam").read_text() == "old"
    assert len(list(Path().glob(".warpix-*"))) == (number == signal.SIGKILL)


def test_an_ignored_signal_stays_ignored(warpix):
    def nohup():
        signal.signal(signal.SIGHUP, signal.SIG_IGN)

    process = start_and_await_writing(warpix, "split", "in.pam", "-o=out%d.pam", preexec_fn=nohup)
    process.send_signal(signal.SIGHUP)
    Path("out1.pam").read_bytes()
    assert process.wait(30) == 0
    assert_same(read_pam("out0.pam"), noise()[..., 0])
