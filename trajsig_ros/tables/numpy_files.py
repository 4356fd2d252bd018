"""Strokes in .npy and .npz files. Nothing is unpickled, since a pickle can run code."""

import zipfile
import zlib
from dataclasses import replace
from pathlib import Path
from tokenize import TokenError

import numpy as np

from trajsig_ros.errors import InputError
from trajsig_ros.settings.reading import ReadingSettings
from trajsig_ros.sources.selection import HAND_LANDMARKS, numbered_names
from trajsig_ros.tables.clocks import seconds_from, ticks_evenly
from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.recording import (
    Mark,
    Recording,
    people_in,
    require_few_strokes,
    require_readable_size,
)
from trajsig_ros.trajectory.stroke import MIN_POINTS, mended_times

_ALIASES = {"t": "times", "time": "times", "label": "labels", "people": "subjects"}


def read_numpy(path: Path, settings: ReadingSettings) -> list[Recording]:
    arrays = _arrays(path)
    if "points" not in arrays:
        raise InputError(f"it has no array called points, only {', '.join(arrays) or 'nothing'}")
    points = _numbers(arrays, "points")
    times = _numbers(arrays, "times").ravel() if "times" in arrays else None
    hands = settings.hands or 2 * (path.stem.endswith("_two_hands") and points.ndim == 2)
    offsets = arrays.get("offsets")
    if points.shape[1:] == (len(HAND_LANDMARKS), 3) and not hands:
        labelled_each = "labels" in arrays and offsets is None and arrays["labels"].size > 1
        hands = 0 if labelled_each else len(HAND_LANDMARKS)
    if (
        offsets is None
        and "joints" not in arrays
        and _is_batch(points, hands, arrays.get("labels"))
    ):
        offsets = np.arange(len(points) + 1) * points.shape[1]
        points = points.reshape(-1, *points.shape[2:])
    if len(arrays) == 1 and points.shape[1:] == (4,) and not hands and ticks_evenly(points[:, 0]):
        times, points = points[:, 0], points[:, 1:]
    points = _by_marker(points, hands)
    if times is not None and len(times) != len(points):
        raise InputError(f"it has {len(times)} times for {len(points)} points")
    times = None if times is None else seconds_from(times, settings.time_unit)
    if times is None and settings.rate and "event_label" in arrays:
        times = np.arange(len(points)) / settings.rate
    names = tuple(_texts(arrays, "joints", points.shape[1], "points")) if "joints" in arrays else ()
    bounds = _bounds(offsets, len(points))
    labels = _texts(arrays, "labels", len(bounds))
    people = people_in(_texts(arrays, "subjects", len(bounds)), r"_\d+$")
    recordings = [
        Recording(
            f"{path}[{i}]" if len(bounds) > 1 else str(path),
            points[rows],
            None if times is None else times[rows],
            labels[i] or None,
            people[i],
            names=names or numbered_names(points.shape[1]),
            together=len(names) <= 2 or settings.hands == len(names),
        )
        for i, rows in enumerate(bounds)
    ]
    return _streams(recordings, arrays) if "event_label" in arrays else recordings


def _arrays(path: Path) -> dict[str, Array]:
    require_readable_size(path.stat().st_size)
    try:
        loaded = np.load(path, allow_pickle=False, mmap_mode="r")
        if isinstance(loaded, np.ndarray):
            return {"points": loaded}
        with loaded:
            require_readable_size(sum(member.file_size for member in loaded.zip.infolist()))
            arrays = {_meant(name): np.asarray(loaded[name]) for name in loaded}
    except InputError:
        raise
    except (ValueError, EOFError, MemoryError, TokenError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(
            "it is damaged, or not plain NumPy arrays; pickled objects are never loaded"
        ) from error
    return {"points": next(iter(arrays.values()))} if len(arrays) == 1 else arrays


def _meant(name: str) -> str:
    return _ALIASES.get(name.lower(), name.lower())


def _numbers(arrays: dict[str, Array], name: str) -> Array:
    if arrays[name].dtype.kind not in "iuf":
        raise InputError(f"{name} must be real numbers, not {arrays[name].dtype}")
    return np.array(arrays[name], dtype=float)


def _is_batch(points: Array, hands: int, labels: Array | None) -> bool:
    """Whether the first axis counts strokes of equal length, not samples."""
    if points.ndim != 3 or points.shape[1] < MIN_POINTS or points.shape[1] == hands:
        return points.ndim == 4
    if hands or (labels is not None and labels.size == len(points)):
        return True
    raise InputError(
        f"shape {points.shape} may be {len(points)} strokes (say --hands 1) or one stroke "
        f"of {points.shape[1]} markers (say --hands {points.shape[1]})"
    )


def _by_marker(points: Array, hands: int) -> Array:
    if points.ndim not in (2, 3) or not points.size:
        raise InputError(f"points must have shape (n, d) or (n, markers, d), not {points.shape}")
    if points.ndim == 3:
        return points
    if points.shape[1] % (hands or 1):
        raise InputError(f"{points.shape[1]} columns cannot be shared between {hands} markers")
    return points.reshape(len(points), hands or 1, -1)


def _bounds(offsets: Array | None, count: int) -> list[slice]:
    if offsets is None:
        return [slice(0, count)]
    require_few_strokes(offsets.size - 1)
    edges = offsets.tolist() if offsets.ndim == 1 and offsets.dtype.kind in "iu" else []
    if edges[:1] != [0] or edges[-1] != count or edges != sorted(edges):
        raise InputError(f"offsets must be whole numbers that rise from 0 to the {count} points")
    return list(map(slice, edges[:-1], edges[1:]))


def _texts(arrays: dict[str, Array], name: str, count: int, of: str = "strokes") -> list[str]:
    values = arrays[name].ravel().tolist() if name in arrays else [""] * count
    if len(values) != count:
        raise InputError(f"it has {len(values)} {name} for {count} {of}")
    return [v.decode(errors="replace") if isinstance(v, bytes) else str(v) for v in values]


def _streams(recordings: list[Recording], arrays: dict[str, Array]) -> list[Recording]:
    streams = [
        replace(one, times=None if one.times is None else mended_times(one.times), label=None)
        for one in recordings
    ]
    events, spoiled = (_marks(streams, arrays, kind) for kind in ("event", "spoiled"))
    return [replace(one, marks=events[i], spoiled=spoiled[i]) for i, one in enumerate(streams)]


def _marks(streams: list[Recording], arrays: dict[str, Array], kind: str) -> list[list[Mark]]:
    marks: list[list[Mark]] = [[] for _ in streams]
    if f"{kind}_label" not in arrays:
        return marks
    labels = _texts(arrays, f"{kind}_label", arrays[f"{kind}_label"].size)
    try:
        columns = (arrays[f"{kind}_{name}"] for name in ("session", "start", "end"))
        for label, stream, start, end in zip(labels, *columns, strict=True):
            times = streams[stream].times
            if times is None:
                raise InputError("a labelled stream needs times")
            marks[stream].append(Mark(label, float(times[start]), float(times[end - 1])))
    except (KeyError, IndexError, TypeError, ValueError) as error:
        raise InputError(
            f"its {kind}_* arrays do not mark frames of its streams: {error}"
        ) from error
    return marks
