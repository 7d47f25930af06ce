#!/usr/bin/env python3
"""Draws the manual's two pictures that show benchmark results. `scripts/pictures` runs this.

It measures nothing: the figures are read from the tables in docs/performance.md. It writes

- docs/images/speed.svg, the chart of speed-ups on that page; and
- docs/images/core.jpg, the README's first picture, from five scenes in the folder that is given as its argument.
"""

import math
import sys
from dataclasses import dataclass
from html import escape
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

DOCS = Path(__file__).resolve().parent.parent / "docs"
CPU_COLOUR = "#d9741a"
LAVAPIPE_COLOUR = "#3d8bd4"
PEER_COLOUR = "#8a94a0"

# The chart's layout, in pixels. Its axis is logarithmic, with a speed-up of 1 at X_OF_ONE.
CHART_WIDTH = 960
CHART_TOP = 100
ROW_HEIGHT = 30
LABELS_RIGHT = 372
X_OF_ONE = 650
PIXELS_PER_DECADE = 95

# The size in pixels of each of the README picture's six panels, and of the caption under it.
PANEL_WIDTH = 400
PANEL_HEIGHT = 250
CAPTION_HEIGHT = 30
SCENE_CAPTIONS = {
    "faults": "Terrain from faults",
    "islands": "Islands from a cellular automaton",
    "life": "Game of Life (hold G)",
    "dungeon": "BSP dungeon, with its partition",
    "level": "Asteroid level",
}


@dataclass(frozen=True)
class Comparison:
    """A row of a table that compares terrakiln with a peer. Each field is the text of one cell."""

    work: str
    peer: str
    peer_speed: str
    cpu_speed: str
    cpu_speed_up: str
    lavapipe_speed: str
    lavapipe_speed_up: str


def read_comparisons() -> list[Comparison]:
    comparisons = []
    for paragraph in (DOCS / "performance.md").read_text().split("\n\n"):
        if not paragraph.startswith("| work | peer |"):
            continue
        # The first two lines are the table's heading.
        for row in paragraph.splitlines()[2:]:
            cells = row.replace("`", "").split("|")[1:-1]
            comparisons.append(Comparison(*(cell.strip() for cell in cells)))
    return comparisons


def first_word(cell: str) -> str:
    return cell.split()[0]


def chart_x(speed_up: float) -> float:
    return X_OF_ONE + PIXELS_PER_DECADE * math.log10(speed_up)


def svg_text(x: float, y: float, text: str, attributes: str = "") -> str:
    return f"<text x='{x:.0f}' y='{y:.0f}' {attributes}>{escape(text, quote=False)}</text>"


def svg_bar(top: float, speed_up: str, colour: str) -> str:
    """A bar that runs right from 1 for a win and left for a loss, with the figure at its end."""
    end = chart_x(float(speed_up))
    bar = f"<rect x='{min(end, X_OF_ONE):.0f}' y='{top}' width='{abs(end - X_OF_ONE):.0f}' height='11' fill='{colour}'/>"
    if end < X_OF_ONE:
        return bar + svg_text(end - 4, top + 10, speed_up, "font-size='11' text-anchor='end'")
    return bar + svg_text(end + 4, top + 10, speed_up, "font-size='11'")


def draw_chart(comparisons: list[Comparison]) -> str:
    bottom = CHART_TOP + ROW_HEIGHT * len(comparisons)
    parts = [
        f"<svg xmlns='http://www.w3.org/2000/svg' width='{CHART_WIDTH}' height='{bottom + 10}' font-family='sans-serif' font-size='12'>",
        "<rect width='100%' height='100%' fill='white'/>",
        svg_text(20, 26, "How many times as fast terrakiln is as each peer", "font-size='16' font-weight='bold'"),
        f"<rect x='20' y='38' width='14' height='11' fill='{CPU_COLOUR}'/>",
        svg_text(40, 48, "CPU: two cores of an AMD EPYC"),
        f"<rect x='20' y='55' width='14' height='11' fill='{LAVAPIPE_COLOUR}'/>",
        svg_text(40, 65, "WGSL on lavapipe, a software driver on the same cores. These are not a GPU's figures."),
    ]
    for speed_up in [0.01, 0.1, 1, 10, 100, 1000]:
        x = chart_x(speed_up)
        colour = "#333" if speed_up == 1 else "#ddd"
        parts.append(f"<path d='M{x:.0f} {CHART_TOP - 4}V{bottom}' stroke='{colour}'/>")
        parts.append(svg_text(x, CHART_TOP - 10, f"{speed_up:g}×", "text-anchor='middle' fill='#666'"))
    for index, comparison in enumerate(comparisons):
        top = CHART_TOP + ROW_HEIGHT * index
        parts.append(svg_text(LABELS_RIGHT, top + 15, f"{comparison.work} ({comparison.peer})", "text-anchor='end'"))
        parts.append(svg_bar(top, first_word(comparison.cpu_speed_up), CPU_COLOUR))
        if comparison.lavapipe_speed_up:
            parts.append(svg_bar(top + 12, first_word(comparison.lavapipe_speed_up), LAVAPIPE_COLOUR))
    parts.append("</svg>\n")
    return "\n".join(parts)


def draw_benchmark_panel(life: Comparison) -> Image.Image:
    """Life's rates as bars on a linear scale."""
    panel = Image.new("RGB", (PANEL_WIDTH, PANEL_HEIGHT), "#1d232d")
    draw = ImageDraw.Draw(panel)
    font = ImageFont.load_default(15)
    draw.text((20, 16), "Life: billions of cell updates a second", font=font)
    bars = [
        ("CPU, two cores", life.cpu_speed, CPU_COLOUR),
        ("WGSL on a software driver, not a GPU", life.lavapipe_speed, LAVAPIPE_COLOUR),
        ("Golly's QuickLife, one core", life.peer_speed, PEER_COLOUR),
    ]
    # The longest bar leaves room for the margins and for its figure.
    pixels_per_unit = (PANEL_WIDTH - 80) / max(float(first_word(speed)) for _, speed, _ in bars)
    for index, (label, speed, colour) in enumerate(bars):
        top = 58 + 60 * index
        right = 20 + pixels_per_unit * float(first_word(speed))
        draw.text((20, top), label, font=font, fill="#c5ccd6")
        draw.rectangle((20, top + 23, right, top + 43), fill=colour)
        draw.text((right + 6, top + 24), first_word(speed), font=font)
    return panel


def draw_overview(scenes: Path, life: Comparison) -> Image.Image:
    """The five scenes and the benchmark, in two rows of three, each with a caption."""
    panels = {}
    for name, caption in SCENE_CAPTIONS.items():
        scene = Image.open(scenes / f"{name}.png")
        panels[caption] = scene.resize((PANEL_WIDTH, PANEL_HEIGHT), Image.Resampling.LANCZOS)
    panels["Benchmark: compute shaders against the CPU"] = draw_benchmark_panel(life)

    row_height = PANEL_HEIGHT + CAPTION_HEIGHT
    overview = Image.new("RGB", (3 * PANEL_WIDTH, 2 * row_height), "#11151b")
    draw = ImageDraw.Draw(overview)
    for index, (caption, panel) in enumerate(panels.items()):
        row, column = divmod(index, 3)
        left = column * PANEL_WIDTH
        top = row * row_height
        overview.paste(panel, (left, top))
        middle = (left + PANEL_WIDTH / 2, top + PANEL_HEIGHT + CAPTION_HEIGHT / 2)
        draw.text(middle, caption, font=ImageFont.load_default(17), anchor="mm")
    return overview


def main() -> None:
    comparisons = read_comparisons()
    (DOCS / "images/speed.svg").write_text(draw_chart(comparisons))
    life = next(comparison for comparison in comparisons if comparison.work.startswith("Life soup"))
    draw_overview(Path(sys.argv[1]), life).save(DOCS / "images/core.jpg", quality=86, optimize=True)


if __name__ == "__main__":
    main()
