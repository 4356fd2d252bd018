"""Choose the kind of evaluation that the data and the settings call for, and run it."""

import hashlib
import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from trajsig_ros.datasets.repetitions import by_track, repetitions_in
from trajsig_ros.errors import InputError
from trajsig_ros.evaluation.findings import Findings, ProgressCallback, Variants
from trajsig_ros.evaluation.protocols import Plan, plan_for, sampled
from trajsig_ros.evaluation.splits import Split
from trajsig_ros.evaluation.stream_trials import evaluate_streams
from trajsig_ros.evaluation.strokes import evaluate_strokes
from trajsig_ros.pipeline.model import LibraryModel
from trajsig_ros.recognition.hand.joints import HAND_SHAPE, POINT_SHAPE
from trajsig_ros.recognition.library import Example, Library
from trajsig_ros.recognition.library.format import shape_text
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.evaluation import EvaluationSettings
from trajsig_ros.trajectory.recording import Recording
from trajsig_ros.trajectory.stroke import Stroke


@dataclass(frozen=True)
class Dataset:
    """Labelled strokes or streams, all of one dimension and number of markers."""

    recordings: list[Recording]
    streams: bool
    axes: str = "source"  # as a library's
    marked: dict[Recording, list[Recording]] = field(default_factory=dict)  # streams' strokes

    @property
    def summary(self) -> str:
        marks = [mark.label for one in self.recordings for mark in one.marks]
        labels = marks if self.streams else [one.label for one in self.recordings]
        people = len({one.person for one in self.recordings} - {""})
        return (
            f"{len(labels):,} gestures of {len(set(labels)):,} classes"
            + f" in {len(self.recordings):,} streams" * self.streams
            + f" by {people:,} people" * (people > 1)
        )


def dataset_from(
    recordings: Sequence[Recording],
    protocol: str,
    axes: str,
    turn: Callable[[Recording], Recording],
    skip: Callable[[str], None],
) -> Dataset:
    """What can be scored, turned into `axes` by `turn`. `skip` hears of the rest, and why."""
    if protocol == "streams" or (protocol == "auto" and any(one.marks for one in recordings)):
        if not any(one.marks for one in recordings):
            raise InputError("no stream has marked gestures; docs/formats.md says how to mark them")
        for one in recordings:
            if one.times is None or one.label is not None:
                skip(f"{one.source}: it is not a stream with times")
        kept = {turn(one): one for one in recordings if one.times is not None and one.label is None}
        marked = {one: list(map(turn, raw.strokes())) for one, raw in kept.items() if one.marks}
        dataset = Dataset(list(kept), True, axes, marked)
    else:
        strokes = [turn(stroke) for one in recordings for stroke in one.strokes()]
        if not any(stroke.label for stroke in strokes):
            raise InputError(
                "there is no labelled stroke: keep each gesture's files in a folder of its name, "
                "add a label column, or list the files in a manifest"
            )
        dataset = Dataset(
            [one for track in by_track(strokes) for one in _usable(track, skip)], False, axes
        )
    if not dataset.recordings:
        raise InputError("none of the strokes can be used")
    _require_one_shape(dataset.recordings)
    return dataset


def hash_of(recordings: Iterable[Recording]) -> str:
    """SHA-256 of the samples, labels, people and marks, in order. File names do not count."""
    digest = hashlib.sha256()
    for one in recordings:
        facts = one.points.shape, one.times is None, one.label, one.person, one.marks, one.spoiled
        digest.update(json.dumps(facts, default=float).encode())
        for array in (one.points, () if one.times is None else one.times):
            digest.update(np.asarray(array, "<f8").tobytes())
    return digest.hexdigest()


def evaluate(
    dataset: Dataset,
    variants: Variants,
    settings: EvaluationSettings,
    *,
    library: Library | None = None,
    teaching: Sequence[Recording] = (),
    progress: ProgressCallback,
) -> Findings:
    """A `library` is taught whole; streams may instead be taught a few `teaching` strokes."""
    recordings = dataset.recordings
    if library and library.examples and recordings[0].is_hand:
        dataset = _suited(dataset, library, next(iter(variants.values())))
        recordings = dataset.recordings
    for example in (
        library.examples[:1] if library and not _fits_hands(recordings[0], library) else ()
    ):
        _require_one_shape([recordings[0], Recording("the library", example.stroke.points)])
    if dataset.streams:
        _require_one_shape([recordings[0], *teaching])
        return evaluate_streams(
            recordings,
            dataset.marked,
            dataset.axes,
            variants,
            settings,
            library,
            teaching,
            progress,
        )
    if teaching:
        raise InputError("--examples is for streams; strokes are tested on a --library")
    if library is not None and (settings.protocol != "auto" or settings.untaught):
        raise InputError("with --library, all of it is taught: leave out --protocol and --untaught")
    if settings.protocol == "nierhoff-hirche":
        from trajsig_ros.evaluation.pairs import evaluate_pairs

        return evaluate_pairs(recordings, variants, settings, progress)
    examples = [Example(one.label, one.stroke()) for one in recordings]
    if library is None:
        labels, people = [str(r.label) for r in recordings], [r.person for r in recordings]
        plan = plan_for(labels, people, settings)
    else:
        plan = sampled(_whole_library(examples, library), settings)
        examples += library.examples
    refusal = settings.refusal == "on"
    return evaluate_strokes(
        recordings, examples, plan, variants, refusal=refusal, progress=progress
    )


def _fits_hands(recording: Recording, library: Library) -> bool:
    return library.layout == "hand" and recording.points.shape[1:] in (HAND_SHAPE, POINT_SHAPE)


def _suited(dataset: Dataset, library: Library, settings: Config) -> Dataset:
    """Hands as the library takes them: a library of paths follows one point of each."""
    model = LibraryModel(library, settings)
    suited = (model.suited_stroke(Stroke(one.points)).points for one in dataset.recordings)
    pairs = zip(dataset.recordings, suited, strict=True)
    return replace(dataset, recordings=[replace(one, points=points) for one, points in pairs])


def _whole_library(tests: Sequence[Example], library: Library) -> Plan:
    if library.counts().keys().isdisjoint(test.label for test in tests):
        raise InputError("the library has none of the dataset's labels")
    split = Split(len(tests) + np.arange(len(library.examples)), np.arange(len(tests)))
    return Plan(f"library: its {len(library.examples):,} examples are taught", [split])


def _usable(track: list[Recording], skip: Callable[[str], None]) -> list[Recording]:
    try:
        track[0].stroke()
        if track[0].label is None:
            raise InputError(f"{track[0].cut_from or track[0].source}: it has no label")
        return repetitions_in(track, skip)
    except InputError as error:
        skip(str(error))
        return []


def _require_one_shape(recordings: Sequence[Recording]) -> None:
    first = recordings[0]
    for other in recordings:
        if other.points.shape[1:] != first.points.shape[1:]:
            raise InputError(
                f"{first.source} is {shape_text(first.points)}, but {other.source} is "
                f"{shape_text(other.points)}"
            )
