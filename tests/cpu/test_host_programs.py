"""The library's threads inside a program that binds, forks or unloads. Each case is a process."""

import ctypes.util
import os
import subprocess
import sys

import pytest

CORES = sorted(os.sched_getaffinity(0))
pytestmark = pytest.mark.skipif(len(CORES) < 2, reason="needs two cores")

PRELUDE = f"""
import ctypes, os, pathlib, signal
import numpy as np
CORES = set({CORES})
LIBRARY = os.environ["WARPIX_BUILD"] + "/libwarpix.so"

def cores_of_workers():
    import warpix
    warpix.set_threads(2)
    assert (warpix.blur(np.full((1000, 1000, 3), 9, np.uint8), sigma=2) == 9).all()
    tasks = pathlib.Path("/proc/self/task").iterdir()
    workers = [task for task in tasks if (task / "comm").read_text() == "warpix\\n"]
    return [os.sched_getaffinity(int(task.name)) for task in workers]

def bind(runtime):
    idle = ctypes.cast(ctypes.CDLL(None).getpid, ctypes.c_void_p)
    ctypes.CDLL(runtime).GOMP_parallel(idle, None, 2, 0)
"""

BINDINGS = [
    {"OMP_PROC_BIND": "true", "OMP_PLACES": "threads"},
    {"OMP_PLACES": "threads(1)"},
    {"GOMP_CPU_AFFINITY": " ".join(map(str, CORES))},
]


def run(script, **environment):
    command = [sys.executable, "-c", PRELUDE + script]
    subprocess.run(command, env={**os.environ, **environment}, timeout=120, check=True)


@pytest.fixture(params=["gomp", "omp5"])
def runtime(request):
    return ctypes.util.find_library(request.param) or pytest.skip(f"no lib{request.param}")


@pytest.mark.parametrize("binding", BINDINGS)
def test_openmp_binds_the_caller_but_not_the_workers(runtime, binding):
    script = f"""
bind({runtime!r})
bound = os.sched_getaffinity(0)
assert len(bound) == 1
assert cores_of_workers() == [CORES]
assert os.sched_getaffinity(0) == bound
"""
    run(script, **binding)


def test_openmp_binds_the_caller_after_the_first_call(runtime):
    script = f"""
assert cores_of_workers() == [CORES]
bind({runtime!r})
assert ctypes.CDLL(LIBRARY).wpx_cpu_threads(1024) == len(CORES)
assert cores_of_workers() == [CORES]
"""
    run(script, **BINDINGS[0])


@pytest.mark.parametrize("binding", [{}, *BINDINGS[:2]])
def test_a_narrow_affinity_is_respected(runtime, binding):
    script = f"""
os.sched_setaffinity(0, [max(CORES)])
bind({runtime!r})
assert cores_of_workers() == []
"""
    run(script, **binding)


def test_a_forked_child_starts_workers_of_its_own():
    run("""
assert cores_of_workers() == [CORES]
if os.fork() == 0:
    signal.alarm(60)
    os._exit(0 if cores_of_workers() == [CORES] else 1)
assert os.wait()[1] == 0
""")


def test_the_workers_code_stays_after_dlclose():
    run("""
import _ctypes
path = os.path.realpath(LIBRARY)
_ctypes.dlclose(ctypes.CDLL(path)._handle)
assert path in pathlib.Path("/proc/self/maps").read_text()
""")
