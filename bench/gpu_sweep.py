"""Looks for cliffs on a GPU, and for any case in which NPP is faster."""

import contextlib
import sys

import npp
import warpix
from gpu_timing import copy_microseconds, frame_pairs, microseconds, to_gpu
from sweep_jobs import BORDERS, FORMATS, SIZES, Frame, Job, jobs

WHOLE = SIZES["4K"]
HOPELESS = 20  # times slower: NPP is spared the larger frames, which would take it seconds


def measure(job: Job, peers: list[npp.Call], sample: str, channels: int, copy: float) -> list[str]:
    def time_of(call: npp.Call, size: tuple[int, int], skip: int = 0) -> float:
        packed = frame_pairs(sample, (*size, channels))
        return microseconds(call, [(Frame(src, skip), Frame(dst, skip)) for src, dst in packed])

    def ours(size: tuple[int, int], skip: int = 0, border: str = BORDERS[0]) -> float:
        return time_of(lambda src, dst: job.run(src, dst, border), size, skip)

    times = {name: ours(size) for name, size in SIZES.items()}
    beside_peer: list[float] = []
    with contextlib.suppress(npp.UnsupportedError):
        for name, size in SIZES.items():
            if peers and not (beside_peer and beside_peer[-1] > HOPELESS):
                beside_peer.append(min(time_of(peer, size) for peer in peers) / times[name])
    whole = times["4K"]
    others = [
        max([whole, *(ours(WHOLE, border=border) for border in job.borders[1:])]),
        ours((WHOLE[0], WHOLE[1] - 1)),
        ours(WHOLE, skip=1),
        times["8K"] / 4,
    ]
    return [
        *(f"{time:.1f}" for time in times.values()),
        f"{whole / copy:.2f}",
        *(f"{other / whole:.2f}" for other in others),
        *(f"{ratio:.2f}" for ratio in beside_peer),
        *[""] * (len(SIZES) - len(beside_peer)),
    ]


def main() -> None:
    print(warpix.describe(0))
    print("Microseconds; 4K in copies; time per pixel, over that at 4K; then NPP / warpix.\n")
    columns = [*SIZES, "/ copy", "worst border", "odd width", "crop", "8K", *SIZES]
    print("| operation | format |", " | ".join(columns), "|\n" + "|---" * (len(columns) + 2) + "|")
    for format_name in sys.argv[1:] or FORMATS:
        sample, channels = format_name.split("x")
        copy = copy_microseconds(frame_pairs(sample, (*WHOLE, int(channels))))
        peers = npp.calls(format_name)
        for job in jobs(format_name, to_gpu):
            figures = measure(job, peers.get(job.name, []), sample, int(channels), copy)
            print(f"| {job.name} | {format_name} |", " | ".join(figures), "|", flush=True)


if __name__ == "__main__":
    main()
