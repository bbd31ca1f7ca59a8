"""Runs the gallery on a GPU, to renew traces/ and the table in docs/doctor-gallery.md."""

import argparse
import json
import re
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from gallery import FAULTY, PROGRAMS, command_for

HERE = Path(__file__).resolve().parent


def run(command, folder):
    return subprocess.run(
        command, cwd=folder, capture_output=True, text=True, timeout=120, check=False
    )


def record(program, options):
    folder, command = command_for(program, options.gallery, Path(sys.executable).name)
    trace = options.traces.resolve() / f"{program}.trace"
    run([options.warpix.resolve(), "doctor", "--trace", trace, "--", *command], folder)


def doctor_says(case, options):
    trace = options.traces / f"{case.name}_faulty.trace"
    done = run(
        [options.warpix.resolve(), "doctor", "--replay", trace, "--json", "/dev/stdout"], "."
    )
    kinds = [finding["kind"] for finding in json.loads(done.stdout)["findings"]]
    return ", ".join(f"`{kind}`" for kind in kinds) or "nothing"


def sanitizer_says(case, tool, options):
    command = ["compute-sanitizer", "--tool", tool, "--print-limit", "1", f"./{case.name}_faulty"]
    lines = re.findall(r"^=========\s(\S.*)", run(command, options.gallery).stdout, re.MULTILINE)
    count = next((line.split()[2] for line in lines if line.startswith("ERROR SUMMARY")), "?")
    if count == "0":
        return "nothing"
    first = re.sub(r" of size.*| at 0x.*| \(error.*", "", lines[1].replace("Program hit ", ""))
    return f"`{first.rstrip('.')}` ({int(count):,})" if count.isdigit() else "did not finish"


def row(case, options):
    others = [sanitizer_says(case, tool, options) for tool in ("memcheck", "initcheck")]
    link = f"[{case.mistake}](../tests/doctor/gallery/{case.name}.cu)"
    return f"| {' | '.join([link, doctor_says(case, options), *others])} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("warpix", type=Path)
    parser.add_argument("gallery", type=Path, help="the folder of built programs")
    parser.add_argument("--traces", type=Path, default=HERE / "traces")
    options = parser.parse_args()
    options.traces.mkdir(exist_ok=True)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda program: record(program, options), PROGRAMS))
        if shutil.which("compute-sanitizer"):
            print("| Mistake | doctor | memcheck | initcheck |\n|---|---|---|---|")
            print(*pool.map(lambda case: row(case, options), FAULTY), sep="\n")


if __name__ == "__main__":
    main()
