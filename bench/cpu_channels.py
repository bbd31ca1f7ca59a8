from collections.abc import Iterator

from timing import Row


def rows() -> Iterator[Row]:
    yield from ()
