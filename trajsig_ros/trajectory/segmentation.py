"""Cut a track into strokes at its pauses.

The marker is still while its lightly smoothed position stays within a radius of where it
arrived. Only a whole pause ends a stroke, so a corner or a hesitation does not.
"""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from trajsig_ros.reasons import Reason
from trajsig_ros.settings.buffer import SegmentationSettings
from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.leaps import TimedPoint, towards
from trajsig_ros.trajectory.stroke import MIN_POINTS

# Chosen by trial on generated strokes with up to 15 mm of noise, at 5 to 500 Hz.
_SMOOTHING = 0.06  # seconds over which the position is averaged
_NOISE_RADII = 2.5  # the still radius, in medians of the noise
_SIZE_SHARE = 0.04  # the still radius, as a share of the stroke so far
_TWITCH = 2.0  # still radii; motion that stops again within them has begun no stroke
_TRIM_SHARE = 0.01  # of the stroke: ends that stay this near the rest are cut off
_LEAD_IN = 0.5  # seconds kept before the marker is seen to move
_REST = 0.2  # seconds of stillness that show a stroke's true beginning or end


@dataclass(frozen=True)
class Segment:
    """The stamps of a stroke's first and last sample, in nanoseconds."""

    start: int
    end: int
    cut_start: bool  # the track began or ended with no rest, so more may be missing there
    cut_end: bool
    fault: str


class _Noise:
    """A running median of how far a sample lies from the midpoint of its neighbours."""

    _STEP = 0.1  # of the level, each sample; larger for the first few, to find it quickly
    _FLOOR = 1e-4  # metres

    def __init__(self) -> None:
        self.level = 1e-3
        self._count = 0
        self._recent: deque[Sequence[float]] = deque(maxlen=3)

    def push(self, point: Sequence[float]) -> None:
        self._recent.append(point)
        if len(self._recent) == 3:
            before, middle, after = self._recent
            stray = math.dist(middle, towards(before, after, 0.5))
            self._count += 1
            factor = 1 + max(self._STEP, 2 / self._count)
            self.level = max(self.level * factor ** (1 if stray > self.level else -1), self._FLOOR)


class Segmenter:
    """Takes one track's samples, in metres, and gives each stroke once its pause has passed."""

    def __init__(self, settings: SegmentationSettings) -> None:
        self._settings = settings
        self._noise = _Noise()
        self._samples: deque[TimedPoint] = deque()
        self._smooth: Sequence[float] = ()
        self._anchor = TimedPoint(0, ())  # when and where the marker last arrived
        self._origin: Sequence[float] = ()  # where the open stroke began
        self._still_samples = 1
        self._size = 0.0
        self._cut_start = False
        self._rest_noise = self._noise.level
        self._moving = False
        self.fault = ""

    @property
    def drawing(self) -> bool:
        """Whether the open motion has grown large enough to be a stroke."""
        return self._moving and (self._size >= self._settings.min_size or bool(self.fault))

    @property
    def least_move(self) -> float:
        """Metres below which a step out of a rest means nothing."""
        return max(self._settings.min_size, _TWITCH * self._radius())

    def push(self, sample: TimedPoint) -> Segment | None:
        if not self._samples:
            self._smooth, self._anchor = sample.point, sample
            self._samples.append(sample)
            return None
        weight = 1 - math.exp((self._samples[-1].stamp - sample.stamp) / 1e9 / _SMOOTHING)
        self._smooth = towards(self._smooth, sample.point, weight)
        self._samples.append(sample)
        self._noise.push(sample.point)
        if math.dist(self._smooth, self._anchor.point) > self._radius():
            self._move(sample.stamp)
        else:
            self._stay()
        if self._moving and self._still_for() >= self._settings.pause:
            return self._close()
        if not self._moving or self.fault:
            self._forget_before(sample.stamp - _LEAD_IN * 1e9)
        elif sample.stamp - self._samples[0].stamp > self._settings.max_duration * 1e9:
            self.fault = Reason.LONG.because(
                f"no pause in {self._settings.max_duration:g} s of motion"
            )
        return None

    def end_track(self) -> Segment | None:
        """Close the open stroke, because no sample will follow on from it."""
        return self._close() if self._moving else None

    def _radius(self) -> float:
        noise = _NOISE_RADII * self._noise.level
        return max(self._settings.still_radius, noise, _SIZE_SHARE * self._size)

    def _still_for(self) -> float:
        return (self._samples[-1].stamp - self._anchor.stamp) / 1e9

    def _move(self, stamp: int) -> None:
        if not self._moving:
            self._moving, self._origin = True, self._anchor.point
            self._cut_start = stamp - self._samples[0].stamp < _REST * 1e9
        self._anchor, self._still_samples = TimedPoint(stamp, self._smooth), 1
        self._size = max(self._size, math.dist(self._smooth, self._origin))

    def _stay(self) -> None:
        still = self._still_for()
        if still < _LEAD_IN:
            # Left where the marker arrived, the anchor could lie a whole radius from where it
            # comes to rest, and any noise would then restart the pause.
            self._still_samples += 1
            centre = towards(self._anchor.point, self._smooth, 1 / self._still_samples)
            self._anchor = TimedPoint(self._anchor.stamp, centre)
        if still < _REST:
            return
        self._rest_noise = self._noise.level
        if still >= _LEAD_IN and self._size < _TWITCH * self._radius() and not self.fault:
            self._moving, self._size = False, 0.0

    def _forget_before(self, stamp: float) -> None:
        while len(self._samples) > MIN_POINTS and self._samples[0].stamp < stamp:
            self._samples.popleft()

    def _close(self) -> Segment | None:
        stamps = [sample.stamp for sample in self._samples]
        points = np.array([sample.point for sample in self._samples])
        size, fault, drawn = self._size, self.fault, self.drawing
        cut_end = self._still_for() < _REST
        self._moving, self.fault, self._size = False, "", 0.0
        self._forget_before(self._anchor.stamp)
        if len(points) < MIN_POINTS or not drawn:
            return None
        near = max(_TRIM_SHARE * size, _NOISE_RADII * self._rest_noise)
        far = max(near, _SIZE_SHARE * size, self._settings.still_radius)
        first = 0 if self._cut_start or fault else _resting(points, near, far)
        last = len(points) - (0 if cut_end or fault else _resting(points[::-1], near, far))
        # A quick flick at a low frame rate borrows still samples to make up a stroke.
        last = min(max(last, first + MIN_POINTS), len(points))
        first = min(first, last - MIN_POINTS)
        return Segment(stamps[first], stamps[last - 1], self._cut_start, cut_end, fault)


def _resting(points: Array, near: float, far: float) -> int:
    """How many points to drop from the front: all but one of those at rest there."""
    leaves = int(np.argmax(((points - points[0]) ** 2).sum(axis=1) > (2 * far) ** 2))
    if leaves == 0:
        return 0
    rest = points[: (leaves + 1) // 2].mean(axis=0)
    close = np.flatnonzero(((points[:leaves] - rest) ** 2).sum(axis=1) <= near**2)
    return int(close[-1]) if len(close) else leaves // 2
