import os

import pytest
from warpix_ctypes import Context, WarpixError


def open_gpu(**options):
    try:
        return Context("cuda", **options)
    except WarpixError as error:
        if os.environ.get("WARPIX_REQUIRE_GPU") == "1":
            raise
        pytest.skip(str(error))


def open_context(kind):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WARPIX_MAX_PATH", "reference" if kind == "reference" else "")
        return open_gpu() if kind == "cuda" else Context()


@pytest.fixture(scope="session", params=["reference", "best cpu", "cuda"])
def context(request):
    return open_context(request.param)


@pytest.fixture(scope="session", params=["best cpu", "cuda"])
def fast_context(request):
    """For jobs that would take the reference minutes."""
    return open_context(request.param)


@pytest.fixture
def gpu():
    return open_gpu()
