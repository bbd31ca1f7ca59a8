"""Fixtures for the command line's tests, which each run in an empty folder.

WARPIX_BIN names the program, and WARPIX_TEST_DATA, optionally, a folder of real images.
"""

import os
import subprocess
from collections import defaultdict
from itertools import count
from pathlib import Path

import pytest


class Warpix:
    """Runs the program and checks its exit status."""

    def __init__(self, binary):
        self.binary = binary

    def run(self, *arguments, status=0, **options):
        options = {"stdout": subprocess.PIPE, "encoding": "utf-8", **options}
        command = [self.binary, *map(str, arguments)]
        done = subprocess.run(command, stderr=subprocess.PIPE, timeout=120, check=False, **options)
        assert done.returncode == status, done.stderr
        return done

    def refuse(self, *arguments, **options):
        """Expects a failure that leaves no file behind, and returns its one-line message."""
        before = sorted(Path().rglob("*"))
        done = self.run(*arguments, status=2, **options)
        assert sorted(Path().rglob("*")) == before
        assert not done.stdout
        assert done.stderr.startswith("warpix: ")
        assert done.stderr.count("\n") == 1
        return done.stderr


@pytest.fixture(scope="session")
def warpix():
    if "WARPIX_BIN" not in os.environ:
        pytest.fail("set WARPIX_BIN to the path of the warpix program")
    return Warpix(Path(os.environ["WARPIX_BIN"]).resolve())


@pytest.fixture(scope="session")
def real_images():
    root = os.environ.get("WARPIX_TEST_DATA")
    if not root or not Path(root, "images").is_dir():
        pytest.skip("WARPIX_TEST_DATA names no folder of real images")
    return Path(root, "images").resolve()


@pytest.fixture(scope="session")
def machine_lines(warpix):
    return warpix.run("info").stdout.splitlines()


@pytest.fixture(scope="session")
def has_gpu(machine_lines):
    return any(line.startswith("GPU 0") for line in machine_lines)


@pytest.fixture(params=["cpu", "cuda"])
def device(request, has_gpu, machine_lines):
    if request.param == "cuda" and not has_gpu:
        if os.environ.get("WARPIX_REQUIRE_GPU") == "1":
            pytest.fail(machine_lines[-1])
        pytest.skip(machine_lines[-1])
    return request.param


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def pytest_configure(config):
    config.addinivalue_line("markers", "alone: needs a GPU that no other test is using")


def pytest_collection_modifyitems(items):
    """WARPIX_TEST_QUICK=1 keeps the first of each test's cases, and every fifth after it."""
    if os.environ.get("WARPIX_TEST_QUICK") == "1":
        cases = defaultdict(count)
        items[:] = [item for item in items if next(cases[item.function]) % 5 == 0]
