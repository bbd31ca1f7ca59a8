"""warpix as a part of another CMake project. Unoptimised and without CUDA, it builds in seconds."""

import shutil
from pathlib import Path

from outside import PROGRAMS, ROOT, build_and_blur, run


def repository_of_working_tree(folder):
    for name in ("cmake", "include", "src"):
        shutil.copytree(ROOT / name, folder / name)
    for name in ("CMakeLists.txt", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    git = ["git", "-C", folder, "-c", "user.name=test", "-c", "user.email="]
    for command in (["init", "--initial-branch=main"], ["add", "."], ["commit", "-m", "Snapshot"]):
        run(*git, *command, GIT_CONFIG_GLOBAL="/dev/null")
    return folder.as_uri()


def test_from_a_git_url(tmp_path):
    url = repository_of_working_tree(tmp_path / "repository")
    finding = f"""
        include(FetchContent)
        FetchContent_Declare(warpix GIT_REPOSITORY "{url}" GIT_TAG main)
        FetchContent_MakeAvailable(warpix)"""
    sources = dict.fromkeys(["warpix", "warpix_static"], PROGRAMS / "blur.cpp")
    build_and_blur("CXX", finding, sources, "-DWARPIX_CUDA=OFF", "-DCMAKE_BUILD_TYPE=")

    # The parent's settings stay its own, and it needs none of the codecs.
    cache = Path("build/CMakeCache.txt").read_text()
    assert "CMAKE_BUILD_TYPE:STRING=\n" in cache
    assert "WARPIX_IO:BOOL=OFF\n" in cache
    assert not Path("build/CPackConfig.cmake").exists()
