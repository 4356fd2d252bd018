"""Tell, as samples arrive, a hand's motion from outliers, occlusion and jumps between markers."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

# Chosen on UTD-MHAD's Kinect swipes, throws and swings: only the skeleton's own errors are jumps.
_HAND_SPEED = 4.0  # metres a second by which a hand may stray from its course
_LONGEST_OUTLIER = 2  # samples that may leap away and still come back
_SUDDEN = 4.0  # a jump is this many times faster than the steps after it
_MOVING = 0.1  # metres a second, from which a hand cannot stop dead between two samples


class TimedPoint(NamedTuple):
    """Plain floats, which for one sample at a time are several times quicker than arrays."""

    stamp: int  # nanoseconds
    point: Sequence[float]
    observation: Any = None  # that it came from


def towards(start: Sequence[float], end: Sequence[float], share: float) -> list[float]:
    return [a + share * (b - a) for a, b in zip(start, end, strict=True)]


class OcclusionFilter:
    """Drops what motion capture drivers send for a hidden marker: zeros, or its last position."""

    def __init__(self, max_jump: float, max_gap: float) -> None:
        self._max_jump, self._max_gap = max_jump, max_gap * 1e9
        self._last: TimedPoint | None = None
        self._speed = 0.0  # of the step to the last sample
        self._repeats: list[TimedPoint] = []
        self.hidden = 0

    def push(self, sample: TimedPoint) -> list[TimedPoint]:
        """The samples that may go on. Repeats in mid-motion wait until they prove to be a rest."""
        last, repeats = self._last, self._repeats
        step = 0.0 if last is None else math.dist(sample.point, last.point)
        if step > self._max_jump and not any(sample.point[:3]):
            self.hidden += 1
            return []
        if (
            last
            and not step
            and self._speed > _MOVING
            and sample.stamp - last.stamp < self._max_gap
        ):
            repeats.append(sample)
            return []
        self._last, self._repeats = sample, []
        if last and repeats and _speed(repeats[-1], sample) > 1.5 * self._speed:
            self.hidden += len(repeats)  # the hand went on meanwhile, and now catches up
            repeats = []
        self._speed = _speed(last, sample) if last else 0.0
        return [*repeats, sample]


class LeapFilter:
    """Passes each plausible sample at once, and holds back only those that leap."""

    def __init__(self, max_jump: float) -> None:
        self._max_jump = max_jump
        self._passed: list[TimedPoint] = []  # the last two
        self._held: list[TimedPoint] = []
        self.outliers = 0

    def push(
        self, sample: TimedPoint, doubt_beyond: float = math.inf
    ) -> tuple[list[TimedPoint], bool]:
        """The samples that may go on, and whether the path jumped to reach them.

        A step longer than `doubt_beyond` is held back even if a hand could have made it.
        """
        if not self._passed or self._follows(sample, doubt_beyond):
            self.outliers += len(self._held)
            self._passed, self._held = [*self._passed[-1:], sample], []
            return [sample], False
        self._held.append(sample)
        if len(self._held) <= _LONGEST_OUTLIER:
            return [], False
        released = self._held
        leap = _speed(self._passed[-1], released[0])
        onward = max(map(_speed, released, released[1:]))
        self._passed, self._held = released[-2:], []
        # A fast hand keeps its speed after a long step; a switch to another marker does not.
        return released, leap > _SUDDEN * onward

    def _follows(self, sample: TimedPoint, doubt_beyond: float) -> bool:
        before, last = self._passed[0], self._passed[-1]
        step = math.dist(sample.point, last.point)
        # Time counts from the last held sample, or the reach would grow to take in another marker.
        previous = self._held[-1] if self._held else last
        seconds = (sample.stamp - previous.stamp) / 1e9
        reach = min(self._max_jump + _HAND_SPEED * seconds, doubt_beyond)
        if self._held and math.dist(sample.point, previous.point) < step:
            return False
        if step <= reach:
            return True
        ahead = (sample.stamp - last.stamp) / max(last.stamp - before.stamp, 1)
        return math.dist(sample.point, towards(before.point, last.point, 1 + ahead)) <= reach


def _speed(start: TimedPoint, end: TimedPoint) -> float:
    return math.dist(start.point, end.point) * 1e9 / max(end.stamp - start.stamp, 1)
