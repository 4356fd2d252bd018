"""Track each recording once, and keep its observations on disk."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any, cast

import numpy as np

from trajsig_ros.bags.reading import storage_files
from trajsig_ros.datasets.observations import is_table, observations_in
from trajsig_ros.errors import InputError, Report, quietly
from trajsig_ros.settings.config import Config
from trajsig_ros.sources.observation import CameraMotion, PointObservation, Reading, Wrench
from trajsig_ros.storage import replace_whole, user_folder

_KINDS: dict[str, Any] = {one.__name__: one for one in (PointObservation, CameraMotion, Wrench)}


def cached_observations(
    path: Path, settings: Config, topics: Sequence[str] = (), report: Report = quietly
) -> list[Reading]:
    """As `observations_in`, but at once if nothing that decides the result has changed."""
    if is_table(path):  # nothing is tracked in it, and more settings decide how it is read
        return list(observations_in(path, settings, topics, report))
    asked: list[object] = [str(path.resolve()), asdict(settings.tracking), list(topics)]
    asked += [settings.points.point, settings.channels.two_hands, settings.channels.with_wrench]
    name = hashlib.sha256(json.dumps(asked).encode()).hexdigest()
    entry = user_folder() / "tracks" / f"{name[:32]}.json"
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
    rows = [[type(one).__name__, *one] for one in readings]
    text = json.dumps({"state": state, "notes": notes, "rows": rows}, default=lambda a: a.tolist())
    try:
        replace_whole(entry, text.encode())
    except InputError as error:
        report(f"the track cannot be kept for next time: {error}")
    return readings


def _state_of(path: Path) -> list[object]:
    files = [(file.name, file.stat()) for file in storage_files(path) or [path] if file.exists()]
    return [_code_version(), *([name, stat.st_size, stat.st_mtime_ns] for name, stat in files)]


@cache
def _code_version() -> str:
    """An upgrade may track differently, so it must not be served the old tracks."""
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in sources)).hexdigest()


def _reading(kind: str, *fields: object) -> Reading:
    sequence: Any = tuple if kind == Wrench.__name__ else np.array
    values = (sequence(one) if isinstance(one, list) else one for one in fields)
    return cast(Reading, _KINDS[kind](*values))
