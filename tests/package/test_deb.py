"""The Debian package. It is unpacked, never installed."""

import gzip
import shutil
from pathlib import Path

import pytest
from outside import BLURRED, PROGRAMS, ROOT, build_folder, needed_libraries, run


def check_control(package, version):
    fields = run("dpkg-deb", "--show", "--showformat=${Package} ${Version} ${Depends}", package)
    name, packed_version, depends = fields.split(" ", 2)
    assert (name, packed_version) == ("warpix", version)
    assert Path("root/DEBIAN/triggers").read_text() == "activate-noawait ldconfig\n"
    assert sorted(Path("root/DEBIAN/shlibs").read_text().splitlines()) == [
        f"{library} 0 warpix (>= {version})" for library in ("libwarpix", "libwarpix_io")
    ]
    return {dependency.split()[0] for dependency in depends.split(", ")}


def owners(library):
    """The installed packages that hold a file of this name."""
    lines = run("dpkg-query", "--search", f"*/{library}").splitlines()
    return {line.split(":")[0] for line in lines}


def test_package(warpix):
    if not shutil.which("dpkg-shlibdeps"):
        pytest.skip("dpkg-shlibdeps is not installed")
    run("cpack", "--config", build_folder() / "CPackConfig.cmake", "-B", Path.cwd())
    [package] = Path().glob("warpix_*.deb")
    run("dpkg-deb", "--raw-extract", package, "root")
    usr = Path("root/usr").resolve()
    command, lib = usr / "bin/warpix", next(usr.rglob("libwarpix.so")).parent

    depends = check_control(package, run(command, "--version").split()[1])
    binaries = [command, lib / "libwarpix.so.0", lib / "libwarpix_io.so.0"]
    needed = {name for binary in binaries for name in needed_libraries(binary)} - {"libwarpix.so.0"}
    assert [name for name in needed if not owners(name) & depends] == []
    assert "warpix" not in depends

    share = usr / "share"
    assert gzip.decompress((share / "man/man1/warpix.1.gz").read_bytes()).decode() == run(
        command, "man"
    )
    assert (share / "bash-completion/completions/warpix").read_text() == run(command, "completion")
    assert (share / "doc/warpix/copyright").read_text() == (ROOT / "LICENSE").read_text()
    for name in ("libwarpix.a", "libwarpix_io.a", "cmake/warpix/warpix-config.cmake"):
        assert (lib / name).is_file()

    flags = run("pkg-config", "--cflags", "--libs", "warpix-io", PKG_CONFIG_PATH=lib / "pkgconfig")
    run("cc", PROGRAMS / "through_png.c", *flags.split(), "-o", "program")
    assert run("./program", LD_LIBRARY_PATH=lib) == BLURRED
    run(command, "blur", "--sigma", 1, "blurred.png", "-o", "got.png")
    warpix.run("blur", "--sigma", 1, "blurred.png", "-o", "expected.png")
    assert Path("got.png").read_bytes() == Path("expected.png").read_bytes()
