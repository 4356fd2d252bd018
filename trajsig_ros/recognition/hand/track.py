"""The recent past of one hand, which the searches for shapes and for motions both read."""

from trajsig_ros.recognition.hand.frames import RATE, resampled_joints
from trajsig_ros.recognition.hand.joints import HAND_SHAPE
from trajsig_ros.recognition.hand.recognizer import HandRecognizer
from trajsig_ros.recognition.hand.shapes import shapes_from
from trajsig_ros.recognition.spotting.events import Event
from trajsig_ros.recognition.spotting.samples import SampleBuffer
from trajsig_ros.result import Result
from trajsig_ros.trajectory.arrays import Array

# Set by judgement:
KEPT = 12.0  # seconds of joints
_SHAPE_FRAMES = 6  # the latest, whose mean is the hand's shape


class HandTrack:
    """From when the hand was found until it is lost."""

    def __init__(self, recognizer: HandRecognizer, born: float) -> None:
        self.recognizer, self.born = recognizer, born
        self.samples = SampleBuffer(HAND_SHAPE[0] * HAND_SHAPE[1], KEPT)

    def joints(self, end: float, count: int) -> Array:
        """Up to `count` frames of joints, as far as the track goes back, the last at `end`."""
        count = max(min(count, int((end - self.born) * RATE + 1.01)), 1)
        points, times = self.samples.around(end - (count + 1) / RATE, end + 1 / RATE)
        return resampled_joints(points.reshape(-1, *HAND_SHAPE), times, end, count)

    def joints_between(self, start: float, end: float) -> Array:
        return self.joints(end, max(round((end - start) * RATE) + 1, 2))

    def shape(self, now: float, frames: int = _SHAPE_FRAMES) -> Array:
        """A description of the hand's shape, as (1, width)."""
        return shapes_from(self.joints(now, frames).mean(axis=0, keepdims=True))

    def event(self, result: Result, start: float, end: float) -> Event:
        start, end = max(start, self.born), min(end, self.samples.latest)
        first, last = (self.joints(time, 1)[0] for time in (start, end))
        ranking = self.recognizer.ranked(result.ranking)
        span = {"start": start, "end": end, "start_position": first, "end_position": last}
        return Event(result.label, result.confidence, result.reason, ranking, **span)
