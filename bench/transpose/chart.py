#!/usr/bin/env python3
"""Draw the chart of docs/transpose.md, as SVG, from the output of peers.py."""
import argparse
import html
import json
from typing import Any

CONTENDERS = [("library", "hips_transpose", "#0072b2"), ("compiled", "torch.compile", "#009e73"),
              ("cublas", "cuBLAS geam", "#d55e00"), ("eager", "PyTorch eager", "#777777")]
LEFT, TOP, PANEL_WIDTH, GAP, ROW_HEIGHT = 130, 85, 170, 24, 22


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{html.escape(words)}</text>'


def shape_of(result: Any) -> str:
    return f"{result['batch']}x{result['rows']}x{result['cols']}"


def legend() -> list[str]:
    parts = []
    for index, (_, label, colour) in enumerate(CONTENDERS):
        x = LEFT + 140 * index
        parts += [f'<circle cx="{x}" cy="42" r="4" fill="{colour}"/>', text(x + 9, 46, label)]
    return parts


def panel(left: int, size: int, results: list[Any], shapes: list[str]) -> list[str]:
    bottom = TOP + ROW_HEIGHT * len(shapes)
    parts = [text(left + PANEL_WIDTH / 2, TOP - 10, f"{size}-byte elements", "middle")]
    for tick in (0, 0.5, 1):
        x = left + PANEL_WIDTH * tick
        parts += [f'<path d="M{x} {TOP}V{bottom}" stroke="#ccc"/>',
                  text(x, bottom + 16, str(tick), "middle")]
    for result in results:
        y = TOP + ROW_HEIGHT * (shapes.index(shape_of(result)) + 0.5)
        seconds = result["seconds"]
        parts.append(f'<path d="M{left} {y}h{PANEL_WIDTH}" stroke="#eee"/>')
        for name, _, colour in reversed(CONTENDERS):
            if name in seconds:
                x = left + PANEL_WIDTH * min(1, seconds["copy"] / seconds[name])
                parts.append(f'<circle cx="{x:.1f}" cy="{y}" r="4" fill="{colour}"/>')
    return parts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=argparse.FileType(), help="written by peers.py")
    parser.add_argument("gpu", help="its name, for the title")
    options = parser.parse_args()
    results = [r for r in map(json.loads, options.results) if r["suite"] == "standard"]
    if not results:
        parser.error("the results lack the standard suite")
    shapes = list(dict.fromkeys(map(shape_of, results)))
    sizes = sorted({result["element_size"] for result in results})

    width, height = LEFT + len(sizes) * (PANEL_WIDTH + GAP), TOP + ROW_HEIGHT * len(shapes) + 30
    parts = [f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
             'font-family="sans-serif" font-size="12">',
             '<rect width="100%" height="100%" fill="white"/>',
             text(LEFT - 4, 20, f"Transposing, as a fraction of copy speed, on {options.gpu}"),
             *legend()]
    for row, shape in enumerate(shapes):
        parts.append(text(LEFT - 12, TOP + ROW_HEIGHT * (row + 0.5) + 4, shape, "end"))
    for index, size in enumerate(sizes):
        parts += panel(LEFT + index * (PANEL_WIDTH + GAP), size,
                       [result for result in results if result["element_size"] == size], shapes)
    print(*parts, "</svg>", sep="\n")


if __name__ == "__main__":
    main()
