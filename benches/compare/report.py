"""The results as a Markdown table and as a chart."""

import math
from collections.abc import Sequence
from html import escape

from .timing import Row

PEERS = ("exec", "Monty", "simpleeval", "asteval", "literal_eval", "smolagents")
COLOURS = ("#3b6fd4", "#d98a1f", "#8a63c9", "#1f9d78", "#cf4f6b", "#667085")
WIDTH, LABELS, LINE, TOP = 920, 320, 24, 64
TICKS = (0.125, 0.25, 0.5, 1, 2, 4, 8, 16, 32, 64, 128, 256)


def figure(number: float) -> str:
    """Three significant digits."""
    places = 2 - math.floor(math.log10(number))
    return f"{round(number, places):,.{max(places, 0)}f}"


def table(rows: Sequence[Row]) -> str:
    peers = [peer for peer in PEERS if any(peer in row.costs for row in rows)]
    lines = [["Work", "noexec", *peers], ["---", *["--:"] * (len(peers) + 1)]]
    for row in rows:
        ratios = {peer: row.ratio(peer) for peer in peers if peer in row.costs}
        cells = [f"{ratios[peer]:.{1 + (ratios[peer] < 2)}f}×" if peer in ratios else "" for peer in peers]
        lines.append([row.work, f"{figure(row.costs['noexec'])} {row.unit}", *cells])
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def chart(rows: Sequence[Row]) -> str:
    """A dot for each peer, at its cost as a multiple of noexec's, on a logarithmic axis."""
    bottom = TOP + LINE * len(rows)

    def across(ratio: float) -> float:
        share = math.log(min(max(ratio, TICKS[0]), TICKS[-1]) / TICKS[0]) / math.log(TICKS[-1] / TICKS[0])
        return round(LABELS + 12 + share * (WIDTH - LABELS - 40), 1)

    def text(x: float, y: float, words: str, anchor: str) -> str:
        return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{escape(words)}</text>'

    def line(x1: float, y1: float, x2: float, y2: float, colour: str) -> str:
        return f'<path d="M{x1} {y1}L{x2} {y2}" stroke="{colour}"/>'

    def dot(x: float, y: float, colour: str) -> str:
        return f'<circle cx="{x}" cy="{y}" r="5.5" fill="{colour}" fill-opacity=".9"/>'

    shapes = [
        text(16, 24, "Cost as a multiple of noexec's. Right of the dark line, noexec is ahead.", "start")
    ]
    for index, (peer, colour) in enumerate(zip(PEERS, COLOURS, strict=True)):
        shapes += [
            dot(LABELS + 18 + index * 96, 46, colour),
            text(LABELS + 30 + index * 96, 50, peer, "start"),
        ]
    for tick in TICKS:
        shapes.append(line(across(tick), TOP, across(tick), bottom, "#222" if tick == 1 else "#e2e2e2"))
        shapes.append(text(across(tick), bottom + 18, f"{tick:g}×", "middle"))
    for index, row in enumerate(rows):
        y = TOP + LINE * index + LINE // 2
        shapes.append(text(LABELS, y + 4, row.work.replace("`", ""), "end"))
        shapes.append(line(across(TICKS[0]), y, across(TICKS[-1]), y, "#f0f0f0"))
        present = [pair for pair in zip(PEERS, COLOURS, strict=True) if pair[0] in row.costs]
        shapes += [dot(across(row.ratio(peer)), y, colour) for peer, colour in present]
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {bottom + 32}" role="img"',
            '     font-family="system-ui, sans-serif" font-size="12" fill="#222">',
            '<rect width="100%" height="100%" fill="#fff"/>',
            *shapes,
            "</svg>\n",
        ]
    )
