"""The recordings that an evaluation can score."""

import hashlib
import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from trajsig_ros.datasets.repetitions import by_track, repetitions_in
from trajsig_ros.errors import InputError, Report
from trajsig_ros.recognition.library.format import shape_text
from trajsig_ros.trajectory.recording import Recording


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
    skip: Report,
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
    require_same_shape(dataset.recordings)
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


def _usable(track: list[Recording], skip: Report) -> list[Recording]:
    try:
        track[0].stroke()
        if track[0].label is None:
            raise InputError(f"{track[0].cut_from or track[0].source}: it has no label")
        return repetitions_in(track, skip)
    except InputError as error:
        skip(str(error))
        return []


def require_same_shape(recordings: Sequence[Recording]) -> None:
    first = recordings[0]
    for other in recordings:
        if other.points.shape[1:] != first.points.shape[1:]:
            raise InputError(
                f"{first.source} is {shape_text(first.points)}, but {other.source} is "
                f"{shape_text(other.points)}"
            )
