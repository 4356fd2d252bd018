"""The trajectory buffer stage: positions in, a stream of samples and finished strokes out."""

import itertools
from collections import Counter

import numpy as np

from trajsig_ros.pipeline.channels import Channels, Wrench
from trajsig_ros.pipeline.events import CutStroke, Kind, Sample
from trajsig_ros.reasons import Reason
from trajsig_ros.settings.config import Config
from trajsig_ros.sources.observation import PointObservation
from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.cleaning import cleaned
from trajsig_ros.trajectory.leaps import LeapFilter, Timed
from trajsig_ros.trajectory.orientation import view_of
from trajsig_ros.trajectory.segmentation import Segment, Segmenter
from trajsig_ros.trajectory.stroke import Stroke

MAX_RATE = 2000  # samples a second; any that come closer together are dropped

_PLACE_LAG = 2.0  # seconds over which the person's place is averaged, so a gesture hardly moves it
_JUMP = Reason.JUMP.because(
    "the position leapt further than a hand can, as if to another person's marker"
)

Output = Sample | CutStroke


class Buffer:
    """A track is a run of samples in one frame, with no long gap and no step back in time."""

    def __init__(self, config: Config, first_sequence: int = 1) -> None:
        self._cutting = config.segmentation
        self._cleaning = config.cleaning
        self._axes = config.axes
        self.channels = Channels(config.channels, self._cutting.max_gap)
        self._leaps = LeapFilter(self._cutting.max_jump)
        self._segmenter = Segmenter(self._cutting)
        self._sequence = itertools.count(first_sequence)
        self._frame = ""
        self._last: Timed | None = None  # None between tracks
        self._place: Array | None = None
        self._observer: Array | None = None
        self._counts: Counter[str] = Counter()

    @property
    def drawing(self) -> bool:
        return self._segmenter.drawing

    @property
    def dropped(self) -> dict[str, int]:
        return {**self._counts, "outlier": self._leaps.outliers, "alone": self.channels.unmatched}

    def push(self, reading: PointObservation | Wrench) -> list[Output]:
        out: list[Output] = []
        if (
            isinstance(reading, PointObservation)
            and reading.marker == 0
            and reading.position is not None
        ):
            if reading.frame != self._frame:
                out += self.flush()
            self._frame, self._observer = reading.frame, reading.observer
        for sample in self.channels.push(reading):
            out += self._take(sample)
        return out

    def flush(self) -> list[Output]:
        """End the track, and with it the open stroke."""
        out = self._end_track()
        self._leaps.reset()
        self._last = None
        return out

    def _take(self, sample: Timed) -> list[Output]:
        out: list[Output] = []
        if self._last is not None:
            step = (sample.stamp - self._last.stamp) / 1e9
            if 0 <= step < 1 / MAX_RATE:
                self._counts["too_fast"] += 1
                return out
            if not 0 < step <= self._cutting.max_gap or len(sample.point) != len(self._last.point):
                out += self.flush()
        # Between two rests even a small jump would pass for a swipe.
        doubt = np.inf if self.drawing else self._segmenter.least_move
        samples, jumped = self._leaps.push(sample, doubt)
        if jumped and self._segmenter.drawing:
            self._segmenter.spoil(_JUMP)
            out.append(self._sample(Kind.DISCARD, samples[0].stamp))
        elif jumped:  # out of a rest: the tracker has found the marker that is being moved
            out += self._end_track()
        for one in samples:
            segment = self._segmenter.push(one)
            if self._segmenter.fault != _JUMP:
                out.append(self._point(one))
            out += self._strokes(segment)
        self._last = sample
        return out

    def _end_track(self) -> list[Output]:
        if self._last is None:
            return []
        self._place = None
        ended, self._segmenter = self._segmenter, Segmenter(self._cutting)
        return [self._sample(Kind.END, self._last.stamp), *self._strokes(ended.end_track())]

    def _sample(self, kind: Kind, stamp: int) -> Sample:
        return Sample(kind, stamp, self._frame, next(self._sequence))

    def _point(self, sample: Timed) -> Sample:
        point = np.array(sample.point).reshape(self.channels.markers, -1)
        if self._place is None or self._last is None:
            self._place = point[0]
        else:
            share = min(max(sample.stamp - self._last.stamp, 0) / 1e9 / _PLACE_LAG, 1.0)
            self._place = self._place + share * (point[0] - self._place)
        view = view_of(self._place, self._frame, self._axes, self._observer)
        number = next(self._sequence)
        return Sample(Kind.POINT, sample.stamp, self._frame, number, point, view, self.drawing)

    def _strokes(self, segment: Segment | None) -> list[CutStroke]:
        if segment is None:
            return []
        points = segment.points.reshape(len(segment.points), self.channels.markers, -1)
        raw = Stroke(points, (segment.stamps - segment.stamps[0]) / 1e9)
        stroke = CutStroke(
            int(segment.stamps[0]),
            self._frame,
            raw,
            cleaned(raw, self._cleaning),
            view_of(points.mean(axis=(0, 1)), self._frame, self._axes, self._observer),
            segment.cut_start,
            segment.cut_end,
            segment.fault,
            next(self._sequence),
        )
        return [stroke]
