"""What `cmake --install` gives an outside program. WARPIX_BUILD is the build folder."""

import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
EXAMPLE = ROOT / "examples" / "blur_buffer.c"
EXAMPLE_OUTPUT = "25 40 25\n"
HEADERS = sorted(path.name for path in (ROOT / "include" / "warpix").iterdir())


def run(*command, **environment):
    done = subprocess.run(
        list(map(str, command)), env={**os.environ, **environment}, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    folder = tmp_path_factory.mktemp("prefix")
    run("cmake", "--install", os.environ["WARPIX_BUILD"], "--prefix", folder)
    return folder


@pytest.fixture(scope="module")
def shared_library(prefix):
    return next(prefix.rglob("libwarpix.so"))


def test_command(prefix):
    assert run(prefix / "bin" / "warpix", "--version").startswith("warpix 0.")


@pytest.mark.parametrize("header", HEADERS)
@pytest.mark.parametrize(("language", "standard"), [("c", "c11"), ("c++", "c++17")])
def test_header_compiles_alone(prefix, header, language, standard):
    strict = ["-Wall", "-Wextra", "-pedantic", "-Werror", "-fsyntax-only", f"-std={standard}"]
    run("cc", *strict, "-I", prefix / "include", "-x", language, prefix / "include/warpix" / header)


def test_exports_only_the_api(prefix, shared_library):
    declared = "".join(path.read_text() for path in (prefix / "include/warpix").iterdir())
    symbols = run("nm", "--dynamic", "--defined-only", "--format=just-symbols", shared_library)
    assert "wpx_blur" in symbols.split()
    assert [symbol for symbol in symbols.split() if f"{symbol}(" not in declared] == []


@pytest.mark.parametrize("target", ["warpix", "warpix_static"])
def test_cmake_package(prefix, tmp_path, target):
    (tmp_path / "CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.22)
        project(outside C)
        find_package(warpix 0.1 REQUIRED {"static" if "static" in target else ""})
        add_executable(example "{EXAMPLE}")
        target_link_libraries(example warpix::{target})
    """)
    run("cmake", "-S", tmp_path, "-B", tmp_path, f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", tmp_path)
    assert run(tmp_path / "example") == EXAMPLE_OUTPUT


def test_pkg_config(shared_library, tmp_path):
    folder = shared_library.parent
    flags = run("pkg-config", "--cflags", "--libs", "warpix", PKG_CONFIG_PATH=f"{folder}/pkgconfig")
    run("cc", EXAMPLE, *shlex.split(flags), "-o", tmp_path / "example")
    assert run(tmp_path / "example", LD_LIBRARY_PATH=str(folder)) == EXAMPLE_OUTPUT


def compile_with_header(prefix, compiler, source, *flags):
    if not shutil.which(compiler):
        pytest.skip(f"{compiler} is not installed")
    command = [compiler, "-fsyntax-only", "-I", prefix / "include", *flags, "-"]
    source = f"#include <warpix/warpix.h>\n{source}\n"
    return subprocess.run(command, input=source, capture_output=True, text=True)


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_optional_numbers_compile_cleanly(prefix, compiler):
    source = """
        wpx_sharpen_params fixed = {WPX_PARAMS_INIT(sharpen), .amount = {.value = 0, .given = 1}};
        wpx_sharpen_params zeroed = {0};
        wpx_optional left_out = {0};
        wpx_sharpen_params made(int amount) {
            return (wpx_sharpen_params){WPX_PARAMS_INIT(sharpen), .amount = WPX_GIVEN(amount)};
        }"""
    strict = ["-xc", "-std=c11", "-pedantic-errors", "-Wall", "-Wextra"]
    done = compile_with_header(prefix, compiler, source, *strict)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("compiler", ["gcc", "clang"])
def test_a_bare_zero_is_diagnosed_as_documented(prefix, compiler):
    initialised = "wpx_sharpen_params params = {WPX_PARAMS_INIT(sharpen), .amount = 0};"
    assert (
        "missing-braces"
        in compile_with_header(prefix, compiler, initialised, "-xc", "-Wall").stderr
    )
    assigned = "void set(wpx_sharpen_params *params) { params->amount = 0; }"
    for language in ("-xc", "-xc++"):
        assert "wpx_optional" in compile_with_header(prefix, compiler, assigned, language).stderr
