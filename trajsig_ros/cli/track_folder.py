"""Track every bag and video under a folder, in parallel, and draft a manifest of their strokes."""

import hashlib
import multiprocessing
import os
import signal
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import NamedTuple

import cv2

from trajsig_ros.datasets.cutting import sensed_strokes
from trajsig_ros.datasets.folders import files_under, is_sensed, person_and_label
from trajsig_ros.datasets.repetitions import repetitions_in
from trajsig_ros.datasets.track_cache import cached_observations
from trajsig_ros.errors import InputError
from trajsig_ros.settings.buffer import AxesSettings, ChannelSettings
from trajsig_ros.settings.config import Config
from trajsig_ros.settings.topics import PointSettings
from trajsig_ros.settings.tracking import TrackingSettings
from trajsig_ros.tables import manifests
from trajsig_ros.tables.spreadsheets import write_csv
from trajsig_ros.tables.tracks import track_table

TRACKS = "tracks"
_DRAFT = "manifest.draft.csv"
_FINGERPRINT = ".manifest.sha256"  # of the last draft, to notice that a person has edited it


class FoundStroke(NamedTuple):
    """A stroke, in seconds of header time."""

    start: float
    end: float
    is_gesture: bool  # rather than the way back to its start


class Outcome(NamedTuple):
    """What became of one recording: its strokes, or why it failed or is empty."""

    path: Path
    spans: Sequence[FoundStroke] = ()
    failure: str = ""
    empty: str = ""
    notes: Sequence[str] = ()


def recordings_under(folder: Path) -> list[Path]:
    return list(filter(is_sensed, files_under(folder)))


def tracked_all(
    tables: Mapping[Path, Path], settings: Config, topics: Sequence[str], jobs: int
) -> Iterator[Outcome]:
    """Write each recording's track to its table, and yield the outcomes as they come."""
    if min(jobs, len(tables)) == 1:
        yield from (_tracked(path, table, settings, topics) for path, table in tables.items())
        return
    # A forked OpenCV can hang in the thread pool that it inherits.
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start_worker)
    try:
        work = {pool.submit(_tracked, *one, settings, topics): one[0] for one in tables.items()}
        for done in as_completed(work):
            try:
                yield done.result()
            except BrokenProcessPool:
                yield Outcome(work[done], failure="a worker was killed; run it again to resume")
    finally:
        pool.shutdown(cancel_futures=True)


def write_manifest(
    outcomes: Sequence[Outcome], root: Path, output: Path, settings: Config, topics: Sequence[str]
) -> Path:
    """One row a stroke, labelled by the path [person/]label/bag. An edited manifest is spared."""
    chosen = settings.chosen((TrackingSettings, PointSettings, ChannelSettings, AxesSettings))
    tracking = manifests.tracking_text([*chosen.items(), *(("topic", name) for name in topics)])
    rows: list[tuple[object, ...]] = []
    for outcome in sorted(outcomes):
        person, label = person_and_label(outcome.path, root)
        bag = os.path.relpath(outcome.path.resolve(), output.resolve())
        rows += [
            (bag, label if s.is_gesture else "", person, s.start, s.end, tracking)
            for s in outcome.spans
        ]
    manifest, fingerprint = output / manifests.MANIFEST_NAME, output / _FINGERPRINT
    edited = manifest.exists() and (
        not fingerprint.exists() or fingerprint.read_bytes() != _digest(manifest)
    )
    target = output / _DRAFT if edited else manifest
    write_csv(target, ("bag", "label", "person", "start", "end", "tracking"), rows)
    if not edited:
        fingerprint.write_bytes(_digest(manifest))
    return target


def _digest(path: Path) -> bytes:
    return hashlib.sha256(path.read_bytes()).hexdigest().encode()


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends it without a traceback
    cv2.setNumThreads(1)


def _tracked(path: Path, table: Path, settings: Config, topics: Sequence[str]) -> Outcome:
    notes: list[str] = []
    try:
        readings = cached_observations(path, settings, topics, notes.append)
        table.parent.mkdir(parents=True, exist_ok=True)
        write_csv(table, *track_table(readings))
    except (InputError, OSError) as error:
        return Outcome(path, failure=str(error).removeprefix(f"{path}: "))
    try:
        strokes = sensed_strokes(path.name, readings, settings, notes.append)
    except InputError as error:
        return Outcome(path, empty=str(error), notes=notes)
    try:
        gestures = {id(one) for one in repetitions_in(strokes, notes.append)}
    except InputError:
        gestures = set()
        notes.append("gestures cannot be told from the moves between them: label these by hand")
    spans = [
        FoundStroke(float(one.times[0]), float(one.times[-1]), id(one) in gestures)
        for one in strokes
        if one.times is not None
    ]
    return Outcome(path, spans, notes=notes)
