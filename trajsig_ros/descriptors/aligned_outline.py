"""What is compared: the outline of a path or of a part of it, and a few measures.

An outline is (3 * channels, POINTS) float32: rows of positions, then of headings, then of turns.
It has no place and no size. Every row is a coordinate, so it turns as the stroke does.
"""

import numpy as np

from trajsig_ros.descriptors.aligned_path import COORDINATES, GAP_SHARE, SECONDS, STEPS
from trajsig_ros.trajectory.arrays import Array, kernel
from trajsig_ros.trajectory.resampling import resampled

POINTS = 32  # of an outline; chosen by trial
# The measures, all logarithms.
SIZE, LENGTH, DURATION, ROUGHNESS = range(4)
MEASURES = 4
# A part is the path's points `first` to `last`, less those between `hole_first` and `hole_last`.
# Points past STEPS go round again, which starts a closed path elsewhere.
WHOLE = (0, STEPS, 0, 0)

# Chosen by trial on the sets of benchmarks/accuracy.py:
POSITION_WEIGHT = 0.7  # the RMS length of the positions, where the headings have 1
_TURN_WEIGHT = 0.7  # the same for the turns
_SPEED_DAMPING = 0.3  # a heading is velocity / speed ** this, so that fast stretches do not rule
_LEAST_TURN = 0.3  # keeps the tremor on a straight line from being scaled up to real turns

_TINY = 1e-150  # keeps logarithms finite; its square is still a float


@kernel
def _part_of(path: Array, part: Array) -> Array:
    """POINTS + 1 even rows of a part of the path."""
    first, last, hole_first, hole_last = part[0], part[1], part[2], part[3]
    hidden = max(0, hole_last - hole_first - 1)
    count = last - first + 1 - hidden
    rows = np.empty((count, path.shape[1]))
    progress = np.zeros(count)
    for row in range(count):
        i = first + row
        leaps = hidden > 0 and i == hole_first + 1
        if i > hole_first:
            i += hidden
        if i > STEPS:
            i -= STEPS
        for c in range(path.shape[1]):
            rows[row, c] = path[i, c]
        if row > 0:
            seconds = 0.0 if leaps else path[i, SECONDS] - path[i - 1, SECONDS]
            rows[row, SECONDS] = rows[row - 1, SECONDS] + seconds
            progress[row] = progress[row - 1] + (GAP_SHARE * count if leaps else 1.0)
    return resampled(rows, progress, POINTS + 1)


@kernel
def _normalise(rows: Array, weight: float, least: float) -> float:
    """Scale the columns to an RMS length of `weight`, and return the RMS length they had."""
    squared = 0.0
    for c in range(len(rows)):
        for i in range(POINTS):
            squared += rows[c, i] ** 2
    factor = weight / np.sqrt(squared / POINTS + least**2)
    for c in range(len(rows)):
        for i in range(POINTS):
            rows[c, i] *= factor
    return float(np.sqrt(squared / POINTS))


@kernel
def _damp_speed(velocities: Array) -> float:
    """Shorten the long columns, and return the sum of the lengths they had."""
    total = 0.0
    for i in range(POINTS):
        squared = 0.0
        for c in range(len(velocities)):
            squared += velocities[c, i] ** 2
        total += np.sqrt(squared)
        factor = (np.sqrt(squared) + 0.05) ** -_SPEED_DAMPING
        for c in range(len(velocities)):
            velocities[c, i] *= factor
    return total


@kernel
def outlines_of(path: Array, parts: Array) -> tuple[Array, Array]:
    """The outlines and the (parts, MEASURES) measures of the (parts, 4) parts of a path."""
    channels = path.shape[1] - COORDINATES
    outlines = np.empty((len(parts), 3 * channels, POINTS), np.float32)
    measures = np.empty((len(parts), MEASURES))
    work = np.empty((3 * channels, POINTS))
    positions, headings, turns = work[:channels], work[channels:-channels], work[-channels:]
    for p in range(len(parts)):
        rows = _part_of(path, parts[p])
        for c in range(channels):
            centre = 0.0
            for i in range(POINTS):
                here, there = rows[i, COORDINATES + c], rows[i + 1, COORDINATES + c]
                positions[c, i], headings[c, i] = (here + there) / 2, there - here
                centre += positions[c, i] / POINTS
            for i in range(POINTS):
                positions[c, i] -= centre
        size = _normalise(positions, POSITION_WEIGHT, _TINY)
        length = _normalise(headings, 1.0, _TINY) * _damp_speed(headings)
        _normalise(headings, 1.0, _TINY)
        for c in range(channels):
            for i in range(POINTS):
                before, after = max(i - 1, 0), min(i + 1, POINTS - 1)
                turns[c, i] = (headings[c, after] - headings[c, before]) / (after - before)
        roughness = _normalise(turns, _TURN_WEIGHT, _LEAST_TURN)
        measures[p, SIZE] = np.log(size + _TINY)
        measures[p, LENGTH] = np.log(length + _TINY)
        measures[p, DURATION] = np.log(rows[-1, SECONDS] - rows[0, SECONDS] + _TINY)
        measures[p, ROUGHNESS] = np.log(roughness + _LEAST_TURN)
        for c in range(len(work)):
            for i in range(POINTS):
                outlines[p, c, i] = work[c, i]
    return outlines, measures


@kernel
def outline_of(path: Array) -> tuple[Array, Array]:
    """The outline and the measures of a whole path."""
    outlines, measures = outlines_of(path, np.array([WHOLE]))
    return outlines[0], measures[0]
