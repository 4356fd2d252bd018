"""Track each recording once: its observations are kept on disk, and can be laid out as a table."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any, cast

import numpy as np

from trajsig_ros.bags.reading import Report, quietly, storage_files
from trajsig_ros.datasets.libraries import library_file
from trajsig_ros.datasets.observations import Reading, is_table, observations_in, wants_wrench
from trajsig_ros.errors import InputError
from trajsig_ros.pipeline.channels import Wrench
from trajsig_ros.settings.config import Config
from trajsig_ros.sources.observation import CameraMotion, PointObservation
from trajsig_ros.sources.primary import primary_frames
from trajsig_ros.sources.stamps import SECOND
from trajsig_ros.storage import replacing
from trajsig_ros.trajectory.orientation import is_optical

_STILL = 0.03  # metres or image widths; no gesture is so small
_KINDS: dict[str, Any] = {one.__name__: one for one in (PointObservation, CameraMotion, Wrench)}


def cached_observations(
    path: Path, settings: Config, topics: Sequence[str] = (), report: Report = quietly
) -> list[Reading]:
    """As `observations_in`, but at once if nothing that decides the result has changed."""
    if is_table(path):  # nothing is tracked in it, and more settings decide how it is read
        return list(observations_in(path, settings, topics, report))
    asked: list[object] = [str(path.resolve()), asdict(settings.tracking), list(topics)]
    asked += [settings.points.point, settings.channels.two_hands]
    name = hashlib.sha256(json.dumps([*asked, wants_wrench(settings)]).encode()).hexdigest()
    entry = library_file(None).path.parent / "tracks" / f"{name[:32]}.json"  # under ROS_HOME
    state = _state_of(path)
    try:
        stored = json.loads(entry.read_bytes())
        if stored["state"] == state:
            readings = [_reading(*row) for row in stored["rows"]]
            for note in stored["notes"]:
                report(note)
            return readings
    except (OSError, ValueError, KeyError, TypeError):
        pass  # absent or damaged: it is made again
    notes: list[str] = []

    def noting(text: str) -> None:
        notes.append(text)
        report(text)

    readings = list(observations_in(path, settings, topics, noting))
    try:
        _store(entry, readings, {"state": state, "notes": notes})
    except InputError as error:
        report(f"the track cannot be kept for next time: {error}")
    return readings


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


def _state_of(path: Path) -> list[object]:
    files = [(file.name, file.stat()) for file in storage_files(path) or [path] if file.exists()]
    return [_code_version(), *([name, stat.st_size, stat.st_mtime_ns] for name, stat in files)]


@cache
def _code_version() -> str:
    """An upgrade may track differently, so it must not be served the old tracks."""
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in sources)).hexdigest()


def _store(entry: Path, readings: list[Reading], facts: dict[str, object]) -> None:
    rows = [[type(one).__name__, *one] for one in readings]
    text = json.dumps({**facts, "rows": rows}, default=lambda one: one.tolist())
    with replacing(entry) as write:
        write([text.encode()])


def _reading(kind: str, *fields: object) -> Reading:
    sequence: Any = tuple if kind == Wrench.__name__ else np.array
    values = (sequence(one) if isinstance(one, list) else one for one in fields)
    return cast(Reading, _KINDS[kind](*values))
