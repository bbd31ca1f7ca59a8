"""Looks for cliffs, over operations, formats, kernel sizes, borders, layouts and frame sizes."""

import sys

import warpix
from gpu_timing import copy_microseconds, frame_pairs, microseconds, torch
from sweep_jobs import BORDERS, FORMATS, SIZES, Array, Frame, Job, jobs

WHOLE = SIZES["4K"]
OTHER_SIZES = {name: size for name, size in SIZES.items() if size != WHOLE}


def to_gpu(array: Array) -> Array:
    return torch.from_numpy(array).cuda()


def measure(job: Job, sample: str, channels: int, copy: float) -> list[float]:
    def time_of(size: tuple[int, int], skip: int = 0, border: str = BORDERS[0]) -> float:
        packed = frame_pairs(sample, (*size, channels))
        pairs = [(Frame(src, skip), Frame(dst, skip)) for src, dst in packed]
        return microseconds(lambda src, dst: job.run(src, dst, border), pairs)

    by_border = [time_of(WHOLE, border=border) for border in job.borders]
    whole = by_border[0]
    others = [
        max(by_border),
        time_of((WHOLE[0], WHOLE[1] - 1)),
        time_of(WHOLE, skip=1),
        *map(time_of, OTHER_SIZES.values()),
    ]
    return [whole / copy, *(time / whole for time in others)]


def main() -> None:
    print(warpix.describe(0))
    print("Beside 4K's pixels, 640x480 has 0.04 times as many, 1080p 0.25 and 8K 4.\n")
    columns = ["worst border", "odd width", "crop", *OTHER_SIZES]
    print("| operation | format | 4K / copy |", " | ".join(f"{name} / 4K" for name in columns), "|")
    print("|---" * (len(columns) + 3) + "|")
    for format_name in sys.argv[1:] or FORMATS:
        sample, channels = format_name.split("x")
        copy = copy_microseconds(frame_pairs(sample, (*WHOLE, int(channels))))
        for job in jobs(format_name, to_gpu):
            figures = " | ".join(f"{x:.2f}" for x in measure(job, sample, int(channels), copy))
            print(f"| {job.name} | {format_name} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
