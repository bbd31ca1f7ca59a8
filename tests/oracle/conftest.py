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


@pytest.fixture(scope="session", params=["reference", "best cpu", "cuda"])
def context(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WARPIX_MAX_PATH", "reference" if request.param == "reference" else "")
        return open_gpu() if request.param == "cuda" else Context()


@pytest.fixture(scope="session", params=["best cpu", "cuda"])
def fast_context(request):
    """For jobs that would take the reference minutes."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("WARPIX_MAX_PATH", "")
        return open_gpu() if request.param == "cuda" else Context()


@pytest.fixture
def gpu():
    return open_gpu()
