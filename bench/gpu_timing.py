"""The clock and frames of the GPU benchmarks that use the Python package."""

import importlib
import itertools
import math
import statistics
from collections.abc import Callable
from functools import lru_cache
from typing import Any

torch: Any = importlib.import_module("torch")

Call = Callable[[Any, Any], object]
Shape = tuple[int, int, int]

ARENA_BYTES = 1200 << 20
CALLS = 8
ROUNDS = 3
SLOW_MILLISECONDS = 1  # such a call is timed alone
HEAD_START_CYCLES = 2_000_000
DTYPES = {"u8": torch.uint8, "u16": torch.uint16, "f32": torch.float32}


def to_gpu(array: Any) -> Any:
    return torch.from_numpy(array).cuda()


@lru_cache(maxsize=1)
def arenas(sample: str) -> tuple[Any, Any]:
    if sample == "f32":
        source = torch.rand(ARENA_BYTES // 4, device="cuda") * 255
    else:
        source = torch.randint(256, (ARENA_BYTES,), dtype=torch.uint8, device="cuda")
    return source.view(DTYPES[sample]), torch.empty_like(source).view(DTYPES[sample])


def frame_pairs(sample: str, shape: Shape) -> list[tuple[Any, Any]]:
    """Random frames, which take turns so that none is in the L2."""
    source, target = arenas(sample)
    size = math.prod(shape)
    starts = range(0, len(source) - size + 1, -(-size // 256) * 256)[: CALLS * (ROUNDS + 1)]
    return [
        (source[at : at + size].view(shape), target[at : at + size].view(shape)) for at in starts
    ]


def microseconds(call: Call, pairs: list[tuple[Any, Any]]) -> float:
    """The calls queue behind a kernel that spins, so Python's own time does not count."""
    start, end = torch.cuda.Event(enable_timing=True), torch.cuda.Event(enable_timing=True)
    turns = itertools.cycle(pairs)

    def milliseconds(calls: int) -> float:
        torch.cuda._sleep(HEAD_START_CYCLES)
        start.record()
        for _ in range(calls):
            call(*next(turns))
        end.record()
        end.synchronize()
        return float(start.elapsed_time(end)) / calls

    calls = CALLS if min(milliseconds(1), milliseconds(1)) < SLOW_MILLISECONDS else 1
    return 1000 * statistics.median(milliseconds(calls) for _ in range(ROUNDS))


def copy_microseconds(pairs: list[tuple[Any, Any]]) -> float:
    return microseconds(lambda source, target: target.copy_(source), pairs)
