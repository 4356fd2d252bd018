"""A stroke's path: its moving part, resampled on a grid between arc length and time.

A path is (STEPS + 1, 2 + channels): seconds, 0 before a gap and 1 after it, then the coordinates.
"""

import numpy as np

from trajsig_ros.trajectory.arrays import Array, kernel
from trajsig_ros.trajectory.gaps import NO_GAP
from trajsig_ros.trajectory.outliers import distance
from trajsig_ros.trajectory.resampling import resampled

STEPS = 64  # twice an outline's points, so that half a path still fills one
SECONDS, PAST_GAP, COORDINATES = 0, 1, 2

# Chosen by trial on the sets of benchmarks/accuracy.py:
GAP_SHARE = 0.05  # of the grid: a gap takes the same room, however much it hid
# Progress is the integral of speed ** this: 1 would be arc length and 0 time. In between, slow
# detail gets more points than its length earns, and a hesitation fewer than its time.
_SPEED_POWER = 0.35
_REST_RADIUS = 0.05  # of the stroke's reach from its first point
_DEPARTURE = 2.0  # rest radii, beyond which the marker has left its rest for good


@kernel
def _rest_length(channels: Array, start: int, direction: int, radius: float) -> int:
    """How many steps from `start` the marker is last within `radius`, before it leaves for good."""
    resting = 0
    for steps in range(1, len(channels) - 1):
        away = distance(channels, start, start + direction * steps)
        if away > _DEPARTURE * radius:
            break
        if away < radius:
            resting = steps
    return resting


@kernel
def _moving_part(channels: Array) -> tuple[int, int]:
    """The last sample of the rest before the motion, and the first of the rest after it."""
    end = len(channels) - 1
    radius = 0.0
    for i in range(len(channels)):
        radius = max(radius, _REST_RADIUS * distance(channels, 0, i))
    first = _rest_length(channels, 0, 1, radius)
    return first, max(first + 1, end - _rest_length(channels, end, -1, radius))


@kernel
def path_from(channels: Array, times: Array, gap: int) -> Array:
    """The path of (n, c) samples. `gap` is the last sample before a gap, or NO_GAP.

    The path of a marker that does not move takes no time.
    """
    first, last = _moving_part(channels)
    if gap < first or gap >= last or last - first == 1:
        gap = NO_GAP
    table = np.zeros((last - first + 1, COORDINATES + channels.shape[1]))
    progress = np.zeros(len(table))
    for row in range(1, len(table)):
        i = first + row
        seconds = 0.0 if i - 1 == gap else times[i] - times[i - 1]
        step = (
            (distance(channels, i - 1, i) / seconds) ** _SPEED_POWER * seconds if seconds else 0.0
        )
        progress[row] = progress[row - 1] + step
        table[row, SECONDS] = table[row - 1, SECONDS] + seconds
        for c in range(channels.shape[1]):
            table[row, COORDINATES + c] = channels[i, c] - channels[first, c]
    if gap != NO_GAP:
        room = GAP_SHARE * progress[-1]
        for row in range(gap + 1 - first, len(table)):
            progress[row] += room
            table[row, PAST_GAP] = 1.0
    return resampled(table, progress, STEPS + 1)


def coordinates_of(path: Array) -> Array:
    return path[:, COORDINATES:]
