"""What a program built today relies on. The files in abi/ pin each library's functions, enum values
and structs, with each field's offset and the whole size. They only ever gain lines and fields."""

import re
from pathlib import Path

import pytest
from outside import HEADERS, INCLUDE, build_folder, run

PINS = Path(__file__).parent / "abi"
LIBRARIES = ["libwarpix", "libwarpix_io"]
INCLUDES = "".join(f"#include <warpix/{header.name}>\n" for header in HEADERS)


def pinned(pattern, libraries=LIBRARIES):
    text = "".join((PINS / f"{library}.txt").read_text() for library in libraries)
    return re.findall(f"(?m)^{pattern}$", text)


def pinned_functions(library):
    return pinned(r".*?(\w+)\(.*;", [library])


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
    names = {name for library in LIBRARIES for name in pinned_functions(library)}
    assert set(re.findall(r"\b(wpx_\w+)\(", declarations())) == names
    compile_after_headers(pinned(".*;"), "-fsyntax-only")


def assert_at_compile_time(conditions):
    checks = [f'_Static_assert({condition}, "{condition}");' for condition in conditions]
    compile_after_headers(checks, "-fsyntax-only")


def test_enum_values():
    values = dict(pinned(r"(\w+) = (.*)"))
    assert set(re.findall(r"\bWPX_\w+", declarations())) == set(values)
    assert_at_compile_time(f"{name} == {value}" for name, value in values.items())


def test_struct_layouts():
    """Each field ends where the next starts: one added in padding would read a caller's garbage."""
    structs = pinned(r"(\w+) \{ (.*) \} (\d+)")
    declared = re.findall(r"\b(?:struct|union) (wpx_\w+) *\{", declarations())
    assert sorted(declared) == sorted(name for name, _, _ in structs)
    conditions = []
    for name, listed, size in structs:
        fields = [field.split("@") for field in listed.split()]
        ends = [offset for _, offset in fields[1:]] + [size]
        conditions += [f"sizeof({name}) == {size}", f"{fields[0][1]} == 0"]
        for (field, offset), end in zip(fields, ends, strict=True):
            conditions.append(f"offsetof({name}, {field}) == {offset}")
            conditions.append(f"sizeof((({name} *)0)->{field}) == {end} - {offset}")
    assert_at_compile_time(conditions)
