"""Draws the GPU table of docs/performance.md as docs/images/performance.svg."""

import math
from html import escape
from itertools import dropwhile, takewhile
from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"
COLOURS = {"warpix": "#0072b2", "NPP": "#e69f00", "PyTorch": "#cc79a7", "CuPy": "#009e73"}
LEFT, TOP, ROW, DECADE = 170, 56, 19, 190
LEAST, MOST = 0.7, 250


def read_table() -> list[dict[str, str]]:
    """The rows that have NPP beside them, and fit the scale."""
    lines = (DOCS / "performance.md").read_text().splitlines()
    table = takewhile(bool, dropwhile(lambda line: "| NPP |" not in line, lines))
    header, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in table)
    named = [dict(zip(header, row, strict=True)) for row in rows]
    return [
        row for row in named if float(row["warpix"]) > LEAST and float(row["NPP"] or MOST) < MOST
    ]


def place(ratio: float) -> float:
    return round(LEFT + DECADE * math.log10(ratio / LEAST), 1)


def text(x: float, y: float, words: str, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'


def dot(x: float, y: float, library: str) -> str:
    return f'<circle cx="{x}" cy="{y}" r="5" fill="{COLOURS[library]}"/>'


def draw(rows: list[dict[str, str]]) -> list[str]:
    bottom = TOP + ROW * len(rows)
    right = place(MOST)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{right + 20}" height="{bottom + 44}" '
        'font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        text((LEFT + right) / 2, bottom + 32, "Time, in device copies of a 4K frame", "middle"),
    ]
    for index, library in enumerate(COLOURS):
        x = LEFT + 100 * index
        parts += [dot(x, 22, library), text(x + 10, 26, library, "start")]
    for ratio in [1, 2, 5, 10, 20, 50, 100, 200]:
        parts.append(f'<path d="M{place(ratio)} {TOP - 12}V{bottom - 4}" stroke="#ccc"/>')
        parts.append(text(place(ratio), bottom + 12, str(ratio), "middle"))
    for index, row in enumerate(rows):
        y = TOP + ROW * index
        parts.append(f'<path d="M{LEFT} {y}H{right}" stroke="#eee"/>')
        parts.append(text(LEFT - 8, y + 4, f"{row['Operation']}, {row['Format']}", "end"))
        parts += [dot(place(float(row[name])), y, name) for name in reversed(COLOURS) if row[name]]
    return [*parts, "</svg>\n"]


if __name__ == "__main__":
    (DOCS / "images/performance.svg").write_text("\n".join(draw(read_table())))
