"""The primary track of a recording as a table, and a warning if it looks wrong."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from trajsig_ros.sources.observation import PointObservation, Reading
from trajsig_ros.sources.primary import primary_frames
from trajsig_ros.sources.stamps import SECOND
from trajsig_ros.trajectory.orientation import is_optical

_STILL = 0.03  # metres or image widths; set by judgement, as no gesture is so small


def track_table(readings: Iterable[Reading]) -> tuple[list[str], list[list[object]]]:
    """A header, and a row for each moment at which the primary track was seen."""
    frames = list(filter(None, _primary_frames(readings)))
    if not frames:
        return ["t", "x", "y", "z"], []
    first = frames[0][0]
    *joints, dimension = np.asarray(first.position).shape
    markers = 2 if any(one.marker for frame in frames for one in frame) else 1
    suffixes = range(joints[0]) if joints else ("", "2")[:markers]
    header = ["t", *(f"{axis}{suffix}" for suffix in suffixes for axis in "xyz"[:dimension])]
    # A table that names no frame is read as optical.
    named = not (first.optical or dimension == 2 or is_optical(first.frame))
    rows = []
    for frame in frames:
        seen = {one.marker: np.asarray(one.position).ravel().tolist() for one in frame}
        values = (x for marker in range(markers) for x in seen.get(marker, [None] * dimension))
        rows.append([frame[0].stamp / SECOND, *values, *[frame[0].frame or "unnamed"] * named])
    return header + ["frame_id"] * named, rows


def track_warning(readings: Iterable[Reading]) -> str:
    """What suggests that the wrong thing was tracked, or hardly anything; empty if nothing does."""
    frames = list(_primary_frames(readings))
    paths = defaultdict(list)
    for one in (one for frame in frames for one in frame):
        paths[one.track, one.marker].append(np.asarray(one.position))
    seen = sum(map(bool, frames))
    if seen and all(np.ptp(path, axis=0).max() < _STILL for path in paths.values()):
        return "the track never moved, so it may be on the wrong thing"
    if 0 < seen < len(frames) / 2:
        return f"the track was lost in {1 - seen / len(frames):.0%} of the {len(frames)} frames"
    return ""


def _primary_frames(readings: Iterable[Reading]) -> Iterator[list[PointObservation]]:
    return primary_frames(one for one in readings if isinstance(one, PointObservation))
