"""Read strokes from whatever path a user names."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from trajsig_ros.datasets.folders import ARRAYS, TABLES, data_in, is_sensed
from trajsig_ros.errors import InputError
from trajsig_ros.settings.config import Config
from trajsig_ros.tables import auslan, manifests
from trajsig_ros.tables.manifests import Listed
from trajsig_ros.tables.numpy_files import read_numpy
from trajsig_ros.tables.strokes import read_table
from trajsig_ros.trajectory.recording import Mark, Recording, people_in

if TYPE_CHECKING:
    from trajsig_ros.pipeline.replay import Observations

_WORKBOOKS = (".xlsx", ".xls", ".ods")
_AT_REST = 0.05  # of a track's size


class Reader:
    """One file's fault does not stop the others: it is added to `problems`, with the file's name.

    With `streams`, a manifest's recordings come whole, with their gestures marked.
    """

    def __init__(
        self,
        settings: Config,
        *,
        topics: Sequence[str] = (),
        streams: bool = False,
        report: Callable[[str], None] = lambda text: None,
    ) -> None:
        self._settings, self._topics, self._streams = settings, topics, streams
        self._reading = settings.reading
        self._channels = settings.channels
        self._pause = settings.segmentation.pause
        self._report = report
        self._noted: set[str] = set()
        self.problems: list[str] = []

    def read(self, paths: Iterable[Path]) -> Iterator[Recording]:
        for path in paths:
            with self._noting(path):
                is_folder = path.is_dir() and not is_sensed(path)
                yield from self._folder(path) if is_folder else self._file(path)

    @contextmanager
    def _noting(self, name: object) -> Iterator[None]:
        try:
            yield
        except (InputError, OSError) as error:
            cause = getattr(error, "strerror", None) or str(error)
            self.problems.append(cause if str(name) in cause else f"{name}: {cause}")

    def _folder(self, root: Path) -> list[Recording]:
        """What a file does not say, its place does: [person/]label/file."""
        paths = list(data_in(root))
        if not paths:
            raise InputError("it holds no table, array, Auslan file, bag or video")
        recordings = []
        for path in paths:
            person, label = ("", "", *path.relative_to(root).parts[:-1])[-2:]
            recordings += [
                replace(one, label=one.label or label or None, person=one.person or person)
                for one in self.read([path])
            ]
        if all(path.suffix.lower() in auslan.SUFFIXES for path in paths):
            people = people_in([one.person for one in recordings], r"\d+$")
            recordings = [replace(r, person=p) for r, p in zip(recordings, people, strict=True)]
        return recordings

    def _file(self, path: Path) -> list[Recording]:
        if is_sensed(path):
            from trajsig_ros.datasets.cutting import sensed_strokes

            return sensed_strokes(str(path), self._observations(path), self._settings, self._report)
        if path.suffix.lower() in TABLES and not self._reading.columns:
            listed = manifests.read_manifest(path, self._reading.text_encoding)
            if listed is not None:
                return self._manifest(path, listed)
        recordings = self._samples(path)
        if len(recordings) == 1 and recordings[0].label is None and not recordings[0].marks:
            return self._cut(recordings[0])
        return recordings

    def _samples(self, path: Path) -> list[Recording]:
        suffix = path.suffix.lower()
        if suffix in _WORKBOOKS:
            raise InputError("it is a workbook: save its sheet as CSV")
        read = read_numpy if suffix in ARRAYS else read_table
        found = (auslan.read_auslan if suffix in auslan.SUFFIXES else read)(path, self._reading)
        kept = [self._as_sensed(one).without_lost_samples() for one in found]
        if lost := sum(len(one.points) for one in found) - sum(len(one.points) for one in kept):
            self._report(f"{path}: {lost} samples lack a value and are left out")
        return kept

    def _as_sensed(self, recording: Recording) -> Recording:
        """The settings that the nodes apply to positions apply to files too."""
        points = recording.points[..., :2] if self._channels.ignore_z else recording.points
        return replace(recording, points=points * self._channels.unit)

    def _observations(self, path: Path) -> "Observations":
        from trajsig_ros.datasets.tracks import cached_observations

        def report(text: str) -> None:
            if text not in self._noted:  # every bag of a folder has the same topics
                self._noted.add(text)
                self._report(text if str(path) in text else f"{path}: {text}")

        return cached_observations(path, self._settings, self._topics, report)

    def _cut(self, track: Recording) -> list[Recording]:
        """A pause at each end shows a track, not a stroke; with one, several strokes must."""
        cut, rests = self._reading.cut, _resting_ends(track, self._pause)
        if cut == "never" or (cut == "auto" and not rests):
            return [track]
        from trajsig_ros.datasets.cutting import cut_at_pauses

        strokes = cut_at_pauses(track, self._settings)
        if not strokes and cut == "always":
            raise InputError("it cannot be cut: that needs times, pauses and metres (see --unit)")
        needed = 2 if cut == "auto" and rests == 1 else 1
        return strokes if len(strokes) >= needed else [track]

    def _manifest(self, manifest: Path, listed: list[Listed]) -> list[Recording]:
        if unlabelled := sum(not row.label for row in listed):
            self._report(f"{manifest}: {unlabelled} of {len(listed)} rows have no label")
        by_file: dict[Path, list[Listed]] = {}
        for row in listed:
            if row.label or self._streams:
                by_file.setdefault(row.path, []).append(row)
        if not by_file:
            raise InputError("no row has a label: fill in the label column")
        recordings = []
        for path, rows in by_file.items():
            with self._noting(path):
                track = self._track(path)
                if self._streams:
                    marks = [_mark(row, track) for row in rows if row.label]
                    recordings.append(replace(track, person=rows[0].person, marks=marks))
                    continue
                for row in rows:
                    with self._noting(f"{manifest}, line {row.line}"):
                        found = self._listed(row, track)
                        recordings += [
                            replace(r, label=row.label, person=row.person) for r in found
                        ]
        return recordings

    def _listed(self, row: Listed, track: Recording) -> list[Recording]:
        if (row.start, row.end) != (-math.inf, math.inf):
            return replace(track, marks=[_mark(row, track)]).strokes()
        return self._file(row.path) if track.from_sensor else self._cut(track)

    def _track(self, path: Path) -> Recording:
        if is_sensed(path):
            from trajsig_ros.datasets.cutting import sensed_track

            return sensed_track(str(path), self._observations(path), self._settings)
        first, *more = self._samples(path)
        if more:
            raise InputError("it holds several strokes, and a manifest can only cut one track")
        return first


def _mark(row: Listed, track: Recording) -> Mark:
    """Times too small for the recording's own clock count from its first sample."""
    if track.times is None or not len(track.times):
        raise InputError(f"{track.source} has no times to cut it by")
    first, last = track.times.min(), track.times.max()
    latest = row.end if math.isfinite(row.end) else row.start
    shift = first if latest < first and latest <= last - first + 1 and first > last - first else 0
    start, end = max(row.start + shift, first), min(row.end + shift, last)
    if start >= end:
        raise InputError(
            f"{row.start} to {row.end} s is outside {track.source}, {first:.2f} to {last:.2f} s"
        )
    return Mark(row.label, float(start), float(end))


def _resting_ends(track: Recording, pause: float) -> int:
    if track.times is None or not len(track.times):
        return 0
    times = track.times
    ends = track.points[times <= times[0] + pause], track.points[times >= times[-1] - pause]
    size = np.ptp(track.points, axis=0).max()
    return sum(len(end) > 1 and bool(np.ptp(end, axis=0).max() < _AT_REST * size) for end in ends)
