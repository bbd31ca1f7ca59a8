"""What a program built today relies on. The files in abi/ only ever gain lines."""

import re
from pathlib import Path

import pytest
from outside import HEADERS, INCLUDE, ROOT, build_folder, run

PINS = Path(__file__).parent / "abi"
LIBRARIES = ["libwarpix", "libwarpix_io"]
INCLUDES = "".join(f"#include <warpix/{header.name}>\n" for header in HEADERS)


def pinned_lines(name):
    return (PINS / f"{name}.txt").read_text().splitlines()


def pinned_functions(library):
    return [re.search(r"(\w+)\(", line)[1] for line in pinned_lines(library)]


def compile_after_headers(lines, *flags):
    Path("pins.c").write_text(INCLUDES + "\n".join(lines) + "\n")
    return run("cc", "-std=c11", "-Werror", "-I", INCLUDE, *flags, "pins.c")


def declarations():
    return compile_after_headers([], "-E", "-P")


def defined_symbols(library, *options):
    lines = run("nm", "--defined-only", "--extern-only", "--portability", *options, library)
    return {line.split()[0] for line in lines.splitlines() if line and not line.endswith(":")}


@pytest.mark.parametrize("library", LIBRARIES)
def test_soname_and_exported_symbols(library):
    path = build_folder() / f"{library}.so"
    assert defined_symbols(path, "--dynamic") == set(pinned_functions(library))
    assert re.search(r"SONAME +(\S+)", run("objdump", "-p", path))[1] == f"{library}.so.0"


@pytest.mark.parametrize("library", LIBRARIES)
def test_a_static_library_takes_none_of_a_programs_names(library):
    """Hidden symbols clash there too. C++ names are the kernels' and CUDA's own."""
    symbols = defined_symbols(build_folder() / f"{library}.a")
    assert [name for name in symbols if not name.startswith(("wpx_", "_Z", "__"))] == []


def test_signatures():
    """A second declaration of another type does not compile."""
    pinned = [name for library in LIBRARIES for name in pinned_functions(library)]
    assert set(re.findall(r"\b(wpx_\w+)\(", declarations())) == set(pinned)
    prototypes = [line for library in LIBRARIES for line in pinned_lines(library)]
    compile_after_headers(prototypes, "-fsyntax-only")


def test_enum_values():
    pinned = dict(map(str.split, pinned_lines("enums")))
    assert set(re.findall(r"\bWPX_\w+", declarations())) == set(pinned)
    checks = [f'_Static_assert({name} == {value}, "{name}");' for name, value in pinned.items()]
    compile_after_headers(checks, "-fsyntax-only")


def test_every_struct_has_a_layout_test():
    structs = re.findall(r"\b(?:struct|union) wpx_(\w+) *\{", declarations())
    tested = re.findall(r"CASE\((\w+)\)", (ROOT / "tests/core/test_layouts.c").read_text())
    assert sorted(structs) == sorted(tested)
