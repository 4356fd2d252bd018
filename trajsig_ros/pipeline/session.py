"""All that the recogniser stage keeps of one track."""

from collections import deque
from dataclasses import asdict, replace
from typing import NamedTuple

import numpy as np

from trajsig_ros.pipeline.events import Gesture, Sample
from trajsig_ros.pipeline.model import LibraryModel
from trajsig_ros.recognition import Event, Recognizer, Spotter
from trajsig_ros.settings.config import Config
from trajsig_ros.sources.stamps import SECOND
from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.orientation import turned_points
from trajsig_ros.trajectory.stroke import MIN_POINTS, Stroke

_KEPT = 30 * SECOND  # of samples: longer than any gesture
_ROUNDING = 1000  # nanoseconds that a time in seconds may be off


class TurnedSample(NamedTuple):
    sample: Sample
    point: Array  # in the library's axes, and relative to the body where one is given


class TrackSession:
    """Turns a track's samples into the library's axes, and spots gestures in them."""

    def __init__(self, model: LibraryModel, recognizer: Recognizer, config: Config) -> None:
        """`recognizer` is the model's own, or a fork of it."""
        self.model, self.recognizer = model, recognizer
        self.recent: deque[TurnedSample] = deque()
        self.born = 0  # the stamp of the first sample
        self._distance = 0.0  # metres to a hand when it came into view
        self._spotter = None
        if config.spots_gestures:
            self._spotter = Spotter(recognizer, **asdict(config.spotting))

    @property
    def latest(self) -> Sample:
        return self.recent[-1].sample

    @property
    def moving_since(self) -> int:
        """The stamp of the last sample at rest."""
        return next((one.stamp for one, _ in reversed(self.recent) if not one.drawing), self.born)

    def push(self, sample: Sample, turn: Array | None) -> list[Gesture]:
        point = sample.point if sample.origin is None else sample.point - sample.origin
        if not self.recent:
            self.born, point = sample.stamp, turned_points(point, turn)
        elif sample.origin is None:
            # The view drifts as the person walks. Turning steps, not positions, keeps that drift
            # out of the path; the other markers' places around the first are turned afresh.
            last, turned = self.recent[-1]
            point = turned[0] + turned_points(point - last.point[0], turn)
        else:
            point = turned_points(point, turn)
        self.recent.append(TurnedSample(sample, point))
        while sample.stamp - self.recent[0].sample.stamp > _KEPT:
            self.recent.popleft()
        if self._spotter is None:
            return []
        events = self._spotter.step(self._suited(point), (sample.stamp - self.born) / SECOND)
        return [self._gesture(event) for event in events]

    def finish(self) -> list[Gesture]:
        """Decide what is pending, because the track has ended."""
        return [self._gesture(event) for event in self._spotter.finish()] if self._spotter else []

    def early_guess(self) -> Gesture | None:
        if self._spotter is None or (guess := self._spotter.progress) is None:
            return None
        span = self.between(self._stamp_at(guess.start), self.latest.stamp)
        return self._over(span, guess.label, guess.confidence, progress=min(guess.share, 0.99))

    def motion_under_way(self, reason: str) -> Gesture:
        """A refusal of what has been drawn since the last rest."""
        span = self.between(self.moving_since, self.latest.stamp)
        return self._over(span, None, 0.0).refused(reason)

    def between(self, start: int, end: int) -> list[TurnedSample]:
        """The samples from the last one at or before `start`; at least one."""
        span = []
        for one in reversed(self.recent):
            if one.sample.stamp <= end:
                span.append(one)
                if one.sample.stamp <= start:
                    break
        return span[::-1] or [self.recent[0]]

    def stroke_of(self, span: list[TurnedSample]) -> Stroke:
        """The samples as an example of this library would hold them."""
        stamps = np.array([one.sample.stamp for one in span])
        points = self._suited(np.array([one.point for one in span]))
        return Stroke(points, (stamps - stamps[0]) / SECOND)

    def extent_since(self, start: int) -> float:
        """How far the first marker has ranged since a stamp."""
        points = np.array([one.point[0] for one in self.between(start, self.latest.stamp)])
        return float(np.linalg.norm(np.ptp(points, axis=0)))

    def _suited(self, points: Array) -> Array:
        first = self.recent[0].sample
        if not first.hand:
            return points
        if not self._distance:
            self._distance = max(float(np.linalg.norm(first.point[0])), 0.1)
        return self.model.suited(points, self._distance)

    def _stamp_at(self, seconds: float) -> int:
        return self.born + round(seconds * SECOND) + _ROUNDING

    def _gesture(self, event: Event) -> Gesture:
        span = self.between(self._stamp_at(event.start), self._stamp_at(event.end))
        stroke = self.stroke_of(span) if len(span) >= MIN_POINTS else None
        gesture = self._over(span, event.label, event.confidence)
        return replace(gesture, reason=event.reason, ranking=event.ranking, stroke=stroke)

    @staticmethod
    def _over(
        span: list[TurnedSample], label: str | None, confidence: float, progress: float = 1.0
    ) -> Gesture:
        first, last = span[0].sample, span[-1].sample
        return Gesture(
            label,
            confidence,
            frame=last.frame,
            start_stamp=first.stamp,
            end_stamp=last.stamp,
            start_position=first.point[0],
            end_position=last.point[0],
            progress=progress,
            track_id=last.track,
        )
