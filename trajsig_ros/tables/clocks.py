"""Tell a column of times from other numbers, and find its unit."""

import numpy as np

from trajsig_ros.trajectory.arrays import Array

PER_SECOND = {"s": 1.0, "ms": 1e3, "us": 1e6, "ns": 1e9}

_MOSTLY = 0.9  # of the steps: a real clock drops a frame now and then; set by judgement
_DATE = 1e9  # seconds since 1970, from which a number is a date


def seconds_from(times: Array, unit: str) -> Array | None:
    """None if the clock never runs, or only counts frames.

    The unit "auto" is the one in which samples come 1 to 1,000 times a second.
    """
    steps = np.abs(np.diff(times[np.isfinite(times)]))
    if not steps.any():
        return None
    if unit in PER_SECOND:
        return times / PER_SECOND[unit]
    usual = float(np.median(steps[steps > 0]))
    if usual == 1:
        return None
    return times / next((scale for scale in PER_SECOND.values() if usual < scale), 1e9)


def rises(values: Array) -> bool:
    steps = np.diff(values[np.isfinite(values)])
    return bool((steps > 0).any() and np.mean(steps >= 0) >= _MOSTLY)


def ticks_evenly(values: Array) -> bool:
    """A hand speeds up and slows down, and a clock does not."""
    if not rises(values):
        return False
    steps = np.diff(values[np.isfinite(values)])
    return bool(np.mean(np.abs(steps - np.median(steps)) < np.median(steps) / 2) >= _MOSTLY)


def is_stopwatch(values: Array) -> bool:
    """Whether they could be a mouse's or a pen's uneven times: whole numbers, or a date."""
    never_falls = rises(values) and not (np.diff(values) < 0).any()
    return bool(never_falls and (values[0] > _DATE or (values == values.round()).all()))
