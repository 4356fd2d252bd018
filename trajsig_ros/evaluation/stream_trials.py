"""Evaluate methods on labelled streams, and say what was found."""

import math
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial

import numpy as np

from trajsig_ros.datasets.cutting import gestures_of
from trajsig_ros.errors import InputError
from trajsig_ros.evaluation.dataset import Dataset
from trajsig_ros.evaluation.findings import (
    Findings,
    MethodScores,
    ProgressCallback,
    Section,
    Variants,
    breakdowns,
)
from trajsig_ros.evaluation.protocols import SHOTS, amount_of
from trajsig_ros.evaluation.report import charts
from trajsig_ros.evaluation.splits import few_shot
from trajsig_ros.evaluation.streams import SpottedSpan, StreamScore, detections_in, scored
from trajsig_ros.evaluation.variants import GROUPS
from trajsig_ros.recognition import Spotter
from trajsig_ros.recognition.library import Example, Library
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.evaluation import EvaluationSettings
from trajsig_ros.settings.groups import RECOGNIZER
from trajsig_ros.sources.stamps import SECOND
from trajsig_ros.trajectory.recording import Recording

_COLUMNS = ("method", "source", "person", "outcome", "label", "start", "end", "delay")
_HEADINGS = {
    "f1": "F1",
    "false_a_minute": "false alarms a minute",
    "delay_median": "median delay (s)",
    "delay_p90": "90th percentile (s)",
}


def evaluate_streams(
    dataset: Dataset,
    variants: Variants,
    settings: EvaluationSettings,
    library: Library | None,
    teaching: Sequence[Recording],
    progress: ProgressCallback,
) -> Findings:
    """The `teaching` strokes are in the dataset's axes."""
    streams = dataset.recordings
    if library is None:
        origin, trials = _taught(dataset, teaching, settings)
    else:
        origin, trials = "the library", [(stream, library) for stream in streams]
    scores, rows, timelines = [], [], []
    for name, config in variants.items():
        each, began = {}, time.process_time()
        for stream, score in zip(streams, _scored(trials, config), strict=True):
            each[stream] = score
            rows += [(name, stream.source, stream.person, *row) for row in _events(score)]
            progress(name, len(each), len(streams))
        figures = {"processor_seconds": time.process_time() - began, **_all_figures(each)}
        scores.append({"method": name, "settings": config.chosen(GROUPS), **figures})
        text = f"Each gesture and false alarm, in up to {charts.MOST_STREAMS} streams."
        timelines.append(Section(f"Events: {name}", text, partial(charts.timeline_chart, each)))
        timelines += breakdowns(scores[-1], _row)
    overview = Section(
        "Spotting",
        "A detection is right if it is the first with a gesture's label to share half of their "
        "union. Delay runs from the gesture's end to its report, in stream time.",
        partial(charts.bar_chart, scores, _HEADINGS),
    )
    table = [{"method": score["method"], **_row(score)} for score in scores]
    return Findings(
        f"streams: taught {origin}", scores, table, _COLUMNS, rows, [overview, *timelines]
    )


def _taught(
    dataset: Dataset, teaching: Sequence[Recording], settings: EvaluationSettings
) -> tuple[str, list[tuple[Recording, Library]]]:
    """Each stream and what is taught for it: the same person's examples, where there are any."""
    rng, shots = np.random.default_rng(settings.seed), settings.shots or SHOTS
    marked, trials = dataset.marked, []
    for stream in dataset.recordings:
        others = [one for other, cut in marked.items() if other is not stream for one in cut]
        pool = [one for one in teaching or others or marked[stream] if one.label is not None]
        if not pool:
            raise InputError("none of the --examples has a label")
        pool = [one for one in pool if one.person == stream.person] or pool
        chosen = next(few_shot(np.array([one.label for one in pool]), shots, 1, rng)).taught
        library = Library([Example(pool[i].label, pool[i].stroke()) for i in chosen], dataset.axes)
        if teaching or others:
            trials.append((stream, library))
            continue
        used = [stream.marks[i] for i in chosen]  # to find a taught gesture again proves nothing
        marks = [mark for mark in stream.marks if mark not in used]
        trials.append((replace(stream, marks=marks, spoiled=stream.spoiled + used), library))
    origin = "--examples" if teaching else "other streams" if len(marked) > 1 else "the stream"
    return f"{amount_of(shots)} from {origin}", trials


def _scored(trials: Sequence[tuple[Recording, Library]], settings: Config) -> Iterator[StreamScore]:
    """A sensor's stream is replayed as by the nodes. Bare arrays, in any unit, skip the buffer."""
    recognizer, taught = None, None
    for stream, library in trials:
        assert stream.times is not None
        if observed := stream.observations:
            detections = _replayed(stream, library, settings)
            seconds = (observed[-1].stamp - observed[0].stamp) / SECOND
        else:
            if recognizer is None or library is not taught:
                recognizer, taught = library.recognizer(**settings.values(RECOGNIZER)), library
            recognizer.reset_view()
            spotter = Spotter(recognizer, **asdict(settings.spotting))
            detections = detections_in(spotter, stream.points, stream.times)
            seconds = float(np.ptp(stream.times))
        yield scored(detections, stream.marks, seconds, stream.spoiled)


def _replayed(stream: Recording, library: Library, settings: Config) -> list[SpottedSpan]:
    gestures = gestures_of(stream, lambda _: library, settings)
    return [
        SpottedSpan(one.label, one.start, one.end, one.reported) for one in gestures if one.label
    ]


def _events(score: StreamScore) -> list[tuple[str, str, float, float, float | None]]:
    events = [
        *(("found", *span, found.reported - span[2]) for found, span in score.found),
        *(("missed", *span, None) for span in score.missed),
        *(("false", false.label, false.start, false.end, None) for false in score.false),
    ]
    return sorted(events, key=lambda event: event[2])


def _all_figures(each: Mapping[Recording, StreamScore]) -> MethodScores:
    total, people = sum(each.values(), StreamScore()), dict[str, StreamScore]()
    for stream, score in each.items():
        people[stream.person] = people.get(stream.person, StreamScore()) + score
    return {
        **_figures(total),
        "by_class": {label: _figures(total.of_class(label)) for label in total.labels},
        "by_person": {person: _figures(people[person]) for person in sorted(people)},
    }


def _figures(score: StreamScore) -> dict[str, float | None]:
    figures = {
        "minutes": score.seconds / 60,
        "gestures": score.gestures,
        "found": len(score.found),
        "false_alarms": len(score.false),
        "f1": score.f1,
        "false_a_minute": score.false_a_minute,
        "delay_median": score.delay(0.5),
        "delay_p90": score.delay(0.9),
        "early_share": score.early_share,
    }
    return {name: None if math.isnan(value) else value for name, value in figures.items()}


def _row(score: MethodScores) -> dict[str, str]:
    row = {"found": f"{score['found']} of {score['gestures']}"}
    for key, heading in _HEADINGS.items():
        row[heading] = "none" if score[key] is None else f"{score[key]:.3f}"
    return row
