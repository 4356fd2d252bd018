"""Gather the rows of one frame, in tables that have a row for each point."""

import re
from typing import NamedTuple

import numpy as np

from trajsig_ros.errors import InputError
from trajsig_ros.sources.selection import HAND_LANDMARKS, numbered_names
from trajsig_ros.tables.samples import Samples
from trajsig_ros.trajectory.arrays import Array

# Set by judgement:
_MOST_VALUES = 200_000_000  # 1.6 GB, for a table whose rows seldom share a frame or a name


class Frames(NamedTuple):
    rows: Array  # one row of each frame, which gives its time
    points: Array  # (frames, points, dimension); NaN where a frame lacks a point
    names: tuple[str, ...]
    together: bool  # the points are the markers of one gesture


def frames_in(samples: Samples, rows: Array) -> Frames:
    """One frame a row, unless a column names each row's point or rows share a frame."""
    named = [samples.texts[role][rows] for role in ("owner", "point") if role in samples.texts]
    moments = None if samples.moments is None else samples.moments[rows]
    if moments is not None and (moments == moments[0]).all():
        moments = None
    if named:
        return _named(samples, rows, named, moments)
    if moments is not None and _share_frames(samples, rows, moments):
        return _unnamed(samples, rows, moments)
    return Frames(rows, samples.points[rows], samples.names, samples.together)


def _named(samples: Samples, rows: Array, columns: list[Array], moments: Array | None) -> Frames:
    cells = columns[0] if len(columns) == 1 else columns[0] + ":" + columns[1]
    names = sorted(set(cells), key=lambda name: re.sub(r"\d+", lambda m: m[0].zfill(9), name))
    numbers = {name: number for number, name in enumerate(names)}
    which = np.array([numbers[cell] for cell in cells])
    together = len(columns) == 1 and len(names) <= 2
    even = len(set(np.bincount(which))) == 1
    if even and (moments is None or together):
        return _gathered(samples, rows, _occurrences(which), which, names, together)
    if moments is None:
        raise InputError(
            f"the points of the stroke at line {samples.lines[rows[0]]} differ in their numbers "
            "of rows: add a column of times or frame numbers"
        )
    frames = np.unique(moments, return_inverse=True)[1]
    owners = _occurrences(frames * len(names) + which)  # such as a second hand's landmarks
    if owners.any():
        if owners.max() * len(names) > len(rows):
            raise InputError("a point comes many times in one frame: add a column for the stroke")
        which, together = owners * len(names) + which, False
        names = [f"{owner}:{name}" for owner in range(owners.max() + 1) for name in names]
    return _gathered(samples, rows, frames, which, names, together)


def _share_frames(samples: Samples, rows: Array, moments: Array) -> bool:
    """Times also repeat where a clock is coarse; but then each row is close to the one before."""
    starts = np.flatnonzero(np.diff(moments, prepend=np.nan) != 0)
    usual = int(np.median(np.diff(starts, append=len(rows))))
    if usual < 2:
        return False
    points = np.nan_to_num(samples.points[rows])
    within, across = (np.abs(points[lag:] - points[:-lag]).mean() for lag in (1, usual))
    return bool(across < within or (samples.numbers_frames and usual > 2))


def _unnamed(samples: Samples, rows: Array, moments: Array) -> Frames:
    frames = np.cumsum(np.diff(moments, prepend=moments[0]) != 0)
    counts = np.bincount(frames)
    if len(set(counts)) > 1 and (counts % len(HAND_LANDMARKS)).any():
        raise InputError(
            f"its frames have {counts.min()} to {counts.max()} rows, and nothing says which point "
            "a row is: add a column called marker"
        )
    names = list(numbered_names(counts.max()))
    return _gathered(samples, rows, frames, _occurrences(frames), names, together=False)


def _gathered(
    samples: Samples, rows: Array, frames: Array, which: Array, names: list[str], together: bool
) -> Frames:
    shape = (frames.max() + 1, len(names), *samples.points.shape[1:])
    if np.prod(shape, dtype=float) > _MOST_VALUES:
        raise InputError(f"it has {shape[1]:,} points in {shape[0]:,} frames: split it")
    points = np.full(shape, np.nan)
    points[frames, which] = samples.points[rows]
    if len(samples.names) > 1:
        names = [f"{owner}:{name}" for owner in names for name in samples.names]
        together = together and len(names) <= 2
    first = rows[np.unique(frames, return_index=True)[1]]
    return Frames(first, points.reshape(len(points), len(names), -1), tuple(names), together)


def _occurrences(keys: Array) -> Array:
    """For each key, how often it came before."""
    order = np.argsort(keys, kind="stable")
    counts = np.empty(len(keys), int)
    counts[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    return counts
