import pytest
from back_ends import BackEnd, open_gpu, path_capped_at


def open_back_end(name):
    with path_capped_at("reference" if name == "reference" else ""):
        yield open_gpu() if name == "cuda" else BackEnd()


@pytest.fixture(params=["reference", "best cpu", "cuda"])
def back_end(request):
    yield from open_back_end(request.param)


@pytest.fixture(params=["best cpu", "cuda"])
def fast_back_end(request):
    """For jobs that would take the reference minutes."""
    yield from open_back_end(request.param)


@pytest.fixture
def gpu():
    return open_gpu()
