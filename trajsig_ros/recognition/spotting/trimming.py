"""Find the stroke within a whole take, whatever gesture it is.

A network looks at each point of the take's outline, with its neighbours and the whole, and says
how likely the stroke is to start or to end there. It knows no classes and no unit.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from trajsig_ros.recognition.spotting.network import network
from trajsig_ros.recognition.spotting.outlines import (
    last_within,
    leading_channel,
    reach_of,
    whole_outline,
)
from trajsig_ros.recognition.spotting.samples import RATE, channel_weights, even_path, stroke_times
from trajsig_ros.trajectory.arrays import Array, kernel
from trajsig_ros.trajectory.stroke import MIN_POINTS, Stroke, stroke_from

TAKE_POINTS = 48

_NEIGHBOURS = (-9, -6, -4, -2, -1, 1, 2, 4, 6, 9)  # points along the outline
_OVERVIEW = 12  # points that stand for the whole take
_FEATURES = 4 * (len(_NEIGHBOURS) + _OVERVIEW) + 18
_SHORTEST = 3  # points from a stroke's start to its end
_BLUR = np.array([0.5, 1.0, 0.5])  # pools the odds of neighbouring points
_STILL = 0.03  # of the stroke's reach
_HOLD = 0.25  # seconds; a stroke itself may take this long to get going


class Trimmed(NamedTuple):
    """Sample indices, and the log odds that the take holds a gesture of any kind."""

    first: int
    last: int
    logit: float


def stroke_span(points: ArrayLike, times: ArrayLike | None = None) -> tuple[int, int]:
    """The first and the last sample of the stroke, without the rise, holds, return and drop.

    Points are (n, d) or (n, markers, d), best in optical axes, where y points down. A stroke that
    is already cut comes back whole.
    """
    return trim(stroke_from(points, times))[:2]


def trim(take: Stroke) -> Trimmed:
    whole = Trimmed(0, len(take.points) - 1, -np.inf)
    if (described := take_features(take)) is None:
        return whole
    features, moments = described
    starts, ends, meant = network("trimmer")(features).T
    starts, ends = (np.convolve(np.exp(x - x.max()), _BLUR, "same") for x in (starts, ends))
    a, b = divmod(int(np.triu(np.outer(starts, ends), _SHORTEST).argmax()), TAKE_POINTS)
    times = stroke_times(take)
    first = 0 if a <= 1 else _slowest(take, times, moments[a - 1], moments[a + 1])
    last = whole.last
    if b < TAKE_POINTS - 2:
        last = _slowest(take, times, moments[b - 1], moments[b + 1])
    path = np.ascontiguousarray(take.channels[first : last + 1])
    path = path * channel_weights(take.markers, take.dimension)
    radius = _STILL * reach_of(path)
    left, arrived = (
        first + last_within(path, *end, radius) for end in ((0, 1), (len(path) - 1, -1))
    )
    if times[left] - times[first] > _HOLD:
        first = max(left - 1, first)
    if times[last] - times[arrived] > _HOLD:
        last = min(arrived + 1, last)
    if last - first + 1 < MIN_POINTS:
        first, last = whole[:2]
    return Trimmed(int(first), int(last), float(meant.mean()))


def take_features(take: Stroke) -> tuple[Array, Array] | None:
    """The network's input for each point of the outline, and its time. None if nothing moves."""
    weights = channel_weights(take.markers, take.dimension)
    path = even_path(np.ascontiguousarray(take.channels), stroke_times(take), weights)
    outlines, frames, spans = whole_outline(path.points, TAKE_POINTS)
    if not len(spans):
        return None
    lead = leading_channel(outlines[0], take.dimension)
    width = min(3, take.dimension - lead % take.dimension)
    shape = np.zeros((3, TAKE_POINTS), np.float32)
    shape[:width] = outlines[0, lead : lead + width]
    rests = spans[0]["first"], len(path.points) - 1 - spans[0]["last"]
    features = _point_features(shape, frames[0], spans[0]["length"], *rests, take.times is not None)
    return features, path.now - (len(path.points) - 1 - frames[0]) / RATE


def _slowest(take: Stroke, times: Array, start: float, end: float) -> int:
    """The sample between two times at which the hand moves least."""
    first = min(max(int(times.searchsorted(start)), 1), len(times) - 2)
    last = min(max(int(times.searchsorted(end)), first + 1), len(times) - 1)
    steps = take.channels[first + 1 : last + 1] - take.channels[first - 1 : last - 1]
    return first + int(np.linalg.norm(steps, axis=1).argmin())


@kernel
def _point_features(
    shape: Array, frames: Array, length: float, rest_before: int, rest_after: int, timed: bool
) -> Array:
    last = TAKE_POINTS - 1
    duration = frames[last] - frames[0]
    dwell = np.empty(TAKE_POINTS)
    for i in range(TAKE_POINTS):
        spent = frames[min(i + 1, last)] - frames[max(i - 1, 0)]
        dwell[i] = np.log(0.2 + spent * last / (2 * duration))
    rows = np.zeros((TAKE_POINTS, _FEATURES), np.float32)
    for i in range(TAKE_POINTS):
        row, k = rows[i], 0
        for offset in _NEIGHBOURS:
            j = min(max(i + offset, 0), last)
            for c in range(3):
                row[k + c] = (shape[c, j] - shape[c, i]) * last / (length * abs(offset))
            row[k + 3] = dwell[j]
            k += 4
        for n in range(_OVERVIEW):
            j = round(n * last / (_OVERVIEW - 1))
            for c in range(3):
                row[k + c] = shape[c, j]
            row[k + 3] = dwell[j]
            k += 4
        for c in range(3):
            row[k + c] = shape[c, i]
            row[k + 3] += (shape[c, last] - shape[c, 0]) ** 2
        row[k + 3] = np.sqrt(row[k + 3])
        row[k + 4], row[k + 5], row[k + 6] = dwell[i], i / last, np.log(length)
        row[k + 7], row[k + 8] = i == 0, i == last
        row[k + 9], row[k + 10] = i * length / last / 4, (last - i) * length / last / 4
        row[k + 11] = (frames[i] - frames[0]) / duration
        if timed:
            row[k + 12], row[k + 13] = 1.0, np.log(duration / RATE)
            row[k + 14] = min(rest_before / RATE, 0.5) * 4
            row[k + 15] = min(rest_after / RATE, 0.5) * 4
            row[k + 16] = min((frames[i] - frames[0]) / RATE, 2.0)
            row[k + 17] = min((frames[last] - frames[i]) / RATE, 2.0)
    return rows
