"""What all figures share: text that stays text, strokes side by side, and saving."""

import io
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib import font_manager
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from trajsig_ros.errors import InputError, printable
from trajsig_ros.recognition.hand.joints import BONES
from trajsig_ros.sources.selection import HAND_LANDMARKS
from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.resampling import by_arc_length
from trajsig_ros.trajectory.stroke import Stroke

BLUE, ORANGE, GREY = "#1f6fb4", "#d9661f", "#8a8f98"
FORMATS = ("png", "svg", "pdf")

Cell = tuple[str, Array] | None  # a caption and a flattened stroke, or a gap

# Set by judgement:
_CELL_INCHES = 1.55  # the side of one stroke's square
_STROKE_SHARE = 0.62  # of a cell's side
_DRAWN_POINTS = 300  # along each path
# The bones, but for those within the palm, and the line of the knuckles.
_OUTLINE_OF_HAND = [*(set(BONES) - {(0, 9), (0, 13)}), (5, 9), (9, 13), (13, 17)]
_WIDE_FONTS = ("Noto Sans CJK JP", "Noto Sans CJK SC", "Droid Sans Fallback", "Hiragino Sans")


def plain(text: str, longest: int = 24) -> str:
    """A user's text, shortened, in which matplotlib finds no formula."""
    shown = printable(text)
    return (shown if len(shown) <= longest else shown[: longest - 1] + "…").replace("$", r"\$")


def new_figure(width: float, height: float) -> Figure:
    return Figure(figsize=(width, height), constrained_layout=True)


def tidy(axes: Any, x_label: str = "", y_label: str = "") -> None:
    axes.set(xlabel=x_label, ylabel=y_label)
    for side in ("top", "right"):
        axes.spines[side].set_visible(False)


def flattened(strokes: Sequence[Stroke], optical: bool) -> list[Array]:
    """Each stroke as centred (n, markers, 2) points with y up, all seen from one side.

    In `optical` axes they are seen as by the person who drew them. Otherwise the
    axis along which they move least is dropped, and the other two point right and up.
    """
    centred = [stroke.points - stroke.points.mean(axis=(0, 1)) for stroke in strokes]
    if optical:
        return [-points[..., :2] for points in centred]
    spread = sum(np.ptp(points, axis=0).max(axis=0) for points in centred)
    widest = np.sort(np.argsort(spread)[-2:])
    return [points[..., widest] for points in centred]


def stroke_sheet(rows: Sequence[Sequence[Cell]]) -> Figure:
    """Captioned flat strokes on a grid, from a dot at their start, dark to light."""
    width = max(map(len, rows))
    figure = Figure(figsize=(width * _CELL_INCHES, len(rows) * _CELL_INCHES))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(-len(rows), 0))
    axes.set_axis_off()
    starts = []
    for y, row in enumerate(rows):
        for x, cell in enumerate(row):
            if cell is None:
                continue
            caption, points = cell
            low, high = points.min(axis=(0, 1)), points.max(axis=(0, 1))
            scale = _STROKE_SHARE / ((high - low).max() or 1)
            placed = (points - (low + high) / 2) * scale + (x + 0.5, -y - 0.39)
            if placed.shape[1] == len(HAND_LANDMARKS):
                placed = draw_hand(axes, placed)
            for path in placed.transpose(1, 0, 2):
                axes.add_collection(_fading(path), autolim=False)
                starts.append(path[0])
            axes.text(x + 0.5, -y - 0.76, caption, ha="center", va="top", fontsize=8.5)
    axes.plot(*np.reshape(starts, (-1, 2)).T, "o", markersize=4.5, color=ORANGE)
    return figure


def draw_hand(axes: Any, hand: Array) -> Array:
    """Draw (n, 21, 2) joints as they begin, in grey, and as they end.

    Return the fingertip's path as (n, 1, 2), or (n, 0, 2) if it hardly moves.
    """
    for joints, colour in ((hand[0], "#c4c8ce"), (hand[-1], BLUE)):
        bones = joints[np.array(_OUTLINE_OF_HAND)]
        axes.add_collection(LineCollection(bones, color=colour, linewidth=2.2, capstyle="round"))
    tip = hand[:, 8:9]
    return tip if np.ptp(tip, axis=0).max() > 0.2 * np.ptp(hand[-1], axis=0).max() else tip[:, :0]


def _fading(path: Array, pieces: int = 12) -> LineCollection:
    even = by_arc_length(np.ascontiguousarray(path), _DRAWN_POINTS + 1)
    step = _DRAWN_POINTS // pieces
    lines = [even[i : i + step + 1] for i in range(0, _DRAWN_POINTS, step)]
    return LineCollection(lines, array=np.linspace(1, 0.45, pieces), cmap="Blues", clim=(0, 1))


def image_of(figure: Figure, kind: str) -> bytes:
    """In SVG, text stays text and the viewer's fonts draw it, in whatever script."""
    installed = {font.name for font in font_manager.fontManager.ttflist}
    families = ["sans-serif", *(name for name in _WIDE_FONTS if name in installed)]
    for text in figure.findobj(matplotlib.text.Text):
        if not text.get_text().isascii():
            text.set_fontfamily(families)
    image = io.BytesIO()
    with matplotlib.rc_context({"svg.fonttype": "none"}), warnings.catch_warnings():
        if kind == "svg":
            warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(image, format=kind, dpi=120)
    return image.getvalue()


def format_of(path: Path) -> str:
    kind = path.suffix.lower().lstrip(".")
    if kind not in FORMATS:
        raise InputError(f"{path} must end in one of .{', .'.join(FORMATS)}")
    return kind


def save(figure: Figure, path: Path) -> None:
    path.write_bytes(image_of(figure, format_of(path)))
