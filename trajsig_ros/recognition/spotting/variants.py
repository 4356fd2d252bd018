"""Other ways to give a taught stroke: a wave with fewer cycles, and a circle begun elsewhere."""

import numpy as np

from trajsig_ros.recognition.shapes import is_line, is_plain
from trajsig_ros.recognition.spotting.samples import RATE
from trajsig_ros.trajectory.arrays import Array, kernel
from trajsig_ros.trajectory.outliers import distance
from trajsig_ros.trajectory.resampling import arc_lengths, by_arc_length

# Chosen by trial, so that waves and finger wags have cycles, and digits and spirals have none.
_PERIODS = (round(RATE / 6), round(2 * RATE))  # frames
_LEAST_CYCLES = 2.5
_PERIODIC = 0.6  # the autocorrelation of the velocity, one period apart
_CLOSED = 0.2  # the most between the ends of two cycles, as a share of their length
_TO_AND_FRO = 0.8  # the least share of the variance along one axis; a spiral has about half
_SLANT = np.radians(50)  # beyond what a template of an oscillation still matches
_STARTS = 8  # evenly around a circle
_LAST_PART = 0.4  # of a circle's length, within which it comes back to its start
_OPEN = 0.35  # the most by which it may miss the start, as a share of its diameter


def variants_of(path: Array, dimension: int) -> tuple[list[Array], list[Array]]:
    """Even paths that mean the same as this one, and those that people give by mistake.

    Those are a circle drawn the other way round, and an oscillation at a slant.
    """
    if circles := _other_starts(path):
        return circles, [circle[::-1].copy() for circle in circles]
    cycles = _double_cycles(path)
    return cycles, [_rolled(one, dimension, way * _SLANT) for one in cycles[:1] for way in (-1, 1)]


def _rolled(path: Array, dimension: int, angle: float) -> Array:
    rotation = np.eye(dimension)
    rotation[:2, :2] = [[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]]
    return np.asarray((path.reshape(-1, dimension) @ rotation).reshape(path.shape))


def _other_starts(path: Array) -> list[Array]:
    lengths, away = arc_lengths(path), np.linalg.norm(path - path[0], axis=1)
    late = int(lengths.searchsorted((1 - _LAST_PART) * lengths[-1]))
    last = late + int(away[late:].argmin())
    if last < _STARTS or not away[last] < _OPEN * away.max() or is_line(path) or not is_plain(path):
        return []
    ring = by_arc_length(np.vstack([path[: last + 1], path[:1]]), last + 2)[:-1]
    firsts = np.arange(_STARTS) * len(ring) // _STARTS
    return [ring[(first + np.arange(len(ring) + 1)) % len(ring)] for first in firsts]


@kernel
def _agreement(path: Array, first: int, last: int, lag: int) -> float:
    """The cosine between the steps from `first` to `last` and those `lag` frames later."""
    product = early = late = 0.0
    for i in range(first, last):
        for c in range(path.shape[1]):
            a, b = path[i + 1, c] - path[i, c], path[i + lag + 1, c] - path[i + lag, c]
            product, early, late = product + a * b, early + a * a, late + b * b
    return product / np.sqrt(early * late) if product else 0.0


@kernel
def _period(path: Array) -> int:
    """The first peak of the autocorrelation after it has been negative, or 0."""
    steps, dipped, best, highest = len(path) - 1, False, 0, _PERIODIC
    for lag in range(2, min(_PERIODS[1], int(steps / _LEAST_CYCLES)) + 1):
        agreement = _agreement(path, 0, steps - lag, lag)
        if agreement < 0 and best:
            break
        dipped |= agreement < 0
        if dipped and lag >= _PERIODS[0] and agreement > highest:
            best, highest = lag, agreement
    return best


@kernel
def _most_regular(path: Array, period: int, frames: int) -> int:
    """The first of so many frames in which the path repeats itself best, or -1."""
    lengths, best, most = arc_lengths(path), -1, 0.0
    for first in range(len(path) - frames):
        length = lengths[first + frames] - lengths[first]
        score = length * max(_agreement(path, first, first + frames - period, period), 0.0) ** 4
        if score > most and distance(path, first, first + 2 * period) < _CLOSED * length:
            best, most = first, score
    return best


def _double_cycles(path: Array) -> list[Array]:
    """Two regular cycles of an even path, from a turning point on either side; else nothing."""
    period = _period(path)
    half = (period + 1) // 2
    if not period or (first := _most_regular(path, period, 2 * period + half)) < 0:
        return []
    variances = np.linalg.eigvalsh(np.cov(path[first : first + 2 * period].T))
    if variances[-1] < _TO_AND_FRO * variances.sum():
        return []
    first = max(first - half // 2, 0)
    first += int(np.diff(arc_lengths(path[first : first + half + 1])).argmin())
    starts = (at for at in (first, first + half) if at + 2 * period < len(path))
    return [path[at : at + 2 * period + 1] for at in starts]
