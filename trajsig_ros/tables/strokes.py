"""CSV and its relatives: from a table's rows to its strokes."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from trajsig_ros.settings.reading import ReadingSettings
from trajsig_ros.tables.frames import frames_in
from trajsig_ros.tables.samples import Samples, read_samples
from trajsig_ros.trajectory.arrays import Array
from trajsig_ros.trajectory.recording import Mark, Recording, require_few_strokes

# Set by judgement:
_BREAK = 1.0  # seconds without a row that part two unnumbered strokes of one label


def read_table(path: Path, settings: ReadingSettings) -> list[Recording]:
    samples = read_samples(path, settings)
    labels, numbered = samples.texts.get("label"), bool(samples.stroke_keys)
    keys = [samples.texts.get("person"), *samples.stroke_keys]
    if labels is not None and 0 < np.count_nonzero(labels == "") < len(labels):
        if numbered:
            labels = _filled_down(labels, samples.stroke_keys)
        elif samples.times is not None or settings.rate:
            if samples.times is None:
                samples = replace(samples, times=np.arange(len(labels)) / settings.rate)
            return [_stream(path, samples, rows) for rows in _groups(samples, keys, numbered=True)]
    groups = _groups(samples, [*keys, labels], numbered)
    require_few_strokes(len(groups))
    return [_recording(path, samples, rows) for rows in groups]


def _filled_down(labels: Array, stroke_keys: list[Array]) -> Array:
    """People write a stroke's label in its first row alone."""
    written = labels != ""
    written[[rows[0] for rows in _runs(stroke_keys, len(labels))]] = True
    return labels[np.maximum.accumulate(np.arange(len(labels)) * written)]


def _groups(samples: Samples, keys: list[Array | None], numbered: bool) -> list[Array]:
    """The rows of each stroke. Numbered strokes may be interleaved; others end where a key does."""
    present = [key for key in keys if key is not None]
    runs = _runs(present, len(samples.lines))
    if not numbered:
        if not samples.joined and "label" not in samples.texts:
            return runs
        return [part for rows in runs for part in _split_by_clock(samples.times, rows)]
    groups: list[list[Array]] = []
    latest: dict[tuple[str, ...], list[Array]] = {}
    for rows in runs:
        name = tuple(key[rows[0]] for key in present)
        group = latest.get(name)
        if group is None or _clock_restarts(samples.times, group[-1][-1], rows[0]):
            group = latest[name] = []
            groups.append(group)
        group.append(rows)
    return [np.concatenate(group) for group in groups]


def _runs(keys: list[Array], count: int) -> list[Array]:
    changes = np.zeros(count - 1, dtype=bool)
    for key in keys:
        changes |= key[1:] != key[:-1]
    require_few_strokes(int(changes.sum()) + 1)
    return np.split(np.arange(count), np.flatnonzero(changes) + 1)


def _clock_restarts(times: Array | None, before: int, after: int) -> bool:
    return times is None or bool(times[after] < times[before])


def _split_by_clock(times: Array | None, rows: Array) -> list[Array]:
    if times is None or _newest_first(times[rows]):
        return [rows]
    steps = np.diff(times[rows])
    restarted = (steps < 0) & (times[rows[1:]] <= times[rows[0]])
    return np.split(rows, np.flatnonzero(restarted | (np.abs(steps) > _BREAK)) + 1)


def _newest_first(times: Array) -> bool:
    steps = np.diff(times)
    return bool((steps < 0).sum() > len(steps) / 2)


def _recording(path: Path, samples: Samples, rows: Array) -> Recording:
    whole = len(rows) == len(samples.lines)
    source = str(path) if whole else f"{path}:{samples.lines[rows[0]]}"
    frames = frames_in(samples, rows)
    times = None if samples.times is None else samples.times[frames.rows]
    text = {role: next(filter(None, cells[rows]), "") for role, cells in samples.texts.items()}
    recording = Recording(
        source,
        frames.points,
        times,
        text.get("label") or None,
        text.get("person", ""),
        text.get("frame", ""),
        names=frames.names,
        together=frames.together,
        axes=samples.axes,
    )
    backwards = times is not None and _newest_first(times)
    return recording.part(np.arange(len(frames.rows))[::-1]) if backwards else recording


def _stream(path: Path, samples: Samples, rows: Array) -> Recording:
    """Continuous motion, in which the rows of a gesture carry its label and the others none."""
    assert samples.times is not None
    labels, times = samples.texts["label"][rows], samples.times[rows]
    marks = [
        Mark(labels[run[0]], times[run].min(), times[run].max())
        for run in _runs([labels], len(rows))
        if labels[run[0]]
    ]
    return replace(_recording(path, samples, rows), label=None, marks=marks)
