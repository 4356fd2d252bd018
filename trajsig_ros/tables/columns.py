"""What each column of a table means, from its name or, without a header, from its values."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from trajsig_ros.errors import InputError
from trajsig_ros.tables.clocks import is_stopwatch, rises, ticks_evenly
from trajsig_ros.trajectory.arrays import Array

NAME_THEM = "name the columns, as in --columns t,x,y,z (- skips one)"

_TIME_UNITS = {
    "s": "s sec secs second seconds",
    "ms": "ms msec millis millisecond milliseconds",
    "us": "us μs usec micros microsecond microseconds",
    "ns": "ns nsec nsecs nanos nanosec nanosecond nanoseconds",
}
_TIME_UNIT = {word: unit for unit, words in _TIME_UNITS.items() for word in words.split()}
_PER_METRE = {
    name: count
    for short, prefix, count in (("m", "", 1.0), ("cm", "centi", 100.0), ("mm", "milli", 1000.0))
    for name in (short, *(prefix + word for word in ("meter", "meters", "metre", "metres")))
}
_TIME = {"t", "ts", "time", "times", "timestamp", "timestamps", "stamp", "datetime", "elapsed"}
_AXIS = re.compile(r"(?P<before>p|t|pos)?(?P<axis>[xyz])|axis(?P<number>\d+)")
_NOT_POSITION = re.compile(
    r"orient|quat|rot|euler|vel|acc|gyr|mag|force|torque|angular|linear|twist|cov|std|err|^[qva]$"
)
_WHICH_MARKER = re.compile(r"\d+|left|right|[lr]")
# Each role's names, without "id", "name" and the like; of several columns the earliest name wins.
_ROLES = {
    "label": ("label", "class", "gesture", "sign"),
    "person": ("person", "subject", "user", "participant", "signer"),
    "point": (
        *("landmark", "keypoint", "joint", "marker", "bodypart", "body part", "point"),
        *("lm", "node", "child frame", "field child frame"),
    ),
    "owner": ("handedness", "hand", "hand label", "body", "skeleton", "individual"),
}
_STROKE_KEYS = {"", "stroke", "trajectory", "trial", "take", "example", "instance", "sample"} | {
    *("rep", "repetition", "recording", "session", "segment", "sequence", "gesture", "file")
}
_FRAME_NUMBER = {"frame", "frames", "frame count", "frame counter", "image", "tick"}
_NUMBERING = {"id", "no", "nr", "num", "number", "index", "idx", "name"}


class TimeColumn(NamedTuple):
    column: int
    unit: str
    nanoseconds: int | None = None  # the other half of a ROS stamp


@dataclass(frozen=True)
class ColumnRoles:
    """Column numbers by what they hold."""

    points: dict[str, list[int]]  # the axes of each point, by its name
    together: bool = False  # the points are the markers of one gesture, not ones to choose from
    per_metre: dict[int, float] = field(default_factory=dict)
    clocks: list[TimeColumn] = field(default_factory=list)  # the first that runs is used
    frame_number: int | None = None
    likelihoods: dict[int, int] = field(default_factory=dict)  # by the column of the point's x
    texts: dict[str, int] = field(default_factory=dict)  # label, person, point, owner and frame
    stroke_keys: dict[int, bool] = field(default_factory=dict)  # true if it may just count rows

    @property
    def coordinates(self) -> list[int]:
        return [column for axes in self.points.values() for column in axes]


def units_per_metre(unit: str) -> float:
    if unit.lower() not in _PER_METRE:
        raise InputError(f"its unit of length is {unit!r:.40}, not m, cm or mm")
    return _PER_METRE[unit.lower()]


def words_in(name: str) -> list[str]:
    """Lower-case words and numbers, so that `PosX [mm]`, `pos_x_mm` and `pos.x (mm)` are alike."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name))
    return re.findall(r"axis\d+|[^\W\d_]+|\d+", spaced.lower())


def names_a_position(names: Sequence[str]) -> bool:
    return bool(_positions([words_in(name) for name in names], strict=False))


def roles_from(names: Sequence[str]) -> ColumnRoles:
    columns = [words_in(name) for name in names]
    points, together = _points(_positions(columns, strict=True))
    subjects = [" ".join(w for w in words if w not in _NUMBERING) for words in columns]
    texts = {}
    for role, known in _ROLES.items():
        found = [i for i, subject in enumerate(subjects) if subject in known]
        if found:
            texts[role] = min(
                found, key=lambda i: (columns[i][-1] == "id", known.index(subjects[i]))
            )
    if frames := [i for i, words in enumerate(columns) if words[-2:] == ["frame", "id"]]:
        texts["frame"] = frames[0]
    keys = {
        i: subject in ("", "sample", "sequence", "instance")
        for i, subject in enumerate(subjects)
        if subject in _STROKE_KEYS and columns[i] and i not in texts.values()
    }
    per_metre = {i: _PER_METRE[words[-1]] for i, words in enumerate(columns) if _has_length(words)}
    number = next((i for i, subject in enumerate(subjects) if subject in _FRAME_NUMBER), None)
    return ColumnRoles(points, together, per_metre, _clocks(columns), number, {}, texts, keys)


def guessed_names(columns: Sequence[Array | None]) -> list[str]:
    """Names for a table without a header, from each column's numbers; None is a column of text."""
    texts = [i for i, column in enumerate(columns) if column is None]
    numbers = [column for column in columns if column is not None]
    if texts == [2] and len(numbers) in (5, 9):  # ros2 topic echo --csv, of a point or a pose
        return ["stamp.sec", "stamp.nanosec", "frame_id", "x", "y", "z"] + ["-"] * (
            len(numbers) - 5
        )
    names = _guessed_numbers(numbers)
    if names is None or len(texts) > 1:
        raise InputError(
            f"it has no header, and its {len(columns)} columns are unclear: {NAME_THEM}"
        )
    for i in texts:
        names.insert(i, "label")
    return names


def _guessed_numbers(columns: Sequence[Array]) -> list[str] | None:
    if len(columns) == 2:
        return ["x", "y"]
    if len(columns) == 3:  # t,x,y and x,y,t are as likely if that column could be a clock
        unclear = ticks_evenly(columns[0]) or is_stopwatch(columns[0]) or is_stopwatch(columns[2])
        return None if unclear else ["x", "y", "z"]
    if len(columns) == 4:
        for is_clock in (ticks_evenly, rises):
            if is_clock(columns[0]):
                return ["t", "x", "y", "z"]
            if is_clock(columns[3]):
                return ["x", "y", "z", "t"]
    if len(columns) == 8 and np.allclose(np.linalg.norm(columns[4:], axis=0), 1, atol=0.01):
        return ["t", "x", "y", "z", "-", "-", "-", "-"]  # TUM: a stamp, a position, a quaternion
    return None


def _has_length(words: list[str]) -> bool:
    return len(words) > 1 and words[-1] in _PER_METRE


def _positions(columns: list[list[str]], strict: bool) -> dict[tuple[str, ...], list[int]]:
    """The columns of each x, y, ... group, by the rest of their name."""
    groups: dict[tuple[str, ...], dict[int, int]] = {}
    for column, words in enumerate(columns):
        words = words[:-1] if _has_length(words) else words
        matches = [match for match in map(_AXIS.fullmatch, words) if match]
        if len(matches) != 1 or any(map(_NOT_POSITION.match, words)):
            continue
        match = matches[0]
        rest = tuple(filter(None, (match["before"] if w == match[0] else w for w in words)))
        axis = "xyz".index(match["axis"]) if match["axis"] else int(match["number"]) - 1
        if groups.setdefault(rest, {}).setdefault(axis, column) != column and strict:
            raise InputError(f"two columns are called {' '.join(words)!r}: {NAME_THEM}")
    return {
        rest: [axes[axis] for axis in sorted(axes)]
        for rest, axes in groups.items()
        if {0, 1} <= axes.keys()
    }


def _points(groups: dict[tuple[str, ...], list[int]]) -> tuple[dict[str, list[int]], bool]:
    """Each point's columns, and whether their names differ only by a number or a side."""
    if not groups:
        raise InputError(f"no columns are called x and y: {NAME_THEM}")
    kinds: dict[tuple[str, ...], dict[str, list[int]]] = {}
    for rest in sorted(groups, key=lambda rest: [word.zfill(4) for word in rest]):
        kind = tuple(word for word in rest if not _WHICH_MARKER.fullmatch(word))
        which = "_".join(word for word in rest if word not in kind)
        kinds.setdefault(kind, {})[which or "1"] = groups[rest]
    together = len(kinds) == 1 or () in kinds  # beside a plain x and y, others are extras
    points = kinds[min(kinds)] if together else {"_".join(n): axes for n, axes in groups.items()}
    if len(kinds) == len(groups) == 1:
        points = {"_".join(rest) or "1": axes for rest, axes in groups.items()}
    if len(set(map(len, points.values()))) > 1:
        raise InputError(f"its points have different numbers of axes: {NAME_THEM}")
    return points, together


def _clocks(columns: list[list[str]]) -> list[TimeColumn]:
    """Stamps come before other times, which in ROS exports say when a message was received."""
    clocks = {}
    for column, words in enumerate(columns):
        if _TIME.intersection(words) or (len(words) == 1 and words[0] in _TIME_UNIT):
            clocks[column] = TimeColumn(column, _TIME_UNIT.get(words[-1], "auto"))
    for clock in list(clocks.values()):
        stem, last = columns[clock.column][:-1], columns[clock.column][-1]
        for other in list(clocks.values()):
            if (
                last in ("sec", "secs")
                and other.unit == "ns"
                and columns[other.column][:-1] == stem
            ):
                clocks[clock.column] = clock._replace(nanoseconds=clocks.pop(other.column).column)
    return sorted(
        clocks.values(), key=lambda c: ("stamp" not in columns[c.column], len(columns[c.column]))
    )
