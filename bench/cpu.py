"""Times warpix on the CPU beside OpenCV, with equal threads, taking turns call by call."""

import argparse
import os
from collections.abc import Callable

from warpix_ctypes import Context

import cpu_blur
import cpu_channels
import cpu_convolve
import cpu_warp
from timing import WIDTH, Row, cv2, frame_pairs, median_milliseconds

SECTIONS = {
    "blur": cpu_blur.rows,
    "convolve": cpu_convolve.rows,
    "warp": cpu_warp.rows,
    "channels": cpu_channels.rows,
}


def measure(row: Row, context: Context, threads: int) -> list[str]:
    whole, odd = frame_pairs(row.format, WIDTH), frame_pairs(row.format, WIDTH - 1)
    runs: dict[str, Callable[[int], object]] = {
        "odd": lambda i: row.warpix(context, *odd[i]),
        "whole": lambda i: row.warpix(context, *whole[i]),
    }
    if cv2 and (peer := row.opencv):
        cv2.setNumThreads(threads)
        runs["opencv"] = lambda i: peer(*whole[i])
    ms = median_milliseconds(runs)
    ratios = [f"{ms[run] / ms['whole']:.2f}" if run in ms else "" for run in ("opencv", "odd")]
    return [
        row.name,
        row.format,
        str(threads),
        f"{ms['whole']:.1f}",
        *ratios,
        context.last_kernel(),
    ]


def processor_name() -> str:
    with open("/proc/cpuinfo", encoding="utf-8") as lines:
        names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return names[0] if names else os.uname().machine


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"{', '.join(SECTIONS)}, or a format such as u8x3")
    names = set(parser.parse_args().names)
    formats = names - set(SECTIONS)
    chosen = [rows for name, rows in SECTIONS.items() if name in names or names == formats]
    rows = [row for rows in chosen for row in rows() if row.format in formats or not formats]
    if not rows:
        parser.error(f"no row matches {' '.join(sorted(names))}")

    print(f"{processor_name()}, OpenCV {cv2.__version__ if cv2 else 'not found'}\n")
    print(
        "| operation | format | threads | warpix, ms | OpenCV / warpix | odd width / whole ", end=""
    )
    print("| kernel |\n|---|---|---|---|---|---|---|")
    contexts = {n: Context(threads=n) for n in sorted({1, len(os.sched_getaffinity(0))})}
    for row in rows:
        for threads, context in contexts.items():
            print("|", " | ".join(measure(row, context, threads)), "|", flush=True)


if __name__ == "__main__":
    main()
