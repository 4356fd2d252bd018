"""Generated hand motion: the pace of drawing, wobble, and the reaches between gestures."""

from collections.abc import Sequence

import numpy as np

from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.resampling import arc_lengths, by_arc_length, resampled

# All are set by judgement.
_FINE = 200  # points along a path while it is shaped and timed
_REACH_SECONDS = 0.6  # from the end of one gesture to the start of the next
# Standard deviations of one attempt from the ideal path:
_SHAPE_ERROR = 0.025  # of the path's size
_TILT = 0.06  # radians about each axis
_STRETCH = 0.08  # in the logarithm of each axis's scale
_TREMOR = 0.0004  # metres


def wobbled(path: Array, rng: np.random.Generator) -> Array:
    """The (n, 3) path as one attempt at it: stretched, tilted and bent a little."""
    path = by_arc_length(path, _FINE)
    centre, size = path.mean(axis=0), np.ptp(path, axis=0).max()
    waves = np.arange(1, 5)
    phases = np.pi * np.linspace(0, 1, _FINE)[:, None] * waves + rng.uniform(0, 2 * np.pi, 4)
    bend = (np.sin(phases) / waves) @ rng.normal(0, _SHAPE_ERROR * size, (4, 3))
    shape = (path - centre) * np.exp(rng.normal(0, _STRETCH, 3))
    return np.asarray(centre + shape + np.cross(rng.normal(0, _TILT, 3), shape) + bend)


def paced(path: Array, seconds: float, rate: float) -> tuple[Array, Array]:
    """Samples of a hand that starts and ends at rest, and slows down where the path bends.

    Speed falls with the cube root of the curvature, as it does in handwriting.
    """
    path = by_arc_length(path, _FINE)
    steps = np.diff(path, axis=0)
    turns = np.linalg.norm(np.diff(steps, axis=0), axis=1) / np.linalg.norm(steps, axis=1).mean()
    curvature = np.convolve(turns, np.hanning(12), "same") / np.hanning(12).sum() * _FINE
    slowness = np.cbrt(1 + np.append(curvature, curvature[-1]))
    from_end = np.minimum(np.arange(1, _FINE), np.arange(_FINE - 1, 0, -1)) / _FINE
    slowness /= np.sqrt(np.minimum(from_end / 0.1, 1))
    count = max(round(seconds * rate), 4) + 1
    points = resampled(path, np.append(0, np.cumsum(slowness)), count)
    return points, np.arange(count) / rate


def trembling(points: Array, rng: np.random.Generator) -> Array:
    return np.asarray(points + rng.normal(0, _TREMOR, points.shape))


def reach(start: Array, end: Array, count: int) -> Array:
    """`count` points of the straight reach with the least jerk, without its two ends."""
    t = np.linspace(0, 1, count + 2)[1:-1].reshape(-1, *[1] * start.ndim)
    return np.asarray(start + (end - start) * t**3 * (10 - 15 * t + 6 * t**2))


def relaxed_return(start: Array, end: Array, rate: float) -> Array:
    """A way from one rest to the next that is no swipe: the arm swings out and bends in."""
    chord = end - start
    outwards = np.array([chord[1], -chord[0], np.linalg.norm(chord)])
    angle = np.linspace(0, np.pi, _FINE)[:, None]
    path = start + chord * (1 - np.cos(angle)) / 2 + 0.45 * outwards * np.sin(angle)
    return paced(path, 0.6 + arc_lengths(path)[-1], rate)[0]


def chained(
    gestures: Sequence[tuple[str, Array, Array]],
) -> tuple[Array, Array, list[tuple[str, float, float]]]:
    """Join (label, points, times) by reaches, with no pause: points, times and labelled spans."""
    points, times, spans = [], [], []
    now = 0.0
    for index, (label, path, clock) in enumerate(gestures):
        if index:
            count = max(round(_REACH_SECONDS / np.median(np.diff(clock))) - 1, 1)
            points.append(reach(gestures[index - 1][1][-1], path[0], count))
            times.append(now + np.linspace(0, _REACH_SECONDS, count + 2)[1:-1])
            now += _REACH_SECONDS
        points.append(path)
        times.append(now + clock - clock[0])
        spans.append((label, now, float(times[-1][-1])))
        now = spans[-1][2]
    return np.concatenate(points), np.concatenate(times), spans
