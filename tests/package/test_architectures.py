"""The GPUs that a default build serves, seen in the one small file that stands for every kernel."""

import json
import re
import shlex
from importlib import metadata
from pathlib import Path

import pytest
from outside import ROOT, build_folder, run


def cuobjdump():
    try:
        files = metadata.files("nvidia-cuda-cuobjdump")
    except metadata.PackageNotFoundError:
        pytest.skip("nvidia-cuda-cuobjdump is not installed")
    return next(file.locate() for file in files if file.name == "cuobjdump")


def nvcc():
    cache = (build_folder() / "CMakeCache.txt").read_text()
    found = re.search(r"^CMAKE_CUDA_COMPILER:\w+=(/.*)", cache, re.MULTILINE)
    if not found:
        pytest.skip("this build has no CUDA")
    return found[1]


def test_a_default_build_has_code_from_sm_75_and_ptx(monkeypatch):
    dump, compiler = cuobjdump(), nvcc()
    monkeypatch.delenv("CUDAARCHS", raising=False)
    options = ["-DWARPIX_CLI=OFF", "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON"]
    run("cmake", "-S", ROOT, "-B", ".", "-DWARPIX_CUDA=ON", *options, CUDACXX=compiler)
    commands = json.loads(Path("compile_commands.json").read_text())
    kernels = {Path(c["file"]).name: c for c in commands if c["file"].endswith(".cu")}
    assert len({tuple(re.findall(r"arch=\S+", c["command"])) for c in kernels.values()}) == 1

    monkeypatch.chdir(kernels["probe.cu"]["directory"])
    probe = shlex.split(kernels["probe.cu"]["command"])
    probe[probe.index("-o") + 1] = "probe.o"
    run(*probe)
    code, ptx = (
        set(map(int, re.findall(r"sm_(\d+)", run(dump, option, "probe.o"))))
        for option in ("--list-elf", "--list-ptx")
    )
    # A GPU runs the code for its generation's first member.
    known = set(map(int, re.findall(r"sm_(\d+)", run(compiler, "--list-gpu-code"))))
    assert code - {87} == {75, 80, 90} | ({100, 120} & known)
    assert ptx == {90}
