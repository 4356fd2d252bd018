"""Track each recording once: its observations are kept on disk, and can be laid out as a table."""

import hashlib
import io
import json
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from functools import cache
from pathlib import Path

import numpy as np

from trajsig_ros.bags.reading import Report, quietly, storage_files
from trajsig_ros.datasets.libraries import library_file
from trajsig_ros.datasets.observations import Reading, observations_in, wants_wrench
from trajsig_ros.errors import InputError
from trajsig_ros.pipeline.channels import Wrench
from trajsig_ros.settings.config import Config
from trajsig_ros.sources.observation import CameraMotion, PointObservation
from trajsig_ros.sources.stamps import SECOND
from trajsig_ros.storage import replacing
from trajsig_ros.trajectory.arrays import Array

_MOTION, _WRENCH = -1, -2  # a row's kind is otherwise the number of its marker
_ROW = np.dtype([("stamp", "i8"), ("kind", "i1"), ("frame", "i4"), ("values", "f8", 7)])


def cached_observations(
    path: Path, settings: Config, topics: Sequence[str] = (), report: Report = quietly
) -> list[Reading]:
    """As `observations_in`, but at once if nothing that decides the result has changed."""
    asked = [str(path.resolve()), asdict(settings.tracking), list(topics)]
    name = hashlib.sha256(json.dumps([*asked, wants_wrench(settings)]).encode()).hexdigest()
    entry = library_file(None).path.parent / "tracks" / f"{name[:32]}.npz"  # under ROS_HOME
    state = _state_of(path)
    try:
        with np.load(entry) as stored:
            facts = json.loads(stored["facts"].item())
            if facts["state"] == state:
                readings = [_reading(row, facts["frames"]) for row in stored["rows"].tolist()]
                for note in facts["notes"]:
                    report(note)
                return readings
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile):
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
    """A header, and a row for each moment at which a marker was seen."""
    moments: list[tuple[int, dict[int, Array]]] = []
    for one in readings:
        if isinstance(one, PointObservation) and one.position is not None:
            if not moments or moments[-1][0] != one.stamp:
                moments.append((one.stamp, {}))
            moments[-1][1][one.marker] = one.position
    axes = "xyz"[: len(next(iter(moments[0][1].values())))] if moments else "xyz"
    markers = 2 if any(1 in seen for _, seen in moments) else 1
    header = ["t", *(axis + suffix for suffix in ("", "2")[:markers] for axis in axes)]
    rows: list[list[object]] = [[stamp / SECOND] for stamp, _ in moments]
    for row, (_, seen) in zip(rows, moments, strict=True):
        for marker in range(markers):
            row += seen[marker].tolist() if marker in seen else [None] * len(axes)
    return header, rows


def _state_of(path: Path) -> list[object]:
    files = [(file.name, file.stat()) for file in storage_files(path) or [path] if file.exists()]
    return [_code_version(), *([name, stat.st_size, stat.st_mtime_ns] for name, stat in files)]


@cache
def _code_version() -> str:
    """An upgrade may track differently, so it must not be served the old tracks."""
    package = Path(__file__).parents[1]
    sources = [
        sorted((package / part).glob("*.py"))
        for part in ("camera", "marker", "hands", "sources", "bags", "datasets")
    ]
    return hashlib.sha256(b"".join(f.read_bytes() for part in sources for f in part)).hexdigest()


def _store(entry: Path, readings: list[Reading], facts: dict[str, object]) -> None:
    frames: dict[str, int] = {}
    rows = np.array([_row(one, frames) for one in readings], _ROW)
    archive = io.BytesIO()
    np.savez(archive, rows=rows, facts=json.dumps({**facts, "frames": list(frames)}))
    with replacing(entry) as write:
        write([archive.getvalue()])


def _row(one: Reading, frames: dict[str, int]) -> tuple[int, int, int, list[float]]:
    values: list[float]
    if isinstance(one, Wrench):
        kind, frame, values = _WRENCH, "", [*one.force, *one.torque]
    elif isinstance(one, CameraMotion):
        kind, frame, values = _MOTION, one.frame, list(one[2:5])
    else:
        parts = [part for part in (one.position, one.orientation) if part is not None]
        kind, frame, values = one.marker, one.frame, [x for part in parts for x in part.tolist()]
    # The count of values is told by where the infinities begin, since a pose may hold NaN.
    padded = (values + [np.inf] * 7)[:7]
    return one.stamp, kind, frames.setdefault(frame, len(frames)), padded


def _reading(row: tuple[int, int, int, Array], frames: list[str]) -> Reading:
    stamp, kind, frame, values = row
    if kind == _WRENCH:
        return Wrench(stamp, tuple(values[:3]), tuple(values[3:6]))
    if kind == _MOTION:
        return CameraMotion(stamp, frames[frame], *values[:3].tolist())
    position = None if values[0] == np.inf else values[: 2 if values[2] == np.inf else 3]
    return PointObservation(
        stamp, frames[frame], kind, position, None if values[3] == np.inf else values[3:]
    )
