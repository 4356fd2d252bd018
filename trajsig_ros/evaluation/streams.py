"""Score what was spotted in streams against their labelled spans."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from trajsig_ros.recognition import Spotter
from trajsig_ros.trajectory.arrays import Array

Span = tuple[str, float, float]  # label, start and end in seconds

_LEAST_OVERLAP = 0.5  # of the union of two spans: the usual limit in detection benchmarks
_EARLY = 0.8  # of a gesture's duration, before which a report is early; set by judgement


class SpottedSpan(NamedTuple):
    label: str
    start: float
    end: float
    reported: float  # stream time


@dataclass(frozen=True)
class StreamScore:
    """Counts for one stream. Scores add up, and a figure with nothing to go on is NaN."""

    seconds: float = 0.0
    missed: tuple[Span, ...] = ()
    false: tuple[SpottedSpan, ...] = ()
    found: tuple[tuple[SpottedSpan, Span], ...] = ()

    def __add__(self, other: "StreamScore") -> "StreamScore":
        return StreamScore(
            self.seconds + other.seconds,
            self.missed + other.missed,
            self.false + other.false,
            self.found + other.found,
        )

    def of_class(self, label: str) -> "StreamScore":
        """Its own gestures, and the false alarms that gave its label."""
        return StreamScore(
            self.seconds,
            tuple(span for span in self.missed if span[0] == label),
            tuple(one for one in self.false if one.label == label),
            tuple(pair for pair in self.found if pair[0].label == label),
        )

    @property
    def labels(self) -> list[str]:
        detections = (*self.false, *(detection for detection, _ in self.found))
        return sorted({span[0] for span in self.missed} | {one.label for one in detections})

    @property
    def gestures(self) -> int:
        return len(self.found) + len(self.missed)

    @property
    def f1(self) -> float:
        return _ratio(2 * len(self.found), len(self.found) + len(self.false) + self.gestures)

    @property
    def false_a_minute(self) -> float:
        return _ratio(60 * len(self.false), self.seconds)

    @property
    def early_share(self) -> float:
        """The share of found gestures that were reported before four fifths were drawn."""
        early = sum(
            detection.reported < start + _EARLY * (end - start)
            for detection, (_, start, end) in self.found
        )
        return _ratio(early, len(self.found))

    def delay(self, quantile: float = 0.5) -> float:
        """Seconds of stream time from the end of a gesture to its report."""
        delays = [detection.reported - end for detection, (_, _, end) in self.found]
        return float(np.quantile(delays, quantile)) if delays else np.nan


def detections_in(spotter: Spotter, points: Array, times: Array) -> list[SpottedSpan]:
    """Play one whole stream through the spotter."""
    spotter.reset()
    reports = [
        (event, time)
        for point, time in zip(points, times, strict=True)
        for event in spotter.push(point, time)
    ]
    reports += [(event, times[-1]) for event in spotter.flush()]
    return [SpottedSpan(str(e.label), e.start, e.end, float(time)) for e, time in reports]


def scored(
    detections: Iterable[SpottedSpan],
    spans: Iterable[Span],
    seconds: float,
    spoiled: Sequence[Span] = (),
) -> StreamScore:
    """A detection is right if it is the first with a span's label to share half of their union.

    Detecting a `spoiled` attempt counts neither way.
    """
    unclaimed = list(detections)
    found, missed = [], []
    for span in spans:
        claim = next((d for d in unclaimed if _agreement(d, span) >= _LEAST_OVERLAP), None)
        if claim is None:
            missed.append(span)
        else:
            unclaimed.remove(claim)
            found.append((claim, span))
    false = [d for d in unclaimed if not any(_agreement(d, span) > 0 for span in spoiled)]
    return StreamScore(seconds, tuple(missed), tuple(false), tuple(found))


def score_stream(
    spotter: Spotter,
    points: Array,
    times: Array,
    spans: Iterable[Span],
    spoiled: Sequence[Span] = (),
) -> StreamScore:
    seconds = float(times[-1] - times[0]) if len(times) else 0.0
    return scored(detections_in(spotter, points, times), spans, seconds, spoiled)


def _agreement(detection: SpottedSpan, span: Span) -> float:
    """Intersection over union, or 0 if the labels differ or the spans are apart."""
    label, start, end = span
    shared = min(detection.end, end) - max(detection.start, start)
    if detection.label != label or shared <= 0:
        return 0.0
    return shared / (max(detection.end, end) - min(detection.start, start))


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else np.nan
