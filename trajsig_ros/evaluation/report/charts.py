"""The charts of the report."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.colors import PowerNorm
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from trajsig_ros.evaluation.findings import MethodScores
from trajsig_ros.evaluation.report.drawing import BLUE, GREY, ORANGE, new_figure, plain, tidy
from trajsig_ros.evaluation.scores import refusal_curve
from trajsig_ros.evaluation.streams import StreamScore
from trajsig_ros.evaluation.trials import Prediction
from trajsig_ros.trajectory.recording import Recording

# Set by judgement:
MOST_CLASSES = 40  # in a confusion matrix whose names can still be read
MOST_STREAMS = 40  # rows of a timeline

# Set by judgement:
_WIDTH = 9.0  # inches, which fill the page
_NAME = 48  # characters of a method's name


def accuracy_chart(scores: Sequence[MethodScores]) -> Figure:
    figure = new_figure(_WIDTH, 1.3 + 0.42 * len(scores))
    left, right = figure.subplots(1, 2, sharey=True, gridspec_kw={"wspace": 0.06})
    rows = _name_rows(left, scores)
    accuracy = np.array([score["accuracy"] for score in scores])
    reach = np.abs(np.array([score["accuracy_interval"] for score in scores]).T - accuracy)
    left.errorbar(accuracy, rows, xerr=reach, fmt="o", color=BLUE, capsize=4, clip_on=False)
    left.grid(axis="x", alpha=0.3)
    so_far = np.zeros(len(scores))
    for outcome, colour in (("right", BLUE), ("refused", GREY), ("wrong", ORANGE)):
        shares = np.array([score[outcome] for score in scores])
        right.barh(rows, shares, 0.55, so_far, color=colour, label=outcome)
        so_far += shares
    right.legend(ncol=3, loc="lower center", bbox_to_anchor=(0.5, 1), frameon=False)
    for axes, label in ((left, "first-ranked label is right"), (right, "answers")):
        tidy(axes, label)
        axes.set_xlim(0, 1)
        axes.xaxis.set_major_formatter(PercentFormatter(1))
    return figure


def bar_chart(scores: Sequence[MethodScores], titles: Mapping[str, str]) -> Figure:
    """One panel for each of the scores' keys in `titles`."""
    figure = new_figure(_WIDTH, 1.0 + 0.42 * len(scores))
    panels = figure.subplots(1, len(titles), sharey=True, squeeze=False)[0]
    rows = _name_rows(panels[0], scores)
    for axes, (key, title) in zip(panels, titles.items(), strict=True):
        bars = axes.barh(rows, [score[key] or 0 for score in scores], 0.55, color=BLUE)
        axes.bar_label(bars, fmt="%.3g", padding=3)
        axes.margins(x=0.2)
        tidy(axes, title)
    return figure


def refusal_chart(predictions: Mapping[str, Sequence[Prediction]]) -> Figure:
    figure = new_figure(_WIDTH, 4.2)
    axes = figure.subplots()
    for name, tests in predictions.items():
        (line,) = axes.plot(*refusal_curve(tests), label=plain(name, _NAME), clip_on=False)
        wrong = np.mean([p.answer not in (p.truth, None) for p in tests])
        right = np.mean([p.answer == p.truth for p in tests])
        axes.plot(wrong, right, "o", color=line.get_color(), clip_on=False)
    axes.set(xlim=(0, max(axes.get_xlim()[1], 0.01)), ylim=(0, 1))
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_formatter(PercentFormatter(1))
    axes.grid(alpha=0.3)
    axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    tidy(axes, "accepted and wrong, of all tests", "accepted and right, of all tests")
    return figure


def confusion_chart(predictions: Sequence[Prediction]) -> Figure:
    """Of more than MOST_CLASSES classes, those that are most often misnamed or named in error."""
    mistakes = [p for p in predictions if p.answer not in (p.truth, None)]
    trouble = Counter(label for p in mistakes for label in (p.truth, p.answer))
    everything = sorted({p.truth for p in predictions} | {str(p.answer) for p in mistakes})
    labels = sorted(sorted(everything, key=lambda label: -trouble[label])[:MOST_CLASSES])
    extra = ["(other)"] * (len(labels) < len(everything)) + ["(refused)"]
    place = {label: i for i, label in enumerate(labels)}
    counts = np.zeros((len(labels), len(labels) + len(extra)), dtype=int)
    for p in predictions:
        if p.truth in place:
            counts[place[p.truth], -1 if p.answer is None else place.get(p.answer, -2)] += 1
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    side = min(_WIDTH, 3.2 + 0.3 * len(labels))
    figure = new_figure(side + 0.4, side)
    axes: Any = figure.subplots()
    axes.pcolormesh(shares, cmap="Blues", norm=PowerNorm(0.5, 0, 1), rasterized=True)
    size = 9 if len(labels) <= MOST_CLASSES / 2 else 7
    for row, column in np.argwhere(counts):
        colour = "white" if shares[row, column] > 0.35 else "black"
        style = {"ha": "center", "va": "center", "color": colour, "size": size, "in_layout": False}
        axes.text(column + 0.5, row + 0.5, counts[row, column], **style)
    names = [plain(label) for label in labels]
    axes.set_xticks(np.arange(counts.shape[1]) + 0.5, names + extra, rotation=90, size=size)
    axes.set_yticks(np.arange(len(labels)) + 0.5, names, size=size)
    axes.set(xlabel="answer", ylabel="truth", ylim=(len(labels), 0))
    return figure


def timeline_chart(scores: Mapping[Recording, StreamScore]) -> Figure:
    shown = list(scores.items())[:MOST_STREAMS]
    figure = new_figure(_WIDTH, 1.2 + 0.3 * len(shown))
    axes = figure.subplots()
    for row, (stream, score) in enumerate(shown):
        zero = 0 if stream.times is None else stream.times[0]
        axes.plot([0, score.seconds / 60], [row, row], color=GREY, linewidth=0.6)
        for name, style, colour, spans in (
            ("found", "o", BLUE, [span for _, span in score.found]),
            ("missed", "o", GREY, score.missed),
            ("false alarm", "x", ORANGE, score.false),
        ):
            minutes = [(span[1] - zero) / 60 for span in spans]
            label = None if row else name
            axes.plot(minutes, [row] * len(spans), style, color=colour, markersize=5, label=label)
    names = [plain(Path(stream.source).name, 32) for stream, _ in shown]
    axes.set_yticks(range(len(shown)), names)
    axes.set_ylim(len(shown) - 0.5, -0.5)
    axes.legend(ncol=3, loc="lower center", bbox_to_anchor=(0.5, 1), frameon=False)
    tidy(axes, "minutes")
    return figure


def _name_rows(axes: Any, scores: Sequence[MethodScores]) -> range:
    rows = range(len(scores))
    axes.set_yticks(rows, [plain(score["method"], _NAME) for score in scores])
    axes.set_ylim(len(scores) - 0.5, -0.5)
    return rows
