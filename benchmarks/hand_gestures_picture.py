"""Draw docs/images/signs.png: the first example of each built-in sign."""

from pathlib import Path

from matplotlib.figure import Figure

from trajsig_ros.datasets.libraries import open_library
from trajsig_ros.evaluation.report.drawing import draw_hand, flattened, save

SPACING = 0.17  # metres between two hands


def main():
    groups = open_library("signs").by_label()
    figure = Figure(figsize=(1.05 * len(groups), 1.6))
    axes = figure.add_axes((0, 0, 1, 1), aspect="equal")
    for number, (label, examples) in enumerate(groups.items()):
        hand = flattened([examples[0].stroke], optical=True)[0]
        middle = (hand.min(axis=(0, 1)) + hand.max(axis=(0, 1))) / 2
        draw_hand(axes, hand - middle + (number * SPACING, 0))
        axes.text(number * SPACING, -0.125, label, ha="center", fontsize=9)
    axes.set(xlim=(-SPACING / 2, (len(groups) - 0.5) * SPACING), ylim=(-0.145, 0.11))
    axes.set_axis_off()
    save(figure, Path(__file__).parents[1] / "docs/images/signs.png")


if __name__ == "__main__":
    main()
