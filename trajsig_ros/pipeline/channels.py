"""Join a marker's positions with its orientation, a second hand or a wrench, stamp by stamp."""

import functools
from collections import deque
from collections.abc import Sequence

import numpy as np

from trajsig_ros.errors import InputError
from trajsig_ros.settings.buffer import ChannelSettings
from trajsig_ros.sources.observation import PointObservation, Wrench
from trajsig_ros.sources.stamps import is_restart
from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.leaps import TimedPoint, towards
from trajsig_ros.trajectory.stroke import MAX_VALUE

# Set by judgement:
_LONGEST_WAIT = 2_000_000_000  # nanoseconds by which one topic may run ahead of the other
_MOST_KEPT = 10_000  # samples of each topic
_MOST_TURNING = 128  # markers whose turn is remembered
_SAME_MOMENT = 50_000_000  # nanoseconds within which two topics begin together: a frame at 20 Hz


class _Turning:
    """The sum of a pose's small turns, in the header's frame. Unlike an angle it never wraps."""

    def __init__(self) -> None:
        self._last: Array | None = None
        self._total = np.zeros(3)

    def push(self, quaternion: Array) -> Array:
        length = np.linalg.norm(quaternion)
        if not 0 < length < np.inf:
            raise InputError(f"a pose's orientation is no rotation: {quaternion.tolist()}")
        new = quaternion / length
        old = new if self._last is None else self._last
        axis = old[3] * new[:3] - new[3] * old[:3] - np.cross(new[:3], old[:3])  # of new / old
        sine, cosine = float(np.linalg.norm(axis)), float(new @ old)
        if sine > 0:
            self._total = self._total + axis / sine * 2 * np.arctan2(
                np.copysign(sine, cosine), abs(cosine)
            )
        self._last = new
        return self._total


def _checked(values: list[float]) -> list[float]:
    if not sum(map(abs, values)) < MAX_VALUE:
        raise InputError(f"a sample is NaN, infinite or absurd: {values}")
    return values


class Channels:
    """Gives one flat point, in metres, for each position of the first marker."""

    def __init__(self, settings: ChannelSettings, max_gap: float) -> None:
        self._settings = settings
        if settings.with_wrench and settings.two_hands:
            raise InputError("a wrench belongs to one marker: turn two_hands or its weights off")
        if settings.ignore_z and (settings.with_wrench or settings.orientation_weight):
            raise InputError("orientation and wrench need 3-D positions: turn ignore_z off")
        self._markers = 2 if settings.two_hands else 1
        self._max_gap = max_gap * 1e9
        self._turning = functools.lru_cache(_MOST_TURNING)(lambda track, marker: _Turning())
        self._waiting: deque[TimedPoint] = deque(maxlen=_MOST_KEPT)
        self._others: deque[TimedPoint] = deque(maxlen=_MOST_KEPT)
        self.unmatched = 0

    def push(self, reading: PointObservation | Wrench) -> list[TimedPoint]:
        if isinstance(reading, Wrench):
            if not self._settings.with_wrench:
                return []
            queue, values = self._others, self._wrench_values(reading)
        elif reading.position is None or reading.marker >= self._markers:
            return []
        elif reading.is_hand:  # its joints travel with the observation
            centre = self._settings.unit * reading.position.mean(axis=0)
            return [TimedPoint(reading.stamp, _checked(centre.tolist()), reading)]
        else:
            queue = self._others if reading.marker else self._waiting
            values = self._marker_values(reading, reading.position)
        sample = TimedPoint(reading.stamp, _checked(values), reading)
        if not self._settings.with_wrench and self._markers == 1:
            return [sample]
        if queue and is_restart(queue[-1].stamp, reading.stamp):
            queue.clear()
        queue.append(sample)
        return self._joined()

    def _marker_values(self, observation: PointObservation, position: Array) -> list[float]:
        settings = self._settings
        values = [settings.unit * x for x in position.tolist()[: 2 if settings.ignore_z else 3]]
        if settings.orientation_weight:
            if observation.orientation is None:
                raise InputError("orientation_weight is set, but the input has points, not poses")
            turn = self._turning(observation.track, observation.marker).push(
                observation.orientation
            )
            values += (settings.orientation_weight * turn).tolist()
        return values

    def _wrench_values(self, wrench: Wrench) -> list[float]:
        weights = self._settings.force_weight, self._settings.torque_weight
        parts = zip(weights, (wrench.force, wrench.torque), strict=True)
        return [weight * x for weight, part in parts if weight for x in part]

    def _joined(self) -> list[TimedPoint]:
        joined, waiting, others = [], self._waiting, self._others
        while waiting:
            stamp, newest = waiting[0].stamp, waiting[-1].stamp
            while len(others) > 1 and others[1].stamp <= stamp:
                others.popleft()
            # Far in the future, the other topic has yet to follow a bag that looped.
            arrived = others and others[-1].stamp >= stamp and others[0].stamp < newest + 5e8
            if not arrived and newest - stamp < _LONGEST_WAIT:
                break
            first = waiting.popleft()
            if arrived and (other := self._other_at(stamp)) is not None:
                joined.append(first._replace(point=[*first.point, *other]))
            else:
                self.unmatched += 1
        return joined

    def _other_at(self, stamp: int) -> Sequence[float] | None:
        before = self._others[0]
        if before.stamp >= stamp:
            return before.point if before.stamp - stamp < _SAME_MOMENT else None
        after = self._others[1]
        if after.stamp - before.stamp > self._max_gap:
            return None
        share = (stamp - before.stamp) / (after.stamp - before.stamp)
        return towards(before.point, after.point, share)
