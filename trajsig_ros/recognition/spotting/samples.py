"""The recent past of a stream: its clock, its raw samples, and the even path made from them."""

from typing import NamedTuple

import numpy as np

from trajsig_ros.trajectory.arrays import Array, kernel
from trajsig_ros.trajectory.outliers import without_spikes
from trajsig_ros.trajectory.resampling import filled_in, is_sparse
from trajsig_ros.trajectory.stroke import Stroke

RATE = 30.0  # frames a second of the even path, whatever the source's rate

_RESTART = 1.0  # seconds that the stamps must fall back to mean a new stream
_SHORTEST_STEP = 1 / 65  # seconds; denser samples add nothing to the even path
_UNTIMED_SECONDS = 1.5  # taken as the duration of a stroke that has no times
_LONGEST_STROKE = 60.0  # seconds; a stroke that lasts longer is treated as if sped up to this
_SLOWED = 0.4  # of the mean speed, at the end of a movement; by trial on benchmarks/corrections.py
# Depth is the noisiest axis of every camera, and the one in which people vary most.
_DEPTH_WEIGHT = 0.4


class StreamClock:
    """Follows the stamps, and carries on at the usual pace while they stand still or fall back."""

    def __init__(self) -> None:
        self.now = -np.inf
        self.step = 1 / RATE
        self._latest = -np.inf
        self._stalled = 0
        self._far_behind = False

    def restarts_at(self, stamp: float) -> bool:
        """Whether a stream has begun anew. One wild stamp is not enough to say so."""
        before, self._far_behind = self._far_behind, stamp < self._latest - _RESTART
        return before and self._far_behind

    def advance(self, stamp: float) -> float:
        if self._latest < stamp < np.inf:
            step = (stamp - self._latest) / (self._stalled + 1)
            if step < _RESTART:
                self.step += (step - self.step) / 4
            self.now, self._latest, self._stalled = max(self.now, stamp), stamp, 0
        else:
            self.now += self.step
            self._stalled += 1
        return self.now


class SampleBuffer:
    """The samples of at least the last `seconds`, in a fixed amount of memory."""

    def __init__(self, channels: int, seconds: float) -> None:
        self.latest = -np.inf
        self._kept = int(seconds / _SHORTEST_STEP) + 1
        # Twice the room, so that the samples stay in one piece and are seldom moved.
        self._points = np.empty((2 * self._kept, channels))
        self._times = np.empty(2 * self._kept)
        self._count = 0

    def wants(self, time: float) -> bool:
        return time - self.latest >= _SHORTEST_STEP

    def add(self, point: Array, time: float) -> None:
        if self._count == len(self._times):
            self._points[: self._kept] = self._points[self._kept :]
            self._times[: self._kept] = self._times[self._kept :]
            self._count = self._kept
        self._points[self._count] = point
        self._times[self._count] = self.latest = time
        self._count += 1

    def around(self, start: float, end: float) -> tuple[Array, Array]:
        """Views of the fewest points and times that cover `start` to `end`, as far as they go."""
        times = self._times[: self._count]
        first = max(int(times.searchsorted(start, "right")) - 1, 0)
        span = slice(first, min(int(times.searchsorted(end)) + 1, self._count))
        return self._points[span], times[span]

    @property
    def last(self) -> Array:
        return np.asarray(self._points[self._count - 1])


class EvenPath(NamedTuple):
    """Smoothed, weighted frames at RATE, of which the last is at the time `now`."""

    points: Array  # (frames, channels)
    gaps: Array  # seconds between the two samples around each frame
    jitter: Array  # how far the smoothing moved each frame
    now: float


def channel_weights(markers: int, dimension: int, any_pose: bool = False) -> Array:
    """How much each channel counts. A search in any pose cannot know which axis is depth."""
    weights = np.ones((markers, dimension))
    weights[:, 2:3] = 1.0 if any_pose else _DEPTH_WEIGHT
    return weights.ravel()


def even_path(points: Array, times: Array, weights: Array) -> EvenPath:
    """From raw (n, channels) samples and their rising times."""
    return EvenPath(*_even_frames(points, times, weights), float(times[-1]))


@kernel
def densified(points: Array, times: Array) -> tuple[Array, Array]:
    """Samples that are sparse filled in, so that smoothing does not shrink their shape."""
    return filled_in(without_spikes(points), times) if is_sparse(times) else (points, times)


def movement_around(points: Array, times: Array, start: float, end: float) -> tuple[float, float]:
    """A span of the samples, lengthened at each end until the hand slows down."""
    path = even_path(points, times, np.ones(points.shape[1]))
    speeds = np.linalg.norm(np.diff(path.points, axis=0), axis=1)
    moments = path.now - (len(speeds) - 0.5 - np.arange(len(speeds))) / RATE
    inside = (start < moments) & (moments < end)
    if not inside.any():
        return start, end
    slow = moments[speeds < _SLOWED * speeds[inside].mean()]
    first = slow[slow < start + 1 / RATE].max(initial=times[0])
    last = slow[slow > end - 1 / RATE].min(initial=path.now)
    return min(float(first), start), max(float(last), end)


def stroke_times(stroke: Stroke) -> Array:
    """The stroke's own times, or made-up ones where it has none that the even path can use."""
    if stroke.times is None or stroke.times[-1] < 4 / RATE:
        return np.linspace(0, _UNTIMED_SECONDS, len(stroke.points))
    return np.asarray(stroke.times * min(1.0, _LONGEST_STROKE / stroke.times[-1]))


@kernel
def _even_frames(samples: Array, stamps: Array, weights: Array) -> tuple[Array, Array, Array]:
    points, times = filled_in(without_spikes(samples), stamps)
    count, channels = int((times[-1] - times[0]) * RATE + 0.01) + 1, points.shape[1]
    raw, gaps = np.empty((count, channels)), np.zeros(count)
    after = sample = min(1, len(times) - 1)
    for i in range(count):
        time = times[-1] - (count - 1 - i) / RATE
        while after < len(times) - 1 and times[after] < time:
            after += 1
        while sample < len(stamps) - 1 and stamps[sample] < time:
            sample += 1
        gaps[i] = stamps[sample] - stamps[sample - 1]
        share = (time - times[after - 1]) / max(times[after] - times[after - 1], 1e-9)
        for c in range(channels):
            before = points[after - 1, c]
            raw[i, c] = weights[c] * (before + share * (points[after, c] - before))
    smooth, jitter = np.empty((count, channels)), np.zeros(count)
    for c in range(channels):
        reach = 1 if weights[c] == 1 else 3  # frames to each side of a triangular window
        for i in range(count):
            total = 0.0
            for j in range(-reach, reach + 1):
                total += (reach + 1 - abs(j)) * raw[min(max(i + j, 0), count - 1), c]
            smooth[i, c] = total / (reach + 1) ** 2
            jitter[i] += abs(smooth[i, c] - raw[i, c])
    return smooth, gaps, jitter
