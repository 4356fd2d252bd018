"""Read strokes from whatever path a user names."""

import copy
import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from trajsig_ros.datasets.folders import data_in, is_sensed, person_and_label
from trajsig_ros.errors import InputError, Report, quietly
from trajsig_ros.settings.config import Config
from trajsig_ros.sources.stamps import SECOND
from trajsig_ros.tables import auslan, manifests
from trajsig_ros.tables.formats import TABLES, UNREAD, WORKBOOKS, read_file
from trajsig_ros.tables.manifests import ManifestRow
from trajsig_ros.tables.points import is_trackable, main_track, observations_of, tracks_in
from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.recording import LAB_AXES, Mark, Recording, people_in

_MARGIN = 0.2  # seconds around a marked part, in which the filters settle; set by judgement
_AT_REST = 0.05  # of a track's size: what a resting marker may wander; chosen by trial


class Reader:
    """One file's fault does not stop the others: it is added to `problems`, with the file's name.

    With `streams`, a manifest's recordings come whole, with their gestures marked. With `uncut`,
    whatever would be cut at its pauses comes whole, with its observations, to be replayed.
    """

    def __init__(
        self,
        settings: Config,
        *,
        topics: Sequence[str] = (),
        streams: bool = False,
        uncut: bool = False,
        report: Report = quietly,
    ) -> None:
        self._settings, self._topics, self._report = settings, topics, report
        self._streams, self._uncut = streams, uncut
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
        paths, recordings = data_in(root), []
        # A workbook is surely data, and so an error. JSON and the like may be metadata: skip them.
        if unread := [one for one in paths if one.suffix.lower() in UNREAD.keys() - WORKBOOKS]:
            more = f" and {len(unread) - 1} more" * (len(unread) > 1)
            self._report(f"skipped {unread[0]}{more}, whose format is not read: save data as CSV")
            paths = sorted({*paths} - {*unread})
        if not paths:
            raise InputError("it holds no table, array, C3D or Auslan file, bag or video")
        for path in paths:
            person, label = person_and_label(path, root)
            recordings += [
                replace(one, label=one.label or label or None, person=one.person or person)
                for one in self.read([path])
            ]
        if all(path.suffix.lower() in auslan.SUFFIXES for path in paths):
            people = people_in([one.person for one in recordings], r"\d+$")
            recordings = [replace(r, person=p) for r, p in zip(recordings, people, strict=True)]
        return recordings

    def _file(self, path: Path) -> list[Recording]:
        reading = self._settings.reading
        if is_sensed(path):
            return self._cut(self._observed(path))
        if path.suffix.lower() in TABLES and not reading.columns:
            listed = manifests.read_manifest(path, reading.text_encoding)
            if listed is not None:
                return self._manifest(path, listed)
        recordings = self._positions(path)
        if len(recordings) == 1 and recordings[0].label is None and not recordings[0].marks:
            return self._cut(recordings[0])
        return recordings

    def _positions(self, path: Path) -> list[Recording]:
        """The settings that the nodes apply to positions apply to files too."""
        settings, channels = self._settings, self._settings.channels
        found, kept, lost = read_file(path, settings.reading), [], 0
        for recording in found:
            tracks = tracks_in(recording, settings.points.point, channels.two_hands)
            track = main_track(tracks)
            in_metres = track.frame or track.shoulders is not None
            replayed = in_metres and (track.marks or self._streams)
            if is_trackable(track) and (replayed or (self._uncut and len(found) == 1)):
                by_axes = settings.axes.frame_axes == "auto" and track.axes != LAB_AXES
                track = replace(track, observations=list(observations_of(tracks, by_axes)))
            axes = slice(2 if channels.ignore_z and not track.is_hand else None)
            shoulders = track.shoulders
            if shoulders is not None:
                shoulders = shoulders[..., axes] * channels.unit
            track = replace(
                track, points=track.points[..., axes] * channels.unit, shoulders=shoulders
            )
            kept.append(track.without_lost_samples())
            lost += len(track.points) - len(kept[-1].points)
        if lost:
            self._report(f"{path}: {lost} samples lack a value and are left out")
        return kept

    def _observed(self, path: Path) -> Recording:
        """All of one file, uncut. Of a bag or a video, only the observations are filled in."""
        if not is_sensed(path):
            first, *more = self._positions(path)
            if more:
                raise InputError("it holds several strokes, and a manifest can only cut one track")
            return first
        from trajsig_ros.bags.recorded_run import recorded_settings
        from trajsig_ros.datasets.track_cache import cached_observations
        from trajsig_ros.datasets.transforms import in_fixed_frame

        def report(text: str) -> None:
            if text not in self._noted:  # every bag of a folder has the same topics
                self._noted.add(text)
                self._report(text if str(path) in text else f"{path}: {text}")

        settings = Config.of(recorded_settings(path) | self._settings.chosen())
        seen = cached_observations(path, settings, self._topics, report)
        if all(getattr(one, "position", None) is None for one in seen):
            raise InputError("no hand was seen" if settings.tracking.hands else "nothing was seen")
        placed = list(in_fixed_frame(seen, path, settings, report))
        blank = Recording(str(path), np.empty((0, 1, 3)), from_sensor=True)
        return replace(blank, observations=placed, settings=settings)

    def _cut(self, track: Recording) -> list[Recording]:
        """Cut a recording at its pauses, or keep it whole, as the `cut` setting says.

        With auto, a table is cut if it rests at both ends, or rests at one and has several strokes.
        """
        settings, cut = track.settings or self._settings, self._settings.reading.cut
        rests = 2 if track.from_sensor else _resting_ends(track, settings.segmentation.pause)
        if cut == "never" or (cut == "auto" and not rests):
            return [replace(_whole(track), observations=())]
        if self._uncut and track.observations and (track.from_sensor or cut == "always"):
            return [track]
        from trajsig_ros.datasets.cutting import cut_at_pauses, hand_takes, sensed_strokes

        if cut == "auto" and not self._uncut and (takes := hand_takes(track)):
            return takes
        if track.from_sensor:
            return sensed_strokes(track.source, track.observations, settings, self._report)
        strokes = cut_at_pauses(track, settings)
        if not strokes and cut == "always":
            raise InputError("it cannot be cut: that needs times, pauses and metres (see --unit)")
        if len(strokes) < (2 if cut == "auto" and rests == 1 else 1):
            return [replace(track, observations=())]
        return [track] if self._uncut and track.observations else strokes

    def _manifest(self, manifest: Path, listed: list[ManifestRow]) -> list[Recording]:
        if unlabelled := sum(not row.label for row in listed):
            self._report(f"{manifest}: {unlabelled} of {len(listed)} rows have no label")
        by_file: dict[object, list[ManifestRow]] = {}
        for row in listed:
            if row.label or self._streams:
                by_file.setdefault((row.path, row.tracking), []).append(row)
        if not by_file:
            raise InputError("no row has a label: fill in the label column")
        recordings = []
        for rows in by_file.values():
            with self._noting(rows[0].path):
                recordings += self._tracking_as(rows[0])._listed(manifest, rows)
        return recordings

    def _tracking_as(self, row: ManifestRow) -> "Reader":
        """A reader with the row's settings, under those that the user chose for this command."""
        values = {name: value for name, value in row.tracking if name != "topic"}
        topics = [value for name, value in row.tracking if name == "topic"]
        reader = copy.copy(self)
        reader._settings = Config.of(values | self._settings.chosen())
        reader._topics, reader._uncut = self._topics or topics, False
        return reader

    def _listed(self, manifest: Path, rows: list[ManifestRow]) -> list[Recording]:
        track, recordings = self._observed(rows[0].path), []
        times = track.times
        if track.from_sensor:
            times = np.array([one.stamp for one in track.observations]) / SECOND
        if self._streams:
            marks = [_mark(row, track.source, times) for row in rows if row.label]
            return [replace(_whole(track), person=rows[0].person, marks=marks)]
        for row in rows:
            with self._noting(f"{manifest}, line {row.line}"):
                if (row.start, row.end) == (-math.inf, math.inf):
                    found = self._cut(track)
                else:
                    found = _part(track, times, _mark(row, track.source, times))
                recordings += [replace(one, label=row.label, person=row.person) for one in found]
        return recordings


def _whole(track: Recording) -> Recording:
    if not track.from_sensor:
        return track
    from trajsig_ros.datasets.cutting import sensed_track

    return sensed_track(track)


def _part(track: Recording, times: Array | None, mark: Mark) -> list[Recording]:
    """The marked part. A sensor's main track is chosen anew for it, from the nearby samples."""
    if track.from_sensor and times is not None:
        near = np.flatnonzero((times >= mark.start - _MARGIN) & (times <= mark.end + _MARGIN))
        track = _whole(replace(track, observations=[track.observations[i] for i in near.tolist()]))
    return replace(track, marks=[mark]).strokes()


def _mark(row: ManifestRow, source: str, times: Array | None) -> Mark:
    """Times too small for the recording's own clock count from its first sample."""
    if times is None or not len(times):
        raise InputError(f"{source} has no times to cut it by: give its --rate")
    first, last = times.min(), times.max()
    latest = row.end if math.isfinite(row.end) else row.start
    shift = first if latest < first and latest <= last - first + 1 and first > last - first else 0
    start, end = max(row.start + shift, first), min(row.end + shift, last)
    if start >= end:
        raise InputError(
            f"{row.start} to {row.end} s is outside {source}, {first:.2f} to {last:.2f} s"
        )
    return Mark(row.label, float(start), float(end))


def _resting_ends(track: Recording, pause: float) -> int:
    if track.times is None or not len(track.times):
        return 0
    times = track.times
    ends = track.points[times <= times[0] + pause], track.points[times >= times[-1] - pause]
    size = np.ptp(track.points, axis=0).max()
    return sum(len(end) > 1 and bool(np.ptp(end, axis=0).max() < _AT_REST * size) for end in ends)
