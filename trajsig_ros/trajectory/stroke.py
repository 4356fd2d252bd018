"""A stroke, and the one place where a caller's points and times are checked."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from trajsig_ros.errors import InputError
from trajsig_ros.trajectory.arrays import Array

__all__ = ["Stroke", "stroke_from"]

MIN_POINTS = 5  # the fewest that give a curvature and its derivative
MAX_POINTS = 100_000  # this limit and the next bound the time and memory of a call
MAX_CHANNELS = 128
MAX_VALUE = 1e12  # far beyond any unit in use, and far below where the methods overflow

_MAX_TIME = 1e20  # lets nanoseconds since 1970 through


@dataclass(frozen=True)
class Stroke:
    """`points` is (n, markers, dimension) float64; `times` is (n,) rising seconds from 0, or None.

    Neither array is ever changed in place.
    """

    points: Array
    times: Array | None = None

    @property
    def markers(self) -> int:
        return int(self.points.shape[1])

    @property
    def dimension(self) -> int:
        return int(self.points.shape[2])

    @property
    def channels(self) -> Array:
        """The points as (n, markers * dimension)."""
        return self.points.reshape(len(self.points), -1)

    def with_channels(self, channels: Array) -> "Stroke":
        return Stroke(channels.reshape(self.points.shape), self.times)


def stroke_from(points: ArrayLike, times: ArrayLike | None = None) -> Stroke:
    """Check and copy (n, d) or (n, k, d) points, and mend repeated or backward times."""
    array = _numbers(points, "points", MAX_VALUE)
    if array.ndim not in (2, 3) or 0 in array.shape[1:] or array.shape[-1] < 2:
        raise InputError(
            f"points must have shape (n, d) or (n, markers, d) with d >= 2, not {array.shape}"
        )
    count = len(array)
    if not MIN_POINTS <= count <= MAX_POINTS:
        raise InputError(f"a stroke needs {MIN_POINTS} to {MAX_POINTS} points, not {count}")
    if array.size > count * MAX_CHANNELS:
        raise InputError(f"a point may have {MAX_CHANNELS} values, not {array[0].size}")
    array = array.reshape(count, -1, array.shape[-1])
    if times is None:
        return Stroke(array)
    seconds = _numbers(times, "times", _MAX_TIME)
    if seconds.shape != (count,):
        raise InputError(f"times must have shape ({count},), one a point, not {seconds.shape}")
    return Stroke(array, mended_times(seconds))


def strokes_from(items: Iterable[Any]) -> list[Stroke]:
    """Checked strokes of one shape. Each item is points, `(points, times)` or a `Stroke`."""
    strokes: list[Stroke] = []
    for place, item in enumerate(items):
        if isinstance(item, Stroke):
            item = (item.points, item.times)
        try:
            is_pair = isinstance(item, tuple | list) and len(item) == 2  # too few for points
            strokes.append(stroke_from(*item) if is_pair else stroke_from(item))
        except InputError as error:
            raise InputError(f"stroke {place}: {error}") from error
        if (shape := strokes[-1].points.shape[1:]) != (first := strokes[0].points.shape[1:]):
            raise InputError(f"stroke {place} has (markers, dimension) {shape}, not {first}")
    return strokes


def mended_times(times: Array) -> Array | None:
    """Times from 0, with the usual step where the clock stood or went back; None if all stood."""
    steps = times[1:] - times[:-1]
    forward = steps > 0
    if forward.all():
        return np.asarray(times - times[0])
    if not forward.any():
        return None
    return np.concatenate([[0.0], np.cumsum(np.where(forward, steps, np.median(steps[forward])))])


def _numbers(values: ArrayLike, name: str, limit: float) -> Array:
    try:
        array = np.array(values, dtype=np.float64, order="C", ndmin=1)
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be an array of numbers: {error}") from error
    # The sum of squares is the quicker test, and nearly always settles it.
    if not np.vdot(array, array) < limit**2 and not np.abs(array).max() < limit:
        row = np.argwhere(~(np.abs(array) < limit))[0, 0]
        raise InputError(f"{name} has NaN, infinity or a value beyond {limit:g} at row {row}")
    return array
