"""Evaluate methods on strokes that are already cut, and say what was found."""

from collections.abc import Mapping, Sequence
from functools import partial

from matplotlib.figure import Figure

from trajsig_ros.evaluation.distances import nearest
from trajsig_ros.evaluation.findings import (
    Findings,
    MethodScores,
    ProgressCallback,
    Section,
    Variants,
    breakdowns,
    percent,
)
from trajsig_ros.evaluation.protocols import Plan
from trajsig_ros.evaluation.report import charts
from trajsig_ros.evaluation.report.drawing import Cell, flattened, plain, stroke_sheet
from trajsig_ros.evaluation.scores import scores_of
from trajsig_ros.evaluation.trials import Prediction, run_trial, taught_in
from trajsig_ros.evaluation.variants import GROUPS
from trajsig_ros.reasons import code_of
from trajsig_ros.recognition.library import Example
from trajsig_ros.settings.config import Config
from trajsig_ros.trajectory.recording import Recording

_MISTAKES_DRAWN = 8  # in the report, for each method; set by judgement
_COLUMNS = ("method", "split", "source", "person", *Prediction._fields[2:])


def evaluate_strokes(
    recordings: Sequence[Recording],
    examples: Sequence[Example],
    plan: Plan,
    variants: Variants,
    *,
    refusal: bool,
    progress: ProgressCallback,
) -> Findings:
    """The plan indexes `examples`, which are the recordings' strokes and then any only taught."""
    people = [recording.person for recording in recordings]
    scores, predictions, details = [], {}, []
    for name, settings in variants.items():
        shown = partial(progress, name)
        trial = run_trial(plan, examples, settings, refusal=refusal, progress=shown)
        scores.append(
            {"method": name, "settings": settings.chosen(GROUPS), **scores_of(trial, people)}
        )
        predictions[name] = trial.predictions
        details += _details(name, trial.predictions, recordings, examples, plan, settings)
        details += breakdowns(scores[-1], _shares)
    rows = [
        (name, p.split, recordings[p.stroke].source, people[p.stroke], *p[2:])
        for name, tests in predictions.items()
        for p in tests
    ]
    protocol = plan.text + ("" if refusal else "; refusal off")
    sections = [*_overview(scores, predictions), *details]
    return Findings(protocol, scores, list(map(_summary, scores)), _COLUMNS, rows, sections)


def _summary(score: MethodScores) -> dict[str, str]:
    low, high = score["accuracy_interval"]
    row = {
        "method": score["method"],
        "tests": str(score["tests"]),
        "accuracy": percent(score["accuracy"]),
        "95 % interval": f"{100 * low:.1f} to {100 * high:.1f}",
        **{outcome: percent(score[outcome]) for outcome in ("right", "refused", "wrong")},
    }
    if score["untaught_tests"]:
        row["untaught accepted"] = percent(score["untaught_accepted"])
    return row | {"ms a stroke": f"{score['classify_ms']:.2f}"}


def _shares(score: MethodScores) -> dict[str, str]:
    shares = {name: percent(score[name]) for name in ("accuracy", "right", "refused", "wrong")}
    return {"tests": str(score["tests"]), **shares}


def _overview(
    scores: Sequence[MethodScores], predictions: Mapping[str, Sequence[Prediction]]
) -> list[Section]:
    timings = {
        "classify_ms": "a stroke, median (ms)",
        "classify_ms_p95": "95th percentile (ms)",
        "teach_ms": "teaching a split (ms)",
    }
    return [
        Section(
            "Accuracy",
            "Left: how often the first-ranked label is right, with a 95 % interval. Right: the "
            "answers that a robot would get. Both count strokes of taught classes.",
            partial(charts.accuracy_chart, scores),
        ),
        Section(
            "Refusal",
            "Each curve lowers the least confidence that is accepted; up and left is better. "
            "The dot is what the method did, with all its rules of refusal.",
            partial(charts.refusal_chart, predictions),
        ),
        Section(
            "Timing",
            "Processor time on the machine that made this page, cleaning included.",
            partial(charts.bar_chart, scores, timings),
        ),
    ]


def _details(
    name: str,
    predictions: Sequence[Prediction],
    recordings: Sequence[Recording],
    examples: Sequence[Example],
    plan: Plan,
    settings: Config,
) -> list[Section]:
    many = len({p.truth for p in predictions}) > charts.MOST_CLASSES
    confusion = Section(
        f"Confusion: {name}",
        "Numbers of tests, shaded by their share of the row."
        + f" Only the {charts.MOST_CLASSES} most confused classes are shown." * many,
        partial(charts.confusion_chart, predictions),
    )
    title = f"Worst mistakes: {name}"
    worst = _worst(predictions)
    if not worst:
        return [confusion, Section(title, "There were none.")]
    table = [
        {
            "": str(number),
            "stroke": recordings[p.stroke].source,
            "truth": p.truth,
            "ranked first": str(p.first),
            "confidence": f"{p.confidence:.2f}",
            "outcome": "accepted" if p.answer else f"refused ({code_of(p.reason).word})",
        }
        for number, p in enumerate(worst, start=1)
    ]
    text = (
        "The most confident mistake for each pair of classes, beside the nearest example of the "
        "wrong class and of its own. Strokes start at the dot, and are drawn at one size."
    )
    figure = partial(_mistakes_figure, worst, examples, plan, settings, recordings[0].from_sensor)
    return [confusion, Section(title, text, figure, table)]


def _worst(predictions: Sequence[Prediction]) -> list[Prediction]:
    mistakes = [p for p in predictions if p.first not in (p.truth, None) and (p.taught or p.answer)]
    by_pair: dict[tuple[str, str | None], Prediction] = {}
    for p in sorted(mistakes, key=lambda p: (p.answer is None, -p.confidence)):
        by_pair.setdefault((p.truth, p.first), p)
    return list(by_pair.values())[:_MISTAKES_DRAWN]


def _mistakes_figure(
    worst: Sequence[Prediction],
    examples: Sequence[Example],
    plan: Plan,
    settings: Config,
    optical: bool,
) -> Figure:
    rows: list[list[Cell]] = [[] for _ in worst[::2]]
    for number, p in enumerate(worst, start=1):
        stroke, taught = examples[p.stroke].stroke, taught_in(plan, p.split, examples)
        cells = {
            f"{number}. {'drawn as' if p.taught else 'untaught'}\n{plain(p.truth, 20)}": stroke
        }
        for caption, label in (("taken for", p.first), ("own example", p.truth)):
            if templates := [example.stroke for example in taught if example.label == label]:
                template = templates[nearest(stroke, templates, settings)]
                cells[f"{caption}\n{plain(str(label), 20)}"] = template
        drawn = zip(cells, flattened(list(cells.values()), optical), strict=True)
        rows[(number - 1) // 2] += [*drawn, None][:3]
    return stroke_sheet(rows)
