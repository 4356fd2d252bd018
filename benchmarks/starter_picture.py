"""Draw the built-in gestures as the person who makes them sees them.

python benchmarks/starter_picture.py docs/images
"""

import argparse
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from trajsig_ros.datasets.starter import COMMANDS, DIGITS, forms_of
from trajsig_ros.trajectory.resampling import by_arc_length

INK, START = "#1f5fa8", "#2a9d3f"


def draw(panel: Axes, path: np.ndarray) -> None:
    seen = -by_arc_length(path, 120)[:, :2]  # the camera faces the person, and its y points down
    panel.plot(*seen.T, color=INK, linewidth=2)
    panel.plot(*seen[0], "o", color=START, markersize=8)
    for tip in (len(seen) // 6, len(seen) - 1):
        arrow = {"arrowstyle": "-|>", "color": INK, "mutation_scale": 18, "shrinkB": 0}
        panel.annotate("", seen[tip], seen[tip - 2], arrowprops=arrow)


def picture(forms: dict[str, list[np.ndarray]], half_width: float, half_height: float) -> Figure:
    """A column for each label. The half sizes of a panel are in metres."""
    rows = max(map(len, forms.values()))
    height = 10 / len(forms) * half_height / half_width * rows + 0.5
    figure = Figure(figsize=(10, height), tight_layout=True)
    panels = figure.subplots(rows, len(forms), squeeze=False)
    for panel in panels.ravel():
        panel.set(xlim=(-half_width, half_width), ylim=(-half_height, half_height), aspect=1)
        panel.axis("off")
    for column, (label, paths) in zip(panels.T, forms.items(), strict=True):
        column[0].set_title(label)
        for panel, path in zip(column, paths, strict=False):
            draw(panel, path)
    return figure


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    commands = {label: forms_of(label)[:1] for label in COMMANDS}
    picture(commands, 0.25, 0.19).savefig(folder / "starter.png", dpi=90)
    picture({x: forms_of(x) for x in DIGITS}, 0.19, 0.2).savefig(folder / "digits.png", dpi=90)


if __name__ == "__main__":
    main()
